//! Hashes that shape worlds. Their bits belong to the generator version.

use fearless_simd::prelude::*;

/// Odd multipliers that spread cell numbers along x and z.
pub(super) const AXIS_MULTIPLIERS: [u32; 2] = [0x9E37_79B1, 0x7A64_6E4D];

/// Scales a gradient's components, as `gradient` gives them, to between -1 and 1.
pub(super) const GRADIENT_SCALE: f32 = 1.0 / 2_147_483_648.0;

/// The hashes of the lattice lines on either side of `cell` along one axis.
#[inline(always)]
pub(super) fn line_pair<S: Simd>(cell: S::u32s, axis: usize) -> [S::u32s; 2] {
    let near = cell * AXIS_MULTIPLIERS[axis];
    let far = near + AXIS_MULTIPLIERS[axis];
    [near ^ (near >> 16), far ^ (far >> 16)]
}

/// The hash of the lattice line before `cell`, as `line_pair` gives it.
#[inline(always)]
pub(super) fn line(cell: u32, axis: usize) -> u32 {
    let spread = cell.wrapping_mul(AXIS_MULTIPLIERS[axis]);
    spread ^ (spread >> 16)
}

/// The gradient where two lattice lines cross, from the top two bytes of their product.
/// It is uniform over a square, which needs no table and is as even as a circle of gradients.
#[inline(always)]
pub(super) fn gradient<S: Simd>(column: S::u32s, row: S::u32s) -> [S::f32s; 2] {
    let hash: S::i32s = (column * row).bitcast();
    [hash.to_float(), (hash << 8).to_float()]
}

/// A stream of independent seeds, derived by number or by name.
#[derive(Clone, Copy, Debug)]
pub struct Seed(pub u64);

impl Seed {
    /// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
    #[inline]
    pub fn with(self, value: u64) -> Self {
        let mut bits = (self.0.rotate_left(23) ^ value).wrapping_add(0x9E37_79B9_7F4A_7C15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self(bits ^ (bits >> 31))
    }

    #[inline]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.with(name.len() as u64), |seed, byte| seed.with(byte.into()))
    }

    /// Two uniform numbers, each above 0 and below 1.
    #[inline]
    pub fn unit_pair(self) -> [f64; 2] {
        [self.0 >> 32, self.0 & 0xFFFF_FFFF].map(|bits| (bits as f64 + 0.5) / 4_294_967_296.0)
    }
}
