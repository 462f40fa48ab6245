//! From samples to chunk meshes.

mod buffers;
mod chunk;
mod collider;
mod mesher;
mod parent;
mod stitch;
mod water;

pub use chunk::ChunkMesh;
pub use collider::Collider;
pub use mesher::Mesher;
pub use stitch::{Indices, Stitch};
pub use water::WaterMesh;
pub(crate) use water::current;

use terrane_base::grid::TILE_SIDE;

const VERTICES: usize = TILE_SIDE * TILE_SIDE;
