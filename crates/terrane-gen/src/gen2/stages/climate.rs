//! Temperature and moisture: broad belts, cooled by height and by facing north.

use terrane_base::jobs::vectorised;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};
use terrane_recipe::Land;

use crate::kernels::ramp::{greater, unit};
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// The mean temperature at the sea.
const MILD: f32 = 0.7;
/// How much colder a slope of 45° is if it faces north.
const SHADE: f32 = 0.045;

pub(in crate::gen2) struct Climate {
    warmth: Noise,
    moisture: Noise,
    /// The height from which it cools, and by how much in a metre.
    base: f32,
    cooling: f32,
}

impl Climate {
    /// `scale` is how many times taller the land is than the recipe's `cooling` supposes.
    pub fn new(setup: &Setup, land: &Land, base: f32, scale: f64) -> Self {
        let (map, seed) = (&setup.inputs.recipe.biome_map, setup.seed.named("climate"));
        let wavelength = map.climate_size.unwrap_or(5.0 * map.size) * land.scale / setup.spacing();
        let noise = |name: &str, amplitude: f64, octaves: u32| {
            let spectrum = Spectrum { wavelength, amplitude, octaves, lacunarity: 2.7, gain: 0.45 };
            Noise::new(seed.named(name), NoiseKind::Perlin, Fractal::Fbm, spectrum)
        };
        Self {
            warmth: noise("warmth", land.climate, 2),
            moisture: noise("moisture", 0.45, 3),
            base,
            cooling: (map.cooling / (1000.0 * scale)) as f32,
        }
    }
}

impl Stage for Climate {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [_, _, _, _, warmth, moisture, ..], .. } = samples;
        let [warmth, moisture] = [warmth, moisture].map(|plane| plane.sized(grid.len()));
        self.warmth.fill(simd, grid, &mut scratch.noise, warmth);
        self.moisture.fill(simd, grid, &mut scratch.noise, moisture);
        scratch.with(|spline: &mut Spline, _| {
            let inputs = heights.iter().zip(&*spline.gradient[1]);
            vectorised!(simd, {
                for ((warmth, moisture), (height, southward)) in
                    warmth.iter_mut().zip(moisture).zip(inputs)
                {
                    let cooled =
                        self.cooling * greater(height - self.base, 0.0) + SHADE * southward;
                    (*warmth, *moisture) = (unit(MILD + *warmth - cooled), unit(0.5 + *moisture));
                }
            });
        });
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before
    }
}
