//! How much of a stage each biome wants.

use fearless_simd::Level;
use terrane_base::grid::Plane;
use terrane_base::jobs::vectorised;
use terrane_recipe::Biome;

use crate::samples::Samples;

/// From 0 to 1, by the number of the biome.
pub(crate) struct Strengths(Vec<f32>);

impl Strengths {
    pub fn new(biomes: &[Biome], strength: impl Fn(&Biome) -> f64) -> Self {
        Self(biomes.iter().map(|biome| strength(biome) as f32).collect())
    }

    /// The strength at each sample; `None` if no biome there wants any.
    pub fn weigh<'a>(
        &self,
        simd: Level,
        samples: &Samples,
        out: &'a mut Plane,
    ) -> Option<&'a [f32]> {
        let (out, mut is_wanted) = (out.filled(samples.heights.len(), 0.0), false);
        for (biome, _, plane) in samples.weights.reaches() {
            let strength = self.0[biome];
            if strength > 0.0 {
                vectorised!(
                    simd,
                    out.iter_mut().zip(plane).for_each(|(sum, weight)| *sum += strength * weight)
                );
                is_wanted = true;
            }
        }
        is_wanted.then_some(out)
    }
}
