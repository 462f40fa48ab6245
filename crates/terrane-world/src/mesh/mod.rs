//! From samples to chunk meshes.

mod arrays;
mod chunk;
mod coarse;
mod collider;
mod heightfield;
mod mesher;
mod parent;
mod planes;
mod pool;
mod roughness;
mod stitch;
mod volume;
mod water;

pub use chunk::ChunkMesh;
pub use collider::Collider;
pub use heightfield::Heightfield;
pub use mesher::Mesher;
pub use planes::{ChunkPlanes, MaterialPlanes};
pub use stitch::{Indices, Stitch};
pub(crate) use volume::Borders;
pub use volume::VolumeMesh;
pub use water::WaterMesh;
pub(crate) use {roughness::Block, water::current};

use terrane_base::grid::{TILE_CELLS, TILE_SIDE};

const VERTICES: usize = TILE_SIDE * TILE_SIDE;
/// The parent's samples across a chunk, and in all.
const PARENT_SIDE: usize = TILE_CELLS / 2 + 1;
const PARENT_SAMPLES: usize = PARENT_SIDE * PARENT_SIDE;
