//! Smooths away the steps that rounding leaves, without moving any height by over half a step.

use crate::{Pixels, Raster};

/// In pixels. Wide passes bridge broad terraces, and narrow ones round off what is left.
const RADII: [usize; 6] = [12, 6, 3, 2, 1, 1];

/// Columns that are filtered together, so that each cache line is fetched once.
const COLUMNS: usize = 32;

/// The smoothed raster, and how many of its units make one of the original's.
pub(super) fn smooth(stepped: &Raster) -> (Raster, f64) {
    let (pixels, gain) = match stepped.pixels {
        Pixels::U8(_) => (Pixels::U16(vec![0; stepped.len()]), 257.0),
        _ => (Pixels::F32(vec![0.0; stepped.len()]), 1.0),
    };
    let ([width, height], mut smooth) = (stepped.size, Raster::grey(stepped.size, pixels));
    let [lowest, highest] = stepped.range();
    (0..stepped.len()).for_each(|at| smooth.pixels.set(at, stepped.pixels.get(at) * gain));
    let mut sums = Vec::new();
    for radius in RADII {
        // Each run is its first pixel, its stride, its length, and how many lines lie side by side.
        let rows = (0..height).map(|row| (row * width, 1, width, 1));
        let columns = (0..width)
            .step_by(COLUMNS)
            .map(|left| (left, width, height, COLUMNS.min(width - left)));
        for (first, stride, len, lines) in rows.chain(columns) {
            sums.clear();
            sums.resize(lines, 0.0);
            for step in 0..len {
                for line in 0..lines {
                    sums.push(
                        sums[step * lines + line] + smooth.pixels.get(first + step * stride + line),
                    );
                }
            }
            for step in 0..len {
                // Narrower at the ends, so that a slope stays a slope.
                let reach = radius.min(step).min(len - 1 - step);
                for line in 0..lines {
                    let sum = sums[(step + reach + 1) * lines + line]
                        - sums[(step - reach) * lines + line];
                    let at = first + step * stride + line;
                    let stored = stepped.pixels.get(at);
                    let [low, high] = [(stored - 0.5).max(lowest), (stored + 0.5).min(highest)];
                    smooth
                        .pixels
                        .set(at, (sum / (2 * reach + 1) as f64).clamp(low * gain, high * gain));
                }
            }
        }
    }
    (smooth, gain)
}
