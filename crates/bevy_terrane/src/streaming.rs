//! A frame's streaming: the view on screen, and the one that is being made ready behind it.
//!
//! It is an exclusive system, so that entities and meshes are made inside the budget, not
//! by commands after it.

use std::time::Instant;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use terrane::StreamSettings;

use crate::observers::{ObserverQueries, ObserverState};
use crate::opening::{Job, Opened, Relation, cannot_move_edits};
use crate::origin::TerrainOrigin;
use crate::schedule::TerraneSystems;
use crate::terrain::{Request, Terrain, TerrainFailed, TerrainOpened, TerrainSettings};
use crate::view::{Frame, Pool, View};

/// The share of the budget that the stream leaves when entities are waiting to be made or freed.
const DEFERRED_SHARE: f32 = 0.3;
/// The same, when a whole new view is waiting.
const NEXT_VIEW_SHARE: f32 = 0.7;
/// The same when nothing is, for the plugin's other systems.
const OTHERS_SHARE: f32 = 0.1;
/// The most of it that is left to the look, which comes after.
const LOOK_SHARE: f32 = 0.5;
/// No deferred step is started after this much of the budget.
const LAST_SHARE: f32 = 0.75;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<TerrainOpened>()
        .add_message::<TerrainFailed>()
        .add_systems(PostUpdate, stream_terrain.in_set(TerraneSystems::Stream))
        .add_observer(|_: On<Add, Terrain>, terrains: Query<(), With<Terrain>>| {
            if terrains.iter().len() > 1 {
                error!("an app can have only one `Terrain` at a time; despawn the old one first");
            }
        });
}

#[derive(Component, Default)]
pub(crate) struct Streaming {
    pub shown: Option<View>,
    next: Option<View>,
    task: Option<Task<Result<Opened, String>>>,
    /// What the latest job was given, whether or not it succeeded.
    settings: Option<StreamSettings>,
    pool: Pool,
}

fn stream_terrain(
    ecs: &mut World,
    terrains: &mut QueryState<(Entity, &TerrainSettings, Option<&mut Streaming>), With<Terrain>>,
    mut queries: Local<ObserverQueries>,
) {
    let started = Instant::now();
    let Ok((terrain, settings, streaming)) = terrains.single_mut(ecs) else { return };
    let mut streaming = streaming.map(|mut own| std::mem::take(&mut *own)).unwrap_or_default();
    let mut settings = settings.clone();
    let look_time = ecs.get::<Terrain>(terrain).map(|own| own.look_time).unwrap_or_default();
    settings.budget -= look_time.min(settings.budget.mul_f32(LOOK_SHARE));
    adapt_stream(&mut settings, ecs);
    let origin = *ecs.resource::<TerrainOrigin>();
    let located = queries.locate(ecs, origin);
    let mut pool = std::mem::take(&mut streaming.pool);
    let mut frame = Frame { ecs, terrain, origin, settings: &settings, pool: &mut pool };
    streaming.open(&mut frame, &located);
    streaming.advance(&mut frame, &located, started);
    streaming.pool = pool;

    let Ok(mut entity) = ecs.get_entity_mut(terrain) else { return };
    if let Some(mut terrain) = entity.get_mut::<Terrain>() {
        let terrain = terrain.bypass_change_detection();
        if let Some(view) = &streaming.shown {
            (terrain.stats, terrain.is_streamed) = (view.stats(), view.is_complete());
        }
        terrain.eyes = located.iter().filter(|own| !own.is_body).map(|own| own.position).collect();
        terrain.stats.update_time = started.elapsed();
    }
    entity.insert(streaming);
}

/// Asks the stream for what the plugin itself takes care of.
#[cfg_attr(
    not(feature = "render"),
    expect(unused_variables, reason = "only the renderer reads it")
)]
fn adapt_stream(settings: &mut TerrainSettings, ecs: &World) {
    settings.stream.water_updates = true;
    #[cfg(feature = "render")]
    if settings.draw_volumes && ecs.contains_resource::<crate::render::ChunkTable>() {
        let is_asked = std::mem::replace(&mut settings.stream.volumes, true);
        settings.stream.uncut_colliders |= !is_asked;
    }
}

impl Streaming {
    /// Collects a finished job, or starts the next.
    fn open(&mut self, frame: &mut Frame, located: &[ObserverState]) {
        if let Some(outcome) = self.task.as_mut().and_then(check_ready) {
            self.task = None;
            match outcome {
                Ok(opened) => self.next = Some(View::new(opened, frame)),
                Err(reason) => frame.fail(reason),
            }
        }
        if self.task.is_some() || self.next.is_some() {
            return;
        }
        #[cfg(feature = "render")]
        let own_kinds = frame.ecs.contains_resource::<crate::render::PropMeshes>().then(|| {
            let looks = frame.ecs.get::<crate::prop_looks::PropLooks>(frame.terrain);
            looks.iter().flat_map(|all| all.0.keys()).cloned().collect()
        });
        let Some(mut terrain) = frame.ecs.get_mut::<Terrain>(frame.terrain) else { return };
        let is_outdated =
            terrain.world.is_some() && self.settings.as_ref() != Some(&frame.settings.stream);
        if terrain.request.is_none() && !is_outdated {
            // Before its first job, a terrain may be waiting for its asset.
            if terrain.is_opening && self.settings.is_some() {
                terrain.is_opening = false;
            }
            return;
        }
        let job = Job {
            request: terrain.request.take().unwrap_or(Request::Restream),
            settings: frame.settings.clone(),
            present: terrain.world.clone(),
            #[cfg(feature = "render")]
            own_kinds,
            load_for: self.shown.is_some().then(|| located.to_vec()),
        };
        terrain.is_opening = true;
        self.settings = Some(frame.settings.stream.clone());
        self.task = Some(AsyncComputeTaskPool::get().spawn(async move { job.run() }));
    }

    fn advance(&mut self, frame: &mut Frame, located: &[ObserverState], started: Instant) {
        let budget = frame.settings.budget;
        if let Some(next) = self.next.take_if(|next| !next.has_deferred()) {
            self.swap(next, frame);
        }
        if let Some(view) = &mut self.shown {
            let kept = match (&self.next, view.has_deferred() || frame.pool.has_deferred()) {
                (Some(_), _) => NEXT_VIEW_SHARE,
                (None, true) => DEFERRED_SHARE,
                (None, false) => OTHERS_SHARE,
            };
            view.follow(frame, located);
            view.update(frame, budget.mul_f32(1.0 - kept).saturating_sub(started.elapsed()));
        }
        if let Some(next) = &mut self.next {
            next.follow(frame, located);
        }
        // Each takes at least one step, so that a tiny budget still gets there.
        let last_start = budget.mul_f32(LAST_SHARE);
        loop {
            let views = self.shown.iter_mut().chain(&mut self.next);
            let stepped = views.fold(false, |any, view| view.step_deferred(frame) | any);
            if !(frame.pool.step_deferred(frame.ecs) | stepped) || started.elapsed() >= last_start {
                break;
            }
        }
    }

    /// Puts `next` on screen in place of the present view, all in this frame.
    fn swap(&mut self, mut next: View, frame: &mut Frame) {
        let (world, relation) = (next.stream().world().clone(), next.relation);
        if let (Some(shown), Relation::Successor) = (&self.shown, relation)
            // Edits may have been made while it was getting ready.
            && let Err(error) = world.take_over_from(shown.stream().world())
        {
            next.retire(frame);
            return frame.fail(cannot_move_edits(error));
        }
        if let Some(old) = self.shown.take() {
            old.retire(frame);
        }
        if let Some(mut terrain) = frame.ecs.get_mut::<Terrain>(frame.terrain) {
            if relation == Relation::Unrelated {
                terrain.save_path = world.save_path();
            }
            terrain.world = Some(world.clone());
        }
        next.reveal(frame);
        self.shown = Some(next);
        if relation != Relation::Same {
            world.assumptions().iter().for_each(|assumption| bevy::log::info!("{assumption}"));
            for warning in world.warnings() {
                match world.field().rasters.art.problems.contains(warning) {
                    true => frame.fail(warning),
                    false => warn!("{warning}"),
                }
            }
            frame.ecs.write_message(TerrainOpened { terrain: frame.terrain });
        }
    }
}
