//! A cache of what is made from edited ground, which drops whatever an edit reaches.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard};

use terrane_base::Cache;
use terrane_base::grid::Rect;
use terrane_base::jobs::lock;

use super::APRON;
use crate::sparse::{Changed, Changes, Edits};

/// Drops the entries that a change reaches. It is given the spacing.
type Invalidate<K, V> = fn(&mut Cache<K, V>, &Changed, f64);

pub(crate) struct EditedCache<K, V> {
    /// With the revision that it is right for.
    cache: Mutex<(Cache<K, V>, u64)>,
    invalidate: Invalidate<K, V>,
}

impl<K: Copy + Eq + Hash, V: Clone> EditedCache<K, V> {
    pub fn new(cap_bytes: usize, invalidate: Invalidate<K, V>) -> Self {
        Self { cache: Mutex::new((Cache::new(cap_bytes), 0)), invalidate }
    }

    pub fn bytes(&self) -> usize {
        lock(&self.cache).0.bytes
    }

    #[inline]
    pub fn get(&self, edits: &Edits, key: &K) -> Option<V> {
        self.current(edits).0.get(key)
    }

    /// Keeps a value that was made from `rect` at `revision`, unless an edit has since fallen near that.
    pub fn put(
        &self,
        edits: &Edits,
        (revision, rect): (u64, Rect),
        key: K,
        value: V,
        bytes: usize,
    ) {
        let (cache, cursor) = &mut *self.current(edits);
        if !edits.changes(revision, revision.max(*cursor)).touches(&rect, APRON as i64 + 1) {
            cache.put(key, value, bytes);
        }
    }

    #[inline]
    fn current(&self, edits: &Edits) -> MutexGuard<'_, (Cache<K, V>, u64)> {
        let mut guard = lock(&self.cache);
        let (cache, cursor) = &mut *guard;
        match edits.poll(cursor) {
            Some(Changes::Known(all)) => {
                all.iter().for_each(|changed| (self.invalidate)(cache, changed, edits.spacing))
            }
            Some(Changes::Unknown) => cache.clear(),
            None => {}
        }
        guard
    }
}
