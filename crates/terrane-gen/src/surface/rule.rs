//! One rule of a material: a product of soft edges, frayed by a noise of its own.

use std::ops::Range;

use fearless_simd::Level;
use terrane_base::grid::{Grid, Weights};
use terrane_base::noise::{Fractal, Noise, NoiseKind, NoiseScratch, Spectrum};
use terrane_recipe::{MaterialRule, from_default};

use super::colours::NARROWEST_PATCH;
use crate::conditions::{Edge, Input, edges};
use crate::game::FieldTests;
use crate::kernels::ramp::{bell_threshold, mix, unit, whole};
use crate::pipeline::Setup;

const PATCHES: Spectrum =
    Spectrum { wavelength: 1.0, amplitude: 0.75, octaves: 5, lacunarity: 2.7, gain: 0.68 };
/// Of an octave of amplitude 1.
const DEVIATION: f64 = 0.39;

pub(super) struct Rule {
    pub material: usize,
    pub edges: Vec<Edge>,
    pub fields: FieldTests,
    pub opacity: f32,
    /// Its own and its patches', from 0 to 255. Without them it shows the biomes' colours.
    pub colours: Option<[[f32; 3]; 2]>,
    biomes: Vec<usize>,
    patches: Noise,
    /// In lattice steps.
    patch_size: f64,
    /// If it takes only a share: the value of `patches` that it lies above, in deviations.
    threshold: Option<f64>,
    bands: Option<f32>,
}

impl Rule {
    pub fn new(setup: &Setup, index: usize) -> Self {
        let (recipe, seed) = (setup.inputs.recipe, setup.seed.named("materials"));
        let settings = &recipe.materials[index];
        let namesakes =
            || recipe.materials[..=index].iter().filter(|rule| rule.name == settings.name);
        let coloured = namesakes().rfind(|rule| rule.colour.is_some());
        let colours = coloured.and_then(|rule| {
            let own = rule.colour?.0.map(f32::from);
            let patch = settings.patch_colour.or(rule.patch_colour);
            Some([
                own,
                patch.map_or(own.map(|channel| channel * 0.84), |colour| colour.0.map(f32::from)),
            ])
        });
        // The first has no conditions, so that weights always sum to one.
        let settings = match index {
            0 => &from_default!(MaterialRule {
                bands: settings.bands,
                patch_size: settings.patch_size
            }),
            _ => settings,
        };
        let name = recipe.materials[index].name.as_str();
        let (patch_size, biomes) = (settings.patch_size / recipe.spacing, recipe.biome_names());
        let seed = seed.named(name).with(namesakes().count() as u64);
        Self {
            material: recipe.material_names().binary_search(&name).unwrap_or_default(),
            edges: edges(&settings.conditions(), settings.fade, settings.ragged),
            fields: FieldTests::new(setup.inputs.game, &settings.fields),
            opacity: if settings.share > 0.0 { settings.opacity as f32 } else { 0.0 },
            colours,
            biomes: settings
                .biomes
                .iter()
                .filter_map(|name| biomes.binary_search(&name.as_str()).ok())
                .collect(),
            patches: Noise::new(
                seed,
                NoiseKind::Perlin,
                Fractal::Fbm,
                Spectrum { wavelength: patch_size, ..PATCHES },
            ),
            patch_size,
            threshold: (settings.share < 1.0).then(|| bell_threshold(settings.share)),
            bands: settings.bands.map(|thickness| thickness as f32),
        }
    }

    /// Starts `cover` as its opacity times the weight of its biomes. False if none of them is there.
    pub fn weigh_biomes(&self, weights: &Weights, span: Range<usize>, cover: &mut [f32]) -> bool {
        cover.fill(if self.biomes.is_empty() { self.opacity } else { 0.0 });
        let mut is_there = self.biomes.is_empty();
        for (.., plane) in weights.reaches().filter(|reach| self.biomes.contains(&reach.0)) {
            let shares = cover.iter_mut().zip(&plane[span.clone()]);
            shares.for_each(|(cover, weight)| *cover = unit(*cover + weight * self.opacity));
            is_there = true;
        }
        is_there
    }

    pub fn fill_patches(
        &self,
        on: (Level, Grid),
        stride: i64,
        scratch: &mut NoiseScratch,
        out: &mut [f32],
    ) {
        self.patches.fill_down_to(NARROWEST_PATCH * stride as f64, on.0, on.1, scratch, out);
    }

    /// The edge over its patches that leaves it its share. It widens by as much as the patches
    /// that are too fine for `stride` would have moved it, so the share is the same at any level.
    pub fn patch_edge(&self, stride: i64) -> Option<Edge> {
        let (mut size, mut deviation) = (self.patch_size, DEVIATION * PATCHES.amplitude);
        let (mut all, mut missing) = (0.0, 0.0);
        for _ in 0..PATCHES.octaves {
            all += deviation * deviation;
            missing +=
                if size < NARROWEST_PATCH * stride as f64 { deviation * deviation } else { 0.0 };
            (size, deviation) = (size / PATCHES.lacunarity, deviation * PATCHES.gain);
        }
        Some(Edge {
            input: Input::Height,
            middle: (self.threshold? * all.sqrt()) as f32,
            rate: (1.0 / (0.06 + 11.0 * missing).sqrt()) as f32,
            ragged: 0.0,
        })
    }

    /// Turns `patches` into the share of its second colour. Samples are `blur` metres apart.
    #[inline(always)]
    pub fn to_tones(&self, blur: f32, heights: &[f32], steepness: &[f32], patches: &mut [f32]) {
        let Some(thickness) = self.bands else {
            return patches.iter_mut().for_each(|patch| *patch = unit(0.5 + *patch));
        };
        let per_metre = 1.0 / thickness;
        for ((patch, height), steepness) in patches.iter_mut().zip(heights).zip(steepness) {
            let (place, climb) =
                (height * per_metre + 0.25 * *patch, steepness / (1.02 - steepness));
            let per_sample = climb * blur * per_metre;
            // A band fades out before it is too thin for the samples.
            let band = |rate: f32| {
                let wave = 4.0 * (place * rate - whole(place * rate)).abs() - 1.0;
                (2.0 * wave).clamp(-1.0, 1.0) * unit(1.6 - 3.2 * per_sample * rate)
            };
            let bands = 0.24 * band(0.13) + 0.2 * band(0.47) + 0.14 * band(1.21);
            *patch = unit(0.5 + bands + 0.2 * *patch);
        }
    }
}

/// Adds a blend of two colours, by `tones`, times `weights`.
#[inline(always)]
pub(super) fn add_tones(
    [from, to]: [[f32; 3]; 2],
    tones: &[f32],
    weights: &[f32],
    reds: &mut [f32],
    greens: &mut [f32],
    blues: &mut [f32],
) {
    let sums = reds.iter_mut().zip(greens).zip(blues);
    for (((red, green), blue), (&tone, weight)) in sums.zip(tones.iter().zip(weights)) {
        *red += mix(from[0], to[0], tone) * weight;
        *green += mix(from[1], to[1], tone) * weight;
        *blue += mix(from[2], to[2], tone) * weight;
    }
}
