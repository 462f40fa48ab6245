//! ESRI's ASCII grid (`.asc`): a header of keys, then every height as text.

use std::io::{BufRead, Read};

use terrane_base::Result;
use terrane_recipe::Sidecar;

use super::Format;
use crate::decode::errors::{check_memory, check_size, damaged, read_error, unreadable};
use crate::decode::metadata::{Band, Metadata};
use crate::decode::{Decoded, Input, bands, reader_1};
use crate::georef::GeoTransform;
use crate::{Pixels, Raster};

pub(super) const FORMAT: Format = Format {
    names: &[".asc"],
    extensions: &["asc"],
    has_signature: true,
    is_in_reader_1: true,
    recognise: |input| is_ascii_grid(&input.head),
    read,
};

/// A word longer than this is not a number.
const LONGEST_WORD: usize = 400;
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

pub(super) fn is_ascii_grid(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head).to_lowercase();
    KEYS.iter().any(|key| text.trim_start_matches('\u{feff}').trim_start().starts_with(key))
        && text.contains("ncols")
}

fn read(input: &mut Input) -> Result<Decoded> {
    bands::check_single(input.settings)?;
    let source = &input.source;
    let mut words = Words { file: source.reader().map_err(read_error)?, word: Vec::new() };
    let mut header = [None; KEYS.len()];
    while let Some(key) = words.next()?.and_then(|word| {
        KEYS.iter().position(|key| word.trim_start_matches('\u{feff}').eq_ignore_ascii_case(key))
    }) {
        let value = words.next()?.and_then(number);
        header[key] =
            Some(value.ok_or_else(|| damaged(format!("`{}` is not a number", KEYS[key])))?);
    }
    let [columns, rows, west, south, first_x, last_y, square, dx, dy, nodata] = header;
    let (Some(columns), Some(rows), Some(dx), Some(dy)) =
        (columns, rows, dx.or(square), dy.or(square))
    else {
        return Err(unreadable("the header lacks `ncols`, `nrows` or `cellsize`; add it"));
    };
    if !(dx > 0.0 && dy > 0.0 && (dx + dy).is_finite()) {
        return Err(unreadable(format!("the cell size is {dx} × {dy}; use a size above 0")));
    }
    let size = check_size([columns as u64, rows as u64])?;
    let len = size[0] * size[1];
    if 2 * len as u64 > source.len {
        return Err(damaged(format!("{} bytes cannot hold {columns} × {rows} values", source.len)));
    }
    check_memory(8 * len as u64)?;
    let mut values = Vec::with_capacity(len);
    while !words.word.is_empty() && values.len() < len {
        let word = String::from_utf8_lossy(&words.word);
        values.push(number(&word).ok_or_else(|| {
            let (row, column) = (values.len() / size[0] + 1, values.len() % size[0] + 1);
            let word: String = word.chars().take(40).collect();
            unreadable(format!(
                "`{word}` in row {row}, column {column} is not a number; correct it"
            ))
        })?);
        words.next()?;
    }
    if values.len() < len || !words.word.is_empty() {
        let found = if values.len() < len { values.len().to_string() } else { "more".into() };
        return Err(damaged(format!("its header names {len} values, and it has {found}")));
    }
    let corner = [(west, first_x, dx), (south, last_y, dy)].map(|(edge, middle, cell)| {
        edge.or(middle.map(|middle| middle - cell / 2.0)).unwrap_or(0.0)
    });
    // Reader 1 counts it among the sources, whatever it holds.
    let prj = input.sidecar(Sidecar::Projection).inspect(|prj| input.add_source_in_any_reader(prj));
    let prj = prj.and_then(|prj| prj.bytes().ok()).unwrap_or_default();
    let reader_1 = reader_1::ascii_grid(&prj, corner, [dx, dy], rows, nodata);
    let grid = GeoTransform {
        corner: [corner[0], corner[1] + rows * dy],
        across: [dx, 0.0],
        down: [0.0, -dy],
    };
    let metadata = Metadata {
        grid: Some(grid),
        band: Band { nodata, ..Band::default() },
        holds_heights: true,
        ..Metadata::default()
    };
    let metadata = metadata.with_sidecars(input, 0);
    Ok(metadata.apply(input, Raster::grey(size, Pixels::F64(values)).into(), reader_1))
}

/// Some tools write decimal commas, and old Windows ones write a NaN as `1.#QNAN`.
fn number(word: &str) -> Option<f64> {
    let not_a_number = (word.contains('#') || word == "*" || word == "null").then_some(f64::NAN);
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok().or(not_a_number)
}

struct Words<R> {
    file: R,
    /// The last that was read; empty at the end of the file.
    word: Vec<u8>,
}

impl<R: BufRead> Words<R> {
    fn next(&mut self) -> Result<Option<&str>> {
        self.word.clear();
        for byte in self.file.by_ref().bytes() {
            match byte.map_err(read_error)? {
                // 0x1A ends a file from DOS.
                b' ' | b'\t' | b'\r' | b'\n' | b';' | 0x1A if self.word.is_empty() => {}
                b' ' | b'\t' | b'\r' | b'\n' | b';' | 0x1A => break,
                _ if self.word.len() == LONGEST_WORD => return Err(damaged("it is not text")),
                byte => self.word.push(byte),
            }
        }
        Ok(str::from_utf8(&self.word).ok().filter(|word| !word.is_empty()))
    }
}
