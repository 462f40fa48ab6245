//! The 4-connected parts of a bit tile, found a row at a time.

use super::bits::{BIT_SIDE, BitTile};

/// The runs of `within` that hold a bit of `seeds`.
#[inline]
fn whole_runs(seeds: u64, within: u64) -> u64 {
    // Adding a seed carries to the top of its run.
    let mut filled = (within.wrapping_add(seeds) ^ within) & within | seeds;
    if filled >> 1 & within & !filled == 0 {
        return filled;
    }
    // Kogge-Stone: each round doubles the reach towards the low bits.
    let mut open = within;
    for shift in [1, 2, 4, 8, 16, 32] {
        filled |= filled >> shift & open;
        open &= open >> shift;
    }
    filled
}

impl BitTile {
    /// The set cells that connect to one of `seeds`.
    #[inline]
    pub fn flood(&self, seeds: &Self) -> Self {
        let mut filled = self & seeds;
        let pending = filled.rows();
        self.spread(&mut filled, pending);
        filled
    }

    /// `pending` has the rows of `filled` that gained cells and have not passed them on.
    fn spread(&self, filled: &mut Self, mut pending: u64) {
        while pending != 0 {
            let y = pending.trailing_zeros() as usize;
            pending &= pending - 1;
            let row = whole_runs(filled.0[y], self.0[y]);
            filled.0[y] = row;
            for next in [y.wrapping_sub(1), y + 1] {
                if next < BIT_SIDE && row & self.0[next] & !filled.0[next] != 0 {
                    filled.0[next] |= row & self.0[next];
                    pending |= 1 << next;
                }
            }
        }
    }

    /// Each connected part with its first cell, in the order of those cells.
    pub fn parts(&self) -> impl Iterator<Item = ([usize; 2], Self)> + use<> {
        let (mut rest, mut y) = (self.clone(), 0);
        std::iter::from_fn(move || {
            y += rest.0[y..].iter().position(|&row| row != 0)?;
            let x = rest.0[y].trailing_zeros() as usize;
            let mut part = Self::EMPTY;
            part.0[y] = 1 << x;
            rest.spread(&mut part, 1 << y);
            rest = rest.without(&part);
            Some(([x, y], part))
        })
    }
}
