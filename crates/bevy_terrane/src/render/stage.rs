//! Tells the look what is on screen, and the terrain whether all of it is there.

use std::time::Instant;

use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use terrane_look::live::{self, Seen, Spawner};

use super::gpu::Uploads;
use super::look::{Quality, TerrainLook};
use crate::terrain::{Terrain, TerrainOpened, TerrainSettings, Tint};

#[derive(Resource, Deref, DerefMut)]
pub(super) struct Stage {
    #[deref]
    live: live::Stage,
    /// The one that is shown.
    pub terrain: Option<Entity>,
    started: Option<Instant>,
}

impl Default for Stage {
    fn default() -> Self {
        let spawner =
            Spawner::new(|work| AsyncComputeTaskPool::get().spawn(async { work() }).detach());
        let live = live::Stage::new(spawner, Quality::default().limits());
        Self { live, terrain: None, started: None }
    }
}

pub(super) fn follow(
    terrain: Option<Single<(Entity, &Terrain, &TerrainLook, &TerrainSettings)>>,
    mut opened: MessageReader<TerrainOpened>,
    mut stage: ResMut<Stage>,
) {
    let (is_opened, before) = (opened.read().count() > 0, stage.terrain.take());
    stage.started = Some(Instant::now());
    let seen = terrain.as_deref().and_then(|&(entity, terrain, look, settings)| {
        let is_known = before == Some(entity);
        let world = terrain.world().filter(|_| is_known || !terrain.eyes.is_empty())?;
        stage.terrain = Some(entity);
        Some(Seen {
            world,
            is_new_world: is_opened || !is_known,
            stream: &settings.stream,
            is_streamed: terrain.is_streamed,
            eyes: &terrain.eyes,
            quality: look.quality.limits(),
            is_natural: settings.tint == Tint::Natural,
        })
    });
    stage.follow(seen);
}

pub(super) fn report(mut terrain: Single<&mut Terrain>, stage: Res<Stage>, uploads: Res<Uploads>) {
    let terrain = terrain.bypass_change_detection();
    (terrain.awaits_textures, terrain.is_refining) = (stage.awaits_textures, stage.is_refining);
    // It rises at once and falls slowly, so the stream leaves room for the look's longer frames.
    let took = stage.started.map(|own| own.elapsed()).unwrap_or_default();
    terrain.look_time = took.max(terrain.look_time.mul_f32(0.95));
    terrain.stats.update_time += took;
    terrain.stats.texture_bytes = uploads.bytes();
}
