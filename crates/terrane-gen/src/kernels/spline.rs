//! The broad shape of the ground: its smoothed height, slope and curvature at any sample.
//!
//! The ground is sampled on a coarse lattice that is fixed in the world, and a quintic B-spline is
//! laid over that. So the result depends on the position alone, is smooth even across a crease,
//! and costs a fine chunk only a few dozen samples.

use fearless_simd::Level;
use glam::Vec4;
use terrane_base::grid::{Grid, Plane};
use terrane_base::jobs::{lanes, vectorised};

const TAPS: usize = 6;

/// Places within a cell whose weights are remembered.
const REMEMBERED: usize = 128;

/// For each tap: the weights of the value, and of its first and second derivatives in metres. A fourth
/// fills a vector.
type Weights = [[f32; 4]; TAPS];

/// Where one column or row lies among the coarse ones.
#[derive(Clone, Copy)]
struct Taps {
    first: usize,
    weights: Weights,
}

#[derive(Default)]
pub(crate) struct Spline {
    lines: [Vec<i64>; 2],
    taps: [Vec<Taps>; 2],
    width: usize,
    /// Weights, each with the arguments that it was worked out from.
    known: Vec<([f32; 2], Weights)>,
    /// Each coarse row at the grid's columns: its value and two derivatives along x.
    rows: [Plane; 3],
    pub heights: Plane,
    /// Rise over run, along x and z.
    pub gradient: [Plane; 2],
    /// The Laplacian, per metre: above 0 in hollows.
    pub bend: Plane,
}

impl Spline {
    /// The coarse samples that `grid` needs, on a lattice of `cell` steps.
    pub fn lay_out(&mut self, simd: Level, grid: Grid, cell: i64, spacing: f64) -> Grid<'_> {
        let per_metre = (1.0 / (cell as f64 * spacing)) as f32;
        self.known.resize(REMEMBERED, Default::default());
        for (axis, coordinates) in [grid.xs, grid.zs].into_iter().enumerate() {
            let (lines, taps) = (&mut self.lines[axis], &mut self.taps[axis]);
            lines.clear();
            taps.clear();
            let mut before = coordinates[0] - coordinates[0].rem_euclid(cell) - cell;
            for &coordinate in coordinates {
                if coordinate - before >= cell {
                    before = coordinate - coordinate.rem_euclid(cell);
                    let last = lines.last().copied().unwrap_or(i64::MIN);
                    lines
                        .extend((-2..4).map(|tap| before + tap * cell).filter(|&line| line > last));
                }
                let past = coordinate - before;
                let place = [past as f32 / cell as f32, per_metre];
                let known = &mut self.known[past as usize % REMEMBERED];
                if known.0 != place {
                    *known = (place, weights(place[0], per_metre));
                }
                taps.push(Taps { first: lines.len() - TAPS, weights: known.1 });
            }
        }
        self.width = self.lines[0].len();
        let last = self.lines[0][self.width - 1];
        self.lines[0].resize(self.width.next_multiple_of(lanes(simd)), last);
        Grid { xs: &self.lines[0], zs: &self.lines[1], width: self.width }
    }

    /// `coarse` holds the heights of the grid that `lay_out` gave.
    pub fn spread(&mut self, simd: Level, coarse: &[f32]) {
        let Self { lines, taps: [columns, rows], rows: across, .. } = self;
        let (pitch, len) = (columns.len(), columns.len() * rows.len());
        let [values, slopes, bends] = across
            .each_mut()
            .map(|plane| plane.sized(pitch * lines[1].len()).chunks_exact_mut(pitch));
        for (line, (values, (slopes, bends))) in
            coarse.chunks_exact(lines[0].len()).zip(values.zip(slopes.zip(bends)))
        {
            for (taps, (value, (slope, bend))) in
                columns.iter().zip(values.iter_mut().zip(slopes.iter_mut().zip(bends)))
            {
                let line = &line[taps.first..][..TAPS];
                let term = |tap: usize| Vec4::from(taps.weights[tap]) * line[tap];
                [*value, *slope, *bend, _] =
                    ((term(0) + term(1) + term(2)) + (term(3) + term(4) + term(5))).into();
            }
        }
        let [along_x, along_z] = &mut self.gradient;
        vectorised!(simd, {
            add_down::<true>(rows, 0, &across[0], pitch, self.heights.sized(len));
            add_down::<true>(rows, 0, &across[1], pitch, along_x.sized(len));
            add_down::<true>(rows, 1, &across[0], pitch, along_z.sized(len));
            add_down::<true>(rows, 0, &across[2], pitch, self.bend.sized(len));
            add_down::<false>(rows, 2, &across[0], pitch, &mut self.bend);
        });
    }
}

/// The `FIRST` term is added to zero.
#[inline(always)]
fn add_down<const FIRST: bool>(
    rows: &[Taps],
    order: usize,
    across: &[f32],
    pitch: usize,
    out: &mut [f32],
) {
    for (row, taps) in rows.iter().enumerate() {
        let (w, out) = (taps.weights.map(|all| all[order]), &mut out[row * pitch..][..pitch]);
        let line = |tap: usize| &across[(taps.first + tap) * pitch..][..pitch];
        let v = [line(0), line(1), line(2), line(3), line(4), line(5)];
        for at in 0..pitch {
            out[at] = if FIRST { 0.0 } else { out[at] }
                + ((v[0][at] * w[0] + v[1][at] * w[1] + v[2][at] * w[2])
                    + (v[3][at] * w[3] + v[4][at] * w[4] + v[5][at] * w[5]));
        }
    }
}

/// The weights of the four nodes around `t` in a uniform cubic B-spline.
pub(crate) fn cubic_weights(t: f32) -> [f32; 4] {
    let (s, sixth) = (1.0 - t, 1.0 / 6.0);
    let middle = |t: f32| (t * t * (3.0 * t - 6.0) + 4.0) * sixth;
    [s * s * s * sixth, middle(t), middle(s), t * t * t * sixth]
}

/// By de Boor's recurrence. A spline's derivative is the difference of two of a degree less.
fn weights(t: f32, per_metre: f32) -> Weights {
    let before = |lower: &[f32; TAPS], tap: usize| if tap == 0 { 0.0 } else { lower[tap - 1] };
    let raise = |lower: [f32; TAPS], degree: f32| -> [f32; TAPS] {
        std::array::from_fn(|tap| {
            let place = tap as f32;
            ((t + degree - place) * before(&lower, tap) + (place + 1.0 - t) * lower[tap]) / degree
        })
    };
    let differ = |lower: [f32; TAPS]| -> [f32; TAPS] {
        std::array::from_fn(|tap| (before(&lower, tap) - lower[tap]) * per_metre)
    };
    let [a, b, c, d] = cubic_weights(t);
    let cubic = [a, b, c, d, 0.0, 0.0];
    let quartic = raise(cubic, 4.0);
    let [value, slope, bend] = [raise(quartic, 5.0), differ(quartic), differ(differ(cubic))];
    std::array::from_fn(|tap| [value[tap], slope[tap], bend[tap], 0.0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use terrane_base::grid::{Axes, Rect};

    #[test]
    fn a_paraboloid_keeps_its_gradient_and_its_bend() {
        let (simd, mut axes, mut spline) = (Level::new(), Axes::default(), Spline::default());
        for stride in [1, 7, 100] {
            axes.lay_out([-40, -33], stride, [9, 9], &Rect::ENDLESS, lanes(simd));
            let (grid, coarse) = (axes.grid(), spline.lay_out(simd, axes.grid(), 10, 2.0));
            let height = |x: f32, z: f32| 0.002 * x * x - 0.0005 * z * z + 0.3 * x;
            let rows = coarse.zs.iter().map(|&z| 2.0 * z as f32);
            let heights: Vec<f32> = rows
                .flat_map(|z| coarse.xs.iter().map(move |&x| height(2.0 * x as f32, z)))
                .collect();
            spline.spread(simd, &heights);
            for at in 0..grid.len() {
                let [x, z] = [grid.xs[at % grid.pitch()], grid.zs[at / grid.pitch()]];
                assert!((spline.gradient[0][at] - 0.008 * x as f32 - 0.3).abs() < 1e-3);
                assert!((spline.gradient[1][at] + 0.002 * z as f32).abs() < 1e-3);
                assert!((spline.bend[at] - 0.003).abs() < 1e-4);
            }
        }
    }
}
