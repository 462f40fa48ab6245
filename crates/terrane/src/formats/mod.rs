//! Files in and out.

mod ascii_grid;
mod decoded;
pub mod export;
mod gaps;
mod geotiff;
mod glb;
mod ground_texture;
mod heightmap;
mod jpeg;
mod layer;
mod mosaic;
mod openexr;
mod painted;
pub(crate) mod picture;
mod raw;
mod recognise;
mod save;
pub(crate) mod save_file;
mod scene;
mod side_glb;
mod side_open;
mod side_save;
mod srtm;
mod stamp;
mod terraces;

use std::io::{BufWriter, Write};
use std::path::Path;

pub(crate) use layer::read_layers;
pub use save::Saving;
pub(crate) use save::open as open_save;
pub use scene::{GlbSummary, write_glb, write_glb_with_props};
pub use side_open::OpenSettings as SideOpenSettings;
pub use side_save::Save as SideSave;

use crate::error::{Error, Result};

/// Text as a cell of a CSV file that stays text. A spreadsheet would run one that starts like a
/// formula, quoted or not.
pub fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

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
