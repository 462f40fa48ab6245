//! A cache with a cap in bytes, which forgets what was used longest ago.

use std::hash::Hash;

use lru::LruCache;
use rustc_hash::FxBuildHasher;

pub struct Cache<K, V> {
    entries: LruCache<K, (V, usize), FxBuildHasher>,
    pub bytes: usize,
    cap: usize,
}

impl<K: Copy + Eq + Hash, V: Clone> Cache<K, V> {
    pub fn new(cap: usize) -> Self {
        Self { entries: LruCache::unbounded_with_hasher(FxBuildHasher), bytes: 0, cap }
    }

    pub fn get(&mut self, key: &K) -> Option<V> {
        self.entries.get(key).map(|(value, _)| value.clone())
    }

    /// Does not count as a use.
    pub fn peek(&self, key: &K) -> Option<&V> {
        self.entries.peek(key).map(|(value, _)| value)
    }

    /// Nor does this.
    pub fn peek_mut(&mut self, key: &K) -> Option<&mut V> {
        self.entries.peek_mut(key).map(|(value, _)| value)
    }

    /// `bytes` is what the value holds on the heap.
    pub fn put(&mut self, key: K, value: V, bytes: usize) {
        self.put_past_cap(key, value, bytes);
        while self.evict(0).is_some() {}
    }

    /// Like `put`, for a caller that evicts by itself.
    pub fn put_past_cap(&mut self, key: K, value: V, bytes: usize) {
        const LINKS: usize = 48;
        let bytes = bytes + size_of::<(K, V)>() + LINKS;
        self.remove(&key);
        self.entries.put(key, (value, bytes));
        self.bytes += bytes;
    }

    pub fn is_over_cap(&self) -> bool {
        self.bytes > self.cap
    }

    /// Takes out the oldest entry, if the cache is past its cap and has more than `least`.
    pub fn evict(&mut self, least: usize) -> Option<(K, V)> {
        (self.is_over_cap() && self.len() > least).then(|| self.pop_oldest())?
    }

    pub fn oldest(&self) -> Option<(K, V)> {
        self.entries.peek_lru().map(|(key, (value, _))| (*key, value.clone()))
    }

    pub fn pop_oldest(&mut self) -> Option<(K, V)> {
        let (key, (value, bytes)) = self.entries.pop_lru()?;
        self.bytes -= bytes;
        Some((key, value))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.entries.iter().map(|(&key, _)| key)
    }

    pub fn remove(&mut self, key: &K) {
        self.take(key);
    }

    pub fn take(&mut self, key: &K) -> Option<V> {
        let (value, bytes) = self.entries.pop(key)?;
        self.bytes -= bytes;
        Some(value)
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.bytes = 0;
    }
}
