//! The records of one kind, shared between threads: reading them, and putting diffs in place.

use std::sync::{Arc, Mutex, MutexGuard};

use terrane_base::jobs::lock;
use terrane_base::{Error, ErrorKind, Result};

use super::journal::Recorder;
use super::records::{Lookup, SummaryOf, decode_expected};
use super::{Changed, Diff, Diffs, Effects, Held, Kind, Planned, Records, Snapshot, is_loss};

pub struct Table<K: Kind> {
    records: Mutex<Records<K>>,
    pub spacing: f64,
}

impl<K: Kind> Table<K> {
    pub(super) fn new(spacing: f64, cap_bytes: usize) -> Self {
        Self { records: Mutex::new(Records::new(cap_bytes)), spacing }
    }

    pub fn records(&self) -> MutexGuard<'_, Records<K>> {
        lock(&self.records)
    }

    /// A record as it is now, or as it was for `snapshot`.
    pub fn get(&self, key: K::Key, snapshot: Option<&Snapshot<K>>) -> Result<Held<K>> {
        self.fetch(key, snapshot, true)
    }

    /// Like `get`, for a pass over many: it pushes none of the records in use out of memory.
    pub(super) fn get_once(&self, key: K::Key, snapshot: Option<&Snapshot<K>>) -> Result<Held<K>> {
        self.fetch(key, snapshot, false)
    }

    fn fetch(&self, key: K::Key, snapshot: Option<&Snapshot<K>>, keep: bool) -> Result<Held<K>> {
        loop {
            let mut records = self.records();
            if let Some(snapshot) = snapshot {
                let kept = lock(&snapshot.kept);
                let kept = kept
                    .as_ref()
                    .ok_or_else(|| Error::new(ErrorKind::StaleId, "the snapshot has expired"))?;
                if let Some(value) = kept.get(&key) {
                    return Ok(value.clone());
                }
            }
            let (store, summary) = match records.look_up(key, keep)? {
                Lookup::Found(value) => return Ok(value),
                Lookup::InSave(store, summary) => (store, summary),
            };
            let clock = records.clock;
            drop(records);
            let decode = |bytes| decode_expected::<K>(key, summary, bytes);
            let mut value = store.read(K::SHELF, &K::encode_key(key)).and_then(decode);
            let is_derived_anew = K::is_derived(key) && value.as_ref().is_err_and(is_loss);
            if is_derived_anew {
                let new = K::derive(key, &|source| self.get(source, None));
                value = new.and_then(|new| decode(new.as_deref().map(K::encode)));
            }
            let mut records = self.records();
            // Otherwise an edit, and perhaps a save of it, came between: look again.
            if records.summaries.get(&key) == Some(&summary)
                && (value.is_ok() || records.clock == clock)
            {
                let value = value?;
                if is_derived_anew {
                    records.set(key, Some(Arc::clone(&value)));
                } else if keep {
                    records.admit(key, Arc::clone(&value));
                }
                return Ok(Some(value));
            }
        }
    }

    /// A plan that derives nothing.
    pub fn pair_with_records(&self, diffs: &[(K::Key, K::Diff)]) -> Result<Vec<Planned<K>>> {
        let pair = |(key, diff): &(K::Key, K::Diff)| {
            Ok(Planned { key: *key, record: self.get(*key, None)?, diff: diff.clone() })
        };
        diffs.iter().map(pair).collect()
    }

    /// Puts a plan in place, adds to its `changes` and records them. Returns what would undo it.
    pub(super) fn install(
        &self,
        plan: Vec<(Planned<K>, Option<SummaryOf<K>>)>,
        changes: &mut Vec<Changed>,
        journal: &mut Recorder,
    ) -> Diffs<K> {
        let (mut records, mut inverse) = (self.records(), Vec::new());
        records.clock = journal.revision() + 1;
        records.preserve(plan.iter().map(|(planned, _)| (planned.key, &planned.record)));
        for (Planned { key, mut record, diff }, summary) in plan {
            // A record that nothing else holds can be changed in place.
            let was_resident = records.resident.take(&key).is_some();
            let effects = Effects { index: &mut records.index, changes, spacing: self.spacing };
            match (diff.apply(key, &mut record, effects), record) {
                (Some(undo), record) => {
                    records.set_summarised(key, record, summary);
                    inverse.extend((!K::is_derived(key)).then_some((key, undo)));
                }
                (None, Some(value)) if was_resident => records.admit(key, value),
                (None, _) => {}
            }
        }
        // Under the table's lock, so that whoever reads a new record also reads a new revision.
        journal.record(changes);
        records.clock = journal.revision();
        Diffs(inverse)
    }
}
