//! One stream, and the entities for its chunks, props, sites, structures and colliders.

mod chunks;
mod colliders;
mod frame;
mod ground;
mod models;
mod pool;
mod props;
mod sites;
mod structures;

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use terrane::{Change, Stream};

pub use colliders::{GroundCollider, VolumeCollider};
pub(crate) use frame::Frame;
pub(crate) use pool::{Pool, Pooled};
pub use sites::TerrainSite;

use self::chunks::Chunks;
use self::colliders::Colliders;
use self::ground::Style;
use self::props::Props;
use self::sites::Sites;
use self::structures::Structures;
use crate::observers::{ObserverState, Observers};
use crate::opening::{Opened, Relation};
use crate::terrain::TerrainStats;

/// A view starts hidden, and can be built over many frames behind the one on screen.
pub(crate) struct View {
    stream: Stream,
    pub relation: Relation,
    observers: Observers,
    /// Changes that the stream gave before the view was made.
    backlog: VecDeque<Change>,
    parts: Parts,
    /// The last failure that was reported, since the stream repeats it in every update.
    failure: Option<terrane::Error>,
}

struct Parts {
    chunks: Chunks,
    props: Props,
    sites: Sites,
    structures: Structures,
    colliders: Colliders,
}

impl View {
    pub fn new(opened: Opened, frame: &mut Frame) -> Self {
        let Opened { stream, observers, changes, relation, models } = opened;
        let parts = Parts {
            chunks: Chunks::new(Style::new(stream.world(), frame)),
            props: Props::new(stream.world(), models, frame),
            sites: Sites::default(),
            structures: Structures::new(stream.world()),
            colliders: Colliders::default(),
        };
        Self { stream, relation, observers, backlog: changes.into(), parts, failure: None }
    }

    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// Passes on the positions of the observers, and the settings.
    pub fn follow(&mut self, frame: &mut Frame, located: &[ObserverState]) {
        let seconds = frame.ecs.get_resource::<Time>().map_or(0.0, Time::delta_secs_f64);
        self.observers.follow(&mut self.stream, located, seconds);
        self.parts.chunks.set_tint(frame.settings.tint);
        self.parts.props.follow(located, frame);
        self.parts.structures.follow(located);
    }

    pub fn update(&mut self, frame: &mut Frame, budget: Duration) {
        let mut failure = None;
        for change in self.stream.update(budget) {
            failure = self.parts.apply(change, frame).or(failure);
        }
        self.parts.colliders.end_update(frame);
        self.parts.props.end_update(frame);
        self.parts.structures.end_update(self.stream.is_complete(), frame);
        if let Some(error) = failure.as_ref().filter(|_| failure != self.failure) {
            frame.fail(error);
        }
        self.failure = failure;
    }

    pub fn has_deferred(&self) -> bool {
        !self.backlog.is_empty()
            || self.parts.chunks.has_deferred()
            || self.parts.props.has_deferred()
            || self.parts.structures.has_deferred()
    }

    /// Takes one short step of the work that can wait, and says whether there was one.
    pub fn step_deferred(&mut self, frame: &mut Frame) -> bool {
        if let Some(change) = self.backlog.pop_front() {
            // The stream will meet a failure again once the view is shown.
            self.parts.apply(change, frame);
            self.parts.props.end_update(frame);
            return true;
        }
        self.parts.chunks.step_deferred(frame)
            || self.parts.structures.step_deferred(frame)
            || self.parts.props.step_deferred(frame)
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.parts.chunks.reveal(frame);
        self.parts.props.reveal(frame);
        self.parts.sites.reveal(frame);
        self.parts.structures.reveal(frame);
        self.parts.colliders.reveal(frame);
    }

    /// Hides it all now, and leaves the entities to be freed over the next frames.
    pub fn retire(self, frame: &mut Frame) {
        self.parts.chunks.retire(frame);
        self.parts.props.retire(frame);
        self.parts.sites.retire(frame);
        self.parts.structures.retire(frame);
        self.parts.colliders.retire(frame);
        let stream = self.stream;
        // Freeing its meshes takes longer than a frame has.
        AsyncComputeTaskPool::get().spawn(async move { drop(stream) }).detach();
    }

    pub fn is_complete(&self) -> bool {
        self.stream.is_complete() && !self.has_deferred()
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
    fn apply(&mut self, change: Change, frame: &mut Frame) -> Option<terrane::Error> {
        match change {
            Change::AddChunk { chunk, mesh, .. } => self.chunks.add(chunk, mesh, frame),
            Change::ShowChunk { chunk, indices, morph, .. } => {
                self.chunks.show(chunk, Some(indices), frame);
                self.chunks.morph(chunk, morph, frame);
            }
            Change::Restitch { chunk, indices, .. } => {
                self.chunks.show(chunk, Some(indices), frame);
            }
            Change::HideChunk { chunk, .. } => self.chunks.show(chunk, None, frame),
            Change::Morph { chunk, morph, .. } => self.chunks.morph(chunk, morph, frame),
            Change::RemoveChunk { chunk, .. } => self.chunks.remove(chunk, frame),
            Change::AddVolume { volume, chunk, mesh, .. } => {
                if frame.settings.stream.uncut_colliders && !self.colliders.is_empty() {
                    warn_once!(
                        "bodies cannot enter the tunnels and caves that are drawn; give each `VolumeCollider` \
                         to your physics, and set `TerrainSettings::stream.volumes`"
                    );
                }
                self.chunks.add_volume(volume, chunk, mesh, frame);
            }
            Change::RemoveVolume { volume, .. } => self.chunks.remove_volume(volume, frame),
            Change::UpdateWater { chunk, mesh, .. } => self.chunks.update_water(chunk, mesh, frame),
            Change::AddProps { batch, props, .. } => self.props.add(batch, props, frame),
            Change::RemoveProps { batch, .. } => self.props.remove(batch),
            Change::AddCollider { collider, shape, .. } => {
                self.colliders.add(collider, shape, frame);
            }
            Change::RemoveCollider { collider, .. } => self.colliders.remove(collider, frame),
            Change::AddSite { site, .. } => self.sites.add_site(site, frame),
            Change::RemoveSite { site, .. } => self.sites.remove(&site.id, frame),
            Change::AddBridge { bridge, .. } => self.sites.add_bridge(bridge, frame),
            Change::RemoveBridge { bridge, .. } => self.sites.remove(&bridge.id, frame),
            Change::AddStructure { structure, .. } => self.structures.add(structure, frame),
            Change::RemoveStructure { structure, .. } => self.structures.remove(structure, frame),
            Change::Failed { error, .. } => return Some(error),
            _ => {}
        }
        None
    }
}
