//! Light that depends on the ground around a sample: hollows, and long shadows.

use std::ops::Range;

use terrane_world::ground::Patch;

use crate::light::smooth_step;

/// In samples: the sizes of the hollows that are shaded, in rising order.
pub const OPENNESS_RADII: [usize; 3] = [2, 8, 32];
/// In samples along the diagonal: the length of a shadow that is limited. A power of two.
pub const SHADOW_REACH: usize = 128;

/// How much sky each sample sees: 1 on a plain, less in hollows, a little more on crests.
pub fn openness(patch: &Patch) -> Vec<f32> {
    let mut open = vec![1.0_f32; patch.heights.len()];
    for radius in OPENNESS_RADII {
        let own = prominence(&patch.heights, patch.size, patch.step as f32, radius);
        open.iter_mut().zip(own).for_each(|(open, own)| *open += own);
    }
    open.iter_mut().for_each(|open| *open = open.clamp(0.35, 1.15));
    open
}

/// How far each sample stands above the mean of those within `radius`, as about a slope.
pub fn prominence(
    heights: &[f32],
    [width, height]: [usize; 2],
    step: f32,
    radius: usize,
) -> Vec<f32> {
    let (mut above, mut across) = (Vec::with_capacity(heights.len()), vec![0.0; heights.len()]);
    blur_rows(heights, width, radius, &mut across);
    // Each column's sum over the rows of `window`.
    let (mut sums, mut window) = (vec![0.0; width], 0..0);
    let (line, scale) =
        (|row: usize| &across[row * width..][..width], 1.1 / (radius as f32 * step));
    for (row, heights) in heights.chunks_exact(width).enumerate() {
        let next = around(row, radius, height);
        for (rows, sign) in [(window.end..next.end, 1.0), (window.start..next.start, -1.0)] {
            rows.for_each(|row| {
                sums.iter_mut().zip(line(row)).for_each(|(sum, &own)| *sum += sign * f64::from(own))
            });
        }
        window = next;
        let share = 1.0 / window.len() as f64;
        above.extend(
            heights.iter().zip(&sums).map(|(height, sum)| (height - (sum * share) as f32) * scale),
        );
    }
    above
}

/// What a mean is taken over, among `count`. It narrows at the ends, so that a slope stays a slope.
fn around(at: usize, radius: usize, count: usize) -> Range<usize> {
    let reach = radius.min(at).min(count - 1 - at);
    at - reach..at + reach + 1
}

fn blur_rows(values: &[f32], width: usize, radius: usize, out: &mut [f32]) {
    let mut sums = vec![0.0; width + 1];
    for (line, out) in values.chunks_exact(width).zip(out.chunks_exact_mut(width)) {
        let mut total = 0.0;
        for (sum, &value) in sums[1..].iter_mut().zip(line) {
            total += f64::from(value);
            *sum = total;
        }
        for (column, out) in out.iter_mut().enumerate() {
            let window = around(column, radius, width);
            *out =
                ((sums[window.end] - sums[window.start]) / f64::from(window.len() as u32)) as f32;
        }
    }
}

/// How much of a sun in the north-west each sample sees. `rise` is the tangent of its elevation.
///
/// With `is_limited`, only ground within `SHADOW_REACH` casts a shadow on a sample.
pub fn sunlit(patch: &Patch, rise: f32, is_limited: bool) -> Vec<f32> {
    let (width, fall) = (patch.size[0], rise * patch.step as f32 * std::f32::consts::SQRT_2);
    let mut shadow_tops = patch.heights.clone();
    let (mut above, rows) = (vec![0.0; width], patch.size[1]);
    let mut cast = |row: usize, jump: usize| {
        above.copy_from_slice(&shadow_tops[(row - jump) * width..][..width]);
        for (top, from) in shadow_tops[row * width..][..width].iter_mut().skip(jump).zip(&above) {
            *top = top.max(from - jump as f32 * fall);
        }
    };
    if is_limited {
        // Each pass doubles the reach. It runs towards the sun, to read only the pass before.
        for jump in (0..SHADOW_REACH.ilog2()).map(|pass| 1 << pass) {
            (jump..rows).rev().for_each(|row| cast(row, jump));
        }
    } else {
        (1..rows).for_each(|row| cast(row, 1));
    }
    shadow_tops
        .into_iter()
        .zip(&patch.heights)
        .map(|(top, height)| 1.0 - smooth_step(0.0, 2.0 * fall, top - height))
        .collect()
}
