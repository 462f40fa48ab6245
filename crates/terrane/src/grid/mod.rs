//! Lattice coordinates, tiles and the buffers that hold samples.

mod area;
mod axes;
pub(crate) mod bits;
mod disjoint;
mod flood;
mod outline;
mod plane;
mod rect;
mod simplify;
mod tile;
mod track;
pub(crate) mod triangle;

pub(crate) use area::check_position;
pub use area::{Area, MAX_COORDINATE};
pub(crate) use axes::{Axes, Grid};
pub(crate) use disjoint::DisjointSets;
pub(crate) use outline::Chains;
pub(crate) use plane::{Plane, extremes};
pub(crate) use rect::Rect;
pub(crate) use tile::{TILE_CELLS, TILE_SIDE, TileKey};
pub(crate) use track::Track;
