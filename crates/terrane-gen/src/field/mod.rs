//! From a recipe to samples. A sample depends only on its position, never on the grid it is in.

mod biome_map;
mod bounds;
mod climate;
mod coarse;
mod corridor;
mod drainage;
mod guide;
mod gullies;
mod landforms;
mod materials;
mod palette;
mod prepare;
mod ramp;
mod shading;
mod shaping;
mod sites;
#[cfg(test)]
mod tests;
mod works;

use fearless_simd::Level;
use terrane_base::grid::Weights;
use terrane_base::grid::{Area, Axes, Grid, Plane, Rect};
use terrane_base::jobs::{lanes, vectorised};
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, NoiseScratch, Spectrum, StripeScratch, Warp};
use terrane_raster::Rasters;
use terrane_recipe::{Colour, NoiseLayer, Recipe, from_default};

use self::biome_map::{BiomeMap, BiomeScratch};
use self::coarse::Coarse;
use self::corridor::Measures;
use self::drainage::Drainage;
use self::guide::Guide;
use self::gullies::GullyScratch;
use self::landforms::Landforms;
use self::materials::{MaterialScratch, Materials};
use self::palette::Palette;
use self::shaping::{Continents, Curve, Falloff};
use self::works::Work;

pub use self::drainage::RiverPoint;
pub use self::materials::Material;
pub use self::prepare::Simulated;
pub use self::shading::{Shading, nearest_byte};
pub use climate::warning_of_hidden_biomes;

/// The level of the water where there is none: far below any ground.
pub const NO_WATER: f32 = -1e30;

/// What is known of a sample besides its height. Like that, each is the same at every level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    /// From -1 in hollows to 1 on crests.
    Curvature,
    /// From 0 on bedrock to 1.
    Sediment,
    /// From 0 to 1.
    Wetness,
    /// The level that water stands at, which may be below the ground.
    Water,
}

/// The ground at the samples of a grid.
#[derive(Default)]
pub struct Samples {
    pub heights: Plane,
    pub weights: Weights,
    /// By [`Trait`]. Those that nothing in the world reads are empty.
    pub traits: [Plane; 4],
}

impl Samples {
    /// `None` if the world has no water.
    pub fn water(&self) -> Option<&[f32]> {
        Some(&*self.traits[Trait::Water as usize]).filter(|levels| !levels.is_empty())
    }

    pub fn water_level(&self, at: usize) -> f32 {
        self.water().map_or(NO_WATER, |levels| levels[at])
    }
}

/// The level of the water over a cell, from those at its corners. A corner that the water does not
/// know of takes the level of the others, or the ground's if that is lower.
pub fn water_corners(levels: [f32; 4], ground: [f32; 4]) -> [f32; 4] {
    let highest = levels.into_iter().fold(NO_WATER, f32::max);
    [0, 1, 2, 3].map(|at| if levels[at] > NO_WATER { levels[at] } else { highest.min(ground[at]) })
}

/// Working memory, reused between calls.
#[derive(Default)]
pub struct FieldScratch {
    noise: NoiseScratch,
    biomes: BiomeScratch,
    layer: Plane,
    relief: Plane,
    spare: Plane,
    strengths: Plane,
    stripes: StripeScratch,
    guide: Guide,
    /// The guide's coarse samples.
    broad: (Plane, Weights),
    gullies: GullyScratch,
    near: Measures,
    materials: MaterialScratch,
}

struct Biome {
    height: f32,
    layers: Vec<Noise>,
    palette: Palette,
    /// How much it has of each `Landform`.
    landforms: [f32; 3],
}

/// A recipe made ready to sample. The broad shape is the heightmap, plus the shared noise, plus each
/// biome's relief times its weight, reshaped and eroded. `landforms.rs` has the stages after that.
/// In an endless world, a heightmap takes the place of all but the water and the roads.
pub struct Field {
    pub spacing: f64,
    /// `None` if the world is endless.
    pub extent: Option<Rect>,
    pub level: Level,
    /// Sorted, so that the order in the recipe moves no bit. Biomes are numbered in this order.
    pub biome_names: Vec<String>,
    pub rasters: Rasters,
    /// The relief of `rasters`.
    site_layers: Vec<Noise>,
    layers: Vec<Noise>,
    biomes: Vec<Biome>,
    biome_map: BiomeMap,
    patches: Noise,
    curve: Option<Curve>,
    continents: Option<Continents>,
    falloffs: Vec<Falloff>,
    pub simulated: Option<Simulated>,
    /// The changes of `simulated`, in their place.
    eroded: Option<Coarse>,
    landforms: Landforms,
    drainage: Option<Drainage>,
    water_colour: Colour,
    /// Pads, then roads.
    works: Vec<Work>,
    pub materials: Materials,
    /// Which of the [`Trait`]s its samples have.
    pub traits: [bool; 4],
}

impl Field {
    /// `recipe` must be valid, and `rasters` read from its files. [`Field::prepare`] must follow.
    pub fn new(recipe: &Recipe, rasters: Rasters, level: Level) -> Self {
        let (seed, spacing) = (Seed(0).with(recipe.seed), recipe.spacing);
        let bounds = rasters.footprint.filter(|site| site.blend.is_none()).map(|site| site.rect);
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
            palette: Palette::new(biome, !recipe.materials.is_empty()),
            landforms: [biome.erosion, biome.terraces, biome.dunes].map(|share| share as f32),
        });
        let patches = Spectrum {
            wavelength: 330.0 / spacing,
            amplitude: 0.62,
            octaves: 3,
            lacunarity: 4.3,
            gain: 0.7,
        };
        let (materials, water) = (
            Materials::new(recipe, &settings, seed.named("materials")),
            recipe.water.clone().unwrap_or_default(),
        );
        let [curvature, sediment, wetness] =
            [Trait::Curvature, Trait::Sediment, Trait::Wetness].map(|which| materials.reads(which));
        let falloffs = recipe.falloffs.iter().zip(0..);
        Self {
            curve: Curve::new(&recipe.curve),
            continents: recipe.continents.as_ref().map(|own| {
                Continents::new(
                    own,
                    water.sea_level.unwrap_or(0.0),
                    seed.named("continents"),
                    spacing,
                )
            }),
            falloffs: falloffs
                .map(|(own, at)| Falloff::new(own, seed.named("falloff").with(at), spacing))
                .collect(),
            simulated: None,
            eroded: None,
            landforms: Landforms::new(recipe, seed),
            drainage: None,
            water_colour: water.colour,
            works: Vec::new(),
            materials,
            traits: [curvature, sediment, wetness, water.sea_level.is_some() || water.drains()],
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

    /// The ground at the samples of `grid`.
    pub fn fill(&self, grid: Grid, scratch: &mut FieldScratch, out: &mut Samples) {
        self.fill_untouched(grid, scratch, out);
        for work in &self.works {
            work.level((self.level, grid), &mut scratch.near, &mut out.heights);
        }
    }

    /// The broad shape, without the octaves whose wavelength is under `shortest` steps.
    fn fill_broad(
        &self,
        grid: Grid,
        shortest: f64,
        scratch: &mut FieldScratch,
        heights: &mut Plane,
        weights: &mut Weights,
    ) {
        let (level, heights) = (self.level, heights.filled(grid.len(), 0.0));
        let FieldScratch { noise, biomes, layer, relief, .. } = scratch;
        self.add_layers(&self.layers, (grid, shortest), (noise, layer), heights);
        self.biome_map.weigh(level, grid, &|point| self.altitude(point), biomes, weights);
        self.rasters.biome_paint.iter().for_each(|paint| paint.paint(grid, weights));
        for (index, rows, weights) in weights.reaches() {
            let (biome, part) = (&self.biomes[index], grid.rows(rows.clone()));
            let span = rows.start * grid.pitch()..rows.end * grid.pitch();
            let relief = relief.sized(part.len());
            match biome.layers.split_first() {
                Some((first, rest)) => {
                    first.fill_down_to(shortest, level, part, noise, relief);
                    self.add_layers(rest, (part, shortest), (noise, layer), relief);
                }
                None => relief.fill(0.0),
            }
            let (weights, heights) = (&weights[span.clone()], &mut heights[span]);
            vectorised!(level, add_relief(biome.height, relief, weights, heights));
        }
        if self.rasters.footprint.is_some_and(|site| site.blend.is_none()) {
            self.fill_site(grid, shortest, scratch, heights);
        }
        let FieldScratch { noise, layer, .. } = scratch;
        if let Some(curve) = &self.curve {
            let before = layer.sized(grid.len());
            vectorised!(level, curve.apply(heights, before));
        }
        self.continents.iter().for_each(|own| own.apply((level, grid), (noise, layer), heights));
        self.falloffs.iter().for_each(|own| own.apply((level, grid), (noise, layer), heights));
        self.eroded.iter().for_each(|changes| changes.add_to(grid, heights));
    }

    fn add_layers(
        &self,
        layers: &[Noise],
        (grid, shortest): (Grid, f64),
        (noise, layer): (&mut NoiseScratch, &mut Plane),
        sum: &mut [f32],
    ) {
        for source in layers {
            let values = layer.sized(grid.len());
            source.fill_down_to(shortest, self.level, grid, noise, values);
            vectorised!(
                self.level,
                sum.iter_mut().zip(&*values).for_each(|(sum, value)| *sum += value)
            );
        }
    }

    /// Merges the heightmap into `heights`.
    fn fill_site(
        &self,
        grid: Grid,
        shortest: f64,
        scratch: &mut FieldScratch,
        heights: &mut [f32],
    ) {
        let FieldScratch { noise, layer, relief, .. } = scratch;
        let own = relief.filled(grid.len(), 0.0);
        self.rasters.elevation.iter().for_each(|elevation| elevation.fill(grid, own));
        self.add_layers(&self.site_layers, (grid, shortest), (noise, layer), own);
        self.rasters.footprint.iter().for_each(|site| site.merge(grid, own, heights));
    }

    /// The height that biomes are placed by, at a point given in steps: the ground without them.
    fn altitude(&self, point: [f64; 2]) -> f64 {
        let (mut axes, mut scratch) = (Axes::default(), FieldScratch::default());
        axes.lay_out(point.map(|c| c as i64), 1, [1, 1], &Rect::ENDLESS, lanes(self.level));
        let (grid, mut heights) = (axes.grid(), vec![0.0; axes.grid().len()]);
        self.add_layers(
            &self.layers,
            (grid, 0.0),
            (&mut scratch.noise, &mut scratch.layer),
            &mut heights,
        );
        if self.rasters.footprint.is_some_and(|site| site.reaches(grid)) {
            self.fill_site(grid, 0.0, &mut scratch, &mut heights);
        }
        if let Some(continents) = &self.continents {
            continents.apply(
                (self.level, grid),
                (&mut scratch.noise, &mut scratch.layer),
                &mut heights,
            );
        }
        heights[0].into()
    }

    pub fn rivers(&self) -> Vec<Vec<RiverPoint>> {
        self.drainage.as_ref().map(|drainage| drainage.rivers(self.spacing)).unwrap_or_default()
    }

    pub fn lake_count(&self) -> usize {
        self.drainage.as_ref().map_or(0, Drainage::lake_count)
    }

    /// Whether a point, given in steps, is in a river or on its banks.
    fn is_river(&self, point: [f64; 2]) -> bool {
        self.drainage.as_ref().is_some_and(|drainage| drainage.is_river(point))
    }
}

#[inline(always)]
fn add_relief(base: f32, values: &[f32], weights: &[f32], sums: &mut [f32]) {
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
fn plain_biome(rasters: &Rasters) -> terrane_recipe::Biome {
    let mut biome = from_default!(terrane_recipe::Biome { noise: Some(Vec::new()) });
    if let Some(elevation) = &rasters.elevation {
        let [low, high] = elevation.height_range().map(f64::from);
        biome.peak_colour = (high > low).then_some(Colour([0xc2, 0xb4, 0x8e]));
        biome.peak_heights = [low + (high - low) * 0.2, high];
    }
    biome
}
