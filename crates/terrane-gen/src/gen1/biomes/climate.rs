//! Temperature and moisture, by which biomes are placed.

use terrane_base::noise::hash::Seed;
use terrane_base::noise::value_noise;
use terrane_recipe::{Biome, Recipe};

/// A biome this many metres from its altitudes fits as badly as one a whole unit too warm.
const METRES_PER_UNIT: f64 = 1000.0;

pub(super) struct Climate {
    seed: Seed,
    /// In lattice steps.
    size: f64,
    cooling: f64,
    sea: f64,
    /// Each biome's ranges of temperature, moisture and altitude.
    ranges: Vec<[Option<[f64; 2]>; 3]>,
}

/// Names the biomes that generator 1 never places, because others have no climate.
pub(in crate::gen1) fn warning_of_hidden_biomes(recipe: &Recipe) -> Option<String> {
    let names = |has_range: bool| {
        let is_ranged =
            |own: &Biome| [own.temperature, own.moisture, own.altitude].iter().any(Option::is_some);
        let biomes =
            recipe.biomes.iter().filter(|own| own.share > 0.0 && is_ranged(own) == has_range);
        biomes.map(|own| format!("`{}`", own.name)).collect::<Vec<_>>().join(", ")
    };
    let (hidden, everywhere) = (names(true), names(false));
    (!hidden.is_empty() && !everywhere.is_empty()).then(|| {
        format!(
            "a biome with a climate ({hidden}) never appears beside one that has none, in generator 1; \
             add `temperature = [0, 1]` to {everywhere}"
        )
    })
}

impl Climate {
    /// `None` if no biome asks for one.
    pub fn new(recipe: &Recipe, biomes: &[Biome], seed: Seed) -> Option<Self> {
        let in_units = |ends: [f64; 2]| ends.map(|end| end / METRES_PER_UNIT);
        let ranges: Vec<_> = biomes
            .iter()
            .map(|biome| [biome.temperature, biome.moisture, biome.altitude.map(in_units)])
            .collect();
        let map = &recipe.biome_map;
        ranges.as_flattened().iter().any(Option::is_some).then(|| Self {
            seed,
            size: map.climate_size.unwrap_or(5.0 * map.size) / recipe.spacing,
            cooling: map.cooling,
            sea: recipe.water.as_ref().and_then(|water| water.sea_level).unwrap_or(0.0),
            ranges,
        })
    }

    /// How far each biome is from suiting a point, given in steps: 0 if it does.
    pub fn misfits(&self, point: [f64; 2], altitude: f64) -> impl Iterator<Item = f64> {
        let [x, z] = point.map(|c| c / self.size);
        // Turned, so that no belt follows the axes.
        let [warmth, moisture] = [0, 1].map(|which| {
            0.5 + 0.6 * value_noise(self.seed.with(which), [0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x])
        });
        let temperature = warmth - self.cooling * (altitude - self.sea).max(0.0) / 1000.0;
        let values =
            [temperature.clamp(0.0, 1.0), moisture.clamp(0.0, 1.0), altitude / METRES_PER_UNIT];
        self.ranges.iter().map(move |ranges| {
            let gaps = ranges.iter().zip(values).filter_map(|(range, value)| {
                range.map(|[low, high]| (low - value).max(value - high).max(0.0))
            });
            // Generator 1 starts from -0.0, which sorts below 0.0. So a biome with no range always
            // beats one whose range fits. That is a fault, and a later generator must start from 0.0.
            gaps.fold(-0.0, |sum, gap| sum + gap)
        })
    }
}
