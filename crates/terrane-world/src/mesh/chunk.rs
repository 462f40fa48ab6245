//! A finished chunk.

use std::fmt;
use std::sync::{Arc, Weak};

use terrane_base::grid::{Area, Rect, TILE_SIDE, TileKey};

use super::buffers::{Buffers, MeshPool};
use super::stitch::{Holes, Indices, Stitch};
use super::water::Levels;

/// Where a chunk lies on the lattice.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub key: TileKey,
    /// The part of the tile that has ground.
    pub rect: Rect,
    pub spacing: f64,
}

struct Inner {
    placement: Placement,
    height_range: [f32; 2],
    holes: Option<Box<Holes>>,
    water: Option<Levels>,
    /// Taken only on drop.
    buffers: Option<Buffers>,
    pool: Weak<MeshPool>,
}

impl Drop for Inner {
    fn drop(&mut self) {
        if let (Some(buffers), Some(pool)) = (self.buffers.take(), self.pool.upgrade()) {
            pool.give_back(buffers);
        }
    }
}

/// The vertices of one chunk: 65 × 65, row by row from the north-west corner. Draw them with the
/// [`Indices`] that the stream gives. Past a bounded world's border they repeat its last row or column.
///
/// This is a cheap handle. Drop it once uploaded, so that its memory can be used again.
#[derive(Clone)]
pub struct ChunkMesh(Arc<Inner>);

impl ChunkMesh {
    pub(super) fn new(
        placement: Placement,
        height_range: [f32; 2],
        holes: Option<Box<Holes>>,
        water: Option<Levels>,
        buffers: Buffers,
        pool: &Arc<MeshPool>,
    ) -> Self {
        Self(Arc::new(Inner {
            placement,
            height_range,
            holes,
            water,
            buffers: Some(buffers),
            pool: Arc::downgrade(pool),
        }))
    }

    fn buffers(&self) -> &Buffers {
        self.0.buffers.as_ref().expect("buffers leave only on drop")
    }

    pub(super) fn levels(&self) -> Option<&Levels> {
        self.0.water.as_ref()
    }

    /// 0 is the finest. Each level doubles the distance between vertices.
    pub fn level(&self) -> u8 {
        self.0.placement.key.level
    }

    /// The point in the world that positions are relative to. Its y is always zero.
    pub fn origin(&self) -> [f64; 3] {
        let Placement { key, spacing, .. } = self.0.placement;
        let [x, z] = key.rect().area(spacing).min;
        [x, 0.0, z]
    }

    /// The side of its square in metres, whether or not all of that has ground.
    pub fn side(&self) -> f64 {
        TileKey::span_at(self.level()) as f64 * self.0.placement.spacing
    }

    /// The ground that it covers.
    pub fn area(&self) -> Area {
        self.0.placement.rect.area(self.0.placement.spacing)
    }

    /// The lowest and highest vertex, morphed or not.
    pub fn height_range(&self) -> [f32; 2] {
        self.0.height_range
    }

    /// In metres from [`ChunkMesh::origin`].
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.buffers().vertices.positions
    }

    /// Unit normals, equal on both sides of a border.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.buffers().vertices.normals
    }

    /// In a bounded world, 0 to 1 across all of it. In an endless one, they count finest chunks
    /// from the origin of this one, so a repeating texture has no seams.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.buffers().vertices.uvs
    }

    /// sRGB and alpha: the finished look, with materials, roads and paint blended.
    pub fn colours(&self) -> &[[u8; 4]] {
        bytemuck::cast_slice(&self.buffers().vertices.colours)
    }

    /// Each biome that reaches the chunk: its place in [`World::biome_names`](crate::world::World::biome_names),
    /// and its weight at each vertex, out of 255.
    pub fn biome_weights(&self) -> impl ExactSizeIterator<Item = (usize, &[u8])> {
        self.buffers().biomes.iter().map(|(biome, weights)| (usize::from(*biome), &weights[..]))
    }

    /// Each material that reaches the chunk or its parent: its place in
    /// [`World::materials`](crate::world::World::materials), and its weight at each vertex, out of 255.
    pub fn material_weights(&self) -> impl ExactSizeIterator<Item = (usize, &[u8])> {
        self.buffers()
            .materials
            .iter()
            .map(|(material, [own, _])| (usize::from(*material), &own[..]))
    }

    /// Morph target: the next coarser level's weights of the same materials, in the same order.
    pub fn parent_material_weights(&self) -> impl ExactSizeIterator<Item = (usize, &[u8])> {
        self.buffers()
            .materials
            .iter()
            .map(|(material, [_, parent])| (usize::from(*material), &parent[..]))
    }

    /// Morph target: the height of the next coarser level under each vertex.
    pub fn parent_heights(&self) -> &[f32] {
        &self.buffers().vertices.parent_heights
    }

    /// Morph target: the next coarser level's normals, interpolated and not made unit again.
    pub fn parent_normals(&self) -> &[[f32; 3]] {
        &self.buffers().vertices.parent_normals
    }

    /// Morph target: the next coarser level's colours.
    pub fn parent_colours(&self) -> &[[u8; 4]] {
        bytemuck::cast_slice(&self.buffers().vertices.parent_colours)
    }

    /// How far to move a vertex towards its parent's values, from 0 to 1, given the chunk's morph
    /// factors. A shader does the same: it blends the four by `position.xz / side`.
    ///
    /// # Panics
    ///
    /// If `vertex` is not an index into [`ChunkMesh::positions`].
    pub fn morph_at(&self, vertex: usize, [nw, ne, sw, se]: [f32; 4]) -> f32 {
        let ([x, _, z], side) = (self.positions()[vertex], self.side() as f32);
        let mix = |from: f32, to: f32, share: f32| from * (1.0 - share) + to * share;
        mix(mix(nw, ne, x / side), mix(sw, se, x / side), z / side)
    }

    /// The table of `stitch`, less the chunk's holes.
    pub fn indices(&self, stitch: Stitch) -> Indices {
        Indices::new(stitch, self.0.holes.as_deref())
    }

    /// The triangles of [`ChunkMesh::indices`] that have an area: all of them, except at a world's border.
    pub fn triangles(&self, stitch: Stitch) -> impl Iterator<Item = [u16; 3]> {
        let indices = self.indices(stitch);
        (0..indices.len() / 3).map(move |at| indices.as_chunks().0[at]).filter(self.has_area())
    }

    /// A test of whether a triangle's corners are three different samples.
    pub(super) fn has_area(&self) -> impl Fn(&[u16; 3]) -> bool {
        let whole = self.0.placement.rect == self.key().rect();
        move |triangle| {
            whole || {
                let [a, b, c] = triangle.map(|vertex| self.sample(vertex.into()));
                a != b && b != c && c != a
            }
        }
    }

    /// The lattice coordinates of a vertex.
    pub(crate) fn sample(&self, vertex: usize) -> [i64; 2] {
        let Placement { key, rect, .. } = self.0.placement;
        let (first, steps) = (key.rect().min, [vertex % TILE_SIDE, vertex / TILE_SIDE]);
        [0, 1].map(|i| (first[i] + steps[i] as i64 * key.stride()).clamp(rect.min[i], rect.max[i]))
    }

    pub(crate) fn key(&self) -> TileKey {
        self.0.placement.key
    }

    pub(crate) fn bytes(&self) -> usize {
        self.buffers().bytes() + self.levels().map_or(0, Levels::bytes)
    }
}

impl fmt::Debug for ChunkMesh {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ChunkMesh")
            .field("level", &self.level())
            .field("area", &self.area())
            .finish_non_exhaustive()
    }
}
