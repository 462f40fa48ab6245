//! What several examples share: a terrain, a sky, a camera above the ground, and clicks on it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_terrane::GroundHit;
use bevy_terrane::prelude::*;

pub fn scene(app: &mut App) {
    app.add_plugins((DefaultPlugins, TerranePlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, look_at_origin.run_if(on_message::<TerrainOpened>));
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Terrain::new(assets.load("world.toml")));
    commands.spawn((Camera3d::default(), TerrainSky::default(), TerrainObserver));
}

fn look_at_origin(mut camera: Single<&mut Transform, With<Camera>>, ground: TerrainQuery) {
    let target = Vec3::Y * ground.height(Vec3::ZERO).unwrap_or_default();
    **camera =
        Transform::from_translation(target + vec3(0.0, 35.0, 45.0)).looking_at(target, Vec3::Y);
}

#[derive(SystemParam)]
pub struct Clicks<'w, 's> {
    buttons: Res<'w, ButtonInput<MouseButton>>,
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    ground: TerrainQuery<'w, 's>,
}

impl Clicks<'_, '_> {
    /// Where the ground or a structure was clicked with this button in this frame.
    pub fn on_ground(&self, button: MouseButton) -> Option<GroundHit> {
        let pointer =
            self.window.cursor_position().filter(|_| self.buttons.just_pressed(button))?;
        let (camera, transform) = *self.camera;
        self.ground.raycast_floor(camera.viewport_to_world(transform, pointer).ok()?, 2000.0)
    }
}
