//! Biome weights: a Voronoi diagram, warped by noise, with softened borders.
//!
//! A centre's weight is the product, over all other centres, of a smooth step across their bisector.
//! No "nearest centre" is ever chosen, so there is no crease where the nearest changes.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use terrane_base::grid::{Grid, Plane, Rect, Weights, extremes};
use terrane_base::jobs::{lanes, vectorised};
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{NoiseScratch, Spectrum, Warp};
use terrane_recipe::{Biome, Recipe};

use super::cells::{Altitude, Cells};
use super::climate::Climate;
use super::survey::{Border, Region, Span, Survey};
use crate::generator::NearBiome;
use crate::kernels::ramp::{greater, lesser};

/// Rows of a block whose weights are worked out side by side.
const ROWS: usize = 4;
/// The widest vector.
const MOST_LANES: usize = 16;

/// Working memory, reused between calls.
#[derive(Default)]
pub(super) struct BiomeScratch {
    noise: NoiseScratch,
    around: Surroundings,
    /// Of the block in hand.
    own: Survey,
    /// For one vector of columns, row by row: the shifts along x and z, and each biome's weight.
    strips: [Plane; 3],
}

/// The survey of a box around some samples.
#[derive(Default)]
struct Surroundings {
    survey: Survey,
    /// The number of its map, and its box if that is small. The next samples are then often inside.
    kept_for: Option<(u64, Span)>,
}

/// Samples that are close enough to share their centres.
struct Block<'a> {
    grid: Grid<'a>,
    shifts: [&'a [f32]; 2],
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Block<'_> {
    /// Cuts it into blocks that are at most `span` steps across, and where it can on multiples of some
    /// columns and rows. With `fill` it always cuts on those, even if a part is then wider.
    fn parts(
        &self,
        span: f64,
        [across, down]: [usize; 2],
        fill: bool,
    ) -> impl Iterator<Item = Self> {
        runs(self.grid.zs, self.rows.clone(), span, down, fill).flat_map(move |rows| {
            let columns = runs(self.grid.xs, self.columns.clone(), span, across, fill);
            columns.map(move |columns| Self { columns, rows: rows.clone(), ..*self })
        })
    }

    /// Where each of its rows lies in a plane of the grid.
    #[inline(always)]
    fn lines(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (pitch, Range { start, end }) = (self.grid.pitch(), self.columns.clone());
        self.rows.clone().map(move |row| row * pitch + start..row * pitch + end)
    }

    /// The whole vectors that its columns are in, each by its first column.
    #[inline(always)]
    fn vectors(&self, lanes: usize) -> impl Iterator<Item = usize> + use<> {
        (self.columns.start / lanes * lanes..self.columns.end).step_by(lanes)
    }

    /// A box around its warped samples.
    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S) -> Span {
        let lines = [&self.grid.xs[self.columns.clone()], &self.grid.zs[self.rows.clone()]];
        let (mut ends, lanes) = ([[0.0; 2]; 2], S::f32s::LEN);
        for axis in 0..2 {
            let (mut least, mut most) = (f32::MAX, f32::MIN);
            for left in self.vectors(lanes) {
                let (mut lows, mut highs) =
                    (S::f32s::splat(simd, f32::MAX), S::f32s::splat(simd, f32::MIN));
                for row in self.rows.clone() {
                    let shifts = S::f32s::from_slice(
                        simd,
                        &self.shifts[axis][row * self.grid.pitch() + left..][..lanes],
                    );
                    (lows, highs) = (lows.min(shifts), highs.max(shifts));
                }
                for lane in
                    self.columns.start.saturating_sub(left)..lanes.min(self.columns.end - left)
                {
                    (least, most) = (
                        lesser(least, lows.as_slice()[lane]),
                        greater(most, highs.as_slice()[lane]),
                    );
                }
            }
            let [first, last] = [lines[axis][0], lines[axis][lines[axis].len() - 1]];
            ends[axis] = [first as f64 + f64::from(least), last as f64 + f64::from(most)];
        }
        Span::between(ends)
    }
}

pub(super) struct BiomeMap {
    /// No two have the same, for worlds share a thread's working memory.
    number: u64,
    centres: Cells,
    /// In lattice steps.
    blend: f64,
    warp: Warp,
}

impl BiomeMap {
    pub fn new(recipe: &Recipe, biomes: &[Biome], seed: Seed) -> Self {
        let (settings, cell) = (&recipe.biome_map, recipe.biome_map.size / recipe.spacing);
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            number: MADE.fetch_add(1, Relaxed),
            centres: Cells::new(
                seed.named("sites"),
                cell,
                biomes,
                Climate::new(recipe, biomes, seed.named("climate")),
            ),
            blend: settings.blend_width() / recipe.spacing,
            warp: Warp::new(
                seed.named("warp"),
                Spectrum::for_warp(cell * 0.7, cell * 0.24 * settings.wander),
            ),
        }
    }

    pub fn weigh(
        &self,
        simd: Level,
        grid: Grid,
        altitude: Altitude,
        scratch: &mut BiomeScratch,
        out: &mut Weights,
    ) {
        out.reset(grid.len());
        if self.centres.biome_count() == 1 {
            return out.set_sole(0, grid.zs.len());
        }
        let BiomeScratch { noise, around, own, strips } = scratch;
        let shifts = self.warp.shifts(simd, grid, noise);
        // A survey of a wide block is narrowed for each small one in it, where far fewer borders cross.
        let [wide, small] = [0.7, 0.2].map(|share| share * self.centres.cell);
        let whole = Block { grid, shifts, columns: 0..grid.pitch(), rows: 0..grid.zs.len() };
        for block in whole.parts(wide, [lanes(simd), ROWS], false) {
            let span = dispatch!(simd, simd => block.bounds(simd));
            let survey = self.survey_around(simd, span, altitude, around);
            for part in block.parts(small, [lanes(simd), ROWS], true) {
                let is_whole = part.columns == block.columns && part.rows == block.rows;
                own.narrow(
                    survey,
                    if is_whole { span } else { dispatch!(simd, simd => part.bounds(simd)) },
                );
                dispatch!(simd, simd => blend(simd, &part, own, strips, out));
            }
        }
    }

    /// Every biome that may have weight in `rect`, all of which is within `reach` of `probes`.
    pub fn reaching(
        &self,
        simd: Level,
        rect: &Rect,
        probes: Grid,
        reach: f64,
        altitude: Altitude,
        scratch: &mut BiomeScratch,
    ) -> Vec<NearBiome> {
        let count = self.centres.biome_count();
        if count == 1 || rect.cells().iter().any(|&cells| cells as f64 > self.centres.cell) {
            return (0..count).map(NearBiome::anywhere).collect();
        }
        let shifts = self
            .warp
            .shifts(simd, probes, &mut scratch.noise)
            .map(|plane| extremes([plane].into_iter()));
        let ends = |axis: usize| {
            [
                rect.min[axis] as f64 + f64::from(shifts[axis][0]),
                rect.max[axis] as f64 + f64::from(shifts[axis][1]),
            ]
        };
        let span = Span::between([ends(0), ends(1)]).grown(self.warp.drift(reach));
        let BiomeScratch { around, own, .. } = scratch;
        own.narrow(self.survey_around(simd, span, altitude, around), span);
        own.draws(span)
    }

    /// The survey of some box that holds `span`.
    fn survey_around<'a>(
        &self,
        simd: Level,
        span: Span,
        altitude: Altitude,
        Surroundings { survey, kept_for }: &'a mut Surroundings,
    ) -> &'a Survey {
        if kept_for.is_none_or(|(map, around)| map != self.number || !around.holds(&span)) {
            let margin = self.centres.cell / 6.0;
            let is_small = span.half.iter().all(|&half| half < 0.5 * margin);
            let around = if is_small { span.grown(margin) } else { span };
            vectorised!(simd, survey.find(&self.centres, self.blend, around, altitude));
            *kept_for = is_small.then_some((self.number, around));
        }
        survey
    }
}

/// One axis of `Block::parts`.
fn runs(
    coordinates: &[i64],
    mut left: Range<usize>,
    span: f64,
    step: usize,
    fill: bool,
) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let (start, rest) = (left.start, &coordinates[left.clone()]);
        let first = *rest.first()?;
        let most = start + rest.partition_point(|&c| (c - first) as f64 <= span);
        left.start = match most / step * step {
            _ if most == left.end => most,
            even if even > start => even,
            even if fill => (even + step).min(left.end),
            _ => most,
        };
        Some(start..left.start)
    })
}

#[inline(always)]
fn blend<S: Simd>(
    simd: S,
    block: &Block,
    survey: &Survey,
    strips: &mut [Plane; 3],
    out: &mut Weights,
) {
    let Block { grid, shifts, ref columns, ref rows } = *block;
    let groups = || survey.regions.chunk_by(|a, b| a.biome == b.biome);
    let count = groups().count();
    if count == 1 {
        if columns.len() * rows.len() == grid.len() {
            return out.set_sole(survey.regions[0].biome, rows.len());
        }
        let plane = out.plane_mut(survey.regions[0].biome, rows.clone());
        return block.lines().for_each(|line| plane[line].fill(1.0));
    }
    let lanes = S::f32s::LEN;
    let (zs, len) = (&grid.zs[rows.clone()], rows.len().next_multiple_of(ROWS) * lanes);
    let [xs_shifts, zs_shifts, sums] = strips;
    let mut strip_shifts = [xs_shifts.sized(len), zs_shifts.sized(len)];
    for left in block.vectors(lanes) {
        for (strip, plane) in strip_shifts.iter_mut().zip(shifts) {
            for (out, row) in strip.chunks_exact_mut(lanes).zip(rows.clone()) {
                out.copy_from_slice(&plane[row * grid.pitch() + left..][..lanes]);
            }
        }
        let (totals, sums) = sums.filled((count + 1) * len, 0.0).split_at_mut(len);
        for (group, sums) in groups().zip(sums.chunks_exact_mut(len)) {
            for region in group {
                let (lines, borders) =
                    ([&grid.xs[left..][..lanes], zs], &survey.borders[region.borders.clone()]);
                add_weights(simd, region, borders, lines, [strip_shifts[0], strip_shifts[1]], sums);
            }
            totals.iter_mut().zip(&*sums).for_each(|(total, sum)| *total += sum);
        }
        // The vector's other columns belong to other blocks.
        let own = columns.start.max(left) - left..columns.end.min(left + lanes) - left;
        for (group, sums) in groups().zip(sums.chunks_exact_mut(len)) {
            sums.iter_mut().zip(&*totals).for_each(|(sum, total)| *sum /= total);
            let plane = out.plane_mut(group[0].biome, rows.clone());
            for (weights, row) in sums.chunks_exact(lanes).zip(rows.clone()) {
                let out = &mut plane[row * grid.pitch() + left..][..lanes];
                match own.len() == lanes {
                    true => S::f32s::from_slice(simd, weights).store_slice(out),
                    false => out[own.clone()].copy_from_slice(&weights[own.clone()]),
                }
            }
        }
    }
}

/// Adds a centre's weight at one vector of columns, row by row.
#[inline(always)]
fn add_weights<S: Simd>(
    simd: S,
    region: &Region,
    borders: &[Border],
    [xs, zs]: [&[i64]; 2],
    shifts: [&[f32]; 2],
    sums: &mut [f32],
) {
    let from_site = |coordinate: i64, axis: usize| (coordinate as f64 - region.centre[axis]) as f32;
    let (lanes, mut columns) = (S::f32s::LEN, [0.0; MOST_LANES]);
    columns.iter_mut().zip(xs).for_each(|(out, &x)| *out = from_site(x, 0));
    let columns = S::f32s::from_slice(simd, &columns[..lanes]);
    let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
    let shifts = shifts[0].chunks_exact(ROWS * lanes).zip(shifts[1].chunks_exact(ROWS * lanes));
    for ((sums, (along_x, along_z)), zs) in
        sums.chunks_exact_mut(ROWS * lanes).zip(shifts).zip(zs.chunks(ROWS))
    {
        let (mut places, mut weights) = ([[zero; 2]; ROWS], [one; ROWS]);
        for (row, place) in places.iter_mut().enumerate() {
            *place = [
                columns + S::f32s::from_slice(simd, &along_x[row * lanes..][..lanes]),
                S::f32s::from_slice(simd, &along_z[row * lanes..][..lanes])
                    + from_site(zs[row.min(zs.len() - 1)], 1),
            ];
        }
        for border in borders {
            let at_site = S::f32s::splat(simd, border.at_site);
            for (weight, [x, z]) in weights.iter_mut().zip(places) {
                let t = (at_site - (x * border.fall[0] + z * border.fall[1])).max(zero).min(one);
                *weight *= t * t * t * ((t * 6.0 - 15.0) * t + 10.0);
            }
        }
        for (sum, weight) in sums.chunks_exact_mut(lanes).zip(weights) {
            (S::f32s::from_slice(simd, sum) + weight).store_slice(sum);
        }
    }
}
