//! Joins a volume to its chunk, and to coarser neighbours.
//!
//! Every join moves vertices onto those of the chunk, and drops the triangles that this flattens. That can
//! open no crack.

use std::sync::Arc;

use terrane_base::grid::{TILE_CELLS, TILE_SIDE, voxel_shift};

use super::{Inner, VolumeMesh};
use crate::mesh::{ChunkMesh, Stitch};
use crate::volume::TOP_LEVEL;

/// Some of a chunk's eight neighbours, as a bit for each of `Borders::STEPS`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Borders(u8);

impl Borders {
    /// East and south to each neighbour. The first four are those of a stitch.
    const STEPS: [[i64; 2]; 8] =
        [[0, -1], [1, 0], [0, 1], [-1, 0], [-1, -1], [1, -1], [1, 1], [-1, 1]];

    /// Those for whose step `has` is true.
    pub fn of(has: impl Fn([i64; 2]) -> bool) -> Self {
        Self(
            Self::STEPS.into_iter().enumerate().map(|(bit, step)| u8::from(has(step)) << bit).sum(),
        )
    }

    /// The neighbours that have a vertex at this corner of a voxel too, if the chunk is `side` voxels wide.
    fn at(corner: [i64; 2], side: i64) -> Self {
        let ways = corner.map(|c| i64::from(c == side) - i64::from(c == 0));
        if ways == [0; 2] {
            Self(0)
        } else {
            Self::of(|step| (0..2).all(|i| [0, ways[i]].contains(&step[i])))
        }
    }
}

/// From voxels to a chunk's columns and rows.
#[derive(Clone, Copy)]
struct Scale {
    shift: u32,
}

impl Scale {
    fn of(chunk: &ChunkMesh) -> Self {
        Self { shift: voxel_shift(chunk.source().spacing) + u32::from(chunk.level()) }
    }

    /// A vertex is less than half a voxel from it.
    fn corner(place: [f32; 2]) -> [i64; 2] {
        place.map(|c| (c + 0.5) as i64)
    }

    fn borders(self, place: [f32; 2]) -> Borders {
        Borders::at(Self::corner(place), (TILE_CELLS as i64) << self.shift)
    }

    /// Of the chunk's vertex that is nearest. Of two, it is the first.
    fn lines(self, place: [f32; 2]) -> [usize; 2] {
        Self::corner(place).map(|c| ((c + ((1 << self.shift) - 1) / 2) >> self.shift) as usize)
    }
}

impl Inner {
    /// Puts its rim on the chunk's vertices, and drops what lies outside the stream's area.
    pub(super) fn join(&mut self, chunk: &ChunkMesh) {
        let (scale, mut has_moved) = (Scale::of(chunk), false);
        if chunk.is_clamped() {
            let (area, origin, positions) =
                (chunk.area(), chunk.origin(), &self.vertices.positions);
            self.triangles.retain(|corners| {
                let middle = |i: usize| {
                    corners.iter().map(|&at| f64::from(positions[usize::from(at)][i])).sum::<f64>()
                        / 3.0
                };
                // Those on a border with another chunk may lean over it.
                let (min, max) = (
                    [area.min[0] - origin[0], area.min[1] - origin[2]],
                    [area.max[0] - origin[0], area.max[1] - origin[2]],
                );
                (0..2).all(|i| {
                    (min[i] == 0.0 || middle(2 * i) >= min[i])
                        && (max[i] >= chunk.side() - 1e-6 || middle(2 * i) <= max[i])
                })
            });
        }
        for at in 0..self.vertices.places.len() {
            if self.vertices.is_rim[at] {
                let [column, row] = scale.lines(self.vertices.places[at]);
                self.pin(at, chunk, row * TILE_SIDE + column);
                has_moved = true;
            }
            self.borders.0 |= scale.borders(self.vertices.places[at]).0;
        }
        if has_moved {
            self.drop_flat_triangles();
        }
    }

    /// Makes a vertex the same as one of the chunk's.
    fn pin(&mut self, at: usize, chunk: &ChunkMesh, vertex: usize) {
        let (own, corner) = (&mut self.vertices, chunk.key().rect().min);
        let shift = voxel_shift(chunk.source().spacing);
        own.places[at] = [0, 1].map(|i| ((chunk.sample(vertex)[i] - corner[i]) << shift) as f32);
        (own.positions[at], own.parent_heights[at]) =
            (chunk.positions()[vertex], chunk.parent_heights()[vertex]);
        (own.normals[at], own.parent_normals[at]) =
            (chunk.normals()[vertex], chunk.parent_normals()[vertex]);
        (own.colours[at], own.parent_colours[at]) =
            (chunk.colours()[vertex], chunk.parent_colours()[vertex]);
        (own.ground_shares[at], own.daylight[at]) = (u8::MAX, u8::MAX);
    }

    fn drop_flat_triangles(&mut self) {
        self.triangles.retain(|corners| {
            let [a, b, c] = corners.map(|at| self.vertices.positions[usize::from(at)]);
            a != b && b != c && c != a
        });
    }
}

impl VolumeMesh {
    /// Those of the `coarser` neighbours that matter to it.
    pub(crate) fn meets(&self, coarser: Borders) -> Borders {
        Borders(self.0.borders.0 & coarser.0)
    }

    /// As it must be beside `coarser` neighbours; `None` if nothing is left of it. Its rim follows the
    /// chunk's stitch. Towards a neighbour that has no volumes, all of it closes onto the heightfield.
    pub(crate) fn fitted(&self, chunk: &ChunkMesh, coarser: Borders) -> Option<Self> {
        if self.meets(coarser) == Borders::default() {
            return Some(self.clone());
        }
        let (mut mesh, scale) = (Inner::clone(&self.0), Scale::of(chunk));
        let stitch = Stitch::from_edges([0, 1, 2, 3].map(|bit| coarser.0 >> bit & 1 == 1));
        for (at, &place) in self.places().iter().enumerate() {
            if scale.borders(place).0 & coarser.0 != 0
                && (chunk.level() == TOP_LEVEL || mesh.vertices.is_rim[at])
            {
                let [column, row] = scale.lines(place);
                mesh.pin(at, chunk, stitch.vertex(column, row).into());
            }
        }
        mesh.drop_flat_triangles();
        (!mesh.triangles.is_empty()).then(|| Self(Arc::new(mesh)))
    }
}
