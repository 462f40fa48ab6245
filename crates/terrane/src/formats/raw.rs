//! Headerless heightmaps. What the user does not say of their layout is told from the data, since
//! ground is smooth only when it is read the right way.

use std::io::{Read, Seek, SeekFrom};

use super::decoded::{Decoded, check_room, check_size, unreadable};
use super::picture::failed_read;
use crate::error::Result;
use crate::field::{Pixels, Raster, widen, with_values};
use crate::recipe::{ByteOrder, Heightmap, Source};

/// A reading wins only if it is less rough than this share of its rival.
const CLEARLY: f64 = 0.75;
/// The longest side of a guessed shape, in shorter sides.
const MOST_OBLONG: usize = 32;

/// The whole file, as values of `N` bytes.
pub(super) fn read_values<T, const N: usize>(
    source: &Source,
    value: fn([u8; N]) -> T,
) -> Result<Vec<T>> {
    check_room(source.len)?;
    let len = source.len as usize / N;
    let (mut file, mut values) = (source.reader().map_err(failed_read)?, Vec::with_capacity(len));
    let mut block = vec![0; N << 14];
    while values.len() < len {
        let block = &mut block[..N * (len - values.len()).min(1 << 14)];
        file.read_exact(block).map_err(failed_read)?;
        values.extend(block.as_chunks().0.iter().map(|&bytes| value(bytes)));
    }
    Ok(values)
}

/// `None` if it is not `named_raw` by its extension or settings, and does not look like ground.
pub(super) fn read(
    source: &Source,
    settings: &Heightmap,
    extension: &str,
) -> Result<Option<Decoded>> {
    let named_raw = ["raw", "r8", "r16", "r32", "bin"].contains(&extension)
        || settings.raw_size.is_some()
        || settings.raw_order.is_some();
    let sample = sample(source)?;
    let depth = match (settings.raw_size, extension) {
        (Some(size), _) => depth_for(size, source.len)?,
        (_, "r8") => 1,
        (_, "r16") => 2,
        (_, "r32") => 4,
        _ => guess_depth(&sample, source.len),
    };
    let [little, big] =
        [ByteOrder::Little, ByteOrder::Big].map(|order| roughness(&numbers(&sample, depth, order)));
    let order = settings.raw_order.unwrap_or(if big < CLEARLY * little {
        ByteOrder::Big
    } else {
        ByteOrder::Little
    });
    let len = source.len / depth as u64;
    let is_ground = len >= 256 && len.isqrt().pow(2) == len && little.min(big) < 0.3;
    if !(named_raw || is_ground) {
        return Ok(None);
    }
    check_size([len.isqrt(), len.div_ceil(len.isqrt().max(1))])?;
    let pixels = match (depth, order) {
        (1, _) => Pixels::U8(read_values(source, u8::from_le_bytes)?),
        (2, ByteOrder::Big) => Pixels::U16(read_values(source, u16::from_be_bytes)?),
        (2, _) => Pixels::U16(read_values(source, u16::from_le_bytes)?),
        (_, ByteOrder::Big) => Pixels::F32(read_values(source, f32::from_be_bytes)?),
        _ => Pixels::F32(read_values(source, f32::from_le_bytes)?),
    };
    let guess = || guess_width(&pixels, len as usize).filter(|_| len * depth as u64 == source.len);
    let width = settings.raw_size.map(|size| size[0] as usize).or_else(guess).ok_or_else(|| {
        unreadable(format!(
            "its {} bytes make no square, and show no width; if the file is not cut off, give its \
             size with --raw-size W,H (`raw_size` in a recipe)",
            source.len
        ))
    })?;
    let size = [width, len as usize / width];
    let warning = (settings.raw_size.is_none() && size[0] != size[1]).then(|| {
        format!(
            "it is not square, and looks {} × {}; if it is not, it may be cut off, or need --raw-size W,H",
            size[0], size[1]
        )
    });
    Ok(Some(Decoded { warning, ..Raster::grey(size, pixels).into() }))
}

/// Bytes to a value.
fn depth_for(size: [u32; 2], bytes: u64) -> Result<usize> {
    let [width, height] = check_size(size.map(u64::from))?;
    [1, 2, 4].into_iter().find(|depth| (width * height * depth) as u64 == bytes).ok_or_else(|| {
        unreadable(format!(
            "it has {bytes} bytes, but {width} × {height} values of 16 bits take {}, and of 8 bits \
             {}; correct --raw-size (`raw_size` in a recipe), or get the whole file",
            2 * width * height,
            width * height
        ))
    })
}

/// Runs of bytes from all over the file, each starting on a whole value.
fn sample(source: &Source) -> Result<Vec<u8>> {
    const RUN: u64 = 1 << 14;
    let (mut file, mut bytes) = (source.reader().map_err(failed_read)?, Vec::new());
    for start in (0..source.len).step_by((source.len / 32).next_multiple_of(4).max(RUN) as usize) {
        file.seek(SeekFrom::Start(start)).map_err(failed_read)?;
        file.by_ref().take(RUN).read_to_end(&mut bytes).map_err(failed_read)?;
    }
    Ok(bytes)
}

fn numbers(bytes: &[u8], depth: usize, order: ByteOrder) -> Vec<f64> {
    let number = |bytes: &[u8]| {
        let push = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
        let bits = match order {
            ByteOrder::Big => bytes.iter().fold(0, push),
            _ => bytes.iter().rev().fold(0, push),
        };
        if depth == 4 { f32::from_bits(bits).into() } else { f64::from(bits) }
    };
    bytes.chunks_exact(depth).map(number).collect()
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
fn guess_depth(sample: &[u8], len: u64) -> usize {
    let bytes = numbers(sample, 1, ByteOrder::Little);
    let [one, two, four] = [1, 2, 4].map(|lag| mean_step(&bytes, lag));
    let is_square =
        |depth: u64| len.is_multiple_of(depth) && (len / depth).isqrt().pow(2) == len / depth;
    // 8 bits stretched to 16 repeat each byte.
    let doubled = one > 0.0 && sample.as_chunks().0.iter().all(|[low, high]| low == high);
    let are_floats = |order| {
        numbers(sample, 4, order)
            .iter()
            .all(|v| *v == 0.0 || v.is_nan() || (1e-12..1e6).contains(&v.abs()))
    };
    if len.is_multiple_of(4)
        && four < two
        && [ByteOrder::Little, ByteOrder::Big].into_iter().any(are_floats)
    {
        4
    } else if len.is_multiple_of(2) && (two < CLEARLY * one || doubled || is_square(2)) {
        2
    } else if is_square(1) || one < 0.9 * two {
        1
    } else {
        2
    }
}

/// The width at which each row is most like the next. A square needs a clear reason to lose.
fn guess_width(pixels: &Pixels, len: usize) -> Option<usize> {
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
        // Rows that slip by one must fit worse, or this is a divisor that merely lies near the width.
        None => {
            fits.get(1).is_none_or(|second| own[0] < CLEARLY * second.1[0])
                && [best - 1, best + 1].into_iter().all(|near| own[0] < misfit(near)[0])
        }
    };
    if is_clear { Some(best) } else { square }
}
