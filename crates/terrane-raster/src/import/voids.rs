//! Which pixels hold no height.

use terrane_recipe::Heightmap;

use super::gaps::Gaps;
use crate::decode::{Context, Decoded, Values};
use crate::{Pixels, Raster, widen, with_values};

/// In metres. No cliff is this high, with nothing between its top and its foot.
const LEAST_OUTLIER_GAP: f64 = 500.0;

/// What programs write for missing data.
const USUAL_VOIDS: [f64; 11] = [
    -99_999.0, -32_768.0, -32_767.0, -9999.0, -9998.0, -1000.0, -999.0, -99.0, 9999.0, 32_767.0,
    65_535.0,
];

/// Besides what the file declares, heights that no ground has are missing too.
pub(super) fn find(decoded: &Decoded, context: &mut Context) -> Gaps {
    let Decoded { raster, nodata, mask, values: Values { metres, white, .. }, .. } = decoded;
    let mut gaps = Gaps::none(raster.len());
    if let Some(mask) = mask {
        (0..mask.len())
            .filter(|&at| mask.pixels.get(at * mask.channels) == 0.0)
            .for_each(|at| gaps.insert(at));
    }
    let is_unsigned = matches!(raster.pixels, Pixels::U8(_) | Pixels::U16(_)) || white.is_some();
    if is_unsigned
        && (nodata.is_none() || raster.channels > 2 && !context.reader.allows(metres.is_some()))
    {
        return gaps;
    }
    let [offset, scale] = metres.unwrap_or([0.0, 1.0]);
    let is_missing = |value: f64| {
        nodata.is_some_and(|nodata| is_same(value, nodata))
            || !is_unsigned
                && (!(-25_000.0..=100_000.0).contains(&(offset + value * scale))
                    || nodata.is_none() && [-9999.0, -32_768.0, -32_767.0].contains(&value))
    };
    insert_where(raster, &mut gaps, is_missing);
    gaps
}

/// Tags and flags are text, and may give a 32-bit value to too few or too many digits.
fn is_same(value: f64, named: f64) -> bool {
    value as f32 == named as f32
}

fn insert_where(raster: &Raster, gaps: &mut Gaps, is_missing: impl Fn(f64) -> bool) {
    with_values!(&raster.pixels, values => {
        let firsts = values.iter().step_by(raster.channels).enumerate();
        firsts.filter(|&(_, &value)| is_missing(widen(value))).for_each(|(at, _)| gaps.insert(at));
    });
}

/// Adds the pixels of the settings' `nodata`, of which the raster holds `per_unit` times the value.
pub(super) fn add_named(raster: &Raster, gaps: &mut Gaps, nodata: f64, per_unit: f64) {
    insert_where(raster, gaps, |value| is_same(value, nodata * per_unit));
}

/// Adds the pixels of the settings' `key`, and makes them black so that the rest can be grey.
pub(super) fn add_keyed(raster: &mut Raster, gaps: &mut Gaps, key: [u8; 3]) {
    for at in 0..raster.len() {
        if raster.rgba(at)[..3] == key {
            gaps.insert(at);
            let colours = raster.channels - usize::from(raster.has_alpha());
            (0..colours).for_each(|channel| raster.pixels.set(at * raster.channels + channel, 0.0));
        }
    }
}

/// Warns if the least or the greatest value lies far from all others, as an undeclared void does.
pub(super) fn warn_of_outliers(
    raster: &Raster,
    [low, high]: [f64; 2],
    step: f64,
    context: &mut Context,
    settings: &Heightmap,
) {
    if (high - low) * step.abs() < LEAST_OUTLIER_GAP
        && !USUAL_VOIDS.contains(&low)
        && !USUAL_VOIDS.contains(&high)
    {
        return;
    }
    let [next_low, next_high] = with_values!(&raster.pixels, values => {
        values.iter().map(|&value| widen(value)).fold([high, low], |[least, most], value| {
            [if value > low && value < least { value } else { least }, if value < high && value > most { value } else { most }]
        })
    });
    for (outlier, next, far) in [(low, next_low, high), (high, next_high, low)] {
        let (drop, rest) = ((next - outlier).abs(), (far - next).abs());
        let is_far = drop * step.abs() >= LEAST_OUTLIER_GAP && drop > rest / 2.0 && rest > 0.0;
        if is_far
            || USUAL_VOIDS.contains(&outlier) && drop > 0.0 && (drop > 10.0 || outlier < -9000.0)
        {
            context.warn_once(settings.name(), format_args!("its value {outlier} is unlike the rest; if it means missing data, give --nodata {outlier} (`nodata` in a recipe)"));
        }
    }
}
