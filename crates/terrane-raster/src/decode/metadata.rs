//! The georeferencing and units that a file and its sidecars declare, and how they are applied.

use terrane_base::Result;
use terrane_recipe::Sidecar;

use super::orientation::upright;
use super::{Decoded, Input, Values, gdal_xml};
use crate::Pixels;
use crate::georef::{Crs, GeoTransform, MapUnit, Placement, units};

pub(crate) const SCALE_FLAG: &str = "--height-scale FACTOR (`height_scale` in a recipe)";
const WARP: &str = "`gdalwarp -t_srs` with the local UTM zone";
/// In degrees. Rounded coordinates tilt a grid by less.
const NOTICEABLE_TILT: f64 = 0.1;

/// The metadata of the band of heights. A height is `offset + scale × value`, in `unit`.
#[derive(Clone, Default)]
pub(crate) struct Band {
    pub unit: Option<String>,
    pub offset: Option<f64>,
    pub scale: Option<f64>,
    pub nodata: Option<f64>,
}

impl Band {
    /// How many of its parts are given.
    fn count(&self) -> usize {
        self.unit.iter().count() + [self.offset, self.scale, self.nodata].iter().flatten().count()
    }

    /// With what it lacks taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            unit: self.unit.or(other.unit),
            offset: self.offset.or(other.offset),
            scale: self.scale.or(other.scale),
            nodata: self.nodata.or(other.nodata),
        }
    }
}

#[derive(Default)]
pub(crate) struct Metadata {
    pub grid: Option<GeoTransform>,
    pub crs: Crs,
    pub band: Band,
    /// Whether the map is known not to be in degrees, even if its unit is not.
    pub is_projected: bool,
    /// Whether its values are heights even if it gives no unit, as a survey's are.
    pub holds_heights: bool,
    /// The EXIF orientation to undo if it has no grid.
    pub orientation: Option<u16>,
}

/// Resolved metadata: everything besides the pixels that decides the ground.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Reading {
    pub placement: Option<Placement>,
    /// The EXIF orientation to undo, if it is not upright.
    pub orientation: Option<u16>,
    /// As in `Values`.
    pub metres: Option<[f64; 2]>,
    /// As bits, so that a NaN equals itself.
    pub nodata: Option<u64>,
}

impl Metadata {
    /// Fills in what it lacks from the sidecars. `band` counts from 0.
    pub fn with_sidecars(mut self, input: &mut Input, band: usize) -> Self {
        self.grid = self.grid.filter(GeoTransform::is_valid);
        let auxiliary = input
            .sidecar_text(Sidecar::Auxiliary)
            .map(|(source, text)| (source, gdal_xml::auxiliary(&text, band)));
        if let Some((source, Metadata { grid: Some(grid), .. })) = &auxiliary
            && self.grid.is_none()
        {
            self.grid = Some(*grid);
            input.add_source(source);
        }
        if self.grid.is_none()
            && let Some((source, text)) = input.sidecar_text(Sidecar::WorldFile)
        {
            self.grid = world_file(&text);
            match self.grid {
                Some(_) => input.add_source(&source),
                None => input.warn("the world file beside it is not six numbers that place a grid, so it is not used; correct it"),
            }
        }
        if let Some((source, other)) = auxiliary {
            let known = self.band.count();
            self.band = self.band.or(other.band);
            if self.take_crs(other.crs) || self.band.count() > known {
                input.add_source(&source);
            }
        }
        if self.grid.is_some()
            && let Some((source, text)) = input.sidecar_text(Sidecar::Projection)
        {
            match Crs::from_text(&text) {
                Some(crs) => {
                    if self.take_crs(crs) {
                        input.add_source(&source);
                    }
                }
                None => input.warn("the .prj beside it is not a coordinate system in well-known text, so it is not used; correct it"),
            }
        }
        self
    }

    /// Takes the horizontal and the vertical part if it lacks them, and says whether it did.
    fn take_crs(&mut self, other: Crs) -> bool {
        let adds_map = self.grid.is_some() && self.crs.unit.is_none() && other.unit.is_some();
        let height_unit = self.crs.height_unit.or(other.height_unit);
        let adds_heights = self.crs.height_unit.is_none() && height_unit.is_some();
        if adds_map {
            self.crs = other;
        }
        self.crs.height_unit = height_unit;
        adds_map || adds_heights
    }

    /// Whether it gives a unit or a scale for the values.
    pub fn scales_values(&self) -> bool {
        let Band { unit, offset, scale, .. } = &self.band;
        unit.as_deref().and_then(units::length).is_some()
            || offset.is_some_and(|own| own != 0.0)
            || scale.is_some_and(|own| own != 1.0)
    }

    /// Gives pixels their units and their place, and puts north at the top. `reader_1` is what
    /// reader 1 made of the same file.
    pub fn apply(self, input: &mut Input, decoded: Decoded, reader_1: Reading) -> Decoded {
        let placed =
            self.grid.map(|grid| grid.placement(decoded.raster.size, self.map_unit(input, &grid)));
        let (metres, is_unit_known) = self.metres(input).unzip();
        let current = Reading {
            placement: placed.map(|placed| placed.0),
            orientation: placed
                .map(|placed| placed.1)
                .or(self.orientation)
                .filter(|turn| (2..=8).contains(turn)),
            metres,
            nodata: self.band.nodata.map(f64::to_bits),
        };
        let Reading { placement, orientation, metres, nodata } =
            input.context.reader.choose_reading(reader_1, current);
        if let (Some([_, old]), Some([_, new])) = (reader_1.metres, metres)
            && old != new
            && input.settings.height_scale != 1.0
        {
            input.warn(format_args!("it declares steps of {new} m, and `height_scale` multiplies those; if it was set to correct release 0.1.0's reading of {old} m, remove it"));
        }
        let turned = |raster| upright(raster, orientation.unwrap_or(1));
        let white = decoded.values.white.filter(|_| metres.is_none());
        Decoded {
            raster: turned(decoded.raster),
            nodata: nodata.map(f64::from_bits),
            mask: decoded.mask.map(turned),
            values: Values { metres, is_unit_known: is_unit_known == Some(true), white },
            placement,
        }
    }

    fn map_unit(&self, input: &mut Input, grid: &GeoTransform) -> MapUnit {
        let (tilt, is_sized) = (grid.tilt(), input.settings.pixel_size.is_some());
        if tilt > NOTICEABLE_TILT {
            input.warn(format_args!("its grid is turned by {tilt:.1}°, so north is not along -z; `gdalwarp FILE upright.tif` puts it there"));
        }
        if let Some(projection) =
            self.crs.projection.as_ref().filter(|own| !own.keeps_distances() && !is_sized)
        {
            let method = &projection.method;
            input.warn(format_args!("its projection, {method:.60?}, does not keep distances, so the ground may be stretched; reproject it by {WARP}"));
        }
        self.crs.map_unit().unwrap_or_else(|| {
            let guess = if self.is_projected { MapUnit::Length(1.0) } else { MapUnit::guess(grid.corner, grid.cell()) };
            if !is_sized {
                let unit = if guess == MapUnit::DEGREES { "degrees" } else { "metres" };
                input.assume(format_args!("its coordinates are taken as {unit}; a .prj beside it, or --spacing M (`pixel_size` in a recipe), says otherwise"));
            }
            guess
        })
    }

    /// The `metres` and `is_unit_known` of [`Values`].
    fn metres(&self, input: &mut Input) -> Option<([f64; 2], bool)> {
        let vertical = self.crs.height_unit.filter(|unit| unit.is_normal());
        if !(self.holds_heights || self.scales_values()) {
            return None;
        }
        let named = self.band.unit.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let own = named.and_then(units::length).map(|unit| unit.copysign(vertical.unwrap_or(1.0)));
        let map = self.crs.unit.filter(|unit| !self.crs.is_geographic && (unit - 1.0).abs() > 0.01);
        let doubt = match (own, vertical, named, map) {
            (Some(own), Some(other), Some(name), _) if (own / other - 1.0).abs() > 0.01 => {
                Some(format!(
                    "its band is in {name:.40?} and its coordinate system in units of {:.4} m; the band's is taken, and {SCALE_FLAG} changes that",
                    other.abs()
                ))
            }
            (None, None, Some(name), _) => Some(format!(
                "its heights are in {name:.40?}, which is no known length, and are taken as metres; {SCALE_FLAG} changes that"
            )),
            (None, None, None, Some(map)) => Some(format!(
                "its map is in units of {map:.4} m, but its heights name no unit and are taken as metres; if they are in the map's, give --height-scale {map:.4} (`height_scale` in a recipe)"
            )),
            _ => None,
        };
        if let Some(doubt) = doubt.as_ref().filter(|_| input.settings.height_scale == 1.0) {
            input.warn(doubt);
        }
        let unit = own.or(vertical);
        let [offset, scale] = [(self.band.offset, 0.0), (self.band.scale, 1.0)]
            .map(|(given, usual)| given.filter(|own| own.is_finite()).unwrap_or(usual));
        Some((
            [offset, scale].map(|part| part * unit.unwrap_or(1.0)),
            unit.is_some() || doubt.is_some(),
        ))
    }
}

/// Its lines are the step to the next column, that to the next row, and the first pixel's middle.
fn world_file(text: &str) -> Option<GeoTransform> {
    let numbers = text.split_whitespace().take(6).map(|word| word.replace(',', ".").parse().ok());
    let [a, d, b, e, x, y]: [f64; 6] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(GeoTransform { corner: [x, y], across: [a, d], down: [b, e] }.with_corner_as_middle())
        .filter(GeoTransform::is_valid)
}

/// Georeferences the pixels of a format that has no metadata of its own.
pub(crate) fn from_sidecars(input: &mut Input, decoded: Decoded) -> Result<Decoded> {
    let metadata = Metadata::default().with_sidecars(input, 0);
    let is_plain_16 = matches!(decoded.raster.pixels, Pixels::U16(_)) && !metadata.scales_values();
    if is_plain_16 && metadata.grid.is_some() && input.settings.height_range.is_none() {
        input.assume("its values name no unit, and are scaled to natural slopes; if they are metres, give --height-range 0,65535 (`height_range` in a recipe)");
    }
    Ok(metadata.apply(input, decoded, Reading::default()))
}
