//! Painted maps: alpha is height, and saturated red, green and blue are props.

use terrane_recipe::Picture;

use super::gaps::{self, Gaps, neighbours};
use crate::classify::OPAQUE;
use crate::{Raster, widen, with_values};

/// A dot is a spike if it stands this share of full scale above the ground around it.
const SPIKE: f64 = 1.0 / 16.0;
/// The widest soft edge of a brush, in pixels.
const RIM: usize = 12;

/// For each pixel: 1 if it is clearly red, 2 if green, 3 if blue, and otherwise 0.
pub(super) fn marks(picture: &Raster, settings: &Picture) -> Vec<u8> {
    let darkest = (settings.min_value * 255.0).ceil() as u16;
    let palest = ((1.0 - settings.min_saturation) * 256.0) as u16;
    picture.map_to_bytes(|[red, green, blue, _]| {
        let [red, green, blue] = [red, green, blue].map(u16::from);
        let leads = |own: u16, other: u16| {
            u8::from((own >= darkest) & (own > other) & (other << 8 <= own * palest))
        };
        leads(red, green.max(blue))
            + 2 * leads(green, red.max(blue))
            + 3 * leads(blue, red.max(green))
    })
}

/// Lowers the marks that were painted at full opacity to the ground around them.
pub(super) fn level_dots(heights: &mut Raster, picture: Raster, marks: &[u8]) {
    let (size, full_scale) = (heights.size, heights.pixels.full_scale());
    let (opaque, spike) = (f64::from(OPAQUE) / 255.0 * full_scale, SPIKE * full_scale);
    let mut dots = Gaps::none(heights.len());
    for (block, marks) in marks
        .chunks(64)
        .enumerate()
        .filter(|(_, marks)| marks.iter().fold(0, |any, mark| any | mark) > 0)
    {
        with_values!(&heights.pixels, values => for (at, &mark) in (block * 64..).zip(marks) {
            if mark > 0 && widen(values[at]) >= opaque {
                dots.insert(at);
            }
        });
    }
    // A brush's soft edge is tinted, and falls steeply to the ground.
    let is_rim = |at: usize| {
        let [red, green, blue, _] = picture.rgba(at);
        let is_tinted = red.max(green).max(blue) - red.min(green).min(blue) > 24;
        let [columns, rows] = [(at % size[0], size[0]), (at / size[0], size[1])]
            .map(|(own, end)| own.saturating_sub(1)..end.min(own + 2));
        let mut around =
            rows.flat_map(|row| columns.clone().map(move |column| row * size[0] + column));
        is_tinted && around.any(|near| heights.pixels.get(at) - heights.pixels.get(near) > spike)
    };
    let outside =
        |dots: &Gaps, at| neighbours(at, size).any(|near| !dots.contains(near) && is_rim(near));
    let mut front: Vec<usize> = dots.iter().filter(|&at| outside(&dots, at)).collect();
    for _ in 0..RIM {
        for at in std::mem::take(&mut front).into_iter().flat_map(|at| neighbours(at, size)) {
            if !dots.contains(at) && is_rim(at) {
                dots.insert(at);
                front.push(at);
            }
        }
    }
    drop(picture);
    if (1..heights.len()).contains(&dots.count()) {
        let mut painted = heights.pixels.zeros(dots.count());
        dots.iter().enumerate().for_each(|(index, at)| painted.set(index, heights.pixels.get(at)));
        gaps::fill(heights, &dots);
        // Ground that merely climbs to full opacity keeps its height.
        for (index, at) in dots.iter().enumerate() {
            if painted.get(index) - heights.pixels.get(at) < spike {
                heights.pixels.set(at, painted.get(index));
            }
        }
    }
}
