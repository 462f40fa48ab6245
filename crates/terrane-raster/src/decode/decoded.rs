//! What any raster file gives: pixels, and perhaps their units and their place on a map.

use std::fmt::Display;

use terrane_base::{Error, ErrorKind, Result};

use crate::Raster;
use crate::georef::crs::Place;

const MAX_PIXELS: u64 = 16_385 * 16_385;

pub(crate) struct Decoded {
    pub raster: Raster,
    /// The stored value that stands for missing data.
    pub nodata: Option<f64>,
    /// One channel of the raster's size, which is 0 where data is missing.
    pub mask: Option<Raster>,
    pub values: Values,
    pub place: Option<Place>,
}

/// What stored values mean.
#[derive(Clone, Copy, Default)]
pub(crate) struct Values {
    /// The metres of a stored 0, and those of each step above it. `None` if the file has no units.
    pub metres: Option<[f64; 2]>,
    /// Whether the user need not be told that heights were taken as metres.
    pub is_settled: bool,
    /// The full scale of whole numbers that have over 16 bits, and so are held as floats.
    pub white: Option<f64>,
}

impl From<Raster> for Decoded {
    fn from(raster: Raster) -> Self {
        Self { raster, nodata: None, mask: None, values: Values::default(), place: None }
    }
}

pub(crate) const IN_METRES: Option<[f64; 2]> = Some([0.0, 1.0]);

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

/// Refuses pixels that the system would not give room for, since a failed allocation would abort.
/// A small file can rightly unpack to gigabytes.
pub(crate) fn check_room(decoded_bytes: u64) -> Result<()> {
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
