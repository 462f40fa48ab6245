//! A lamp on the camera, which lights up under the ground.

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::camera::Rig;
use crate::input::Keys;

/// In lumens. The camera is exposed for daylight.
const BRIGHTNESS: f32 = 7e5;
/// In metres of ground over the camera: where it is fully lit.
const FULL_DEPTH: f32 = 3.0;
/// Behind the eye and to its side, so that near walls do not glare and relief shows. It casts no shadows,
/// so it may be inside the rock.
const PLACE: Vec3 = vec3(0.5, 0.4, 1.4);

#[derive(Resource)]
pub struct Lamp {
    pub is_on: bool,
}

impl Default for Lamp {
    fn default() -> Self {
        Self { is_on: true }
    }
}

/// It has no entity in the open, where a software renderer would pay for it in every pixel.
pub fn follow(
    (keys, mut lamp, ground): (Keys, ResMut<Lamp>, TerrainQuery),
    camera: Single<(Entity, &Transform), With<Rig>>,
    light: Option<Single<(Entity, &mut PointLight)>>,
    mut commands: Commands,
) {
    lamp.is_on ^= keys.tapped(KeyCode::KeyL);
    let eye = camera.1.translation;
    let depth = ground.height(eye).filter(|_| lamp.is_on).map_or(0.0, |top| top - eye.y);
    let intensity = BRIGHTNESS * (depth / FULL_DEPTH).clamp(0.0, 1.0);
    match (light.map(Single::into_inner), intensity > 0.0) {
        (Some((_, mut light)), true) => light.intensity = intensity,
        (Some((entity, _)), false) => commands.entity(entity).despawn(),
        (None, true) => {
            let color = Color::srgb(1.0, 0.9, 0.75);
            let light = PointLight { color, intensity, range: 60.0, ..default() };
            commands.spawn((light, Transform::from_translation(PLACE), ChildOf(camera.0)));
        }
        (None, false) => {}
    }
}
