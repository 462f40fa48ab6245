//! Normals, and packed colours.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use terrane_base::grid::{Grid, Plane, Weights};

/// How the samples of a grid look. Its outermost rows and columns are an apron, and hold no result.
#[derive(Default)]
pub struct Shading {
    /// Unit normals, as x, y and z.
    pub normals: [Plane; 3],
    /// sRGB with full alpha, as little-endian bytes.
    pub colours: Vec<u32>,
    /// By the number of each material, in place of a biome's.
    pub materials: Weights,
    column_scales: Vec<f32>,
}

impl Shading {
    pub fn find_normals(
        &mut self,
        simd: Level,
        grid: Grid,
        rows: Range<usize>,
        spacing: f64,
        heights: &[f32],
    ) {
        dispatch!(simd, simd => self.differentiate(simd, grid, rows, spacing, heights));
        self.repeat_clamped_normals(grid);
    }

    /// Central differences, which are one-sided where the grid is clamped to a border.
    #[inline(always)]
    fn differentiate<S: Simd>(
        &mut self,
        simd: S,
        grid: Grid,
        rows: Range<usize>,
        spacing: f64,
        heights: &[f32],
    ) {
        let pitch = grid.pitch();
        let scale = |around: &[i64]| 1.0 / ((around[2] - around[0]).max(1) as f32 * spacing as f32);
        self.column_scales.clear();
        self.column_scales.push(0.0);
        self.column_scales.extend(grid.xs.windows(3).map(scale));
        self.column_scales.push(0.0);
        let [xs, ys, zs] = self.normals.each_mut().map(|plane| plane.sized(grid.len()));
        for row in rows {
            let (start, row_scale) = (row * pitch, scale(&grid.zs[row - 1..]));
            let lanes = S::f32s::LEN;
            let line = |from: usize| heights[from..from + pitch].chunks_exact(lanes);
            let across =
                line(start - 1).zip(line(start + 1)).zip(self.column_scales.chunks_exact(lanes));
            let inputs = across.zip(line(start - pitch).zip(line(start + pitch)));
            let outputs =
                xs[start..].chunks_exact_mut(lanes).zip(ys[start..].chunks_exact_mut(lanes));
            let outputs = outputs.zip(zs[start..].chunks_exact_mut(lanes));
            for (((x, y), z), (((west, east), scale), (north, south))) in outputs.zip(inputs) {
                let fall_x = S::f32s::from_slice(simd, west) - S::f32s::from_slice(simd, east);
                let fall_z = S::f32s::from_slice(simd, north) - S::f32s::from_slice(simd, south);
                let (fall_x, fall_z) =
                    (fall_x * S::f32s::from_slice(simd, scale), fall_z * row_scale);
                let up =
                    S::f32s::splat(simd, 1.0) / (fall_x * fall_x + fall_z * fall_z + 1.0).sqrt();
                (fall_x * up).store_slice(x);
                up.store_slice(y);
                (fall_z * up).store_slice(z);
            }
        }
    }

    /// Samples that are clamped onto a border sample take its normal.
    fn repeat_clamped_normals(&mut self, grid: Grid) {
        let (pitch, rows) = (grid.pitch(), grid.zs.len());
        let [west, east] = distinct_ends(grid.xs);
        let [north, south] = distinct_ends(grid.zs);
        for plane in &mut self.normals {
            // Runs of repeats that only pad the grid follow an apron column, and need nothing.
            if west > 0 || east + 1 < grid.width {
                for row in plane.chunks_exact_mut(pitch) {
                    let (first, last) = (row[west], row[east]);
                    row[..west].fill(first);
                    row[east..].fill(last);
                }
            }
            for row in (0..north).chain(south + 1..rows) {
                let source = row.clamp(north, south) * pitch;
                plane.copy_within(source..source + pitch, row * pitch);
            }
        }
    }
}

/// The last of the leading repeats, and the first of the trailing ones.
fn distinct_ends(coordinates: &[i64]) -> [usize; 2] {
    let (first, last) = (coordinates[0], coordinates[coordinates.len() - 1]);
    let start = coordinates.partition_point(|&c| c == first) - 1;
    [start, coordinates.partition_point(|&c| c < last).max(start)]
}

/// A packed colour, moved a `share` of the way to another.
pub(crate) fn tinted(packed: u32, colour: [u8; 3], share: f32) -> u32 {
    let under = packed.to_le_bytes();
    pack([0, 1, 2].map(|i| super::ramp::mix(under[i].into(), colour[i].into(), share)))
}

#[inline(always)]
pub(crate) fn pack([red, green, blue]: [f32; 3]) -> u32 {
    // The exponents are shifted out, or hidden by the alpha.
    rounded(red) | rounded(green) << 8 | rounded(blue) << 16 | 0xFF00_0000
}

/// Adding 2^23 leaves a value from 0 to 255 rounded in the low byte, and unlike `as` vectorises.
#[inline(always)]
fn rounded(value: f32) -> u32 {
    (value + 8_388_608.0).to_bits()
}

#[inline(always)]
pub fn nearest_byte(value: f32) -> u8 {
    rounded(value) as u8
}
