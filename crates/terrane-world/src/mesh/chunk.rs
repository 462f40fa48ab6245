//! A finished chunk.

use std::fmt;
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use terrane_base::grid::{Area, Rect, TILE_CELLS, TILE_SIDE, TileKey};

use super::VERTICES;
use super::arrays::Arrays;
use super::planes::{Biomes, ChunkPlanes, MaterialPlanes, Planes};
use super::pool::{Pool, Pooled};
use super::stitch::{Holes, Indices, Stitch};
use super::volume::{ChunkVolumes, VolumeMesh};
use super::water::Levels;

/// What all the chunks of a stream share.
pub(super) struct Source {
    pub simd: Level,
    pub spacing: f64,
    /// Vertices clamp to this.
    pub extent: Rect,
    /// Of a bounded world.
    pub bounds: Option<Rect>,
    pub arrays: Arc<Pool<Arrays>>,
}

/// A chunk shares with its successor what an edit has left alone.
#[derive(Clone)]
pub(super) struct Contents {
    pub planes: Arc<Planes>,
    pub height_range: [f32; 2],
    pub holes: Option<Box<Holes>>,
    pub water: Option<Arc<Levels>>,
    /// Only if the stream has asked for them.
    pub volumes: Option<Arc<ChunkVolumes>>,
}

struct Inner {
    key: TileKey,
    /// The part of the tile that has ground.
    rect: Rect,
    source: Arc<Source>,
    contents: Contents,
}

/// The vertices of one chunk: 65 × 65, row by row from the north-west corner. Draw them with the
/// [`Indices`] that the stream gives. Past a bounded world's border they repeat its last row or column.
///
/// It stores only its [planes](ChunkMesh::planes). The arrays of vertices are worked out when one is first
/// read, and last as long as this handle and its clones. So drop it once uploaded, or keep
/// [`ChunkMesh::compact`].
#[derive(Clone)]
pub struct ChunkMesh {
    inner: Arc<Inner>,
    arrays: Arc<OnceLock<Pooled<Arrays>>>,
}

impl ChunkMesh {
    pub(super) fn new(key: TileKey, source: &Arc<Source>, contents: Contents) -> Self {
        let rect = key.rect().overlap(&source.extent).unwrap_or(key.rect());
        let inner = Inner { key, rect, source: Arc::clone(source), contents };
        Self { inner: Arc::new(inner), arrays: Arc::default() }
    }

    pub(super) fn source(&self) -> &Source {
        &self.inner.source
    }

    pub(super) fn contents(&self) -> &Contents {
        &self.inner.contents
    }

    fn arrays(&self) -> &Arrays {
        self.arrays.get_or_init(|| {
            let mut arrays = self.source().arrays.take();
            arrays.fill(self);
            arrays
        })
    }

    pub(super) fn levels(&self) -> Option<&Levels> {
        self.contents().water.as_deref()
    }

    /// Another handle to the same chunk, which holds none of the arrays that this one has made.
    #[must_use]
    pub fn compact(&self) -> Self {
        Self { inner: Arc::clone(&self.inner), arrays: Arc::default() }
    }

    /// Its heights, normals and colours as they are stored, for a host that draws from textures.
    pub fn planes(&self) -> ChunkPlanes<'_> {
        self.contents().planes.view()
    }

    /// Likewise for each material that reaches the chunk or its parent.
    pub fn material_planes(&self) -> impl ExactSizeIterator<Item = MaterialPlanes<'_>> {
        self.contents().planes.materials.iter().map(|(material, planes)| MaterialPlanes {
            material: usize::from(*material),
            weights: &*planes[0],
            parent_weights: &*planes[1],
        })
    }

    /// 0 is the finest. Each level doubles the distance between vertices.
    pub fn level(&self) -> u8 {
        self.key().level
    }

    /// The point in the world that positions are relative to. Its y is always zero.
    pub fn origin(&self) -> [f64; 3] {
        let [x, z] = self.key().rect().area(self.source().spacing).min;
        [x, 0.0, z]
    }

    /// The side of its square in metres, whether or not all of that has ground.
    pub fn side(&self) -> f64 {
        TileKey::span_at(self.level()) as f64 * self.source().spacing
    }

    /// The ground that it covers.
    pub fn area(&self) -> Area {
        self.inner.rect.area(self.source().spacing)
    }

    /// The lowest and highest vertex, morphed or not.
    pub fn height_range(&self) -> [f32; 2] {
        self.contents().height_range
    }

    /// In metres from [`ChunkMesh::origin`].
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.arrays().positions
    }

    /// Unit normals, equal on both sides of a border.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.arrays().normals
    }

    /// In a bounded world, 0 to 1 across all of it. In an endless one, they count finest chunks
    /// from the origin of this one, so a repeating texture has no seams.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.arrays().uvs
    }

    /// sRGB and alpha: the finished look, with materials, roads and paint blended.
    pub fn colours(&self) -> &[[u8; 4]] {
        self.planes().colours
    }

    /// Each biome that reaches the chunk: its place in [`World::biome_names`](crate::world::World::biome_names),
    /// and its weight at each vertex, out of 255.
    pub fn biome_weights(&self) -> impl ExactSizeIterator<Item = (usize, &[u8])> {
        let biomes = &*self.contents().planes.biomes;
        let count = if let Biomes::Blended(all) = biomes { all.len() } else { 1 };
        (0..count).map(move |at| match biomes {
            Biomes::Sole(biome) => (usize::from(*biome), &[u8::MAX; VERTICES][..]),
            Biomes::Blended(all) => (usize::from(all[at].0), &all[at].1[..]),
        })
    }

    /// Each material that reaches the chunk or its parent: its place in
    /// [`World::materials`](crate::world::World::materials), and its weight at each vertex, out of 255.
    pub fn material_weights(&self) -> impl ExactSizeIterator<Item = (usize, &[u8])> {
        self.material_planes().map(|own| (own.material, own.weights))
    }

    /// Morph target: the next coarser level's weights of the same materials, in the same order.
    pub fn parent_material_weights(&self) -> impl ExactSizeIterator<Item = (usize, &[u8])> {
        self.material_planes().map(|own| (own.material, own.parent_weights))
    }

    /// Morph target: the height of the next coarser level under each vertex.
    pub fn parent_heights(&self) -> &[f32] {
        &self.arrays().parent_heights
    }

    /// Morph target: the next coarser level's normals, interpolated and not made unit again.
    pub fn parent_normals(&self) -> &[[f32; 3]] {
        &self.arrays().parent_normals
    }

    /// Morph target: the next coarser level's colours.
    pub fn parent_colours(&self) -> &[[u8; 4]] {
        bytemuck::cast_slice(&self.arrays().parent_colours)
    }

    /// How far to move a vertex towards its parent's values, from 0 to 1, given the chunk's morph
    /// factors. A shader does the same: it blends the four by `position.xz / side`.
    ///
    /// # Panics
    ///
    /// If `vertex` is not an index into [`ChunkMesh::positions`].
    pub fn morph_at(&self, vertex: usize, factors: [f32; 4]) -> f32 {
        self.morph_over(self.position(vertex), factors)
    }

    /// The same for a position from its origin, such as one of a [`VolumeMesh`].
    pub fn morph_over(&self, [x, _, z]: [f32; 3], [nw, ne, sw, se]: [f32; 4]) -> f32 {
        let side = self.side() as f32;
        let mix = |from: f32, to: f32, share: f32| from * (1.0 - share) + to * share;
        mix(mix(nw, ne, x / side), mix(sw, se, x / side), z / side)
    }

    /// The table of `stitch`, less the chunk's holes and the cells that its volumes draw.
    pub fn indices(&self, stitch: Stitch) -> Indices {
        let Some(cuts) = self.cuts() else { return self.uncut_indices(stitch) };
        let holes = self.contents().holes.as_deref().unwrap_or(&[0; TILE_CELLS]);
        Indices::new(stitch, Some(&std::array::from_fn(|row| holes[row] | cuts[row])))
    }

    pub(super) fn uncut_indices(&self, stitch: Stitch) -> Indices {
        Indices::new(stitch, self.contents().holes.as_deref())
    }

    /// The cells that volumes draw, if any do: a word for each row, with the west in its lowest bit.
    pub fn cuts(&self) -> Option<&[u64; 64]> {
        self.contents().volumes.as_ref().map(|own| &own.cuts).filter(|own| **own != [0; TILE_CELLS])
    }

    pub(crate) fn volumes(&self) -> &[VolumeMesh] {
        self.contents().volumes.as_ref().map_or(&[], |own| &own.meshes)
    }

    /// Whether it differs from another in nothing but its water and its volumes' meshes.
    pub(crate) fn has_ground_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents().planes, &other.contents().planes)
            && self.cuts() == other.cuts()
    }

    pub(crate) fn has_water_of(&self, other: &Self) -> bool {
        self.contents().water == other.contents().water
    }

    /// The triangles of [`ChunkMesh::indices`] that have an area: all of them, except at a world's border.
    pub fn triangles(&self, stitch: Stitch) -> impl Iterator<Item = [u16; 3]> {
        let indices = self.indices(stitch);
        (0..indices.len() / 3).map(move |at| indices.as_chunks().0[at]).filter(self.has_area())
    }

    /// A test of whether a triangle's corners are three different samples.
    pub(super) fn has_area(&self) -> impl Fn(&[u16; 3]) -> bool {
        let whole = !self.is_clamped();
        move |triangle| {
            whole || {
                let [a, b, c] = triangle.map(|vertex| self.sample(vertex.into()));
                a != b && b != c && c != a
            }
        }
    }

    /// Whether a border has moved some of its vertices.
    pub(super) fn is_clamped(&self) -> bool {
        self.inner.rect != self.key().rect()
    }

    /// The lattice coordinate of a column, or with an `axis` of 1 of a row.
    #[inline]
    pub(super) fn line(&self, axis: usize, index: usize) -> i64 {
        let Inner { key, rect, .. } = &*self.inner;
        (key.rect().min[axis] + index as i64 * key.stride()).clamp(rect.min[axis], rect.max[axis])
    }

    /// The lattice coordinates of a vertex.
    pub(crate) fn sample(&self, vertex: usize) -> [i64; 2] {
        [self.line(0, vertex % TILE_SIDE), self.line(1, vertex / TILE_SIDE)]
    }

    /// One of `positions`, without the arrays.
    #[inline]
    pub(super) fn position(&self, vertex: usize) -> [f32; 3] {
        let (place, origin) = ([vertex % TILE_SIDE, vertex / TILE_SIDE], self.key().rect().min);
        let [x, z] = [0, 1]
            .map(|i| ((self.line(i, place[i]) - origin[i]) as f64 * self.source().spacing) as f32);
        [x, self.planes().height(place), z]
    }

    pub(crate) fn key(&self) -> TileKey {
        self.inner.key
    }

    pub(crate) fn bytes(&self) -> usize {
        let Contents { planes, volumes, .. } = self.contents();
        planes.bytes()
            + self.levels().map_or(0, Levels::bytes)
            + volumes.as_ref().map_or(0, |own| own.bytes())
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
