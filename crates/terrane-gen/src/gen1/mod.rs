//! Generator 1. Its bits are frozen, and `tests/engine/golden` in `terrane` pins them.

mod biomes;
mod slopes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use terrane_base::grid::{Grid, Rect};
use terrane_base::noise::hash::Seed;
use terrane_recipe::Colour;

use self::biomes::Biomes;
use self::slopes::ProbedSlopes;
use crate::conditions::channels_read;
use crate::features::Features;
use crate::generator::{Facts, Generator, Inputs, NearBiome, Opened, RiverPoint, View};
use crate::kernels::shading::Shading;
use crate::pipeline::{AddStage, Pipeline, Probes, Setup};
use crate::samples::{Channel, Samples, Scratch};
use crate::stages::drainage::Drainage;
use crate::stages::roads::Works;
use crate::stages::simulation::Eroded;
use crate::stages::*;
use crate::surface::{Surface, list_materials, sorted_biomes};

/// In order. Those before the guide make the broad shape.
const STAGES: &[AddStage] = &[
    noise::add,
    biomes::add,
    heightmap::add_if_bounded,
    curve::add,
    continents::add,
    falloff::add,
    simulation::add,
    guide::add,
    gullies::add,
    terraces::add,
    dunes::add,
    curvature::add,
    heightmap::add_if_endless,
    sea::add,
    drainage::add,
    roads::add,
];

struct Gen1 {
    spacing: f64,
    ground: Pipeline,
    /// Those of the stages that also answer other questions.
    biomes: Option<Arc<Biomes>>,
    drainage: Option<Arc<Drainage>>,
    surface: Surface,
    water_colour: Colour,
}

pub(crate) fn open(inputs: Inputs) -> Opened {
    let Inputs { recipe, rasters, extent, runtime, .. } = inputs;
    let (seed, biomes) = (Seed(0).with(recipe.seed), sorted_biomes(recipe, rasters));
    let (list, water) = (list_materials(recipe, &biomes), recipe.water.clone().unwrap_or_default());
    let mut channels = channels_read(recipe);
    channels[Channel::Water as usize] = water.sea_level.is_some() || water.drains();
    let ground = Pipeline::new(runtime.simd_level(), channels);
    let mut setup = Setup { inputs, seed, biomes: &biomes, materials: &list, ground };
    STAGES.iter().try_for_each(|add| add(&mut setup))?;

    let (spacing, ground) = (recipe.spacing, setup.ground.clone());
    let slopes = ProbedSlopes {
        ground: ground.without::<Works>(),
        extent,
        spacing,
        probed: Default::default(),
        probing: Default::default(),
    };
    let surface = Surface::new(&setup, Box::new(slopes));
    let drainage = ground.find::<Drainage>().next();
    let facts = Facts {
        biome_names: biomes.iter().map(|biome| biome.name.clone()).collect(),
        materials: list,
        channels,
        sea_level: recipe.water.as_ref().and_then(|water| water.sea_level),
        simulated: ground.find::<Eroded>().next().map(|own| own.simulated.clone()),
        widest_view: None,
        widest_list: None,
        warnings: biomes::warning_of_hidden_biomes(recipe).into_iter().collect(),
    };
    let generator = Gen1 {
        spacing,
        ground: ground.clone(),
        biomes: ground.find().next(),
        drainage,
        surface,
        water_colour: water.colour,
    };
    Ok((Box::new(generator), facts))
}

impl Generator for Gen1 {
    fn fill(&self, grid: Grid, scratch: &mut Scratch, out: &mut Samples) {
        self.ground.fill(grid, scratch, out);
    }

    fn ground(&self) -> &Pipeline {
        &self.ground
    }

    fn height_bounds(&self, rect: &Rect, scratch: &mut Scratch) -> [f64; 2] {
        self.ground.height_bounds(rect, scratch)
    }

    fn biomes_reaching(&self, rect: &Rect, scratch: &mut Scratch) -> Vec<NearBiome> {
        let Some(biomes) = &self.biomes else { return Vec::new() };
        Probes::over(self.ground.simd, rect, |probes| biomes.reaching(probes, scratch))
    }

    fn shade(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        self.surface.shade(view, scratch, out);
        let &View { grid, stride, .. } = view;
        if let Some(drainage) = self.drainage.as_ref().filter(|_| stride > 1) {
            let (on, blur) = ((self.ground.simd, grid), (stride as f64 * self.spacing) as f32);
            scratch.with(|near, _| {
                drainage.tint(on, blur, self.water_colour.0, near, &mut out.colours)
            });
        }
    }

    fn rivers(&self) -> Vec<Vec<RiverPoint>> {
        self.drainage.as_ref().map(|own| own.rivers(self.spacing)).unwrap_or_default()
    }

    fn lake_count(&self) -> usize {
        self.drainage.as_deref().map_or(0, Drainage::lake_count)
    }

    fn features(&self, rect: &Rect) -> Features {
        self.drainage
            .as_ref()
            .map(|own| own.features(rect, &self.ground, self.spacing))
            .unwrap_or_default()
    }

    fn fall(&self, point: [f64; 2]) -> [f32; 2] {
        self.drainage.as_ref().map_or([0.0; 2], |own| own.fall(point))
    }

    fn surface(&self) -> &Surface {
        &self.surface
    }
}
