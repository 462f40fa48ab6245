//! Materials: their weights at each sample, and the colour that they add up to.

mod rule;
mod slopes;

use std::ops::Range;
use std::sync::OnceLock;

use terrane_base::grid::{Grid, Plane, extremes};
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_recipe::{Biome, Colour, Recipe};

use self::rule::{Edge, Input, Rule};
use super::corridor::Measures;
use super::shading::{Shading, pack};
use super::{Field, FieldScratch, Samples, Trait};

/// Levels above this one borrow its corrections to slopes.
const LEVELS: usize = 12;

/// What the ground is made of, for a game to give textures, sounds and grip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Unique in its world.
    pub name: String,
    /// Its usual colour. The colours of meshes also have its patches and bands.
    pub colour: Colour,
    /// From 0 (a mirror) to 1 (matte).
    pub roughness: f32,
}

pub struct Materials {
    /// Sorted by name. Materials are numbered in this order.
    pub list: Vec<Material>,
    /// From the bottom up.
    rules: Vec<Rule>,
    /// For each level, each rule's edges as they must be there to cover as much as at the finest.
    edges: [OnceLock<Vec<Vec<Edge>>>; LEVELS + 1],
    /// The steepness of the finest ground at some probes.
    finest: OnceLock<Vec<f32>>,
}

/// Working memory, reused between calls.
#[derive(Default)]
pub(super) struct MaterialScratch {
    steepness: Plane,
    /// The share of each sample that no material has taken yet.
    left: Plane,
    cover: Plane,
    patches: Plane,
    channels: [Plane; 3],
}

impl Materials {
    /// `biomes` are sorted.
    pub(super) fn new(recipe: &Recipe, biomes: &[Biome], seed: Seed) -> Self {
        let names = recipe.material_names();
        let material = |&name: &&str| {
            let own = || recipe.materials.iter().filter(|rule| rule.name == name);
            Material {
                name: name.into(),
                colour: own().find_map(|rule| rule.colour).unwrap_or(biomes[0].colour),
                roughness: own().find_map(|rule| rule.roughness).unwrap_or(0.9) as f32,
            }
        };
        let rules = (0..recipe.materials.len()).map(|at| Rule::new(recipe, at, seed));
        Self {
            list: names.iter().map(material).collect(),
            rules: rules.collect(),
            edges: Default::default(),
            finest: OnceLock::new(),
        }
    }

    pub(super) fn reads(&self, wanted: Trait) -> bool {
        self.rules
            .iter()
            .flat_map(|rule| &rule.edges)
            .any(|edge| edge.input == Input::Trait(wanted))
    }

    /// Whether any takes its colour from the biomes.
    pub(super) fn shows_biomes(&self) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|rule| rule.colours.is_none())
    }
}

impl Field {
    /// Weighs and colours the samples in `span`, from the topmost material down. `out` must hold
    /// the normals, and the biomes' colours if any material shows them.
    pub(super) fn lay_materials(
        &self,
        (grid, stride, span): (Grid, i64, Range<usize>),
        samples: &Samples,
        scratch: &mut FieldScratch,
        out: &mut Shading,
    ) {
        let (level, len, blur) = (self.level, span.len(), (stride as f64 * self.spacing) as f32);
        let rows = span.start / grid.pitch()..span.end / grid.pitch();
        let part = grid.rows(rows.clone());
        let FieldScratch { noise, near, materials: planes, .. } = scratch;
        let MaterialScratch { steepness, left, cover, patches, channels } = planes;
        let [steepness, cover, patches] = [steepness, cover, patches].map(|plane| plane.sized(len));
        let (left, [red, green, blue]) =
            (left.filled(len, 1.0), channels.each_mut().map(|plane| plane.filled(len, 0.0)));
        out.colours.resize(grid.len(), 0);
        let Shading { normals: [_, ups, _], colours, materials: weights, .. } = out;
        let colours = &mut colours[span.clone()];
        vectorised!(level, slopes::from_normals(&ups[span.clone()], steepness));

        for work in self.works.iter().rev() {
            let Some(paved) = work.cover((level, part), blur, near) else { continue };
            cover.copy_from_slice(paved);
            let material = work.paving.material.unwrap_or(self.materials.rules[0].material);
            take(cover, left, &mut weights.plane_mut(material, rows.clone())[span.clone()]);
            let colour = work.paving.colour.0.map(f32::from);
            rule::add_tones([colour; 2], cover, cover, red, green, blue);
        }
        let input = |input: Input| match input {
            Input::Steepness => &*steepness,
            Input::Height => &samples.heights[span.clone()],
            Input::Trait(which) => &samples.traits[which as usize][span.clone()],
        };
        let mut ranges: Vec<(Input, [f32; 2])> = Vec::new();
        let mut range = |which: Input| {
            let known = ranges.iter().find(|known| known.0 == which).map(|known| known.1);
            known.unwrap_or_else(|| {
                let range = vectorised!(level, extremes([input(which)].into_iter()));
                ranges.push((which, range));
                range
            })
        };
        for (rule, edges) in self.materials.rules.iter().zip(self.edges_at(stride)).rev() {
            if rule.opacity == 0.0
                || edges.iter().any(|edge| edge.shuts_out(range(edge.input)))
                || !rule.weigh_biomes(&samples.weights, span.clone(), cover)
            {
                continue;
            }
            rule.fill_patches((level, part), stride, noise, patches);
            for edge in edges.iter().filter(|edge| !edge.lets_in(range(edge.input))) {
                vectorised!(level, edge.apply(input(edge.input), patches, cover));
            }
            if let Some(edge) = rule.patch_edge(stride) {
                vectorised!(level, edge.apply(patches, patches, cover));
            }
            let weights = &mut weights.plane_mut(rule.material, rows.clone())[span.clone()];
            vectorised!(level, {
                take(cover, left, weights);
                let Some(tones) = rule.colours else {
                    return add_packed(colours, cover, red, green, blue);
                };
                rule.to_tones(blur, input(Input::Height), steepness, patches);
                rule::add_tones(tones, patches, cover, red, green, blue);
            });
        }
        vectorised!(level, {
            for (((out, &red), &green), &blue) in
                colours.iter_mut().zip(&*red).zip(&*green).zip(&*blue)
            {
                *out = pack([red, green, blue]);
            }
        });
    }

    /// Paints roads and pads in a world that has no materials.
    pub(super) fn pave(&self, grid: Grid, blur: f32, near: &mut Measures, colours: &mut [u32]) {
        for work in &self.works {
            let paved = work.cover((self.level, grid), blur, near).unwrap_or_default();
            for (colour, &share) in colours.iter_mut().zip(paved) {
                *colour = super::shading::tinted(*colour, work.paving.colour.0, share);
            }
        }
    }
}

/// Turns how much a material would `cover` into how much of it shows.
#[inline(always)]
fn take(cover: &mut [f32], left: &mut [f32], weights: &mut [f32]) {
    for ((cover, left), weight) in cover.iter_mut().zip(left).zip(weights) {
        *cover *= *left;
        *left -= *cover;
        *weight += *cover;
    }
}

#[inline(always)]
fn add_packed(
    colours: &[u32],
    weights: &[f32],
    reds: &mut [f32],
    greens: &mut [f32],
    blues: &mut [f32],
) {
    let sums = reds.iter_mut().zip(greens).zip(blues);
    for (((red, green), blue), (colour, weight)) in sums.zip(colours.iter().zip(weights)) {
        *red += (colour & 255) as i32 as f32 * weight;
        *green += (colour >> 8 & 255) as i32 as f32 * weight;
        *blue += (colour >> 16 & 255) as i32 as f32 * weight;
    }
}
