//! What `terrane carve` reads and writes besides its map.

pub mod edits;
pub mod picture;
pub mod svg;
