//! Click to send the red agents somewhere, and right-click to blast a pit in their way. The white
//! ones forage by themselves.
//!
//! `cargo run --release -p bevy_terrane --example agents`

mod common;

use bevy::prelude::*;
use bevy_terrane::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::scene)
        .add_systems(Startup, spawn)
        .add_systems(Update, (command, draw_paths))
        .run()
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let body =
        Mesh3d(meshes.add(Mesh::from(Capsule3d::new(0.4, 1.0)).translated_by(Vec3::Y * 0.9)));
    let [red, white] =
        [Color::srgb(0.9, 0.2, 0.15), Color::WHITE].map(|own| MeshMaterial3d(materials.add(own)));
    for step in 0..12_u8 {
        let at = |z: f32| Transform::from_xyz(f32::from(step) * 2.0 - 11.0, 0.0, z);
        commands.spawn((NavAgent::default(), at(10.0), body.clone(), red.clone()));
        commands.spawn((Foraging, at(-10.0), body.clone(), white.clone()));
    }
}

fn command(
    clicks: common::Clicks,
    agents: Query<Entity, With<NavAgent>>,
    mut orders: MessageWriter<MoveAgent>,
    mut edits: MessageWriter<EditTerrain>,
) {
    if let Some(hit) = clicks.on_ground(MouseButton::Left) {
        orders.write_batch(
            agents.iter().map(|agent| MoveAgent::new(agent, Order::GoTo(hit.position))),
        );
    }
    if let Some(hit) = clicks.on_ground(MouseButton::Right) {
        edits.write(Edit::Lower { at: hit.on_map, radius: 6.0, depth: 9.0 }.into());
    }
}

fn draw_paths(
    agents: Query<(Entity, &Transform), With<NavAgent>>,
    (navigator, ground): (Navigator, TerrainQuery),
    mut gizmos: Gizmos,
) {
    for (entity, transform) in &agents {
        let corners = navigator.agent(entity).into_iter().flat_map(|agent| agent.path());
        let corners = corners.map(|&[x, z]| ground.origin().to_local([x, 0.0, z]));
        let lift = |point: Vec3| point.with_y(ground.height(point).unwrap_or_default() + 0.8);
        gizmos.linestrip(
            std::iter::once(transform.translation).chain(corners).map(lift),
            Color::WHITE,
        );
    }
}
