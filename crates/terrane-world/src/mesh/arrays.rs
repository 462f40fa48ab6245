//! A chunk's vertex arrays, worked out from its planes when a host first asks for one.

use std::cell::RefCell;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4};
use terrane_base::grid::{Axes, Grid, Plane, TILE_CELLS, TILE_SIDE};
use terrane_base::jobs::lanes;
use terrane_gen::field::Shading;

use super::chunk::ChunkMesh;
use super::coarse::{CELLS, Coarse, under};
use super::parent::halve;
use super::{PARENT_SIDE, VERTICES};
use crate::ground::{APRON, PADDED_SIDE};

#[derive(Zeroable)]
pub(super) struct Arrays {
    pub positions: [[f32; 3]; VERTICES],
    pub normals: [[f32; 3]; VERTICES],
    pub uvs: [[f32; 2]; VERTICES],
    pub parent_heights: [f32; VERTICES],
    pub parent_normals: [[f32; 3]; VERTICES],
    pub parent_colours: [u32; VERTICES],
}

/// One level's samples, with an apron.
#[derive(Default)]
struct Level {
    axes: Axes,
    heights: Plane,
    shading: Shading,
}

thread_local! {
    /// The chunk's, and its parent's.
    static LEVELS: RefCell<[Level; 2]> = RefCell::default();
}

impl Arrays {
    pub fn fill(&mut self, mesh: &ChunkMesh) {
        let (source, key, ground) = (mesh.source(), mesh.key(), &*mesh.contents().planes.ground);
        let first = key.rect().min.map(|c| c - APRON as i64 * key.stride());
        LEVELS.with_borrow_mut(|[own, parent]| {
            for (level, above) in [(&mut *own, 0), (&mut *parent, 1)] {
                let count = [PADDED_SIDE.div_ceil(1 << above); 2];
                level.axes.lay_out(
                    first,
                    key.stride() << above,
                    count,
                    &source.extent,
                    lanes(source.simd),
                );
            }
            let (fine, coarse) = (own.axes.grid(), parent.axes.grid());
            let rows = own.heights.sized(fine.len()).chunks_exact_mut(fine.pitch());
            for (to, from) in rows.zip(ground.heights.as_chunks::<PADDED_SIDE>().0) {
                to[..PADDED_SIDE].copy_from_slice(from);
            }
            halve(fine, &own.heights, coarse, parent.heights.sized(coarse.len()));
            for (Level { axes, heights, shading }, apron) in [(&mut *own, APRON), (&mut *parent, 1)]
            {
                let rows = apron..axes.grid().zs.len() - apron;
                shading.find_normals(source.simd, axes.grid(), rows, source.spacing, heights);
            }
            dispatch!(source.simd, simd => {
                self.write_own(mesh, own);
                self.write_parent(simd, parent, &ground.colours.parent);
            });
            if mesh.is_clamped() {
                self.write_clamped(own.axes.grid(), parent, &ground.colours.parent);
            }
        });
    }

    #[inline(always)]
    fn write_own(&mut self, mesh: &ChunkMesh, level: &Level) {
        let (grid, origin) = (level.axes.grid(), mesh.key().rect().min);
        let (corner, repeat) = match mesh.source().bounds {
            Some(bounds) => (bounds.min, bounds.cells()),
            None => (origin, [TILE_CELLS as i64; 2]),
        };
        let lines = [&grid.xs[APRON..], &grid.zs[APRON..]];
        let [xs, zs]: [[f32; TILE_SIDE]; 2] = [0, 1].map(|axis| {
            std::array::from_fn(|at| {
                ((lines[axis][at] - origin[axis]) as f64 * mesh.source().spacing) as f32
            })
        });
        let [us, vs]: [[f32; TILE_SIDE]; 2] = [0, 1].map(|axis| {
            std::array::from_fn(|at| (lines[axis][at] - corner[axis]) as f32 / repeat[axis] as f32)
        });
        for row in 0..TILE_SIDE {
            let heights = row_of(grid, &level.heights, row);
            for (column, position) in row_mut(&mut self.positions, row).iter_mut().enumerate() {
                *position = [xs[column], heights[column], zs[row]];
            }
            let [x, y, z] = &level.shading.normals;
            let [x, y, z] = [row_of(grid, x, row), row_of(grid, y, row), row_of(grid, z, row)];
            for (column, normal) in row_mut(&mut self.normals, row).iter_mut().enumerate() {
                *normal = [x[column], y[column], z[column]];
            }
            for (uv, &u) in row_mut(&mut self.uvs, row).iter_mut().zip(&us) {
                *uv = [u, vs[row]];
            }
        }
    }

    #[inline(always)]
    fn write_parent<S: Simd>(&mut self, simd: S, parent: &Level, colours: &[u32]) {
        let (heights, colours) =
            (parent.within(&parent.heights), Coarse { values: colours, pitch: PARENT_SIDE });
        let mut north = parent.half_normals(simd, 0);
        for row in 0..TILE_SIDE {
            heights.double(row, |a, b| (a + b) * 0.5, row_mut(&mut self.parent_heights, row));
            colours.double(row, mean_bytes, row_mut(&mut self.parent_colours, row));
            let normals = row_mut(&mut self.parent_normals, row);
            if row % 2 == 0 {
                double_normals(&north, &north, normals);
            } else {
                let south = parent.half_normals(simd, row / 2 + 1);
                double_normals(&north, &south, normals);
                north = south;
            }
        }
    }

    /// At a world's border a vertex is not always halfway between two of the parent's.
    #[cold]
    fn write_clamped(&mut self, grid: Grid, parent: &Level, colours: &[u32]) {
        let colours = Coarse { values: colours, pitch: PARENT_SIDE };
        for vertex in 0..VERTICES {
            let place = under(grid, vertex);
            let blend = |plane: &Plane| parent.within(plane).blend(place, |value| value) as f32;
            self.parent_normals[vertex] = parent.shading.normals.each_ref().map(blend);
            self.parent_heights[vertex] = blend(&parent.heights);
            self.parent_colours[vertex] = u32::from_le_bytes([0, 1, 2, 3].map(|channel| {
                (colours.blend(place, |colour| colour.to_le_bytes()[channel].into()) + 0.5) as u8
            }));
        }
    }
}

impl Level {
    /// One of the parent's planes, without its apron.
    #[inline(always)]
    fn within<'a>(&self, plane: &'a [f32]) -> Coarse<'a, f32> {
        Coarse::within(self.axes.grid(), plane)
    }

    /// Half of each normal in one of the parent's rows, so that two add up to their mean.
    #[inline(always)]
    fn half_normals<S: Simd>(&self, simd: S, row: usize) -> [f32x4<S>; PARENT_SIDE] {
        let [xs, ys, zs] = &self.shading.normals;
        let [xs, ys, zs] =
            [self.within(xs).row(row), self.within(ys).row(row), self.within(zs).row(row)];
        let mut halves = [f32x4::splat(simd, 0.0); PARENT_SIDE];
        for column in 0..PARENT_SIDE {
            halves[column] =
                f32x4::simd_from(simd, [xs[column], ys[column], zs[column], 0.0]) * 0.5;
        }
        halves
    }
}

/// The chunk's own part of one row of a plane, without the apron.
#[inline(always)]
fn row_of<'a>(grid: Grid, plane: &'a [f32], row: usize) -> &'a [f32; TILE_SIDE] {
    plane[(row + APRON) * grid.pitch() + APRON..].first_chunk().expect("the plane covers the chunk")
}

#[inline(always)]
fn row_mut<T>(vertices: &mut [T; VERTICES], row: usize) -> &mut [T; TILE_SIDE] {
    &mut vertices.as_chunks_mut().0[row]
}

/// Like `Coarse::double`. Each normal is stored as four floats, and the next overwrites the fourth.
#[inline(always)]
fn double_normals<S: Simd>(
    north: &[f32x4<S>; PARENT_SIDE],
    south: &[f32x4<S>; PARENT_SIDE],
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
