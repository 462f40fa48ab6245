//! Tells from its pixels whether a picture is a heightmap, a painted map or encoded elevation.

use std::ops::Range;

use rustc_hash::FxHashSet;
use terrane_recipe::ReadAs;

use crate::{Pixels, Raster, widen, with_values};

/// Alpha at or above this counts as opaque.
pub(crate) const OPAQUE: u8 = 250;

/// Up to about 65,000 pixels from all over, none in the last column.
fn sampled(raster: &Raster) -> impl Iterator<Item = usize> + Clone + use<> {
    let [width, height] = raster.size;
    let columns = (0..width.max(2) - 1).step_by(width.div_ceil(256));
    (0..height)
        .step_by(height.div_ceil(256))
        .flat_map(move |y| columns.clone().map(move |x| y * width + x))
}

/// Lossy formats tint grey by a step or two.
pub(crate) fn is_grey(raster: &Raster) -> bool {
    let is_neutral = |at| {
        let [red, green, blue, _] = raster.rgba(at);
        red.abs_diff(green) <= 2 && blue.abs_diff(green) <= 2
    };
    raster.channels <= 2 || sampled(raster).all(is_neutral) && (0..raster.len()).all(is_neutral)
}

/// Whether red, green and blue are exactly equal in every pixel.
pub(crate) fn has_equal_channels(raster: &Raster) -> bool {
    with_values!(&raster.pixels, values => values.chunks_exact(raster.channels).all(|pixel| {
        pixel[1..3].iter().all(|&other| widen(other).to_bits() == widen(pixel[0]).to_bits())
    }))
}

/// Whether these channels are the same in every pixel, at 8 bits.
pub(crate) fn is_constant(raster: &Raster, channels: Range<usize>) -> bool {
    (0..raster.len())
        .all(|at| raster.rgba(at)[channels.clone()] == raster.rgba(0)[channels.clone()])
}

/// Whether its alpha is 0 everywhere.
pub(crate) fn is_clear(raster: &Raster) -> bool {
    (0..raster.len()).all(|at| raster.rgba(at)[3] == 0)
}

/// Whether alpha is only ever clear or opaque, give or take the soft edge of an outline.
pub(crate) fn is_cut_out(raster: &Raster, soft_share: f64) -> bool {
    let soft = sampled(raster).filter(|&at| (1..OPAQUE).contains(&raster.rgba(at)[3])).count();
    soft as f64 <= soft_share * sampled(raster).count() as f64
}

/// Whether its alpha was painted as height, and is not just the outline of a picture.
pub(crate) fn alpha_is_height(raster: &Raster) -> bool {
    if !raster.has_alpha()
        || !sampled(raster).chain(0..raster.len()).any(|at| raster.rgba(at)[3] < OPAQUE)
    {
        return false;
    }
    let opaque = sampled(raster).map(|at| raster.rgba(at)).filter(|pixel| pixel[3] >= OPAQUE);
    let colours: FxHashSet<[u8; 4]> = opaque.collect();
    !(colours.len() > 64 && is_cut_out(raster, 0.15))
}

/// Whether it is grey, with no alpha or only some that marks missing data.
pub(crate) fn is_heightmap(raster: &Raster) -> bool {
    let is_float = matches!(raster.pixels, Pixels::F32(_) | Pixels::F64(_));
    if !(is_float || is_grey(raster)) {
        return false;
    }
    is_float
        || !alpha_is_height(raster)
        || !is_constant(raster, 1..2) && (raster.channels == 2 || is_cut_out(raster, 0.0))
}

/// What else a picture may be, in words, and how that would be read.
pub(crate) fn other_reading(raster: &Raster) -> Option<(&'static str, ReadAs)> {
    /// Fewer shades are flat paint, not relief.
    const LEAST_SHADES: usize = 5;
    /// How far a tint or a few marks may take a grey map from grey.
    const MOST_TINT: u8 = 24;
    if let Some(encoding) = encoded_elevation(raster) {
        return Some(("its colours look like encoded elevation", encoding));
    }
    let is_greyish = |&at: &usize| {
        let [r, g, b, _] = raster.rgba(at);
        r.max(g).max(b) - r.min(g).min(b) <= MOST_TINT
    };
    let shades = |pixels: &mut dyn Iterator<Item = usize>, channel: usize| {
        let channel = if raster.channels < 3 { 0 } else { channel };
        pixels
            .map(|at| raster.pixels.get(at * raster.channels + channel).to_bits())
            .collect::<FxHashSet<_>>()
            .len()
    };
    let (pixels, greys) = (|| sampled(raster), || sampled(raster).filter(is_greyish));
    let grey_shades = shades(&mut greys(), 1);
    let mut counts = [0, 1, 2].map(|channel| shades(&mut pixels(), channel));
    counts.sort_unstable();
    let doubt = if 10 * greys().count() >= 8 * pixels().count() && grey_shades >= LEAST_SHADES {
        if alpha_is_height(raster) {
            "its alpha is taken as height, but its grey levels may be the heights"
        } else {
            "it is nearly grey, and may be a heightmap"
        }
    } else if counts[1] == 1 && counts[2] >= LEAST_SHADES {
        "only one of its colours varies, and may hold heights"
    } else {
        return None;
    };
    Some((doubt, ReadAs::Heightmap))
}

/// The encoding of elevation that its colours look like, if any.
fn encoded_elevation(raster: &Raster) -> Option<ReadAs> {
    if !matches!(raster.pixels, Pixels::U8(_)) || raster.channels < 3 || raster.size[0] < 2 {
        return None;
    }
    let pairs = sampled(raster).map(|at| [at, at + 1].map(|at| raster.rgba(at)));
    let pairs: Vec<_> = pairs.filter(|[own, next]| own[3] >= OPAQUE && next[3] >= OPAQUE).collect();
    let share = |holds: &dyn Fn([u8; 4], [u8; 4]) -> bool| {
        pairs.iter().filter(|&&[own, next]| holds(own, next)).count() as f64 / pairs.len() as f64
    };
    // Red is the top byte, which ground on Earth keeps to a few values. The lower bytes are busy,
    // yet red and green together change slowly.
    let is_smooth = |most: u16| {
        share(&|a, b| {
            u16::from_be_bytes([a[0], a[1]]).abs_diff(u16::from_be_bytes([b[0], b[1]])) <= most
        }) > 0.97
    };
    let is_busy = share(&|a, b| a[0] == b[0] && a[1..3] != b[1..3]) > 0.2;
    if is_busy && share(&|own, _| (1..=2).contains(&own[0])) > 0.9 && is_smooth(16) {
        Some(ReadAs::TerrainRgb)
    } else {
        (is_busy && share(&|own, _| (100..=162).contains(&own[0])) > 0.99 && is_smooth(200))
            .then_some(ReadAs::Terrarium)
    }
}
