//! Keeps the right chunks on screen around moving observers, within a time budget.

mod batch;
mod change;
mod colliders;
mod levels;
mod loader;
mod morph;
mod observer;
mod plan;
mod props;
mod refresh;
mod round_robin;
mod scheduler;
mod settings;
mod sites;
mod structures;
mod tree;
mod update;
mod volumes;

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use terrane_base::Result;
use terrane_base::grid::Area;

use self::colliders::Colliders;
use self::levels::Levels;
use self::loader::Loader;
use self::morph::Morpher;
use self::observer::Observers;
use self::plan::Planner;
use self::props::PropStream;
use self::scheduler::Scheduler;
use self::sites::SiteStream;
use self::structures::StructureStream;
use self::tree::Tree;
use self::update::Goal;
use crate::world::World;

pub use batch::{BatchId, PropBatch, PropInstance};
pub use change::{Change, ChunkId, ColliderId, ShownChunk, VolumeId};
pub use observer::{Observer, ObserverId};
pub use settings::StreamSettings;
pub use update::Update;

/// Counters of a [`Stream`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamStats {
    /// Chunks on screen.
    pub chunks_shown: usize,
    /// Chunks that are wanted and not yet handed over.
    pub chunks_queued: usize,
    /// Meshes built so far.
    pub chunks_built: usize,
    /// Meshes that came from the cache instead.
    pub cache_hits: usize,
    /// Memory of the cached meshes.
    pub cache_bytes: usize,
    /// Memory of all meshes: shown, hidden, cached and pooled.
    pub mesh_bytes: usize,
    /// The most that `mesh_bytes` has been.
    pub peak_mesh_bytes: usize,
    /// Times that mesh memory was taken from the system. It all but stops rising in a steady flight.
    pub mesh_allocations: usize,
    /// Batches of props that are wanted and not yet handed over.
    pub props_queued: usize,
    /// Memory of the props that are shown.
    pub prop_bytes: usize,
    /// Colliders that are wanted, and missing or out of date.
    pub colliders_queued: usize,
}

/// A quadtree of chunks around any number of observers.
///
/// Call [`Stream::update`] once a frame and apply every change. After each update the shown chunks
/// form one surface with no crack and no overlap.
pub struct Stream {
    world: World,
    /// The cameras.
    observers: Observers,
    bodies: Observers,
    colliders: Colliders,
    tree: Tree,
    planner: Planner,
    morpher: Morpher,
    loader: Loader,
    props: PropStream,
    sites: SiteStream,
    structures: StructureStream,
    scheduler: Scheduler,
    /// Made, and not yet taken by the host.
    changes: VecDeque<Change>,
}

impl Stream {
    /// A stream with no observers, which shows nothing yet.
    pub fn new(world: &World, settings: StreamSettings) -> Result<Self> {
        let levels = Levels::new(world, &settings)?;
        let limits = levels.extent.area(world.spacing());
        Ok(Self {
            props: PropStream::new(world, limits, levels.view_range, &settings),
            sites: SiteStream::new(world, limits, settings.site_range)?,
            structures: StructureStream::new(world, settings.structure_range)?,
            world: world.clone(),
            observers: Observers::new(settings.volumes),
            bodies: Observers::default(),
            colliders: Colliders::new(world, levels.collision_reach, &settings),
            loader: Loader::new(world, levels.extent, &settings),
            tree: Tree::new(levels, &settings),
            planner: Planner::new(),
            morpher: Morpher::default(),
            scheduler: Scheduler::default(),
            changes: VecDeque::new(),
        })
    }

    /// The world that it streams.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Starts loading ground around an observer. A stream takes 4096 cameras and 4096 bodies.
    pub fn add_observer(&mut self, observer: Observer) -> Result<ObserverId> {
        self.list(observer.is_body).add(observer)
    }

    /// Moves an observer, by a step or across the world.
    pub fn move_observer(&mut self, id: ObserverId, position: [f64; 3]) -> Result<()> {
        self.list(id.is_body).move_to(id, position)
    }

    /// Tells where a body is heading, in metres a second, so that its ground is there before it.
    pub fn set_velocity(&mut self, id: ObserverId, velocity: [f64; 3]) -> Result<()> {
        self.list(id.is_body).set_velocity(id, velocity)
    }

    /// Lets go of the ground that only this observer needed.
    pub fn remove_observer(&mut self, id: ObserverId) -> Result<()> {
        self.list(id.is_body).remove(id)
    }

    fn list(&mut self, of_bodies: bool) -> &mut Observers {
        if of_bodies { &mut self.bodies } else { &mut self.observers }
    }

    /// Does a frame's work, and yields its changes.
    ///
    /// The work happens as you iterate, so the time that your loop spends on each change counts
    /// against `budget` too. A budget too small for one step is overrun by that step every few
    /// updates, so that the ground still arrives.
    pub fn update(&mut self, budget: Duration) -> Update<'_> {
        Update::new(self, Goal::Within(terrane_base::jobs::Budget::new(budget)))
    }

    /// Like [`Stream::update`], but blocks until everything that the observers want is shown,
    /// building on all workers and this thread. For loading screens and teleports.
    pub fn load(&mut self) -> Update<'_> {
        Update::new(self, Goal::Everything)
    }

    /// Like [`Stream::load`], but blocks only until the bodies have their colliders. For a spawn or
    /// a teleport.
    pub fn load_colliders(&mut self) -> Update<'_> {
        Update::new(self, Goal::Colliders)
    }

    /// Whether a collider has been handed over for the ground at `[x, z]`.
    pub fn is_solid_at(&self, point: [f64; 2]) -> bool {
        matches!(self.world.sampler().locate(point), Ok(Some((cell, _))) if self.colliders.covers(cell))
    }

    /// Whether the host has all that the observers want, edits included. Morphing may still be
    /// under way.
    pub fn is_complete(&self) -> bool {
        self.changes.is_empty()
            && !self.loader.refresh.is_behind()
            && self.colliders.is_up_to_date()
            && self.colliders.is_settled(&self.bodies)
            && self.planner.is_settled(&self.observers)
            && self.props.is_settled(&self.observers)
            && self.sites.is_settled([&self.observers, &self.bodies])
            && self.structures.is_up_to_date()
            && self.structures.is_settled([&self.observers, &self.bodies])
    }

    /// Whether ground is shown at `[x, z]`, as finely as the observers now want it.
    pub fn is_ready_at(&self, point: [f64; 2]) -> bool {
        let Ok(Some((cell, _))) = self.world.sampler().locate(point) else { return false };
        self.tree.shown_at(cell).is_some_and(|(key, node)| {
            self.tree.levels.distances(node, &self.observers)[1]
                >= self.tree.levels.split_distance(key.level)
        })
    }

    /// The chunks on screen, finest first, then north to south and west to east. Each call gives new
    /// handles, whose arrays of vertices are worked out again if you read them.
    pub fn shown(&self) -> Vec<ShownChunk> {
        self.tree.shown()
    }

    /// The batches of props on screen: by kind, then north to south and west to east.
    pub fn shown_props(&self) -> Vec<PropBatch> {
        self.props.shown()
    }

    /// The rectangle around the shown chunks; `None` if there are none.
    pub fn shown_area(&self) -> Option<Area> {
        self.shown().iter().map(|chunk| chunk.mesh.area()).reduce(|a, b| a.joined(&b))
    }

    /// Its counters.
    pub fn stats(&self) -> StreamStats {
        StreamStats {
            chunks_shown: self.tree.shown_count(),
            props_queued: self.props.queued(),
            prop_bytes: self.props.bytes,
            colliders_queued: self.colliders.queued,
            ..self.loader.stats()
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Stream").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
