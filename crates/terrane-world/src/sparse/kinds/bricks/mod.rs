//! Dug and filled volume, in bricks that are fixed in the world.

mod brick;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{Area, Rect, voxel_shift, voxel_size};

use crate::sparse::revert::versions;
use crate::sparse::{Changed, Delta, Edits, Kind, Planned, Records, Replace, Subject, Table};
use crate::world::MemoryCaps;

pub use self::brick::{Brick, BrickKey, FAR, Filling, SIDE, UNITS};

pub struct Bricks;

/// Of every brick that there has been, so it serves snapshots too.
#[derive(Default)]
pub struct Index {
    keys: BTreeSet<BrickKey>,
    /// The lowest and the highest.
    layers: Option<[i64; 2]>,
}

impl Index {
    /// In order. The cost follows their number, and that of the rows which have any.
    fn on(&self, Rect { min, max }: Rect) -> Vec<BrickKey> {
        let (mut found, mut row) = (Vec::new(), min[1]);
        let start = |row: i64| BrickKey::new([min[0], row], i64::MIN);
        while let Some(next) = self.keys.range(start(row)..).next().filter(|own| own.z <= max[1]) {
            let end = BrickKey::new([max[0], next.z], i64::MAX);
            found.extend(self.keys.range(start(next.z)..=end));
            row = next.z + 1;
        }
        found
    }
}

/// The stacks that the points of `area` are in.
fn stacks_of(area: &Area, spacing: f64) -> Rect {
    let stack = |c: f64| BrickKey::of((c / voxel_size(spacing)).floor() as i64);
    Rect { min: area.min.map(stack), max: area.max.map(stack) }
}

impl Kind for Bricks {
    const SHELF: &str = "brick";
    const FORMAT: i64 = 2;
    const PAGES: bool = true;
    const MAX_BYTES: usize = Brick::MAX_BYTES;

    type Key = BrickKey;
    type Value = Brick;
    type Diff = Replace<Self>;
    type Bounds = ();
    type Index = Index;

    fn cap(caps: &MemoryCaps) -> usize {
        caps.volumes / 2
    }

    fn area(key: BrickKey, spacing: f64) -> Area {
        key.rect().area(voxel_size(spacing))
    }

    fn encode(brick: &Brick) -> Vec<u8> {
        brick.encode()
    }

    fn decode(key: BrickKey, bytes: &[u8]) -> Option<Brick> {
        Brick::decode(bytes).filter(|_| is_in_range(key))
    }

    fn decode_key(bytes: &[u8]) -> Option<BrickKey> {
        postcard::from_bytes(bytes).ok().filter(|&key| is_in_range(key))
    }

    fn bytes(brick: &Brick) -> usize {
        brick.bytes()
    }

    fn note(index: &mut Index, key: BrickKey, (): ()) {
        index.keys.insert(key);
        let [low, high] = index.layers.unwrap_or([key.y; 2]);
        index.layers = Some([low.min(key.y), high.max(key.y)]);
    }

    fn is_in(key: BrickKey, area: &Area, spacing: f64) -> bool {
        stacks_of(area, spacing).shared(&Rect { min: key.stack(), max: key.stack() }).is_some()
    }

    fn keys_in(records: &Records<Self>, area: &Area, spacing: f64) -> Vec<BrickKey> {
        let mut keys = records.index.on(stacks_of(area, spacing));
        keys.retain(|&key| records.contains(key));
        keys
    }

    fn plan(
        table: &Table<Self>,
        diffs: &[(BrickKey, Replace<Self>)],
        changes: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        let (plan, shift) = (table.pair_with_records(diffs)?, voxel_shift(table.spacing));
        // One change for every 4 × 4 stacks, so that a large edit does not flood the journal.
        let mut squares = BTreeMap::<[i64; 2], [[i64; 3]; 2]>::new();
        for Planned { key, record, diff } in &plan {
            static BLANK: Brick = Brick::BLANK;
            let [old, new] = [record, &diff.0].map(|own| own.as_deref().unwrap_or(&BLANK));
            let Some(ends) = old.difference(new) else { continue };
            let [first, last] = ends.map(|end| [0, 1, 2].map(|i| key.first()[i] + end[i]));
            let all = squares.entry([key.z >> 2, key.x >> 2]).or_insert([first, last]);
            *all = [
                [0, 1, 2].map(|i| all[0][i].min(first[i])),
                [0, 1, 2].map(|i| all[1][i].max(last[i])),
            ];
        }
        // A sample moves the vertices around it, and so the faces of its neighbours.
        changes.extend(squares.into_values().map(|[first, last]| {
            let min = [0, 2].map(|i| (first[i] - 1) >> shift);
            let max = [0, 2].map(|i| ((last[i] + 1) >> shift) + 1);
            Changed::of(Subject::Volume([first[1] - 1, last[1] + 1]), Rect { min, max })
        }));
        Ok(plan)
    }
}

/// Whether an edit could reach it at the finest spacing.
fn is_in_range(key: BrickKey) -> bool {
    key.stack().iter().all(|c| c.unsigned_abs() < 1 << 40) && key.y.unsigned_abs() < 1 << 20
}

impl Table<Bricks> {
    /// The lowest and the highest brick that there has been.
    pub fn layers(&self) -> Option<[i64; 2]> {
        self.records().index.layers
    }

    /// Every brick that there has been in some stacks, in order.
    pub fn ever_on(&self, stacks: Rect) -> Vec<BrickKey> {
        self.records().index.on(stacks)
    }
}

/// Adds to `delta` what takes back `done`, which `back` would have undone at the time, and leaves later edits.
pub(in crate::sparse) fn revert(
    edits: &Edits,
    [done, back]: [&Delta; 2],
    delta: &mut Delta,
) -> Result<()> {
    let mut bricks = Vec::new();
    for (key, [after, before]) in versions::<Bricks>([done, back]) {
        let now = edits.table::<Bricks>().get(key, None)?;
        let mut brick = Arc::unwrap_or_clone(now.unwrap_or_default());
        brick.revert(&after, &before);
        bricks.push((key, Replace(brick.finished().map(Arc::new))));
    }
    delta.set::<Bricks>(bricks);
    Ok(())
}
