//! The errors that decoders share, and the limits on a raster's size.

use std::fmt::Display;

use terrane_base::{Error, ErrorKind, Result};

pub(crate) const CONVERT: &str = "convert it with `gdal_translate -ot Float32 FILE heights.tif`";

const MAX_PIXELS: u64 = 16_385 * 16_385;

/// Refuses a size before any memory is taken for it.
pub(crate) fn check_size([width, height]: [u64; 2]) -> Result<[usize; 2]> {
    if width == 0 || height == 0 {
        return Err(damaged(format!("it has {width} × {height} pixels")));
    }
    if width.saturating_mul(height) > MAX_PIXELS {
        return Err(Error::limit(format!(
            "{width} × {height} pixels are past the limit of 16385²; crop or shrink it"
        )));
    }
    Ok([width as usize, height as usize])
}

/// Refuses pixels that cannot be allocated, since a failed allocation would abort.
/// A small, valid file can unpack to gigabytes.
pub(crate) fn check_memory(decoded_bytes: u64) -> Result<()> {
    // Masks and channels are made beside them.
    let needed = decoded_bytes.saturating_add(decoded_bytes / 2);
    let mut room = Vec::<u8>::new();
    let granted = room.try_reserve_exact(usize::try_from(needed).unwrap_or(usize::MAX));
    std::hint::black_box(&room);
    granted.map_err(|_| {
        Error::limit(format!(
            "its pixels need about {} MB of memory, which is not available; crop or shrink it",
            needed / 1_000_000
        ))
    })
}

pub(crate) fn damaged(cause: impl Display) -> Error {
    unreadable(format!("the file is damaged or cut off ({cause}); save or download it again"))
}

pub(crate) fn unreadable(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Format, problem)
}

pub(crate) fn read_error(cause: std::io::Error) -> Error {
    match cause.kind() {
        std::io::ErrorKind::UnexpectedEof => damaged("it ends too soon"),
        _ => Error::new(ErrorKind::Io, cause.to_string()),
    }
}
