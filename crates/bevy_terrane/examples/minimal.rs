//! Streamed terrain under a camera that flies for ever. Edit `assets/world.toml` while it runs.
//!
//! `cargo run --release -p bevy_terrane --example minimal`

use bevy::prelude::*;
use bevy_terrane::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TerranePlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, fly)
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Terrain::new(assets.load("world.toml")));
    commands.spawn((
        Camera3d::default(),
        TerrainSky::default(),
        Transform::from_xyz(0.0, 800.0, 0.0).looking_to(vec3(0.0, -0.2, -1.0), Vec3::Y),
        TerrainObserver,
        FloatingOrigin::default(),
    ));
}

fn fly(mut camera: Single<&mut Transform, With<Camera>>, ground: TerrainQuery, time: Res<Time>) {
    let here = &mut camera.translation;
    here.z -= 60.0 * time.delta_secs();
    if let Some(height) = ground.height(*here + Vec3::NEG_Z * 400.0) {
        here.y.smooth_nudge(&(height + 400.0), 0.3, time.delta_secs());
    }
}
