//! People who walk to wherever the user clicks, on any storey.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_terrane::AgentKey;
use bevy_terrane::prelude::*;
use terrane::nav::{AgentSettings, AgentState};

use super::agents::{part, spiral};
use super::brushes::Brush;
use super::cursor::Cursor;
use super::lines::{SeenThrough, along_floors};
use super::preferences::Preferences;
use super::tool::Tool;
use crate::document::{Document, DocumentScoped};
use crate::input::{Keys, Pointer};

const MAX_WALKERS: usize = 200;
/// How many a click places.
const PARTY: usize = 4;
/// Drawing a path takes a ray for every step of it.
const MAX_PATHS: usize = 8;
/// In metres a second.
const SPEED: f64 = 2.5;
const COATS: [Color; 4] = [
    Color::srgb(0.85, 0.16, 0.12),
    Color::srgb(0.12, 0.36, 0.85),
    Color::srgb(0.95, 0.7, 0.1),
    Color::srgb(0.55, 0.22, 0.75),
];

/// A mesh for each colour of coat.
#[derive(Resource)]
pub struct WalkerLooks([Handle<Mesh>; COATS.len()], Handle<StandardMaterial>);

impl FromWorld for WalkerLooks {
    fn from_world(ecs: &mut World) -> Self {
        let material = StandardMaterial { perceptual_roughness: 1.0, ..default() };
        Self(COATS.map(|coat| ecs.add_asset(person(coat))), ecs.add_asset(material))
    }
}

/// It is 1.8 m tall, and faces along -z.
fn person(coat: Color) -> Mesh {
    let [skin, straw, dark] = [[224, 172, 138], [214, 186, 110], [52, 44, 40]]
        .map(|[red, green, blue]| Color::srgb_u8(red, green, blue));
    let limb = |radius: f32, length: f32| {
        Capsule3d::new(radius, length).mesh().longitudes(8).latitudes(4).build()
    };
    let body = ConicalFrustum { radius_top: 0.19, radius_bottom: 0.28, height: 0.8 };
    let mut whole = part(body.mesh().resolution(10).build(), Vec3::Y * 1.02, coat);
    let mut others = vec![
        part(limb(0.135, 0.04), Vec3::Y * 1.56, skin),
        part(Cone::new(0.3, 0.16).mesh().resolution(10).build(), Vec3::Y * 1.72, straw),
        part(Cuboid::new(0.3, 0.4, 0.16).into(), vec3(0.0, 1.16, 0.26), straw),
    ];
    for side in [-1.0, 1.0] {
        let arm = limb(0.065, 0.5).rotated_by(Quat::from_rotation_z(0.2 * side));
        others.push(part(arm, vec3(0.27 * side, 1.1, 0.0), coat));
        others.push(part(limb(0.09, 0.55), vec3(0.11 * side, 0.36, 0.0), dark));
    }
    others.iter().for_each(|own| whole.merge(own).expect("every part has the same attributes"));
    whole
}

/// Also for those that come from a save, whose preferences become the panel's.
pub fn dress(
    added: On<Add, NavAgent>,
    (looks, mut preferences): (Res<WalkerLooks>, ResMut<Preferences>),
    walkers: Query<(&AgentKey, Option<&NavCosts>)>,
    mut commands: Commands,
) {
    let Ok((key, costs)) = walkers.get(added.entity) else { return };
    let mesh = Mesh3d(looks.0[key.0 as usize % COATS.len()].clone());
    commands.entity(added.entity).insert((mesh, MeshMaterial3d(looks.1.clone()), DocumentScoped));
    if let Some(own) = Preferences::all().find(|own| own.costs().as_ref() == costs) {
        preferences.set_if_neq(own);
    }
}

pub fn click(
    (pointer, keys, brush, cursor): (Res<Pointer>, Keys, Res<Brush>, Res<Cursor>),
    (walkers, taken): (Query<Entity, With<NavAgent>>, Query<&AgentKey>),
    (preferences, mut document): (Res<Preferences>, ResMut<Document>),
    mut commands: Commands,
) {
    if preferences.is_changed() {
        walkers.iter().for_each(|walker| preferences.give_to(commands.entity(walker)));
    }
    let Some(point) = cursor.point.filter(|_| pointer.has_pressed && brush.tool == Tool::Walkers)
    else {
        return;
    };
    document.revision += 1;
    if !walkers.is_empty() && !keys.has_shift() {
        for walker in &walkers {
            commands.write_message(MoveAgent::new(walker, Order::GoTo(point)));
        }
        return;
    }
    let mut settings = AgentSettings::default();
    settings.speed = SPEED;
    for own in
        spiral(point, &taken).take(PARTY.min(MAX_WALKERS.saturating_sub(walkers.iter().len())))
    {
        let mut walker = commands.spawn(own);
        preferences.give_to(walker.reborrow());
        walker.insert(NavAgent(settings));
    }
}

/// Their paths and a ring at their feet, which show faintly through walls.
pub fn draw(
    walkers: Query<(Entity, &Transform, &AgentKey), With<NavAgent>>,
    (navigator, ground, brush): (Navigator, TerrainQuery, Res<Brush>),
    (mut gizmos, mut faint): (Gizmos, Gizmos<SeenThrough>),
) {
    for (number, (entity, at, key)) in
        walkers.iter().enumerate().filter(|_| brush.tool != Tool::Look)
    {
        let colour = COATS[key.0 as usize % COATS.len()];
        let feet =
            Isometry3d::new(at.translation + Vec3::Y * 0.1, Quat::from_rotation_x(FRAC_PI_2));
        faint.circle(feet, 0.45, colour.with_alpha(0.8));
        let agent = navigator.agent(entity).filter(|own| own.state() != AgentState::OnLink);
        if let Some(agent) = agent.filter(|_| number < MAX_PATHS) {
            let line = along_floors(at.translation, agent.path(), &ground);
            faint.linestrip(line.iter().copied(), colour.with_alpha(0.45));
            gizmos.linestrip(line, colour);
        }
    }
}
