//! The tiles that are built: their cache, their jobs, and the changes that spoil them.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;
use web_time::Instant;

use super::Walker;
use super::build::Builder;
use super::layout::{Block, Layout};
use super::tile::Tile;
use crate::edit::News;
use crate::error::{Error, Result};
use crate::grid::{Area, MAX_COORDINATE};
use crate::jobs::{Priority, Queue, lock};
use crate::world::{Cache, World};

const MAX_WALKERS: usize = 64;
/// Whoever falls further behind than this many changes takes everything to have changed.
const KEPT_CHANGES: usize = 1024;
/// A tile that nobody has asked for again in this many rounds is no longer built.
const WISH_ROUNDS: u64 = 120;

/// Why work on the mesh stopped short.
pub(crate) enum Halt {
    /// A tile is not built yet. It has been asked for.
    Waiting,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Halt {
    /// `None` if the work must be tried again later.
    pub fn unless_waiting<T>(outcome: Result<T, Self>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(Self::Waiting) => Ok(None),
            Err(Self::Failed(error)) => Err(error),
        }
    }
}

/// When a call must return. With none, it builds and waits for every tile that it needs.
#[derive(Clone, Copy)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub const NONE: Self = Self(None);

    /// A little before the end of `budget`, since the last step runs over.
    pub fn after(budget: Duration) -> Self {
        const ENDLESS: Duration = Duration::from_secs(86_400);
        Self((budget < ENDLESS).then(|| Instant::now() + budget * 7 / 8))
    }

    /// Midway between now and this.
    pub fn halfway(&self) -> Self {
        Self(self.0.map(|end| end - end.saturating_duration_since(Instant::now()) / 2))
    }

    pub fn has_passed(&self) -> bool {
        !self.has_room_for(Duration::ZERO)
    }

    fn has_room_for(&self, work: Duration) -> bool {
        self.0.is_none_or(|end| Instant::now() + work < end)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Key {
    at: [i64; 2],
    walker: u8,
}

/// What jobs read.
struct Shared {
    builder: Builder,
    walkers: Mutex<Vec<Walker>>,
    /// Changes ever made.
    changes: AtomicU64,
}

pub(super) struct Tiles {
    pub layout: Layout,
    pub deadline: Deadline,
    /// Rises whenever a tile is built or spoilt.
    pub revision: u64,
    pub built: usize,
    shared: Arc<Shared>,
    walkers: Vec<Walker>,
    cache: Cache<Key, Arc<Tile>>,
    /// Each result comes with the number of changes that its job had seen.
    queue: Queue<Key, (u64, Result<Tile>)>,
    /// With the round in which each was last asked for.
    wishes: FxHashMap<Key, (Priority, u64)>,
    round: u64,
    failures: FxHashMap<Key, Error>,
    changes: VecDeque<Area>,
    edit_cursor: u64,
    /// Of a tile, lately, on the calling thread.
    cost: Duration,
    has_built_here: bool,
}

impl Tiles {
    pub fn new(world: &World, bytes: usize) -> Self {
        let layout = Layout::of(world);
        let builder = Builder { world: world.clone(), layout, obstacles: Mutex::default() };
        let shared =
            Arc::new(Shared { builder, walkers: Mutex::default(), changes: AtomicU64::new(0) });
        let source = Arc::clone(&shared);
        let queue = Queue::new(world.runtime(), move |key: Key| {
            let (seen, walker) =
                (source.changes.load(SeqCst), lock(&source.walkers)[usize::from(key.walker)]);
            (seen, source.builder.build(key.at.into(), &walker))
        });
        Self {
            layout,
            deadline: Deadline::NONE,
            revision: 0,
            built: 0,
            shared,
            walkers: Vec::new(),
            cache: Cache::new(bytes),
            queue,
            wishes: Default::default(),
            round: 0,
            failures: Default::default(),
            changes: VecDeque::new(),
            edit_cursor: world.edits().revision(),
            cost: Duration::ZERO,
            has_built_here: false,
        }
    }

    pub fn builder(&self) -> &Builder {
        &self.shared.builder
    }

    pub fn world(&self) -> &World {
        &self.shared.builder.world
    }

    /// The height of the ground at a point of the mesh, which may be on the rim of a hole.
    pub fn lift(&self, point: DVec2) -> Result<[f64; 3]> {
        Ok([point.x, self.world().height_even_in_holes(point.into())?, point.y])
    }

    pub fn bytes(&self) -> usize {
        self.cache.bytes
    }

    /// The number of a walker, which it keeps.
    pub fn number(&mut self, walker: &Walker) -> Result<u8> {
        if let Some(known) = self.walkers.iter().position(|known| known == walker) {
            return Ok(known as u8);
        }
        walker.check(self.world())?;
        if self.walkers.len() == MAX_WALKERS {
            return Err(Error::limit(format!(
                "a navmesh takes at most {MAX_WALKERS} different walkers; share a few sizes"
            )));
        }
        lock(&self.shared.walkers).push(*walker);
        self.walkers.push(*walker);
        Ok(self.walkers.len() as u8 - 1)
    }

    /// Starts a call: takes in the world's edits and the workers' results.
    pub fn begin(&mut self, deadline: Deadline) {
        (self.deadline, self.has_built_here) = (deadline, false);
        let world = self.world().clone();
        match world.edits().poll(&mut self.edit_cursor) {
            Some(News::These(changes)) => {
                let solid = world.solid_kinds();
                let footprint = world.largest_footprint().map_or(0.0, |[radius, _]| 1.1 * radius);
                for changed in changes {
                    // A sample that moves takes its triangles along, and a hole takes its props.
                    if changed.top_level.is_some() || changed.kinds & solid != 0 {
                        let cells = changed.rect.grown(changed.top_level.is_some().into());
                        self.spoil(cells.area(self.layout.spacing).grown(footprint));
                    }
                }
            }
            Some(News::Anything) => self.spoil(everywhere()),
            None => {}
        }
        while self.collect().is_some() {}
    }

    /// Ends a call: hands the workers what was asked for.
    pub fn end(&mut self) {
        self.round += 1;
        self.wishes.retain(|_, (_, round)| *round + WISH_ROUNDS > self.round);
        self.submit();
    }

    /// Drops the tiles that a change within `area` can alter.
    pub fn spoil(&mut self, area: Area) {
        for (walker, settings) in (0..).zip(&self.walkers) {
            let block = self.layout.touched_by(&area, settings);
            let keys: Vec<_> = match block.count() < self.cache.len() as f64 {
                true => block.tiles().map(|at| Key { at: at.into(), walker }).collect(),
                false => self
                    .cache
                    .keys()
                    .filter(|key| key.walker == walker && block.contains(key.at.into()))
                    .collect(),
            };
            keys.iter().for_each(|key| self.cache.remove(key));
        }
        if self.changes.len() == KEPT_CHANGES {
            self.changes.pop_front();
        }
        self.changes.push_back(area);
        self.shared.changes.fetch_add(1, SeqCst);
        self.failures.clear();
        self.revision += 1;
    }

    pub fn change_count(&self) -> u64 {
        self.shared.changes.load(SeqCst)
    }

    /// The tiles of a walker that changed since there were `seen` changes.
    pub fn changed_since(&self, seen: u64, walker: u8) -> impl Iterator<Item = Block> + Clone {
        let first =
            (self.changes.len() as u64).checked_sub(self.change_count().saturating_sub(seen));
        let recent =
            self.changes.range(first.map_or(self.changes.len(), |first| first as usize)..).copied();
        let areas = recent.chain(first.is_none().then(everywhere));
        areas.map(move |area| self.layout.touched_by(&area, &self.walkers[usize::from(walker)]))
    }

    pub fn cached(&mut self, walker: u8, at: I64Vec2) -> Option<Arc<Tile>> {
        self.cache.get(&Key { at: at.into(), walker })
    }

    /// Asks for a tile that may soon be needed, `distance` metres from where work is.
    pub fn wish(&mut self, walker: u8, at: I64Vec2, distance: f64) {
        if self.cached(walker, at).is_none() {
            let priority = Priority::render(distance);
            let wish = self.wishes.entry(Key { at: at.into(), walker }).or_insert((priority, 0));
            *wish = (wish.0.min(priority), self.round);
        }
    }

    pub fn get(&mut self, walker: u8, at: I64Vec2) -> Result<Arc<Tile>, Halt> {
        let key = Key { at: at.into(), walker };
        match self.cache.get(&key) {
            Some(tile) => Ok(tile),
            None => self.fetch(key),
        }
    }

    #[cold]
    fn fetch(&mut self, key: Key) -> Result<Arc<Tile>, Halt> {
        let has_workers = self.world().runtime().workers() > 0;
        if has_workers && self.deadline.0.is_some() {
            // Each wait costs a frame, so the tiles around are built in the same one.
            Block::around(key.at.into(), 1)
                .tiles()
                .for_each(|near| self.wish(key.walker, near, self.layout.metres()));
        }
        loop {
            if let Some(error) = self.failures.remove(&key) {
                return Err(error.into());
            }
            self.wishes.insert(key, (Priority::refresh(0.0), self.round));
            if self.deadline.0.is_some() && (has_workers || !self.may_build_here()) {
                return Err(Halt::Waiting);
            }
            self.submit();
            if !self.build_here() {
                self.queue.wait();
            }
            while let Some((done, tile)) = self.collect() {
                if let Some(tile) = tile.filter(|_| done == key) {
                    return Ok(tile);
                }
            }
        }
    }

    /// With no workers, spends what is left of the budget on tiles that were asked for.
    pub fn build_wished(&mut self) {
        if self.world().runtime().workers() > 0 {
            return;
        }
        self.submit();
        while self.may_build_here() && self.build_here() {
            while self.collect().is_some() {}
        }
    }

    /// One tile in a call may overrun it, or a small budget would never get any.
    fn may_build_here(&self) -> bool {
        !self.has_built_here || self.deadline.has_room_for(self.cost)
    }

    fn build_here(&mut self) -> bool {
        let started = self.deadline.0.map(|_| Instant::now());
        let has_run = self.queue.run_here();
        if let Some(started) = started.filter(|_| has_run) {
            (self.cost, self.has_built_here) = (started.elapsed().max(self.cost * 7 / 8), true);
        }
        has_run
    }

    fn submit(&mut self) {
        if !self.wishes.is_empty() || self.queue.waiting() > 0 {
            self.queue.replace(
                &mut self.wishes.iter().map(|(&key, &(priority, _))| (priority, key)).collect(),
            );
        }
    }

    /// Takes one job's result. It has no tile if the job failed, or the ground changed meanwhile.
    fn collect(&mut self) -> Option<(Key, Option<Arc<Tile>>)> {
        let (key, (seen, outcome)) = self.queue.collect()?;
        if self.changed_since(seen, key.walker).any(|block| block.contains(key.at.into())) {
            return Some((key, None));
        }
        let was_needed = self
            .wishes
            .remove(&key)
            .is_some_and(|(priority, _)| priority == Priority::refresh(0.0));
        match outcome {
            Ok(tile) => {
                let tile = Arc::new(tile);
                self.cache.put(key, Arc::clone(&tile), tile.bytes());
                (self.revision, self.built) = (self.revision + 1, self.built + 1);
                Some((key, Some(tile)))
            }
            Err(error) => {
                self.failures.extend(was_needed.then_some((key, error)));
                Some((key, None))
            }
        }
    }
}

fn everywhere() -> Area {
    Area::around([0.0; 2], 2.0 * MAX_COORDINATE)
}

/// One walker's tiles, and a note of where they were read.
pub(super) struct Supply<'a> {
    pub tiles: &'a mut Tiles,
    pub walker: u8,
    pub read: Block,
}

impl<'a> Supply<'a> {
    pub fn new(tiles: &'a mut Tiles, walker: u8) -> Self {
        Self { tiles, walker, read: Block::EMPTY }
    }

    pub fn layout(&self) -> Layout {
        self.tiles.layout
    }

    pub fn get(&mut self, at: I64Vec2) -> Result<Arc<Tile>, Halt> {
        self.read.include(at);
        self.tiles.get(self.walker, at)
    }

    /// Lets workers start on tiles that are about to be read one by one.
    pub fn expect(&mut self, tiles: impl Iterator<Item = I64Vec2>) {
        tiles.for_each(|at| self.tiles.wish(self.walker, at, 0.0));
    }
}
