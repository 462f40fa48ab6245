//! Materials: their weights at each sample, and the colour that they add up to.

use std::sync::OnceLock;

use terrane_base::grid::{Plane, extremes};
use terrane_base::jobs::{pause, vectorised};
use terrane_base::noise::NoiseScratch;
use terrane_recipe::{Biome, Recipe};

use super::rule::{self, Rule};
use super::{SlopeCorrection, Surface};
use crate::conditions::{Edge, Input, steepness_from_normals};
use crate::generator::{Material, View};
use crate::kernels::corridor::Measures;
use crate::kernels::ramp::greater;
use crate::kernels::shading::{Shading, pack};
use crate::pipeline::Setup;
use crate::samples::Channel;
use crate::underground::BUILT_IN;

/// LODs above this one borrow its corrections to slopes.
pub(crate) const CORRECTED_LODS: usize = 12;

pub(super) struct Materials {
    /// From the bottom up.
    rules: Vec<Rule>,
    /// For each LOD, each rule's edges as they must be there to cover as much as at the finest.
    edges: [OnceLock<Vec<Vec<Edge>>>; CORRECTED_LODS + 1],
    slopes: Box<dyn SlopeCorrection>,
}

/// Working memory, reused between calls.
#[derive(Default)]
pub(super) struct MaterialScratch {
    steepness: Plane,
    depths: Plane,
    /// The share of each sample that no material has taken yet.
    left: Plane,
    cover: Plane,
    patches: Plane,
    channels: [Plane; 3],
}

/// The recipe's materials, sorted by name. `biomes` are sorted too.
pub(crate) fn list(recipe: &Recipe, biomes: &[Biome]) -> Vec<Material> {
    let names = recipe.material_names();
    let material = |&name: &&str| {
        let own = || recipe.materials.iter().filter(|rule| rule.name == name);
        let built_in = BUILT_IN.iter().find(|it| it.0 == name && own().next().is_none());
        let usual = built_in.map_or(biomes[0].colour, |it| it.1);
        Material {
            name: name.into(),
            colour: own().find_map(|rule| rule.colour).unwrap_or(usual),
            roughness: own().find_map(|rule| rule.roughness).unwrap_or(0.9) as f32,
        }
    };
    names.iter().map(material).collect()
}

fn lod_of(stride: i64) -> usize {
    ((stride + stride / 2).ilog2() as usize).min(CORRECTED_LODS)
}

impl Materials {
    pub fn new(setup: &Setup, slopes: Box<dyn SlopeCorrection>) -> Self {
        let rules = (0..setup.inputs.recipe.materials.len()).map(|at| Rule::new(setup, at));
        Self { rules: rules.collect(), edges: Default::default(), slopes }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    fn reads_depths(&self) -> bool {
        self.rules.iter().flat_map(|rule| &rule.edges).any(|edge| edge.input == Input::Depth)
    }

    pub async fn plan(&self, stride: i64) {
        let lod = lod_of(stride);
        let is_sloping = |rule: &Rule| rule.edges.iter().any(|edge| edge.input == Input::Steepness);
        if lod > 0 && self.edges[lod].get().is_none() && self.rules.iter().any(is_sloping) {
            self.slopes.plan(lod).await;
            self.edges_at(stride);
            pause().await;
        }
    }

    /// Each rule's edges, for samples that are `stride` steps apart.
    fn edges_at(&self, stride: i64) -> &[Vec<Edge>] {
        let lod = lod_of(stride);
        self.edges[lod].get_or_init(|| {
            let mut all: Vec<_> = self.rules.iter().map(|rule| rule.edges.clone()).collect();
            let sloping = all.iter_mut().flatten().filter(|edge| edge.input == Input::Steepness);
            let sloping = Vec::from_iter(sloping);
            if lod > 0 && !sloping.is_empty() {
                self.slopes.correct(lod, sloping);
            }
            all
        })
    }

    /// Whether its first rule takes its colour from the biomes.
    pub fn is_colourless(&self, material: usize) -> bool {
        let first = self.rules.iter().find(|rule| rule.material == material);
        first.is_some_and(|rule| rule.colours.is_none())
    }

    /// Whether any takes its colour from the biomes.
    pub fn shows_biomes(&self) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|rule| rule.colours.is_none())
    }
}

impl Surface {
    /// Weighs and colours the samples, from the topmost material down. `out` must hold
    /// the normals, and the biomes' colours if any material shows them.
    pub(super) fn lay_materials(
        &self,
        view: &View,
        planes: &mut MaterialScratch,
        near: &mut Measures,
        noise: &mut NoiseScratch,
        out: &mut Shading,
    ) {
        let (&View { grid, stride, ref rows, samples }, span) = (view, view.span());
        let (simd, len, blur) = (self.simd, span.len(), (stride as f64 * self.spacing) as f32);
        let part = grid.rows(rows.clone());
        let MaterialScratch { steepness, depths, left, cover, patches, channels } = planes;
        let [steepness, cover, patches] = [steepness, cover, patches].map(|plane| plane.sized(len));
        let (left, [red, green, blue]) =
            (left.filled(len, 1.0), channels.each_mut().map(|plane| plane.filled(len, 0.0)));
        out.colours.resize(grid.len(), 0);
        let Shading { normals: [_, ups, _], colours, materials: weights, .. } = out;
        let colours = &mut colours[span.clone()];
        vectorised!(simd, steepness_from_normals(&ups[span.clone()], steepness));
        if self.materials.reads_depths() {
            let levels = &samples.channels[Channel::Water as usize][span.clone()];
            let inputs = levels.iter().zip(&samples.heights[span.clone()]);
            let outputs = depths.sized(len).iter_mut().zip(inputs);
            vectorised!(simd, outputs.for_each(|(out, (a, b))| *out = greater(a - b, 0.0)));
        }

        for paved in self.paved_near(part, blur).rev() {
            let Some(share) = paved.cover((simd, part), blur, near) else { continue };
            cover.copy_from_slice(share);
            let material = paved.paving.material.unwrap_or_default();
            take(cover, left, &mut weights.plane_mut(material, rows.clone())[span.clone()]);
            let colour = paved.paving.colour.0.map(f32::from);
            rule::add_tones([colour; 2], cover, cover, red, green, blue);
        }
        let input = |input: Input| match input {
            Input::Steepness => &*steepness,
            Input::Depth => &**depths,
            Input::Height => &samples.heights[span.clone()],
            Input::Channel(which) => &samples.channels[which as usize][span.clone()],
        };
        let mut ranges: Vec<(Input, [f32; 2])> = Vec::new();
        let mut range = |which: Input| {
            let known = ranges.iter().find(|known| known.0 == which).map(|known| known.1);
            known.unwrap_or_else(|| {
                let range = vectorised!(simd, extremes([input(which)].into_iter()));
                ranges.push((which, range));
                range
            })
        };
        for (rule, edges) in self.materials.rules.iter().zip(self.materials.edges_at(stride)).rev()
        {
            if rule.opacity == 0.0
                || edges.iter().any(|edge| edge.shuts_out(range(edge.input)))
                || !rule.weigh_biomes(&samples.weights, span.clone(), cover)
            {
                continue;
            }
            rule.fill_patches((simd, part), stride, noise, patches);
            for edge in edges.iter().filter(|edge| !edge.lets_in(range(edge.input))) {
                vectorised!(simd, edge.apply(input(edge.input), patches, cover));
            }
            if let Some(edge) = rule.patch_edge(stride) {
                vectorised!(simd, edge.apply(patches, patches, cover));
            }
            rule.fields.weigh(part, cover);
            let weights = &mut weights.plane_mut(rule.material, rows.clone())[span.clone()];
            vectorised!(simd, {
                take(cover, left, weights);
                let Some(tones) = rule.colours else {
                    return add_packed(colours, cover, red, green, blue);
                };
                rule.to_tones(blur, input(Input::Height), steepness, patches);
                rule::add_tones(tones, patches, cover, red, green, blue);
            });
        }
        vectorised!(simd, {
            for (((out, &red), &green), &blue) in
                colours.iter_mut().zip(&*red).zip(&*green).zip(&*blue)
            {
                *out = pack([red, green, blue]);
            }
        });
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
