//! The navmesh, its obstacles, and the paths that it keeps up to date.

mod queries;

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, Weak};
use std::time::Duration;

use terrane_base::Result;
use terrane_base::jobs::{Budget, lock};
use terrane_world::world::World;

use crate::build::obstacle::{Obstacle, ObstacleId};
use crate::cache::{TileCache, TileError};
use crate::costs::{Costs, CostsId};
use crate::crowd::Body;
use crate::search::path::{Path, PathQuery};
use crate::search::tracked::{PathId, TrackedPaths};
use crate::search::{Limits, Search};
use crate::settings::{NavSettings, within};

pub use self::queries::StraightWalk;

/// In a bounded world of up to this many tiles, a route of any length is exact.
const SMALL_WORLD_TILES: f64 = 65.0 * 65.0;
/// Without costs, and with them.
const EXACT_TILES: [f64; 2] = [32.0, 8.0];

static NEXT_IDENTITY: AtomicU64 = AtomicU64::new(0);

/// Counters of a [`Navmesh`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavStats {
    /// Tiles ever built, or refused as past a limit.
    pub tiles_built: usize,
    /// Memory in use under [`NavSettings::cache_bytes`].
    pub cache_bytes: usize,
    /// Requested paths that wait to be planned. It is at least 1 while [`Navmesh::update`] is still
    /// looking for those that a change has invalidated, or has yet to take in flowing water.
    pub searches: usize,
}

/// Where walkers can go in a world. Every call applies the world's edits first.
///
/// Calls that take a budget keep to it, and leave tiles to the workers. The others build whatever
/// tiles they need before they return.
pub struct Navmesh {
    pub(crate) tiles: TileCache,
    pub(crate) limits: Limits,
    /// Differs between the navmeshes of a process.
    pub(crate) identity: u64,
    /// Where the agents of each crowd on it were, so that they avoid each other.
    pub(crate) crowds: Vec<Weak<Mutex<Vec<Body>>>>,
    paths: TrackedPaths,
}

impl Navmesh {
    /// Builds nothing yet.
    pub fn new(world: &World, settings: NavSettings) -> Result<Self> {
        within("`exact_range`", settings.exact_range.unwrap_or(0.0), 0.0..=f64::INFINITY, "m")?;
        within("`cache_bytes`", settings.cache_bytes as f64, 262_144.0..=f64::INFINITY, "bytes")?;
        within("`search_bytes`", settings.search_bytes as f64, 262_144.0..=f64::INFINITY, "bytes")?;
        let tiles = TileCache::new(world, settings.cache_bytes);
        let is_small = world
            .bounds()
            .is_some_and(|bounds| tiles.layout.covering(&bounds).count() <= SMALL_WORLD_TILES);
        let usual = if is_small { [f64::INFINITY; 2] } else { EXACT_TILES };
        let exact_tiles =
            settings.exact_range.map_or(usual, |range| [range / tiles.layout.metres(); 2]);
        let limits = Limits { bytes: settings.search_bytes, exact_tiles };
        Ok(Self {
            tiles,
            limits,
            identity: NEXT_IDENTITY.fetch_add(1, Relaxed),
            crowds: Vec::new(),
            paths: TrackedPaths::default(),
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
            searches: self.paths.waiting(&self.tiles),
        }
    }

    /// Rises whenever a tile is built or changed, so that an overlay knows when to look again.
    pub fn revision(&self) -> u64 {
        self.tiles.revision
    }

    /// Checks some costs, and gives the id that goes in [`Walker::costs`](crate::Walker::costs). A navmesh
    /// takes 64 different ones.
    pub fn add_costs(&mut self, costs: &Costs) -> Result<CostsId> {
        self.tiles.add_costs(costs)
    }

    /// Blocks a shape for every walker, on every storey. Obstacles are not saved with the world, as
    /// structures are.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleId> {
        let (id, area) = lock(&self.tiles.builder().obstacles).add(obstacle, &self.tiles.layout)?;
        self.tiles.invalidate(area);
        Ok(id)
    }

    /// Unblocks an obstacle's ground.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        let area = lock(&self.tiles.builder().obstacles).remove(id, &self.tiles.layout)?;
        self.tiles.invalidate(area);
        Ok(())
    }

    /// Finds the shortest or the cheapest path now, however long that takes.
    pub fn find_path(&mut self, query: PathQuery) -> Result<Path> {
        self.blocking(|nav| {
            let walker = query.check(&mut nav.tiles)?;
            let mut search = Search::new(&nav.tiles, walker, nav.limits, query, None, None);
            loop {
                if let Some(outcome) = search.step(&mut nav.tiles)? {
                    return Ok(Path::new(&outcome, &nav.tiles, &query.walker)?);
                }
            }
        })
    }

    /// Asks for a path, which [`Navmesh::update`] plans within its budgets, and plans again
    /// whenever a tile that it crosses changes, until [`Navmesh::drop_path`].
    ///
    /// An answer includes every change from before its search began. If it misses a later one,
    /// another answer follows.
    pub fn request_path(&mut self, query: PathQuery) -> Result<PathId> {
        let walker = query.check(&mut self.tiles)?;
        self.paths.request(query, walker)
    }

    /// The latest answer to a request; `None` until there is one. Fails if its search did. One
    /// that met a tile past a limit is planned again when a tile that it read changes.
    pub fn path(&self, id: PathId) -> Result<Option<&Path>> {
        self.paths.answer(id)
    }

    /// Forgets a request, planned or not.
    pub fn drop_path(&mut self, id: PathId) -> Result<()> {
        self.paths.remove(id)
    }

    /// Works on requested paths for at most `budget`, and lists those that have a new answer. With
    /// `Duration::MAX` it finishes them all.
    pub fn update(&mut self, budget: Duration) -> Vec<PathId> {
        self.with_budget(Budget::with_margin(budget), |nav| {
            let answered = nav.paths.update(&mut nav.tiles, nav.limits);
            nav.tiles.build_requested();
            answered
        })
    }

    /// Runs `work` with no budget, so that it never has to wait for a later frame.
    pub(crate) fn blocking<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, TileError>,
    ) -> Result<T> {
        loop {
            if let Some(value) =
                self.with_budget(Budget::UNLIMITED, |nav| TileError::none_if_pending(work(nav)))?
            {
                return Ok(value);
            }
        }
    }

    /// Runs `work` with refused tiles taken for unwalkable, so that one tile does not stop every
    /// agent. Afterwards it fails if `work` met such a tile for the first time.
    pub(crate) fn skipping_refused(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.tiles.skips_refused = true;
        let outcome = work(self);
        self.tiles.skips_refused = false;
        outcome?;
        self.tiles.skipped.take().map_or(Ok(()), Err)
    }

    /// Runs `work` as one call on the tiles.
    pub(crate) fn with_budget<T>(
        &mut self,
        budget: Budget,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.tiles.begin(budget);
        let value = work(self);
        self.tiles.end();
        value
    }
}

impl fmt::Debug for Navmesh {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Navmesh").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
