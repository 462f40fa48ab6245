//! Gets wanted meshes from the cache or the workers, and keeps those that are no longer wanted.

use std::collections::BTreeMap;
use std::sync::Arc;

use lru::LruCache;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::StreamStats;
use crate::grid::{Rect, TileKey};
use crate::jobs::{Priority, Queue};
use crate::mesh::{ChunkMesh, Mesher};
use crate::world::World;

/// The most free buffers to have at hand for queued jobs.
const SPARE_BUFFERS: usize = 64;

struct Ready {
    mesh: ChunkMesh,
    from_cache: bool,
}

pub(super) struct Supply {
    mesher: Arc<Mesher>,
    pub queue: Queue<TileKey, ChunkMesh>,
    wanted: FxHashMap<TileKey, Priority>,
    /// Wanted and built, most urgent first. Kept out of the cache, which may have no room at all.
    ready: BTreeMap<(Priority, TileKey), Ready>,
    jobs: Vec<(Priority, TileKey)>,
    cache: LruCache<TileKey, Ready, FxBuildHasher>,
    cache_cap: usize,
    cache_has_filled: bool,
    stats: StreamStats,
}

impl Supply {
    pub fn new(world: &World, extent: Rect, cache_cap: usize) -> Self {
        let mesher = Arc::new(Mesher::new(world, extent));
        let builder = Arc::clone(&mesher);
        Self {
            mesher,
            queue: Queue::new(world.runtime(), move |key| builder.build(key)),
            wanted: FxHashMap::default(),
            ready: BTreeMap::new(),
            jobs: Vec::new(),
            cache: LruCache::unbounded_with_hasher(FxBuildHasher),
            cache_cap,
            cache_has_filled: false,
            stats: StreamStats::default(),
        }
    }

    /// Makes `wishes` all that is wanted, and empties it. Other work that has not begun is dropped.
    pub fn order(&mut self, wishes: &mut Vec<(TileKey, f64)>) {
        self.wanted.clear();
        for (key, distance) in wishes.drain(..) {
            let priority = Priority::render(distance);
            self.wanted
                .entry(key)
                .and_modify(|best| *best = priority.min(*best))
                .or_insert(priority);
        }
        let mut held: FxHashMap<_, _> = std::mem::take(&mut self.ready)
            .into_iter()
            .map(|((_, key), ready)| (key, ready))
            .collect();
        for (&key, &priority) in &self.wanted {
            let cached = || {
                self.cache.pop(&key).inspect(|ready| self.stats.cache_bytes -= ready.mesh.bytes())
            };
            match held.remove(&key).or_else(cached) {
                Some(ready) => drop(self.ready.insert((priority, key), ready)),
                None => self.jobs.push((priority, key)),
            }
        }
        held.into_values().for_each(|ready| self.retire(ready.mesh));
        self.free_buffers_for(self.jobs.len().min(SPARE_BUFFERS));
        self.queue.replace(&mut self.jobs);
    }

    /// Once the cache has filled, new meshes take its oldest buffers rather than new memory, so
    /// the total stays put while the number of shown chunks rises and falls.
    fn free_buffers_for(&mut self, jobs: usize) {
        while self.cache_has_filled
            && self.stats.cache_bytes > self.cache_cap / 2
            && self.mesher.pool.free_buffers() < jobs
        {
            self.evict();
        }
    }

    /// The most urgent mesh that is wanted and built.
    pub fn take(&mut self) -> Option<(ChunkMesh, bool)> {
        while let Some((key, mesh)) = self.queue.collect() {
            self.stats.chunks_built += 1;
            match self.wanted.get(&key) {
                Some(&priority) => {
                    drop(self.ready.insert((priority, key), Ready { mesh, from_cache: false }))
                }
                None => self.retire(mesh),
            }
        }
        let ((_, key), ready) = self.ready.pop_first()?;
        self.wanted.remove(&key);
        Some((ready.mesh, ready.from_cache))
    }

    pub fn count_cache_hit(&mut self) {
        self.stats.cache_hits += 1;
    }

    /// Keeps a mesh in case it is wanted again.
    pub fn retire(&mut self, mesh: ChunkMesh) {
        self.stats.cache_bytes += mesh.bytes();
        if let Some(twin) = self.cache.put(mesh.key(), Ready { mesh, from_cache: true }) {
            self.stats.cache_bytes -= twin.mesh.bytes();
        }
        while self.stats.cache_bytes > self.cache_cap {
            self.cache_has_filled = true;
            self.evict();
        }
    }

    fn evict(&mut self) {
        if let Some((_, oldest)) = self.cache.pop_lru() {
            self.stats.cache_bytes -= oldest.mesh.bytes();
        }
    }

    pub fn stats(&self) -> StreamStats {
        let pool = &self.mesher.pool;
        StreamStats {
            chunks_queued: self.wanted.len(),
            mesh_bytes: pool.bytes(),
            peak_mesh_bytes: pool.peak_bytes(),
            mesh_allocations: pool.allocations(),
            ..self.stats
        }
    }
}
