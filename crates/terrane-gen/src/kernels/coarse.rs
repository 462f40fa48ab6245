//! A value at each node of a coarse grid over a bounded world, smooth between the nodes.

use std::sync::Arc;

use terrane_base::grid::{Grid, Rect, extremes};
use terrane_base::{Error, Result};

use super::spline::cubic_weights;

/// Along the longer side, unless the recipe gives a cell.
const USUAL_CELLS: i64 = 512;
/// Simulating this many takes about 700 MB.
const MAX_NODES: u128 = 4097 * 4097;

/// Where the nodes lie. The last column and row may be a little past the world's edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub origin: [i64; 2],
    /// In lattice steps.
    pub cell: i64,
    /// Columns and rows of nodes, at least three of each.
    pub size: [usize; 2],
}

impl Frame {
    /// `cell` is in metres.
    pub fn over(extent: &Rect, cell: Option<f64>, spacing: f64) -> Result<Self> {
        let cells = extent.cells().map(|cells| cells as u64);
        let usual = cells[0].max(cells[1]).div_ceil(USUAL_CELLS as u64);
        let steps = cell.map_or(usual, |cell| (cell / spacing).round() as u64).max(1);
        let [columns, rows] = cells.map(|cells| cells.div_ceil(steps).max(2) + 1);
        if u128::from(columns) * u128::from(rows) > MAX_NODES {
            return Err(Error::limit(format!(
                "a simulation of {columns} × {rows} cells is past the limit of 4097²; \
                 use a larger `cell` under [simulation]"
            )));
        }
        Ok(Self { origin: extent.min, cell: steps as i64, size: [columns as usize, rows as usize] })
    }

    pub fn len(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// In lattice steps.
    pub fn position(&self, node: usize) -> [f64; 2] {
        let place = [node % self.size[0], node / self.size[0]];
        [0, 1].map(|axis| (self.origin[axis] + place[axis] as i64 * self.cell) as f64)
    }

    /// The column (`axis` 0) or row before a coordinate, and how far on it lies, from 0 to 1.
    pub fn locate(&self, coordinate: f64, axis: usize) -> (usize, f32) {
        let cells = (coordinate - self.origin[axis] as f64) / self.cell as f64;
        let before = (cells as usize).min(self.size[axis] - 2);
        (before, (cells - before as f64).clamp(0.0, 1.0) as f32)
    }

    /// The four nodes around a point given in steps, and its place between them.
    pub fn corners(&self, point: [f64; 2]) -> ([usize; 4], [f32; 2]) {
        let [(column, east), (row, south)] = [0, 1].map(|axis| self.locate(point[axis], axis));
        (self.cell_corners(column, row), [east, south])
    }

    #[inline]
    pub fn cell_corners(&self, column: usize, row: usize) -> [usize; 4] {
        let first = row * self.size[0] + column;
        [first, first + 1, first + self.size[0], first + self.size[0] + 1]
    }
}

#[inline]
pub(crate) fn bilinear([a, b, c, d]: [f32; 4], [east, south]: [f32; 2]) -> f32 {
    let (north_row, south_row) = (a + (b - a) * east, c + (d - c) * east);
    north_row + (south_row - north_row) * south
}

pub(crate) struct Coarse {
    frame: Frame,
    values: Arc<[f32]>,
    range: [f32; 2],
}

impl Coarse {
    pub fn new(frame: Frame, values: Arc<[f32]>) -> Self {
        Self { frame, range: extremes([&values[..]].into_iter()), values }
    }

    fn taps(&self, coordinate: i64, axis: usize) -> ([usize; 4], [f32; 4]) {
        let (before, t) = self.frame.locate(coordinate as f64, axis);
        let last = self.frame.size[axis] - 1;
        ([before.saturating_sub(1), before, before + 1, (before + 2).min(last)], cubic_weights(t))
    }

    /// Adds a cubic B-spline over the nodes, which never leaves their range.
    pub fn add_to(&self, grid: Grid, out: &mut [f32]) {
        let columns: Vec<_> = grid.xs.iter().map(|&x| self.taps(x, 0)).collect();
        // The last four rows of nodes, at the grid's columns.
        let (mut held, mut lines) = ([usize::MAX; 4], vec![0.0; 4 * grid.pitch()]);
        for (&z, out) in grid.zs.iter().zip(out.chunks_exact_mut(grid.pitch())) {
            let (rows, weights) = self.taps(z, 1);
            for (row, weight) in rows.into_iter().zip(weights) {
                let line = &mut lines[row % 4 * grid.pitch()..][..grid.pitch()];
                if std::mem::replace(&mut held[row % 4], row) != row {
                    let values = &self.values[row * self.frame.size[0]..];
                    for (value, (at, w)) in line.iter_mut().zip(&columns) {
                        *value = (values[at[0]] * w[0] + values[at[1]] * w[1])
                            + (values[at[2]] * w[2] + values[at[3]] * w[3]);
                    }
                }
                out.iter_mut().zip(&*line).for_each(|(out, value)| *out += value * weight);
            }
        }
    }

    /// What no sample of `rect` lies outside.
    pub fn bounds(&self, rect: &Rect) -> [f64; 2] {
        /// Looking through more nodes would cost more than a tighter bound saves.
        const MOST_NODES: usize = 16_384;
        let [columns, rows] = [0, 1].map(|axis| {
            self.taps(rect.min[axis], axis).0[0]..self.taps(rect.max[axis], axis).0[3] + 1
        });
        if columns.len() * rows.len() > MOST_NODES {
            return self.range.map(f64::from);
        }
        let lines = rows.map(|row| &self.values[row * self.frame.size[0]..][columns.clone()]);
        extremes(lines).map(f64::from)
    }
}
