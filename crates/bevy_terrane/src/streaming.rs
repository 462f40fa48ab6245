//! A frame's streaming: the view on screen, and the one that is being made ready behind it.
//!
//! It runs with the whole ECS in hand, so that entities and meshes are made inside the budget, not
//! by commands after it.

use std::time::Instant;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use terrane::StreamSettings;

use crate::opening::{Job, Kinship, Opened, Request, cannot_carry};
use crate::view::{ObserverQueries, Pool, Sighting, Stage, View};
use crate::{
    Terrain, TerrainFailed, TerrainOpened, TerrainOrigin, TerrainSettings, TerraneSystems,
};

/// Of the budget, what the stream leaves when entities are waiting to be made or freed.
const CHORES_SHARE: f32 = 0.3;
/// The same, when a whole new view is waiting.
const NEXT_VIEW_SHARE: f32 = 0.7;
/// The same when nothing is, for the plugin's other systems.
const OTHERS_SHARE: f32 = 0.1;
/// No chore is started after this much of the budget.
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
    terrains: &mut QueryState<(Entity, &TerrainSettings, &mut Streaming), With<Terrain>>,
    mut observers: Local<ObserverQueries>,
) {
    let started = Instant::now();
    let Ok((terrain, settings, mut streaming)) = terrains.single_mut(ecs) else { return };
    let (settings, mut streaming) = (settings.clone(), std::mem::take(&mut *streaming));
    let origin = *ecs.resource::<TerrainOrigin>();
    let sightings = observers.sightings(ecs, origin);
    let mut pool = std::mem::take(&mut streaming.pool);
    let mut stage = Stage { ecs, terrain, origin, settings: &settings, pool: &mut pool };
    streaming.open(&mut stage, &sightings);
    streaming.advance(&mut stage, &sightings, started);
    streaming.pool = pool;

    let Ok(mut entity) = ecs.get_entity_mut(terrain) else { return };
    if let Some(mut terrain) = entity.get_mut::<Terrain>() {
        let terrain = terrain.bypass_change_detection();
        if let Some(view) = &streaming.shown {
            (terrain.stats, terrain.is_streamed) = (view.stats(), view.is_complete());
        }
        terrain.stats.update_time = started.elapsed();
    }
    if let Some(mut own) = entity.get_mut::<Streaming>() {
        *own = streaming;
    }
}

impl Streaming {
    /// Takes in a finished job, or starts the next.
    fn open(&mut self, stage: &mut Stage, sightings: &[Sighting]) {
        if let Some(outcome) = self.task.as_mut().and_then(check_ready) {
            self.task = None;
            match outcome {
                Ok(opened) => self.next = Some(View::new(opened, stage)),
                Err(reason) => stage.fail(reason),
            }
        }
        let Some(mut terrain) = stage.ecs.get_mut::<Terrain>(stage.terrain) else { return };
        if self.task.is_some() || self.next.is_some() {
            return;
        }
        let is_outdated =
            terrain.world.is_some() && self.settings.as_ref() != Some(&stage.settings.stream);
        if terrain.request.is_none() && !is_outdated {
            // Before its first job, a terrain may be waiting for its asset.
            if terrain.is_opening && self.settings.is_some() {
                terrain.is_opening = false;
            }
            return;
        }
        let job = Job {
            request: terrain.request.take().unwrap_or(Request::Restream),
            settings: stage.settings.clone(),
            present: terrain.world.clone(),
            load_for: self.shown.is_some().then(|| sightings.to_vec()),
        };
        terrain.is_opening = true;
        self.settings = Some(stage.settings.stream.clone());
        self.task = Some(AsyncComputeTaskPool::get().spawn(async move { job.run() }));
    }

    fn advance(&mut self, stage: &mut Stage, sightings: &[Sighting], started: Instant) {
        let budget = stage.settings.budget;
        if let Some(next) = self.next.take_if(|next| !next.has_chores()) {
            self.swap(next, stage);
        }
        if let Some(view) = &mut self.shown {
            let kept = match (&self.next, view.has_chores() || stage.pool.has_chores()) {
                (Some(_), _) => NEXT_VIEW_SHARE,
                (None, true) => CHORES_SHARE,
                (None, false) => OTHERS_SHARE,
            };
            view.follow(stage, sightings);
            view.update(stage, budget.mul_f32(1.0 - kept).saturating_sub(started.elapsed()));
        }
        if let Some(next) = &mut self.next {
            next.follow(stage, sightings);
        }
        // Each takes at least one step, so that a tiny budget still gets there.
        let last_start = budget.mul_f32(LAST_SHARE);
        loop {
            let views = self.shown.iter_mut().chain(&mut self.next);
            let stepped = views.fold(false, |any, view| view.do_chore(stage) | any);
            if !(stage.pool.do_chore(stage.ecs) | stepped) || started.elapsed() >= last_start {
                break;
            }
        }
    }

    /// Puts `next` on screen in place of the present view, all in this frame.
    fn swap(&mut self, mut next: View, stage: &mut Stage) {
        let (world, kinship) = (next.stream().world().clone(), next.kinship);
        if let (Some(shown), Kinship::Successor) = (&self.shown, kinship)
            // Edits may have been made while it was getting ready.
            && let Err(error) = world.take_over_from(shown.stream().world())
        {
            next.retire(stage);
            return stage.fail(cannot_carry(error));
        }
        if let Some(old) = self.shown.take() {
            old.retire(stage);
        }
        if let Some(mut terrain) = stage.ecs.get_mut::<Terrain>(stage.terrain) {
            if kinship == Kinship::Stranger {
                terrain.save_path = world.save_path();
            }
            terrain.world = Some(world.clone());
        }
        next.reveal(stage);
        self.shown = Some(next);
        if kinship != Kinship::Same {
            world.assumptions().iter().for_each(|assumption| bevy::log::info!("{assumption}"));
            world.warnings().iter().for_each(|warning| warn!("{warning}"));
            stage.ecs.write_message(TerrainOpened { terrain: stage.terrain });
        }
    }
}
