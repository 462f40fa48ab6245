//! Georeferencing: coordinate systems, their units, and where a grid of pixels lies on a map.
//!
//! Definitions come from the EPSG dataset by their code, or from the well-known text that a file
//! carries. Both end in one `Crs`.

mod geokeys;
mod placement;
pub(crate) mod units;
mod wkt;

pub(crate) use geokeys::GeoKeys;
pub(crate) use placement::{Cylindrical, Ellipsoid, GeoTransform, MapUnit, Placement, Projection};

/// A code in the dataset, and the codes missing from it that have the same units.
const EQUIVALENTS: [(u32, &[u32]); 8] = [
    (3857, &[3785, 102_100, 102_113, 900_913]),
    (3395, &[54_004]),
    (4087, &[3786, 32_662, 32_663, 54_001, 54_002]),
    (2222, &[3359, 6141]),
    (
        2229,
        &[
            2155, 2194, 2244, 2245, 2889, 2890, 3454, 6200, 6517, 6997, 26_747, 26_801, 26_802,
            26_803, 26_811, 26_812, 26_813, 32_018, 32_029, 32_036, 32_074, 32_075, 32_076, 32_077,
        ],
    ),
    (3167, &[24_571]),
    // These are depths, in feet and in US feet.
    (8050, &[5614, 8051]),
    (8052, &[6358, 8053]),
];

/// A coordinate reference system, as far as it decides sizes and heights.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crs {
    /// Metres in a unit of a projected map, or degrees in one of a geographic map.
    pub unit: Option<f64>,
    pub is_geographic: bool,
    pub ellipsoid: Option<Ellipsoid>,
    pub projection: Option<Projection>,
    /// Metres upwards in a unit of height: negative if the values are depths.
    pub height_unit: Option<f64>,
}

impl Crs {
    pub fn from_code(code: u32) -> Option<Self> {
        let equivalent = EQUIVALENTS.iter().find(|row| row.1.contains(&code)).map(|row| row.0);
        let crs = wkt::parse(
            epsg_utils::epsg_to_wkt2(equivalent.unwrap_or(code).try_into().ok()?).ok()?,
        )?;
        Some(Self {
            height_unit: crs
                .height_unit
                .map(|unit| if equivalent.is_some() { -unit } else { unit }),
            ..crs
        })
    }

    /// From the text of a `.prj` file: well-known text, `EPSG:2229`, or ArcInfo's list of keys.
    pub fn from_text(text: &str) -> Option<Self> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        match text.to_lowercase().strip_prefix("epsg:") {
            Some(code) => Self::from_code(code.parse().ok()?),
            None => wkt::parse(text).or_else(|| Self::from_keys(text)),
        }
    }

    fn from_keys(text: &str) -> Option<Self> {
        let value = |key: &str| {
            let mut pairs = text.lines().filter_map(|line| line.trim().split_once([' ', '\t']));
            pairs.find(|pair| pair.0.eq_ignore_ascii_case(key)).map(|pair| pair.1.trim())
        };
        let method = value("projection")?;
        let is_geographic = method.eq_ignore_ascii_case("geographic");
        // A number is so many units to the metre.
        let length =
            |name: &str| units::length(name).or_else(|| Some(1.0 / name.parse::<f64>().ok()?));
        let unit = value("units").and_then(if is_geographic { units::angle } else { length });
        Some(Self {
            unit: unit.or(Some(1.0)),
            is_geographic,
            projection: (!is_geographic).then(|| Projection::named(method)),
            height_unit: value("zunits").and_then(length),
            ellipsoid: None,
        })
    }

    /// `None` if it does not say what the map's coordinates are in.
    pub fn map_unit(&self) -> Option<MapUnit> {
        let unit = self.unit.filter(|unit| unit.is_normal() && *unit > 0.0)?;
        let ellipsoid = self.ellipsoid.unwrap_or(Ellipsoid::EARTH);
        if self.is_geographic {
            return Some(MapUnit::Angle { degrees: unit, ellipsoid });
        }
        let cylinder =
            self.projection.as_ref().and_then(|own| own.cylinder(unit, ellipsoid.radius));
        Some(cylinder.unwrap_or(MapUnit::Length(unit)))
    }
}

/// Only its letters and digits, in lower case, since each program spells names its own way.
fn normalised(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_definition_in_the_dataset_gives_its_units() {
        let mut count = 0;
        for code in 1000..33_000 {
            let Ok(text) = epsg_utils::epsg_to_wkt2(code) else { continue };
            if !text.starts_with("GEODCRS") {
                let crs = Crs::from_code(code as u32).unwrap_or_else(|| panic!("{text}"));
                let has_heights = text.contains("VERTCRS[");
                assert!(crs.height_unit.is_some() || !has_heights, "{text}");
                assert!(crs.map_unit().is_some() || text.starts_with("VERTCRS"), "{text}");
                count += 1;
            }
        }
        assert!(count > 6000, "{count}");
    }

    #[test]
    fn retired_codes_rare_units_and_round_brackets_are_known() {
        assert!((Crs::from_code(2244).unwrap().unit.unwrap() - 0.304_800_6).abs() < 1e-7);
        assert_eq!(Crs::from_code(8051).unwrap().height_unit, Some(-0.3048));
        assert_eq!(units::length_by_code(9095), Some(0.304_800_749_1));
        assert_eq!(
            Crs::from_text("PROJCS(\"a (b)\",UNIT(\"Foot\",0.3048))").unwrap().unit,
            Some(0.3048)
        );
        for name in ["intl ft", "elevation in feet", "Int. feet", "ft (NAVD88)"] {
            assert_eq!(units::length(name), Some(0.3048), "{name}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        for depth in [200, 30_000] {
            assert!(Crs::from_text(&("A[".repeat(depth) + "1" + &"]".repeat(depth))).is_none());
        }
    }
}
