//! The stage that weighs the biomes, and adds each one's relief times its weight.

mod cells;
mod climate;
mod survey;
mod voronoi;

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::{lanes, vectorised};
use terrane_raster::Rasters;
use terrane_recipe::{Biome, NoiseLayer};

use self::voronoi::BiomeMap;
use crate::generator::NearBiome;
use crate::pipeline::{Pass, Pipeline, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};
use crate::stages::noise::NoiseLayers;
use crate::stages::{continents, heightmap};

pub(super) use self::climate::warning_of_hidden_biomes;

pub(super) struct Biomes {
    map: BiomeMap,
    /// The ground without them, which they are placed by.
    altitude: Pipeline,
    /// Each one's base height and noise.
    reliefs: Vec<(f32, NoiseLayers)>,
    rasters: Arc<Rasters>,
}

pub(super) fn add(setup: &mut Setup) -> Result<()> {
    let (recipe, rasters, seed) = (setup.inputs.recipe, setup.inputs.rasters, setup.seed);
    let mut bare = Setup { ground: setup.ground.heights_only(), ..*setup };
    heightmap::add(&mut bare)?;
    continents::add(&mut bare)?;
    let has_own_relief = rasters.coverage.is_some_and(|own| own.blend.is_none());
    let usual = if has_own_relief { &[][..] } else { &[NoiseLayer::default()] };
    let relief = |biome: &Biome| {
        let (layers, seed) =
            (biome.noise.as_deref().unwrap_or(usual), seed.named("biome").named(&biome.name));
        (biome.height as f32, NoiseLayers::new(layers, seed, recipe.spacing))
    };
    setup.add([Biomes {
        map: BiomeMap::new(recipe, setup.biomes, seed.named("biome map")),
        altitude: bare.ground,
        reliefs: setup.biomes.iter().map(relief).collect(),
        rasters: Arc::clone(rasters),
    }])
}

impl Stage for Biomes {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let (Pass { simd, grid, .. }, Samples { heights, weights, .. }) = (pass, samples);
        scratch
            .with(|own, _| self.map.weigh(simd, grid, &|point| self.altitude(point), own, weights));
        self.rasters.biome_paint.iter().for_each(|paint| paint.paint(grid, weights));
        let Scratch { noise, planes: [spare, relief, _], .. } = scratch;
        for (index, rows, weights) in weights.reaches() {
            let ((base, layers), part) = (&self.reliefs[index], grid.rows(rows.clone()));
            let span = rows.start * grid.pitch()..rows.end * grid.pitch();
            let relief = relief.sized(part.len());
            layers.fill(Pass { grid: part, ..pass }, noise, spare, relief);
            let (weights, heights) = (&weights[span.clone()], &mut heights[span]);
            vectorised!(simd, add_relief(*base, relief, weights, heights));
        }
    }

    /// A blend lies between its lowest and its highest biome.
    fn bounds(&self, probes: Probes, scratch: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        let reliefs = self.reaching(probes, scratch).into_iter().map(|near| {
            let (base, layers) = &self.reliefs[near.biome];
            layers.bounds(probes, scratch, [f64::from(*base); 2])
        });
        let [down, up] =
            reliefs.fold([f64::MAX, f64::MIN], |all, one| [all[0].min(one[0]), all[1].max(one[1])]);
        [low + down, high + up]
    }
}

impl Biomes {
    /// Every biome that may have weight in the rectangle, sorted.
    pub fn reaching(&self, probes: Probes, scratch: &mut Scratch) -> Vec<NearBiome> {
        if !self.rasters.biome_paint.is_empty() {
            return (0..self.reliefs.len()).map(NearBiome::anywhere).collect();
        }
        let (Probes { simd, rect, grid, reach }, altitude) = (probes, |point| self.altitude(point));
        scratch.with(|own, _| self.map.reaching(simd, rect, grid, reach, &altitude, own))
    }

    /// At a point given in steps.
    fn altitude(&self, point: [f64; 2]) -> f64 {
        let (mut axes, mut samples) = (Axes::default(), Samples::default());
        axes.lay_out(point.map(|c| c as i64), 1, [1, 1], &Rect::ENDLESS, lanes(self.altitude.simd));
        self.altitude.fill(axes.grid(), &mut Scratch::default(), &mut samples);
        samples.heights[0].into()
    }
}

#[inline(always)]
fn add_relief(base: f32, values: &[f32], weights: &[f32], sums: &mut [f32]) {
    for ((sum, value), weight) in sums.iter_mut().zip(values).zip(weights) {
        *sum += (base + value) * weight;
    }
}
