//! The navmesh as plain data: tiles of convex polygons, in integer coordinates.

pub(crate) mod geometry;
pub(crate) mod layout;
pub(crate) mod tile;
