//! A chunk's volumes, ready to draw.

mod fit;
mod shade;

use std::fmt;
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{TILE_CELLS, TileKey};
use terrane_base::jobs::pause;

use self::shade::Shader;
use super::ChunkMesh;
use super::stitch::Holes;
use crate::sparse::Snapshots;
use crate::volume::{TOP_LEVEL, TileVolume, VolumePart};
use crate::world::World;

pub(crate) use self::fit::Borders;

#[derive(Clone, Default)]
struct Vertices {
    /// Along x and z, in voxels from the chunk's corner. These are exact.
    places: Vec<[f32; 2]>,
    /// Whether the chunk's own triangles have it too.
    is_rim: Vec<bool>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    colours: Vec<[u8; 4]>,
    materials: Vec<u8>,
    ground_shares: Vec<u8>,
    daylight: Vec<u8>,
    parent_heights: Vec<f32>,
    parent_normals: Vec<[f32; 3]>,
    parent_colours: Vec<[u8; 4]>,
}

#[derive(Clone)]
struct Inner {
    part: VolumePart,
    origin: [f64; 3],
    /// The borders of its chunk that it has vertices on.
    borders: Borders,
    vertices: Vertices,
    triangles: Vec<[u16; 3]>,
}

/// A piece of a tunnel, an arch or a cave, up to 16 voxels a side, with the ground around its mouth. Draw it
/// where its chunk is drawn, and blend it towards its parent's values by the chunk's morph factors.
///
/// This is a cheap handle.
#[derive(Clone)]
pub struct VolumeMesh(Arc<Inner>);

impl VolumeMesh {
    /// That of its chunk.
    pub fn origin(&self) -> [f64; 3] {
        self.0.origin
    }

    /// In metres from [`VolumeMesh::origin`].
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.0.vertices.positions
    }

    /// Unit normals.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.0.vertices.normals
    }

    /// sRGB and alpha: the materials, blended into the ground's own look. They are not darkened.
    pub fn colours(&self) -> &[[u8; 4]] {
        &self.0.vertices.colours
    }

    /// For each vertex, a place in [`World::underground_materials`].
    pub fn materials(&self) -> &[u8] {
        &self.0.vertices.materials
    }

    /// How much of each vertex is the open ground, out of 255. For a join that cannot be seen, shade that
    /// share as you shade the chunk at the same x and z.
    pub fn ground_shares(&self) -> &[u8] {
        &self.0.vertices.ground_shares
    }

    /// How much of the light of the sun and the sky reaches each vertex, out of 255.
    pub fn daylight(&self) -> &[u8] {
        &self.0.vertices.daylight
    }

    /// Morph target. Only the vertices that it shares with its chunk move.
    pub fn parent_heights(&self) -> &[f32] {
        &self.0.vertices.parent_heights
    }

    /// Morph target.
    pub fn parent_normals(&self) -> &[[f32; 3]] {
        &self.0.vertices.parent_normals
    }

    /// Morph target.
    pub fn parent_colours(&self) -> &[[u8; 4]] {
        &self.0.vertices.parent_colours
    }

    /// Counter-clockwise seen from the air; never empty.
    pub fn triangles(&self) -> &[[u16; 3]] {
        &self.0.triangles
    }

    /// Of each vertex along x and z, in voxels from the chunk's corner.
    pub(crate) fn places(&self) -> &[[f32; 2]] {
        &self.0.vertices.places
    }

    /// It is the same for the clones of a handle, and for no other that is alive.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl fmt::Debug for VolumeMesh {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("VolumeMesh")
            .field("origin", &self.origin())
            .field("triangles", &self.triangles().len())
            .finish()
    }
}

/// Those of one chunk, as they are among neighbours that are no coarser.
pub(super) struct ChunkVolumes {
    pub cuts: Holes,
    pub meshes: Vec<VolumeMesh>,
    tiles: Vec<Arc<TileVolume>>,
    /// Where the meshes of each tile end.
    ends: Vec<usize>,
}

impl ChunkVolumes {
    /// `None` if the chunk has none. `before` are those of an earlier chunk with the same planes.
    pub async fn build(
        world: &World,
        chunk: &ChunkMesh,
        snapshot: Option<&Snapshots>,
        before: Option<&Self>,
    ) -> Result<Option<Self>> {
        let (key, mut tiles) = (chunk.key(), Vec::new());
        let rect = key.rect().overlap(&chunk.source().extent).filter(|_| key.level <= TOP_LEVEL);
        for tile in Vec::from_iter(rect.iter().flat_map(|own| TileKey::covering(own, 0))) {
            tiles.extend(
                world
                    .volume_index()
                    .tile_in_steps(tile, snapshot)
                    .await?
                    .filter(|own| !own.parts.is_empty()),
            );
        }
        let (mut meshes, mut ends) = (Vec::new(), Vec::new());
        // It holds the chunk's arrays, if the rim comes to need them.
        let chunk = chunk.compact();
        for tile in &tiles {
            let (old, mut earlier) = before.and_then(|own| own.of_tile(tile.key)).unzip();
            if old.is_some_and(|old| Arc::ptr_eq(old, tile)) {
                meshes.extend_from_slice(earlier.unwrap_or_default());
                ends.push(meshes.len());
                continue;
            }
            let mut shader = None;
            for part in &tile.parts {
                let stack = part.key().stack();
                let is_lit_alike = old.is_some_and(|old| {
                    Arc::ptr_eq(&old.openings, &tile.openings)
                        || old.openings.around(stack) == tile.openings.around(stack)
                });
                // Both are in the order of their bricks.
                let rest = earlier.get_or_insert_default();
                *rest =
                    &rest[rest.iter().take_while(|own| own.0.part.key() < part.key()).count()..];
                let earlier = rest.first().filter(|own| own.0.part.key() == part.key());
                if let Some(same) =
                    earlier.filter(|own| is_lit_alike && own.0.part.id() == part.id())
                {
                    meshes.push(same.clone());
                    continue;
                }
                if shader.is_none() {
                    shader = Some(Shader::new(world, &chunk, tile, snapshot).await?);
                }
                meshes
                    .extend(shader.as_ref().and_then(|own| own.mesh(part, earlier, is_lit_alike)));
                pause().await;
            }
            ends.push(meshes.len());
        }
        Ok((!tiles.is_empty()).then(|| Self { cuts: cuts(key, &tiles), meshes, tiles, ends }))
    }

    fn of_tile(&self, key: TileKey) -> Option<(&Arc<TileVolume>, &[VolumeMesh])> {
        let at = self.tiles.iter().position(|own| own.key == key)?;
        let start = self.ends[..at].last().copied().unwrap_or_default();
        Some((&self.tiles[at], &self.meshes[start..self.ends[at]]))
    }

    pub fn bytes(&self) -> usize {
        /// Of all of a vertex's arrays.
        const VERTEX: usize = 60;

        let each = |own: &VolumeMesh| {
            size_of::<Inner>() + VERTEX * own.positions().len() + size_of_val(own.triangles())
        };
        size_of::<Self>()
            + self.meshes.iter().map(each).sum::<usize>()
            + self.tiles.iter().map(|own| own.bytes()).sum::<usize>()
    }
}

/// The cells of the chunk at `key` that its tiles' volumes draw.
fn cuts(key: TileKey, tiles: &[Arc<TileVolume>]) -> Holes {
    let mut cuts = [0; TILE_CELLS];
    for tile in tiles {
        let [west, north] =
            [0, 1].map(|i| ((tile.key.rect().min[i] - key.rect().min[i]) >> key.level) as usize);
        for (row, squares) in tile.cuts.rows().enumerate().filter(|own| own.1 != 0) {
            if key.level == 0 {
                let doubled =
                    (0..32).fold(0, |all, x| all | (3 * u64::from(squares >> x & 1)) << (2 * x));
                cuts[2 * row..][..2].fill(doubled);
            } else {
                cuts[north + row] |= u64::from(squares) << west;
            }
        }
    }
    cuts
}
