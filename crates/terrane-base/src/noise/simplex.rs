//! Perlin's simplex noise ("Noise Hardware", 2001): gradients on a lattice of triangles.

use fearless_simd::prelude::*;

use super::hash::{self, GRADIENT_SCALE};
use super::phase::{Octave, Phases, carry, fixed_step};
use crate::grid::Grid;

/// (√3 − 1) / 2, from the plane to the skewed lattice.
const SKEW: f64 = 0.366_025_403_784_438_6;
/// (3 − √3) / 6, back again.
const UNSKEW: f32 = 0.211_324_87;
/// Triangles are smaller than squares; this gives hills as wide as Perlin's at one wavelength.
pub(super) const FREQUENCY_SCALE: f64 = 0.6;
/// Gives the same spread of values as Perlin's.
pub(super) const UNIT: f32 = 92.0 * GRADIENT_SCALE;

/// What each column and each row adds to the two skewed coordinates.
#[derive(Default)]
pub(super) struct Tables {
    columns: [Phases; 2],
    rows: [Phases; 2],
}

/// Writes the sum of `octaves` at the samples of `grid`, each moved by its `shifts` if given.
#[inline(always)]
pub(super) fn at_points<S: Simd>(
    simd: S,
    octaves: &[Octave],
    grid: Grid,
    shifts: Option<[&[f32]; 2]>,
    tables: &mut Tables,
    out: &mut [f32],
) {
    let (lanes, pitch) = (S::f32s::LEN, grid.pitch());
    out.fill(0.0);
    for octave in octaves {
        let frequency = octave.frequency * FREQUENCY_SCALE;
        let (own, cross) = (frequency * (1.0 + SKEW), frequency * SKEW);
        for (axis, [per_x, per_z]) in [[own, cross], [cross, own]].into_iter().enumerate() {
            tables.columns[axis].prepare(1, pitch);
            tables.columns[axis].set(0, grid.xs, fixed_step(per_x), octave.offset[axis]);
            tables.rows[axis].prepare(1, grid.zs.len());
            tables.rows[axis].set(0, grid.zs, fixed_step(per_z), 0);
        }
        for (row, out) in out.chunks_exact_mut(pitch).enumerate() {
            for (vector, out) in out.chunks_exact_mut(lanes).enumerate() {
                let (cell_u, u) = tables.columns[0].load(simd, vector * lanes);
                let (cell_v, v) = tables.columns[1].load(simd, vector * lanes);
                let mut u = u + tables.rows[0].fractions[row];
                let mut v = v + tables.rows[1].fractions[row];
                if let Some([x, z]) = shifts {
                    let at = row * pitch + vector * lanes;
                    let x = S::f32s::from_slice(simd, &x[at..at + lanes]);
                    let z = S::f32s::from_slice(simd, &z[at..at + lanes]);
                    u += x * own as f32 + z * cross as f32;
                    v += x * cross as f32 + z * own as f32;
                }
                let u = carry::<S>(cell_u + tables.rows[0].cells[row], u);
                let v = carry::<S>(cell_v + tables.rows[1].cells[row], v);
                let value = in_cell(simd, u, v) * (octave.amplitude * UNIT);
                (S::f32s::from_slice(simd, out) + value).store_slice(out);
            }
        }
    }
}

#[inline(always)]
fn in_cell<S: Simd>(
    simd: S,
    (cell_u, u): (S::u32s, S::f32s),
    (cell_v, v): (S::u32s, S::f32s),
) -> S::f32s {
    let columns = hash::line_pair::<S>(cell_u, 0);
    let rows = hash::line_pair::<S>(cell_v, 1);
    let back = (u + v) * UNSKEW;
    let (x, z) = (u - back, v - back);
    let eastern = u.simd_gt(v);
    let (moved, kept) = (S::f32s::splat(simd, UNSKEW - 1.0), S::f32s::splat(simd, UNSKEW));
    let middle = corner::<S>(
        [eastern.select(columns[1], columns[0]), eastern.select(rows[0], rows[1])],
        x + eastern.select(moved, kept),
        z + eastern.select(kept, moved),
    );
    let across = 2.0 * UNSKEW - 1.0;
    corner::<S>([columns[0], rows[0]], x, z)
        + middle
        + corner::<S>([columns[1], rows[1]], x + across, z + across)
}

#[inline(always)]
fn corner<S: Simd>([column, row]: [S::u32s; 2], x: S::f32s, z: S::f32s) -> S::f32s {
    let gradient = hash::gradient::<S>(column, row);
    let falloff = (x * x + z * z - 0.5).min(0.0);
    let squared = falloff * falloff;
    squared * squared * (gradient[0] * x + gradient[1] * z)
}
