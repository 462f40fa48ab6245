//! Where pixels lie on a map, and how far apart they are on the ground.

use super::normalised;

/// The ellipsoid of a planet or a moon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ellipsoid {
    /// At the equator, in metres.
    pub radius: f64,

    pub eccentricity_squared: f64,
}

impl Ellipsoid {
    /// WGS 84.
    pub const EARTH: Self =
        Self { radius: 6_378_137.0, eccentricity_squared: 0.006_694_379_990_14 };

    /// A sphere's inverse flattening is written as 0.
    pub(super) fn new(radius: f64, inverse_flattening: f64) -> Option<Self> {
        let flattening = if inverse_flattening > 1.0 { 1.0 / inverse_flattening } else { 0.0 };
        (1.0..1e9)
            .contains(&radius)
            .then_some(Self { radius, eccentricity_squared: flattening * (2.0 - flattening) })
    }
}

/// How a cylindrical projection spaces its parallels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cylindrical {
    Mercator,
    Equidistant,
    EqualArea,
}

/// A projection's method, and those of its parameters that decide the scale of a cylindrical one.
#[derive(Clone, Debug)]
pub(crate) struct Projection {
    pub method: String,
    /// The standard parallel, in radians.
    pub(super) true_latitude: f64,
    pub(super) origin_latitude: f64,
    pub(super) scale: f64,
    /// In metres.
    pub(super) false_northing: f64,
}

impl Projection {
    pub(super) fn named(method: &str) -> Self {
        Self {
            method: method.into(),
            true_latitude: 0.0,
            origin_latitude: 0.0,
            scale: 1.0,
            false_northing: 0.0,
        }
    }

    fn is_any(&self, parts: &[&str]) -> bool {
        let method = normalised(&self.method);
        parts.iter().any(|part| method.contains(part))
    }

    /// Whether it is of a family that surveys use, because its distances hold within its zone.
    fn is_for_surveys(&self) -> bool {
        let families = [
            "transverse",
            "oblique",
            "gauss",
            "utm",
            "stateplane",
            "conic",
            "albers",
            "azimuthal",
            "stereographic",
            "cassini",
            "krovak",
            "skew",
            "newzealand",
            "local",
            "urban",
        ];
        self.is_any(&families) && !self.is_any(&["polar", "pole", "gall"])
            || normalised(&self.method) == "lambert"
    }

    fn stretch(&self) -> Option<Cylindrical> {
        let kinds: [(Cylindrical, &[&str]); 3] = [
            (Cylindrical::Mercator, &["mercator"]),
            (
                Cylindrical::Equidistant,
                &["equidistantcylindrical", "equirectangular", "platecarree"],
            ),
            (Cylindrical::EqualArea, &["cylindricalequalarea", "behrmann"]),
        ];
        kinds
            .into_iter()
            .find(|kind| self.is_any(kind.1) && !self.is_for_surveys())
            .map(|kind| kind.0)
    }

    /// Whether the ground gets its true size and shape.
    pub fn keeps_distances(&self) -> bool {
        self.is_for_surveys() || self.stretch().is_some()
    }

    pub(super) fn cylinder(&self, metres: f64, radius: f64) -> Option<MapUnit> {
        let (stretch, scale) = (self.stretch()?, self.scale * libm::cos(self.true_latitude));
        let origin = if stretch == Cylindrical::Equidistant { self.origin_latitude } else { 0.0 };
        let equator = self.false_northing - origin * radius;
        (scale.is_finite() && scale > 1e-3 && equator.is_finite()).then_some(MapUnit::Cylinder {
            stretch,
            metres,
            radius,
            scale,
            equator,
        })
    }
}

/// What a map's coordinates are in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MapUnit {
    /// So many metres, anywhere on the map.
    Length(f64),
    /// So many degrees of longitude or latitude.
    Angle { degrees: f64, ellipsoid: Ellipsoid },
    /// So many `metres` of a map that is `scale` times true along the equator, whose northing in
    /// metres is `equator`.
    Cylinder { stretch: Cylindrical, metres: f64, radius: f64, scale: f64, equator: f64 },
}

impl MapUnit {
    pub const DEGREES: Self = Self::Angle { degrees: 1.0, ellipsoid: Ellipsoid::EARTH };

    /// For a file that does not say. No survey in metres has cells this small, this near the
    /// origin.
    pub fn guess(corner: [f64; 2], cell: [f64; 2]) -> Self {
        let on_globe = corner[0].abs() <= 360.0 && corner[1].abs() <= 90.5;
        let largest = if corner == [0.0; 2] { 0.009 } else { 0.09 };
        if on_globe && cell[1] < largest { Self::DEGREES } else { Self::Length(1.0) }
    }

    /// The metres on the ground in a unit to the east and in one to the north, at a northing.
    fn metres_at(self, north: f64) -> [f64; 2] {
        const HIGHEST: f64 = 89.0;
        match self {
            Self::Length(metres) => [metres; 2],
            Self::Angle { degrees, ellipsoid: Ellipsoid { radius, eccentricity_squared } } => {
                let (sin, cos) =
                    libm::sincos((north * degrees).clamp(-HIGHEST, HIGHEST).to_radians());
                let bulge = 1.0 - eccentricity_squared * sin * sin;
                let unit = radius.to_radians() / bulge.sqrt() * degrees;
                [unit * cos, unit * (1.0 - eccentricity_squared) / bulge]
            }
            // On a sphere, which is true to 0.7% on Earth.
            Self::Cylinder { stretch, metres, radius, scale, equator } => {
                let radii = (north * metres - equator) / radius;
                let parallel =
                    |latitude: f64| libm::cos(latitude.abs().min(HIGHEST.to_radians())) / scale;
                let shares = match stretch {
                    Cylindrical::Mercator => [1.0 / libm::cosh(radii / scale) / scale; 2],
                    Cylindrical::Equidistant => [parallel(radii), 1.0],
                    Cylindrical::EqualArea => {
                        let east = parallel(libm::asin((radii * scale).clamp(-1.0, 1.0)));
                        [east, 1.0 / east]
                    }
                };
                shares.map(|share| share * metres)
            }
        }
    }
}

/// Where the pixels lie on a map, as `[east, north]`. Rows run from north to south.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    /// The middle of the first pixel.
    pub first: [f64; 2],
    /// From one pixel to the next; both above 0.
    pub cell: [f64; 2],
    pub unit: MapUnit,
}

impl Placement {
    /// The metres between pixels along x and z, in the middle of a raster of `rows`.
    pub fn cell_in_metres(&self, rows: usize) -> [f64; 2] {
        let scales = self.unit.metres_at(self.first[1] - self.cell[1] * (rows - 1) as f64 / 2.0);
        [self.cell[0] * scales[0], self.cell[1] * scales[1]]
    }
}

/// Where the pixels lie as they are stored, which may be mirrored or turned. All are `[east,
/// north]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GeoTransform {
    /// The outer corner of the first pixel.
    pub corner: [f64; 2],
    /// From one column to the next.
    pub across: [f64; 2],
    /// From one row to the next.
    pub down: [f64; 2],
}

impl GeoTransform {
    /// With north at the top, from the middle of its first pixel.
    pub fn north_up(first: [f64; 2], cell: [f64; 2]) -> Self {
        Self { corner: first, across: [cell[0], 0.0], down: [0.0, -cell[1]] }
            .with_corner_as_middle()
    }

    /// For a file that gives the middle of its first pixel in place of the corner.
    pub fn with_corner_as_middle(self) -> Self {
        Self {
            corner: [0, 1].map(|i| self.corner[i] - (self.across[i] + self.down[i]) / 2.0),
            ..self
        }
    }

    pub fn is_valid(&self) -> bool {
        let area = self.across[0] * self.down[1] - self.across[1] * self.down[0];
        area.is_normal() && self.corner.iter().all(|c| c.is_finite())
    }

    /// Whether its rows run nearer to north and south than to east and west.
    fn is_transposed(&self) -> bool {
        self.across[1].abs() > self.across[0].abs()
    }

    /// The steps along the stored axis that is nearest to east, and along the other.
    fn steps(&self) -> [[f64; 2]; 2] {
        if self.is_transposed() { [self.down, self.across] } else { [self.across, self.down] }
    }

    /// The degrees by which it is still turned or sheared when it is as upright as it can be.
    pub fn tilt(&self) -> f64 {
        let [east, north] = self.steps();
        libm::atan((east[1] / east[0]).abs().max((north[0] / north[1]).abs())).to_degrees()
    }

    /// The length of a step to the east and of one to the north.
    pub fn cell(&self) -> [f64; 2] {
        self.steps().map(|[east, north]| libm::hypot(east, north))
    }

    /// Its place, and the EXIF orientation that puts north at the top of its `size` pixels.
    pub fn placement(&self, size: [usize; 2], unit: MapUnit) -> (Placement, u16) {
        let (steps, cell) = (self.steps(), self.cell());
        let size = if self.is_transposed() { [size[1], size[0]] } else { size };
        let flips = [steps[0][0] < 0.0, steps[1][1] > 0.0];
        let first = [0, 1].map(|i| {
            let pixels = if flips[i] { size[i] as f64 - 0.5 } else { 0.5 };
            self.corner[i] + cell[i].copysign(steps[i][i]) * pixels
        });
        let turns = if self.is_transposed() { [[5, 8], [6, 7]] } else { [[1, 4], [2, 3]] };
        (Placement { first, cell, unit }, turns[usize::from(flips[0])][usize::from(flips[1])])
    }
}
