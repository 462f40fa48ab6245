//! Addresses in the quadtree of tiles.

use super::Rect;

/// Cells along the side of a tile, at every level.
pub const TILE_CELLS: usize = 64;
/// Samples along the side of a tile. The last row and column are shared with its neighbours.
pub const TILE_SIDE: usize = TILE_CELLS + 1;

/// A tile whose samples are `2^level` lattice steps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileKey {
    pub level: u8,
    pub z: i64,
    pub x: i64,
}

impl TileKey {
    /// The tile whose cells include the one south-east of `sample`.
    #[inline]
    pub fn containing(sample: [i64; 2], level: u8) -> Self {
        let [x, z] = sample.map(|c| c.div_euclid(Self::span_at(level)));
        Self { level, x, z }
    }

    /// Every tile of `level` that holds a cell of `rect`, row by row.
    #[inline]
    pub fn covering(rect: &Rect, level: u8) -> impl Iterator<Item = Self> + use<> {
        let first = Self::containing(rect.min, level);
        let last = Self::containing(rect.max.map(|c| c - 1), level);
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Self { level, x, z }))
    }

    /// Lattice steps along the side of a tile at `level`.
    #[inline]
    pub fn span_at(level: u8) -> i64 {
        (TILE_CELLS as i64) << level
    }

    /// Lattice steps between its samples.
    #[inline]
    pub fn stride(&self) -> i64 {
        1 << self.level
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        let span = Self::span_at(self.level);
        let min = [self.x * span, self.z * span];
        Rect { min, max: min.map(|c| c + span) }
    }

    #[inline]
    pub fn offset(&self, east: i64, south: i64) -> Self {
        Self { level: self.level, x: self.x + east, z: self.z + south }
    }

    #[inline]
    pub fn parent(&self) -> Self {
        Self { level: self.level + 1, x: self.x >> 1, z: self.z >> 1 }
    }

    /// North-west, north-east, south-west, south-east. The level must be above zero.
    #[inline]
    pub fn children(&self) -> [Self; 4] {
        Self { level: self.level - 1, x: self.x * 2, z: self.z * 2 }.block()
    }

    /// This tile and those east, south and south-east of it, in the order of `children`.
    #[inline]
    pub fn block(&self) -> [Self; 4] {
        [*self, self.offset(1, 0), self.offset(0, 1), self.offset(1, 1)]
    }
}
