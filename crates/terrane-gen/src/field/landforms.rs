//! The stages after the broad shape: gullies, terraces, dunes, water, roads.

use terrane_base::grid::{Grid, Plane, Weights};
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_recipe::Recipe;

use super::gullies::Gullies;
use super::ramp::{greater, smooth, unit};
use super::shaping::{Dunes, Terraces};
use super::{Field, FieldScratch, NO_WATER, Samples, Trait};

/// In metres: the scale of curvature in a world with no gullies.
const USUAL_GUIDE_CELL: f64 = 64.0;
/// At the waterline, a beach has this share of the slope that the ground had.
const BEACH_SLOPE: f32 = 0.22;

/// What a biome scales.
#[derive(Clone, Copy)]
pub(super) enum Landform {
    Gullies,
    Terraces,
    Dunes,
}

#[derive(Clone, Copy)]
pub(super) struct Sea {
    pub level: f32,
    beach: f32,
}

pub(super) struct Landforms {
    /// In lattice steps.
    guide_cell: i64,
    pub gullies: Option<Gullies>,
    pub terraces: Option<Terraces>,
    pub dunes: Vec<Dunes>,
    pub sea: Option<Sea>,
}

impl Landforms {
    pub fn new(recipe: &Recipe, seed: Seed) -> Self {
        let spacing = recipe.spacing;
        let erosion = recipe.erosion.as_ref().filter(|erosion| erosion.strength > 0.0);
        let guide_cell = erosion.map_or(USUAL_GUIDE_CELL, |erosion| erosion.size / 8.0);
        let dunes = recipe.dunes.iter().zip(0..);
        Self {
            guide_cell: ((guide_cell / spacing).round() as i64).max(2),
            gullies: erosion.map(|erosion| Gullies::new(erosion, seed.named("gullies"), spacing)),
            terraces: recipe
                .terraces
                .as_ref()
                .map(|own| Terraces::new(own, seed.named("terraces"), spacing)),
            dunes: dunes
                .map(|(own, at)| Dunes::new(own, seed.named("dunes").with(at), spacing))
                .collect(),
            sea: recipe.water.as_ref().and_then(|water| {
                Some(Sea { level: water.sea_level? as f32, beach: (water.beach as f32).max(1e-3) })
            }),
        }
    }
}

impl Sea {
    /// It never turns a rise into a fall, nor land into sea.
    #[inline(always)]
    pub fn ease(&self, height: f32) -> f32 {
        let above = height - self.level;
        height - above * (1.0 - BEACH_SLOPE) * (1.0 - smooth(above.abs() / (2.0 * self.beach)))
    }

    #[inline(always)]
    fn shore(&self, heights: &mut [f32], water: &mut [f32], wetness: &mut [f32]) {
        for ((height, water), wetness) in heights.iter_mut().zip(water).zip(wetness) {
            *height = self.ease(*height);
            *water = self.level;
            *wetness = greater(*wetness, unit(1.0 - (*height - self.level) * 0.5));
        }
    }
}

impl Field {
    /// Everything but roads and pads.
    pub(super) fn fill_untouched(&self, grid: Grid, scratch: &mut FieldScratch, out: &mut Samples) {
        self.fill_broad(grid, 0.0, scratch, &mut out.heights, &mut out.weights);
        let Landforms { gullies, terraces, dunes, sea, .. } = &self.landforms;
        let is_plain = gullies.is_none()
            && terraces.is_none()
            && dunes.is_empty()
            && self.traits == [false; 4];
        for (plane, blank) in out.traits.iter_mut().zip([0.0, 0.0, 0.0, NO_WATER]) {
            plane.filled(if is_plain { 0 } else { grid.len() }, blank);
        }
        if !is_plain {
            self.weather(grid, scratch, out);
        }
        let Samples { heights, traits: [curvature, sediment, wetness, water], .. } = out;
        if let Some(site) =
            self.rasters.footprint.filter(|site| site.blend.is_some() && site.reaches(grid))
        {
            let none = scratch.relief.filled(grid.len(), 0.0);
            [curvature, sediment].into_iter().for_each(|plane| site.merge(grid, none, plane));
            self.fill_site(grid, 0.0, scratch, heights);
        }
        if let Some(sea) = sea {
            vectorised!(self.level, sea.shore(heights, water, wetness));
        }
        if let Some(drainage) = &self.drainage {
            let planes = [&mut **heights, &mut **water, &mut **wetness];
            drainage.apply((self.level, grid), (&mut scratch.near, &mut scratch.layer), planes);
        }
        for (plane, _) in out.traits.iter_mut().zip(self.traits).filter(|(_, is_kept)| !is_kept) {
            plane.sized(0);
        }
    }

    fn weather(&self, grid: Grid, scratch: &mut FieldScratch, out: &mut Samples) {
        let (on, Landforms { guide_cell, gullies, terraces, dunes, .. }) =
            ((self.level, grid), &self.landforms);
        let needs_curvature =
            self.traits[Trait::Curvature as usize] || self.traits[Trait::Wetness as usize];
        // Taken out, so that the rest of the scratch can be lent for its samples.
        let mut guide = std::mem::take(&mut scratch.guide);
        if gullies.is_some() || needs_curvature {
            let (mut heights, mut weights) = std::mem::take(&mut scratch.broad);
            let coarse = guide.lay_out(self.level, grid, *guide_cell, self.spacing);
            self.fill_broad(coarse, 3.0 * *guide_cell as f64, scratch, &mut heights, &mut weights);
            guide.spread(self.level, &heights);
            scratch.broad = (heights, weights);
        }
        let FieldScratch {
            noise, stripes, layer, relief, spare, strengths, gullies: planes, ..
        } = scratch;
        let Samples { heights, weights, traits: [curvature, sediment, wetness, _] } = out;
        if let Some(gullies) = gullies
            && self.weigh(Landform::Gullies, weights, strengths, grid.len())
        {
            gullies.cut(on, &mut guide, strengths, (planes, stripes, noise), [heights, sediment]);
        } else if gullies.is_some() {
            sediment.fill(1.0);
        }
        if let Some(terraces) = terraces
            && self.weigh(Landform::Terraces, weights, strengths, grid.len())
        {
            terraces.apply(on, (noise, layer), strengths, [heights, sediment]);
        }
        if !dunes.is_empty() && self.weigh(Landform::Dunes, weights, strengths, grid.len()) {
            for dunes in dunes {
                dunes.apply(
                    on,
                    (noise, stripes, [layer, relief, spare]),
                    strengths,
                    [heights, sediment],
                );
            }
        }
        if needs_curvature {
            let scale = (0.2 * *guide_cell as f64 * self.spacing) as f32;
            vectorised!(self.level, curve(scale, heights, &guide.heights, curvature, wetness));
        }
        scratch.guide = guide;
    }

    /// Writes how strongly the biomes at each sample want a landform. False if none wants any.
    fn weigh(&self, landform: Landform, weights: &Weights, out: &mut Plane, len: usize) -> bool {
        let (out, mut is_wanted) = (out.filled(len, 0.0), false);
        for (biome, _, plane) in weights.reaches() {
            let strength = self.biomes[biome].landforms[landform as usize];
            if strength > 0.0 {
                vectorised!(
                    self.level,
                    out.iter_mut().zip(plane).for_each(|(sum, weight)| *sum += strength * weight)
                );
                is_wanted = true;
            }
        }
        is_wanted
    }
}

/// Curvature is how far the ground stands above its smoothed self, which is the same at any level.
#[inline(always)]
fn curve(
    scale: f32,
    heights: &[f32],
    smoothed: &[f32],
    curvature: &mut [f32],
    wetness: &mut [f32],
) {
    let outputs = curvature.iter_mut().zip(wetness);
    for ((curvature, wetness), (height, smoothed)) in outputs.zip(heights.iter().zip(smoothed)) {
        let above = height - smoothed;
        *curvature = above / (above.abs() + scale);
        *wetness = 0.65 * unit(-*curvature);
    }
}
