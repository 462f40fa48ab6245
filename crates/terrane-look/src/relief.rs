//! Light that depends on the ground around a sample: hollows, and long shadows.

use terrane_world::ground::Patch;

use crate::light::smooth_step;

/// In samples: the sizes of the hollows that are shaded, in rising order.
pub const OPENNESS_RADII: [usize; 3] = [2, 8, 32];
/// In samples along the diagonal: the length of a shadow that is limited. A power of two.
pub const SHADOW_REACH: usize = 128;

/// How much sky each sample sees: 1 on a plain, less in hollows, a little more on crests.
pub fn openness(patch: &Patch) -> Vec<f32> {
    let mut open = vec![1.0; patch.heights.len()];
    for radius in OPENNESS_RADII {
        let around =
            blur(&blur(&patch.heights, patch.size, radius), [patch.size[1], patch.size[0]], radius);
        for ((open, around), height) in open.iter_mut().zip(around).zip(&patch.heights) {
            *open += 1.1 * (height - around) / (radius as f32 * patch.step as f32);
        }
    }
    open.into_iter().map(|open: f32| open.clamp(0.35, 1.15)).collect()
}

/// The mean along rows, narrowing at their ends so that a slope stays a slope. Transposes.
fn blur(values: &[f32], [width, height]: [usize; 2], radius: usize) -> Vec<f32> {
    let (mut out, mut sums) = (vec![0.0; values.len()], vec![0.0; width + 1]);
    for (row, line) in values.chunks_exact(width).enumerate() {
        for (column, &value) in line.iter().enumerate() {
            sums[column + 1] = sums[column] + f64::from(value);
        }
        for column in 0..width {
            let reach = radius.min(column).min(width - 1 - column);
            let sum = sums[column + reach + 1] - sums[column - reach];
            out[column * height + row] = (sum / (2 * reach + 1) as f64) as f32;
        }
    }
    out
}

/// How much of a sun in the north-west each sample sees. `rise` is the tangent of its elevation.
///
/// With `is_limited`, only ground within `SHADOW_REACH` casts a shadow on a sample.
pub fn sunlit(patch: &Patch, rise: f32, is_limited: bool) -> Vec<f32> {
    let (width, fall) = (patch.size[0], rise * patch.step as f32 * std::f32::consts::SQRT_2);
    let mut shadow_tops = patch.heights.clone();
    let shaded_from = |jump: usize| {
        (jump * (width + 1)..patch.heights.len()).filter(move |at| at % width >= jump)
    };
    let mut cast = |at: usize, jump: usize| {
        let cast = shadow_tops[at - jump * (width + 1)] - jump as f32 * fall;
        shadow_tops[at] = shadow_tops[at].max(cast);
    };
    if is_limited {
        // Each pass doubles the reach. It runs towards the sun, to read only the pass before.
        for jump in (0..SHADOW_REACH.ilog2()).map(|pass| 1 << pass) {
            shaded_from(jump).rev().for_each(|at| cast(at, jump));
        }
    } else {
        shaded_from(1).for_each(|at| cast(at, 1));
    }
    shadow_tops
        .iter()
        .zip(&patch.heights)
        .map(|(top, height)| 1.0 - smooth_step(0.0, 2.0 * fall, top - height))
        .collect()
}
