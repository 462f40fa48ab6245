//! One stream, and the entities that stand for what it has said.

mod chunks;
mod colliders;
mod models;
mod observers;
mod pool;
mod props;
pub(crate) mod vertices;

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use terrane::{Change, Stream};

pub use chunks::{TerrainChunk, TerrainWater};
pub use colliders::GroundCollider;
pub use observers::{CollisionObserver, TerrainObserver};
pub(crate) use observers::{ObserverQueries, Observers, Sighting};
pub(crate) use pool::{Pool, Spare};
pub use props::TerrainProp;

use self::chunks::Chunks;
use self::colliders::Colliders;
use self::props::Props;
use crate::opening::{Kinship, Opened};
use crate::origin::Anchor;
use crate::{TerrainFailed, TerrainOrigin, TerrainSettings, TerrainStats};

/// Where a view puts its entities, for one frame.
pub(crate) struct Stage<'a> {
    pub ecs: &'a mut World,
    pub terrain: Entity,
    pub origin: TerrainOrigin,
    pub settings: &'a TerrainSettings,
    pub pool: &'a mut Pool,
}

impl Stage<'_> {
    pub fn fail(&mut self, reason: impl ToString) {
        self.ecs.write_message(TerrainFailed::logged(reason));
    }

    /// What puts an entity at a point of the world.
    fn place(&self, position: [f64; 3]) -> (Anchor, Transform) {
        (Anchor(position), Transform::from_translation(self.origin.to_local(position)))
    }

    /// Changes a component. A game may have despawned the entity, which is no error.
    fn set<C>(&mut self, entity: Entity, value: C)
    where
        C: Component<Mutability = bevy::ecs::component::Mutable> + PartialEq,
    {
        if let Some(mut component) = self.ecs.get_mut::<C>(entity) {
            component.set_if_neq(value);
        }
    }

    fn despawn(&mut self, entity: Entity) {
        if let Ok(entity) = self.ecs.get_entity_mut(entity) {
            entity.despawn();
        }
    }
}

fn visibility(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}

/// A view starts hidden, and can be built over many frames behind the one on screen.
pub(crate) struct View {
    stream: Stream,
    pub kinship: Kinship,
    observers: Observers,
    /// What the stream said before the view was made.
    backlog: VecDeque<Change>,
    parts: Parts,
    /// The last failure that was reported, since the stream repeats it in every update.
    failure: Option<terrane::Error>,
}

struct Parts {
    chunks: Chunks,
    props: Props,
    colliders: Colliders,
}

impl View {
    pub fn new(Opened { stream, observers, changes, kinship }: Opened, stage: &Stage) -> Self {
        let parts = Parts {
            chunks: Chunks::new(stage.settings.tint),
            props: Props::new(stream.world(), stage),
            colliders: Colliders::default(),
        };
        Self { stream, kinship, observers, backlog: changes.into(), parts, failure: None }
    }

    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// Takes in where the observers are, and what the settings now say.
    pub fn follow(&mut self, stage: &mut Stage, sightings: &[Sighting]) {
        let seconds = stage.ecs.get_resource::<Time>().map_or(0.0, Time::delta_secs_f64);
        self.observers.follow(&mut self.stream, sightings, seconds);
        self.parts.chunks.set_tint(stage.settings.tint);
        self.parts.props.follow(sightings, stage.settings.distant_props);
    }

    pub fn update(&mut self, stage: &mut Stage, budget: Duration) {
        let mut failure = None;
        for change in self.stream.update(budget) {
            failure = self.parts.apply(change, stage).or(failure);
        }
        self.parts.props.end_update(stage);
        if let Some(error) = failure.as_ref().filter(|_| failure != self.failure) {
            stage.fail(error);
        }
        self.failure = failure;
    }

    pub fn has_chores(&self) -> bool {
        !self.backlog.is_empty() || self.parts.chunks.has_chores() || self.parts.props.has_chores()
    }

    /// Takes one short step of what can wait for a later frame, and says whether there was one.
    pub fn do_chore(&mut self, stage: &mut Stage) -> bool {
        if let Some(change) = self.backlog.pop_front() {
            // The stream will meet a failure again once the view is shown.
            self.parts.apply(change, stage);
            self.parts.props.end_update(stage);
            return true;
        }
        self.parts.chunks.do_chore(stage) || self.parts.props.do_chore(stage)
    }

    pub fn reveal(&mut self, stage: &mut Stage) {
        self.parts.chunks.reveal(stage);
        self.parts.props.reveal(stage);
        self.parts.colliders.reveal(stage);
    }

    /// Hides it all now, and leaves the entities to be freed over the next frames.
    pub fn retire(self, stage: &mut Stage) {
        self.parts.chunks.retire(stage);
        self.parts.props.retire(stage);
        self.parts.colliders.retire(stage);
        let stream = self.stream;
        // Freeing its meshes takes longer than a frame has.
        AsyncComputeTaskPool::get().spawn(async move { drop(stream) }).detach();
    }

    pub fn is_complete(&self) -> bool {
        self.stream.is_complete() && !self.has_chores()
    }

    pub fn stats(&self) -> TerrainStats {
        TerrainStats {
            stream: self.stream.stats(),
            triangles: self.parts.chunks.triangles,
            props: self.parts.props.count(),
            ..default()
        }
    }
}

impl Parts {
    fn apply(&mut self, change: Change, stage: &mut Stage) -> Option<terrane::Error> {
        match change {
            Change::AddChunk { chunk, mesh, .. } => self.chunks.add(chunk, mesh, stage),
            Change::ShowChunk { chunk, indices, morph, .. } => {
                self.chunks.show(chunk, Some(indices), stage);
                self.chunks.morph(chunk, morph, stage);
            }
            Change::Restitch { chunk, indices, .. } => {
                self.chunks.show(chunk, Some(indices), stage);
            }
            Change::HideChunk { chunk, .. } => self.chunks.show(chunk, None, stage),
            Change::Morph { chunk, morph, .. } => self.chunks.morph(chunk, morph, stage),
            Change::RemoveChunk { chunk, .. } => self.chunks.remove(chunk, stage),
            Change::AddProps { batch, props, .. } => self.props.add(batch, props, stage),
            Change::RemoveProps { batch, .. } => self.props.remove(batch),
            Change::AddCollider { collider, shape, .. } => {
                self.colliders.add(collider, shape, stage);
            }
            Change::RemoveCollider { collider, .. } => self.colliders.remove(collider, stage),
            Change::Failed { error, .. } => return Some(error),
            _ => {}
        }
        None
    }
}
