//! Gridded XYZ: a line of text for each point, in any order.

use super::crs::Grid;
use super::decoded::{Decoded, check_room, check_size, unreadable};
use super::input::Input;
use super::survey::{Meaning, Survey};
use crate::error::{Error, Result};
use crate::field::{Pixels, Raster};
use crate::grid::MAX_COORDINATE;
use crate::recipe::parse::decode_text;

const MAX_BYTES: u64 = 1 << 30;
/// Titles and a header may stand above the points, for this many lines.
const MAX_LINES_ABOVE: usize = 40;
/// How far rounding may put a point from its place, in cells.
const MOST_ASTRAY: f64 = 0.2;
/// Scattered points lie on a fine grid too, that of their last digit, but fill little of it.
const MOST_CELLS_PER_POINT: u64 = 20;

const HEADINGS: [&[&str]; 3] = [
    &["x", "e", "east", "easting", "lon", "long", "longitude"],
    &["y", "n", "north", "northing", "lat", "latitude"],
    &["z", "h", "height", "elev", "elevation", "alt", "altitude"],
];

/// Semicolons, tabs and spaces part cells before commas do, which may then be decimal.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let is_spaced = || {
        let is_cell = |word: &str| word.matches(',').count() <= 1 && word.trim_matches(',') == word;
        line.split_whitespace().take(3).filter(|word| is_cell(word)).count() == 3
    };
    let parting: &[char] = if line.contains(';') {
        &[';']
    } else if !line.contains(',') || is_spaced() {
        &[' ', '\t']
    } else {
        &[',']
    };
    let keeps_empty = parting.len() == 1;
    line.split(parting)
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
    let text = decode_text(head).unwrap_or_else(|readable| readable);
    // The head may end within its last line.
    let mut whole = text.lines().rev().skip(1).filter(|line| !line.trim().is_empty()).take(2);
    extension == "xyz" || whole.next().is_some_and(is_point) && whole.next().is_some_and(is_point)
}

/// The columns of x, y and z, if a line names all three.
fn columns_of(header: &str) -> Option<[usize; 3]> {
    let names: Vec<String> = cells(header.trim_start_matches(['#', '/', ' ']))
        .filter(|cell| !cell.starts_with(['(', '[']))
        .map(|cell| cell.split(['(', '[', ' ', '_']).next().unwrap_or_default().to_lowercase())
        .collect();
    let [x, y, z] = HEADINGS.map(|known| names.iter().position(|name| known.contains(&&**name)));
    Some([x?, y?, z?])
}

fn read_points(input: &mut Input, text: &str) -> Result<Vec<[f64; 3]>> {
    let above = text
        .lines()
        .take(MAX_LINES_ABOVE)
        .position(|line| !line.starts_with('#') && is_point(line));
    let above = above.ok_or_else(|| {
        unreadable("it has no line of three numbers; write each point as `x y z`")
    })?;
    let named = text.lines().take(above).filter_map(columns_of).last();
    if named.is_none()
        && text
            .lines()
            .nth(above)
            .is_some_and(|line| cells(line).skip(3).any(|cell| !cell.is_empty()))
    {
        input.assume("its first three columns are taken as x, y and z; a first line such as `id x y z` names others");
    }
    let (columns, mut points, mut parts) = (named.unwrap_or([0, 1, 2]), Vec::new(), Vec::new());
    for (index, line) in text.lines().enumerate().skip(above) {
        parts.clear();
        parts.extend(cells(line.trim_end_matches('\u{1A}')));
        if line.starts_with('#') || parts.iter().all(|cell| cell.is_empty()) {
            continue;
        }
        let [x, y, z] = columns.map(|column| parts.get(column).copied());
        let coordinate =
            |cell: Option<&str>| number(cell?).filter(|value| value.abs() <= MAX_COORDINATE);
        let height = z.and_then(|cell| {
            if ["", "NA", "null", "*"].contains(&cell) { Some(f64::NAN) } else { number(cell) }
        });
        let (Some(x), Some(y), Some(z)) = (coordinate(x), coordinate(y), height) else {
            return Err(unreadable(format!(
                "line {} is not a point, as `x y z`: {line:.60?}; correct it, or get the whole file",
                index + 1
            )));
        };
        points.push([x, y, z]);
    }
    Ok(points)
}

/// Evenly spaced coordinates.
struct Axis {
    low: f64,
    /// 0 if there is only one.
    step: f64,
    count: u64,
}

impl Axis {
    fn through(coordinates: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = coordinates.collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let (low, span) = (sorted[0], sorted[sorted.len() - 1] - sorted[0]);
        sorted.dedup_by(|next, kept| *next - *kept <= span * 1e-7);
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
            .all(|&own| ((own - low) / axis.step - axis.index(own) as f64).abs() <= MOST_ASTRAY)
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

pub(super) fn read(input: &mut Input) -> Result<Decoded> {
    if input.source.len > MAX_BYTES {
        return Err(Error::limit(
            "XYZ text is past the limit of 1 GiB; split it, or convert it with `gdal_translate`",
        ));
    }
    // The text is copied as it is decoded, and the shortest line makes four times its bytes of points.
    check_room(5 * input.source.len)?;
    let text = decode_text(&input.source.bytes()?).unwrap_or_else(|readable| readable);
    let points = read_points(input, &text)?;
    drop(text);
    let axes = Axis::through(points.iter().map(|point| point[0]))
        .zip(Axis::through(points.iter().map(|point| point[1])));
    let (east, north) = axes.filter(|(east, north)| east.count * north.count <= MOST_CELLS_PER_POINT * points.len() as u64).ok_or_else(|| {
        unreadable("its points are not on a regular grid; make one with `gdal_grid`, or get the survey's gridded file")
    })?;
    let size = check_size([east.count, north.count])?;
    check_room(8 * east.count * north.count)?;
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
    let grid = Grid::north_up([east.low, north.low + north.step * (size[1] - 1) as f64], cell);
    let survey =
        Survey { grid: Some(grid), holds_heights: true, ..Survey::default() }.completed(input, 0);
    Ok(survey.settle(input, Raster::grey(size, Pixels::F64(heights)).into(), Meaning::default()))
}
