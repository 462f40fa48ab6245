//! What a map's coordinates and heights are measured in, for every format.
//!
//! Definitions come from the EPSG dataset by their code, or from the well-known text that a file
//! carries. Both end in one `Crs`.

mod geokeys;
mod place;
pub(super) mod units;
mod wkt;

pub(super) use geokeys::GeoKeys;
pub(super) use place::{Globe, Grid, MapUnit, Place, Projection, Stretch};

/// Codes that files still carry and the dataset lacks, each with one that measures alike.
const RETIRED_CODES: [(u32, u32); 9] = [
    (3785, 3857),
    (3786, 4087),
    (32_662, 4087),
    (32_663, 4087),
    (54_001, 4087),
    (54_004, 3395),
    (102_100, 3857),
    (102_113, 3857),
    (900_913, 3857),
];

/// A coordinate reference system, as far as it decides sizes and heights.
#[derive(Clone, Debug, Default)]
pub(super) struct Crs {
    /// Metres in a unit of a projected map, or degrees in one of a geographic map.
    pub unit: Option<f64>,
    pub is_geographic: bool,
    pub globe: Option<Globe>,
    pub projection: Option<Projection>,
    /// Metres upwards in a unit of height: negative if the values are depths.
    pub height_unit: Option<f64>,
}

impl Crs {
    pub fn from_code(code: u32) -> Option<Self> {
        let code = RETIRED_CODES.iter().find(|pair| pair.0 == code).map_or(code, |pair| pair.1);
        wkt::parse(epsg_utils::epsg_to_wkt2(code.try_into().ok()?).ok()?)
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
            globe: None,
        })
    }

    /// `None` if it does not say what the map's coordinates are in.
    pub fn map_unit(&self) -> Option<MapUnit> {
        let unit = self.unit.filter(|unit| unit.is_normal() && *unit > 0.0)?;
        let globe = self.globe.unwrap_or(Globe::EARTH);
        if self.is_geographic {
            return Some(MapUnit::Angle { degrees: unit, globe });
        }
        let cylinder = self.projection.as_ref().and_then(|own| own.cylinder(unit, globe.radius));
        Some(cylinder.unwrap_or(MapUnit::Length(unit)))
    }
}

/// Only its letters and digits, in lower case, since each program spells names its own way.
fn plain(name: &str) -> String {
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
    fn deep_nesting_is_refused() {
        for depth in [200, 30_000] {
            assert!(Crs::from_text(&("A[".repeat(depth) + "1" + &"]".repeat(depth))).is_none());
        }
    }
}
