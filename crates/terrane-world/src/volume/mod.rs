//! Tunnels, arches and caves: the ground where it is no heightfield.
//!
//! A `block` of signed distances is the heightfield, less natural caves, within the limits that bricks hold.
//! `surface_nets` meshes it. Its samples are at the middles of cells, so its vertices are over their corners,
//! and wherever nothing has disturbed the ground they are the heightfield's own. The cells around
//! `openings` are cut out of the heightfield and drawn by the volume, and the two share their rim.

mod block;
mod index;
mod natural;
mod openings;
mod part;
mod source;
mod stack;
pub mod surface_nets;
mod tile;

pub(crate) use self::block::{Block, quantised};
pub use self::index::VolumeIndex;
pub(crate) use self::openings::{Bits, Cuts, LIGHT_REACH, Openings, Surroundings, has_lost_ground};
pub(crate) use self::part::Vertex;
pub use self::part::VolumePart;
pub(crate) use self::source::{Draft, Source};
pub(crate) use self::stack::Stack;
pub use self::tile::TileVolume;

/// The coarsest LOD that has volumes.
pub(crate) const TOP_LEVEL: u8 = 1;
/// In cells: how far from a change the cut cells and the triangles of volumes can change.
pub const REACH: i64 = 4;
