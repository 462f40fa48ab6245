//! Ground that has been computed once, kept in the save so that it need not be again.
//!
//! It is only a cache: whatever cannot be written or read back is computed instead.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use terrane_base::jobs::lock;
use terrane_base::store::{CACHE_SHELF, Record, SaveSlot, Spill, Store, pack, unpack};
use terrane_gen::field::Field;

use super::explored_codec::{decode, encode};
use super::samples::{ClampedTile, Unedited};

#[derive(Clone, Copy)]
struct Entry {
    bytes: usize,
    in_save: bool,
}

#[derive(Default)]
struct State {
    entries: FxHashMap<Vec<u8>, Entry>,
    /// Oldest first.
    order: VecDeque<Vec<u8>>,
    bytes: usize,
    /// Past the cap, and still to be deleted from the save.
    dropped: Vec<Vec<u8>>,
    /// Holds the tiles that are not yet in the save.
    spill: Spill,
}

pub(crate) struct Explored {
    state: Mutex<State>,
    /// In bytes. With 0, nothing new is kept.
    cap: AtomicUsize,
    pub recalled: AtomicUsize,
    save: SaveSlot,
}

impl ClampedTile {
    fn to_bytes(self) -> Vec<u8> {
        let (Self { key, clamp }, corner) = (self, self.key.rect().min);
        let clamp = [clamp.min, clamp.max].map(|end| [end[0] - corner[0], end[1] - corner[1]]);
        postcard::to_stdvec(&(key.level, key.z, key.x, clamp)).unwrap_or_default()
    }
}

impl Explored {
    pub fn new(save: SaveSlot) -> Self {
        Self {
            state: Mutex::default(),
            cap: AtomicUsize::new(0),
            recalled: AtomicUsize::new(0),
            save,
        }
    }

    /// See `World::keep_explored`.
    pub fn set_cap(&self, cap_bytes: usize) {
        self.cap.store(cap_bytes, Relaxed);
        if cap_bytes > 0 {
            lock(&self.state).trim(cap_bytes);
        }
    }

    pub(super) fn is_keeping(&self) -> bool {
        self.cap.load(Relaxed) > 0
    }

    pub fn bytes(&self) -> usize {
        lock(&self.state).bytes
    }

    /// Takes in the keys and summaries that a save lists.
    pub fn restore(&self, listed: Vec<(Vec<u8>, Vec<u8>)>) {
        let mut state = lock(&self.state);
        for (key, summary) in listed {
            let bytes = summary.try_into().map_or(0, u32::from_le_bytes) as usize;
            state.insert(key, Entry { bytes, in_save: true });
        }
    }

    pub(super) fn keep(&self, place: &ClampedTile, unedited: &Unedited) {
        let cap = self.cap.load(Relaxed);
        if cap == 0 || lock(&self.state).entries.contains_key(&place.to_bytes()) {
            return;
        }
        let (key, body) = (place.to_bytes(), pack(&encode(&place.to_bytes(), unedited)));
        let (mut state, entry) = (lock(&self.state), Entry { bytes: body.len(), in_save: false });
        if state.spill_write(key.clone(), Some(body)) {
            state.insert(key, entry);
            state.trim(cap);
        }
    }

    pub(super) fn recall(&self, place: &ClampedTile, field: &Field) -> Option<Unedited> {
        if lock(&self.state).entries.is_empty() {
            return None;
        }
        // While a save is being written, computing is quicker than waiting for it.
        let from_save = |key: &[u8]| {
            let store = self.save.attachment().filter(|_| !self.save.is_writing())?.store;
            Some(store.read(CACHE_SHELF, key).ok().flatten())
        };
        let key = place.to_bytes();
        let body = self.body(&key, from_save)?;
        let unedited = body.and_then(|body| decode(&key, &unpack(&body)?, field));
        match unedited {
            Some(_) => drop(self.recalled.fetch_add(1, Relaxed)),
            None => lock(&self.state).forget(&key),
        }
        unedited
    }

    /// The outer `None` means that the tile is not known or cannot be had now; the inner, that it
    /// is lost.
    fn body(
        &self,
        key: &[u8],
        from_save: impl Fn(&[u8]) -> Option<Option<Vec<u8>>>,
    ) -> Option<Option<Vec<u8>>> {
        let mut state = lock(&self.state);
        if state.entries.get(key)?.in_save {
            drop(state);
            return from_save(key);
        }
        Some(state.spill.store().read(CACHE_SHELF, key).ok().flatten())
    }

    /// Brings `store` up to date, in a transaction of its own. If it is a new save, `previous` is
    /// the one that it takes over from.
    pub fn write(&self, store: &dyn Store, previous: Option<&dyn Store>) {
        let mut state = lock(&self.state);
        let dropped = std::mem::take(&mut state.dropped);
        let missing = |key: &&Vec<u8>| {
            state.entries.get(*key).is_some_and(|entry| !entry.in_save || previous.is_some())
        };
        let keys: Vec<_> = state.order.iter().filter(missing).cloned().collect();
        drop(state);
        if keys.is_empty() && dropped.is_empty() {
            return;
        }
        let from_save = |key: &[u8]| Some(previous?.read(CACHE_SHELF, key).ok().flatten());
        let kept = keys.iter().filter_map(|key| {
            let body = self.body(key, from_save)??;
            let summary = (body.len() as u32).to_le_bytes().into();
            Some(Record { shelf: CACHE_SHELF, key: key.clone(), summary, body: Some(body) })
        });
        let deleted = dropped.iter().map(|key| Record::new(CACHE_SHELF, key.clone(), None));
        let written = store.write(&mut deleted.chain(kept).map(Ok));
        let mut state = lock(&self.state);
        if written.is_err() {
            return state.dropped.extend(dropped);
        }
        for key in keys {
            match state.entries.get_mut(&key) {
                Some(entry) => entry.in_save = true,
                None => state.dropped.push(key),
            }
        }
        // Starting afresh gives the temporary file's room back.
        if state.entries.values().all(|entry| entry.in_save) {
            state.spill = Spill::default();
        }
    }
}

impl State {
    fn insert(&mut self, key: Vec<u8>, entry: Entry) {
        self.bytes += entry.bytes;
        match self.entries.insert(key.clone(), entry) {
            Some(twin) => self.bytes -= twin.bytes,
            None => self.order.push_back(key),
        }
    }

    fn forget(&mut self, key: &[u8]) {
        let Some(entry) = self.entries.remove(key) else { return };
        self.bytes -= entry.bytes;
        if entry.in_save {
            self.dropped.push(key.into());
        } else {
            self.spill_write(key.into(), None);
        }
    }

    fn trim(&mut self, cap: usize) {
        while self.bytes > cap
            && let Some(oldest) = self.order.pop_front()
        {
            self.forget(&oldest);
        }
    }

    /// Says whether it worked.
    fn spill_write(&mut self, key: Vec<u8>, body: Option<Vec<u8>>) -> bool {
        self.spill.write(Record::new(CACHE_SHELF, key, body)).is_ok()
    }
}
