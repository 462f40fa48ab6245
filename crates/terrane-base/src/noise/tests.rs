use fearless_simd::Level;
use proptest::prelude::*;

use super::hash::{self, Seed};
use super::phase::{Octave, fixed_step};
use super::{Fractal, Noise, NoiseKind, NoiseScratch, Spectrum, Warp};
use crate::grid::{Axes, Rect};
use crate::jobs::{Simd, lanes};

const KINDS: [NoiseKind; 2] = [NoiseKind::Perlin, NoiseKind::Simplex];

fn spectrum(wavelength: f64, octaves: u32) -> Spectrum {
    Spectrum { wavelength, amplitude: 1.0, octaves, lacunarity: 2.0, gain: 0.5 }
}

fn octave(seed: u64, kind: NoiseKind, wavelength: f64) -> Noise {
    Noise::new(Seed(seed), kind, Fractal::Fbm, spectrum(wavelength, 1))
}

/// `side` × `side` samples without padding, all moved by `shift` if it is given.
fn square(
    noise: &Noise,
    simd: Level,
    first: [i64; 2],
    stride: i64,
    side: usize,
    shift: Option<[f32; 2]>,
) -> Vec<f32> {
    let mut axes = Axes::default();
    axes.lay_out(first, stride, [side; 2], &Rect::ENDLESS, lanes(simd));
    let (grid, scratch) = (axes.grid(), &mut NoiseScratch::default());
    let mut out = vec![0.0; grid.len()];
    match shift.map(|shift| shift.map(|part| vec![part; grid.len()])) {
        Some([x, z]) => noise.fill_shifted(simd, grid, [&x, &z], scratch, &mut out),
        None => noise.fill(simd, grid, scratch, &mut out),
    }
    out.chunks(grid.pitch()).flat_map(|row| &row[..side]).copied().collect()
}

fn plain(noise: &Noise, first: [i64; 2], side: usize) -> Vec<f64> {
    square(noise, Level::new(), first, 1, side, None).into_iter().map(f64::from).collect()
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn gradient(x: u32, z: u32) -> [f64; 2] {
    let hash = hash::line(x, 0).wrapping_mul(hash::line(z, 1)) as i32;
    [hash, hash << 8].map(|part| f64::from(part) / 2_147_483_648.0)
}

/// Perlin noise as textbooks give it, in doubles.
fn textbook_perlin(octave: &Octave, sample: [i64; 2], shift: [f32; 2]) -> f64 {
    let [(x, fx), (z, fz)] = [0, 1].map(|axis| {
        let phase = (sample[axis] as u64)
            .wrapping_mul(fixed_step(octave.frequency))
            .wrapping_add(octave.offset[axis]);
        let within =
            f64::from(phase as u32) / 4_294_967_296.0 + f64::from(shift[axis]) * octave.frequency;
        (((phase >> 32) as u32).wrapping_add_signed(within.floor() as i32), within - within.floor())
    });
    let dot = |i: u32, j: u32| {
        let [gx, gz] = gradient(x.wrapping_add(i), z.wrapping_add(j));
        gx * (fx - f64::from(i)) + gz * (fz - f64::from(j))
    };
    let ease = |a: f64, b: f64, t: f64| a + (b - a) * t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    2.0 * ease(ease(dot(0, 0), dot(1, 0), fx), ease(dot(0, 1), dot(1, 1), fx), fz)
}

fn anywhere() -> impl Strategy<Value = [i64; 2]> {
    prop::array::uniform2(prop_oneof![-200..200_i64, -1_000_000_000_000..1_000_000_000_000_i64])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn perlin_matches_the_textbook(seed: u64, first in anywhere(), wavelength in 1.5..900.0, shift in prop::array::uniform2(-40.0..40.0_f32)) {
        let noise = octave(seed, NoiseKind::Perlin, wavelength);
        let twin = Octave::new(Seed(seed).with(0), 1.0 / wavelength, 1.0);
        for shift in [None, Some(shift)] {
            for (at, value) in square(&noise, Level::new(), first, 3, 20, shift).into_iter().enumerate() {
                let sample = [first[0] + 3 * (at as i64 % 20), first[1] + 3 * (at as i64 / 20)];
                prop_assert!((f64::from(value) - textbook_perlin(&twin, sample, shift.unwrap_or_default())).abs() < 5e-5);
            }
        }
    }

    #[test]
    fn grid_point_and_shifted_paths_share_their_bits(seed: u64, first in anywhere(), stride in 1..300_i64, side in 1..160_usize, kind in 0..2_usize) {
        let noise = Noise::new(Seed(seed), KINDS[kind], Fractal::Fbm, spectrum(333.0, 6));
        let grid = square(&noise, Level::new(), first, stride, side, None);
        prop_assert_eq!(bits(&grid), bits(&square(&noise, Level::new(), first, stride, side, Some([0.0; 2]))));
        for at in (0..grid.len()).step_by(397) {
            let sample = [first[0] + stride * (at % side) as i64, first[1] + stride * (at / side) as i64];
            prop_assert_eq!(grid[at].to_bits(), square(&noise, Level::new(), sample, 1, 1, None)[0].to_bits());
        }
    }

    #[test]
    fn every_simd_level_gives_the_same_bits(seed: u64, first in anywhere(), stride in 1..40_i64, kind in 0..2_usize, fractal in 0..3_usize, warped: bool) {
        let fractal = [Fractal::Fbm, Fractal::Ridged, Fractal::Billow][fractal];
        let mut noise = Noise::new(Seed(seed), KINDS[kind], fractal, spectrum(90.0, 5));
        if warped {
            noise = noise.warped(Warp::new(Seed(seed), Spectrum::for_warp(70.0, 50.0)));
        }
        let scalar = bits(&square(&noise, Level::fallback(), first, stride, 37, None));
        for simd in Simd::available() {
            prop_assert_eq!(&scalar, &bits(&square(&noise, simd.level().unwrap(), first, stride, 37, None)), "{}", simd);
        }
    }
}

#[test]
fn noise_neither_decays_nor_coarsens_far_out() {
    for kind in KINDS {
        for first in [[0, 0], [1_000_000_000, -1_000_000_000], [-1 << 40, 1 << 40]] {
            let values = plain(&octave(5, kind, 9.3), first, 400);
            let spread = (values.iter().map(|v| v * v).sum::<f64>() / values.len() as f64).sqrt();
            assert!((0.33..0.45).contains(&spread), "{kind:?} at {first:?}: {spread}");
            let within =
                values.iter().filter(|v| v.abs() <= 1.0).count() as f64 / values.len() as f64;
            assert!(within > 0.98, "{kind:?}: {within}");
            let smooth = plain(&octave(5, kind, 500.0), first, 100);
            assert!(
                smooth
                    .chunks(100)
                    .flat_map(|row| row.windows(3))
                    .all(|v| (v[0] - 2.0 * v[1] + v[2]).abs() < 3e-4)
            );
        }
    }
}

#[test]
fn a_shifted_simplex_is_the_same_noise_elsewhere() {
    let noise = octave(3, NoiseKind::Simplex, 17.0);
    let shifted = square(&noise, Level::new(), [100, -50], 1, 40, Some([7.0, -12.0]));
    for (shifted, moved) in shifted.into_iter().zip(plain(&noise, [107, -62], 40)) {
        assert!((f64::from(shifted) - moved).abs() < 1e-4);
    }
}

const SIDE: u32 = 256;
/// Beside lines 0 and 2^31, whose hashes have almost no bits set. They are two in four billion.
const ORIGINS: [[u32; 2]; 3] = [[9, 1], [0xFFFF_FE00, 0x7FFF_FE00], [0x1234_5678, 0x9ABC_DEF0]];

fn gradients(origin: [u32; 2]) -> Vec<[f64; 2]> {
    (0..SIDE * SIDE)
        .map(|at| gradient(origin[0].wrapping_add(at % SIDE), origin[1].wrapping_add(at / SIDE)))
        .collect()
}

/// Stripes and repeats would show as a gradient that predicts another at some offset.
#[test]
fn gradients_are_uncorrelated_at_every_offset() {
    let near =
        (0..=6).flat_map(|z| (-6..=6).map(move |x| [x, z])).filter(|&offset| offset != [0, 0]);
    let far = (7..=128).flat_map(|step| [[step, 0], [0, step], [step, step]]);
    for origin in ORIGINS {
        let here = gradients(origin);
        for offset in near.clone().chain(far.clone()) {
            let there =
                gradients([0, 1].map(|axis| origin[axis].wrapping_add_signed(offset[axis])));
            for [a, b] in [[0, 0], [0, 1], [1, 1]] {
                let sum: f64 =
                    here.iter().zip(&there).map(|(here, there)| here[a] * there[b]).sum();
                let deviations = sum * 3.0 / f64::from(SIDE);
                assert!(deviations.abs() < 5.0, "{origin:?} + {offset:?}: {deviations}");
            }
        }
    }
}

#[test]
fn gradients_fill_their_square_evenly_and_no_line_stands_out() {
    for origin in ORIGINS {
        let (gradients, mut counts) = (gradients(origin), [0.0; 256]);
        for gradient in &gradients {
            let [x, z] = gradient.map(|part| (part * 8.0 + 8.0) as usize);
            counts[z * 16 + x] += 1.0;
        }
        let chi_square: f64 =
            counts.iter().map(|count| (count - 256.0) * (count - 256.0) / 256.0).sum();
        assert!(chi_square < 360.0, "255 degrees of freedom: {chi_square}");
        for (line, part, step) in (0..SIDE as usize)
            .flat_map(|line| [(line, 0, 1), (line, 1, 1), (line, 0, 256), (line, 1, 256)])
        {
            let along =
                || gradients[line * (257 - step)..].iter().step_by(step).take(256).map(|g| g[part]);
            let energy = along().map(|v| v * v).sum::<f64>() * 3.0 / 256.0;
            let streak =
                along().zip(along().skip(1)).map(|(a, b)| a * b).sum::<f64>() * 3.0 / 256.0;
            assert!(
                (0.7..1.3).contains(&energy) && streak.abs() < 0.35,
                "line {line}: {energy}, {streak}"
            );
        }
    }
}

/// Perlin's square cells favour diagonal slopes by 12% even with ideal gradients. The hash must add
/// nothing to that, and must treat the four quarters of the compass alike.
#[test]
fn slopes_favour_no_axis() {
    for (kind, tolerance) in [(NoiseKind::Perlin, 0.14), (NoiseKind::Simplex, 0.11)] {
        let (values, mut sectors) = (plain(&octave(9, kind, 12.7), [0, 0], 1000), [0.0; 16]);
        for at in (1000..values.len() - 1000).filter(|at| (1..999).contains(&(at % 1000))) {
            let (x, z) = (values[at + 1] - values[at - 1], values[at + 1000] - values[at - 1000]);
            sectors[(libm::atan2(z, x) * 8.0 / std::f64::consts::PI + 16.5) as usize % 16] += 1.0;
        }
        let mean = sectors.iter().sum::<f64>() / 16.0;
        let shares = sectors.map(|count| count / mean);
        assert!(shares.iter().all(|share| (share - 1.0).abs() < tolerance), "{kind:?}: {shares:?}");
        let quarters =
            [0, 4, 8, 12].map(|axis| (14..=17).map(|i| shares[(axis + i) % 16]).sum::<f64>() / 4.0);
        assert!(quarters.iter().all(|share| (share - 1.0).abs() < 0.04), "{kind:?}: {quarters:?}");
    }
}
