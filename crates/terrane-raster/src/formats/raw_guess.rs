//! Tells the layout of a headerless file from its data, since ground is smooth only when it is read
//! the right way. Saves depend on these guesses, so they are frozen: see `reader_1`.

use std::io::{Cursor, Read, Seek, SeekFrom};

use terrane_base::Result;
use terrane_recipe::{ByteOrder, RawType, Source};

use crate::decode::errors::read_error;
use crate::decode::samples::Samples;
use crate::{Pixels, widen, with_values};

/// A reading wins only if it is less rough than this share of its rival.
const CLEARLY: f64 = 0.75;
/// The longest side of a guessed shape, in shorter sides.
const MOST_OBLONG: usize = 32;

/// Runs of bytes from all over the file, each of whole pixels of `stride` bytes.
pub(super) fn sample(source: &Source, stride: usize) -> Result<Vec<u8>> {
    let whole =
        |bytes: u64| bytes.next_multiple_of(if 4 % stride == 0 { 4 } else { stride as u64 });
    let (mut file, mut bytes, run) =
        (source.reader().map_err(read_error)?, Vec::new(), whole(1 << 14));
    for start in (0..source.len).step_by(whole(source.len / 32).max(run) as usize) {
        file.seek(SeekFrom::Start(start)).map_err(read_error)?;
        file.by_ref().take(run).read_to_end(&mut bytes).map_err(read_error)?;
    }
    Ok(bytes)
}

fn numbers(bytes: &[u8], kind: RawType, order: ByteOrder, stride: usize) -> Vec<f64> {
    let count = (bytes.len() + stride - kind.depth()) / stride;
    let runs = (count > 0).then_some((0, count)).into_iter();
    let pixels = Samples { kind, order, stride }.read_runs(&mut Cursor::new(bytes), runs, count);
    pixels.map_or(Vec::new(), |pixels| (0..count).map(|at| pixels.get(at)).collect())
}

/// The byte order of a sample, and whether it looks like ground in either.
pub(super) fn guess_order(sample: &[u8], kind: RawType, stride: usize) -> (ByteOrder, bool) {
    let [little, big] = [ByteOrder::Little, ByteOrder::Big]
        .map(|order| roughness(&numbers(sample, kind, order, stride)));
    (if big < CLEARLY * little { ByteOrder::Big } else { ByteOrder::Little }, little.min(big) < 0.3)
}

/// The mean step between values that are `lag` apart.
fn mean_step(values: &[f64], lag: usize) -> f64 {
    let steps = values.iter().zip(values.iter().skip(lag)).map(|(a, b)| (a - b).abs());
    steps.filter(|step| step.is_finite()).sum::<f64>()
        / values.len().saturating_sub(lag).max(1) as f64
}

/// Steps between neighbours, over the spread of the values: near 0 for ground, over 1 for noise.
fn roughness(values: &[f64]) -> f64 {
    let finite = || values.iter().filter(|value| value.is_finite());
    let mean = finite().sum::<f64>() / values.len() as f64;
    let spread = finite().map(|value| (value - mean).abs()).sum::<f64>() / values.len() as f64;
    if spread > 0.0 { mean_step(values, 1) / spread } else { 0.0 }
}

/// The bytes of wide values are more like those one value on than like their neighbours.
pub(super) fn guess_type(sample: &[u8], len: u64) -> RawType {
    let bytes = numbers(sample, RawType::U8, ByteOrder::Little, 1);
    let [one, two, four] = [1, 2, 4].map(|lag| mean_step(&bytes, lag));
    let is_square =
        |depth: u64| len.is_multiple_of(depth) && (len / depth).isqrt().pow(2) == len / depth;
    // 8 bits stretched to 16 repeat each byte.
    let doubled = one > 0.0 && sample.as_chunks().0.iter().all(|[low, high]| low == high);
    let are_floats = |order| {
        numbers(sample, RawType::F32, order, 4)
            .iter()
            .all(|v| *v == 0.0 || v.is_nan() || (1e-12..1e6).contains(&v.abs()))
    };
    if len.is_multiple_of(4)
        && four < two
        && [ByteOrder::Little, ByteOrder::Big].into_iter().any(are_floats)
    {
        RawType::F32
    } else if len.is_multiple_of(2) && (two < CLEARLY * one || doubled || is_square(2)) {
        RawType::U16
    } else if is_square(1) || one < 0.9 * two {
        RawType::U8
    } else {
        RawType::U16
    }
}

/// The width at which each row is most like the next. A square needs a clear reason to lose.
pub(super) fn guess_width(pixels: &Pixels, len: usize) -> Option<usize> {
    // How much each value differs from the one below, and how much that changes along a row.
    let misfit = |width: usize| {
        let (mut sums, mut count) = ([0.0; 2], 0.0);
        let end = len - width - 1;
        for start in (0..end).step_by((end / 16).max(1 << 13)) {
            for at in start..end.min(start + (1 << 13)) {
                let [own, next] = with_values!(pixels, values => [at, at + 1].map(|at| widen(values[at + width]) - widen(values[at])));
                if (own - next).is_finite() {
                    (sums, count) =
                        ([sums[0] + own.abs(), sums[1] + (own - next).abs()], count + 1.0);
                }
            }
        }
        sums.map(|sum| sum / count)
    };
    let side = len.isqrt();
    let square = (side * side == len).then_some(side);
    let shorter =
        (4..=side).filter(|&short| len.is_multiple_of(short) && len / short <= short * MOST_OBLONG);
    let widths = shorter.flat_map(|short| [short, len / short]);
    let mut fits: Vec<_> = widths.map(|width| (width, misfit(width))).collect();
    fits.dedup_by_key(|fit| fit.0);
    fits.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let Some(&(best, own)) = fits.first() else { return square };
    let beats = |rival: [f64; 2]| own[0] < CLEARLY * rival[0] && own[1] <= rival[1];
    let is_clear = match square {
        Some(side) => beats(misfit(side)),
        // Rows that slip by one must fit worse, or this is a divisor that merely lies near the
        // width.
        None => {
            fits.get(1).is_none_or(|second| own[0] < CLEARLY * second.1[0])
                && [best - 1, best + 1].into_iter().all(|near| own[0] < misfit(near)[0])
        }
    };
    if is_clear { Some(best) } else { square }
}
