//! Planes of a plan: a value for each node, padded so that a run of them may start at any.

use fearless_simd::Level;
use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::lanes;
use terrane_base::noise::{Noise, NoiseScratch};

/// Values that are worked on together. It is a whole number of vectors at every SIMD level.
pub(crate) const RUN: usize = 16;

/// A function of `len` values of some planes, in a form that vectorises however many there are.
#[inline(always)]
pub(crate) fn map<const INPUTS: usize, const OUTPUTS: usize>(
    len: usize,
    inputs: [&[f32]; INPUTS],
    work: impl Fn([f32; INPUTS]) -> [f32; OUTPUTS],
) -> [Vec<f32>; OUTPUTS] {
    let mut outputs = [(); OUTPUTS].map(|()| Vec::with_capacity(len + 2 * RUN));
    for start in (0..len).step_by(RUN) {
        // Copies, which the compiler knows not to overlap.
        let (mut given, mut results) = ([[0.0; RUN]; INPUTS], [[0.0; RUN]; OUTPUTS]);
        for which in 0..INPUTS {
            given[which].copy_from_slice(&inputs[which][start..start + RUN]);
        }
        for at in 0..RUN {
            let mut values = [0.0; INPUTS];
            for which in 0..INPUTS {
                values[which] = given[which][at];
            }
            let result = work(values);
            for which in 0..OUTPUTS {
                results[which][at] = result[which];
            }
        }
        for which in 0..OUTPUTS {
            outputs[which].extend_from_slice(&results[which]);
        }
    }
    outputs.iter_mut().for_each(|plane| plane.extend([0.0; RUN]));
    outputs
}

/// The values, followed by enough padding for `map`.
pub(crate) fn padded(values: impl Iterator<Item = f32>) -> Vec<f32> {
    values.chain([0.0; 2 * RUN]).collect()
}

/// A noise on a square of samples, row by row and padded.
pub(crate) fn square(
    noise: &Noise,
    simd: Level,
    first: [i64; 2],
    stride: i64,
    side: usize,
) -> Vec<f32> {
    let mut axes = Axes::default();
    axes.lay_out(first, stride, [side; 2], &Rect::ENDLESS, lanes(simd));
    let (grid, mut values) = (axes.grid(), vec![0.0; axes.grid().len() + 2 * RUN]);
    noise.fill(simd, grid, &mut NoiseScratch::default(), &mut values[..grid.len()]);
    for row in 1..side {
        values.copy_within(row * grid.pitch()..row * grid.pitch() + side, row * side);
    }
    values
}

#[inline(always)]
pub(crate) fn run(plane: &mut [f32], start: usize) -> &mut [f32; RUN] {
    plane[start..].first_chunk_mut().expect("planes are padded")
}
