//! Sand dunes: waves across the wind, with a long back and a slip face. They end where a wave forks.

use terrane_base::Result;
use terrane_base::grid::Plane;
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum, StripeScratch, Stripes};

use super::strengths::Strengths;
use crate::kernels::ramp::{greater, smooth, unit, whole};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// Crests across a cell of the stripes: about how far one runs before it forks.
const CRESTS_PER_CELL: f64 = 2.1;
/// The share of a wavelength that lies upwind of the crest.
const BACK: f32 = 0.72;

struct Dunes {
    strengths: Strengths,
    height: f32,
    stripes: Stripes,
    turns: [f32; 2],
    /// Moves the crests along the wind, in wavelengths.
    bends: Noise,
    /// Makes them taller in some parts than in others.
    supply: Noise,
    /// The lowest and highest ground that they lie on, and one over the height of their fade.
    ground: [f32; 3],
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let (all, seed) = (setup.inputs.recipe.dunes.iter().zip(0..), setup.seed.named("dunes"));
    setup.add(Vec::from_iter(all.map(|(own, at)| Dunes::new(own, seed.with(at), setup))))
}

impl Stage for Dunes {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        scratch.with(
            |(stripes, strengths): &mut (StripeScratch, Plane), Scratch { noise, planes, .. }| {
                let Some(strengths) = self.strengths.weigh(simd, samples, strengths) else {
                    return;
                };
                let Samples { heights, channels: [_, sediment, ..], .. } = samples;
                let [cosines, sines, supply] =
                    planes.each_mut().map(|plane| plane.sized(grid.len()));
                self.bends.fill(simd, grid, noise, cosines);
                self.stripes.fill(simd, grid, self.turns, stripes, [cosines, sines]);
                self.supply.fill(simd, grid, noise, supply);
                vectorised!(
                    simd,
                    self.heap([cosines, sines, supply], strengths, heights, sediment)
                );
            },
        );
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        [low, high + 1.01 * f64::from(self.height)]
    }

    fn uses_channels(&self) -> bool {
        true
    }
}

impl Dunes {
    fn new(settings: &terrane_recipe::Dunes, seed: Seed, setup: &Setup) -> Self {
        let wavelength = settings.wavelength / setup.spacing();
        let (east, north) = libm::sincos(settings.wind.to_radians());
        let bends = Spectrum {
            wavelength: 1.25 * wavelength,
            amplitude: 0.55 * settings.wander,
            octaves: 3,
            lacunarity: 2.3,
            gain: 0.25,
        };
        let supply =
            Spectrum { wavelength: 6.0 * wavelength, amplitude: 0.55, octaves: 2, ..bends };
        let [low, high] = settings.heights.unwrap_or([-1e6, 1e6]);
        let fade = (0.4 * settings.height).max(0.01);
        Self {
            strengths: Strengths::new(setup.biomes, |biome| biome.dunes),
            height: settings.height as f32,
            stripes: Stripes::new(seed, CRESTS_PER_CELL * wavelength),
            turns: [east, -north].map(|part| (part * CRESTS_PER_CELL) as f32),
            bends: Noise::new(seed.named("bends"), NoiseKind::Simplex, Fractal::Fbm, bends),
            supply: Noise::new(seed.named("supply"), NoiseKind::Perlin, Fractal::Fbm, supply),
            ground: [low, high, 1.0 / fade].map(|value| value as f32),
        }
    }

    #[inline(always)]
    fn heap(
        &self,
        [cosines, sines, supply]: [&[f32]; 3],
        strengths: &[f32],
        heights: &mut [f32],
        sediment: &mut [f32],
    ) {
        let ([low, high, rate], waves) =
            (self.ground, cosines.iter().zip(sines).zip(supply.iter().zip(strengths)));
        for ((height, sediment), ((&cosine, &sine), (supply, strength))) in
            heights.iter_mut().zip(sediment).zip(waves)
        {
            let turn = angle(cosine, sine);
            let phase = turn - whole(turn - 0.5);
            let (back, face) = (phase * (1.0 / BACK), (1.0 - phase) * (1.0 / (1.0 - BACK)));
            // Both sides start level at their foot, and still rise where they meet.
            let profile = if phase < BACK {
                back * back * (2.45 - 1.45 * back)
            } else {
                1.2 * face * face / (face + 0.2)
            };
            let square = cosine * cosine + sine * sine;
            let size = 1.15 * square / (square + 0.2) * smooth(0.72 + supply);
            let sand = strength * smooth((*height - low) * rate) * smooth((high - *height) * rate);
            *height += self.height * sand * (0.3 + (profile - 0.3) * unit(size));
            *sediment = greater(*sediment, unit(3.0 * sand));
        }
    }
}

/// The angle of a vector in turns, from -0.5 to 0.5, to a thousandth of a turn.
#[inline(always)]
fn angle(x: f32, y: f32) -> f32 {
    let ratio = (y.abs() - x.abs()) / (y.abs() + x.abs() + 1e-12);
    let quadrant = 0.125 + ratio * (0.125 + 0.0435 * (1.0 - ratio.abs()));
    let half = if x < 0.0 { 0.5 - quadrant } else { quadrant };
    if y < 0.0 { -half } else { half }
}
