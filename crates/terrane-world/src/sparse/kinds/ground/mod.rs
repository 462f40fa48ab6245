//! Offsets, paint and holes, in a pyramid of tiles with one level for each LOD.

mod pyramid;
mod reader;
mod tile;
mod window;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::{Area, Rect};
use terrane_base::noise::hash::Seed;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::pyramid::Draft;
use crate::sparse::revert::versions;
use crate::sparse::{
    Changed, Delta, Edits, Fetch, Held, Kind, Planned, Records, Replace, Snapshots, Table,
};

pub(crate) use self::pyramid::{TOP_LEVEL, above, joined_neighbours};
pub(crate) use self::reader::Reader;
pub use self::tile::SampleEdit;
pub(crate) use self::tile::{EditKey, EditTile, SAMPLES, SIDE};
pub(crate) use self::window::{Window, rows};

pub(crate) type TileDiffs = Vec<(EditKey, Replace<GroundEdits>)>;

pub struct GroundEdits;

impl Kind for GroundEdits {
    const SHELF: &str = "tile";
    const FORMAT: i64 = 1;
    const PAGES: bool = true;
    const MAX_BYTES: usize = EditTile::ENCODED_BYTES;

    type Key = EditKey;
    type Value = EditTile;
    type Diff = Replace<Self>;
    /// The least and the greatest offset.
    type Bounds = [i32; 2];
    /// For each square of `2^level` finest tiles that has been edited, bounds on its offsets. They
    /// only ever widen.
    type Index = FxHashMap<EditKey, [i32; 2]>;

    fn area(key: EditKey, spacing: f64) -> Area {
        let Rect { min, max } = key.rect();
        Rect { min, max: max.map(|c| c + 1) }.area(spacing)
    }

    fn encode(tile: &EditTile) -> Vec<u8> {
        tile.encode()
    }

    fn decode(_: EditKey, bytes: &[u8]) -> Option<EditTile> {
        EditTile::decode(bytes)
    }

    fn bytes(tile: &EditTile) -> usize {
        size_of_val(tile)
    }

    fn encode_key(key: EditKey) -> Vec<u8> {
        [&[key.level][..], &key.z.to_be_bytes(), &key.x.to_be_bytes()].concat()
    }

    fn decode_key(bytes: &[u8]) -> Option<EditKey> {
        let (&level, place) = bytes.split_first()?;
        let ([z, x], []) = place.as_chunks() else { return None };
        let [z, x] = [z, x].map(|part| i64::from_be_bytes(*part));
        (level <= TOP_LEVEL && [z, x].iter().all(|part| part.unsigned_abs() < 1 << 45))
            .then_some(EditKey { level, z, x })
    }

    fn hash(key: EditKey, encoded: &[u8]) -> u64 {
        xxh3_64_with_seed(encoded, Seed(key.level.into()).with(key.x as u64).with(key.z as u64).0)
    }

    fn bounds(tile: &EditTile) -> [i32; 2] {
        tile.0.iter().fold([0, 0], |[low, high], own| [own.offset.min(low), own.offset.max(high)])
    }

    fn note(index: &mut Self::Index, mut key: EditKey, [low, high]: [i32; 2]) {
        if key.level > 0 {
            return;
        }
        while key.level <= TOP_LEVEL {
            let known = index.get(&key).copied();
            let wider = known.map_or([low, high], |known| [known[0].min(low), known[1].max(high)]);
            if known == Some(wider) {
                return;
            }
            index.insert(key, wider);
            key = key.parent();
        }
    }

    fn is_in(key: EditKey, area: &Area, spacing: f64) -> bool {
        let Rect { min, max } = Rect::covering(area, spacing);
        let [first, last] = [min, max].map(|corner| EditKey::containing(corner, 0));
        key.level == 0 && (first.x..=last.x).contains(&key.x) && (first.z..=last.z).contains(&key.z)
    }

    fn keys_in(records: &Records<Self>, area: &Area, spacing: f64) -> Vec<EditKey> {
        let mut keys =
            marked_keys(&Rect::covering(area, spacing), |key| records.index.contains_key(&key));
        keys.retain(|&key| records.contains(key));
        keys
    }

    fn plan(
        table: &Table<Self>,
        diffs: &[(EditKey, Replace<Self>)],
        changes: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        let mut draft = Draft::new(|key| table.get(key, None));
        diffs.iter().try_for_each(|(key, tile)| draft.set(*key, tile.0.clone()))?;
        changes.extend(draft.finish()?);
        let planned =
            |(key, [record, after]): (_, [_; 2])| Planned { key, record, diff: Replace(after) };
        Ok(draft.tiles.into_iter().map(planned).collect())
    }

    fn is_derived(key: EditKey) -> bool {
        key.level > 0
    }

    fn dependants(key: EditKey) -> Vec<EditKey> {
        let above = EditKey::covering(&pyramid::above(&key.rect()), key.level + 1);
        above.filter(|_| key.level < TOP_LEVEL).collect()
    }

    fn derive(key: EditKey, fetch: Fetch<Self>) -> Result<Held<Self>> {
        pyramid::rebuild(key, fetch)
    }
}

/// The finest tiles in `rect` that are marked, as is each square that holds them. The cost follows their number.
pub(super) fn marked_keys(rect: &Rect, is_marked: impl Fn(EditKey) -> bool) -> Vec<EditKey> {
    let (mut found, mut squares): (Vec<_>, Vec<_>) =
        (Vec::new(), EditKey::covering(&rect.coarser(TOP_LEVEL), TOP_LEVEL).collect());
    while let Some(key) = squares.pop() {
        let Some(shared) = rect.coarser(key.level).shared(&key.rect()).filter(|_| is_marked(key))
        else {
            continue;
        };
        match key.level.checked_sub(1) {
            Some(finer) => squares.extend(EditKey::covering(
                &Rect { min: shared.min.map(|c| 2 * c), max: shared.max.map(|c| 2 * c + 1) },
                finer,
            )),
            None => found.push(key),
        }
    }
    found
}

impl Table<GroundEdits> {
    /// Bounds, in metres, on the offsets in and near `rect`; `None` if nothing there was edited.
    pub fn offset_bounds(&self, rect: &Rect) -> Option<[f64; 2]> {
        let longest = rect.cells()[0].max(rect.cells()[1]);
        let level =
            (0..TOP_LEVEL).find(|level| (2 * SIDE) << level >= longest).unwrap_or(TOP_LEVEL);
        let records = self.records();
        if records.index.is_empty() {
            return None;
        }
        let squares = EditKey::covering(&rect.coarser(level), level);
        let spreads = squares.filter_map(|key| records.index.get(&key).copied());
        spreads
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .map(|offsets| offsets.map(SampleEdit::metres))
    }

    /// Gives runs of the finest edits in `rect`, each with its first sample. Blank tiles are left out.
    pub(crate) fn visit_rows(
        &self,
        rect: &Rect,
        snapshot: &Snapshots,
        mut visit: impl FnMut([i64; 2], &[SampleEdit]),
    ) -> Result<()> {
        for key in EditKey::covering(rect, 0) {
            let Some(tile) = self.get(key, Some(&snapshot.ground))? else { continue };
            for (start, length) in window::rows(rect, key) {
                visit(start, &tile.0[EditTile::index(start)..][..length]);
            }
        }
        Ok(())
    }

    /// The finest edits in `rect`, as they are now.
    pub(crate) fn window(&self, rect: Rect) -> Result<Window> {
        Window::read(0, rect, |key| self.get(key, None))
    }

    /// What would put a window in place.
    pub(crate) fn diffs(&self, window: &Window) -> Result<TileDiffs> {
        let diff = |key| {
            let mut tile = self.get(key, None)?.unwrap_or_default();
            window.write(key, Arc::make_mut(&mut tile));
            Ok((key, Replace(Some(tile))))
        };
        window.keys().map(diff).collect()
    }
}

/// Adds to `delta` what takes back `done`, which `back` would have undone at the time, and leaves later edits.
pub(in crate::sparse) fn revert(
    edits: &Edits,
    [done, back]: [&Delta; 2],
    delta: &mut Delta,
) -> Result<()> {
    let mut tiles = TileDiffs::new();
    for (key, [after, before]) in versions::<GroundEdits>([done, back]) {
        let mut tile = edits.table::<GroundEdits>().get(key, None)?.unwrap_or_default();
        let history = after.0.iter().zip(&before.0);
        for (now, (after, before)) in Arc::make_mut(&mut tile).0.iter_mut().zip(history) {
            now.revert(after, before);
        }
        tiles.push((key, Replace(Some(tile))));
    }
    delta.set::<GroundEdits>(tiles);
    Ok(())
}
