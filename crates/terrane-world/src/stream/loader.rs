//! Gets wanted meshes from the cache or the workers, and keeps those that are no longer wanted.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use terrane_base::grid::{Rect, TileKey};
use terrane_base::jobs::{Priority, Queue, lock};
use terrane_base::{Cache, Result};

use super::observer::Observers;
use super::refresh::{Dirty, Refresh, Round, Touched};
use super::tree::{Outbox, State, Tree};
use super::{StreamSettings, StreamStats};
use crate::mesh::{ChunkMesh, Mesher};
use crate::sparse::Snapshots;
use crate::volume::TOP_LEVEL;
use crate::world::World;

/// The most free buffers to have at hand for queued jobs.
const SPARE_BUFFERS: usize = 64;
/// Other meshes that a round of refreshing waits for, if the last one left no time for any.
const OVERDUE: usize = 4;

struct Ready {
    mesh: ChunkMesh,
    from_cache: bool,
}

/// `base` is an earlier mesh of the chunk, with what has changed since.
async fn build(
    mesher: &Mesher,
    key: TileKey,
    base: Option<(ChunkMesh, Touched)>,
    snapshot: &Snapshots,
    has_volumes: bool,
) -> Result<ChunkMesh> {
    let mesh = match base {
        Some((before, Touched { ground: Some(changed), water: false })) => {
            mesher.rebuild(&before, &changed, snapshot).await?
        }
        Some((before, Touched { ground: None, water: true })) => {
            mesher.reflood(&before, snapshot).await?
        }
        Some((before, Touched { ground: None, water: false })) => before,
        _ => mesher.build(key, Some(snapshot)).await?,
    };
    match has_volumes && key.level <= TOP_LEVEL {
        true => Box::pin(mesher.with_volumes(mesh, snapshot)).await,
        false => Ok(mesh),
    }
}

/// Every mesh that it holds is right for the newest snapshot.
pub(super) struct Loader {
    mesher: Arc<Mesher>,
    /// Each result comes with the revision that it was built at.
    pub queue: Queue<TileKey, (u64, Result<ChunkMesh>)>,
    pub refresh: Refresh,
    wanted: FxHashMap<TileKey, Priority>,
    /// Wanted and built, most urgent first. Kept out of the cache, which may have no room at all.
    ready: BTreeMap<(Priority, TileKey), Ready>,
    jobs: Vec<(Priority, TileKey)>,
    cache: Cache<TileKey, ChunkMesh>,
    cache_cap: usize,
    cache_has_filled: bool,
    /// Whether a mesh that no round waited for has been handed over since the last one began.
    has_had_time_to_spare: bool,
    stats: StreamStats,
}

impl Loader {
    pub fn new(world: &World, extent: Rect, settings: &StreamSettings) -> Self {
        let &StreamSettings { cache_bytes: cache_cap, volumes: has_volumes, .. } = settings;
        let (mesher, refresh) =
            (Arc::new(Mesher::new(world, extent)), Refresh::new(world, has_volumes));
        let (builder, source) = (Arc::clone(&mesher), Arc::clone(&refresh.source));
        let build = move |key| {
            let (builder, Round { snapshot, bases }) = (Arc::clone(&builder), &*lock(&source));
            let (snapshot, base) = (Arc::clone(snapshot), bases.get(&key).cloned());
            async move { (snapshot.revision, build(&builder, key, base, &snapshot, has_volumes).await) }
        };
        Self {
            mesher,
            queue: Queue::new(world.runtime(), build),
            refresh,
            wanted: FxHashMap::default(),
            ready: BTreeMap::new(),
            jobs: Vec::new(),
            cache: Cache::new(cache_cap),
            cache_cap,
            cache_has_filled: false,
            has_had_time_to_spare: true,
            stats: StreamStats::default(),
        }
    }

    /// Begins a round of refreshing if the world has been edited and the last round is over.
    /// Says whether it did.
    pub fn follow_world(&mut self, tree: &mut Tree, changes: &mut Outbox) -> bool {
        let handing_over = || self.ready.keys().any(|(_, key)| self.refresh.awaited.contains(key));
        if !self.refresh.is_behind()
            || ((self.refresh.open || handing_over()) && !self.refresh.has_expired())
        {
            return false;
        }
        self.refresh.begin(tree, changes);
        let Refresh { dirty, awaited, .. } = &mut self.refresh;
        match dirty {
            Dirty::These(keys) => keys.iter().for_each(|key| self.cache.remove(key)),
            Dirty::All => self.cache.clear(),
        }
        self.ready.retain(|(_, key), _| !dirty.contains(key));
        *awaited = self.wanted.keys().copied().filter(|key| dirty.contains(key)).collect();
        if !std::mem::take(&mut self.has_had_time_to_spare) {
            let others = self.wanted.iter().filter(|(key, _)| !awaited.contains(key));
            let mut others = Vec::from_iter(others.map(|(&key, &priority)| (priority, key)));
            others.sort_unstable();
            for (_, key) in others.into_iter().take(OVERDUE) {
                awaited.insert(key);
                self.wanted.insert(key, Priority::refresh(0.0));
            }
        }
        self.requeue(tree, changes);
        true
    }

    /// Makes `requests` all that is wanted, and empties it. Other work that has not begun is dropped.
    pub fn order(&mut self, requests: &mut Vec<(TileKey, f64)>, tree: &Tree, changes: &mut Outbox) {
        self.wanted.clear();
        for (key, distance) in requests.drain(..) {
            let awaited = self.refresh.awaited.contains(&key);
            let priority =
                if awaited { Priority::refresh(distance) } else { Priority::render(distance) };
            self.wanted
                .entry(key)
                .and_modify(|best| *best = priority.min(*best))
                .or_insert(priority);
        }
        self.requeue(tree, changes);
    }

    fn requeue(&mut self, tree: &Tree, changes: &mut Outbox) {
        let successors = self.refresh.missing(tree, changes);
        self.wanted
            .extend(successors.map(|key| (key, Priority::refresh(tree.nodes[&key].distance))));
        self.refresh.awaited.retain(|key| self.wanted.contains_key(key));
        let mut held: FxHashMap<_, _> = std::mem::take(&mut self.ready)
            .into_iter()
            .map(|((_, key), ready)| (key, ready))
            .collect();
        for (&key, &priority) in &self.wanted {
            let cached = || self.cache.take(&key).map(|mesh| Ready { mesh, from_cache: true });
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
            && self.cache.bytes > self.cache_cap / 2
            && self.mesher.free_chunks() < jobs
        {
            self.cache.pop_oldest();
        }
    }

    /// Hands over the most urgent mesh that is wanted and built, or ends a round of refreshing.
    /// Says whether there was anything to do.
    pub fn deliver(
        &mut self,
        tree: &mut Tree,
        observers: &Observers,
        changes: &mut Outbox,
    ) -> Result<bool> {
        self.collect(tree, changes)?;
        let built = |key: &TileKey| {
            self.wanted.get(key).is_none_or(|&priority| self.ready.contains_key(&(priority, *key)))
        };
        if self.refresh.open
            && self.refresh.awaited.iter().all(built)
            && self.refresh.missing(tree, changes).next().is_none()
        {
            self.refresh.commit(tree, changes);
            return Ok(true);
        }
        let next = self.ready.keys().copied().find(|(_, key)| !self.refresh.holds_back(key));
        let Some(Ready { mesh, from_cache }) = next.and_then(|place| self.ready.remove(&place))
        else {
            return Ok(false);
        };
        let key = mesh.key();
        self.wanted.remove(&key);
        self.has_had_time_to_spare |=
            !self.refresh.wants(&key) && !self.refresh.awaited.contains(&key);
        if self.refresh.wants(&key) {
            self.refresh.stage(mesh, tree, changes);
        } else if tree.nodes.get(&key).is_some_and(|node| node.stale && node.state == State::Split)
        {
            let id = tree.announce_successor(&mesh, changes);
            tree.replace(id, mesh, changes);
        } else if tree.accepts(key) {
            self.stats.cache_hits += usize::from(from_cache);
            tree.add(mesh, observers, changes);
            tree.want_swap(key.parent(), true);
        } else {
            self.retire(mesh);
        }
        Ok(true)
    }

    /// Takes in what the workers have finished.
    fn collect(&mut self, tree: &Tree, changes: &mut Outbox) -> Result<()> {
        let mut is_any_stale = false;
        while let Some((key, (revision, mesh))) = self.queue.collect() {
            self.stats.chunks_built += 1;
            if !self.refresh.is_valid(&key, revision)
                || (mesh.is_err()
                    && (revision != self.refresh.revision || self.refresh.has_expired()))
            {
                is_any_stale = true;
                continue;
            }
            match self.wanted.get(&key) {
                Some(&priority) => drop(
                    self.ready.insert((priority, key), Ready { mesh: mesh?, from_cache: false }),
                ),
                None => mesh.into_iter().for_each(|mesh| self.retire(mesh)),
            }
        }
        if is_any_stale && !self.refresh.has_expired() {
            self.requeue(tree, changes);
        }
        Ok(())
    }

    /// Keeps a mesh in case it is wanted again.
    pub fn retire(&mut self, mesh: ChunkMesh) {
        let bytes = mesh.bytes();
        self.cache.put_past_cap(mesh.key(), mesh, bytes);
        while self.cache.evict(0).is_some() {
            self.cache_has_filled = true;
        }
    }

    pub fn stats(&self) -> StreamStats {
        let usage = &self.mesher.usage;
        StreamStats {
            cache_bytes: self.cache.bytes,
            chunks_queued: self.wanted.len(),
            mesh_bytes: usage.bytes.load(Relaxed),
            peak_mesh_bytes: usage.peak_bytes.load(Relaxed),
            mesh_allocations: usage.allocations.load(Relaxed),
            ..self.stats
        }
    }
}
