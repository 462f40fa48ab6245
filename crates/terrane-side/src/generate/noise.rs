//! Noise over the pixels of a tile.

use fearless_simd::Level;
use terrane_base::grid::bits::BIT_SIDE;
use terrane_base::grid::{Grid, Plane};
use terrane_base::jobs::Runtime;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Noise, NoiseScratch, Spectrum, Warp};
use terrane_recipe::{NoiseLayer, from_default};

/// Lattice steps in a pixel, so that rows can be stretched.
const FINE: f64 = 16.0;

/// Noise in pixels.
pub(crate) struct NoiseField {
    noise: Noise,
    stretch: f64,
}

/// What a thread needs to fill tiles with noise.
pub(crate) struct Sampler {
    simd: Level,
    scratch: NoiseScratch,
    plane: Plane,
}

impl NoiseField {
    /// About -1 to 1.
    pub fn plain(seed: Seed, wavelength: f64, octaves: u32, stretch: f64) -> Self {
        let layer = from_default!(NoiseLayer { wavelength, amplitude: 1.0, octaves });
        Self::new(seed, &layer, stretch)
    }

    pub fn new(seed: Seed, layer: &NoiseLayer, stretch: f64) -> Self {
        let &NoiseLayer { amplitude, octaves, lacunarity, gain, .. } = layer;
        let spectrum =
            Spectrum { wavelength: layer.wavelength * FINE, amplitude, octaves, lacunarity, gain };
        let mut noise = Noise::new(seed, layer.kind, layer.fractal, spectrum);
        if layer.warp > 0.0 {
            let wavelength = layer.warp_wavelength.unwrap_or(layer.wavelength) * FINE;
            noise = noise.warped(Warp::new(
                seed.named("warp"),
                Spectrum::for_warp(wavelength, layer.warp * FINE),
            ));
        }
        Self { noise, stretch }
    }
}

impl Sampler {
    pub fn new(runtime: &Runtime) -> Self {
        Self {
            simd: runtime.simd_level(),
            scratch: NoiseScratch::default(),
            plane: Plane::default(),
        }
    }

    /// The field at each pixel of a tile, row by row.
    pub fn tile(&mut self, field: &NoiseField, origin: [i32; 2]) -> &[f32] {
        let [xs, zs]: [[i64; BIT_SIDE]; 2] = [(origin[0], FINE), (origin[1], FINE * field.stretch)]
            .map(|(first, step)| {
                std::array::from_fn(|at| (f64::from(first + at as i32) * step) as i64)
            });
        let out = self.plane.sized(BIT_SIDE * BIT_SIDE);
        field.noise.fill(
            self.simd,
            Grid { xs: &xs, zs: &zs, width: BIT_SIDE },
            &mut self.scratch,
            out,
        );
        out
    }
}

/// 1 between two depths, falling to 0 a little beyond those that are not the map's own ends.
pub(crate) fn depth_weight([from, to]: [f64; 2], depth: f64) -> f32 {
    const FADE: f64 = 0.08;
    let above = if from > 0.0 { (depth - from) / FADE + 1.0 } else { 1.0 };
    let below = if to < 1.0 { (to - depth) / FADE + 1.0 } else { 1.0 };
    above.min(below).clamp(0.0, 1.0) as f32
}
