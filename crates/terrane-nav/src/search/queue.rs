//! Many searches that share a budget.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use terrane_base::{Error, Result};

use super::{Outcome, Search};
use crate::cache::{TileCache, TileError};
use crate::mesh::TileRect;

/// Searches that take turns. The rest wait, and hold no memory.
const MAX_ACTIVE: usize = 64;
const STEPS_PER_TURN: usize = 16;
/// After this many restarts a search carries on, or steady edits would keep it from ever ending.
const MAX_RESTARTS: u8 = 2;

struct Job {
    search: Search,
    /// The changes that the navmesh had when it began; `None` until then.
    seen: Option<u64>,
    restarts: u8,
    /// Whether it runs on, though tiles that it has read have changed.
    is_outdated: bool,
}

/// Why a search failed, and the tiles that it had read, with the one that failed it.
pub(crate) struct Failed {
    pub error: Error,
    pub read: TileRect,
}

pub(crate) struct Searches<K> {
    jobs: FxHashMap<K, Job>,
    /// Oldest first. It may still list jobs that were cancelled.
    order: VecDeque<K>,
}

impl<K> Default for Searches<K> {
    fn default() -> Self {
        Self { jobs: Default::default(), order: VecDeque::new() }
    }
}

impl<K: Copy + Eq + Hash> Searches<K> {
    /// Replaces any search with the same key.
    pub fn add(&mut self, key: K, search: Search, tiles: &TileCache) {
        let seen = matches!(search.stage, super::Stage::Goal(..)).then(|| tiles.change_count());
        if self.jobs.insert(key, Job { search, seen, restarts: 0, is_outdated: false }).is_none() {
            self.order.push_back(key);
        }
    }

    pub fn cancel(&mut self, key: K) {
        self.jobs.remove(&key);
        if self.order.len() > 2 * self.jobs.len() + MAX_ACTIVE {
            self.order.retain(|key| self.jobs.contains_key(key));
        }
    }

    /// Whether another search would get turns at once.
    pub fn has_room(&self) -> bool {
        self.jobs.len() < MAX_ACTIVE
    }

    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    /// Works until the tiles' budget is spent. Each result comes with the changes that its search
    /// had seen.
    pub fn run(
        &mut self,
        tiles: &mut TileCache,
        mut done: impl FnMut(&TileCache, K, u64, Result<Outcome, Failed>),
    ) {
        let (mut at, mut bytes, mut has_moved) = (0, 0, false);
        while let Some(&key) = self.order.get(at) {
            let Some(job) = self.jobs.get_mut(&key) else {
                self.order.remove(at);
                continue;
            };
            let seen = job.refresh(tiles);
            let turn = (0..STEPS_PER_TURN).find_map(|step| {
                let is_late = step > 0 && tiles.budget.is_spent();
                if is_late {
                    Some(Err(TileError::Pending))
                } else {
                    job.search.step(tiles).transpose()
                }
            });
            has_moved |= !matches!(turn, Some(Err(TileError::Pending)));
            match turn.and_then(|ended| TileError::none_if_pending(ended).transpose()) {
                Some(outcome) => {
                    let outcome = outcome.map_err(|error| Failed { error, read: job.search.read });
                    self.jobs.remove(&key);
                    self.order.remove(at);
                    done(tiles, key, seen, outcome);
                }
                None => {
                    bytes += job.search.bytes();
                    at = if bytes > job.search.limits.bytes { MAX_ACTIVE } else { at + 1 };
                }
            }
            if at >= self.order.len().min(MAX_ACTIVE) {
                if !has_moved {
                    break;
                }
                (at, bytes, has_moved) = (0, 0, false);
            }
            if tiles.budget.is_spent() {
                // Those that had their turn go behind the others that are under way.
                let under_way = self.order.len().min(MAX_ACTIVE);
                self.order.make_contiguous()[..under_way].rotate_left(at.min(under_way));
                break;
            }
        }
    }
}

impl Job {
    /// Starts again if tiles that it has read have changed. Gives the changes that it has seen.
    fn refresh(&mut self, tiles: &TileCache) -> u64 {
        let Search { query, walker, limits, read, .. } = self.search;
        let seen = *self.seen.get_or_insert(tiles.change_count());
        let is_invalidated =
            self.is_outdated || tiles.changed_since(seen, walker).any(|block| block.meets(&read));
        if is_invalidated && self.restarts == MAX_RESTARTS {
            self.is_outdated = true;
            return seen;
        }
        if is_invalidated {
            let onward = self.search.onward.take();
            (self.search, self.restarts) =
                (Search::new(tiles, walker, limits, query, None, onward), self.restarts + 1);
        }
        self.search.pinned.min_changes = tiles.change_count();
        *self.seen.insert(tiles.change_count())
    }
}
