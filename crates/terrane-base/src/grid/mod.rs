//! Lattice coordinates, tiles and the buffers that hold samples.

mod area;
mod axes;
pub mod bits;
mod disjoint;
mod flood;
mod outline;
mod plane;
mod rect;
mod simplify;
mod tile;
mod track;
pub mod triangle;
mod voxel;
mod weights;

pub use area::{Area, MAX_COORDINATE, check_position};
pub use axes::{Axes, Grid};
pub use disjoint::DisjointSets;
pub use outline::Chains;
pub use plane::{Plane, extremes};
pub use rect::{Rect, round_down};
pub use tile::{TILE_CELLS, TILE_SIDE, TileKey};
pub use track::Track;
pub use voxel::{voxel_shift, voxel_size};
pub use weights::Weights;
