//! Finds the requested paths that are near a change, a little at a time.
//!
//! It is a loose quadtree (Ulrich, "Loose Octrees", 2000) in one sorted set. A path is listed once,
//! at the finest level at which its tiles fit in 2 × 2 cells, under the north-west one of these.

use std::collections::BTreeSet;

use super::tracked::PathId;
use crate::mesh::TileRect;

/// Where a path is listed. It is also how far a scan has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    walker: u8,
    /// A cell is 2 to this power tiles wide.
    level: u8,
    row: i64,
    column: i64,
    path: PathId,
}

/// A walk over the paths that may depend on some tiles. The index may change between its steps.
pub(crate) struct Scan {
    pub block: TileRect,
    next: Entry,
}

impl Scan {
    pub fn new(walker: u8, block: TileRect) -> Self {
        let next = Entry { walker, level: 0, row: i64::MIN, column: i64::MIN, path: PathId(0) };
        Self { block, next }
    }
}

pub(crate) enum Step {
    Near(PathId),
    Skipped,
    Done,
}

#[derive(Default)]
pub(crate) struct PathIndex(BTreeSet<Entry>);

impl PathIndex {
    /// `block` holds every tile that the path depends on.
    pub fn insert(&mut self, path: PathId, walker: u8, block: TileRect) -> Entry {
        let fits = |&level: &u8| ((block.max >> level) - (block.min >> level)).max_element() <= 1;
        let level = (0..63).find(fits).unwrap_or(63);
        let cell = block.min >> level;
        let entry = Entry { walker, level, row: cell.y, column: cell.x, path };
        self.0.insert(entry);
        entry
    }

    pub fn remove(&mut self, entry: &Entry) {
        self.0.remove(entry);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Looks at one entry, and skips all after it that are also outside the scan.
    pub fn step(&self, scan: &mut Scan) -> Step {
        let found = self.0.range(scan.next..).next();
        let Some(&entry) = found.filter(|entry| entry.walker == scan.next.walker) else {
            return Step::Done;
        };
        let Entry { level, row, column, path, .. } = entry;
        let (min, max) = ((scan.block.min >> level) - 1, scan.block.max >> level);
        let (level, row) = if row < min.y {
            (level, min.y)
        } else if row > max.y {
            (level + 1, i64::MIN)
        } else if column < min.x {
            (level, row)
        } else if column > max.x {
            (level, row + 1)
        } else {
            scan.next = Entry { path: PathId(path.0 + 1), ..entry };
            return Step::Near(path);
        };
        scan.next = Entry { level, row, column: min.x, path: PathId(0), ..entry };
        Step::Skipped
    }
}
