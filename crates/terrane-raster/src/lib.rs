//! Pictures, elevation data and mesh files. Each module imports only from those listed before it:
//!
//! - `raster` holds pixels, and `classify` tells what they show.
//! - `georef` knows coordinate systems.
//! - `decode` has what all file formats share, and `formats` a decoder for each.
//! - `art` holds a team's own textures and meshes, and `sample` reads rasters on the world's lattice.
//! - `meshes` reads OBJ and glTF files.
//! - `import` turns a recipe's files into [`Rasters`].

#![warn(clippy::disallowed_methods)]
#![cfg_attr(not(feature = "formats"), allow(dead_code, reason = "only files make rasters"))]

pub mod art;
#[cfg(feature = "formats")]
mod classify;
#[cfg(feature = "formats")]
mod decode;
#[cfg(feature = "formats")]
mod formats;
#[cfg(feature = "formats")]
mod georef;
#[cfg(feature = "formats")]
mod import;
#[cfg(feature = "formats")]
pub mod meshes;
mod raster;
mod sample;

#[cfg(feature = "formats")]
pub use formats::picture::decode_picture;
#[cfg(feature = "formats")]
pub use import::read_rasters;
use raster::{Pixels, Raster, Value, with_values};
#[cfg(feature = "formats")]
use raster::{brightness, widen};
pub use sample::{
    Coverage, DefaultProps, Drape, PaintedProps, RasterInfo, Rasters, Stamp, Stencil, Vegetation,
    lay_over,
};
