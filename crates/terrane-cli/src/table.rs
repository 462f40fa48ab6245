//! Columns of numbers from a CSV file, as people and spreadsheets save them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

const MAX_BYTES: u64 = 256 << 20;
/// Titles and notes may stand above the header, for this many rows.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

/// The named columns of each row, and the row's line number.
pub fn read_columns<const N: usize>(path: &Path, names: [&str; N]) -> Result<Vec<(u64, [f64; N])>> {
    let rows = read_text(path, "file").and_then(|text| parse(&text, names));
    rows.with_context(|| path.display().to_string())
}

/// All of a text file of at most 256 MiB. `noun` is what to call it if it is longer.
pub fn read_text(path: &Path, noun: &str) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "the {noun} is past the limit of 256 MiB; split it");
    Ok(decode(&bytes))
}

/// Only numbers and the header matter, so an older encoding in other columns does no harm.
fn decode(bytes: &[u8]) -> String {
    terrane::internals::decode_text(bytes).unwrap_or_else(|readable| readable)
}

fn parse<const N: usize>(text: &str, names: [&str; N]) -> Result<Vec<(u64, [f64; N])>> {
    for delimiter in *b",;\t|" {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let mut records = reader.into_records();
        let header = records.by_ref().take(MAX_ROWS_ABOVE_HEADER).flatten().find_map(|record| {
            let places = names.map(|name| record.iter().position(|cell| heading(cell) == name));
            places
                .iter()
                .all(Option::is_some)
                .then(|| (places.map(Option::unwrap_or_default), record.len()))
        });
        let Some((places, width)) = header else { continue };
        let mut rows = Vec::new();
        for record in records {
            let record = record?;
            if record.iter().all(str::is_empty) {
                continue;
            }
            let line = record.position().map_or(0, |at| line_of(text, at));
            ensure!(
                record.iter().skip(width).all(str::is_empty),
                "line {line} has more cells than the header; if it has decimal commas, use points"
            );
            let mut values = [0.0; N];
            for ((value, place), name) in values.iter_mut().zip(places).zip(names) {
                let cell = record.get(place).unwrap_or_default();
                *value = number(cell, delimiter)
                    .with_context(|| format!("line {line}, column {name}"))?;
            }
            rows.push((line, values));
        }
        return Ok(rows);
    }
    bail!(
        "no header names the columns {}; make `{}` the first line",
        names.join(" and "),
        names.join(",")
    )
}

/// A record's position is taken before the blank lines above it.
fn line_of(text: &str, position: &csv::Position) -> u64 {
    let rest = text.get(position.byte() as usize..).unwrap_or_default();
    position.line() + rest.bytes().take_while(|&byte| byte == b'\n').count() as u64
}

/// `From X (m)` and `from_x` are the same heading.
fn heading(cell: &str) -> String {
    let plain = cell.trim_matches('"').to_lowercase();
    plain.trim_end_matches("(m)").trim().replace([' ', '-'], "_")
}

fn number(cell: &str, delimiter: u8) -> Result<f64> {
    ensure!(!cell.is_empty(), "the cell is empty; fill it in or remove the row");
    let mut plain = cell.trim_matches('"').replace('\u{2212}', "-");
    if let Some((whole, part)) = plain.split_once(',') {
        // Semicolons come from places that write decimal commas. Elsewhere 1,234 could be either.
        let digits = whole.trim_start_matches(['-', '+']);
        let grouped = part.len() == 3 && digits.len() <= 3 && digits != "0";
        ensure!(
            delimiter == b';' || !grouped,
            "`{cell}` is ambiguous; use a decimal point and no grouping"
        );
        plain = format!("{whole}.{part}");
    }
    plain.parse().ok().with_context(|| format!("`{cell}` is not a number; write it like -1234.5"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheet_habits_read_like_a_clean_file() {
        for text in [
            "x,z\n1.5,-2\n3,4\n",
            "\u{feff}X;Z\r\n1,5;-2\r\n;\r\n\r\n3;4",
            "Survey points\n\nname\tZ (m)\tX (m)\na\t\u{2212}2\t1.5\nb\t4\t3\n",
            "\"x\", \"z\"\r\"1.5\", -2\r3, 4,\r",
        ] {
            let rows = parse(&decode(text.as_bytes()), ["x", "z"]).unwrap();
            assert_eq!(
                rows.iter().map(|row| row.1).collect::<Vec<_>>(),
                [[1.5, -2.0], [3.0, 4.0]],
                "{text:?}"
            );
        }
    }

    #[test]
    fn bad_rows_name_their_line() {
        for (text, expected) in [
            ("x,z\n1,2\n\n3,north\n", "line 4, column z: `north` is not a number"),
            ("x,z\n\"1,234\",2\n", "ambiguous"),
            ("x,z\n1,5,2,5\n", "line 2 has more cells"),
            ("a,b\n1,2\n", "no header"),
        ] {
            let message = format!("{:#}", parse(text, ["x", "z"]).unwrap_err());
            assert!(message.contains(expected), "{message}");
        }
    }
}
