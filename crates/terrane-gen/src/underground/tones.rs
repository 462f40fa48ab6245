//! The colour of a material in a cut.

use terrane_base::noise::hash::Seed;
use terrane_recipe::Recipe;

use super::waves::{Fixed, bands, patches, rate};
use crate::generator::Material;
use crate::kernels::ramp::{mix, unit};

pub(super) struct Tones {
    /// Its own and its patches', from 0 to 255.
    colours: [[f32; 3]; 2],
    seed: u64,
    band_rate: i64,
    /// How much bands count for, against patches.
    banding: f32,
}

impl Tones {
    pub fn new(recipe: &Recipe, material: &Material, seed: Seed) -> Self {
        let rules = || recipe.materials.iter().filter(|rule| rule.name == material.name);
        let own = material.colour.0.map(f32::from);
        let patch = rules().find_map(|rule| rule.patch_colour);
        let thickness = rules().find_map(|rule| rule.bands);
        Self {
            colours: [own, patch.map_or(own.map(|c| c * 0.76), |own| own.0.map(f32::from))],
            seed: seed.named(&material.name).0,
            // The thinnest band must span a few voxels.
            band_rate: rate(thickness.map_or(1.7, |own| (own / 2.0).max(1.2))),
            banding: if thickness.is_some() { 0.6 } else { 0.3 },
        }
    }

    /// `bed` is the height in the undulating beds. `sharpness` fades both patterns, from 1 to 0.
    #[inline(always)]
    pub fn at(&self, position: Fixed, bed: i64, sharpness: f32) -> [u8; 3] {
        let pattern = self.banding * bands(self.seed, bed.wrapping_mul(self.band_rate))
            + (0.8 - self.banding) * patches(self.seed, position, const { rate(2.9) });
        let tone = unit(0.45 + sharpness * pattern);
        [0, 1, 2].map(|i| (mix(self.colours[0][i], self.colours[1][i], tone) + 0.5) as u8)
    }
}
