//! Builds the vertices of a chunk.

use std::sync::{Arc, Mutex};

use fearless_simd::dispatch;
use terrane_base::Result;
use terrane_base::grid::{Grid, Rect, TILE_CELLS, TILE_SIDE, TileKey, extremes};
use terrane_base::jobs::{lock, vectorised};
use terrane_gen::field::{Samples, Shading, nearest_byte};

use super::VERTICES;
use super::buffers::{Buffers, MeshPool, Vertices};
use super::chunk::{ChunkMesh, Placement};
use super::parent::Parent;
use super::stitch::Holes;
use super::water::Levels;
use crate::ground::{APRON, TileSamples, add_paint};
use crate::sparse::kinds::ground::Snapshot;
use crate::world::World;

#[derive(Default)]
struct Scratch {
    tile: TileSamples,
    shading: Shading,
    parent: Parent,
}

/// Builds chunks of one world, on any thread.
pub struct Mesher {
    world: World,
    /// Vertices clamp to this.
    extent: Rect,
    pub pool: Arc<MeshPool>,
    scratch: Mutex<Vec<Scratch>>,
}

impl Mesher {
    pub fn new(world: &World, extent: Rect) -> Self {
        Self { world: world.clone(), extent, pool: Arc::default(), scratch: Mutex::default() }
    }

    /// `key` must overlap the extent.
    pub fn build(&self, key: TileKey, snapshot: Option<&Snapshot>) -> Result<ChunkMesh> {
        let field = self.world.field();
        let mut scratch = lock(&self.scratch).pop().unwrap_or_default();
        let Scratch { tile, shading, parent } = &mut scratch;
        self.world.sampler().sample_tile(key, &self.extent, snapshot, false, tile)?;
        let TileSamples { axes, scratch: work, samples, edits } = tile;
        let grid = axes.grid();
        field.shade(grid, key.stride(), APRON, samples, work, shading)?;
        add_paint(edits, &mut shading.colours);
        parent.derive(field, key, &self.extent, grid, samples, work)?;
        parent.paint(&self.world, key, snapshot)?;
        let cells = if edits.iter().any(|edit| edit.hole) { TILE_CELLS } else { 0 };
        let holes = (0..cells).map(|row| {
            let edits = &row_of(grid.pitch(), edits, row)[..TILE_CELLS];
            edits.iter().rev().fold(0, |bits, edit| bits << 1 | u64::from(edit.hole))
        });
        let holes = Box::<Holes>::try_from(holes.collect::<Vec<_>>())
            .ok()
            .filter(|rows| **rows != [0; TILE_CELLS]);

        let mut buffers =
            self.pool.take(field.facts.biome_names.len(), field.facts.materials.len());
        let layout = Layout::new(&self.world, key, grid);
        let height_range = dispatch!(field.simd, simd => {
            write_vertices(&layout, samples, shading, &mut buffers.vertices);
            write_weights(grid, samples, &mut buffers);
            parent.write(simd, grid, &mut buffers.vertices);
            extremes(rows(grid.pitch(), &samples.heights).map(|row| &row[..]))
        });
        buffers.materials.clear();
        for material in 0..field.facts.materials.len() {
            vectorised!(field.simd, write_material(material, grid, shading, parent, &mut buffers));
        }
        let water = Levels::of(samples, grid.pitch(), (key.stride() as f64 * field.spacing) as f32);
        lock(&self.scratch).push(scratch);
        self.pool.count(&mut buffers);
        let rect = key.rect().overlap(&self.extent).unwrap_or(key.rect());
        Ok(ChunkMesh::new(
            Placement { key, rect, spacing: field.spacing },
            height_range,
            holes,
            water,
            buffers,
            &self.pool,
        ))
    }
}

/// The position and texture coordinate of each column and of each row.
struct Layout {
    pitch: usize,
    metres: [[f32; TILE_SIDE]; 2],
    texture: [[f32; TILE_SIDE]; 2],
}

impl Layout {
    fn new(world: &World, key: TileKey, grid: Grid) -> Self {
        let (origin, lines) = (key.rect().min, [&grid.xs[APRON..], &grid.zs[APRON..]]);
        let (texture_origin, repeat) = match world.field().extent {
            Some(extent) => (extent.min, extent.cells()),
            None => (origin, [TILE_CELLS as i64; 2]),
        };
        let spacing = world.spacing();
        Self {
            pitch: grid.pitch(),
            metres: [0, 1].map(|axis| {
                std::array::from_fn(|i| ((lines[axis][i] - origin[axis]) as f64 * spacing) as f32)
            }),
            texture: [0, 1].map(|axis| {
                std::array::from_fn(|i| {
                    (lines[axis][i] - texture_origin[axis]) as f32 / repeat[axis] as f32
                })
            }),
        }
    }
}

/// The chunk's own part of one row of a plane, without the apron.
#[inline(always)]
fn row_of<T>(pitch: usize, plane: &[T], row: usize) -> &[T; TILE_SIDE] {
    plane[(row + APRON) * pitch + APRON..].first_chunk().expect("the plane covers the chunk")
}

#[inline(always)]
fn rows<T>(pitch: usize, plane: &[T]) -> impl Iterator<Item = &[T; TILE_SIDE]> {
    (0..TILE_SIDE).map(move |row| row_of(pitch, plane, row))
}

/// One row of a vertex array.
#[inline(always)]
pub(super) fn row_mut<T>(vertices: &mut [T; VERTICES], row: usize) -> &mut [T; TILE_SIDE] {
    &mut vertices.as_chunks_mut().0[row]
}

#[inline(always)]
fn write_vertices(layout: &Layout, samples: &Samples, shading: &Shading, out: &mut Vertices) {
    let pitch = layout.pitch;
    for row in 0..TILE_SIDE {
        let (heights, z) = (row_of(pitch, &samples.heights, row), layout.metres[1][row]);
        for (column, position) in row_mut(&mut out.positions, row).iter_mut().enumerate() {
            *position = [layout.metres[0][column], heights[column], z];
        }
        let [xs, ys, zs] = &shading.normals;
        let [xs, ys, zs] = [row_of(pitch, xs, row), row_of(pitch, ys, row), row_of(pitch, zs, row)];
        for (column, normal) in row_mut(&mut out.normals, row).iter_mut().enumerate() {
            *normal = [xs[column], ys[column], zs[column]];
        }
        for (uv, &u) in row_mut(&mut out.uvs, row).iter_mut().zip(&layout.texture[0]) {
            *uv = [u, layout.texture[1][row]];
        }
        *row_mut(&mut out.colours, row) = *row_of(pitch, &shading.colours, row);
    }
}

#[inline(always)]
fn write_weights(grid: Grid, samples: &Samples, out: &mut Buffers) {
    out.biomes.clear();
    if let Some(biome) = samples.weights.sole() {
        return out.biomes.push((biome as u16, [u8::MAX; VERTICES]));
    }
    for (biome, _, plane) in samples.weights.reaches() {
        let mut bytes = [0; VERTICES];
        to_bytes(grid, plane, &mut bytes);
        if bytes.iter().any(|&byte| byte > 0) {
            out.biomes.push((biome as u16, bytes));
        }
    }
}

#[inline(always)]
fn write_material(
    material: usize,
    grid: Grid,
    shading: &Shading,
    parent: &Parent,
    out: &mut Buffers,
) {
    let mut bytes = [[0; VERTICES]; 2];
    if let Some(plane) = shading.materials.plane(material) {
        to_bytes(grid, plane, &mut bytes[0]);
    }
    parent.write_material(material, grid, &mut bytes[1]);
    if bytes != [[0; VERTICES]; 2] {
        out.materials.push((material as u16, bytes));
    }
}

#[inline(always)]
fn to_bytes(grid: Grid, plane: &[f32], out: &mut [u8; VERTICES]) {
    for (row, weights) in rows(grid.pitch(), plane).enumerate() {
        for (byte, weight) in row_mut(out, row).iter_mut().zip(weights) {
            *byte = nearest_byte(weight * 255.0);
        }
    }
}
