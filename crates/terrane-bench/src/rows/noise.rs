//! Eight octaves of Perlin fBm, on a grid and at points.

use anyhow::Result;
use terrane::internals::NoiseSquare;

use super::{Outcome, Setup};
use crate::peers::against_quick_noise;
use crate::peers::quick_noise::{OCTAVES, WAVELENGTH, corner};

pub fn grid(setup: &Setup) -> Result<Outcome> {
    let runtime = setup.runtime(1)?;
    let square = |side: usize| {
        let mut ours = NoiseSquare::new(&runtime, side, WAVELENGTH.into(), OCTAVES as u32);
        let fill = |run| ours.fill(corner(run, side).map(i64::from), None)[side];
        against_quick_noise(fill, "grid", &[side as f32])
    };
    let (small, large) = (square(65)?, square(513)?);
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
    let fill = |_| ours.fill([0, 0], Some([&shifts[0], &shifts[1]]))[SIDE];
    let times = against_quick_noise(fill, "points", &[xs, zs].concat())?;
    Ok(Outcome { times, details: vec![("ns_per_sample", times.ours * 1e9 / (SIDE * SIDE) as f64)] })
}
