//! Settings of biomes and of their layout.

use serde::{Deserialize, Serialize};

use crate::conditions::FieldRanges;
use crate::{Colour, NoiseLayer, Recipe, Scatter};

/// A kind of country, with its own relief and colours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Biome {
    /// Unique. It seeds the biome's place and relief. In generator 1, order in the list changes
    /// nothing. In generator 2, each lies over those before it, where all its conditions hold.
    pub name: String,
    /// How much of the world it takes, relative to the others. In generator 2: the share of the
    /// ground that suits it, in patches, 0 to 1.
    pub share: f64,
    /// The temperatures that it is placed at, from 0 (coldest) to 1. By default all.
    pub temperature: Option<[f64; 2]>,
    /// The same for moisture, from 0 (driest) to 1.
    pub moisture: Option<[f64; 2]>,
    /// The same for the height of the ground before any biome adds to it.
    pub altitude: Option<[f64; 2]>,
    /// The heights that it lies at. This and the next four need generator 2.
    pub heights: Option<[f64; 2]>,
    /// The slopes that it lies on, taken over about 100 m.
    pub slopes: Option<[f64; 2]>,
    /// From 0 (ridges) to 1 (floodplains and shores).
    pub wetness: Option<[f64; 2]>,
    /// Its distances from a river, a lake or the sea, up to 500, which means any further too.
    pub water_distance: Option<[f64; 2]>,
    /// How much of its level ground is shallow pools, 0 to 1: a swamp, at any height.
    pub pools: Option<f64>,
    /// Ranges of the game's own fields, by name. They need generator 2.
    #[serde(skip_serializing_if = "FieldRanges::is_empty")]
    pub fields: FieldRanges,
    /// The height that its noise is added to.
    pub height: f64,
    /// Its relief. By default rolling hills, or nothing on a heightmap.
    pub noise: Option<Vec<NoiseLayer>>,
    /// How much of the recipe's gullies it has, 0 to 1.
    pub erosion: f64,
    /// How much of the recipe's terraces it has, 0 to 1.
    pub terraces: f64,
    /// How much of the recipe's dunes it has, 0 to 1.
    pub dunes: f64,
    /// Of level ground.
    pub colour: Colour,
    /// Mixed into `colour` in patches. By default a darker shade of it.
    pub patch_colour: Option<Colour>,
    /// Of steep ground.
    pub cliff_colour: Colour,
    /// The slopes between which ground turns to `cliff_colour`.
    pub cliff_slopes: [f64; 2],
    /// Of high ground that is not steep, such as snow. By default there is none.
    pub peak_colour: Option<Colour>,
    /// The heights between which ground turns to `peak_colour`.
    pub peak_heights: [f64; 2],
    /// Rules that strew props in it.
    pub scatter: Vec<Scatter>,
}

impl Default for Biome {
    fn default() -> Self {
        Self {
            name: "ground".into(),
            share: 1.0,
            temperature: None,
            moisture: None,
            altitude: None,
            heights: None,
            slopes: None,
            wetness: None,
            water_distance: None,
            pools: None,
            fields: FieldRanges::new(),
            height: 0.0,
            noise: None,
            erosion: 1.0,
            terraces: 1.0,
            dunes: 1.0,
            colour: Colour([0x74, 0x92, 0x48]),
            patch_colour: None,
            cliff_colour: Colour([0x7d, 0x75, 0x6b]),
            cliff_slopes: [32.0, 44.0],
            peak_colour: None,
            peak_heights: [400.0, 450.0],
            scatter: Vec::new(),
        }
    }
}

/// The layout of biomes: cellular noise, whose borders are bent by more noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BiomeMap {
    /// The usual width of one region. Neighbours of the same biome join into larger ones.
    pub size: f64,
    /// The width over which heights and colours blend, at most `size`. By default a third of it.
    pub blend: Option<f64>,
    /// How much borders wander, from 0 (straight) to 1.
    pub wander: f64,
    /// The usual width of a warm or a wet belt. By default five times `size`.
    pub climate_size: Option<f64>,
    /// How much the temperature, which runs from 0 to 1, falls over 1000 m of altitude.
    pub cooling: f64,
}

impl BiomeMap {
    #[doc(hidden)]
    pub fn blend_width(&self) -> f64 {
        self.blend.unwrap_or(self.size / 3.0)
    }
}

impl Default for BiomeMap {
    fn default() -> Self {
        Self { size: 2000.0, blend: None, wander: 0.5, climate_size: None, cooling: 0.4 }
    }
}

impl Recipe {
    /// Sorted, as a field numbers them.
    #[doc(hidden)]
    pub fn biome_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.biomes.iter().map(|biome| biome.name.as_str()).collect();
        names.sort_unstable();
        names
    }
}
