//! The biomes' own colours, filtered to the stride of the grid that they are seen at.

use fearless_simd::Level;
use terrane_base::grid::Plane;
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};
use terrane_raster::Rasters;
use terrane_recipe::{Biome, Colour, Recipe, from_default};

use super::palette::Palette;
use crate::generator::View;
use crate::kernels::shading::{Shading, pack};
use crate::samples::Scratch;

/// Patches narrower than this many samples would speckle, so they are left out.
pub(super) const NARROWEST_PATCH: f64 = 3.0;

pub(super) struct BiomeColours {
    /// By the number of the biome.
    palettes: Vec<Palette>,
    patches: Noise,
}

impl BiomeColours {
    pub fn new(recipe: &Recipe, biomes: &[Biome], seed: Seed) -> Self {
        let wavelength = 330.0 / recipe.spacing;
        let patches =
            Spectrum { wavelength, amplitude: 0.62, octaves: 3, lacunarity: 4.3, gain: 0.7 };
        Self {
            palettes: biomes
                .iter()
                .map(|own| Palette::new(own, !recipe.materials.is_empty()))
                .collect(),
            patches: Noise::new(seed, NoiseKind::Perlin, Fractal::Fbm, patches),
        }
    }

    /// Writes the biomes' colours, blended by their weights.
    pub fn paint(
        &self,
        simd: Level,
        view: &View,
        patches: &mut Plane,
        scratch: &mut Scratch,
        out: &mut Shading,
    ) {
        let &View { grid, stride, ref rows, samples } = view;
        let (span, Scratch { noise, planes, .. }) = (view.span(), scratch);
        let (patches, shortest) = (patches.sized(grid.len()), NARROWEST_PATCH * stride as f64);
        self.patches.fill_down_to(
            shortest,
            simd,
            grid.rows(rows.clone()),
            noise,
            &mut patches[span.clone()],
        );
        out.colours.resize(grid.len(), 0);
        let Shading { normals: [_, up, _], colours, .. } = out;
        let ground = [&*samples.heights, &**up, patches];
        if let Some(biome) = samples.weights.sole() {
            let (ground, colours) = (ground.map(|plane| &plane[span.clone()]), &mut colours[span]);
            return vectorised!(simd, paint_alone(self.palettes[biome], ground, colours));
        }
        let [red, green, blue] = planes.each_mut().map(|plane| plane.filled(grid.len(), 0.0));
        for (biome, rows, weights) in samples.weights.reaches() {
            let span = rows.start * grid.pitch()..rows.end * grid.pitch();
            let (palette, ground) =
                (self.palettes[biome], ground.map(|plane| &plane[span.clone()]));
            let sums = [&mut red[span.clone()], &mut green[span.clone()], &mut blue[span.clone()]];
            vectorised!(simd, paint_weighted(palette, ground, &weights[span], sums));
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

#[inline(always)]
fn paint_alone(palette: Palette, [heights, ups, patches]: [&[f32]; 3], out: &mut [u32]) {
    for (((out, &height), &up), &patch) in out.iter_mut().zip(heights).zip(ups).zip(patches) {
        *out = pack(palette.colour(height, up, patch));
    }
}

#[inline(always)]
fn paint_weighted(
    palette: Palette,
    [heights, ups, patches]: [&[f32]; 3],
    weights: &[f32],
    sums: [&mut [f32]; 3],
) {
    let [reds, greens, blues] = sums;
    let inputs = heights.iter().zip(ups).zip(patches).zip(weights);
    for (((red, green), blue), (((&height, &up), &patch), weight)) in
        reds.iter_mut().zip(greens).zip(blues).zip(inputs)
    {
        let colour = palette.colour(height, up, patch);
        *red += colour[0] * weight;
        *green += colour[1] * weight;
        *blue += colour[2] * weight;
    }
}

/// The recipe's biomes in the order of their numbers, or one that stands in for none.
pub(crate) fn sorted_biomes(recipe: &Recipe, rasters: &Rasters) -> Vec<Biome> {
    let mut biomes = recipe.biomes.clone();
    if biomes.is_empty() {
        biomes.push(plain_biome(rasters));
    }
    biomes.sort_by(|a, b| a.name.cmp(&b.name));
    biomes
}

/// Stands in when a recipe has no biome. On a heightmap it pales with height, as relief maps do.
fn plain_biome(rasters: &Rasters) -> Biome {
    let mut biome = from_default!(Biome { noise: Some(Vec::new()) });
    if let Some(elevation) = &rasters.elevation {
        let [low, high] = elevation.height_range().map(f64::from);
        biome.peak_colour = (high > low).then_some(Colour([0xc2, 0xb4, 0x8e]));
        biome.peak_heights = [low + (high - low) * 0.2, high];
    }
    biome
}
