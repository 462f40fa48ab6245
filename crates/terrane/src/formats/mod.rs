//! Files in and out.

mod archive;
mod ascii_grid;
mod bands;
mod crs;
mod decoded;
pub mod export;
mod foreign;
mod gaps;
mod gdal_xml;
mod geotiff;
mod glb;
mod ground_texture;
mod header;
mod heightmap;
mod input;
mod jpeg;
mod layer;
mod library;
mod mosaic;
mod openexr;
mod orientation;
mod painted;
pub(crate) mod picture;
pub(crate) mod prop_table;
mod raw;
mod raw_guess;
mod recognise;
mod released;
mod samples;
mod save;
pub(crate) mod save_file;
mod save_format;
mod save_origins;
mod saving;
pub(crate) mod scene;
mod side_glb;
mod side_open;
mod side_save;
mod srtm;
mod stamp;
mod survey;
mod terraces;
mod tiff_pixels;
mod voids;
mod xyz;

use std::io::{BufWriter, Write};
use std::path::Path;

pub(crate) use layer::read_layers;
pub(crate) use save::open as open_save;
pub use saving::Saving;
pub use scene::GlbSummary;
pub use side_open::OpenSettings as SideOpenSettings;

use crate::error::{Error, Result};

/// Writes a file that appears whole or not at all.
fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let attempt = || {
        let mut file = BufWriter::new(atomic_write_file::AtomicWriteFile::open(path)?);
        write(&mut file)?;
        file.into_inner().map_err(std::io::IntoInnerError::into_error)?.commit()
    };
    attempt().map_err(|cause| Error::io(path, &cause))
}
