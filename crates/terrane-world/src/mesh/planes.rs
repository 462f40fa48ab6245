//! What a chunk stores. All else is worked out from it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use terrane_base::grid::TILE_SIDE;
use terrane_base::noise::ROUNDER;

use super::pool::{Pool, Pooled};
use super::{PARENT_SAMPLES, PARENT_SIDE, VERTICES};
use crate::ground::{APRON, PADDED_SIDE};

/// A chunk as small textures, to draw under one shared grid. Each runs row by row from the north-west
/// corner, with no padding.
///
/// Vertex `[column, row]` lies `side / 64` times that from the chunk's origin, clamped to its area.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ChunkPlanes<'a> {
    /// 69 × 69, in metres: the vertices, and two more samples beyond each edge. The parent's heights are
    /// those of the even columns and rows.
    pub heights: &'a [f32],
    /// 65 × 65. [`ChunkPlanes::normal`] unpacks one.
    pub normals: &'a [[i8; 2]],
    /// 65 × 65, as [`ChunkMesh::colours`](super::ChunkMesh::colours).
    pub colours: &'a [[u8; 4]],
    /// 33 × 33: the morph target at the even columns and rows.
    pub parent_normals: &'a [[i8; 2]],
    /// Likewise.
    pub parent_colours: &'a [[u8; 4]],
}

/// The weights of one material on a chunk, out of 255.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MaterialPlanes<'a> {
    /// Its place in [`World::materials`](crate::world::World::materials).
    pub material: usize,
    /// 65 × 65.
    pub weights: &'a [u8],
    /// 65 × 65: the morph target.
    pub parent_weights: &'a [u8],
}

impl ChunkPlanes<'_> {
    /// The height of the vertex in a column and a row, each from 0 to 64.
    ///
    /// # Panics
    ///
    /// If either is past that.
    #[inline]
    pub fn height(&self, [column, row]: [usize; 2]) -> f32 {
        assert!(column < TILE_SIDE && row < TILE_SIDE, "a chunk has no vertex [{column}, {row}]");
        self.heights[(row + APRON) * PADDED_SIDE + column + APRON]
    }

    /// A unit normal, to within 1°. The two bytes are x and z over 127, and y is what their sizes leave of 1.
    pub fn normal(packed: [i8; 2]) -> [f32; 3] {
        let [x, z] = packed.map(|part| f32::from(part) / 127.0);
        let y = (1.0 - x.abs() - z.abs()).max(0.0);
        [x, y, z].map(|part| part / (x * x + y * y + z * z).sqrt())
    }
}

/// Undone by `ChunkPlanes::normal`.
#[inline(always)]
pub(super) fn pack_normal(x: f32, y: f32, z: f32) -> u16 {
    // Adding `ROUNDER` leaves a small number rounded in the low byte, in two's complement.
    let scale = 127.0 / (x.abs() + y + z.abs());
    ((x * scale + ROUNDER).to_bits() & 255 | (z * scale + ROUNDER).to_bits() << 8) as u16
}

/// A plane of a chunk's vertices, and one of its parent's samples.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Pair<T> {
    pub own: [T; VERTICES],
    pub parent: [T; PARENT_SAMPLES],
}

impl<T: Pod> Pair<T> {
    /// The chunk's plane at level 0, and its parent's at 1, with its side.
    #[inline(always)]
    pub fn level(&mut self, level: usize) -> (&mut [T], usize) {
        if level == 0 { (&mut self.own, TILE_SIDE) } else { (&mut self.parent, PARENT_SIDE) }
    }
}

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Ground {
    pub heights: [f32; PADDED_SIDE * PADDED_SIDE],
    pub normals: Pair<u16>,
    pub colours: Pair<u32>,
}

/// A byte for each vertex.
pub(super) type Bytes = [u8; VERTICES];

pub(super) struct Planes {
    pub ground: Pooled<Ground>,
    /// Those that reach the chunk or its parent, in order: each one's number, its weights, and its
    /// parent's. Those are stored for every vertex, since they are blended before they are rounded.
    pub materials: Vec<(u16, [Pooled<Bytes>; 2])>,
    /// No edit changes these, so a chunk shares them with its successors.
    pub biomes: Arc<Biomes>,
}

pub(super) enum Biomes {
    Sole(u16),
    Blended(Vec<(u16, Pooled<Bytes>)>),
}

impl Planes {
    pub fn view(&self) -> ChunkPlanes<'_> {
        let Ground { heights, normals, colours } = &*self.ground;
        ChunkPlanes {
            heights,
            normals: bytemuck::cast_slice(&normals.own),
            colours: bytemuck::cast_slice(&colours.own),
            parent_normals: bytemuck::cast_slice(&normals.parent),
            parent_colours: bytemuck::cast_slice(&colours.parent),
        }
    }

    pub fn copy(&self, grounds: &Arc<Pool<Ground>>, weights: &Arc<Pool<Bytes>>) -> Self {
        let mut ground = grounds.take();
        *ground = *self.ground;
        let copy = |from: &Pooled<Bytes>| {
            let mut own = weights.take();
            *own = **from;
            own
        };
        let materials =
            self.materials.iter().map(|own| (own.0, own.1.each_ref().map(copy))).collect();
        Self { ground, materials, biomes: Arc::clone(&self.biomes) }
    }

    pub fn bytes(&self) -> usize {
        let biomes = if let Biomes::Blended(all) = &*self.biomes { all.len() } else { 0 };
        size_of::<Ground>() + (2 * self.materials.len() + biomes) * size_of::<Bytes>()
    }
}
