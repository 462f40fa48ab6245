//! From a recipe to samples. A sample depends only on its position, never on the grid it is in.

mod biome_map;
mod bounds;
pub(crate) mod layers;
mod palette;
#[cfg_attr(not(feature = "formats"), allow(dead_code, reason = "only files hold rasters"))]
mod raster;
mod shading;
mod sites;
#[cfg(test)]
mod tests;
mod weights;

use fearless_simd::Level;

use self::biome_map::{BiomeMap, BiomeScratch};
use self::layers::Layers;
use self::palette::Palette;
pub(crate) use self::raster::{Pixels, Raster, Value, with_values};
#[cfg(feature = "formats")]
pub(crate) use self::raster::{brightness, widen};
pub(crate) use self::shading::{Shading, nearest_byte};
pub(crate) use self::weights::Weights;
use crate::grid::{Area, Grid, Plane, Rect};
use crate::jobs::vectorised;
use crate::noise::hash::Seed;
use crate::noise::{Fractal, Noise, NoiseKind, NoiseScratch, Spectrum, Warp};
use crate::recipe::{self, Colour, NoiseLayer, Recipe};

/// The ground at the samples of a grid.
#[derive(Default)]
pub(crate) struct Samples {
    pub heights: Plane,
    pub weights: Weights,
}

/// Working memory, reused between calls.
#[derive(Default)]
pub(crate) struct FieldScratch {
    noise: NoiseScratch,
    biomes: BiomeScratch,
    layer: Plane,
    relief: Plane,
}

struct Biome {
    height: f32,
    layers: Vec<Noise>,
    palette: Palette,
}

/// A recipe made ready to sample. The height is the heightmap, plus the shared noise, plus each
/// biome's relief times its weight. In an endless world, a heightmap takes the place of the rest.
pub(crate) struct Field {
    pub spacing: f64,
    /// `None` if the world is endless.
    pub extent: Option<Rect>,
    pub level: Level,
    /// Sorted, so that the order in the recipe moves no bit. Biomes are numbered in this order.
    pub biome_names: Vec<String>,
    pub rasters: Layers,
    /// The relief of `rasters`.
    site_layers: Vec<Noise>,
    layers: Vec<Noise>,
    biomes: Vec<Biome>,
    biome_map: BiomeMap,
    patches: Noise,
}

impl Field {
    /// `recipe` must be valid, and `rasters` read from its files.
    pub fn new(recipe: &Recipe, rasters: Layers, level: Level) -> Self {
        let (seed, spacing) = (Seed(0).with(recipe.seed), recipe.spacing);
        let bounds = rasters.site.filter(|site| site.blend.is_none()).map(|site| site.rect);
        let sized = recipe.size.map(|size| Rect::covering(&Area::new([0.0; 2], size), spacing));
        let mut settings = recipe.biomes.clone();
        if settings.is_empty() {
            settings.push(plain_biome(&rasters));
        }
        settings.sort_by(|a, b| a.name.cmp(&b.name));
        let default_layers = if bounds.is_some() { &[][..] } else { &[NoiseLayer::default()] };
        let biomes = settings.iter().map(|biome| Biome {
            height: biome.height as f32,
            layers: compile(
                biome.noise.as_deref().unwrap_or(default_layers),
                seed.named("biome").named(&biome.name),
                spacing,
            ),
            palette: Palette::new(biome),
        });
        let patches = Spectrum {
            wavelength: 330.0 / spacing,
            amplitude: 0.62,
            octaves: 3,
            lacunarity: 4.3,
            gain: 0.7,
        };
        Self {
            spacing,
            extent: bounds.or(sized),
            level,
            layers: compile(&recipe.noise, seed.named("noise"), spacing),
            biomes: biomes.collect(),
            biome_map: BiomeMap::new(recipe, &settings, seed.named("biome map")),
            biome_names: settings.into_iter().map(|biome| biome.name).collect(),
            patches: Noise::new(seed.named("patches"), NoiseKind::Perlin, Fractal::Fbm, patches),
            site_layers: compile(&rasters.relief, seed.named("heightmap"), spacing),
            rasters,
        }
    }

    /// Heights and biome weights at the samples of `grid`, which must lie within the extent.
    pub fn fill(&self, grid: Grid, scratch: &mut FieldScratch, out: &mut Samples) {
        let FieldScratch { noise, biomes, layer, relief } = scratch;
        let level = self.level;
        let heights = out.heights.filled(grid.len(), 0.0);
        let mut add_layers =
            |layers: &[Noise], grid: Grid, noise: &mut NoiseScratch, sum: &mut [f32]| {
                for source in layers {
                    let values = layer.sized(grid.len());
                    source.fill(level, grid, noise, values);
                    vectorised!(
                        level,
                        sum.iter_mut().zip(&*values).for_each(|(sum, value)| *sum += value)
                    );
                }
            };
        add_layers(&self.layers, grid, noise, heights);
        self.biome_map.weigh(level, grid, biomes, &mut out.weights);
        self.rasters.biome_paint.iter().for_each(|paint| paint.paint(grid, &mut out.weights));
        for (index, rows, weights) in out.weights.reaches() {
            let (biome, part) = (&self.biomes[index], grid.rows(rows.clone()));
            let span = rows.start * grid.pitch()..rows.end * grid.pitch();
            let relief = relief.sized(part.len());
            match biome.layers.split_first() {
                Some((first, rest)) => {
                    first.fill(level, part, noise, relief);
                    add_layers(rest, part, noise, relief);
                }
                None => relief.fill(0.0),
            }
            let (weights, heights) = (&weights[span.clone()], &mut heights[span]);
            vectorised!(level, add_weighted(biome.height, relief, weights, heights));
        }
        if let Some(site) = self.rasters.site.filter(|site| site.reaches(grid)) {
            let own = relief.filled(grid.len(), 0.0);
            self.rasters.elevation.iter().for_each(|elevation| elevation.fill(grid, own));
            add_layers(&self.site_layers, grid, noise, own);
            site.merge(grid, own, heights);
        }
    }
}

#[inline(always)]
fn add_weighted(base: f32, values: &[f32], weights: &[f32], sums: &mut [f32]) {
    for ((sum, value), weight) in sums.iter_mut().zip(values).zip(weights) {
        *sum += (base + value) * weight;
    }
}

fn compile(layers: &[NoiseLayer], seed: Seed, spacing: f64) -> Vec<Noise> {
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
    layers.iter().enumerate().map(compile_one).collect()
}

/// Stands in when a recipe has no biome. On a heightmap it pales with height, as relief maps do.
fn plain_biome(rasters: &Layers) -> recipe::Biome {
    let mut biome = recipe::Biome { noise: Some(Vec::new()), ..Default::default() };
    if let Some(elevation) = &rasters.elevation {
        let [low, high] = elevation.height_range().map(f64::from);
        biome.peak_colour = (high > low).then_some(Colour([0xc2, 0xb4, 0x8e]));
        biome.peak_heights = [low + (high - low) * 0.2, high];
    }
    biome
}
