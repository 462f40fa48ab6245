//! Land and sea, from one broad noise.

use terrane_base::Result;
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum, Warp};

use crate::kernels::ramp::{bell_threshold, greater, lesser, smooth};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// Of the noise.
const DEVIATION: f64 = 0.45;
/// Land rises by this share of the sea's depth, even where it has no relief.
const RISE: f32 = 0.15;

struct Continents {
    noise: Noise,
    /// The noise at the shore, and one over how much more it is where the relief is whole.
    shore: f32,
    rate: f32,
    sea: f32,
    depth: f32,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let (sea, seed, spacing) =
        (setup.sea_level().unwrap_or(0.0), setup.seed.named("continents"), setup.spacing());
    setup.add(
        setup.inputs.recipe.continents.iter().map(|own| Continents::new(own, sea, seed, spacing)),
    )
}

impl Stage for Continents {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let values = scratch.planes[0].sized(grid.len());
        self.noise.fill(simd, grid, &mut scratch.noise, values);
        vectorised!(simd, self.sink(values, &mut samples.heights));
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        let (sea, depth) = (f64::from(self.sea), f64::from(self.depth));
        [low.min(sea - depth), high.max(sea) + f64::from(RISE) * depth]
    }
}

impl Continents {
    fn new(settings: &terrane_recipe::Continents, sea: f64, seed: Seed, spacing: f64) -> Self {
        let wavelength = settings.size / spacing;
        let spectrum =
            Spectrum { wavelength, amplitude: 1.0, octaves: 6, lacunarity: 2.1, gain: 0.45 };
        let warp = Warp::new(seed.named("warp"), Spectrum::for_warp(wavelength, 0.22 * wavelength));
        Self {
            noise: Noise::new(seed, NoiseKind::Perlin, Fractal::Fbm, spectrum).warped(warp),
            shore: (DEVIATION * bell_threshold(settings.land)) as f32,
            rate: (settings.size / (1.6 * settings.coast.unwrap_or(settings.size / 3.0))) as f32,
            sea: sea as f32,
            depth: settings.depth as f32,
        }
    }

    #[inline(always)]
    fn sink(&self, values: &[f32], heights: &mut [f32]) {
        for (height, value) in heights.iter_mut().zip(values) {
            let inland = (value - self.shore) * self.rate;
            let (out, up) = (lesser(inland, 0.0), greater(inland, 0.0));
            let floor = out * (RISE - 2.0 * out) / (1.0 + out * (2.0 * out - RISE));
            let base = self.sea + self.depth * (floor + RISE * up / (1.0 + up));
            *height = base + (*height - self.sea) * smooth(inland);
        }
    }
}
