//! Squares of 64 × 64 bits, worked on a row at a time.

use std::ops::{BitAnd, BitOr, Not};

/// Cells along each side of a [`BitTile`].
pub const BIT_SIDE: usize = 64;

/// One step towards each side of a cell, with y down: up, left, down, right. The side opposite
/// `side` is `side ^ 2`.
pub const SIDES: [[i32; 2]; 4] = [[0, -1], [-1, 0], [0, 1], [1, 0]];

/// Bit x of word y is cell (x, y).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitTile(pub [u64; BIT_SIDE]);

static NONE_SET: BitTile = BitTile::EMPTY;
static ALL_SET: BitTile = BitTile::FULL;

/// The bits from `start` up to but not including `end`, each clamped to the word.
#[inline]
pub fn span(start: i64, end: i64) -> u64 {
    let from = |bit: i64| u64::MAX.checked_shl(bit.clamp(0, 64) as u32).unwrap_or(0);
    from(start) & !from(end)
}

/// The positions of the set bits, rising.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The runs of set bits, rising.
#[inline]
pub fn runs(mut word: u64) -> impl Iterator<Item = std::ops::Range<usize>> {
    std::iter::from_fn(move || {
        let start = (word != 0).then(|| word.trailing_zeros())?;
        let end = start + (word >> start).trailing_ones();
        word &= word.wrapping_add(1 << start);
        Some(start as usize..end as usize)
    })
}

impl BitTile {
    pub const EMPTY: Self = Self([0; BIT_SIDE]);
    pub const FULL: Self = Self([u64::MAX; BIT_SIDE]);

    #[inline]
    pub fn from_rows(row: impl FnMut(usize) -> u64) -> Self {
        Self(std::array::from_fn(row))
    }

    #[inline]
    pub fn from_cells(mut is_set: impl FnMut(usize, usize) -> bool) -> Self {
        Self::from_rows(|y| (0..BIT_SIDE).fold(0, |row, x| row | u64::from(is_set(x, y)) << x))
    }

    /// The cells from `min` up to but not including `max`, clipped to the tile.
    #[inline]
    pub fn rectangle(min: [i64; 2], max: [i64; 2]) -> Self {
        let row = span(min[0], max[0]);
        Self::from_rows(|y| if (min[1]..max[1]).contains(&(y as i64)) { row } else { 0 })
    }

    #[inline]
    pub fn single([x, y]: [usize; 2]) -> Self {
        Self::from_rows(|row| u64::from(row == y) << x)
    }

    #[inline]
    pub fn get(&self, [x, y]: [usize; 2]) -> bool {
        self.0[y] >> x & 1 == 1
    }

    /// The columns that have a set cell.
    #[inline]
    pub fn columns(&self) -> u64 {
        self.0.iter().fold(0, |any, row| any | row)
    }

    /// The rows that have a set cell.
    #[inline]
    pub fn rows(&self) -> u64 {
        self.0.iter().rev().fold(0, |any, &row| any << 1 | u64::from(row != 0))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.columns() == 0
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.0.iter().fold(u64::MAX, |all, row| all & row) == u64::MAX
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    #[inline]
    pub fn without(&self, other: &Self) -> Self {
        Self::from_rows(|y| self.0[y] & !other.0[y])
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |any, (a, b)| any | a & b) != 0
    }

    /// The set cells, row by row.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = [usize; 2]> + '_ {
        self.0.iter().enumerate().flat_map(|(y, &row)| ones(row).map(move |x| [x, y]))
    }

    /// The cells along one of the [`SIDES`], by rising x or y.
    #[inline]
    pub fn edge(&self, side: usize) -> u64 {
        match side {
            0 => self.0[0],
            1 => self.0.iter().rev().fold(0, |edge, row| edge << 1 | row & 1),
            2 => self.0[BIT_SIDE - 1],
            _ => self.0.iter().fold(0, |edge, row| edge >> 1 | row & 1 << 63),
        }
    }

    #[inline]
    pub fn edges(&self) -> [u64; 4] {
        [self.edge(0), self.edge(1), self.edge(2), self.edge(3)]
    }

    /// The tile that has only `cells` along one side.
    #[inline]
    pub fn from_edge(side: usize, cells: u64) -> Self {
        Self::from_rows(|y| match (side, y) {
            (0, 0) | (2, 63) => cells,
            (1, _) => cells >> y & 1,
            (3, _) => cells >> y << 63,
            _ => 0,
        })
    }

    /// The cells whose neighbour towards `side` is set. `beyond` is the row or column just past
    /// that side.
    #[inline]
    pub fn beside(&self, side: usize, beyond: u64) -> Self {
        let rows = &self.0;
        match side {
            0 => Self::from_rows(|y| if y == 0 { beyond } else { rows[y - 1] }),
            1 => Self::from_rows(|y| rows[y] << 1 | beyond >> y & 1),
            2 => Self::from_rows(|y| if y == 63 { beyond } else { rows[y + 1] }),
            _ => Self::from_rows(|y| rows[y] >> 1 | beyond >> y << 63),
        }
    }
}

impl BitAnd for &BitTile {
    type Output = BitTile;

    #[inline]
    fn bitand(self, other: Self) -> BitTile {
        BitTile::from_rows(|y| self.0[y] & other.0[y])
    }
}

impl BitOr for &BitTile {
    type Output = BitTile;

    #[inline]
    fn bitor(self, other: Self) -> BitTile {
        BitTile::from_rows(|y| self.0[y] | other.0[y])
    }
}

impl Not for &BitTile {
    type Output = BitTile;

    #[inline]
    fn not(self) -> BitTile {
        BitTile::from_rows(|y| !self.0[y])
    }
}

/// A [`BitTile`] that takes no memory while it is uniform.
#[derive(Clone, Debug, Default)]
pub enum Bits {
    #[default]
    Empty,
    Full,
    /// May have become uniform since the last [`Bits::compact`].
    Mixed(Box<BitTile>),
}

impl Bits {
    #[inline]
    pub fn get(&self) -> &BitTile {
        match self {
            Self::Empty => &NONE_SET,
            Self::Full => &ALL_SET,
            Self::Mixed(bits) => bits,
        }
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut BitTile {
        if !matches!(self, Self::Mixed(_)) {
            *self = Self::Mixed(Box::new(self.get().clone()));
        }
        match self {
            Self::Mixed(bits) => bits,
            _ => unreachable!("just made mixed"),
        }
    }

    /// Exact only after [`Bits::compact`].
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    #[inline]
    pub fn add(&mut self, cells: &BitTile) {
        self.get_mut().0.iter_mut().zip(&cells.0).for_each(|(row, cells)| *row |= cells);
    }

    #[inline]
    pub fn remove(&mut self, cells: &BitTile) {
        if !self.is_empty() {
            self.get_mut().0.iter_mut().zip(&cells.0).for_each(|(row, cells)| *row &= !cells);
        }
    }

    #[inline]
    pub fn compact(&mut self) {
        match self {
            Self::Mixed(bits) if bits.is_empty() => *self = Self::Empty,
            Self::Mixed(bits) if bits.is_full() => *self = Self::Full,
            _ => {}
        }
    }

    /// Bytes held outside the value itself.
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        if matches!(self, Self::Mixed(_)) { size_of::<BitTile>() } else { 0 }
    }
}
