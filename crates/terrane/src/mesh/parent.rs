//! Morph targets: the next coarser level's surface at each vertex of a chunk.

use super::buffers::Vertices;
use super::mesher::{APRON, row_mut};
use crate::field::{Field, FieldScratch, Samples, Shading};
use crate::grid::{Axes, Grid, Rect, TILE_CELLS, TILE_SIDE, TileKey, triangle};
use crate::jobs::{lanes, vectorised};

const CELLS: usize = TILE_CELLS / 2;
/// The parent's samples across a chunk.
const SIDE: usize = CELLS + 1;

/// The quarter of the parent under a chunk, with an apron of one sample.
#[derive(Default)]
pub(super) struct Parent {
    axes: Axes,
    samples: Samples,
    shading: Shading,
}

impl Parent {
    /// Takes every second sample of the chunk, and shades them as the parent does.
    pub fn derive(
        &mut self,
        field: &Field,
        key: TileKey,
        extent: &Rect,
        fine: Grid,
        samples: &Samples,
        scratch: &mut FieldScratch,
    ) {
        let stride = 2 * key.stride();
        let first = key.rect().min.map(|c| c - stride);
        self.axes.lay_out(first, stride, [SIDE + 2; 2], extent, lanes(field.level));
        let grid = self.axes.grid();
        self.samples.weights.reset(grid.len());
        vectorised!(field.level, {
            halve(fine, &samples.heights, grid, self.samples.heights.sized(grid.len()));
            for (biome, rows, weights) in samples.weights.reaches() {
                let plane =
                    self.samples.weights.plane_mut(biome, rows.start / 2..rows.end.div_ceil(2));
                halve(fine, weights, grid, plane);
            }
        });
        field.shade(grid, stride, &self.samples, scratch, &mut self.shading);
    }

    #[inline(always)]
    pub fn write(&self, fine: Grid, out: &mut Vertices) {
        let pitch = self.axes.grid().pitch();
        let mean = |a: f32, b: f32| (a + b) * 0.5;
        let [xs, ys, zs] = &self.shading.normals;
        for row in 0..TILE_SIDE {
            *row_mut(&mut out.parent_heights, row) =
                doubled(pitch, &self.samples.heights, row, mean);
            *row_mut(&mut out.parent_colours, row) =
                doubled(pitch, &self.shading.colours, row, mean_bytes);
            let (xs, ys) = (doubled(pitch, xs, row, mean), doubled(pitch, ys, row, mean));
            let zs = doubled(pitch, zs, row, mean);
            for (column, normal) in row_mut(&mut out.parent_normals, row).iter_mut().enumerate() {
                *normal = [xs[column], ys[column], zs[column]];
            }
        }
        let [xs, zs] = [fine.xs, fine.zs].map(|line| &line[APRON..][..TILE_SIDE]);
        let even =
            |line: &[i64]| line.windows(3).all(|three| three[1] - three[0] == three[2] - three[1]);
        if !(even(xs) && even(zs)) {
            self.write_clamped([xs, zs], out);
        }
    }

    /// At a world's border a vertex is not always halfway between two of the parent's.
    #[cold]
    fn write_clamped(&self, lines: [&[i64]; 2], out: &mut Vertices) {
        let pitch = self.axes.grid().pitch();
        let place = |axis: usize, index: usize| {
            let (line, cell) = (lines[axis], (index / 2).min(CELLS - 1));
            let (start, end) = (line[2 * cell], line[2 * cell + 2]);
            (cell + 1, (line[index] - start) as f64 / (end - start).max(1) as f64)
        };
        for vertex in 0..TILE_SIDE * TILE_SIDE {
            let ((column, east), (row, south)) =
                (place(0, vertex % TILE_SIDE), place(1, vertex / TILE_SIDE));
            let corners = [0, 1, pitch, pitch + 1].map(|step| row * pitch + column + step);
            let blend = |plane: &[f32]| {
                triangle::interpolate(corners.map(|at| plane[at]), [east, south]) as f32
            };
            out.parent_heights[vertex] = blend(&self.samples.heights);
            out.parent_normals[vertex] = self.shading.normals.each_ref().map(|plane| blend(plane));
            out.parent_colours[vertex] = u32::from_le_bytes([0, 1, 2, 3].map(|channel| {
                let values =
                    corners.map(|at| f32::from(self.shading.colours[at].to_le_bytes()[channel]));
                (triangle::interpolate(values, [east, south]) + 0.5) as u8
            }));
        }
    }
}

/// Copies every second sample of every second row.
#[inline(always)]
fn halve(fine: Grid, from: &[f32], coarse: Grid, to: &mut [f32]) {
    for (from, to) in from.chunks(2 * fine.pitch()).zip(to.chunks_exact_mut(coarse.pitch())) {
        let (from, to) = (&from[..2 * SIDE + 3], &mut to[..SIDE + 2]);
        for column in 0..SIDE + 2 {
            to[column] = from[2 * column];
        }
    }
}

/// One of the chunk's rows, from a plane of the parent. Odd rows cross the parent's diagonals.
#[inline(always)]
fn doubled<T: Copy>(
    pitch: usize,
    plane: &[T],
    row: usize,
    mean: impl Fn(T, T) -> T,
) -> [T; TILE_SIDE] {
    let north = &plane[(row / 2 + 1) * pitch + 1..][..SIDE];
    let south = &plane[(row.div_ceil(2) + 1) * pitch + 1..][..SIDE];
    let mut out = [mean(north[CELLS], south[CELLS]); TILE_SIDE];
    for cell in 0..CELLS {
        out[2 * cell] = mean(north[cell], south[cell]);
        out[2 * cell + 1] = mean(north[cell + 1], south[cell]);
    }
    out
}

/// The mean of each of four bytes, rounded up.
#[inline(always)]
fn mean_bytes(a: u32, b: u32) -> u32 {
    (a | b) - (((a ^ b) >> 1) & 0x7F7F_7F7F)
}
