//! A cubic B-spline over the nodes of the relief, four values at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use terrane_base::grid::{Grid, Plane};
use terrane_base::jobs::vectorised;

use crate::gen2::plans::Plans;
use crate::gen2::plans::relief::{Relief, SIDE};
use crate::kernels::spline::cubic_weights;

/// Where one column or row lies among the nodes.
#[derive(Clone, Copy)]
struct Taps {
    first: usize,
    /// For the value, and for its slope per metre.
    weights: [[f32; 4]; 2],
}

#[derive(Default)]
pub(super) struct Spread {
    /// The columns and rows of nodes that a grid needs.
    lines: [Vec<i64>; 2],
    taps: [Vec<Taps>; 2],
    nodes: Vec<[f32; 4]>,
    /// Each row of nodes at the grid's columns: its four values, and the slope of the first.
    across: [Plane; 5],
}

impl Spread {
    pub fn lay_out(&mut self, plans: &Plans, grid: Grid) {
        let (cell, per_metre) = (plans.units.cell, 1.0 / plans.units.cell_metres());
        for (axis, coordinates) in [grid.xs, grid.zs].into_iter().enumerate() {
            let (lines, taps) = (&mut self.lines[axis], &mut self.taps[axis]);
            lines.clear();
            taps.clear();
            for &coordinate in coordinates {
                let node = coordinate.div_euclid(cell);
                let known = lines.last().copied().unwrap_or(i64::MIN);
                lines.extend((node - 1..node + 3).filter(|&line| line > known));
                let t = (coordinate - node * cell) as f32 / cell as f32;
                let (s, middle) = (1.0 - t, |t: f32| t * (1.5 * t - 2.0));
                let slopes =
                    [-0.5 * s * s, middle(t), -middle(s), 0.5 * t * t].map(|w| w * per_metre);
                taps.push(Taps { first: lines.len() - 4, weights: [cubic_weights(t), slopes] });
            }
        }
    }

    /// Reads one of the relief's lists of nodes, with `blank` for an empty one. False if all were.
    pub fn gather(
        &mut self,
        plans: &Plans,
        list: fn(&Relief) -> &[[f32; 4]],
        blank: [f32; 4],
    ) -> bool {
        let ([columns, rows], nodes) = (&self.lines, &mut self.nodes);
        let tile = |line: i64| Plans::tile_of(line >> 1);
        nodes.resize(columns.len() * rows.len(), blank);
        let (mut top, mut is_any) = (0, false);
        for band in rows.chunk_by(|&a, &b| tile(a) == tile(b)) {
            let mut left = 0;
            for strip in columns.chunk_by(|&a, &b| tile(a) == tile(b)) {
                let key = [tile(strip[0]), tile(band[0])];
                let (relief, origin) = (plans.relief(key), plans.frame(key).origin);
                let own = list(&relief);
                for (row, &line) in (top..).zip(band) {
                    let out = &mut nodes[row * columns.len() + left..][..strip.len()];
                    let Some(from) = own
                        .get((line - 2 * origin[1]) as usize * SIDE..)
                        .filter(|from| !from.is_empty())
                    else {
                        out.fill(blank);
                        continue;
                    };
                    let column = |line: i64| (line - 2 * origin[0]) as usize;
                    match &from[column(strip[0])..=column(strip[strip.len() - 1])] {
                        all if all.len() == out.len() => out.copy_from_slice(all),
                        _ => out
                            .iter_mut()
                            .zip(strip)
                            .for_each(|(out, &line)| *out = from[column(line)]),
                    }
                }
                (left, is_any) = (left + strip.len(), is_any || !own.is_empty());
            }
            top += band.len();
        }
        is_any
    }

    /// The greatest of one value among the gathered nodes.
    pub fn greatest(&self, value: usize) -> f32 {
        self.nodes.iter().map(|node| node[value]).fold(f32::MIN, f32::max)
    }

    /// Blends the gathered nodes along x. It must come before `write`.
    pub fn blend_rows(&mut self, simd: Level) {
        let (columns, width) = (&self.taps[0], self.lines[0].len());
        let len = columns.len() * self.lines[1].len();
        let [a, b, c, d, slopes] = self.across.each_mut().map(|plane| plane.sized(len));
        dispatch!(simd, simd => {
            for (row, line) in self.nodes.chunks_exact(width).enumerate() {
                let span = row * columns.len()..(row + 1) * columns.len();
                let values = a[span.clone()].iter_mut().zip(&mut b[span.clone()]);
                let others = c[span.clone()].iter_mut().zip(&mut d[span.clone()]).zip(&mut slopes[span]);
                for (((a, b), ((c, d), slope)), taps) in values.zip(others).zip(columns) {
                    let v = &line[taps.first..][..4];
                    let v = [f32x4::simd_from(simd, v[0]), f32x4::simd_from(simd, v[1]), f32x4::simd_from(simd, v[2]), f32x4::simd_from(simd, v[3])];
                    let [w, s] = &taps.weights;
                    [*a, *b, *c, *d] = ((v[0] * w[0] + v[1] * w[1]) + (v[2] * w[2] + v[3] * w[3])).into();
                    *slope = (v[0][0] * s[0] + v[1][0] * s[1]) + (v[2][0] * s[2] + v[3][0] * s[3]);
                }
            }
        });
    }

    /// One of the four values, at each sample.
    pub fn write(&self, simd: Level, value: usize, out: &mut Plane) {
        self.blend_columns(simd, value, 0, out);
    }

    /// The slopes of the first value along x and z.
    pub fn write_gradient(&self, simd: Level, [along_x, along_z]: &mut [Plane; 2]) {
        self.blend_columns(simd, 4, 0, along_x);
        self.blend_columns(simd, 0, 1, along_z);
    }

    fn blend_columns(&self, simd: Level, plane: usize, order: usize, out: &mut Plane) {
        let ([columns, rows], across) = (&self.taps, &*self.across[plane]);
        let (pitch, out) = (columns.len(), out.sized(columns.len() * rows.len()));
        vectorised!(simd, {
            for (taps, out) in rows.iter().zip(out.chunks_exact_mut(pitch)) {
                let (w, line) = (taps.weights[order], |tap: usize| {
                    &across[(taps.first + tap) * pitch..][..pitch]
                });
                let inputs = line(0).iter().zip(line(1)).zip(line(2).iter().zip(line(3)));
                for (out, ((a, b), (c, d))) in out.iter_mut().zip(inputs) {
                    *out = (a * w[0] + b * w[1]) + (c * w[2] + d * w[3]);
                }
            }
        });
    }

    /// One value of the node north-west of each sample, unblended.
    pub fn write_nearest(&self, value: usize, out: &mut Plane) {
        let ([columns, rows], width) = (&self.taps, self.lines[0].len());
        for (taps, out) in
            rows.iter().zip(out.sized(columns.len() * rows.len()).chunks_exact_mut(columns.len()))
        {
            let line = &self.nodes[(taps.first + 1) * width + 1..];
            out.iter_mut().zip(columns).for_each(|(out, taps)| *out = line[taps.first][value]);
        }
    }
}
