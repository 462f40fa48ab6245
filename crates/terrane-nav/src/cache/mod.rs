//! The cache of built tiles, and the jobs that build them.
//!
//! A tile that has changed stays in the cache, stale, until it is built again, and a build is kept
//! even if it is stale on arrival. Each reader says how new a tile it needs, so none waits for a
//! moment in which nothing changes.
//!
//! A tile that is past a limit is refused. It is cached like any other, as an empty tile with its
//! error, so it is not built again until it changes.

mod errands;
mod error;
mod invalidation;
mod reader;
mod requests;

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;
use terrane_base::grid::Area;
use terrane_base::jobs::{Budget, Queue, StepCost, lock};
use terrane_base::{Cache, Error, ErrorKind, Result};
use terrane_world::world::World;

use self::invalidation::Flows;
use self::requests::{REQUEST_ROUNDS, Requests};
use crate::build::{Builder, Traveller};
use crate::costs::{Costs, CostsId, Prices};
use crate::mesh::{Layout, MeshPoint, Tile, TileRect};
use crate::settings::Walker;

pub(crate) use self::errands::{Errand, Errands};
pub(crate) use self::error::TileError;
pub(crate) use self::reader::{Pinned, TileReader};

const MAX_WALKERS: usize = 64;
/// About the size of an error with its message.
const REFUSAL_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Key {
    at: [i64; 2],
    walker: u8,
}

/// One build of a tile.
#[derive(Clone)]
pub(crate) struct Built {
    pub tile: Arc<Tile>,
    /// With every door open.
    whole: Arc<Tile>,
    /// The number of the first change to it that it may lack, counting from 1; `u64::MAX` if none.
    stale_from: u64,
    refusal: Option<Refusal>,
}

#[derive(Clone)]
struct Refusal {
    error: Arc<Error>,
    /// Whether a crowd has passed it on to the game.
    is_reported: bool,
}

impl Built {
    pub fn is_stale(&self) -> bool {
        self.stale_from != u64::MAX
    }
}

/// A job that failed for a reason that may pass, kept until its error is given to a caller that needs the tile.
struct Failure {
    error: Error,
    /// The changes that it had seen, and the round in which it ended.
    seen: u64,
    round: u64,
}

/// What jobs read.
struct Shared {
    builder: Builder,
    walkers: Mutex<Vec<Traveller>>,
    /// Changes ever made.
    changes: AtomicU64,
}

pub(crate) struct TileCache {
    pub layout: Layout,
    pub budget: Budget,
    /// Rises whenever a tile is built or invalidated.
    pub revision: u64,
    pub built: usize,
    /// Whether a refused tile reads as unwalkable, and does not fail its reader.
    pub skips_refused: bool,
    /// The error of a refused tile that has been skipped for the first time.
    pub skipped: Option<Error>,
    pub errands: Errands,
    shared: Arc<Shared>,
    walkers: Vec<Traveller>,
    prices: Vec<Arc<Prices>>,
    cache: Cache<Key, Built>,
    /// Each result comes with the number of changes that its job had seen.
    queue: Queue<Key, (u64, Result<Tile>)>,
    requests: Requests,
    failures: FxHashMap<Key, Failure>,
    changes: VecDeque<Area>,
    edit_cursor: u64,
    flows: Flows,
    /// The recent time of a step of building on the calling thread.
    cost: StepCost,
    has_built_here: bool,
    /// `built`, when the call began.
    built_before: usize,
}

impl TileCache {
    pub fn new(world: &World, bytes: usize) -> Self {
        let layout = Layout::of(world);
        let builder = Builder { world: world.clone(), layout, obstacles: Mutex::default() };
        let shared =
            Arc::new(Shared { builder, walkers: Mutex::default(), changes: AtomicU64::new(0) });
        let source = Arc::clone(&shared);
        let queue = Queue::new(world.runtime(), move |key: Key| {
            let (seen, walker) = (
                source.changes.load(SeqCst),
                lock(&source.walkers)[usize::from(key.walker)].clone(),
            );
            let source = Arc::clone(&source);
            async move { (seen, source.builder.build(key.at.into(), &walker).await) }
        });
        Self {
            layout,
            budget: Budget::UNLIMITED,
            revision: 0,
            built: 0,
            skips_refused: false,
            skipped: None,
            errands: Errands::new(world.runtime()),
            shared,
            walkers: Vec::new(),
            prices: Vec::new(),
            cache: Cache::new(bytes),
            queue,
            requests: Default::default(),
            failures: Default::default(),
            changes: VecDeque::new(),
            edit_cursor: world.edits().revision(),
            flows: Flows::default(),
            cost: StepCost::default(),
            has_built_here: false,
            built_before: 0,
        }
    }

    pub fn builder(&self) -> &Builder {
        &self.shared.builder
    }

    pub fn world(&self) -> &World {
        &self.shared.builder.world
    }

    /// A point of the mesh as `[x, y, z]`, on the ground. It may be on the rim of a hole.
    pub fn on_ground(&self, point: DVec2) -> Result<[f64; 3]> {
        Ok([point.x, self.world().sampler().height_even_in_holes(point.into())?, point.y])
    }

    /// The same on its floor, if its tile has any.
    pub fn position(&self, spot: &MeshPoint) -> Result<[f64; 3]> {
        self.at_height(spot.metres(&self.layout), spot.height())
    }

    pub fn at_height(&self, point: DVec2, height: Option<f64>) -> Result<[f64; 3]> {
        height.map_or_else(|| self.on_ground(point), |height| Ok([point.x, height, point.y]))
    }

    pub fn bytes(&self) -> usize {
        self.cache.bytes
    }

    /// The number of a walker. A new one is checked and registered.
    pub fn walker_number(&mut self, walker: &Walker) -> Result<u8> {
        if let Some(known) = self.walkers.iter().position(|known| known.walker == *walker) {
            return Ok(known as u8);
        }
        walker.check(self.world())?;
        if self.walkers.len() == MAX_WALKERS {
            return Err(Error::limit(format!(
                "a navmesh takes at most {MAX_WALKERS} different walkers; share a few sizes"
            )));
        }
        let traveller = Traveller {
            walker: *walker,
            prices: walker.costs.map(|id| self.prices(id)).transpose()?,
        };
        lock(&self.shared.walkers).push(traveller.clone());
        self.walkers.push(traveller);
        Ok(self.walkers.len() as u8 - 1)
    }

    pub fn traveller(&self, walker: u8) -> &Traveller {
        &self.walkers[usize::from(walker)]
    }

    pub fn add_costs(&mut self, costs: &Costs) -> Result<CostsId> {
        let prices = Arc::new(Prices::new(costs, self.world())?);
        if self.prices(prices.id).is_err() {
            if self.prices.len() == MAX_WALKERS {
                return Err(Error::limit(format!(
                    "a navmesh takes at most {MAX_WALKERS} different costs"
                )));
            }
            self.prices.push(Arc::clone(&prices));
        }
        Ok(prices.id)
    }

    pub fn prices(&self, id: CostsId) -> Result<Arc<Prices>> {
        self.prices.iter().find(|own| own.id == id).cloned().ok_or_else(|| {
            Error::new(ErrorKind::StaleId, "the walker's costs have not been added to this navmesh")
        })
    }

    pub fn walker_numbers(&self) -> std::ops::Range<u8> {
        0..self.walkers.len() as u8
    }

    /// Starts a call: takes in the world's edits and the workers' results.
    pub fn begin(&mut self, budget: Budget) {
        (self.budget, self.has_built_here, self.built_before) = (budget, false, self.built);
        self.poll_edits();
        while self.collect().is_some() {}
    }

    /// Ends a call: submits the requested tiles to the workers.
    pub fn end(&mut self) {
        // A tile may take any number of steps, so requests age only as tiles are finished.
        if !self.queue.has_paused() || self.built > self.built_before {
            self.requests.end_round();
        }
        self.failures.retain(|_, failure| failure.round + REQUEST_ROUNDS > self.requests.round);
        self.submit();
    }

    /// The latest build of a tile, however stale.
    pub fn cached(&mut self, walker: u8, at: I64Vec2) -> Option<Arc<Tile>> {
        self.cache.get(&Key { at: at.into(), walker }).map(|built| built.tile)
    }

    /// Requests a tile that may soon be needed. `distance` is its priority, in metres.
    pub fn prefetch(&mut self, walker: u8, at: I64Vec2, distance: f64) {
        let key = Key { at: at.into(), walker };
        if self.cache.get(&key).is_none_or(|built| built.is_stale()) {
            self.requests.prefetch(key, distance);
        }
    }

    /// A build of a tile that includes the first `min_changes` changes. Without one, any build will
    /// do, and a stale one is requested again. With no budget it includes every change.
    pub fn get(
        &mut self,
        walker: u8,
        at: I64Vec2,
        min_changes: Option<u64>,
    ) -> Result<Built, TileError> {
        let key = Key { at: at.into(), walker };
        let min_changes =
            if self.budget.is_limited() { min_changes } else { Some(self.change_count()) };
        let built = match (self.cache.get(&key), min_changes) {
            (Some(built), None) if built.is_stale() => {
                self.report_failure(key, 0)?;
                self.requests.need(key);
                built
            }
            (Some(built), _) if built.stale_from > min_changes.unwrap_or(0) => built,
            _ => self.fetch(key, min_changes.unwrap_or(0))?,
        };
        if let Some(refusal) = &built.refusal {
            self.report_refusal(key, refusal)?;
        }
        Ok(built)
    }

    #[cold]
    fn report_refusal(&mut self, key: Key, refusal: &Refusal) -> Result<()> {
        if !self.skips_refused {
            return Err(Error::clone(&refusal.error));
        }
        if !refusal.is_reported {
            self.skipped.get_or_insert_with(|| Error::clone(&refusal.error));
            if let Some(cached) = self.cached_refusal(key) {
                cached.is_reported = true;
            }
        }
        Ok(())
    }

    fn cached_refusal(&mut self, key: Key) -> Option<&mut Refusal> {
        self.cache.peek_mut(&key)?.refusal.as_mut()
    }

    fn report_failure(&mut self, key: Key, min_changes: u64) -> Result<()> {
        match self.failures.remove(&key) {
            Some(failure) if self.stale_from(key, failure.seen) > min_changes => Err(failure.error),
            _ => Ok(()),
        }
    }

    #[cold]
    fn fetch(&mut self, key: Key, min_changes: u64) -> Result<Built, TileError> {
        let has_workers = self.world().runtime().workers() > 0;
        if has_workers && self.budget.is_limited() {
            // Each wait costs a frame, so the tiles around are built in the same one.
            TileRect::around(key.at.into(), 1)
                .tiles()
                .for_each(|near| self.prefetch(key.walker, near, self.layout.metres()));
        }
        loop {
            self.report_failure(key, min_changes)?;
            if self.budget.is_limited() {
                self.requests.need(key)
            } else {
                self.requests.need_now(key)
            }
            if self.budget.is_limited() && (has_workers || !self.may_build_here()) {
                return Err(TileError::Pending);
            }
            self.submit();
            if !self.build_here() {
                self.queue.wait();
            }
            while let Some((done, built)) = self.collect() {
                if let Some(built) = built.filter(|own| done == key && own.stale_from > min_changes)
                {
                    return Ok(built);
                }
            }
        }
    }

    /// With no workers, spends what is left of the budget on requested tiles.
    pub fn build_requested(&mut self) {
        if self.world().runtime().workers() > 0 {
            return;
        }
        self.submit();
        while self.may_build_here() && self.build_here() {
            while self.collect().is_some() {}
        }
    }

    /// The first step of a call may overrun the budget, or a small budget would never get any.
    fn may_build_here(&self) -> bool {
        let room = self.cost.0.max(Budget::room_for_a_step(self.budget.length()));
        !self.has_built_here || room < self.budget.left()
    }

    fn build_here(&mut self) -> bool {
        let before = self.budget.spent();
        let has_run = self.queue.step_here(&self.budget);
        if has_run && self.budget.is_limited() {
            self.cost.record(self.budget.spent() - before);
            self.has_built_here = true;
        }
        has_run
    }

    fn submit(&mut self) {
        if !self.requests.is_empty() || self.queue.waiting() > 0 {
            self.queue.replace(&mut self.requests.jobs());
        }
    }

    /// Takes one job's result. It has no tile if the job failed.
    fn collect(&mut self) -> Option<(Key, Option<Built>)> {
        let (key, (seen, outcome)) = self.queue.collect()?;
        let was_needed = self.requests.finish(&key);
        let (tile, refusal) = match outcome {
            Ok(tile) => (tile, None),
            Err(error) if error.kind() == ErrorKind::Limit => {
                let is_reported = self.cached_refusal(key).is_some_and(|last| last.is_reported);
                (Tile::default(), Some(Refusal { error: Arc::new(error), is_reported }))
            }
            Err(error) => {
                let failure = Failure { error, seen, round: self.requests.round };
                self.failures.extend(was_needed.then_some((key, failure)));
                return Some((key, None));
            }
        };
        // A shut door makes a second copy of the polygons.
        let copy = if tile.doors.len() > 1 {
            tile.bytes() - tile.floors.as_ref().map_or(0, |own| own.bytes())
        } else {
            0
        };
        let (bytes, whole) =
            (tile.bytes() + copy + refusal.as_ref().map_or(0, |_| REFUSAL_BYTES), Arc::new(tile));
        let (tile, stale_from) = (self.with_doors(key, &whole), self.stale_from(key, seen));
        let built = Built { tile, whole, stale_from, refusal };
        self.cache.put(key, built.clone(), bytes);
        self.failures.remove(&key);
        (self.revision, self.built) = (self.revision + 1, self.built + 1);
        Some((key, Some(built)))
    }
}
