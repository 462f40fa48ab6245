//! Beds of rock. Each weathers into a slope of scree, a cliff above it, and a bench on top.

use terrane_base::Result;
use terrane_base::jobs::vectorised;
use terrane_base::noise::{Fractal, Noise, NoiseKind, ROUNDER, Spectrum};

use super::strengths::Strengths;
use crate::kernels::ramp::{mix, smooth, unit, whole};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// The shares of a bed's rise that its bench, its scree and its cliff take.
const RISES: [f32; 3] = [0.14, 0.32, 0.54];
/// The share of a bed's run that its cliff takes.
const CLIFF_RUN: f32 = 0.11;

struct Terraces {
    strengths: Strengths,
    step: f32,
    strength: f32,
    variety: f32,
    /// The numbers of the lowest bed and of the highest.
    beds: [f32; 2],
    seed: u32,
    /// Lifts and drops the beds, and frays their edges, in beds.
    folds: Noise,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    setup.add(setup.inputs.recipe.terraces.as_ref().map(|own| Terraces::new(own, setup)))
}

impl Stage for Terraces {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Scratch { noise, planes: [folds, strengths, _], .. } = scratch;
        let Some(strengths) = self.strengths.weigh(simd, samples, strengths) else { return };
        let (folds, Samples { heights, channels: [_, sediment, ..], .. }) =
            (folds.sized(grid.len()), samples);
        self.folds.fill(simd, grid, noise, folds);
        vectorised!(simd, self.weather(folds, strengths, heights, sediment));
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        [low - f64::from(self.step), high + f64::from(self.step)]
    }

    fn uses_channels(&self) -> bool {
        true
    }
}

impl Terraces {
    fn new(settings: &terrane_recipe::Terraces, setup: &Setup) -> Self {
        let (seed, spacing) = (setup.seed.named("terraces"), setup.spacing());
        let folds = Spectrum {
            wavelength: 14.0 * settings.step / spacing,
            amplitude: 0.16 * settings.variety,
            octaves: 6,
            lacunarity: 2.4,
            gain: 0.58,
        };
        let [low, high] = settings.heights.unwrap_or([-1e9, 1e9]).map(|end| end / settings.step);
        Self {
            strengths: Strengths::new(setup.biomes, |biome| biome.terraces),
            step: settings.step as f32,
            strength: settings.strength as f32,
            variety: settings.variety as f32,
            beds: [low.round() as f32, high.round() as f32 - 1.0],
            seed: seed.0 as u32,
            folds: Noise::new(seed, NoiseKind::Perlin, Fractal::Fbm, folds),
        }
    }

    #[inline(always)]
    fn weather(&self, folds: &[f32], strengths: &[f32], heights: &mut [f32], sediment: &mut [f32]) {
        let (per_metre, inputs) = (1.0 / self.step, folds.iter().zip(strengths));
        for ((height, sediment), (fold, strength)) in heights.iter_mut().zip(sediment).zip(inputs) {
            let place = *height * per_metre + fold;
            let bed = whole(place - 0.5);
            let hash = ((bed + ROUNDER).to_bits() ^ self.seed).wrapping_mul(0x9E37_79B1);
            let hash = (hash ^ hash >> 15).wrapping_mul(0x7A64_6E4D);
            let draw = |shift: u32| (hash >> shift & 255) as i32 as f32 * (self.variety / 255.0);
            let (foot, softness) = (0.62 - 0.42 * draw(24), draw(16));
            let is_bed = unit(bed - self.beds[0] + 1.0) * unit(self.beds[1] - bed + 1.0);
            let hardness = strength * self.strength * is_bed * (1.0 - 0.8 * softness * softness);
            let up = place - bed;
            let (scree, cliff) = (unit(up / foot), smooth((up - foot) * (1.0 / CLIFF_RUN)));
            let profile = RISES[0] * up + RISES[1] * scree * scree + RISES[2] * cliff;
            *height += (profile - up) * hardness * self.step;
            let loose = 1.0 - unit(6.0 * cliff);
            *sediment =
                mix(*sediment, loose, hardness * unit(3.0 * scree) * smooth(4.0 - 4.0 * up));
        }
    }
}
