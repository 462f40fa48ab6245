//! Avian's bodies on the ground. Click to drop a ball, right-click to blast a crater, and middle-click to bore a tunnel.
//!
//! `cargo run --release -p bevy_terrane --example physics`

#[path = "common/avian.rs"]
mod avian;
mod common;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_terrane::prelude::*;

fn main() -> AppExit {
    App::new().add_plugins((common::scene, avian::plugin)).add_systems(Update, play).run()
}

fn play(
    clicks: common::Clicks,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut edits: MessageWriter<EditTerrain>,
    mut commands: Commands,
) {
    if let Some(hit) = clicks.on_ground(MouseButton::Left) {
        commands.spawn((
            (RigidBody::Dynamic, Collider::sphere(1.0), AngularDamping(0.5)),
            // This is what keeps solid ground under it, wherever it rolls.
            CollisionObserver,
            Mesh3d(meshes.add(Sphere::new(1.0))),
            MeshMaterial3d(materials.add(Color::srgb(0.9, 0.2, 0.15))),
            Transform::from_translation(hit.position + Vec3::Y * 10.0),
        ));
    }
    if let Some(hit) = clicks.on_ground(MouseButton::Right) {
        edits.write(Edit::crater(hit.on_map, 8.0).into());
    }
    if let Some(hit) = clicks.on_ground(MouseButton::Middle) {
        let [x, y, z] = hit.in_world;
        edits.write(
            Edit::Dig { from: hit.in_world, to: Some([x, y - 12.0, z - 25.0]), radius: 3.0 }.into(),
        );
    }
}
