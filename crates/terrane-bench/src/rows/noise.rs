//! Eight octaves of Perlin fBm, with one cell of the first to 512 samples.
//!
//! The last octave has four samples to a cell, so `quick-noise` computes all eight.

use anyhow::Result;
use quick_noise::simd::{SimdSliceIterExt, dispatch_simd};
use quick_noise::{BatchNoise, Fbm, Grid, Perlin};
use terrane::internals::NoiseSquare;

use super::{Outcome, Setup};
use crate::timing::{Times, compare};

const WAVELENGTH: f32 = 512.0;
const OCTAVES: usize = 8;

#[dispatch_simd(A)]
fn peer_grid(side: usize, corner: [i32; 2], out: &mut [f32]) {
    let grid = Grid::<2, A>::new(side, side).sample_position(corner[0].into(), corner[1].into());
    grid.builder::<Fbm, Perlin>().octaves(OCTAVES).frequency(1.0 / WAVELENGTH).fill(out);
}

#[dispatch_simd(A)]
fn peer_points(xs: &[f32], zs: &[f32], out: &mut [f32]) {
    BatchNoise::<2, Fbm, Perlin>::builder(xs.simd_iter::<A>(), zs.simd_iter::<A>())
        .octaves(OCTAVES)
        .frequency(1.0 / WAVELENGTH)
        .fill(out);
}

pub fn grid(setup: &Setup) -> Result<Outcome> {
    let runtime = setup.runtime(1)?;
    let [small, large]: [Times; 2] = [65, 513].map(|side| {
        let mut ours = NoiseSquare::new(&runtime, side, WAVELENGTH.into(), OCTAVES as u32);
        let mut out = vec![0.0; side * side];
        let corner =
            |run: usize| [run % 32, run / 32 % 32].map(|chunk| (chunk * (side - 1)) as i32);
        compare(
            |run| ours.fill(corner(run).map(i64::from), None)[side],
            |run| peer_grid(side, corner(run), std::hint::black_box(&mut out)),
        )
    });
    let details = vec![
        ("speedup_65", small.speedup()),
        ("speedup_513", large.speedup()),
        ("ns_per_sample_65", small.ours * 1e9 / (65.0 * 65.0)),
        ("ns_per_sample_513", large.ours * 1e9 / (513.0 * 513.0)),
    ];
    Ok(Outcome { times: if small.speedup() < large.speedup() { small } else { large }, details })
}

/// The 69² samples of a chunk and its apron, each pushed up to about 100 samples away by other noise. Both sides
/// are given the points; only the eight octaves are timed.
pub fn points(setup: &Setup) -> Result<Outcome> {
    const SIDE: usize = 69;
    let runtime = setup.runtime(1)?;
    let mut warp = NoiseSquare::new(&runtime, SIDE, 90.0, 3);
    let shifts: [Vec<f32>; 2] = [[0, 0], [5000, 0]]
        .map(|corner| warp.fill(corner, None).iter().map(|v| v * 100.0).collect());
    let [xs, zs]: [Vec<f32>; 2] = [0, 1].map(|axis| {
        let samples = (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE]);
        samples
            .map(|sample| sample[axis] as f32 + shifts[axis][sample[1] * warp.pitch() + sample[0]])
            .collect()
    });
    let mut ours = NoiseSquare::new(&runtime, SIDE, WAVELENGTH.into(), OCTAVES as u32);
    let mut out = vec![0.0; SIDE * SIDE];
    let times = compare(
        |_| ours.fill([0, 0], Some([&shifts[0], &shifts[1]]))[SIDE],
        |_| peer_points(&xs, &zs, std::hint::black_box(&mut out)),
    );
    Ok(Outcome { times, details: vec![("ns_per_sample", times.ours * 1e9 / (SIDE * SIDE) as f64)] })
}
