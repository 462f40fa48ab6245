//! Painted materials, in a pyramid of tiles with the keys of the ground's.

mod pyramid;
mod tile;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use terrane_base::grid::{Area, Grid, Rect};
use terrane_base::{Error, Result};

use self::tile::{CoverTile, MAX_MATERIALS, PLANE_BYTES};
use super::ground::{EditKey, EditTile, GroundEdits, SAMPLES, SIDE, TOP_LEVEL, marked_keys, rows};
use crate::sparse::revert::versions;
use crate::sparse::{
    Changed, Delta, Edits, Fetch, Held, Kind, Planned, Records, Replace, Snapshots, Table,
};
use crate::world::MemoryCaps;

pub struct Cover;

impl Kind for Cover {
    const SHELF: &str = "cover";
    const FORMAT: i64 = 2;
    const PAGES: bool = true;
    const MAX_BYTES: usize = MAX_MATERIALS * PLANE_BYTES;

    type Key = EditKey;
    type Value = CoverTile;
    type Diff = Replace<Self>;
    type Bounds = ();
    /// Each square of `2^level` finest tiles that has ever been painted.
    type Index = FxHashSet<EditKey>;

    /// A tile of one material is a twelfth the size of the ground's.
    fn cap(caps: &MemoryCaps) -> usize {
        caps.edits / 8
    }

    fn area(key: EditKey, spacing: f64) -> Area {
        GroundEdits::area(key, spacing)
    }

    fn encode(tile: &CoverTile) -> Vec<u8> {
        tile.encode()
    }

    fn decode(key: EditKey, bytes: &[u8]) -> Option<CoverTile> {
        CoverTile::decode(bytes).filter(|tile| key.level > 0 || tile.0.len() <= MAX_MATERIALS)
    }

    fn bytes(tile: &CoverTile) -> usize {
        size_of_val(tile) + size_of_val(&tile.0[..])
    }

    fn encode_key(key: EditKey) -> Vec<u8> {
        GroundEdits::encode_key(key)
    }

    fn decode_key(bytes: &[u8]) -> Option<EditKey> {
        GroundEdits::decode_key(bytes)
    }

    fn note(index: &mut Self::Index, mut key: EditKey, (): ()) {
        if key.level == 0 {
            while key.level <= TOP_LEVEL && index.insert(key) {
                key = key.parent();
            }
        }
    }

    fn is_in(key: EditKey, area: &Area, spacing: f64) -> bool {
        GroundEdits::is_in(key, area, spacing)
    }

    fn keys_in(records: &Records<Self>, area: &Area, spacing: f64) -> Vec<EditKey> {
        let mut keys =
            marked_keys(&Rect::covering(area, spacing), |key| records.index.contains(&key));
        keys.retain(|&key| records.contains(key));
        keys
    }

    fn plan(
        table: &Table<Self>,
        diffs: &[(EditKey, Replace<Self>)],
        changes: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        pyramid::plan(diffs, &|key| table.get(key, None), changes)
    }

    fn is_derived(key: EditKey) -> bool {
        key.level > 0
    }

    fn dependants(key: EditKey) -> Vec<EditKey> {
        GroundEdits::dependants(key)
    }

    fn derive(key: EditKey, fetch: Fetch<Self>) -> Result<Held<Self>> {
        pyramid::halve(key, &key.rect(), CoverTile::default(), fetch)
    }
}

impl Table<Cover> {
    /// False only if nothing has ever been painted.
    pub(crate) fn is_used(&self) -> bool {
        !self.records().index.is_empty()
    }

    /// The weights that `level` has at each sample of `grid`, by the tag of each material that is there.
    pub(crate) fn gather(
        &self,
        grid: Grid,
        level: u8,
        snapshot: Option<&Snapshots>,
    ) -> Result<BTreeMap<u32, Vec<u8>>> {
        let mut planes = BTreeMap::new();
        if !self.is_used() {
            return Ok(planes);
        }
        let same_tile =
            |a: &i64, b: &i64| (a >> level).div_euclid(SIDE) == (b >> level).div_euclid(SIDE);
        let mut north = 0;
        for zs in grid.zs.chunk_by(same_tile) {
            let mut west = 0;
            for xs in grid.xs[..grid.width].chunk_by(same_tile) {
                let key = EditKey::containing([xs[0] >> level, zs[0] >> level], level);
                let tile = self.get(key, snapshot.map(|own| &*own.cover))?;
                for (tag, from) in tile.iter().flat_map(|own| &own.0) {
                    let to = planes.entry(*tag).or_insert_with(|| vec![0; grid.len()]);
                    for (row, z) in (north..).zip(zs) {
                        for (weight, x) in to[row * grid.pitch() + west..].iter_mut().zip(xs) {
                            *weight = from[EditTile::index([x >> level, z >> level])];
                        }
                    }
                }
                west += xs.len();
            }
            north += zs.len();
        }
        planes.retain(|_, plane| plane.iter().any(|&weight| weight > 0));
        Ok(planes)
    }
}

/// Paint that is not yet part of the world.
pub(crate) struct CoverDraft<'a> {
    table: &'a Table<Cover>,
    tiles: BTreeMap<EditKey, CoverTile>,
}

impl<'a> CoverDraft<'a> {
    pub fn new(edits: &'a Edits) -> Self {
        Self { table: edits.table(), tiles: BTreeMap::new() }
    }

    /// Moves each sample of `rect` its `share`, from 0 to 1, of the way to the material with this tag, or
    /// with `None` to the recipe's.
    pub fn paint(
        &mut self,
        rect: &Rect,
        tag: Option<u32>,
        share: impl Fn([i64; 2]) -> f64,
    ) -> Result<()> {
        if tag.is_none() && self.tiles.is_empty() && !self.table.is_used() {
            return Ok(());
        }
        for key in EditKey::covering(rect, 0) {
            let mut tile = match self.tiles.remove(&key) {
                Some(drafted) => drafted,
                None => match self.table.get(key, None)? {
                    None if tag.is_none() => continue,
                    held => held.map(Arc::unwrap_or_clone).unwrap_or_default(),
                },
            };
            for ([west, z], length) in rows(rect, key) {
                for sample in (west..).take(length).map(|x| [x, z]) {
                    let share = share(sample);
                    if share > 0.0 {
                        tile.paint(EditTile::index(sample), tag, share);
                    }
                }
            }
            self.tiles.insert(key, tile);
        }
        Ok(())
    }

    /// Sets the cover's diffs in `delta`.
    pub fn finish(self, delta: &mut Delta) -> Result<()> {
        let diff = |(key, tile): (EditKey, CoverTile)| match tile.trimmed() {
            Some(tile) if tile.0.len() > MAX_MATERIALS => Err(Error::limit(format!(
                "32 × 32 samples would be painted with over {MAX_MATERIALS} materials; wipe some off first"
            ))),
            tile => Ok((key, Replace(tile.map(Arc::new)))),
        };
        self.tiles.into_iter().map(diff).collect::<Result<_>>().map(|all| delta.set::<Cover>(all))
    }
}

/// Adds to `delta` what takes back `done`, which `back` would have undone at the time. A sample that has
/// been painted since stays as it is.
pub(in crate::sparse) fn revert(
    edits: &Edits,
    [done, back]: [&Delta; 2],
    delta: &mut Delta,
) -> Result<()> {
    let mut draft = CoverDraft::new(edits);
    for (key, [after, before]) in versions::<Cover>([done, back]) {
        let mut tile = Arc::unwrap_or_clone(draft.table.get(key, None)?.unwrap_or_default());
        for at in 0..SAMPLES {
            if tile.weights(at).eq(after.weights(at)) {
                tile.paint(at, None, 1.0);
                for (tag, weight) in before.weights(at) {
                    tile.plane_mut(tag)[at] = weight;
                }
            }
        }
        draft.tiles.insert(key, tile);
    }
    draft.finish(delta)
}
