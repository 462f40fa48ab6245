//! Normals and colours, filtered to the stride of the grid that they are seen at.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use terrane_base::grid::{Grid, Plane, Weights};
use terrane_base::jobs::vectorised;

use super::palette::Palette;
use super::{Field, FieldScratch, Samples};

/// Patches narrower than this many samples would speckle, so they are left out.
pub(super) const NARROWEST_PATCH: f64 = 3.0;

/// How the samples of a grid look. Its outermost rows and columns are an apron, and hold no result.
#[derive(Default)]
pub struct Shading {
    /// Unit normals, as x, y and z.
    pub normals: [Plane; 3],
    /// sRGB with full alpha, as little-endian bytes.
    pub colours: Vec<u32>,
    /// By the number of each material, in place of a biome's.
    pub materials: Weights,
    channels: [Plane; 3],
    column_scales: Vec<f32>,
}

impl Field {
    /// Shades `samples`, which are nominally `stride` steps apart. `apron` rows at the top and at
    /// the bottom, at least one, are only read.
    pub fn shade(
        &self,
        grid: Grid,
        stride: i64,
        apron: usize,
        samples: &Samples,
        scratch: &mut FieldScratch,
        out: &mut Shading,
    ) {
        let (level, rows) = (self.level, apron..grid.zs.len() - apron);
        dispatch!(level, simd => out.find_normals(simd, grid, rows.clone(), self.spacing, &samples.heights));
        out.repeat_clamped_normals(grid);
        let span = rows.start * grid.pitch()..rows.end * grid.pitch();
        if self.materials.shows_biomes() {
            let patches = scratch.layer.sized(grid.len());
            self.patches.fill_down_to(
                NARROWEST_PATCH * stride as f64,
                level,
                grid.rows(rows),
                &mut scratch.noise,
                &mut patches[span.clone()],
            );
            self.paint_biomes(grid, span.clone(), samples, patches, out);
        }
        let blur = (stride as f64 * self.spacing) as f32;
        out.materials.reset(grid.len());
        if self.materials.list.is_empty() {
            self.pave(grid, blur, &mut scratch.near, &mut out.colours);
        } else {
            self.lay_materials((grid, stride, span), samples, scratch, out);
        }
        if let Some(drainage) = self.drainage.as_ref().filter(|_| stride > 1) {
            drainage.tint(
                (level, grid),
                blur,
                self.water_colour.0,
                &mut scratch.near,
                &mut out.colours,
            );
        }
        self.rasters.paint(grid, stride, &samples.heights, &mut out.colours);
    }

    /// Only the samples in `span` need a colour.
    fn paint_biomes(
        &self,
        grid: Grid,
        span: Range<usize>,
        samples: &Samples,
        patches: &[f32],
        out: &mut Shading,
    ) {
        let level = self.level;
        out.colours.resize(grid.len(), 0);
        let Shading { normals: [_, up, _], colours, channels, .. } = out;
        let ground = [&*samples.heights, &**up, patches];
        if let Some(biome) = samples.weights.sole() {
            let (ground, colours) = (ground.map(|plane| &plane[span.clone()]), &mut colours[span]);
            return vectorised!(level, paint_alone(self.biomes[biome].palette, ground, colours));
        }
        let [red, green, blue] = channels.each_mut().map(|plane| plane.filled(grid.len(), 0.0));
        for (biome, rows, weights) in samples.weights.reaches() {
            let span = rows.start * grid.pitch()..rows.end * grid.pitch();
            let (palette, ground) =
                (self.biomes[biome].palette, ground.map(|plane| &plane[span.clone()]));
            let sums = [&mut red[span.clone()], &mut green[span.clone()], &mut blue[span.clone()]];
            vectorised!(level, paint_weighted(palette, ground, &weights[span], sums));
        }
        vectorised!(level, {
            for (((out, &red), &green), &blue) in
                colours.iter_mut().zip(&*red).zip(&*green).zip(&*blue)
            {
                *out = pack([red, green, blue]);
            }
        });
    }
}

impl Shading {
    /// Central differences, which are one-sided where the grid is clamped to a border.
    #[inline(always)]
    fn find_normals<S: Simd>(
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

#[inline(always)]
fn paint_alone(palette: Palette, [heights, ups, patches]: [&[f32]; 3], out: &mut [u32]) {
    for (((out, &height), &up), &patch) in out.iter_mut().zip(heights).zip(ups).zip(patches) {
        *out = pack(palette.colour(height, up, patch));
    }
}

#[inline(always)]
fn paint_weighted(
    palette: Palette,
    [heights, ups, patches]: [&[f32]; 3],
    weights: &[f32],
    sums: [&mut [f32]; 3],
) {
    let [reds, greens, blues] = sums;
    let inputs = heights.iter().zip(ups).zip(patches).zip(weights);
    for (((red, green), blue), (((&height, &up), &patch), weight)) in
        reds.iter_mut().zip(greens).zip(blues).zip(inputs)
    {
        let colour = palette.colour(height, up, patch);
        *red += colour[0] * weight;
        *green += colour[1] * weight;
        *blue += colour[2] * weight;
    }
}

/// A packed colour, moved a `share` of the way to another.
pub(super) fn tinted(packed: u32, colour: [u8; 3], share: f32) -> u32 {
    let under = packed.to_le_bytes();
    pack([0, 1, 2].map(|i| super::ramp::mix(under[i].into(), colour[i].into(), share)))
}

#[inline(always)]
pub(super) fn pack([red, green, blue]: [f32; 3]) -> u32 {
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
