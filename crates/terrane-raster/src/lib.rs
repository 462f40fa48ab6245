//! Pictures and elevation data: `decode` reads files, `georef` places them, `import` makes layers of
//! them, and `layers` samples those.

#![warn(clippy::disallowed_methods)]
#![cfg_attr(not(feature = "formats"), allow(dead_code, reason = "only files make layers"))]

#[cfg(feature = "formats")]
mod decode;
#[cfg(feature = "formats")]
mod georef;
#[cfg(feature = "formats")]
mod import;

mod raster;
mod sample;

#[cfg(feature = "formats")]
pub use decode::picture::decode_picture;
#[cfg(feature = "formats")]
pub use import::read_rasters;
pub(crate) use raster::{Pixels, Raster, Value, with_values};
#[cfg(feature = "formats")]
pub(crate) use raster::{brightness, widen};
pub use sample::{
    DefaultProps, Drape, Footprint, PaintedProps, RasterInfo, Rasters, Stencil, Vegetation,
    lay_over,
};
