//! Going on when another program has overwritten records that were paged out to the save.
//!
//! A derived record is made again from its sources. Any other is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use terrane_base::{Error, ErrorKind, Result};

use super::journal::Journal;
use super::{Changed, Kind, Table};

/// Whether a failed read means that the record is gone from the save, not that the system is at fault.
pub(crate) fn is_loss(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Conflict | ErrorKind::Format)
}

pub(super) fn salvage<K: Kind>(table: &Table<K>, adopt: bool, journal: &Journal) -> Result<bool> {
    let Some(save) = table.records().saved.clone() else { return Ok(false) };
    let keys = Vec::from_iter(table.records().keys().filter(|&key| !K::is_derived(key)));
    let mut new = BTreeMap::new();
    for key in keys {
        match table.get_once(key, None) {
            Err(error) if is_loss(&error) => {
                let theirs =
                    adopt.then(|| save.read(K::SHELF, &K::encode_key(key)).ok()?).flatten();
                new.insert(key, theirs.and_then(|bytes| K::decode(key, &bytes)).map(Arc::new));
            }
            read => drop(read?),
        }
    }
    let lost = Vec::from_iter(new.keys().copied());
    // Even one that comes out as it was is kept, since the table cannot derive it from what is lost.
    let mut due = BTreeSet::from_iter(lost.iter().copied().flat_map(K::dependants));
    while let Some(key) = due.pop_first() {
        let value = K::derive(key, &|source| {
            new.get(&source).cloned().map_or_else(|| table.get(source, None), Ok)
        })?;
        new.insert(key, value);
        due.extend(K::dependants(key));
    }
    if lost.is_empty() {
        return Ok(false);
    }

    let (mut journal, mut records) = (journal.lock(), table.records());
    let changed = |&key| Changed::anything_in(&K::area(key, table.spacing), table.spacing);
    journal.record(&Vec::from_iter(lost.iter().map(changed)));
    records.clock = journal.revision();
    for (key, value) in new {
        if value.is_some() || records.contains(key) {
            records.set(key, value);
        }
    }
    records.lost.extend(lost);
    records.expire_snapshots();
    Ok(true)
}
