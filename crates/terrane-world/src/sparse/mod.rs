//! What edits leave on top of the field: sparse records of several kinds, with paging, snapshots,
//! undo, a journal, regions, hashes and saving written once for all of them.
//!
//! An edit is folded into the records when it is applied, so reading never replays history.

mod any_table;
mod delta;
mod history;
mod journal;
mod kind;
pub mod kinds;
mod players;
mod records;
mod region;
mod revert;
mod salvage;
mod snapshots;
mod step;
mod table;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use terrane_base::Result;
use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_base::jobs::lock;
use terrane_base::store::{Record, Store};

use self::any_table::{AnyCapture, AnyTable, Selection};
use self::delta::Diffs;
use self::journal::Journal;
use self::kind::{Diff, Effects, Fetch, Held, Kind, Planned};
use self::kinds::KINDS;
use self::records::{Records, Snapshot};
use crate::world::MemoryCaps;

pub(crate) use self::delta::Delta;
pub(crate) use self::history::{Author, History};
pub use self::journal::{Changed, Changes, Subject};
pub(crate) use self::kind::{Replace, encode};
pub(crate) use self::revert::Reverted;
pub(crate) use self::salvage::is_loss;
pub use self::snapshots::Snapshots;
pub(crate) use self::table::Table;

/// The side of the squares that edited areas are listed by, in lattice steps.
const SQUARE_SIDE: f64 = 1024.0;

/// A line of `KINDS`.
struct Registered {
    shelf: &'static str,
    format: i64,
    new_table: fn(f64, &MemoryCaps) -> Arc<dyn AnyTable>,
}

const fn register<K: Kind>() -> Registered {
    let new_table = |spacing, caps: &MemoryCaps| -> Arc<dyn AnyTable> {
        Arc::new(Table::<K>::new(spacing, K::cap(caps)))
    };
    Registered { shelf: K::SHELF, format: K::FORMAT, new_table }
}

/// The shelf of each kind, with the first format that has it.
pub(crate) fn shelves() -> impl Iterator<Item = (&'static str, i64)> {
    KINDS.iter().map(|kind| (kind.shelf, kind.format))
}

/// All of a world's edits.
pub struct Edits {
    /// In the order of `KINDS`.
    tables: Vec<Arc<dyn AnyTable>>,
    /// It is locked before any table.
    journal: Journal,
    /// Held while a change of several commits is under way, so that no save takes half of it.
    unfinished: Mutex<()>,
    pub(crate) spacing: f64,
}

/// Some records of every kind, as they were at one revision.
pub(crate) struct Captured {
    pub revision: u64,
    tables: Vec<Box<dyn AnyCapture>>,
}

impl Captured {
    /// With `whole` all of them, and otherwise those that the attached save still lacks.
    pub fn save_records(&self, whole: bool) -> impl Iterator<Item = Result<Record>> {
        self.tables.iter().flat_map(move |table| table.save_records(whole))
    }
}

impl Edits {
    pub(crate) fn new(spacing: f64, caps: &MemoryCaps) -> Self {
        let tables = KINDS.iter().map(|kind| (kind.new_table)(spacing, caps)).collect();
        Self { tables, journal: Journal::default(), unfinished: Mutex::default(), spacing }
    }

    #[inline]
    pub(crate) fn table<K: Kind>(&self) -> &Table<K> {
        let found = self.tables.iter().find_map(|table| (&**table as &dyn Any).downcast_ref());
        found.expect("every kind is in `KINDS`")
    }

    #[inline]
    pub fn revision(&self) -> u64 {
        self.journal.revision()
    }

    /// What changed after revision `from`, up to and including `to`.
    pub(crate) fn changes(&self, from: u64, to: u64) -> Changes {
        self.journal.lock().between(from, to)
    }

    /// What has changed since `cursor`, which is moved on to now; `None` if nothing has.
    #[inline]
    pub fn poll(&self, cursor: &mut u64) -> Option<Changes> {
        (self.revision() != *cursor).then(|| {
            let journal = self.journal.lock();
            journal.between(std::mem::replace(cursor, journal.revision()), journal.revision())
        })
    }

    /// Puts `delta` in place, all at once, or on an error not at all. Returns what would undo it,
    /// and where the world changed. The caller lets only one thread in at a time.
    fn commit(&self, delta: &Delta) -> Result<(Delta, Vec<Changed>)> {
        let plans = delta.0.iter().map(|diffs| diffs.plan(self)).collect::<Result<Vec<_>>>()?;
        let (mut journal, mut inverse, mut changes) =
            (self.journal.lock(), Delta::default(), Vec::new());
        plans.into_iter().for_each(|install| install(&mut journal, &mut inverse, &mut changes));
        Ok((inverse, changes))
    }

    /// Of the region of `area`, or of everything. It does not depend on the order of edits.
    pub(crate) fn hash(&self, area: Option<&Area>) -> u64 {
        let _no_edits = self.journal.lock();
        self.tables.iter().fold(0, |all, table| all ^ table.hash(area))
    }

    /// The memory that counts against a kind's cap.
    pub(crate) fn paged_bytes<K: Kind>(&self) -> usize {
        self.table::<K>().records().resident.bytes
    }

    /// For each square of `SQUARE_SIDE` with edits, row by row, an area that holds them.
    pub(crate) fn edited_areas(&self) -> Vec<Area> {
        let mut squares = BTreeMap::<[i64; 2], Area>::new();
        for area in self.tables.iter().flat_map(|table| table.areas()) {
            let [x, z] = area.centre().map(|c| (c / (SQUARE_SIDE * self.spacing)).floor() as i64);
            squares.entry([z, x]).and_modify(|all| *all = all.joined(&area)).or_insert(area);
        }
        let limit = |corner: [f64; 2]| corner.map(|c| c.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        squares.values().map(|area| Area { min: limit(area.min), max: limit(area.max) }).collect()
    }

    fn capture(&self, selection: Selection) -> Captured {
        let (_unfinished, journal) = (lock(&self.unfinished), self.journal.lock());
        let capture =
            |table: &Arc<dyn AnyTable>| Arc::clone(table).capture(selection, journal.revision());
        Captured { revision: journal.revision(), tables: self.tables.iter().map(capture).collect() }
    }

    /// All that differs from the last save, or with `whole` all that a new save needs.
    pub(crate) fn capture_for_save(&self, whole: bool) -> Captured {
        self.capture(if whole { Selection::All } else { Selection::Unsaved })
    }

    /// Notes that `store` holds everything up to `revision`.
    pub(crate) fn mark_saved(&self, revision: u64, store: &Arc<dyn Store>) {
        self.tables.iter().for_each(|table| table.mark_saved(revision, store));
    }

    pub(crate) fn has_unsaved(&self) -> bool {
        self.tables.iter().any(|table| table.has_unsaved())
    }

    /// Takes in what a save holds. Call before any edit.
    pub(crate) fn restore(&self, file: &impl terrane_base::store::Listed) -> Result<()> {
        KINDS.iter().zip(&self.tables).try_for_each(|(kind, table)| {
            table
                .restore(file.list(kind.shelf)?, file)?
                .ok_or_else(|| file.damaged("a record is malformed"))
        })
    }

    /// Replaces every lost record, and says whether there were any. With `adopt` it takes what the
    /// save now has there, and otherwise leaves the place unedited. The caller keeps edits out
    /// meanwhile, and takes anew any snapshot that must be consistent.
    pub(crate) fn salvage(&self, adopt: bool) -> Result<bool> {
        self.tables
            .iter()
            .try_fold(false, |any, table| Ok(table.salvage(adopt, &self.journal)? | any))
    }

    /// What `salvage` has replaced, row by row. Neighbours in a row are joined.
    pub(crate) fn lost_areas(&self) -> Vec<Area> {
        let lost = Vec::from_iter(self.tables.iter().flat_map(|table| table.lost_areas()));
        let rows =
            lost.chunk_by(|a, b| [a.max[0], a.min[1], a.max[1]] == [b.min[0], b.min[1], b.max[1]]);
        rows.map(|row| row[0].joined(&row[row.len() - 1])).collect()
    }
}
