//! Units that files give by a name or an EPSG code alone, with no definition beside them.

use super::normalised;

/// The EPSG code, the size in metres, and the names in use, in the singular.
const LENGTHS: [(u16, f64, &[&str]); 18] = [
    (9001, 1.0, &["m", "metre", "meter", "masl", "mamsl"]),
    (9002, 0.3048, &["ft", "foot", "feet", "internationalfoot", "internationalfeet", "footintl"]),
    (
        9003,
        1200.0 / 3937.0,
        &[
            "ftus",
            "usft",
            "footus",
            "usfoot",
            "usfeet",
            "ussurveyfoot",
            "ussurveyfeet",
            "surveyfoot",
            "surveyfeet",
        ],
    ),
    (9005, 0.304_797_265_4, &["clarkesfoot", "footclarke"]),
    (9014, 1.8288, &["fathom", "fath"]),
    (9030, 1852.0, &[]),
    (9031, 1.000_013_596_5, &[]),
    (9033, 66.0 * 1200.0 / 3937.0, &[]),
    (9035, 5280.0 * 1200.0 / 3937.0, &[]),
    (9093, 1609.344, &["mile"]),
    (9097, 20.1168, &["chain"]),
    (9098, 0.201_168, &["link"]),
    (9036, 1000.0, &["km", "kilometre", "kilometer"]),
    (9096, 0.9144, &["yd", "yard"]),
    (1025, 0.001, &["mm", "millimetre", "millimeter"]),
    (1033, 0.01, &["cm", "centimetre", "centimeter"]),
    (NO_CODE, 0.1, &["dm", "decimetre", "decimeter"]),
    (NO_CODE, 0.0254, &["in", "inch", "inche"]),
];

/// Likewise, in degrees.
const ANGLES: [(u16, f64, &[&str]); 7] = [
    (9101, 180.0 / std::f64::consts::PI, &["radian"]),
    (9102, 1.0, &["degree", "dd"]),
    (9103, 1.0 / 60.0, &["minute", "dm"]),
    (9104, 1.0 / 3600.0, &["second", "ds"]),
    (9105, 0.9, &["grad"]),
    (9106, 0.9, &["gon"]),
    (9122, 1.0, &[]),
];

const NO_CODE: u16 = 0;

type Table = [(u16, f64, &'static [&'static str])];

/// Words around the unit are left out, as in `elevation in feet` or `metres above sea level`.
fn by_name(table: &Table, name: &str) -> Option<f64> {
    let words: Vec<&str> = name.split([' ', '_', '(', '[']).take(8).collect();
    let runs = (1..=words.len()).rev().flat_map(|count| words.windows(count));
    runs.filter(|run| words.len() == 1 || *run != ["in"]).find_map(|run| {
        let name = normalised(&run.concat());
        let singular = name.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(&name);
        table
            .iter()
            .find(|row| row.2.contains(&&*name) || row.2.contains(&singular))
            .map(|row| row.1)
    })
}

fn by_code(table: &Table, code: u16) -> Option<f64> {
    table.iter().find(|row| row.0 == code && code != NO_CODE).map(|row| row.1)
}

/// In metres.
pub(crate) fn length(name: &str) -> Option<f64> {
    by_name(&LENGTHS, name)
}

/// In degrees.
pub(crate) fn angle(name: &str) -> Option<f64> {
    by_name(&ANGLES, name)
}

pub(super) fn length_by_code(code: u16) -> Option<f64> {
    // The dataset has no list of its units, so a rare one is found in a definition that uses it.
    let in_dataset = || {
        let id = format!(",ID[\"EPSG\",{code}]]");
        let mut all = (2000..=32_766).filter_map(|system| epsg_utils::epsg_to_wkt2(system).ok());
        all.find_map(|text| text.split_once(&id)?.0.rsplit(',').next()?.parse().ok())
    };
    by_code(&LENGTHS, code).or_else(|| (9000..9100).contains(&code).then(in_dataset)?)
}

pub(super) fn angle_by_code(code: u16) -> Option<f64> {
    by_code(&ANGLES, code)
}
