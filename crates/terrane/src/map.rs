//! Maps of the ground from above, as RGBA bytes: shaded relief, water and props.
//!
//! Give [`Map::draw`] a world and [`MapSettings`]. Maps of neighbouring areas join, so a minimap
//! can be drawn in tiles.

pub use terrane_look::map::{Map, MapColours, MapSettings};
