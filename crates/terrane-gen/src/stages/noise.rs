//! Layers of noise, summed.

use terrane_base::Result;
use terrane_base::grid::Plane;
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Noise, NoiseScratch, Spectrum, Warp};
use terrane_recipe::NoiseLayer;

use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

pub(crate) struct NoiseLayers(Vec<Noise>);

/// The recipe's own, which every biome shares.
pub fn add(setup: &mut Setup) -> Result<()> {
    setup.add([NoiseLayers::new(
        &setup.inputs.recipe.noise,
        setup.seed.named("noise"),
        setup.spacing(),
    )])
}

impl NoiseLayers {
    pub fn new(layers: &[NoiseLayer], seed: Seed, spacing: f64) -> Self {
        let compile_one = |(index, layer): (usize, &NoiseLayer)| {
            let seed = seed.with(index as u64);
            let NoiseLayer { amplitude, octaves, lacunarity, gain, .. } = *layer;
            let wavelength = layer.wavelength / spacing;
            let spectrum = Spectrum { wavelength, amplitude, octaves, lacunarity, gain };
            let noise = Noise::new(seed, layer.kind, layer.fractal, spectrum);
            if layer.warp == 0.0 {
                return noise;
            }
            let wavelength = layer.warp_wavelength.unwrap_or(layer.wavelength) / spacing;
            noise.warped(Warp::new(
                seed.named("warp"),
                Spectrum::for_warp(wavelength, layer.warp / spacing),
            ))
        };
        Self(layers.iter().enumerate().map(compile_one).collect())
    }

    /// Writes their sum. `spare` is working memory.
    pub fn fill(&self, pass: Pass, noise: &mut NoiseScratch, spare: &mut Plane, out: &mut [f32]) {
        let Some((first, rest)) = self.0.split_first() else { return out.fill(0.0) };
        first.fill_down_to(pass.shortest, pass.simd, pass.grid, noise, out);
        add_each(rest, pass, noise, spare, out);
    }

    pub fn add_to(
        &self,
        pass: Pass,
        noise: &mut NoiseScratch,
        spare: &mut Plane,
        sums: &mut [f32],
    ) {
        add_each(&self.0, pass, noise, spare, sums);
    }
}

fn add_each(
    layers: &[Noise],
    pass: Pass,
    noise: &mut NoiseScratch,
    spare: &mut Plane,
    sums: &mut [f32],
) {
    for layer in layers {
        let values = spare.sized(pass.grid.len());
        layer.fill_down_to(pass.shortest, pass.simd, pass.grid, noise, values);
        vectorised!(
            pass.simd,
            sums.iter_mut().zip(&*values).for_each(|(sum, value)| *sum += value)
        );
    }
}

impl Stage for NoiseLayers {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        self.add_to(pass, &mut scratch.noise, &mut scratch.planes[0], &mut samples.heights);
    }

    /// Each layer at the probes, plus the most that its octaves can change between them.
    fn bounds(&self, probes: Probes, scratch: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        let Probes { simd, grid, reach, .. } = probes;
        self.0.iter().fold(before, |[low, high], layer| {
            let values = scratch.planes[0].sized(grid.len());
            let [down, up] = layer.bounds(simd, grid, reach, &mut scratch.noise, values);
            [low + down, high + up]
        })
    }
}
