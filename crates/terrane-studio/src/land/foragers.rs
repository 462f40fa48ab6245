//! Sheep that find their own food.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_terrane::AgentKey;
use bevy_terrane::prelude::*;

use super::agents::{part, spiral};
use super::brushes::Brush;
use super::cursor::Cursor;
use super::lines::along_floors;
use super::tool::Tool;
use crate::document::{Document, DocumentScoped};
use crate::input::Pointer;

/// The most foragers that can be placed.
const MAX_FORAGERS: usize = 1000;

#[derive(Resource)]
pub struct ForagerSpawner {
    /// How many foragers a click places.
    pub per_click: usize,
    mesh: Handle<Mesh>,
    material: Handle<StandardMaterial>,
}

impl FromWorld for ForagerSpawner {
    fn from_world(ecs: &mut World) -> Self {
        let material = StandardMaterial { perceptual_roughness: 1.0, ..default() };
        Self { per_click: 5, mesh: ecs.add_asset(sheep()), material: ecs.add_asset(material) }
    }
}

/// It faces along -z.
fn sheep() -> Mesh {
    let part = |shape: Mesh, at: Vec3, grey: f32| {
        part(shape, at, Color::linear_rgb(grey, grey, grey * 0.92))
    };
    let fleece = Capsule3d::new(0.38, 0.5).mesh().longitudes(10).latitudes(6).build();
    let mut whole = part(fleece.rotated_by(Quat::from_rotation_x(FRAC_PI_2)), Vec3::Y * 0.7, 0.9);
    let head = part(Cuboid::new(0.24, 0.26, 0.38).into(), vec3(0.0, 0.92, -0.68), 0.03);
    let legs = [(-0.2, -0.3), (0.2, -0.3), (-0.2, 0.3), (0.2, 0.3)]
        .map(|(x, z)| part(Cuboid::new(0.1, 0.6, 0.1).into(), vec3(x, 0.2, z), 0.03));
    for other in legs.iter().chain([&head]) {
        whole.merge(other).expect("every part has the same attributes");
    }
    whole
}

/// Also for those that come from a save.
pub fn dress(added: On<Add, Foraging>, spawner: Res<ForagerSpawner>, mut commands: Commands) {
    let look = (Mesh3d(spawner.mesh.clone()), MeshMaterial3d(spawner.material.clone()));
    commands.entity(added.entity).insert((look, DocumentScoped));
}

pub fn click(
    (pointer, brush, cursor): (Res<Pointer>, Res<Brush>, Res<Cursor>),
    (spawner, foragers): (Res<ForagerSpawner>, Query<(), With<Foraging>>),
    (taken, mut document): (Query<&AgentKey>, ResMut<Document>),
    mut commands: Commands,
) {
    let Some(point) = cursor.point.filter(|_| pointer.has_pressed && brush.tool == Tool::Agent)
    else {
        return;
    };
    let count = spawner.per_click.min(MAX_FORAGERS.saturating_sub(foragers.iter().len()));
    for own in spiral(point, &taken).take(count) {
        commands.spawn((Foraging, own));
    }
    document.revision += 1;
}

pub fn draw(
    mut foragers: Query<(Entity, &mut Transform), With<Foraging>>,
    (navigator, ground): (Navigator, TerrainQuery),
    mut gizmos: Gizmos,
) {
    /// Drawing a path takes a query for every step of it.
    const MAX_PATHS: usize = 24;
    for (number, (entity, mut transform)) in foragers.iter_mut().enumerate() {
        if navigator.forager(entity).is_some_and(|forager| !forager.is_alive()) {
            transform.rotation = Quat::from_rotation_z(FRAC_PI_2);
        }
        if let Some(agent) = navigator.agent(entity).filter(|_| number < MAX_PATHS) {
            let line = along_floors(transform.translation, agent.path(), &ground);
            gizmos.linestrip(line, Color::WHITE.with_alpha(0.55));
        }
    }
}
