//! The ground at one point, and the conditions of a scatter rule or a site as they are tested there.

use std::sync::Arc;

use terrane_base::grid::Weights;
use terrane_recipe::conditions::Quantity;

use crate::conditions::{Edge, Input, edges, steepness_from_normals};
use crate::game::{FieldTests, Game};
use crate::generator::Material;
use crate::kernels::ramp::unit;
use crate::samples::{CHANNELS, Samples};

/// The ground where a prop or a site may stand.
#[derive(Clone, Copy)]
pub struct Habitat {
    pub height: f64,
    /// The y of the normal.
    pub up: f64,
    pub biome: usize,
    /// Metres of water over it.
    pub depth: f32,
    pub channels: [f32; CHANNELS],
    /// The number of its strongest material, if that was worked out.
    pub material: Option<usize>,
}

impl Habitat {
    /// With nothing that only generator 2's rules read.
    pub fn plain(biome: usize, height: f64, up: f64) -> Self {
        Self { height, up, biome, depth: 0.0, channels: [0.0; CHANNELS], material: None }
    }

    /// At one sample of a grid.
    pub fn at(samples: &Samples, materials: &Weights, at: usize, up: f64) -> Self {
        let height = samples.heights[at];
        Self {
            depth: (samples.water_level(at) - height).max(0.0),
            channels: samples
                .channels
                .each_ref()
                .map(|plane| plane.get(at).copied().unwrap_or(0.0)),
            material: materials.strongest(at),
            ..Self::plain(samples.weights.strongest(at).unwrap_or(0), height.into(), up)
        }
    }
}

#[derive(Default)]
pub(crate) struct Conditions {
    edges: Vec<Edge>,
    fields: FieldTests,
    pub biomes: Vec<usize>,
    pub materials: Vec<usize>,
    /// Whether it names a depth of water, and so may stand in some.
    pub wades: bool,
}

impl Conditions {
    /// `biomes` and `materials` are the world's.
    pub fn new(
        own: &terrane_recipe::conditions::Conditions,
        biomes: &[String],
        materials: &[Material],
        game: &Arc<Game>,
    ) -> Self {
        let material = |name: &String| materials.iter().position(|own| own.name == *name);
        Self {
            edges: edges(own, None, 0.0),
            fields: FieldTests::new(game, own.fields),
            biomes: own.biomes.iter().filter_map(|name| biomes.binary_search(name).ok()).collect(),
            materials: own.materials.iter().filter_map(material).collect(),
            wades: own.ranges.iter().any(|range| range.0 == Quantity::WaterDepth),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
            && self.biomes.is_empty()
            && self.materials.is_empty()
            && self.fields.is_empty()
            && !self.wades
    }

    /// From 0 to 1. It thins out inside the ends of each range, and is 0 beyond them.
    pub fn fit(&self, point: [f64; 2], ground: &Habitat) -> f64 {
        let is_among = |numbers: &[usize], own: Option<usize>| {
            numbers.is_empty() || own.is_some_and(|own| numbers.contains(&own))
        };
        if !is_among(&self.biomes, Some(ground.biome))
            || !is_among(&self.materials, ground.material)
        {
            return 0.0;
        }
        let value = |edge: &Edge| match edge.input {
            Input::Channel(which) => ground.channels[which as usize],
            Input::Depth => ground.depth,
            Input::Height => ground.height as f32,
            Input::Steepness => {
                let mut steepness = [0.0];
                steepness_from_normals(&[ground.up as f32], &mut steepness);
                steepness[0]
            }
        };
        let each = self.edges.iter().map(|edge| f64::from(unit(2.0 * edge.rise(value(edge)))));
        let fit = each.product();
        if fit > 0.0 && self.fields.hold(point) { fit } else { 0.0 }
    }
}
