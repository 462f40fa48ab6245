//! SRTM tiles (`.hgt`): one degree square, in big-endian metres, placed by the file's name.

use terrane_base::Result;
use terrane_recipe::{ByteOrder, RawType, Source};

use super::Format;
use crate::Raster;
use crate::decode::errors::damaged;
use crate::decode::samples::Samples;
use crate::decode::{Decoded, Input, Values, bands};
use crate::georef::{MapUnit, Placement};

pub(super) const FORMAT: Format = Format {
    names: &[".hgt"],
    extensions: &["hgt"],
    has_signature: false,
    is_in_reader_1: true,
    recognise: |input| {
        !input.settings.has_raw_layout()
            && (input.extension == "hgt" || looks_like_tile(&input.source))
    },
    read,
};

const VOID: f64 = -32_768.0;

/// Columns and rows, from the length alone. Tiles near the poles have half the columns.
fn size_of_tile(bytes: u64) -> Option<[usize; 2]> {
    let cells = (1..=10_800_usize).filter(|cells| 10_800 % cells == 0 || 3600 % cells == 0);
    let sizes = cells.map(|cells| [cells + 1; 2]).chain([[1801, 3601], [601, 1201]]);
    sizes.into_iter().find(|[columns, rows]| 2 * (columns * rows) as u64 == bytes)
}

/// The longitude and latitude of the south-west corner, from a name such as `N44W072`.
fn corner(source: &Source) -> Option<[f64; 2]> {
    let name = source.path().file_name()?.to_string_lossy().to_uppercase();
    name.as_bytes().windows(7).find_map(|part| {
        let angle = |text: &[u8], [positive, negative]: [u8; 2], most: u8| {
            let degrees =
                str::from_utf8(&text[1..]).ok()?.parse().ok().filter(|&d: &u8| d <= most)?;
            let sign =
                [(positive, 1.0), (negative, -1.0)].into_iter().find(|sign| sign.0 == text[0])?;
            Some(sign.1 * f64::from(degrees))
        };
        Some([angle(&part[3..], *b"EW", 180)?, angle(&part[..3], *b"NS", 90)?])
    })
}

/// Whether a file under another extension has the name and the length of a tile.
fn looks_like_tile(source: &Source) -> bool {
    corner(source).is_some() && matches!(size_of_tile(source.len), Some([_, 1201 | 3601]))
}

fn read(input: &mut Input) -> Result<Decoded> {
    bands::check_single(input.settings)?;
    let source = &input.source.clone();
    let size = size_of_tile(source.len).ok_or_else(|| {
        damaged(format!("it has {} bytes, and an SRTM tile has 2884802 or 25934402", source.len))
    })?;
    if corner(source).is_none() {
        input.warn("its name gives no latitude, so it is sized as if on the equator; name it like N44W072.hgt");
    }
    let [west, south] = corner(source).unwrap_or([0.0, -0.5]);
    let cell = size.map(|side| 1.0 / (side - 1) as f64);
    let samples = Samples { kind: RawType::I16, order: ByteOrder::Big, stride: 2 };
    Ok(Decoded {
        raster: Raster::grey(size, samples.read(source, 0, size[0] * size[1])?),
        nodata: Some(VOID),
        mask: None,
        values: Values { metres: Some([0.0, 1.0]), is_unit_known: true, white: None },
        placement: Some(Placement { first: [west, south + 1.0], cell, unit: MapUnit::DEGREES }),
    })
}
