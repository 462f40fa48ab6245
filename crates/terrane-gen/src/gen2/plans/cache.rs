//! A cache of plans, and each cache's share of the memory.

use std::future::poll_fn;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};
use std::task::Poll;

use terrane_base::Cache;
use terrane_base::jobs::{finish, is_sliced, lock, pause};

/// With less, the plans around a single point would not fit.
const LEAST_BYTES: usize = 16 << 20;
/// The four plans that meet at a corner are read in turn, so with room for fewer each read would make one again.
const LEAST_KEPT: usize = 4;

/// The bytes for each kind of plan.
pub(crate) struct Caps {
    /// For the three finest levels, and for those above.
    pub networks: [usize; 2],
    pub reliefs: usize,
    pub rivers: usize,
    /// For each of the three caches of sites, and of the two of roads.
    pub sites: usize,
    pub roads: usize,
    pub lattice: usize,
    pub caves: usize,
}

impl Caps {
    pub fn sharing(bytes: usize) -> Self {
        let [fine, coarse, reliefs, rivers, sites, roads, lattice, caves] =
            [48, 12, 44, 6, 1, 4, 5, 2].map(|share| bytes.max(LEAST_BYTES) / 128 * share);
        Self { networks: [fine, coarse], reliefs, rivers, sites, roads, lattice, caves }
    }
}

/// A plan that one thread makes, while any other that needs it waits.
pub(crate) struct Plan<T>(Arc<OnceLock<T>>);

impl<T> std::ops::Deref for Plan<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.wait()
    }
}

pub(crate) struct PlanCache<K, T>(Mutex<Cache<K, Arc<OnceLock<T>>>>);

impl<K: Copy + Eq + Hash, T> PlanCache<K, T> {
    pub fn new(cap: usize) -> Self {
        Self(Mutex::new(Cache::new(cap)))
    }

    /// `make` gives the plan and its bytes.
    pub fn get(&self, key: K, make: impl FnOnce() -> (T, usize)) -> Plan<T> {
        let slot = {
            let mut cache = lock(&self.0);
            cache.get(&key).unwrap_or_else(|| {
                let slot = Arc::default();
                cache.put_past_cap(key, Arc::clone(&slot), 0);
                slot
            })
        };
        slot.get_or_init(|| {
            let (plan, bytes) = make();
            let mut cache = lock(&self.0);
            cache.put_past_cap(key, Arc::clone(&slot), bytes);
            while cache.evict(LEAST_KEPT).is_some() {}
            plan
        });
        Plan(slot)
    }

    /// Like `get`, but it can pause. A paused job holds up nobody: whoever else needs the plan meanwhile
    /// makes it too.
    pub async fn get_in_steps<F>(&self, key: K, make: impl FnOnce() -> F) -> Plan<T>
    where
        F: Future<Output = (T, usize)>,
    {
        if !is_sliced() {
            return self.get(key, || finish(make()));
        }
        if let Some(plan) = self.ready(key) {
            return plan;
        }
        // Boxed, or every job that may need a plan would carry room to make one.
        let mut make = Box::pin(make());
        let made = poll_fn(|context| match self.ready(key) {
            Some(plan) => Poll::Ready(Err(plan)),
            None => make.as_mut().poll(context).map(Ok),
        });
        match made.await {
            Ok(made) => {
                let plan = self.get(key, || made);
                pause().await;
                plan
            }
            Err(plan) => plan,
        }
    }

    fn ready(&self, key: K) -> Option<Plan<T>> {
        lock(&self.0).get(&key).filter(|slot| slot.get().is_some()).map(Plan)
    }

    pub fn has(&self, key: K) -> bool {
        lock(&self.0).get(&key).is_some()
    }

    pub fn bytes(&self) -> usize {
        lock(&self.0).bytes
    }
}
