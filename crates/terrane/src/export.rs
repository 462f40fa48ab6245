//! Baked files for other engines and tools: heightmaps, masks, textures, meshes, props and navmeshes.
//!
//! Plan an [`Export`] from a world and [`ExportSettings`], then [`Export::write`] it to a folder.

pub use terrane_export::{Export, ExportSettings, Target};
