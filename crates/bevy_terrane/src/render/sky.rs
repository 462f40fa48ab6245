//! The sky, its sun and its haze.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use terrane_look::live::Weather;

use super::material::{Paint, Sky};
use super::stage::Stage;
use super::uniform::Scene;
use crate::origin::NoOriginShift;

/// In lux: the light under which white is white, at Bevy's usual exposure.
const WHITE: f32 = 1000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(remove_parts);
}

fn remove_parts(gone: On<Remove, TerrainSky>, parts: Query<&SkyParts>, mut commands: Commands) {
    if let Ok(&SkyParts { sun, dome, .. }) = parts.get(gone.entity) {
        commands.entity(sun).try_despawn();
        commands.entity(dome).try_despawn();
    }
    commands.entity(gone.entity).try_remove::<(SkyParts, AmbientLight, DistanceFog)>();
}

/// A sky with clouds and stars, its sun and moon, and haze. Put it on one camera, and change it at any time.
///
/// It spawns a [`TerrainSun`], and sets the camera's `AmbientLight` and `DistanceFog`, so your own meshes
/// have the same light.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainSky {
    /// From 0 to 24. The sun rises in the east at 6, and sets at 18.
    pub hour: f32,
    /// The seconds that `hour` takes to go round. With 0 it stands still.
    pub day_length: f32,
    /// Turns the sun's path clockwise, in degrees. With 0 it is in the south at noon.
    pub turn: f32,
    /// How much of the sky they cover, from 0 to 1.
    pub clouds: f32,
    /// Multiplies the thickness of the air.
    pub haze: f32,
    /// Whether the sun has shadow maps, for trees and your own meshes. Mountains cast shadows without them.
    pub shadows: bool,
}

impl Default for TerrainSky {
    fn default() -> Self {
        Self::at(15.0)
    }
}

impl TerrainSky {
    /// A fair day that stays at this hour.
    pub fn at(hour: f32) -> Self {
        Self { hour, day_length: 0.0, turn: 0.0, clouds: 0.4, haze: 1.0, shadows: true }
    }
}

/// The `DirectionalLight` of a [`TerrainSky`]: its sun, and by night its moon.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TerrainSun;

#[derive(Component)]
pub(super) struct SkyParts {
    sun: Entity,
    dome: Entity,
    /// What the sun's cascades were last set for.
    cascades: Option<(usize, f32, f32)>,
}

/// As a colour whose brightest channel is 1, and that channel.
fn split(light: [f32; 3]) -> (Color, f32) {
    let most = Vec3::from(light).max_element().max(1e-6);
    (LinearRgba::from_vec3(Vec3::from(light) / most).into(), most)
}

pub(super) fn follow(
    mut skies: Query<(Entity, &mut TerrainSky, Option<&mut SkyParts>, Option<Ref<RenderLayers>>)>,
    mut suns: Query<(&mut DirectionalLight, &mut Transform), With<TerrainSun>>,
    (time, stage, paint): (Res<Time>, Res<Stage>, Res<Paint<Sky>>),
    (mut scene, mut meshes): (ResMut<Scene>, ResMut<Assets<Mesh>>),
    mut commands: Commands,
) {
    let Some((camera, mut sky, parts, layers)) = skies.iter_mut().next() else { return };
    if sky.day_length > 0.0 {
        sky.hour = (sky.hour + 24.0 * time.delta_secs() / sky.day_length).rem_euclid(24.0);
    }
    let TerrainSky { hour, turn, clouds, haze, .. } = *sky;
    let day = scene.set_sky(&stage, Weather { hour, turn, clouds, haze });
    let (color, strength) = split(day.light);
    let light = DirectionalLight {
        color,
        illuminance: strength * WHITE * std::f32::consts::PI,
        shadow_maps_enabled: sky.shadows,
        ..default()
    };
    let aim = Transform::default().looking_to(-Vec3::from(day.towards_light), Vec3::Y);
    let Some(mut parts) = parts else {
        let layers = layers.as_deref().cloned().unwrap_or_default();
        let screen = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                vec![[-1.0_f32, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]],
            );
        let dome = commands
            .spawn((
                Mesh3d(meshes.add(screen)),
                paint.full(),
                NoFrustumCulling,
                NoOriginShift,
                layers.clone(),
            ))
            .id();
        let sun = commands.spawn((TerrainSun, light, aim, NoOriginShift, layers)).id();
        commands.entity(camera).try_insert(SkyParts { sun, dome, cascades: None });
        return;
    };
    if let Some(layers) = layers.filter(Ref::is_changed) {
        for part in [parts.sun, parts.dome] {
            commands.entity(part).try_insert(RenderLayers::clone(&layers));
        }
    }
    if let Ok((mut own, mut transform)) = suns.get_mut(parts.sun) {
        (own.color, own.illuminance, own.shadow_maps_enabled) =
            (light.color, light.illuminance, light.shadow_maps_enabled);
        transform.set_if_neq(aim);
    }
    let (num_cascades, first_cascade_far_bound, maximum_distance) = stage.quality.shadows;
    if parts.cascades.replace(stage.quality.shadows) != parts.cascades {
        let cascades = CascadeShadowConfigBuilder {
            num_cascades,
            first_cascade_far_bound,
            maximum_distance,
            ..default()
        };
        commands.entity(parts.sun).try_insert(CascadeShadowConfig::from(cascades));
    }

    let (color, strength) = split(day.ambient);
    let (tint, density) = scene.fog(&stage, &day);
    let fog = DistanceFog {
        color: LinearRgba::from_vec3(tint.into()).into(),
        falloff: FogFalloff::Exponential { density },
        ..default()
    };
    commands
        .entity(camera)
        .try_insert((AmbientLight { color, brightness: strength * WHITE, ..default() }, fog));
}
