//! What any raster file gives: pixels, and perhaps their units and their place on Earth.

use std::fmt::Display;

use crate::error::{Error, ErrorKind, Result};
use crate::field::Raster;

const MAX_PIXELS: u64 = 16_385 * 16_385;

pub(super) struct Decoded {
    pub raster: Raster,
    /// The stored value that stands for missing data.
    pub nodata: Option<f64>,
    /// The metres of a stored 0, and those of each step above it. `None` if the file has no units.
    pub metres: Option<[f64; 2]>,
    pub place: Option<Place>,
    pub warning: Option<String>,
}

impl From<Raster> for Decoded {
    fn from(raster: Raster) -> Self {
        Self { raster, nodata: None, metres: None, place: None, warning: None }
    }
}

pub(super) const IN_METRES: Option<[f64; 2]> = Some([0.0, 1.0]);
pub(super) const FOOT: f64 = 0.3048;

/// What a map's coordinates are in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MapUnit {
    Degrees,
    /// Of a web map, which are true metres only on the equator.
    Mercator,
    /// So many metres.
    Length(f64),
}

/// Where the pixels lie on a map, as `[east, north]`. Rows run from north to south.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// The middle of the first pixel.
    pub first: [f64; 2],
    /// From one pixel to the next; both above 0.
    pub cell: [f64; 2],
    pub unit: MapUnit,
}

impl Place {
    /// The metres between pixels along x and z, in the middle of a raster of `rows`.
    pub fn cell_in_metres(&self, rows: usize) -> [f64; 2] {
        // The WGS 84 ellipsoid: its radius at the equator, and its eccentricity squared.
        const RADIUS: f64 = 6_378_137.0;
        const SQUASH: f64 = 0.006_694_379_990_14;
        let north = self.first[1] - self.cell[1] * (rows - 1) as f64 / 2.0;
        let scales = match self.unit {
            MapUnit::Length(metres) => [metres; 2],
            MapUnit::Mercator => [1.0 / libm::cosh(north / RADIUS); 2],
            MapUnit::Degrees => {
                let (sin, cos) = libm::sincos(north.clamp(-89.0, 89.0).to_radians());
                let bulge = 1.0 - SQUASH * sin * sin;
                let degree = RADIUS.to_radians() / bulge.sqrt();
                [degree * cos, degree * (1.0 - SQUASH) / bulge]
            }
        };
        [self.cell[0] * scales[0], self.cell[1] * scales[1]]
    }

    /// For a file that does not say. No survey in metres has cells this small, this near the origin.
    pub fn guess_unit(corner: [f64; 2], cell: [f64; 2]) -> MapUnit {
        let on_globe = corner[0].abs() <= 360.0 && corner[1].abs() <= 90.5;
        let largest = if corner == [0.0; 2] { 0.009 } else { 0.09 };
        if on_globe && cell[1] < largest { MapUnit::Degrees } else { MapUnit::Length(1.0) }
    }
}

/// Refuses a size before any memory is taken for it.
pub(super) fn check_size([width, height]: [u64; 2]) -> Result<[usize; 2]> {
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
pub(super) fn check_room(decoded_bytes: u64) -> Result<()> {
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

pub(super) fn damaged(cause: impl Display) -> Error {
    unreadable(format!("the file is damaged or cut off ({cause}); save or download it again"))
}

pub(super) fn unreadable(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Format, problem)
}
