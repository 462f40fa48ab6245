//! Cheap smooth functions of a position. They work in fixed point, so they are exact at any distance.

/// Units to a metre.
const UNITS: f64 = 256.0;

/// A position in 256ths of a metre.
pub(super) type Fixed = [i64; 3];

#[inline(always)]
pub(super) fn fixed(position: [f64; 3]) -> Fixed {
    position.map(|c| (c * UNITS) as i64)
}

#[inline(always)]
pub(super) fn shifted(c: i64, metres: f32) -> i64 {
    c.wrapping_add((metres * UNITS as f32) as i64)
}

/// What a coordinate is multiplied by, to count periods of this many metres in 32.32 fixed point.
pub(super) const fn rate(metres: f64) -> i64 {
    ((1_u64 << 32) as f64 / UNITS / metres) as i64
}

/// The number of a period, and the place in it from 0 to 1.
#[inline(always)]
pub(super) fn split(phase: i64) -> (u64, f32) {
    (phase as u64 >> 32, (phase as u32 >> 8) as i32 as f32 / (1 << 24) as f32)
}

/// Nearly a sine, from -1 to 1.
#[inline(always)]
fn wave(phase: i64) -> f32 {
    let t = phase as i32 as f32 / (1_u32 << 31) as f32;
    4.0 * t * (1.0 - t.abs())
}

/// A plane wave, with these wavelengths in metres along two axes.
macro_rules! ripple {
    ($a:expr, $b:expr, $along_a:literal, $along_b:literal) => {
        wave(
            ($a.wrapping_mul(const { rate($along_a) }))
                .wrapping_add($b.wrapping_mul(const { rate($along_b) })),
        )
    };
}

/// How beds rise and fall over the map, from -1 to 1.
#[inline(always)]
pub(super) fn swell([x, _, z]: Fixed) -> f32 {
    0.5 * ripple!(x, z, 131.0, 97.3)
        + 0.33 * ripple!(x, z, 47.9, -71.1)
        + 0.12 * ripple!(x, z, 37.3, 19.7)
        + 0.05 * ripple!(x, z, -8.3, 13.9)
}

/// Bends straight lines by a few metres. It is three shears, so it keeps every volume.
#[inline(always)]
pub(super) fn bent([x, y, z]: Fixed) -> Fixed {
    let y = shifted(y, 5.0 * ripple!(x, z, 83.0, 61.7) + 1.1 * ripple!(x, z, -19.3, 23.9));
    let x = shifted(x, 3.6 * ripple!(y, z, 71.3, 43.1) + 0.5 * ripple!(y, z, -13.1, 11.3));
    let z = shifted(z, 3.6 * ripple!(x, y, 47.3, -67.9) + 0.5 * ripple!(x, y, 12.1, 14.9));
    [x, y, z]
}

/// All 64 bits are fit to use.
#[inline(always)]
pub(super) fn hash(seed: u64, [x, y, z]: [u64; 3]) -> u64 {
    let sum = (x.wrapping_mul(0x9e37_79b9_7f4a_7c15))
        .wrapping_add(y.wrapping_mul(0xc2b2_ae3d_27d4_eb4f))
        .wrapping_add(z.wrapping_mul(0x1656_67b1_9e37_79f9))
        ^ seed;
    let mixed = (sum ^ sum >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 32
}

/// One byte of a hash, from -1 to 1.
#[inline(always)]
pub(super) fn signed(hash: u64, byte: u32) -> f32 {
    (f32::from((hash >> (8 * byte)) as u8) - 127.5) / 127.5
}

#[inline(always)]
fn blend(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * (t * t * (3.0 - 2.0 * t))
}

/// Value noise along a line, from -1 to 1.
#[inline(always)]
pub(super) fn bands(seed: u64, phase: i64) -> f32 {
    let (cell, t) = split(phase);
    let at = |cell: u64| signed(hash(seed, [cell & 0xffff_ffff, 0, 0]), 7);
    blend(at(cell), at(cell + 1), t)
}

/// Value noise in space, from -1 to 1.
#[inline(always)]
pub(super) fn patches(seed: u64, position: Fixed, rate: i64) -> f32 {
    let [(x, u), (y, v), (z, w)] = position.map(|c| split(c.wrapping_mul(rate)));
    let at = |i: u64, j: u64, k: u64| {
        signed(hash(seed, [x + i, y + j, z + k].map(|c| c & 0xffff_ffff)), 7)
    };
    let line = |j, k| blend(at(0, j, k), at(1, j, k), u);
    blend(blend(line(0, 0), line(1, 0), v), blend(line(0, 1), line(1, 1), v), w)
}
