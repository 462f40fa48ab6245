//! What any raster file gives: pixels, and perhaps their units and their place on a map.

use crate::Raster;
use crate::georef::Placement;

pub(crate) struct Decoded {
    pub raster: Raster,
    /// The stored value that stands for missing data.
    pub nodata: Option<f64>,
    /// One channel of the raster's size, which is 0 where data is missing.
    pub mask: Option<Raster>,
    pub values: Values,
    pub placement: Option<Placement>,
}

/// What stored values mean.
#[derive(Clone, Copy, Default)]
pub(crate) struct Values {
    /// The metres of a stored 0, and those of each step above it. `None` if the file has no units.
    pub metres: Option<[f64; 2]>,
    /// Whether the file names its unit, or a warning about the unit was already given.
    pub is_unit_known: bool,
    /// The full scale of whole numbers that have over 16 bits, and so are held as floats.
    pub white: Option<f64>,
}

impl From<Raster> for Decoded {
    fn from(raster: Raster) -> Self {
        Self { raster, nodata: None, mask: None, values: Values::default(), placement: None }
    }
}
