//! What the look is of in this frame, and whether all of it is there.

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use terrane::Area;
use terrane_look::live::{Edited, Packer, Watcher};

use super::gpu::Uploads;
use super::look::{Quality, TerrainLook};
use super::uniform::MAX_EYES;
use crate::terrain::{Terrain, TerrainOpened, TerrainSettings, Tint};

/// In frames: the longest that finer work waits for a first view, which a fast camera may never have.
const PATIENCE: u32 = 90;

/// The terrain that is on screen.
pub(super) struct Shown {
    pub terrain: Entity,
    pub world: terrane::World,
    pub packer: Arc<Packer>,
    watcher: Watcher,
    /// The ground that may be shown, and how far from an eye, in metres.
    pub limits: Area,
    pub range: f64,
    pub has_props: bool,
}

#[derive(Resource, Default)]
pub(super) struct Stage {
    /// `None` until a camera looks at a terrain.
    pub shown: Option<Shown>,
    /// Whether that is another world than in the last frame, or none.
    pub is_new_world: bool,
    /// Likewise, or whether its range or its quality has changed.
    pub is_new: bool,
    pub quality: Quality,
    /// Whether the ground has its own colours.
    pub is_natural: bool,
    /// Whether the first view has arrived. Finer work waits for it.
    pub has_ground: bool,
    /// Of the world, in frames.
    age: u32,
    started: Option<Instant>,
    /// In the world's metres.
    pub eyes: Vec<[f64; 3]>,
    pub edits: Vec<Edited>,
    /// Around the water that has moved since the last frame.
    pub flooded: Option<Area>,
    /// Systems set these in each frame that they have work left.
    pub awaits_textures: bool,
    pub is_refining: bool,
}

pub(super) fn follow(
    terrain: Option<Single<(Entity, &Terrain, &TerrainLook, &TerrainSettings)>>,
    mut opened: MessageReader<TerrainOpened>,
    mut stage: ResMut<Stage>,
) {
    let (is_opened, stage) = (opened.read().count() > 0, &mut *stage);
    (stage.awaits_textures, stage.is_refining, stage.started) =
        (false, false, Some(Instant::now()));
    let seen = terrain.as_deref().and_then(|&(entity, terrain, look, settings)| {
        let is_watched = !terrain.eyes.is_empty()
            || stage.shown.as_ref().is_some_and(|own| own.terrain == entity);
        Some((entity, terrain, terrain.world().filter(|_| is_watched)?, look, settings))
    });
    let Some((entity, terrain, world, look, settings)) = seen else {
        stage.is_new_world = stage.shown.take().is_some();
        stage.is_new = stage.is_new_world;
        stage.eyes.clear();
        return;
    };
    let (stream, old) =
        (&settings.stream, stage.shown.take().filter(|own| !is_opened && own.terrain == entity));
    let everywhere = world.reachable().area(world.spacing());
    let limits = stream.area.and_then(|area| area.overlap(&everywhere)).unwrap_or(everywhere);
    let is_bounded = stream.area.or(world.bounds()).is_some();
    // With room for a camera that looks on from outside.
    let whole = if is_bounded {
        1.6 * limits.size()[0].hypot(limits.size()[1])
    } else {
        8192.0 * world.spacing()
    };
    // The stream refuses any other range.
    let range =
        stream.view_range.filter(|range| range.is_finite() && *range > 0.0).unwrap_or(whole);
    let has_props = stream.prop_detail > 0.0;
    stage.is_new_world = old.is_none();
    stage.is_new = stage.quality != look.quality
        || old
            .as_ref()
            .is_none_or(|old| (old.limits, old.range, old.has_props) != (limits, range, has_props));
    stage.age = if stage.is_new_world { 0 } else { stage.age.saturating_add(1) };
    stage.has_ground =
        terrain.is_streamed || stage.age > PATIENCE || stage.has_ground && !stage.is_new_world;
    let (packer, mut watcher) = old.map_or_else(
        || (Arc::new(Packer::new(world)), Watcher::new(world)),
        |old| (old.packer, old.watcher),
    );
    (stage.edits, stage.quality, stage.is_natural) =
        (watcher.poll(world), look.quality, settings.tint == Tint::Natural);
    stage.flooded = watcher.flooded;
    stage.eyes = terrain
        .eyes
        .iter()
        .copied()
        .filter(|eye| eye.iter().all(|own| own.abs() <= terrane::MAX_COORDINATE))
        .take(MAX_EYES)
        .collect();
    stage.shown = Some(Shown {
        terrain: entity,
        world: world.clone(),
        packer,
        watcher,
        limits,
        range,
        has_props,
    });
}

impl Stage {
    /// From the nearest eye, as seen from above.
    pub fn distance_to(&self, area: &Area) -> f64 {
        self.eyes
            .iter()
            .map(|&[x, _, z]| area.distance_squared([x, z]))
            .fold(f64::INFINITY, f64::min)
            .sqrt()
    }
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

pub(super) fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    AsyncComputeTaskPool::get().spawn(async move { work() })
}

/// The result of a task that has finished, which is then cleared.
pub(super) fn collect<T>(task: &mut Option<Task<T>>) -> Option<T> {
    let result = task.as_mut().and_then(check_ready)?;
    *task = None;
    Some(result)
}
