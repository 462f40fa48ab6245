//! Land and sea, from one broad noise.

use fearless_simd::Level;
use terrane_base::grid::{Grid, Plane};
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, NoiseScratch, Spectrum, Warp};

use crate::field::ramp::{bell_threshold, greater, lesser, smooth};

/// Of the noise.
const DEVIATION: f64 = 0.45;
/// Land rises by this share of the sea's depth, even where it has no relief.
const RISE: f32 = 0.15;

pub(in crate::field) struct Continents {
    noise: Noise,
    /// The noise at the shore, and one over how much more it is where the relief is whole.
    shore: f32,
    rate: f32,
    sea: f32,
    depth: f32,
}

impl Continents {
    pub fn new(settings: &terrane_recipe::Continents, sea: f64, seed: Seed, spacing: f64) -> Self {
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

    pub fn apply(
        &self,
        (level, grid): (Level, Grid),
        (noise, plane): (&mut NoiseScratch, &mut Plane),
        heights: &mut [f32],
    ) {
        let values = plane.sized(grid.len());
        self.noise.fill(level, grid, noise, values);
        vectorised!(level, self.sink(values, heights));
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

    pub fn bounds(&self, [low, high]: [f64; 2]) -> [f64; 2] {
        let (sea, depth) = (f64::from(self.sea), f64::from(self.depth));
        [low.min(sea - depth), high.max(sea) + f64::from(RISE) * depth]
    }
}
