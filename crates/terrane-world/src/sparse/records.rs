//! The records of one kind. The most used are in memory. The rest are in the save, or if they have
//! changed since, in a spill store. One that cannot be spilled stays in memory; none is ever dropped.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use terrane_base::jobs::lock;
use terrane_base::store::{Record, Spill, Store};
use terrane_base::{Cache, Error, ErrorKind, Result};

use super::{Held, Kind};

/// A snapshot that may expire does so rather than hold more old records than this: 25 MB of tiles.
const MOST_KEPT: usize = 2048;

/// What is kept of a record while it is paged out.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Summary<Bounds> {
    /// Of its key and its value.
    pub hash: u64,
    pub bounds: Bounds,
}

pub(super) type SummaryOf<K> = Summary<<K as Kind>::Bounds>;

pub(super) fn summarise<K: Kind>(key: K::Key, value: &K::Value, encoded: &[u8]) -> SummaryOf<K> {
    Summary { hash: K::hash(key, encoded), bounds: K::bounds(value) }
}

/// Decodes the bytes that a store holds for a record, if they are the expected ones.
#[inline(never)] // It would put whole records in the frames of `Table::fetch`, which recurses.
pub(super) fn decode_expected<K: Kind>(
    key: K::Key,
    summary: SummaryOf<K>,
    bytes: Option<Vec<u8>>,
) -> Result<Arc<K::Value>> {
    let value = bytes.and_then(|bytes| {
        K::decode(key, &bytes).filter(|value| summarise::<K>(key, value, &bytes) == summary)
    });
    value.map(Arc::new).ok_or_else(|| {
        let problem = "edited ground cannot be read back, since another program has changed the save; save under another name, or open it again";
        Error::new(ErrorKind::Conflict, problem)
    })
}

/// The records of one kind as they were at one revision. Whatever an edit replaces is kept here.
pub struct Snapshot<K: Kind> {
    pub revision: u64,
    may_expire: bool,
    /// `None` once it has expired.
    pub(super) kept: Mutex<Option<FxHashMap<K::Key, Held<K>>>>,
}

impl<K: Kind> Snapshot<K> {
    pub fn has_expired(&self) -> bool {
        lock(&self.kept).is_none()
    }
}

pub(super) enum Lookup<K: Kind> {
    Found(Held<K>),
    /// To be read without holding the table's lock, since the disk may be slow.
    InSave(Arc<dyn Store>, SummaryOf<K>),
}

pub(super) struct Unsaved {
    /// The revision of its last change.
    pub changed_at: u64,
    is_spilled: bool,
}

pub struct Records<K: Kind> {
    pub index: K::Index,
    /// Of every record. That of one in `unhashed` is a placeholder.
    pub(super) summaries: FxHashMap<K::Key, SummaryOf<K>>,
    /// Hashing a record reads all of it, so for a kind that never pages it waits until it is needed.
    unhashed: FxHashSet<K::Key>,
    /// The XOR of the hashes of the records that are not derived.
    pub(super) hash: u64,
    pub(super) resident: Cache<K::Key, Arc<K::Value>>,
    /// Records that differ from the save's, deleted ones too.
    pub(super) unsaved: FxHashMap<K::Key, Unsaved>,
    pub(super) saved: Option<Arc<dyn Store>>,
    spill: Spill,
    snapshots: Vec<Weak<Snapshot<K>>>,
    /// Records that another program overwrote in the save, and that have been replaced.
    pub(super) lost: BTreeSet<K::Key>,
    /// The revision of its latest change.
    pub(super) clock: u64,
}

impl<K: Kind> Records<K> {
    pub(super) fn new(cap_bytes: usize) -> Self {
        Self {
            index: K::Index::default(),
            summaries: FxHashMap::default(),
            unhashed: FxHashSet::default(),
            hash: 0,
            resident: Cache::new(if K::PAGES { cap_bytes } else { usize::MAX }),
            unsaved: FxHashMap::default(),
            saved: None,
            spill: Spill::default(),
            snapshots: Vec::new(),
            lost: BTreeSet::new(),
            clock: 0,
        }
    }

    /// In any order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = K::Key> {
        self.summaries.keys().copied()
    }

    pub fn contains(&self, key: K::Key) -> bool {
        self.summaries.contains_key(&key)
    }

    /// With `keep`, the record counts as used, and stays in memory.
    pub(super) fn look_up(&mut self, key: K::Key, keep: bool) -> Result<Lookup<K>> {
        let Some(&summary) = self.summaries.get(&key) else { return Ok(Lookup::Found(None)) };
        let resident =
            if keep { self.resident.get(&key) } else { self.resident.peek_mut(&key).cloned() };
        if resident.is_some() {
            return Ok(Lookup::Found(resident));
        }
        if let (false, Some(saved)) = (self.unsaved.contains_key(&key), &self.saved) {
            return Ok(Lookup::InSave(Arc::clone(saved), summary));
        }
        let value = decode_expected::<K>(
            key,
            summary,
            self.spill.store().read(K::SHELF, &K::encode_key(key))?,
        )?;
        if keep {
            self.admit(key, Arc::clone(&value));
        }
        Ok(Lookup::Found(Some(value)))
    }

    /// Replaces a record, as of `clock`.
    pub(super) fn set(&mut self, key: K::Key, value: Held<K>) {
        self.set_summarised(key, value, None);
    }

    /// Like `set`, with the value's summary if that is known.
    pub(super) fn set_summarised(
        &mut self,
        key: K::Key,
        value: Held<K>,
        summary: Option<SummaryOf<K>>,
    ) {
        self.unsaved.insert(key, Unsaved { changed_at: self.clock, is_spilled: false });
        let Some(value) = value else {
            self.resident.remove(&key);
            self.unhashed.remove(&key);
            return self.set_summary(key, None);
        };
        if K::PAGES {
            let summary =
                summary.unwrap_or_else(|| summarise::<K>(key, &value, &K::encode(&value)));
            self.set_summary(key, Some(summary));
        } else {
            self.set_summary(key, Some(Summary { hash: 0, bounds: K::Bounds::default() }));
            self.unhashed.insert(key);
        }
        self.admit(key, value);
    }

    pub(super) fn set_summary(&mut self, key: K::Key, summary: Option<SummaryOf<K>>) {
        let before = match summary {
            Some(summary) => {
                K::note(&mut self.index, key, summary.bounds);
                self.summaries.insert(key, summary)
            }
            None => self.summaries.remove(&key),
        };
        if !K::is_derived(key) {
            self.hash ^= [before, summary].iter().flatten().fold(0, |both, own| both ^ own.hash);
        }
    }

    /// Brings the hash of one record up to date, and returns it.
    pub(super) fn hash_of(&mut self, key: K::Key) -> u64 {
        if self.unhashed.remove(&key)
            && let Some(value) = self.resident.get(&key)
        {
            self.set_summary(key, Some(summarise::<K>(key, &value, &K::encode(&value))));
        }
        self.summaries.get(&key).map_or(0, |summary| summary.hash)
    }

    /// Brings every hash up to date.
    pub(super) fn hash_all(&mut self) -> u64 {
        for key in Vec::from_iter(self.unhashed.iter().copied()) {
            self.hash_of(key);
        }
        self.unhashed.shrink_to_fit();
        self.hash
    }

    pub(super) fn admit(&mut self, key: K::Key, value: Arc<K::Value>) {
        let bytes = K::bytes(&value);
        self.resident.put_past_cap(key, value, bytes);
        while self.resident.is_over_cap()
            && let Some((oldest, value)) = self.resident.oldest()
        {
            if let Some(unsaved) = self.unsaved.get_mut(&oldest).filter(|own| !own.is_spilled) {
                let record = Record::new(K::SHELF, K::encode_key(oldest), Some(K::encode(&value)));
                if self.spill.write(record).is_err() {
                    return;
                }
                unsaved.is_spilled = true;
            }
            self.resident.pop_oldest();
        }
    }

    pub(super) fn snapshot(&mut self, revision: u64, may_expire: bool) -> Arc<Snapshot<K>> {
        let kept = Mutex::new(Some(FxHashMap::default()));
        let snapshot = Arc::new(Snapshot { revision, may_expire, kept });
        self.snapshots.retain(|snapshot| snapshot.strong_count() > 0);
        self.snapshots.push(Arc::downgrade(&snapshot));
        snapshot
    }

    /// Hands each live snapshot the records that are about to change.
    pub(super) fn preserve<'a>(
        &mut self,
        old: impl Iterator<Item = (K::Key, &'a Held<K>)> + Clone,
    ) {
        self.snapshots.retain(|snapshot| {
            let Some(snapshot) = snapshot.upgrade() else { return false };
            let mut kept = lock(&snapshot.kept);
            if let Some(kept) = &mut *kept {
                old.clone()
                    .for_each(|(key, value)| _ = kept.entry(key).or_insert_with(|| value.clone()));
            }
            kept.take_if(|kept| snapshot.may_expire && kept.len() > MOST_KEPT).is_none()
        });
    }

    /// Ends the snapshots that may expire, so that their holders start afresh.
    pub(super) fn expire_snapshots(&mut self) {
        let live = self.snapshots.iter().filter_map(Weak::upgrade);
        live.filter(|snapshot| snapshot.may_expire)
            .for_each(|snapshot| *lock(&snapshot.kept) = None);
    }
}
