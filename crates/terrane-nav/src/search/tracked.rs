//! Requested paths, which are planned again when their tiles change. All work keeps to a budget.

use std::collections::{BTreeMap, VecDeque};

use terrane_base::{Error, ErrorKind, Result};

use super::path::{Path, PathQuery, PathStatus};
use super::path_index::{Entry, PathIndex, Scan, Step};
use super::queue::{Failed, Searches};
use super::{Limits, Outcome, Search};
use crate::cache::TileCache;
use crate::mesh::TileRect;

const MAX_PATHS: usize = 1 << 20;
/// Steps of a scan between checks of the budget: about 20 µs.
const SCAN_STEPS: usize = 64;

/// Names a path that a navmesh keeps. It is never used twice, so a stale one is detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PathId(#[doc(hidden)] pub u64);

enum State {
    /// It waits for its search to begin.
    Due,
    Searching,
    /// Its answer is valid for the first `seen` changes.
    Watched {
        entry: Entry,
        seen: u64,
        outcome: Outcome,
    },
    /// For a reason that no change to the tiles will remove.
    Failed,
}

struct TrackedPath {
    query: PathQuery,
    walker: u8,
    state: State,
    /// `None` until it is first planned.
    answer: Option<Result<Path>>,
}

#[derive(Default)]
pub(crate) struct TrackedPaths {
    paths: BTreeMap<PathId, TrackedPath>,
    requested: u64,
    /// Oldest first. It may still list paths that were dropped, which `due_count` leaves out.
    due: VecDeque<PathId>,
    due_count: usize,
    searches: Searches<PathId>,
    index: PathIndex,
    /// For the changes up to `scanned`, each with the number of the last change to its tiles.
    scans: Vec<(Scan, u64)>,
    scanned: u64,
}

impl TrackedPaths {
    /// `query` must be valid.
    pub fn request(&mut self, query: PathQuery, walker: u8) -> Result<PathId> {
        if self.paths.len() == MAX_PATHS {
            return Err(Error::limit(format!(
                "a navmesh keeps at most {MAX_PATHS} paths; drop those that are no longer needed"
            )));
        }
        self.requested += 1;
        let id = PathId(self.requested);
        self.paths.insert(id, TrackedPath { query, walker, state: State::Due, answer: None });
        self.enqueue(id);
        Ok(id)
    }

    fn enqueue(&mut self, id: PathId) {
        self.due.push_back(id);
        self.due_count += 1;
    }

    pub fn answer(&self, id: PathId) -> Result<Option<&Path>> {
        match &self.paths.get(&id).ok_or_else(stale_path)?.answer {
            Some(Err(error)) => Err(error.clone()),
            Some(Ok(path)) => Ok(Some(path)),
            None => Ok(None),
        }
    }

    pub fn remove(&mut self, id: PathId) -> Result<()> {
        match self.paths.remove(&id).ok_or_else(stale_path)?.state {
            State::Due => self.due_count -= 1,
            State::Searching => self.searches.cancel(id),
            State::Watched { entry, .. } => self.index.remove(&entry),
            State::Failed => {}
        }
        if self.due.len() > 2 * self.due_count {
            self.due.retain(|id| self.paths.contains_key(id));
        }
        Ok(())
    }

    /// Paths that wait to be planned. At least 1 while scans or flows may still give more.
    pub fn waiting(&self, tiles: &TileCache) -> usize {
        let is_behind = !self.scans.is_empty() || tiles.holds_flows() && !self.paths.is_empty();
        (self.due_count + self.searches.len()).max(is_behind.into())
    }

    /// Works until the tiles' budget is spent, and lists the paths that have a new answer.
    pub fn update(&mut self, tiles: &mut TileCache, limits: Limits) -> Vec<PathId> {
        self.find_invalidated(tiles);
        let mut answered = Vec::new();
        loop {
            while self.searches.has_room()
                && let Some(id) = self.due.pop_front()
            {
                let Some(path) = self.paths.get_mut(&id) else { continue };
                (path.state, self.due_count) = (State::Searching, self.due_count - 1);
                let search = Search::new(tiles, path.walker, limits, path.query, None, None);
                self.searches.add(id, search, tiles);
            }
            let (before, mut searches) = (answered.len(), std::mem::take(&mut self.searches));
            searches.run(tiles, |tiles, id, seen, outcome| {
                self.take_answer(tiles, id, seen, outcome);
                answered.push(id);
            });
            self.searches = searches;
            if answered.len() == before || self.due.is_empty() || tiles.budget.is_spent() {
                break;
            }
        }
        answered.sort_unstable();
        answered.dedup();
        answered
    }

    /// `outcome` is valid for the first `seen` changes.
    fn take_answer(
        &mut self,
        tiles: &TileCache,
        id: PathId,
        seen: u64,
        outcome: Result<Outcome, Failed>,
    ) {
        let Some(path) = self.paths.get_mut(&id) else { return };
        let (answer, outcome) = match outcome {
            Ok(outcome) => {
                let answer = Path::new(&outcome, tiles, &path.query.walker);
                let outcome = answer.is_ok().then_some(outcome);
                (answer, outcome)
            }
            // A refused tile is watched like whatever else keeps a search from its goal.
            Err(Failed { error, read }) => {
                let outcome = (error.kind() == ErrorKind::Limit)
                    .then(|| Outcome { watched: read, ..Outcome::empty(PathStatus::LimitReached) });
                (Err(error), outcome)
            }
        };
        path.answer = Some(answer);
        path.state = match outcome {
            None => State::Failed,
            Some(own)
                if own.is_invalidated(tiles, path.walker, seen, own.corners.iter().copied()) =>
            {
                State::Due
            }
            Some(outcome) => State::Watched {
                entry: self.index.insert(id, path.walker, outcome.bounds(&tiles.layout)),
                seen: tiles.change_count(),
                outcome,
            },
        };
        if matches!(path.state, State::Due) {
            self.enqueue(id);
        }
    }

    /// Spends up to half of the time on finding the paths that changes have invalidated.
    fn find_invalidated(&mut self, tiles: &TileCache) {
        let budget = tiles.budget.half_of_rest();
        for step in 1.. {
            if self.scans.is_empty() {
                self.begin_scans(tiles);
            }
            let Some((scan, change)) = self.scans.last_mut() else { break };
            if step % SCAN_STEPS == 0 && budget.is_spent() {
                break;
            }
            let (block, change) = (scan.block, *change);
            match self.index.step(scan) {
                Step::Near(id) => self.check(tiles, id, &block, change),
                Step::Skipped => {}
                Step::Done => drop(self.scans.pop()),
            }
        }
    }

    /// A held brush changes the same tiles many times, and they are scanned once.
    fn begin_scans(&mut self, tiles: &TileCache) {
        let seen = std::mem::replace(&mut self.scanned, tiles.change_count());
        let mut latest = BTreeMap::new();
        for walker in tiles.walker_numbers().filter(|_| !self.index.is_empty()) {
            for (change, block) in tiles.numbered_changes(seen, walker) {
                let key = (walker, block.min.to_array(), block.max.to_array());
                latest.insert(key, (Scan::new(walker, block), change));
            }
        }
        self.scans.extend(latest.into_values());
    }

    fn check(&mut self, tiles: &TileCache, id: PathId, block: &TileRect, change: u64) {
        if let Some(path) = self.paths.get_mut(&id)
            && let State::Watched { entry, seen, outcome } = &path.state
            && *seen < change
            && outcome.depends_on(&tiles.layout, block, outcome.corners.iter().copied())
        {
            self.index.remove(entry);
            path.state = State::Due;
            self.enqueue(id);
        }
    }
}

fn stale_path() -> Error {
    Error::new(ErrorKind::StaleId, "the path was dropped, or belongs to another navmesh")
}
