//! The navmesh as plain data: tiles of convex polygons, in integer coordinates.

mod geometry;
mod layout;
mod tile;

pub(crate) use self::geometry::{
    around, closest_on_segment, cross, distance, is_on_segment, segments_touch, side,
};
pub(crate) use self::layout::{CELLS, CORNERS, Layout, NEIGHBOURS, SIDE, TileRect, on_side};
pub(crate) use self::tile::{Across, Corner, Detail, MeshPoint, Polygon, Portal, Region, Tile};
