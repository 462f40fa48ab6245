//! What saves, regions and hashes ask of a table, whatever its kind.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::store::{Record, Store};

use super::journal::Journal;
use super::kind::encode;
use super::records::{decode_expected, summarise};
use super::{Delta, Diff, Effects, Held, Kind, Snapshot, Table};

/// How many records are unpacked and put in place at a time: 50 MB of tiles.
const PART_RECORDS: usize = 4096;
/// A part of larger records ends at this many bytes.
const PART_BYTES: usize = 48 << 20;

/// Deltas that share no record, made one at a time.
pub(super) type Parts<'a> = Box<dyn Iterator<Item = Result<Delta>> + 'a>;

/// Which records to capture.
#[derive(Clone, Copy)]
pub(super) enum Selection {
    Unsaved,
    /// Those too that are deleted, and still in the save.
    All,
    Region(Area),
}

pub(super) trait AnyTable: Any + Send + Sync {
    /// Of the records in the region of `area`, or of all.
    fn hash(&self, area: Option<&Area>) -> u64;

    /// The area of each record that is not derived.
    fn areas(&self) -> Vec<Area>;

    /// The area of each record that `salvage` has replaced, in the order of their keys.
    fn lost_areas(&self) -> Vec<Area>;

    fn has_unsaved(&self) -> bool;

    /// Notes that `store` holds everything up to `revision`.
    fn mark_saved(&self, revision: u64, store: &Arc<dyn Store>);

    /// Takes in the keys and summaries that a save lists, oldest first, and as many of its records
    /// as fit in memory. `Ok(None)` if one is malformed. Call on an empty table.
    fn restore(&self, listed: Vec<(Vec<u8>, Vec<u8>)>, save: &dyn Store) -> Result<Option<()>>;

    /// Some records as they are now, which is at `revision`.
    fn capture(self: Arc<Self>, selection: Selection, revision: u64) -> Box<dyn AnyCapture>;

    /// What would make the region of `area` match the section at the start of `bytes`, and the rest
    /// of them. `None` if it is damaged.
    fn read_section<'a>(&'a self, area: &Area, bytes: &'a [u8]) -> Option<(Parts<'a>, &'a [u8])>;

    /// What would make it match a table of the same kind, as that is now.
    fn parts_to_match<'a>(&'a self, other: &'a dyn AnyTable, revision: u64) -> Parts<'a>;

    /// See `Edits::salvage`.
    fn salvage(&self, adopt: bool, journal: &Journal) -> Result<bool>;
}

/// Some records of one table, as they were at one revision.
pub(super) trait AnyCapture: Send {
    fn is_empty(&self) -> bool;

    /// With `whole` all of them, and otherwise those that the attached save still lacks.
    fn save_records(&self, whole: bool) -> Box<dyn Iterator<Item = Result<Record>> + '_>;

    /// Appends their count, and then each one's key and value.
    fn write_section(&self, out: &mut Vec<u8>) -> Result<()>;
}

impl<K: Kind> AnyTable for Table<K> {
    fn hash(&self, area: Option<&Area>) -> u64 {
        let mut records = self.records();
        let Some(area) = area else { return records.hash_all() };
        K::keys_in(&records, area, self.spacing)
            .into_iter()
            .fold(0, |all, key| all ^ records.hash_of(key))
    }

    fn areas(&self) -> Vec<Area> {
        self.records()
            .keys()
            .filter(|&key| !K::is_derived(key))
            .map(|key| K::area(key, self.spacing))
            .collect()
    }

    fn lost_areas(&self) -> Vec<Area> {
        self.records().lost.iter().map(|&key| K::area(key, self.spacing)).collect()
    }

    fn has_unsaved(&self) -> bool {
        !self.records().unsaved.is_empty()
    }

    fn mark_saved(&self, revision: u64, store: &Arc<dyn Store>) {
        let mut records = self.records();
        records.unsaved.retain(|_, unsaved| unsaved.changed_at > revision);
        records.saved = Some(Arc::clone(store));
    }

    fn restore(&self, listed: Vec<(Vec<u8>, Vec<u8>)>, save: &dyn Store) -> Result<Option<()>> {
        let (mut records, mut has_room) = (self.records(), true);
        for (name, summary) in listed.into_iter().rev() {
            let Some(key) = K::decode_key(&name) else { return Ok(None) };
            if K::PAGES {
                let Ok(summary) = postcard::from_bytes(&summary) else { return Ok(None) };
                records.set_summary(key, Some(summary));
                if has_room {
                    let Ok(value) = decode_expected::<K>(key, summary, save.read(K::SHELF, &name)?)
                    else {
                        return Ok(None);
                    };
                    let bytes = K::bytes(&value);
                    records.resident.put_past_cap(key, value, bytes);
                    has_room = !records.resident.is_over_cap();
                }
                if !has_room {
                    records.resident.remove(&key);
                }
                continue;
            }
            let Some(value) = save.read(K::SHELF, &name)?.and_then(|body| K::decode(key, &body))
            else {
                return Ok(None);
            };
            // As a diff, so that the kind's index sees it.
            let (value, changes) = (Some(Arc::new(value)), &mut Vec::new());
            let effects = Effects { index: &mut records.index, changes, spacing: self.spacing };
            K::Diff::between(None, value.clone()).apply(key, &mut None, effects);
            records.set(key, value);
        }
        Ok(Some(()))
    }

    fn capture(self: Arc<Self>, selection: Selection, revision: u64) -> Box<dyn AnyCapture> {
        let mut records = self.records();
        let keys = match selection {
            Selection::Unsaved => records.unsaved.keys().copied().collect(),
            Selection::All => records.unsaved.keys().copied().chain(records.keys()).collect(),
            Selection::Region(area) => {
                K::keys_in(&records, &area, self.spacing).into_iter().collect()
            }
        };
        let snapshot = records.snapshot(revision, false);
        drop(records);
        Box::new(Capture { table: self, snapshot, keys })
    }

    fn read_section<'a>(&'a self, area: &Area, bytes: &'a [u8]) -> Option<(Parts<'a>, &'a [u8])> {
        // Whatever the bytes leave out is unedited.
        let own = K::keys_in(&self.records(), area, self.spacing);
        let mut starts: BTreeMap<_, _> = own.into_iter().map(|key| (key, None)).collect();
        let (count, mut rest): (usize, _) = postcard::take_from_bytes(bytes).ok()?;
        // Every record is checked before anything changes, and read again when its turn comes.
        for _ in 0..count {
            let (key, start) = postcard::take_from_bytes(rest).ok()?;
            rest = K::is_in(key, area, self.spacing).then(|| K::read_from_region(key, start))??.1;
            starts.insert(key, Some(start));
        }
        let values = starts.into_iter().map(|(key, start)| {
            let read = start.and_then(|start| K::read_from_region(key, start));
            Ok((key, read.map(|(value, _)| Arc::new(value))))
        });
        Some((in_parts(self, values), rest))
    }

    fn parts_to_match<'a>(&'a self, other: &'a dyn AnyTable, revision: u64) -> Parts<'a> {
        let other: &Self = (other as &dyn Any).downcast_ref().expect("tables are paired by kind");
        let [(own, _), (theirs, snapshot)] = [self, other].map(|table| {
            let mut records = table.records();
            records.hash_all();
            let hashes = records.summaries.iter().map(|(key, summary)| (*key, summary.hash));
            let hashes = BTreeSet::from_iter(hashes.filter(|(key, _)| !K::is_derived(*key)));
            (hashes, records.snapshot(revision, false))
        });
        let keys = BTreeSet::from_iter(own.symmetric_difference(&theirs).map(|(key, _)| *key));
        in_parts(
            self,
            keys.into_iter().map(move |key| Ok((key, other.get_once(key, Some(&snapshot))?))),
        )
    }

    fn salvage(&self, adopt: bool, journal: &Journal) -> Result<bool> {
        super::salvage::salvage(self, adopt, journal)
    }
}

/// The diffs that would give `table` these values.
fn in_parts<'a, K: Kind>(
    table: &'a Table<K>,
    values: impl Iterator<Item = Result<(K::Key, Held<K>)>> + 'a,
) -> Parts<'a> {
    let diff =
        |(key, new): (K::Key, Held<K>)| Ok((key, K::Diff::between(table.get(key, None)?, new)));
    let mut diffs = values.map(move |value| value.and_then(diff));
    Box::new(std::iter::from_fn(move || {
        let (mut part, mut bytes) = (Vec::new(), 0);
        while part.len() < PART_RECORDS && bytes < PART_BYTES {
            match diffs.next() {
                Some(Ok((key, diff))) => {
                    bytes += diff.heap_bytes();
                    part.push((key, diff));
                }
                Some(Err(error)) => return Some(Err(error)),
                None => break,
            }
        }
        (!part.is_empty()).then(|| Ok(Delta::of::<K>(part)))
    }))
}

struct Capture<K: Kind> {
    table: Arc<Table<K>>,
    snapshot: Arc<Snapshot<K>>,
    keys: BTreeSet<K::Key>,
}

impl<K: Kind> AnyCapture for Capture<K> {
    fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    fn save_records(&self, whole: bool) -> Box<dyn Iterator<Item = Result<Record>> + '_> {
        let keys = self
            .keys
            .iter()
            .filter(move |key| whole || self.table.records().unsaved.contains_key(key));
        Box::new(keys.map(|&key| {
            let mut record = Record::new(K::SHELF, K::encode_key(key), None);
            if let Some(value) = self.table.get_once(key, Some(&self.snapshot))? {
                let body = record.body.insert(K::encode(&value));
                if K::PAGES {
                    record.summary = encode(&summarise::<K>(key, &value, body));
                }
            }
            Ok(record)
        }))
    }

    fn write_section(&self, out: &mut Vec<u8>) -> Result<()> {
        let (start, mut count) = (out.len(), 0_usize);
        for &key in &self.keys {
            // A salvage may have deleted it since.
            let Some(value) = self.table.get_once(key, Some(&self.snapshot))? else { continue };
            out.extend(encode(&key));
            K::write_to_region(&value, out);
            count += 1;
        }
        out.splice(start..start, encode(&count));
        Ok(())
    }
}
