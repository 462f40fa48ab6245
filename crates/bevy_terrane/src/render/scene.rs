//! Fills in the uniform's time, wind, eyes and plain settings, and sends it.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use terrane::recipe::Colour;
use terrane_look::art::noise;

use super::chunks::ChunkTable;
use super::gpu::{Sheet, Uploads, is_cpu};
use super::look::TerrainLook;
use super::sky::TerrainSky;
use super::stage::{Stage, collect, spawn};
use super::uniform::{PERIOD, Scene};
use crate::origin::TerrainOrigin;

/// In metres. Clouds repeat a whole number of times in this.
const CLOUD_PERIOD: f64 = 32_768.0;
/// In seconds. Every motion repeats in this.
const TIME_PERIOD: f64 = 1024.0;
#[derive(Default)]
pub(super) struct Weather {
    /// How far the air has moved, in metres.
    drift: DVec2,
    has_started: bool,
    noise: Option<bevy::tasks::Task<terrane_look::art::Layers>>,
}

pub(super) fn update(
    (mut scene, mut uploads, mut stage): (ResMut<Scene>, ResMut<Uploads>, ResMut<Stage>),
    (time, origin, chunks): (Res<Time>, Res<TerrainOrigin>, Res<ChunkTable>),
    (look, skies): (Option<Single<&TerrainLook>>, Query<(), With<TerrainSky>>),
    adapter: Option<Res<RenderAdapterInfo>>,
    mut weather: Local<Weather>,
) {
    if stage.shown.is_none() && skies.is_empty() {
        return;
    }
    if !std::mem::replace(&mut weather.has_started, true) {
        weather.noise = Some(spawn(noise));
    }
    collect(&mut weather.noise).into_iter().for_each(|noise| uploads.fill(Sheet::Noise, noise));
    stage.awaits_textures |= weather.noise.is_some();

    let usual = TerrainLook::default();
    let look = look.as_deref().copied().unwrap_or(&usual);
    let wind = if look.wind.is_finite() { look.wind.clamp_length_max(40.0) } else { Vec2::ZERO };
    weather.drift += wind.as_dvec2() * time.delta_secs_f64();
    let (on_map, seconds) = (origin.0.xz(), time.elapsed_secs_f64() % TIME_PERIOD);
    let gusts = (on_map - weather.drift).rem_euclid(DVec2::splat(PERIOD)).as_vec2();
    let clouds = (on_map - 4.0 * weather.drift).rem_euclid(DVec2::splat(CLOUD_PERIOD)).as_vec2();
    scene.offset =
        origin.0.rem_euclid(DVec3::splat(PERIOD)).as_vec3().extend(seconds as f32).into();
    scene.wind = wind.normalize_or(Vec2::X).extend(wind.length()).extend(origin.0.y as f32).into();
    scene.drift = [gusts.x, gusts.y, clouds.x, clouds.y];
    let eyes = stage.eyes.iter().cycle().map(|&eye| {
        let level =
            chunks.water_level(eye).map_or(-1e9, |level| (f64::from(level) - origin.0.y) as f32);
        origin.to_local(eye).extend(level).to_array()
    });
    scene.eyes.iter_mut().zip(eyes).for_each(|(own, eye)| *own = eye);
    scene.fine[3] = adapter.is_some_and(|own| is_cpu(&own)).into();
    let is_natural = f32::from(stage.is_natural);
    (scene.look[0], scene.look[1], scene.look[2]) =
        (look.detail.clamp(0.0, 1.0) * is_natural, look.wireframe.into(), is_natural);
    if let Some(shown) = &stage.shown {
        scene.water = linear(shown.world.water_colour())
            .extend(stage.quality.limits().mirror_steps as f32)
            .into();
    }
    if skies.is_empty() {
        let sky = look.sky.to_linear().to_vec3();
        (scene.sun, scene.glow, scene.clouds) = default();
        (scene.zenith, scene.horizon) = (
            (sky * vec3(0.5, 0.62, 0.85)).extend(0.0).into(),
            [0.0, 1e9].map(|last| sky.extend(last).into()),
        );
    }
    uploads.set_uniform(&scene);
}

fn linear(Colour([red, green, blue]): Colour) -> Vec3 {
    LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3()
}
