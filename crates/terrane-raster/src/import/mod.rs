//! From decoded files to layers: joining, filling voids, and telling what a picture shows.

pub(crate) mod gaps;
pub(crate) mod heightmap;
pub(crate) mod layer;
pub(crate) mod library;
pub(crate) mod mosaic;
pub(crate) mod painted;
pub(crate) mod recognise;
pub(crate) mod terraces;
pub(crate) mod voids;

pub use layer::read_rasters;
