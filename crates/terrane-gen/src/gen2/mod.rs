//! Generator 2: land that is built from its rivers up.
//!
//! The `country` says how steep the land is at each place. A `network` of streams follows from that,
//! or from a heightmap. `plans` turn it into relief and rivers, and `stages` sample those.
//! `sites` are found on that ground, and `roads` between them.

mod buffers;
mod country;
mod features;
mod guides;
mod lots;
mod network;
mod plans;
mod roads;
mod settled;
mod setup;
mod sites;
mod stages;
#[cfg(test)]
mod tests;
mod units;
mod warp;

use std::sync::Arc;

use terrane_base::grid::{Axes, Grid, Rect};
use terrane_base::jobs::{Runtime, Steps, lanes, vectorised};
use terrane_base::noise::hash::Seed;
use terrane_recipe::Colour;

use self::plans::Plans;
use self::setup::{STAGES, water, widest_view};
use self::stages::biomes::Biomes;
use self::stages::channels::Channels;
use self::stages::land::Land;
use crate::conditions::{Edge, channels_read};
use crate::features::{Features, whole_rivers};
use crate::generator::{Facts, Generator, Inputs, NearBiome, Opened, RiverPoint, View};
use crate::kernels::corridor::coverage;
use crate::kernels::near_lines::Crossings;
use crate::kernels::ramp::{mix, unit};
use crate::kernels::shading::{Shading, pack};
use crate::pipeline::{Pipeline, Setup};
use crate::samples::{Channel, Samples, Scratch};
use crate::surface::{SlopeCorrection, Surface, list_materials, sorted_biomes};

pub(crate) use self::buffers::Buffers;
pub(crate) use self::lots::{Lot, Need};
pub(crate) use self::plans::cache::{Caps, PlanCache};
pub(crate) use self::settled::Settled;
pub(crate) use self::setup::sea_level;

/// In metres: the side of the largest square whose features are listed at once.
const WIDEST_LIST: f64 = 131_072.0;

struct Gen2 {
    extent: Option<Rect>,
    ground: Pipeline,
    plans: Arc<Plans>,
    rivers: Arc<Channels>,
    settled: Option<Settled>,
    runtime: Runtime,
    surface: Surface,
    /// The stages up to the biomes.
    broad: Pipeline,
    biome_count: usize,
    /// Whether a picture, a field or a narrow blend may give them any shape.
    has_fine_biomes: bool,
    water_colour: Colour,
}

pub(crate) fn open(inputs: Inputs) -> Opened {
    let Inputs { recipe, rasters, extent, runtime, .. } = inputs;
    let (seed, biomes) = (Seed(0).with(recipe.seed), sorted_biomes(recipe, rasters));
    let (materials, mut channels) = (list_materials(recipe, &biomes), channels_read(recipe));
    for always in [Channel::Water, Channel::WaterDistance, Channel::RiverWidth] {
        channels[always as usize] = true;
    }
    let ground = Pipeline::new(runtime.simd_level(), channels);
    let mut setup = Setup { inputs, seed, biomes: &biomes, materials: &materials, ground };
    STAGES.iter().try_for_each(|add| add(&mut setup))?;

    let (surface, ground) = (Surface::new(&setup, Box::new(SmoothedSlopes)), setup.ground);
    let land: Arc<Land> = ground.find().next().expect("it is the first stage");
    let rivers = ground.find().next().expect("every world has the stage");
    let settled = Settled::of(&ground, runtime, inputs.plan_bytes);
    let facts = Facts {
        biome_names: biomes.iter().map(|biome| biome.name.clone()).collect(),
        materials,
        channels,
        sea_level: Some(sea_level(recipe, rasters)),
        simulated: None,
        widest_view: (!land.is_survey()).then(|| widest_view(&land.plans.units)),
        widest_list: Some(WIDEST_LIST),
        warnings: settled.iter().flat_map(|own| own.warnings()).cloned().collect(),
    };
    let generator = Gen2 {
        extent,
        plans: Arc::clone(&land.plans),
        rivers,
        settled,
        runtime: runtime.clone(),
        broad: ground.up_to::<Biomes>(),
        has_fine_biomes: !rasters.biome_paint.is_empty()
            || biomes.iter().any(|biome| !biome.fields.is_empty())
            || recipe.biome_map.blend_width() * recipe.land.as_ref().map_or(1.0, |land| land.scale)
                < 40.0,
        ground,
        surface,
        biome_count: biomes.len(),
        water_colour: water(recipe).colour,
    };
    Ok((Box::new(generator), facts))
}

/// Probing an endless world would make plans far from any player, so this is a rule of thumb.
struct SmoothedSlopes;

impl SlopeCorrection for SmoothedSlopes {
    fn correct(&self, lod: usize, edges: Vec<&mut Edge>) {
        let lod = lod as f32;
        for edge in edges {
            let rise = edge.middle / (1.0 - edge.middle).max(1e-3) / (1.0 + 0.006 * lod * lod);
            let widening = 1.0 + 0.02 * lod * lod;
            (edge.middle, edge.rate, edge.ragged) =
                (rise / (1.0 + rise), edge.rate / widening, edge.ragged / widening);
        }
    }
}

impl Generator for Gen2 {
    fn fill(&self, grid: Grid, scratch: &mut Scratch, out: &mut Samples) {
        // Stage by stage, each would ask for a little more of the network than the one before.
        if self.settled.is_some() && !self.plans.is_warm(grid.rect().min) {
            self.prepare(&grid.rect());
        }
        self.ground.fill(grid, scratch, out);
    }

    fn ground(&self) -> &Pipeline {
        &self.ground
    }

    fn plan<'a>(&'a self, samples: Crossings<'a>, stride: i64) -> Steps<'a> {
        Box::pin(async move {
            self.plans.plan(samples).await;
            if let Some(settled) = &self.settled {
                settled.plan(samples, stride).await;
            }
        })
    }

    fn height_bounds(&self, rect: &Rect, scratch: &mut Scratch) -> [f64; 2] {
        self.ground.height_bounds(rect, scratch)
    }

    /// Only sampling can tell, and that may miss a speck between the samples.
    fn biomes_reaching(&self, rect: &Rect, _: &mut Scratch) -> Vec<NearBiome> {
        /// In metres.
        const STRIDE: f32 = 9.0;
        if self.has_fine_biomes {
            return (0..self.biome_count).map(NearBiome::anywhere).collect();
        }
        let lines = Crossings::lines_over(rect, self.plans.units.steps(STRIDE));
        Buffers::with(|Buffers { scratch, samples, .. }| {
            self.broad.fill(Axes::of_lines(lines, lanes(self.broad.simd)).grid(), scratch, samples);
            samples.weights.reaches().map(|(biome, ..)| NearBiome::anywhere(biome)).collect()
        })
    }

    /// Rivers that are too narrow for the samples to show colour the ground instead.
    fn shade(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        self.surface.shade(view, scratch, out);
        if view.stride == 1 {
            return;
        }
        let (blur, span) = ((view.stride as f64 * self.plans.units.spacing) as f32, view.span());
        let [distances, half_widths] = [Channel::WaterDistance, Channel::RiverWidth]
            .map(|which| &view.samples.channels[which as usize][span.clone()]);
        let (colour, sea) = (self.water_colour.0.map(f32::from), self.plans.units.sea.level);
        let inputs = distances.iter().zip(half_widths).zip(&view.samples.heights[span.clone()]);
        vectorised!(self.ground.simd, {
            for (packed, ((&edge, &half_width), height)) in
                out.colours[span.clone()].iter_mut().zip(inputs)
            {
                // All of the sea is at no distance from water.
                let share = unit(2.2 * coverage(edge, half_width, blur))
                    * unit(blur / (half_width + 0.01) - 0.7)
                    * f32::from(*height > sea);
                let channel =
                    |i: usize| mix((*packed >> (8 * i) & 255) as i32 as f32, colour[i], share);
                *packed = pack([channel(0), channel(1), channel(2)]);
            }
        });
    }

    fn rivers(&self) -> Vec<Vec<RiverPoint>> {
        let reaches = self.extent.map(|extent| features::reaches(&self.plans, &extent));
        whole_rivers(reaches.unwrap_or_default())
    }

    fn lake_count(&self) -> usize {
        self.extent.map_or(0, |extent| features::lakes(&self.plans, &self.ground, &extent).len())
    }

    fn features(&self, rect: &Rect) -> Features {
        Features {
            rivers: features::reaches(&self.plans, rect),
            lakes: features::lakes(&self.plans, &self.ground, rect),
            sites: self.settled.as_ref().map(|own| own.sites(rect, None)).unwrap_or_default(),
            roads: self.settled.as_ref().map(|own| own.roads(rect)).unwrap_or_default(),
            caves: Vec::new(),
        }
    }

    fn in_blocks(&self, rect: &Rect, list: &(dyn Fn(&Rect) -> Features + Sync)) -> Features {
        let parts = features::in_blocks(&self.plans, &self.runtime, rect, list);
        parts.into_iter().fold(Features::default(), Features::joined)
    }

    fn settled(&self) -> Option<&Settled> {
        self.settled.as_ref()
    }

    fn prepare(&self, rect: &Rect) {
        self.plans.prepare(&rect.grown(self.settled.as_ref().map_or(0, Settled::margin)));
    }

    fn fall(&self, point: [f64; 2]) -> [f32; 2] {
        self.rivers.fall(point)
    }

    fn surface(&self) -> &Surface {
        &self.surface
    }

    fn plan_bytes(&self) -> usize {
        self.plans.bytes() + self.settled.as_ref().map_or(0, Settled::bytes)
    }
}
