//! Where volumes disturb the surface of the ground, and the cells that are cut out of it for them.

use std::collections::BTreeMap;

use terrane_base::Result;
use terrane_base::grid::{Rect, TILE_CELLS, TileKey, round_down};

use super::source::places;
use super::surface_nets::{around, crossed, signs};
use super::{Block, Source, Stack};
use crate::sparse::kinds::bricks::{BrickKey, SIDE};

/// In voxels: how far daylight spreads under the ground from an opening.
pub(crate) const LIGHT_REACH: i64 = 10;
/// Cells are cut in squares of two, so that both LODs that have volumes cut the same ground. This many
/// cover a tile with its apron.
const PAIRS: usize = TILE_CELLS / 2 + 2;

/// A bit for the north-west corner of each voxel of a stack, row by row, where the ground is disturbed.
pub(crate) type Bits = [u16; SIDE];

impl Source<'_> {
    /// Of a stack, given its `candidates`.
    pub fn disturbed(&self, stack: &Stack, layers: impl Iterator<Item = i64>) -> Result<Bits> {
        let (mut bits, ground) = (Bits::default(), stack.ground_layers());
        for y in layers.filter(|own| ground.contains(own)) {
            let Block { plain, distances, .. } = &*Block::read(self, stack, y)?;
            if plain == distances {
                continue;
            }
            let altered = std::array::from_fn(|column| {
                let samples = plain[column].iter().zip(&distances[column]).enumerate();
                samples.fold(0, |bits, (layer, (a, b))| bits | u32::from(a != b) << layer)
            });
            let solid = plain.each_ref().map(signs);
            for place @ [x, z] in (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE]) {
                let any = around(&altered, place).into_iter().fold(0, |any, own| any | own);
                let own = crossed(&solid, place) & (any | any >> 1) & ((1 << SIDE) - 1);
                bits[z] |= u16::from(own != 0) << x;
            }
        }
        Ok(bits)
    }

    /// The same, as the only question of a source.
    pub fn disturbed_at(&self, place: [i64; 2]) -> Result<Bits> {
        let candidates = self.candidates(Rect { min: place, max: place }, true);
        if candidates.is_empty() || !Self::has_ground(self.ground, place) {
            return Ok(Bits::default());
        }
        self.disturbed(&*self.stack(place)?, candidates.iter().map(|own| own.y))
    }
}

fn is_set(bits: &Bits, corner: [i64; 2]) -> bool {
    let [x, z] = corner.map(|c| c as usize % SIDE);
    bits[z] >> x & 1 == 1
}

/// Whether the heightfield's triangles are gone from under a point, which is in voxels.
pub(crate) fn has_lost_ground(
    point: [f64; 2],
    mut bits_of: impl FnMut([i64; 2]) -> Result<Bits>,
) -> Result<bool> {
    let min = point.map(round_down);
    places(Rect { min, max: min.map(|c| c + 1) }).try_fold(false, |any, corner| {
        Ok(any || is_set(&bits_of(corner.map(BrickKey::of))?, corner))
    })
}

/// Those of some stacks. None is blank.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Openings(pub BTreeMap<[i64; 2], Bits>);

impl Openings {
    /// Those of a stack and its eight neighbours, row by row.
    pub fn around(&self, [x, z]: [i64; 2]) -> Surroundings {
        let mut rows = [0; 3 * SIDE];
        for (east, south) in (0..9).map(|at| (at % 3, at / 3)) {
            let bits = self.0.get(&[x + east as i64 - 1, z + south as i64 - 1]);
            for (row, &bits) in rows[south * SIDE..].iter_mut().zip(bits.into_iter().flatten()) {
                *row |= u64::from(bits) << (east * SIDE);
            }
        }
        Surroundings(rows)
    }
}

/// Corners count from that of the middle stack.
#[derive(PartialEq)]
pub(crate) struct Surroundings([u64; 3 * SIDE]);

impl Surroundings {
    pub fn is_blank(&self) -> bool {
        self.0 == [0; 3 * SIDE]
    }

    pub fn is_disturbed(&self, [x, z]: [usize; 2]) -> bool {
        self.0[SIDE + z] >> (SIDE + x) & 1 == 1
    }

    /// The share of the corners within `reach` along each axis that are disturbed.
    pub fn share_within(&self, [x, z]: [usize; 2], reach: usize) -> f32 {
        let (side, first) = (2 * reach + 1, SIDE - reach);
        let rows = self.0[first + z..][..side].iter();
        let count: u32 =
            rows.map(|row| (row >> (first + x) & ((1 << side) - 1)).count_ones()).sum();
        count as f32 / (side * side) as f32
    }
}

/// The cells of a tile and its apron that a volume draws in place of the heightfield.
#[derive(Clone, PartialEq)]
pub(crate) struct Cuts([u64; PAIRS]);

impl Default for Cuts {
    fn default() -> Self {
        Self([0; PAIRS])
    }
}

impl Cuts {
    /// A cell is `2^shift` voxels wide.
    pub fn new(openings: &Openings, tile: TileKey, shift: u32) -> Self {
        // Vertices on the rim slide to the corners of cells. A row of whole voxels inside keeps those
        // triangles from folding over.
        let (margin, mut cuts) = (i64::from(shift > 0), Self::default());
        let (first, all) =
            (tile.rect().min.map(|c| c / 2 - 1), Rect { min: [0; 2], max: [PAIRS as i64 - 1; 2] });
        for (&place, bits) in &openings.0 {
            let Rect { min, max } = BrickKey::new(place, 0).rect();
            for corner in
                places(Rect { min, max: max.map(|c| c - 1) }).filter(|&own| is_set(bits, own))
            {
                let [min, max] = [-1 - margin, margin]
                    .map(|step| [0, 1].map(|i| ((corner[i] + step) >> (shift + 1)) - first[i]));
                for [x, z] in (Rect { min, max }).shared(&all).into_iter().flat_map(places) {
                    cuts.0[z as usize] |= 1 << x;
                }
            }
        }
        cuts
    }

    /// Cells count from the tile's corner, and reach two into its apron.
    #[inline]
    pub fn has(&self, [x, z]: [i64; 2]) -> bool {
        self.0[((z >> 1) + 1) as usize] >> ((x >> 1) + 1) & 1 == 1
    }

    /// For each row of squares of two cells in the tile itself, a bit for each that is cut.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.0[1..PAIRS - 1].iter().map(|row| (row >> 1) as u32)
    }

    /// The samples of each such square of `tile`.
    pub fn squares(&self, tile: TileKey) -> impl Iterator<Item = Rect> {
        let corner = tile.rect().min;
        (0..).zip(self.rows()).flat_map(move |(z, row)| {
            (0..if row == 0 { 0 } else { 32 }).filter(move |x| row >> x & 1 == 1).map(move |x| {
                let min = [corner[0] + 2 * x, corner[1] + 2 * z];
                Rect { min, max: min.map(|c| c + 2) }
            })
        })
    }
}
