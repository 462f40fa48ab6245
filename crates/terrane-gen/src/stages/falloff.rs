//! Draws the ground towards a height, by the distance from a point or a line.

use terrane_base::Result;
use terrane_base::grid::{Grid, Rect};
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Spectrum, Warp};

use crate::kernels::ramp::{lesser, mix, smooth, unit};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// Lengths are in lattice steps.
struct Falloff {
    /// At least two, which may be the same.
    points: Vec<[f64; 2]>,
    near: f32,
    rate: f32,
    /// Beyond this, every sample is past the far distance, however it is warped.
    reach: Rect,
    inside: bool,
    /// In metres, at the first point and at the last.
    heights: [f32; 2],
    relief: f32,
    warp: Warp,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let (seed, spacing) = (setup.seed.named("falloff"), setup.spacing());
    let falloffs = setup.inputs.recipe.falloffs.iter().zip(0..);
    setup.add(falloffs.map(|(own, at)| Falloff::new(own, seed.with(at), spacing)))
}

impl Stage for Falloff {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let (Scratch { noise, planes: [plane, ..], .. }, heights) = (scratch, &mut samples.heights);
        let is_near = self.reach.shared(&grid.rect()).is_some();
        if self.inside && !is_near {
            return;
        }
        let (squares, mut columns) = (plane.filled(grid.len(), f32::MAX), Vec::new());
        let from = |point: [f64; 2], columns: &mut Vec<f32>| {
            columns.clear();
            columns.extend(grid.xs.iter().map(|&x| (x as f64 - point[0]) as f32));
        };
        if is_near {
            let shifts = self.warp.shifts(simd, grid, noise);
            for ends in self.points.windows(2) {
                from(ends[0], &mut columns);
                vectorised!(simd, approach(grid, [ends[0], ends[1]], &columns, shifts, squares));
            }
        }
        from(self.points[0], &mut columns);
        vectorised!(simd, self.draw(grid, &columns, squares, heights));
    }

    fn bounds(&self, probes: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        let ([a, b], relief) = (self.heights.map(f64::from), f64::from(self.relief));
        let drawn = [a.min(b) + relief * low, a.max(b) + relief * high];
        match (self.reach.shared(probes.rect), self.inside) {
            (None, true) => [low, high],
            (None, false) => drawn,
            _ => [low.min(drawn[0]), high.max(drawn[1])],
        }
    }
}

impl Falloff {
    fn new(settings: &terrane_recipe::Falloff, seed: Seed, spacing: f64) -> Self {
        let mut points: Vec<_> = settings.points.iter().map(|p| p.map(|c| c / spacing)).collect();
        points.resize(points.len().max(2), points[0]);
        let [near, far] = settings.distances.map(|distance| distance / spacing);
        let (far, push) = (far.max(near + 1.0), 0.15 * (near + far) * settings.wander);
        Self {
            near: near as f32,
            rate: (1.0 / (far - near)) as f32,
            reach: Rect::around(&points).grown((1.01 * far + 3.1 * push) as i64 + 2),
            inside: settings.inside,
            heights: [settings.height, settings.end_height.unwrap_or(settings.height)]
                .map(|height| height as f32),
            relief: settings.relief as f32,
            warp: Warp::new(seed, Spectrum::for_warp(far, push)),
            points,
        }
    }

    #[inline(always)]
    fn draw(&self, grid: Grid, columns: &[f32], squares: &[f32], heights: &mut [f32]) {
        let first = self.points[0];
        let (_, along) = direction([first, self.points[self.points.len() - 1]]);
        let (offset, sign) = if self.inside { (1.0, -1.0) } else { (0.0, 1.0) };
        let rows = heights.chunks_exact_mut(grid.pitch()).zip(squares.chunks_exact(grid.pitch()));
        for ((heights, squares), &z) in rows.zip(grid.zs) {
            let down = (z as f64 - first[1]) as f32 * along[1];
            for ((height, square), x) in heights.iter_mut().zip(squares).zip(columns) {
                let share = offset + sign * smooth((square.sqrt() - self.near) * self.rate);
                let base = mix(self.heights[0], self.heights[1], unit(x * along[0] + down));
                *height = mix(*height, base + self.relief * *height, share);
            }
        }
    }
}

/// From one end to the other, and the same over the square of its length.
#[inline(always)]
fn direction([from, to]: [[f64; 2]; 2]) -> ([f32; 2], [f32; 2]) {
    let [x, z] = [to[0] - from[0], to[1] - from[1]];
    let square = (x * x + z * z).max(1e-6);
    ([x as f32, z as f32], [(x / square) as f32, (z / square) as f32])
}

/// Lowers `squares` to the squared distance from a segment. `columns` count from its first end.
#[inline(always)]
fn approach(
    grid: Grid,
    ends: [[f64; 2]; 2],
    columns: &[f32],
    shifts: [&[f32]; 2],
    squares: &mut [f32],
) {
    let (span, along) = direction(ends);
    for (row, squares) in squares.chunks_exact_mut(grid.pitch()).enumerate() {
        let (z, start) = ((grid.zs[row] as f64 - ends[0][1]) as f32, row * grid.pitch());
        let shifts = shifts[0][start..].iter().zip(&shifts[1][start..]);
        for ((square, x), (east, south)) in squares.iter_mut().zip(columns).zip(shifts) {
            let (x, z) = (x + east, z + south);
            let t = unit(x * along[0] + z * along[1]);
            let (x, z) = (x - t * span[0], z - t * span[1]);
            *square = lesser(*square, x * x + z * z);
        }
    }
}
