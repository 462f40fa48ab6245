//! Biome weights: a Voronoi diagram, warped by noise, with softened borders.
//!
//! A centre's weight is the product, over all other centres, of a smooth step across their bisector.
//! No "nearest centre" is ever chosen, so there is no crease where the nearest changes. Cells are
//! left out of a block of samples only where their factor is exactly 1 or their weight exactly 0,
//! so the result does not depend on how samples are grouped.

use std::ops::Range;

use fearless_simd::Level;
use terrane_base::grid::{Grid, Plane, Rect, Weights, extremes};
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{NoiseScratch, Spectrum, Warp};
use terrane_recipe::{Biome, Recipe};

use super::cells::{Altitude, Cells, Centre};
use super::climate::Climate;

/// Of the blend width. Far more than the rounding of a `Border`, even at the narrowest blend.
const CULLING_MARGIN: f64 = 0.01;

/// The blend across one bisector: 1 on the centre's side, 0 on the other, linear between.
#[derive(Clone, Copy)]
struct Border {
    at_site: f32,
    fall: [f32; 2],
}

/// A centre that reaches a block, and the borders that weaken it there.
struct Region {
    centre: Centre,
    biome: usize,
    borders: Range<usize>,
}

#[derive(Default)]
struct Survey {
    nearby: Vec<Centre>,
    regions: Vec<Region>,
    borders: Vec<Border>,
}

/// Working memory, reused between calls.
#[derive(Default)]
pub(super) struct BiomeScratch {
    noise: NoiseScratch,
    survey: Survey,
    block: BlockPlanes,
}

#[derive(Default)]
struct BlockPlanes {
    columns: Vec<f32>,
    offsets: [Plane; 2],
    weight: Plane,
    total: Plane,
}

/// Samples that are close enough to share their centres.
struct Block<'a> {
    grid: Grid<'a>,
    shifts: [&'a [f32]; 2],
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Block<'_> {
    /// Where each of its rows lies in a plane of the grid.
    #[inline(always)]
    fn lines(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (pitch, Range { start, end }) = (self.grid.pitch(), self.columns.clone());
        self.rows.clone().map(move |row| row * pitch + start..row * pitch + end)
    }

    /// The middle and half-size of the box around its warped samples.
    #[inline(always)]
    fn bounds(&self) -> [[f64; 2]; 2] {
        let ends = [&self.grid.xs[self.columns.clone()], &self.grid.zs[self.rows.clone()]];
        let mut bounds = [[0.0; 2]; 2];
        for axis in 0..2 {
            let [least, most] = extremes(self.lines().map(|line| &self.shifts[axis][line]));
            let low = ends[axis][0] as f64 + f64::from(least);
            let high = ends[axis][ends[axis].len() - 1] as f64 + f64::from(most);
            (bounds[0][axis], bounds[1][axis]) = ((low + high) / 2.0, (high - low) / 2.0);
        }
        bounds
    }
}

pub(super) struct BiomeMap {
    centres: Cells,
    /// In lattice steps.
    blend: f64,
    warp: Warp,
}

impl BiomeMap {
    pub fn new(recipe: &Recipe, biomes: &[Biome], seed: Seed) -> Self {
        let (settings, cell) = (&recipe.biome_map, recipe.biome_map.size / recipe.spacing);
        Self {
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
        let BiomeScratch { noise, survey, block: planes } = scratch;
        let shifts = self.warp.shifts(simd, grid, noise);
        let span = self.centres.cell / 2.0;
        for rows in runs(grid.zs, span) {
            for columns in runs(grid.xs, span) {
                let block = Block { grid, shifts, columns, rows: rows.clone() };
                self.survey(vectorised!(simd, block.bounds()), altitude, survey);
                vectorised!(simd, blend(&block, survey, planes, out));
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
    ) -> Vec<usize> {
        let count = self.centres.biome_count();
        if count == 1 || rect.cells().iter().any(|&cells| cells as f64 > self.centres.cell) {
            return (0..count).collect();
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
        let [xs, zs] = [ends(0), ends(1)];
        let half = [xs, zs].map(|[low, high]| (high - low) / 2.0 + self.warp.drift(reach));
        self.survey(
            [[xs, zs].map(|[low, high]| (low + high) / 2.0), half],
            altitude,
            &mut scratch.survey,
        );
        let mut biomes: Vec<_> = scratch.survey.regions.iter().map(|region| region.biome).collect();
        biomes.dedup();
        biomes
    }

    /// Finds the centres that reach a box, and the borders that cross it.
    fn survey(&self, [middle, half]: [[f64; 2]; 2], altitude: Altitude, survey: &mut Survey) {
        let distance = |centre: &Centre| {
            length([centre.position[0] - middle[0], centre.position[1] - middle[1]])
        };
        let around =
            self.centres.around(middle, self.centres.cell).map(|own| (distance(&own), own));
        let (least, nearest) =
            around.min_by(|a, b| a.0.total_cmp(&b.0)).expect("every cell has one");
        // A centre has weight only within one blend of the nearest, and is weakened only by centres
        // within one more.
        let weight_reach = least + 2.0 * length(half) + 1.02 * self.blend;
        let reach = weight_reach + 1.02 * self.blend;
        let Survey { nearby, regions, borders } = survey;
        nearby.clear();
        nearby
            .extend(self.centres.around(middle, reach).filter(|centre| distance(centre) <= reach));
        regions.clear();
        borders.clear();
        // With its value at the middle of the box, and the most that it differs from that.
        let border = |centre: &Centre, other: &Centre| {
            let towards = [0, 1].map(|axis| other.position[axis] - centre.position[axis]);
            let gap = length(towards);
            let at_site = 0.5 + gap / (2.0 * self.blend);
            let fall = towards.map(|part| part / (gap * self.blend));
            let at_middle = at_site
                - fall[0] * (middle[0] - centre.position[0])
                - fall[1] * (middle[1] - centre.position[1]);
            let swing = fall[0].abs() * half[0] + fall[1].abs() * half[1] + CULLING_MARGIN;
            (
                Border { at_site: at_site as f32, fall: fall.map(|part| part as f32) },
                at_middle,
                swing,
            )
        };
        'centres: for (index, centre) in nearby.iter().enumerate() {
            // Most that are shut out are shut out by the nearest.
            let is_shut_out = |(_, at_middle, swing): (Border, f64, f64)| at_middle + swing <= 0.0;
            if distance(centre) > weight_reach
                || centre.position != nearest.position && is_shut_out(border(centre, &nearest))
            {
                continue;
            }
            let first = borders.len();
            for other in nearby[..index].iter().chain(&nearby[index + 1..]) {
                let found @ (own, at_middle, swing) = border(centre, other);
                if is_shut_out(found) {
                    borders.truncate(first);
                    continue 'centres;
                }
                borders.extend((at_middle - swing < 1.0).then_some(own));
            }
            regions.push(Region {
                centre: *centre,
                biome: self.centres.biome(centre, altitude),
                borders: first..borders.len(),
            });
        }
        // Stable, so sums are always taken in the same order.
        regions.sort_by_key(|region| region.biome);
    }
}

fn length([x, z]: [f64; 2]) -> f64 {
    (x * x + z * z).sqrt()
}

/// Cuts rising coordinates into runs that are each at most `span` long.
fn runs(coordinates: &[i64], span: f64) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let first = *coordinates.get(start)?;
        let end = start + coordinates[start..].partition_point(|&c| (c - first) as f64 <= span);
        Some(std::mem::replace(&mut start, end)..end)
    })
}

#[inline(always)]
fn blend(block: &Block, survey: &Survey, planes: &mut BlockPlanes, out: &mut Weights) {
    let groups = || survey.regions.chunk_by(|a, b| a.biome == b.biome);
    if groups().count() == 1 {
        if block.columns.len() * block.rows.len() == block.grid.len() {
            return out.set_sole(survey.regions[0].biome, block.rows.len());
        }
        let plane = out.plane_mut(survey.regions[0].biome, block.rows.clone());
        return block.lines().for_each(|line| plane[line].fill(1.0));
    }
    let (width, len) = (block.columns.len(), block.columns.len() * block.rows.len());
    planes.total.filled(len, 0.0);
    for group in groups() {
        let plane = out.plane_mut(group[0].biome, block.rows.clone());
        for region in group {
            weigh_site(block, &region.centre, &survey.borders[region.borders.clone()], planes);
            for (line, weights) in block.lines().zip(planes.weight.chunks_exact(width)) {
                plane[line].iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            }
        }
        for (line, totals) in block.lines().zip(planes.total.chunks_exact_mut(width)) {
            totals.iter_mut().zip(&plane[line]).for_each(|(total, sum)| *total += sum);
        }
    }
    for group in groups() {
        let plane = out.plane_mut(group[0].biome, block.rows.clone());
        for (line, totals) in block.lines().zip(planes.total.chunks_exact(width)) {
            plane[line].iter_mut().zip(totals).for_each(|(sum, total)| *sum /= total);
        }
    }
}

/// Leaves the centre's weight at each sample of the block in `planes.weight`.
#[inline(always)]
fn weigh_site(block: &Block, centre: &Centre, borders: &[Border], planes: &mut BlockPlanes) {
    let (width, len) = (block.columns.len(), block.columns.len() * block.rows.len());
    let from_site =
        |coordinate: i64, axis: usize| (coordinate as f64 - centre.position[axis]) as f32;
    planes.columns.clear();
    planes.columns.extend(block.grid.xs[block.columns.clone()].iter().map(|&x| from_site(x, 0)));
    let [xs, zs] = &mut planes.offsets;
    let (xs, zs) = (xs.sized(len), zs.sized(len));
    let rows = xs.chunks_exact_mut(width).zip(zs.chunks_exact_mut(width));
    for ((line, &z), (xs, zs)) in block.lines().zip(&block.grid.zs[block.rows.clone()]).zip(rows) {
        let (z, shift_x, shift_z) =
            (from_site(z, 1), &block.shifts[0][line.clone()], &block.shifts[1][line]);
        xs.iter_mut()
            .zip(&planes.columns)
            .zip(shift_x)
            .for_each(|((out, x), shift)| *out = x + shift);
        zs.iter_mut().zip(shift_z).for_each(|(out, shift)| *out = z + shift);
    }
    let weights = planes.weight.filled(len, 1.0);
    for border in borders {
        for ((weight, x), z) in weights.iter_mut().zip(&*xs).zip(&*zs) {
            let t = (border.at_site - (x * border.fall[0] + z * border.fall[1])).clamp(0.0, 1.0);
            *weight *= t * t * t * ((t * 6.0 - 15.0) * t + 10.0);
        }
    }
}
