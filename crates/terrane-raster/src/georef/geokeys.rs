//! GeoTIFF's keys. A code stands for a whole definition, and the other keys override its parts.

use super::{Crs, Ellipsoid, Projection, units};

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CODE: u16 = 2048;
const ELLIPSOID_UNITS: u16 = 2052;
const ANGULAR_UNITS: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_CODE: u16 = 3072;
const METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const ORIGIN_LATITUDE: u16 = 3081;
const FALSE_NORTHING: u16 = 3083;
const CENTRE_LATITUDE: u16 = 3089;
const SCALE_AT_ORIGIN: u16 = 3092;
const VERTICAL_CODE: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

/// The tag that holds the keys' real numbers.
const DOUBLES: u16 = 34_736;
const PROJECTED_MODEL: u16 = 1;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;

/// GeoTIFF's own numbers for the methods that do not keep distances. Surveys use the others.
const METHODS: [(u16, &str); 10] = [
    (7, "Mercator"),
    (15, "Polar Stereographic"),
    (17, "Equirectangular"),
    (19, "Gnomonic"),
    (20, "Miller Cylindrical"),
    (21, "Orthographic"),
    (23, "Robinson"),
    (24, "Sinusoidal"),
    (25, "Van der Grinten"),
    (28, "Cylindrical Equal Area"),
];

/// The contents of its three tags.
pub(crate) struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub text: String,
}

impl GeoKeys {
    fn entry(&self, key: u16, location: u16) -> Option<u16> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[..2] == [key, location]).map(|entry| entry[3])
    }

    /// A key whose value is a whole number.
    pub fn code(&self, key: u16) -> Option<u16> {
        self.entry(key, 0)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.entry(key, DOUBLES)?)).copied()
    }

    fn definition(&self, key: u16) -> Option<Crs> {
        Crs::from_code(self.code(key)?.into())
    }

    /// Whether coordinates are those of a pixel's middle, not of its corner.
    pub fn is_pixel_a_point(&self) -> bool {
        self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub fn crs(&self) -> Crs {
        // What the keys cannot say, ESRI and GDAL write as well-known text in a citation.
        let cited = self.text.split_once("ESRI PE String = ");
        let cited = cited.and_then(|(_, rest)| Crs::from_text(rest.split('|').next()?));
        let geographic = self.definition(GEOGRAPHIC_CODE);
        let is_geographic = self.code(MODEL) == Some(GEOGRAPHIC_MODEL)
            || self.code(MODEL) != Some(PROJECTED_MODEL)
                && self.code(PROJECTED_CODE).or(self.code(METHOD)).is_none()
                && cited
                    .as_ref()
                    .map_or(self.code(GEOGRAPHIC_CODE).is_some(), |own| own.is_geographic);
        let mut crs = if is_geographic {
            let size = self.number(ANGULAR_UNIT_SIZE).map(f64::to_degrees);
            let given = self.code(ANGULAR_UNITS).and_then(units::angle_by_code).or(size);
            let defined =
                geographic.clone().or(cited).filter(|own| own.is_geographic).unwrap_or_default();
            Crs { unit: given.or(defined.unit).or(Some(1.0)), is_geographic, ..defined }
        } else {
            let defined = self.definition(PROJECTED_CODE).or(cited).unwrap_or_default();
            let given = self
                .code(LINEAR_UNITS)
                .and_then(units::length_by_code)
                .or(self.number(LINEAR_UNIT_SIZE));
            let unit = given.filter(|_| !defined.is_geographic).or(defined.unit);
            let projection =
                defined.projection.clone().or_else(|| self.projection(unit.unwrap_or(1.0)));
            Crs { unit, projection, ..defined }
        };
        crs.ellipsoid =
            self.ellipsoid().or(crs.ellipsoid).or(geographic.and_then(|own| own.ellipsoid));
        let defined =
            self.definition(VERTICAL_CODE).and_then(|own| own.height_unit).or(crs.height_unit);
        let given = self.code(VERTICAL_UNITS).and_then(units::length_by_code);
        crs.height_unit = given.map(|unit| unit.copysign(defined.unwrap_or(1.0))).or(defined);
        crs
    }

    /// Whether they name a vertical system, and not just a unit.
    pub fn has_vertical_system(&self) -> bool {
        self.code(VERTICAL_CODE).is_some_and(|code| code != 0)
    }

    /// Whether they say that the map is projected, even if not in what.
    pub fn is_projected(&self) -> bool {
        self.code(MODEL).is_some_and(|model| model != GEOGRAPHIC_MODEL)
    }

    fn ellipsoid(&self) -> Option<Ellipsoid> {
        let major = self.number(SEMI_MAJOR_AXIS)?;
        let from_axes = self.number(SEMI_MINOR_AXIS).map(|minor| major / (major - minor));
        let unit = self.code(ELLIPSOID_UNITS).and_then(units::length_by_code).unwrap_or(1.0);
        Ellipsoid::new(major * unit, self.number(INVERSE_FLATTENING).or(from_axes).unwrap_or(0.0))
    }

    fn projection(&self, unit: f64) -> Option<Projection> {
        let method = self.code(METHOD)?;
        let angle = |key| self.number(key).map(f64::to_radians);
        Some(Projection {
            true_latitude: angle(STANDARD_PARALLEL).unwrap_or(0.0),
            origin_latitude: angle(ORIGIN_LATITUDE).or(angle(CENTRE_LATITUDE)).unwrap_or(0.0),
            scale: self.number(SCALE_AT_ORIGIN).unwrap_or(1.0),
            false_northing: self.number(FALSE_NORTHING).unwrap_or(0.0) * unit,
            ..Projection::named(METHODS.iter().find(|own| own.0 == method)?.1)
        })
    }
}
