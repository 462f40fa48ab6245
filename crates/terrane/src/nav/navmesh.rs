//! The navmesh, its obstacles, and the paths that it keeps up to date.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::search::{Limits, Outcome, Search, Searches};
use super::tiles::{Deadline, Halt, Tiles};
use super::{NavSettings, Obstacle, ObstacleId, Path, PathQuery, within};
use crate::error::{Error, ErrorKind, Result};
use crate::jobs::lock;
use crate::world::World;

const MAX_PATHS: usize = 1 << 20;
/// In a bounded world of up to this many tiles, a route of any length is exact.
const SMALL_WORLD_TILES: f64 = 65.0 * 65.0;
const EXACT_TILES: f64 = 32.0;

static MADE: AtomicU64 = AtomicU64::new(0);

/// Names a path that a navmesh keeps. It is never used twice, so a stale one is detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PathId(u64);

/// Counters of a [`Navmesh`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavStats {
    /// Tiles ever built.
    pub tiles_built: usize,
    /// Memory in use under [`NavSettings::cache_bytes`].
    pub cache_bytes: usize,
    /// Requested paths that wait to be planned.
    pub searches: usize,
}

struct Kept {
    query: PathQuery,
    walker: u8,
    /// `None` until it is first planned.
    answer: Option<Result<(Path, Outcome)>>,
}

/// Where walkers can go in a world. Every call takes in the world's edits first.
///
/// Calls that take a budget keep to it, and leave tiles to the workers. The others build whatever
/// tiles they need before they return.
pub struct Navmesh {
    pub(super) tiles: Tiles,
    pub(super) limits: Limits,
    /// Differs between the navmeshes of a process.
    pub(super) identity: u64,
    paths: BTreeMap<PathId, Kept>,
    searches: Searches<PathId>,
    requested: u64,
    /// The changes that kept paths have been checked against.
    seen: u64,
}

impl Navmesh {
    /// Builds nothing yet.
    pub fn new(world: &World, settings: NavSettings) -> Result<Self> {
        within("`exact_range`", settings.exact_range.unwrap_or(0.0), 0.0..=f64::INFINITY, "m")?;
        within("`cache_bytes`", settings.cache_bytes as f64, 262_144.0..=f64::INFINITY, "bytes")?;
        within("`search_bytes`", settings.search_bytes as f64, 262_144.0..=f64::INFINITY, "bytes")?;
        let tiles = Tiles::new(world, settings.cache_bytes);
        let is_small = world
            .bounds()
            .is_some_and(|bounds| tiles.layout.covering(&bounds).count() <= SMALL_WORLD_TILES);
        let usual = if is_small { f64::INFINITY } else { EXACT_TILES };
        let exact_tiles = settings.exact_range.map_or(usual, |range| range / tiles.layout.metres());
        let limits = Limits { bytes: settings.search_bytes, exact_tiles };
        Ok(Self {
            tiles,
            limits,
            identity: MADE.fetch_add(1, Relaxed),
            paths: BTreeMap::new(),
            searches: Searches::default(),
            requested: 0,
            seen: 0,
        })
    }

    /// The world that it follows.
    pub fn world(&self) -> &World {
        self.tiles.world()
    }

    /// The side of a tile, in metres: 64 at a spacing of 1 m. Several limits are counted in tiles.
    pub fn tile_size(&self) -> f64 {
        self.tiles.layout.metres()
    }

    /// Its counters.
    pub fn stats(&self) -> NavStats {
        NavStats {
            tiles_built: self.tiles.built,
            cache_bytes: self.tiles.bytes(),
            searches: self.searches.len(),
        }
    }

    /// Rises whenever a tile is built or changed, so that an overlay knows when to look again.
    pub fn revision(&self) -> u64 {
        self.tiles.revision
    }

    /// Blocks a shape for every walker. Obstacles are not saved with the world.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleId> {
        let (id, area) = lock(&self.tiles.builder().obstacles).add(obstacle, &self.tiles.layout)?;
        self.tiles.spoil(area);
        Ok(id)
    }

    /// Opens its ground again.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        let area = lock(&self.tiles.builder().obstacles).remove(id, &self.tiles.layout)?;
        self.tiles.spoil(area);
        Ok(())
    }

    /// Finds the shortest path now, however long that takes.
    pub fn find_path(&mut self, query: PathQuery) -> Result<Path> {
        self.at_once(|nav| {
            let walker = query.check(&mut nav.tiles)?;
            let mut search = Search::new(&nav.tiles, walker, nav.limits, query, None);
            loop {
                if let Some(outcome) = search.step(&mut nav.tiles)? {
                    return Ok(Path::new(&outcome, &nav.tiles)?);
                }
            }
        })
    }

    /// Asks for a path, which [`Navmesh::update`] plans within its budgets, and plans again whenever
    /// a tile that it crosses changes, until [`Navmesh::drop_path`].
    pub fn request_path(&mut self, query: PathQuery) -> Result<PathId> {
        let walker = query.check(&mut self.tiles)?;
        if self.paths.len() == MAX_PATHS {
            return Err(Error::limit(format!(
                "a navmesh keeps at most {MAX_PATHS} paths; drop those that are done with"
            )));
        }
        self.requested += 1;
        let id = PathId(self.requested);
        self.paths.insert(id, Kept { query, walker, answer: None });
        self.plan(id);
        Ok(id)
    }

    fn plan(&mut self, id: PathId) {
        let Kept { query, walker, .. } = self.paths[&id];
        self.searches.add(
            id,
            Search::new(&self.tiles, walker, self.limits, query, None),
            &self.tiles,
        );
    }

    /// The latest answer to a request; `None` until there is one. Fails if its search did.
    pub fn path(&self, id: PathId) -> Result<Option<&Path>> {
        match &self.paths.get(&id).ok_or_else(stale_path)?.answer {
            Some(Err(error)) => Err(error.clone()),
            Some(Ok((path, _))) => Ok(Some(path)),
            None => Ok(None),
        }
    }

    /// Forgets a request, planned or not.
    pub fn drop_path(&mut self, id: PathId) -> Result<()> {
        self.searches.cancel(id);
        self.paths.remove(&id).map(drop).ok_or_else(stale_path)
    }

    /// Works on requested paths for at most `budget`, and lists those that have a new answer. With
    /// `Duration::MAX` it finishes them all.
    pub fn update(&mut self, budget: Duration) -> Vec<PathId> {
        self.tiles.begin(Deadline::after(budget));
        let seen = std::mem::replace(&mut self.seen, self.tiles.change_count());
        if seen != self.seen {
            let ids: Vec<_> = self.paths.keys().copied().collect();
            ids.into_iter().for_each(|id| self.plan_if_spoilt(id, seen));
        }
        let mut done = Vec::new();
        self.searches.run(&mut self.tiles, |id, seen, outcome| done.push((id, seen, outcome)));
        let mut answered = Vec::with_capacity(done.len());
        for (id, seen, outcome) in done {
            let answer =
                outcome.and_then(|outcome| Ok((Path::new(&outcome, &self.tiles)?, outcome)));
            self.paths.entry(id).and_modify(|kept| kept.answer = Some(answer));
            self.plan_if_spoilt(id, seen);
            answered.push(id);
        }
        self.tiles.build_wished();
        self.tiles.end();
        answered.sort_unstable();
        answered
    }

    fn plan_if_spoilt(&mut self, id: PathId, seen: u64) {
        if let Kept { walker, answer: Some(Ok((_, outcome))), .. } = &self.paths[&id]
            && !self.searches.contains(id)
            && outcome.is_spoilt(&self.tiles, *walker, seen, outcome.corners.iter().copied())
        {
            self.plan(id);
        }
    }

    /// Runs `work` with no deadline, so that it never has to wait for a later frame.
    pub(crate) fn at_once<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Halt>,
    ) -> Result<T> {
        loop {
            if let Some(value) =
                self.within(Deadline::NONE, |nav| Halt::unless_waiting(work(nav)))?
            {
                return Ok(value);
            }
        }
    }

    /// Runs `work` as one call on the tiles.
    pub(crate) fn within<T>(&mut self, deadline: Deadline, work: impl FnOnce(&mut Self) -> T) -> T {
        self.tiles.begin(deadline);
        let value = work(self);
        self.tiles.end();
        value
    }
}

fn stale_path() -> Error {
    Error::new(ErrorKind::StaleId, "the path was dropped, or belongs to another navmesh")
}

impl fmt::Debug for Navmesh {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Navmesh").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
