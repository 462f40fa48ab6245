//! Fills in the uniform's time, wind, eyes and plain settings, and sends it.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use terrane_look::art::{Layers, noise};
use terrane_look::live::{Air, Task, collect, water_level};

use super::chunks::ChunkTable;
use super::gpu::{Sheet, Uploads, is_cpu};
use super::look::TerrainLook;
use super::sky::TerrainSky;
use super::stage::Stage;
use super::uniform::Scene;
use crate::origin::TerrainOrigin;

#[derive(Default)]
pub(super) struct Weather {
    air: Air,
    has_started: bool,
    noise: Option<Task<Layers>>,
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
        weather.noise = Some(stage.spawner.spawn(noise));
    }
    if let Some(noise) = collect(&mut weather.noise) {
        uploads.fill(Sheet::Noise, noise);
    }
    stage.awaits_textures |= weather.noise.is_some();

    let usual = TerrainLook::default();
    let look = look.as_deref().copied().unwrap_or(&usual);
    weather.air.blow(look.wind.into(), time.delta_secs_f64());
    let level = |eye| water_level(chunks.shown().map(|own| own.1), eye);
    scene.follow(&stage, (&weather.air, origin.0.into()), level);
    scene.fine[3] = adapter.is_some_and(|own| is_cpu(&own)).into();
    let is_natural = f32::from(stage.is_natural);
    (scene.look[0], scene.look[1], scene.look[2]) =
        (look.detail.clamp(0.0, 1.0) * is_natural, look.wireframe.into(), is_natural);
    if skies.is_empty() {
        scene.set_plain_sky(look.sky.to_linear().to_f32_array_no_alpha());
    }
    uploads.set_uniform(&scene);
}
