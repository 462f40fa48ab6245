//! Morph targets: the next coarser level's surface at each vertex of a chunk.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use terrane_base::Result;
use terrane_base::grid::{Axes, Grid, Rect, TILE_CELLS, TILE_SIDE, TileKey, triangle};
use terrane_base::jobs::{lanes, vectorised};
use terrane_gen::field::{Field, Samples, Scratch, Shading, nearest_byte};

use super::VERTICES;
use super::buffers::Vertices;
use super::mesher::row_mut;
use crate::ground::{APRON, add_paint};
use crate::sparse::kinds::ground::{SampleEdit, Snapshot};
use crate::world::World;

const CELLS: usize = TILE_CELLS / 2;
/// The parent's samples across a chunk.
const SIDE: usize = CELLS + 1;

/// The quarter of the parent under a chunk, with an apron of one sample.
#[derive(Default)]
pub(super) struct Parent {
    axes: Axes,
    samples: Samples,
    shading: Shading,
    edits: Vec<SampleEdit>,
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
        scratch: &mut Scratch,
    ) -> Result<()> {
        let stride = 2 * key.stride();
        let first = key.rect().min.map(|c| c - stride);
        self.axes.lay_out(first, stride, [SIDE + 2; 2], extent, lanes(field.simd));
        let grid = self.axes.grid();
        self.samples.weights.reset(grid.len());
        vectorised!(field.simd, {
            halve(fine, &samples.heights, grid, self.samples.heights.sized(grid.len()));
            let channels = samples.channels.iter().zip(&mut self.samples.channels);
            for (from, to) in channels.filter(|(from, _)| !from.is_empty()) {
                halve(fine, from, grid, to.sized(grid.len()));
            }
            if let Some(biome) = samples.weights.sole() {
                return self.samples.weights.set_sole(biome, grid.zs.len());
            }
            for (biome, rows, weights) in samples.weights.reaches() {
                let plane =
                    self.samples.weights.plane_mut(biome, rows.start / 2..rows.end.div_ceil(2));
                halve(fine, weights, grid, plane);
            }
        });
        field.shade(grid, stride, 1, &self.samples, scratch, &mut self.shading)
    }

    /// Follows `derive`.
    pub fn paint(
        &mut self,
        world: &World,
        key: TileKey,
        snapshot: Option<&Snapshot>,
    ) -> Result<()> {
        world.sampler().gather_edits(self.axes.grid(), key.level + 1, snapshot, &mut self.edits)?;
        add_paint(&self.edits, &mut self.shading.colours);
        Ok(())
    }

    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, fine: Grid, out: &mut Vertices) {
        let pitch = self.axes.grid().pitch();
        let mut north = self.half_normals(simd, 0);
        for row in 0..TILE_SIDE {
            let mean = |a: f32, b: f32| (a + b) * 0.5;
            double(pitch, &self.samples.heights, row, mean, row_mut(&mut out.parent_heights, row));
            double(
                pitch,
                &self.shading.colours,
                row,
                mean_bytes,
                row_mut(&mut out.parent_colours, row),
            );
            let normals = row_mut(&mut out.parent_normals, row);
            if row % 2 == 0 {
                double_normals(&north, &north, normals);
            } else {
                let south = self.half_normals(simd, row / 2 + 1);
                double_normals(&north, &south, normals);
                north = south;
            }
        }
        if let Some(lines) = clamped_lines(fine) {
            self.write_clamped(lines, out);
        }
    }

    #[inline(always)]
    pub fn write_material(&self, material: usize, fine: Grid, out: &mut [u8; VERTICES]) {
        let Some(plane) = self.shading.materials.plane(material) else { return };
        let (pitch, mut weights) = (self.axes.grid().pitch(), [0.0; TILE_SIDE]);
        for row in 0..TILE_SIDE {
            double(pitch, plane, row, |a, b| (a + b) * 127.5, &mut weights);
            row_mut(out, row)
                .iter_mut()
                .zip(weights)
                .for_each(|(byte, weight)| *byte = nearest_byte(weight));
        }
        if let Some(lines) = clamped_lines(fine) {
            for (vertex, byte) in out.iter_mut().enumerate() {
                let (corners, within) = self.under(lines, vertex);
                *byte = nearest_byte(
                    255.0 * triangle::interpolate(corners.map(|at| plane[at]), within) as f32,
                );
            }
        }
    }

    /// The corners of the parent's cell under a vertex, and the vertex's place in it.
    fn under(&self, lines: [&[i64]; 2], vertex: usize) -> ([usize; 4], [f64; 2]) {
        let pitch = self.axes.grid().pitch();
        let place = |axis: usize, index: usize| {
            let (line, cell) = (lines[axis], (index / 2).min(CELLS - 1));
            let (start, end) = (line[2 * cell], line[2 * cell + 2]);
            (cell + 1, (line[index] - start) as f64 / (end - start).max(1) as f64)
        };
        let ((column, east), (row, south)) =
            (place(0, vertex % TILE_SIDE), place(1, vertex / TILE_SIDE));
        ([0, 1, pitch, pitch + 1].map(|step| row * pitch + column + step), [east, south])
    }

    /// Half of each normal in one of the parent's rows, so that two add up to their mean.
    #[inline(always)]
    fn half_normals<S: Simd>(&self, simd: S, row: usize) -> [f32x4<S>; SIDE] {
        let start = (row + 1) * self.axes.grid().pitch() + 1;
        let [xs, ys, zs] = &self.shading.normals;
        let (xs, ys, zs) = (&xs[start..][..SIDE], &ys[start..][..SIDE], &zs[start..][..SIDE]);
        let mut halves = [f32x4::splat(simd, 0.0); SIDE];
        for column in 0..SIDE {
            halves[column] =
                f32x4::simd_from(simd, [xs[column], ys[column], zs[column], 0.0]) * 0.5;
        }
        halves
    }

    /// At a world's border a vertex is not always halfway between two of the parent's.
    #[cold]
    fn write_clamped(&self, lines: [&[i64]; 2], out: &mut Vertices) {
        for vertex in 0..VERTICES {
            let (corners, [east, south]) = self.under(lines, vertex);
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

/// The chunk's columns and rows, if a border has left them unevenly spaced.
#[inline(always)]
fn clamped_lines<'a>(fine: Grid<'a>) -> Option<[&'a [i64]; 2]> {
    let lines = [fine.xs, fine.zs].map(|line| &line[APRON..][..TILE_SIDE]);
    let even =
        |line: &[i64]| line.windows(3).all(|three| three[1] - three[0] == three[2] - three[1]);
    (!(even(lines[0]) && even(lines[1]))).then_some(lines)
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
fn double<T: Copy>(
    pitch: usize,
    plane: &[T],
    row: usize,
    mean: impl Fn(T, T) -> T,
    out: &mut [T; TILE_SIDE],
) {
    let north = &plane[(row / 2 + 1) * pitch + 1..][..SIDE];
    let south = &plane[(row.div_ceil(2) + 1) * pitch + 1..][..SIDE];
    for cell in 0..CELLS {
        out[2 * cell] = mean(north[cell], south[cell]);
        out[2 * cell + 1] = mean(north[cell + 1], south[cell]);
    }
    out[TILE_CELLS] = mean(north[CELLS], south[CELLS]);
}

/// Like `double`. Each normal is stored as four floats, and the next overwrites the fourth.
#[inline(always)]
fn double_normals<S: Simd>(
    north: &[f32x4<S>; SIDE],
    south: &[f32x4<S>; SIDE],
    out: &mut [[f32; 3]; TILE_SIDE],
) {
    let floats = out.as_flattened_mut();
    for cell in 0..CELLS {
        (north[cell] + south[cell]).store_slice(&mut floats[6 * cell..6 * cell + 4]);
        (north[cell + 1] + south[cell]).store_slice(&mut floats[6 * cell + 3..6 * cell + 7]);
    }
    out[TILE_CELLS].copy_from_slice(&(north[CELLS] + south[CELLS]).as_slice()[..3]);
}

/// The mean of each of four bytes, rounded up.
#[inline(always)]
fn mean_bytes(a: u32, b: u32) -> u32 {
    (a | b) - (((a ^ b) >> 1) & 0x7F7F_7F7F)
}
