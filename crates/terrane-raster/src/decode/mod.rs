//! From the bytes of a file to its pixels.

pub(crate) mod archive;
pub(crate) mod ascii_grid;
pub(crate) mod bands;
pub(crate) mod decoded;
pub(crate) mod foreign;
pub(crate) mod geotiff;
pub(crate) mod header;
pub(crate) mod input;
pub(crate) mod jpeg;
pub(crate) mod openexr;
pub(crate) mod orientation;
pub mod picture;
pub(crate) mod raw;
pub(crate) mod raw_guess;
pub(crate) mod released;
pub(crate) mod samples;
pub(crate) mod srtm;
pub(crate) mod tiff_pixels;
pub(crate) mod xyz;
