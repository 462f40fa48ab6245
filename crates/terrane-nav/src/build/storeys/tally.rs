//! Three winding numbers in one integer, so that one triangulation can carry them all.

use std::ops::{Add, Neg};

use crate::build::triangulation::Winding;

/// The lowest bits count the outlines that block every storey. The next hold the logarithm of the ground's
/// cost. The rest only keep an edge from being flipped, and may overflow.
const BLOCKED_BITS: u32 = 22;
const COST_BITS: u32 = 22;
/// Steps of cost in a doubling.
const OCTAVE: f64 = 1024.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::build) struct Tally(i64);

impl Tally {
    /// For an edge that counts as nothing.
    pub const EDGE: Self = Self(1 << (BLOCKED_BITS + COST_BITS));

    /// `factor` is finite.
    pub fn of_factor(factor: f64) -> Self {
        Self(((libm::log2(factor) * OCTAVE).round() as i64) << BLOCKED_BITS)
    }

    fn blockers(self) -> i64 {
        self.0 << (64 - BLOCKED_BITS) >> (64 - BLOCKED_BITS)
    }

    pub fn is_blocked(self) -> bool {
        self.blockers() != 0
    }

    pub fn factor(self) -> f64 {
        let rest = self.0.wrapping_sub(self.blockers()) << (64 - BLOCKED_BITS - COST_BITS);
        libm::exp2((rest >> (64 - COST_BITS)) as f64 / OCTAVE)
    }

    pub fn is_dearer_than(self, other: Self) -> bool {
        self.0 > other.0
    }
}

impl Winding for Tally {
    const ONE: Self = Self(1);
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Neg for Tally {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}
