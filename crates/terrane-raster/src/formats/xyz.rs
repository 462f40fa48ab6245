//! Gridded XYZ: a line of text for each point, in any order.

use terrane_base::grid::MAX_COORDINATE;
use terrane_base::{Error, Result};
use terrane_recipe::parse::decode_text_lossy;

use super::Format;
use crate::decode::errors::{check_memory, check_size, unreadable};
use crate::decode::metadata::{Metadata, Reading};
use crate::decode::{Decoded, Input, bands};
use crate::georef::{Crs, GeoTransform};
use crate::{Pixels, Raster};

pub(super) const FORMAT: Format = Format {
    names: &[".xyz"],
    extensions: &["xyz"],
    has_signature: false,
    is_in_reader_1: false,
    recognise: |input| !input.settings.has_raw_layout() && is_xyz(&input.head, &input.extension),
    read,
};

const MAX_BYTES: u64 = 1 << 30;
/// Titles and a header may stand above the points, for this many lines.
const MAX_LINES_ABOVE: usize = 40;
/// How far rounding may put a point from its place, in cells.
const MAX_OFFSET: f64 = 0.35;
/// Scattered points lie on a fine grid too, that of their last digit, but fill little of it.
const MOST_CELLS_PER_POINT: u64 = 20;

const HEADINGS: [&[&str]; 3] = [
    &["x", "e", "east", "easting", "lon", "long", "longitude"],
    &["y", "n", "north", "northing", "lat", "latitude"],
    &["z", "h", "height", "elev", "elevation", "alt", "altitude"],
];

/// Splits at semicolons, tabs or spaces if it can, since commas may then be decimal marks.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let is_spaced = || {
        let is_cell = |word: &str| word.matches(',').count() <= 1 && word.trim_matches(',') == word;
        line.split_whitespace().take(3).filter(|word| is_cell(word)).count() == 3
    };
    let separators: &[char] = if line.contains(';') {
        &[';']
    } else if !line.contains(',') || is_spaced() {
        &[' ', '\t']
    } else {
        &[',']
    };
    let keeps_empty = separators.len() == 1;
    line.split(separators)
        .filter(move |cell| keeps_empty || !cell.is_empty())
        .map(|cell| cell.trim_matches([' ', '\t', '"']))
}

fn number(cell: &str) -> Option<f64> {
    let cell = cell.trim_matches('"');
    cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse()).ok()
}

fn is_point(line: &str) -> bool {
    cells(line).filter_map(number).nth(2).is_some()
}

pub(super) fn is_xyz(head: &[u8], extension: &str) -> bool {
    let text = decode_text_lossy(head);
    // The head may end within its last line.
    let mut whole = text.lines().rev().skip(1).filter(|line| !line.trim().is_empty()).take(2);
    extension == "xyz" || whole.next().is_some_and(is_point) && whole.next().is_some_and(is_point)
}

/// The header line of column names.
#[derive(Clone, Copy)]
struct Heading {
    /// Of x, y and z.
    columns: [usize; 3],
    is_z_named: bool,
    is_in_degrees: bool,
}

impl Heading {
    /// `None` unless it names x and y. Heights that it does not name follow those.
    fn of(line: &str) -> Option<Self> {
        let names: Vec<String> = cells(line.trim_start_matches(['#', '/', ' ']))
            .filter(|cell| !cell.starts_with(['(', '[']))
            .map(str::to_lowercase)
            .collect();
        let has = |name: &str, known: &[&str]| {
            name.split(['(', '[', ' ', '_']).any(|word| known.contains(&word))
        };
        let [x, y, z] = HEADINGS.map(|known| names.iter().position(|name| has(name, known)));
        let (x, y) = x.zip(y).filter(|(x, y)| x != y)?;
        let next = Some(x.max(y) + 1).filter(|&next| next < names.len());
        let other = next.or_else(|| (0..names.len()).rfind(|at| ![x, y].contains(at)));
        Some(Self {
            columns: [x, y, z.or(other)?],
            is_z_named: z.is_some(),
            is_in_degrees: has(&names[y], &["lat", "latitude"]),
        })
    }
}

/// Also says whether its heading names degrees.
fn read_points(input: &mut Input, text: &str) -> Result<(Vec<[f64; 3]>, bool)> {
    // A first point that lacks its height is still no title.
    let is_data = |line: &str| {
        !line.starts_with('#')
            && (is_point(line)
                || cells(line).take(2).filter_map(number).count() == 2 && cells(line).count() > 2)
    };
    let above = text.lines().take(MAX_LINES_ABOVE).position(is_data);
    let above = above.ok_or_else(|| {
        unreadable("it has no line of three numbers; write each point as `x y z`")
    })?;
    let heading = text.lines().take(above).filter_map(Heading::of).last();
    let columns = heading.map_or([0, 1, 2], |heading| heading.columns);
    let is_wide = text
        .lines()
        .nth(above)
        .is_some_and(|line| cells(line).skip(3).any(|cell| !cell.is_empty()));
    if heading.map_or(is_wide || above > 0, |heading| !heading.is_z_named) {
        let [x, y, z] = columns.map(|column| column + 1);
        input.assume(format_args!("its columns {x}, {y} and {z} are taken as east, north and height; a first line such as `id y x z` names others"));
    }
    let (mut points, mut parts, mut marks) = (Vec::new(), Vec::new(), [false; 2]);
    for (index, line) in text.lines().enumerate().skip(above) {
        parts.clear();
        parts.extend(cells(line.trim_end_matches('\u{1A}')));
        if line.starts_with('#') || parts.iter().all(|cell| cell.is_empty()) {
            continue;
        }
        let refuse = |problem: &str| {
            unreadable(format!(
                "line {} {problem}: {line:.60?}; correct it, or get the whole file",
                index + 1
            ))
        };
        let own = columns.map(|column| parts.get(column).copied());
        for (seen, mark) in marks.iter_mut().zip(['.', ',']) {
            *seen |= own.iter().flatten().any(|cell| cell.contains(mark));
        }
        if marks == [true; 2] {
            return Err(refuse(
                "shows that numbers have both points and commas, so one of them may group thousands",
            ));
        }
        let coordinate =
            |cell: Option<&str>| number(cell?).filter(|value| value.abs() <= MAX_COORDINATE);
        let is_missing = |cell: &str| {
            ["", "na", "n/a", "null", "*"].iter().any(|word| word.eq_ignore_ascii_case(cell))
        };
        let height =
            own[2].and_then(|cell| if is_missing(cell) { Some(f64::NAN) } else { number(cell) });
        let (Some(x), Some(y), Some(z)) = (coordinate(own[0]), coordinate(own[1]), height) else {
            return Err(refuse("is not a point, as `x y z`"));
        };
        points.push([x, y, z]);
    }
    Ok((points, heading.is_some_and(|heading| heading.is_in_degrees)))
}

/// Evenly spaced coordinates.
struct Axis {
    low: f64,
    /// 0 if there is only one.
    step: f64,
    count: u64,
}

impl Axis {
    /// Coordinates are the same if they differ by less than `jitter` times the widest gap.
    fn through(coordinates: impl Iterator<Item = f64>, jitter: f64) -> Option<Self> {
        let mut sorted: Vec<f64> = coordinates.collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let widest = sorted.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        sorted.dedup_by(|next, kept| *next - *kept <= widest * jitter);
        let (low, span) = (sorted[0], sorted[sorted.len() - 1] - sorted[0]);
        let gaps = || sorted.windows(2).map(|pair| pair[1] - pair[0]);
        let Some(least) = gaps().reduce(f64::min) else {
            return Some(Self { low, step: 0.0, count: 1 });
        };
        // Rounding makes each gap a little off, and their mean much less so.
        let single = || gaps().filter(|&gap| gap < 1.6 * least);
        let mean = single().sum::<f64>() / single().count() as f64;
        let steps: f64 = gaps().map(|gap| (gap / mean).round()).sum();
        let axis = Self { low, step: span / steps, count: steps as u64 + 1 };
        sorted
            .iter()
            .all(|&own| ((own - low) / axis.step - axis.index(own) as f64).abs() <= MAX_OFFSET)
            .then_some(axis)
    }

    fn index(&self, coordinate: f64) -> usize {
        if self.count == 1 {
            0
        } else {
            (((coordinate - self.low) / self.step).round() as u64).min(self.count - 1) as usize
        }
    }
}

fn read(input: &mut Input) -> Result<Decoded> {
    bands::check_single(input.settings)?;
    if input.source.len > MAX_BYTES {
        return Err(Error::limit(
            "XYZ text is past the limit of 1 GiB; split it, or convert it with `gdal_translate`",
        ));
    }
    // The text is copied as it is decoded, and the shortest line makes four times its bytes of
    // points.
    check_memory(5 * input.source.len)?;
    let text = decode_text_lossy(&input.source.bytes()?);
    let (points, is_in_degrees) = read_points(input, &text)?;
    drop(text);
    let axes = [1e-6, 0.05].into_iter().find_map(|jitter| {
        let [east, north] =
            [0, 1].map(|i| Axis::through(points.iter().map(|point| point[i]), jitter));
        east.zip(north).filter(|(east, north)| {
            east.count.saturating_mul(north.count) <= MOST_CELLS_PER_POINT * points.len() as u64
        })
    });
    let (east, north) = axes.ok_or_else(|| {
        unreadable("its points are not on a regular grid; make one with `gdal_grid`, or get the survey's gridded file")
    })?;
    let size = check_size([east.count, north.count])?;
    check_memory(8 * east.count * north.count)?;
    let mut heights = vec![f64::NAN; size[0] * size[1]];
    for &[x, y, z] in &points {
        let height = &mut heights[(size[1] - 1 - north.index(y)) * size[0] + east.index(x)];
        if (*height - z).abs() > 0.0 {
            return Err(unreadable(format!(
                "the point {x}, {y} has two heights, {height} and {z}; remove one"
            )));
        }
        *height = z.max(*height);
    }
    let cell = [[east.step, north.step], [north.step, east.step]]
        .map(|steps| steps.into_iter().find(|&step| step > 0.0).unwrap_or(1.0));
    let grid =
        GeoTransform::north_up([east.low, north.low + north.step * (size[1] - 1) as f64], cell);
    let mut metadata = Metadata { grid: Some(grid), holds_heights: true, ..Metadata::default() }
        .with_sidecars(input, 0);
    if is_in_degrees && metadata.crs.unit.is_none() && north.low.abs() <= 90.0 {
        metadata.crs = Crs { unit: Some(1.0), is_geographic: true, ..metadata.crs };
    }
    Ok(metadata.apply(input, Raster::grey(size, Pixels::F64(heights)).into(), Reading::default()))
}
