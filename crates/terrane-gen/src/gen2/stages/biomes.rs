//! Weighs the biomes. Each lies over those before it, where its conditions hold on the broad ground.

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::extremes;
use terrane_base::jobs::vectorised;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};
use terrane_raster::Rasters;

use super::land::Broad;
use crate::conditions::{Edge, Input, edges};
use crate::game::FieldTests;
use crate::kernels::ramp::bell_threshold;
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// Of the patches' noise.
const DEVIATION: f64 = 0.37;

struct Layer {
    number: usize,
    edges: Vec<Edge>,
    fields: FieldTests,
    /// Frays its edges, and is what `share` is an edge over.
    patches: Noise,
    share: Option<Edge>,
}

pub(in crate::gen2) struct Biomes {
    /// The number of the first, which takes what the others leave.
    bottom: usize,
    /// From the top down.
    layers: Vec<Layer>,
    rasters: Arc<Rasters>,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let recipe = setup.inputs.recipe;
    let (map, scale) = (&recipe.biome_map, recipe.land.as_ref().map_or(1.0, |land| land.scale));
    let number = |name: &str| setup.biomes.iter().position(|own| own.name == name).unwrap_or(0);
    let wavelength = map.size * scale / recipe.spacing;
    let gain = 0.35 + 0.5 * map.wander;
    let spectrum = Spectrum {
        wavelength,
        amplitude: 0.95 * (1.0 - gain * gain).sqrt(),
        octaves: 4,
        lacunarity: 2.9,
        gain,
    };
    let layers = recipe.biomes.iter().skip(1).rev().filter(|own| own.share > 0.0).map(|biome| {
        let seed = setup.seed.named("biome").named(&biome.name);
        let share = (biome.share < 1.0).then(|| Edge {
            input: Input::Height,
            middle: (DEVIATION * bell_threshold(biome.share)) as f32,
            rate: (map.size / map.blend_width()) as f32,
            ragged: 0.0,
        });
        Layer {
            number: number(&biome.name),
            edges: edges(&biome.conditions(), None, 3.0 * map.wander),
            fields: FieldTests::new(setup.inputs.game, &biome.fields),
            patches: Noise::new(seed, NoiseKind::Perlin, Fractal::Fbm, spectrum),
            share,
        }
    });
    let bottom = recipe.biomes.first().map_or(0, |own| number(&own.name));
    let biomes =
        Biomes { bottom, layers: layers.collect(), rasters: Arc::clone(setup.inputs.rasters) };
    setup.add([biomes])
}

impl Stage for Biomes {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let (Samples { heights, weights, channels }, rows) = (samples, 0..grid.zs.len());
        weights.reset(grid.len());
        scratch.with(|broad: &mut Broad, Scratch { noise, planes: [left, cover, patches], .. }| {
            let (left, cover, patches) =
                (left.filled(grid.len(), 1.0), cover.sized(grid.len()), patches.sized(grid.len()));
            let input = |input: Input| match input {
                Input::Steepness => &*broad.steepness,
                Input::Channel(which) => &*channels[which as usize],
                Input::Height | Input::Depth => &**heights,
            };
            let range = |edge: &Edge| vectorised!(simd, extremes([input(edge.input)].into_iter()));
            for layer in self
                .layers
                .iter()
                .filter(|own| !own.edges.iter().any(|edge| edge.shuts_out(range(edge))))
            {
                layer.patches.fill(simd, grid, noise, patches);
                cover.copy_from_slice(left);
                layer.fields.weigh(grid, cover);
                let is_there = vectorised!(simd, {
                    for edge in &layer.edges {
                        edge.apply(input(edge.input), patches, cover);
                    }
                    if let Some(edge) = &layer.share {
                        edge.apply(patches, patches, cover);
                    }
                    left.iter_mut().zip(&*cover).for_each(|(left, cover)| *left -= cover);
                    extremes([&*cover].into_iter())[1] > 0.0
                });
                if is_there {
                    weights.plane_mut(layer.number, rows.clone()).copy_from_slice(cover);
                }
            }
            if vectorised!(simd, extremes([&*left].into_iter()))[1] > 0.0 {
                weights.plane_mut(self.bottom, rows).copy_from_slice(left);
            }
        });
        self.rasters.biome_paint.iter().for_each(|paint| paint.paint(grid, weights));
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before
    }
}
