//! Generator 1. Its bits are frozen, and `tests/engine/golden` in `terrane` pins them.

mod biomes;
mod colours;
mod materials;
mod palette;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use terrane_base::grid::{Grid, Rect};
use terrane_base::noise::hash::Seed;
use terrane_recipe::Colour;

use self::biomes::Biomes;
use self::colours::BiomeColours;
use self::materials::Materials;
use crate::generator::{Facts, Generator, Inputs, ON_PAVING, Opened, RiverPoint, View};
use crate::kernels::shading::{Shading, tinted};
use crate::pipeline::{AddStage, Pipeline, Probes, Setup};
use crate::samples::{Channel, Samples, Scratch};
use crate::stages::drainage::Drainage;
use crate::stages::roads::Paved;
use crate::stages::simulation::Eroded;
use crate::stages::*;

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
    extent: Option<Rect>,
    ground: Pipeline,
    /// Those of the stages that also answer other questions.
    biomes: Option<Arc<Biomes>>,
    drainage: Option<Arc<Drainage>>,
    paved: Vec<Arc<Paved>>,
    colours: BiomeColours,
    materials: Materials,
    water_colour: Colour,
}

pub(crate) fn open(inputs: Inputs) -> Opened {
    let Inputs { recipe, rasters, extent, runtime, .. } = inputs;
    let (seed, biomes) = (Seed(0).with(recipe.seed), biomes::sorted(recipe, rasters));
    let (materials, list) =
        (Materials::new(recipe, seed.named("materials")), materials::list(recipe, &biomes));
    let water = recipe.water.clone().unwrap_or_default();
    let [curvature, sediment, wetness] = [Channel::Curvature, Channel::Sediment, Channel::Wetness]
        .map(|which| materials.reads(which));
    let channels = [curvature, sediment, wetness, water.sea_level.is_some() || water.drains()];
    let ground = Pipeline::new(runtime.simd_level(), channels);
    let mut setup = Setup { inputs, seed, biomes: &biomes, materials: &list, ground };
    STAGES.iter().try_for_each(|add| add(&mut setup))?;

    let ground = setup.ground;
    let drainage = ground.find::<Drainage>().next();
    let facts = Facts {
        biome_names: biomes.iter().map(|biome| biome.name.clone()).collect(),
        materials: list,
        channels,
        simulated: ground.find::<Eroded>().next().map(|own| own.simulated.clone()),
        lake_count: drainage.as_deref().map_or(0, Drainage::lake_count),
        warnings: biomes::warning_of_hidden_biomes(recipe).into_iter().collect(),
    };
    let generator = Gen1 {
        spacing: recipe.spacing,
        extent,
        ground: ground.clone(),
        biomes: ground.find().next(),
        drainage,
        paved: ground.find().collect(),
        colours: BiomeColours::new(recipe, &biomes, seed.named("patches")),
        materials,
        water_colour: water.colour,
    };
    Ok((Box::new(generator), facts))
}

impl Generator for Gen1 {
    fn fill(&self, grid: Grid, scratch: &mut Scratch, out: &mut Samples) {
        self.ground.fill(grid, scratch, out);
    }

    fn height_bounds(&self, rect: &Rect, scratch: &mut Scratch) -> [f64; 2] {
        self.ground.height_bounds(rect, scratch)
    }

    fn biomes_reaching(&self, rect: &Rect, scratch: &mut Scratch) -> Vec<usize> {
        let Some(biomes) = &self.biomes else { return Vec::new() };
        Probes::over(self.ground.simd, rect, |probes| biomes.reaching(probes, scratch))
    }

    fn shade(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        let (simd, &View { grid, stride, .. }) = (self.ground.simd, view);
        if self.materials.shows_biomes() {
            scratch.with(|patches, scratch| self.colours.paint(simd, view, patches, scratch, out));
        }
        let blur = (stride as f64 * self.spacing) as f32;
        out.materials.reset(grid.len());
        scratch.with(|near, scratch| {
            if self.materials.is_empty() {
                for paved in &self.paved {
                    let cover = paved.cover((simd, grid), blur, near).unwrap_or_default();
                    for (colour, &share) in out.colours.iter_mut().zip(cover) {
                        *colour = tinted(*colour, paved.paving.colour.0, share);
                    }
                }
            } else {
                scratch.with(|own, scratch| {
                    self.lay_materials(view, own, near, &mut scratch.noise, out)
                });
            }
            if let Some(drainage) = self.drainage.as_ref().filter(|_| stride > 1) {
                drainage.tint((simd, grid), blur, self.water_colour.0, near, &mut out.colours);
            }
        });
    }

    /// A world has few enough to list them all.
    fn rivers(&self, _: &Rect) -> Vec<Vec<RiverPoint>> {
        self.drainage.as_ref().map(|own| own.rivers(self.spacing)).unwrap_or_default()
    }

    fn roads(&self, _: &Rect) -> Vec<Vec<[f64; 3]>> {
        self.paved.iter().filter_map(|own| own.centre_line(self.spacing)).collect()
    }

    fn is_paved(&self, point: [f64; 2], margin: f32) -> bool {
        self.paved.iter().any(|own| own.holds(point, margin))
    }

    fn may_be_paved(&self, rect: &Rect) -> bool {
        self.paved.iter().any(|own| own.may_reach(rect, ON_PAVING))
    }
}
