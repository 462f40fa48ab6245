//! Foragers, and the Path tool.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_terrane::AgentKey;
use bevy_terrane::prelude::*;
use terrane::nav::{Path, PathStatus};

use super::brushes::{Brush, Cursor, Tool};
use super::camera::Rig;
use super::lines::along_floors;
use super::preferences::Preferences;
use crate::document::{Document, DocumentScoped};
use crate::input::{Keys, Pointer};

/// The most foragers that can be placed.
const MAX_FORAGERS: usize = 1000;
const PATH_COLOUR: Color = Color::srgb(1.0, 0.85, 0.1);
const MISSED_COLOUR: Color = Color::srgb(1.0, 0.25, 0.2);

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

/// A piece of a figure, in one colour.
pub fn part(shape: Mesh, at: Vec3, colour: Color) -> Mesh {
    let colours = vec![colour.to_linear().to_f32_array(); shape.count_vertices()];
    shape.translated_by(at).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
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

/// The path that the user has clicked for, in the world's coordinates.
#[derive(Component, Default)]
#[require(DocumentScoped)]
pub struct Route {
    ends: [Option<[f64; 3]>; 2],
    pub path: Option<Path>,
    /// `path`, with points enough to follow the ground.
    line: Vec<[f64; 3]>,
}

/// Places for new agents, with keys that none has. A sunflower's spiral keeps them evenly apart.
pub fn spiral(
    middle: Vec3,
    taken: &Query<&AgentKey>,
) -> impl Iterator<Item = (Transform, AgentKey)> + use<> {
    let first = taken.iter().map(|key| key.0.wrapping_add(1)).max().unwrap_or_default();
    (0..u16::MAX).map(move |at| {
        let spot = Vec2::from_angle(f32::from(at) * 2.4) * 1.5 * f32::from(at).sqrt();
        let place = Transform::from_translation(middle + vec3(spot.x, 0.0, spot.y));
        (place, AgentKey(first.wrapping_add(at.into())))
    })
}

/// Also for those that come from a save.
pub fn dress(added: On<Add, Foraging>, spawner: Res<ForagerSpawner>, mut commands: Commands) {
    let look = (Mesh3d(spawner.mesh.clone()), MeshMaterial3d(spawner.material.clone()));
    commands.entity(added.entity).insert((look, DocumentScoped));
}

pub fn click(
    (pointer, keys, brush, cursor): (Res<Pointer>, Keys, Res<Brush>, Res<Cursor>),
    (spawner, foragers): (Res<ForagerSpawner>, Query<(), With<Foraging>>),
    (route, ground): (Single<(Entity, &mut Route)>, TerrainQuery),
    (taken, preferences, mut document): (Query<&AgentKey>, Res<Preferences>, ResMut<Document>),
    mut commands: Commands,
) {
    let Some(world) = ground.world() else { return };
    let ((asker, mut route), origin) = (route.into_inner(), ground.origin());
    let mut needs_path = preferences.is_changed();
    let clicked = cursor.point.filter(|_| pointer.has_pressed);
    match (brush.tool, clicked, route.ends[0].filter(|_| !keys.has_shift())) {
        (Tool::Agent, Some(point), _) => {
            let count = spawner.per_click.min(MAX_FORAGERS.saturating_sub(foragers.iter().len()));
            spiral(point, &taken).take(count).for_each(|own| _ = commands.spawn((Foraging, own)));
            document.revision += 1;
        }
        (Tool::Path, Some(point), None) => {
            *route = Route { ends: [Some(origin.to_world(point)), None], ..default() };
            commands.write_message(bevy_terrane::ForgetPath(asker));
        }
        (Tool::Path, Some(point), Some(start)) => {
            *route = Route { ends: [Some(start), Some(origin.to_world(point))], ..default() };
            needs_path = true;
        }
        _ => {}
    }
    if let (true, [Some(start), Some(goal)]) = (needs_path, route.ends) {
        let mut request = FindPath::new(asker, origin.to_local(start), origin.to_local(goal));
        request.snap = Some(8.0 * world.spacing());
        preferences.give_to(commands.entity(asker));
        commands.write_message(request);
    }
}

pub fn draw_route(
    (mut route, ground): (Single<&mut Route>, TerrainQuery),
    camera: Single<&Transform, With<Rig>>,
    mut answers: MessageReader<PathFound>,
    mut gizmos: Gizmos,
) {
    if let (Some(PathFound { path, .. }), Some(world)) = (answers.read().last(), ground.world()) {
        route.line = path.along_ground(world, 0.1 * world.spacing()).unwrap_or_default();
        route.path = Some(path.clone());
    }
    let is_missed = route.path.as_ref().is_some_and(|path| path.status != PathStatus::Found);
    let colour = if is_missed { MISSED_COLOUR } else { PATH_COLOUR };
    let lifted = |&point: &[f64; 3]| {
        let point = ground.origin().to_local(point);
        // Far ground is drawn more coarsely, and would hide it.
        point + Vec3::Y * (0.25 + 0.002 * point.distance(camera.translation))
    };
    gizmos.linestrip(route.line.iter().map(lifted), colour);
    for end in route.ends.iter().flatten().map(lifted) {
        gizmos.arrow(end + Vec3::Y * 0.05 * end.distance(camera.translation), end, colour);
    }
}

pub fn draw_foragers(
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
