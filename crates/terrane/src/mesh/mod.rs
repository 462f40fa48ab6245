//! From samples to chunk meshes.

mod buffers;
mod chunk;
mod collider;
mod mesher;
mod parent;
mod stitch;

pub use chunk::ChunkMesh;
pub use collider::Collider;
pub(crate) use mesher::Mesher;
pub use stitch::{Indices, Stitch};

use crate::grid::TILE_SIDE;

const VERTICES: usize = TILE_SIDE * TILE_SIDE;
