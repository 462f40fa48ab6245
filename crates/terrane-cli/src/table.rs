//! Columns of numbers from a CSV file, as people and spreadsheets save them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

const MAX_BYTES: u64 = 256 << 20;
/// Titles and notes may stand above the header, for this many rows.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

/// A row's line number, its required columns, and those that a table or a row may leave out.
pub type Row<const N: usize, const M: usize> = (u64, [f64; N], [Option<f64>; M]);

/// The named columns of each row, and the row's line number.
pub fn read_columns<const N: usize>(path: &Path, names: [&str; N]) -> Result<Vec<(u64, [f64; N])>> {
    Ok(read_rows(path, names, [])?.into_iter().map(|(line, values, [])| (line, values)).collect())
}

/// The same, with some optional columns.
pub fn read_rows<const N: usize, const M: usize>(
    path: &Path,
    names: [&str; N],
    optional: [&str; M],
) -> Result<Vec<Row<N, M>>> {
    let rows = read_text(path, "file").and_then(|text| parse(&text, names, optional));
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

fn parse<const N: usize, const M: usize>(
    text: &str,
    names: [&str; N],
    optional: [&str; M],
) -> Result<Vec<Row<N, M>>> {
    for delimiter in *b",;\t|" {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let mut records = reader.into_records();
        let header = records.by_ref().take(MAX_ROWS_ABOVE_HEADER).flatten().find_map(|record| {
            let place = |name| record.iter().position(|cell| heading(cell) == name);
            let places = names.map(place);
            places
                .iter()
                .all(Option::is_some)
                .then(|| (places.map(Option::unwrap_or_default), optional.map(place), record.len()))
        });
        let Some((places, optional_places, width)) = header else { continue };
        let (mut rows, mut evidence) = (Vec::new(), DecimalEvidence::default());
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
            record.iter().for_each(|cell| evidence.count(cell));
            let mut read = |cell: &str, name: &str| {
                if evidence.first_ambiguous.is_none() && is_grouped(cell, '.') {
                    evidence.first_ambiguous =
                        Some(format!("line {line}, column {name}: `{cell}`"));
                }
                number(cell, delimiter).with_context(|| format!("line {line}, column {name}"))
            };
            let (mut values, mut extras) = ([0.0; N], [None; M]);
            for ((value, place), name) in values.iter_mut().zip(places).zip(names) {
                *value = read(record.get(place).unwrap_or_default(), name)?;
            }
            for ((value, place), name) in extras.iter_mut().zip(optional_places).zip(optional) {
                let cell = place.and_then(|at| record.get(at)).filter(|cell| !cell.is_empty());
                *value = cell.map(|cell| read(cell, name)).transpose()?;
            }
            rows.push((line, values, extras));
        }
        return evidence.check(delimiter).map(|()| rows);
    }
    bail!(
        "no header names the columns {}; make `{}` the first line",
        names.join(" and "),
        names.join(",")
    )
}

/// What a file's numbers show of its decimal separator.
#[derive(Default)]
struct DecimalEvidence {
    has_commas: bool,
    has_points: bool,
    /// The first cell such as `1.200`, which is 1200 where commas are decimal.
    first_ambiguous: Option<String>,
}

impl DecimalEvidence {
    fn count(&mut self, cell: &str) {
        let is_number = cell.chars().all(|c| c.is_ascii_digit() || "\"+-\u{2212}.,".contains(c));
        let has_once = |separator: char| is_number && cell.matches(separator).count() == 1;
        self.has_commas |= has_once(',');
        self.has_points |= has_once('.') && !cell.contains(',') && !is_grouped(cell, '.');
    }

    fn check(self, delimiter: u8) -> Result<()> {
        match self.first_ambiguous {
            Some(cell) if self.has_commas || delimiter == b';' && !self.has_points => bail!(
                "{cell} is ambiguous, since where commas are decimal a point groups thousands; \
                 use no grouping, or if its points are decimal, put commas between the columns"
            ),
            _ => Ok(()),
        }
    }
}

/// Whether it reads as thousands with `separator` between the groups.
fn is_grouped(cell: &str, separator: char) -> bool {
    let digits = cell.trim_matches('"').trim_start_matches(['-', '+', '\u{2212}']);
    digits.split_once(separator).is_some_and(|(first, rest)| {
        let is_group =
            |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.split(separator).all(is_group)
    })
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
        ensure!(
            delimiter == b';' || !is_grouped(cell, ','),
            "`{cell}` is ambiguous; use a decimal point and no grouping"
        );
        let whole = if is_grouped(whole, '.') { whole.replace('.', "") } else { whole.into() };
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
            let rows = parse(&decode(text.as_bytes()), ["x", "z"], []).unwrap();
            assert_eq!(
                rows.iter().map(|row| row.1).collect::<Vec<_>>(),
                [[1.5, -2.0], [3.0, 4.0]],
                "{text:?}"
            );
        }
    }

    #[test]
    fn a_point_that_may_group_thousands_is_refused_among_decimal_commas() {
        let first = |text| {
            parse(text, ["x", "z"], []).map(|rows| rows[0].1[0]).map_err(|error| error.to_string())
        };
        for text in
            ["x;z\n1.200;3,5", "x;z\n1.200;3", "x\tz\n1.200\t2\n4\t3,5", "x,z,h\n1.200,2,\"3,5\""]
        {
            assert!(
                first(text).unwrap_err().contains("line 2, column x: `1.200` is ambiguous"),
                "{text}"
            );
        }
        for (text, x) in [
            ("x,z\n1.200,3", 1.2),
            ("x;z\n1.200;3.5", 1.2),
            ("x;z\n0.200;3", 0.2),
            ("x;z\n-1.200,5;3", -1200.5),
        ] {
            assert_eq!(first(text), Ok(x), "{text}");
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
            let message = format!("{:#}", parse(text, ["x", "z"], []).unwrap_err());
            assert!(message.contains(expected), "{message}");
        }
    }
}
