//! How reader 1, of release 0.1.0, interprets files. **Frozen, faults included.**
//!
//! A save holds its source files and decodes them again, and its edits are offsets from that
//! ground. So a save that reader 1 made must be read this way for ever. Wherever the two readers
//! can differ, a decoder works out both answers and hands them to [`ReaderVersion::choose`]. The
//! saves in `tests/fixtures/reader-1` hold this to the bit.

use super::metadata::Reading;
use crate::georef::{Cylindrical, Ellipsoid, GeoKeys, MapUnit, Placement};
use crate::{Pixels, Raster};

const FOOT: f64 = 0.3048;
const EARTH: Ellipsoid =
    Ellipsoid { radius: 6_378_137.0, eccentricity_squared: 0.006_694_379_990_14 };
const DEGREES: MapUnit = MapUnit::Angle { degrees: 1.0, ellipsoid: EARTH };
const MERCATOR: MapUnit = MapUnit::Cylinder {
    stretch: Cylindrical::Mercator,
    metres: 1.0,
    radius: EARTH.radius,
    scale: 1.0,
    equator: 0.0,
};

/// Which reader's answers are taken.
#[derive(Default)]
pub(crate) struct ReaderVersion {
    /// Whether the recipe asks for reader 1.
    pub is_1: bool,
    /// Whether any answer has differed so far.
    pub differs: bool,
}

impl ReaderVersion {
    pub(crate) fn choose<T: PartialEq>(&mut self, reader_1: T, current: T) -> T {
        self.differs |= reader_1 != current;
        if self.is_1 { reader_1 } else { current }
    }

    /// Whether to do something that reader 1 never did, given whether the file calls for it.
    pub(crate) fn allows(&mut self, is_called_for: bool) -> bool {
        self.choose(false, is_called_for)
    }

    /// Where reader 1 was right to 0.1%, its figures are kept. So a file that it read well keeps
    /// its ground to the bit, whichever foot or ellipsoid it names.
    pub(crate) fn choose_reading(&mut self, reader_1: Reading, mut current: Reading) -> Reading {
        let near = |a: f64, b: f64| (a - b).abs() <= 1e-3 * a.abs();
        if let (Some(old), Some(new)) = (reader_1.metres, current.metres)
            && near(old[0], new[0])
            && near(old[1], new[1])
        {
            current.metres = reader_1.metres;
        }
        if let (Some(old), Some(new)) = (reader_1.placement, current.placement) {
            let is_same_unit = match (old.unit, new.unit) {
                (MapUnit::Length(old), MapUnit::Length(new)) => near(old, new),
                (DEGREES, MapUnit::Angle { degrees, ellipsoid }) => {
                    near(1.0, degrees) && near(EARTH.radius, ellipsoid.radius)
                }
                (old, new) => old == new,
            };
            let is_same_grid = (0..2).all(|i| {
                near(old.cell[i], new.cell[i])
                    && (old.first[i] - new.first[i]).abs() <= 0.5 * old.cell[i]
            });
            let grid = if is_same_grid { old } else { new };
            current.placement =
                Some(Placement { unit: if is_same_unit { old.unit } else { new.unit }, ..grid });
        }
        self.choose(reader_1, current)
    }
}

fn guess_unit(corner: [f64; 2], cell: [f64; 2]) -> MapUnit {
    let on_globe = corner[0].abs() <= 360.0 && corner[1].abs() <= 90.5;
    let largest = if corner == [0.0; 2] { 0.009 } else { 0.09 };
    if on_globe && cell[1] < largest { DEGREES } else { MapUnit::Length(1.0) }
}

fn length(keys: &GeoKeys, key: u16) -> Option<f64> {
    match keys.code(key)? {
        9002 => Some(FOOT),
        9003 => Some(1200.0 / 3937.0),
        9036 => Some(1000.0),
        _ => Some(1.0),
    }
}

/// The tags of a TIFF that it looks at.
pub(crate) struct TiffTags<'a> {
    pub keys: &'a GeoKeys,
    pub model: &'a [Vec<f64>; 3],
    pub xml: &'a str,
    pub nodata: Option<f64>,
    pub orientation: Option<u16>,
    pub bits: u16,
    pub sample_format: u16,
}

impl TiffTags<'_> {
    pub fn reading(&self, raster: &Raster) -> Reading {
        let (placement, turn) = tiff_place(self.model, self.keys, raster.size).unzip();
        let is_whole =
            matches!(raster.pixels, Pixels::I16(_)) || self.sample_format != 3 && self.bits > 16;
        let has_units = raster.channels <= 2 && (placement.is_some() || is_whole);
        Reading {
            placement,
            orientation: turn.or(self.orientation).filter(|turn| (2..=8).contains(turn)),
            metres: has_units.then(|| tiff_metres(self.xml, self.keys)),
            nodata: self.nodata.map(f64::to_bits),
        }
    }
}

/// From a TIFF's pixel scale, tie points and transformation: its place, and its orientation.
fn tiff_place(model: &[Vec<f64>; 3], keys: &GeoKeys, size: [usize; 2]) -> Option<(Placement, u16)> {
    let (corner, step) = match model.each_ref().map(Vec::as_slice) {
        [&[east, south, ..], &[column, row, _, x, y, ..], _] => {
            ([x - column * east, y + row * south], [east, -south])
        }
        [&[east, south, ..], ..] => ([0.0; 2], [east, -south]),
        [_, _, &[xx, xy, _, x, yx, yy, _, y, ..]] => {
            ([x, y], [libm::hypot(xx, yx).copysign(xx), libm::hypot(xy, yy).copysign(yy)])
        }
        _ => return None,
    };
    if !(step.iter().all(|step| step.is_normal()) && corner.iter().all(|c| c.is_finite())) {
        return None;
    }
    let (cell, flips) = (step.map(f64::abs), [step[0] < 0.0, step[1] > 0.0]);
    let to_middle = if keys.code(1025) == Some(2) { 0.0 } else { 0.5 };
    let first = [0, 1].map(|i| {
        corner[i] + step[i] * (to_middle + if flips[i] { size[i] as f64 - 1.0 } else { 0.0 })
    });
    let unit = match (keys.code(1024), keys.code(3072)) {
        (Some(2), _) => DEGREES,
        (_, Some(3857 | 3785 | 3395)) => MERCATOR,
        (Some(_), _) => MapUnit::Length(length(keys, 3076).unwrap_or(1.0)),
        (None, _) => guess_unit(corner, cell),
    };
    Some((
        Placement { first, cell, unit },
        [[1, 4], [2, 3]][usize::from(flips[0])][usize::from(flips[1])],
    ))
}

/// From GDAL's XML and the keys: the metres of a stored 0 and of a step.
fn tiff_metres(xml: &str, keys: &GeoKeys) -> [f64; 2] {
    let xml = xml.to_lowercase();
    let item = |role: &str| xml.split_once(&format!("role=\"{role}\">"))?.1.split('<').next();
    let in_feet = item("unittype")
        .is_some_and(|unit| ["ft", "foot", "feet"].iter().any(|word| unit.contains(word)))
        || matches!(keys.code(4096), Some(5702 | 6360 | 8228));
    let unit = length(keys, 4099).unwrap_or(if in_feet { FOOT } else { 1.0 });
    [("offset", 0.0), ("scale", 1.0)].map(|(role, usual)| {
        item(role)
            .and_then(|text| text.parse::<f64>().ok())
            .filter(|n| n.is_finite())
            .unwrap_or(usual)
            * unit
    })
}

/// An ASCII grid, from the `.prj` beside it, its south-west corner and the rest of its header.
pub(crate) fn ascii_grid(
    prj: &[u8],
    corner: [f64; 2],
    cell: [f64; 2],
    rows: f64,
    nodata: Option<f64>,
) -> Reading {
    let first = [corner[0] + cell[0] / 2.0, corner[1] + (rows - 0.5) * cell[1]];
    let placement = Some(Placement { first, cell, unit: grid_unit(prj, corner, cell) });
    Reading {
        placement,
        orientation: None,
        metres: Some([0.0, 1.0]),
        nodata: nodata.map(f64::to_bits),
    }
}

fn grid_unit(prj: &[u8], corner: [f64; 2], cell: [f64; 2]) -> MapUnit {
    let text = str::from_utf8(&prj[..prj.len().min(1 << 16)]).unwrap_or_default().to_lowercase();
    let last_unit = text.rsplit("unit").next().unwrap_or_default();
    if text.trim_start().starts_with("geog") || text.contains("geographic") {
        DEGREES
    } else if ["web_mercator", "pseudo-mercator", "pseudo_mercator"]
        .iter()
        .any(|name| text.contains(name))
    {
        MERCATOR
    } else if text.contains("proj") {
        MapUnit::Length(if last_unit.contains("foot") || last_unit.contains("feet") {
            FOOT
        } else {
            1.0
        })
    } else {
        guess_unit(corner, cell)
    }
}

/// Among the names of the channels of an EXR's first layer: that of the heights or of red.
pub(crate) fn exr_channel(names: &[String]) -> Option<usize> {
    ["R", "Y", "Z"]
        .into_iter()
        .find_map(|name| exr_named(names, name))
        .or(names.len().checked_sub(1))
}

pub(crate) fn exr_named(names: &[String], name: &str) -> Option<usize> {
    names
        .iter()
        .rposition(|full| full.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}
