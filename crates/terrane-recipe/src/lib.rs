//! Recipes: their settings, checks, TOML and presets.

#![warn(missing_docs, clippy::disallowed_methods)]

mod art;
mod biome;
mod caves;
#[doc(hidden)]
pub mod check;
mod check_generators;
mod check_rasters;
mod colour;
#[doc(hidden)]
pub mod conditions;
mod erosion;
mod explain;
#[doc(hidden)]
pub mod generators;
mod land;
mod material;
mod noise;
#[doc(hidden)]
pub mod parse;
#[doc(hidden)]
pub mod presets;
mod prop;
mod raster;
mod read;
mod road;
mod shaping;
mod sidecar;
mod site;
mod source;
mod stage;
mod suggest;
mod text;
mod underground;
mod water;

use serde::{Deserialize, Serialize};

pub use art::TextureSet;
pub use biome::{Biome, BiomeMap};
pub use caves::Caves;
pub use colour::Colour;
pub use conditions::FieldRanges;
pub use erosion::{Erosion, Simulation};
pub use land::{Guide, Land, Landform, Start};
pub use material::MaterialRule;
pub use noise::NoiseLayer;
pub use prop::{PropModel, PropSettings, Scatter, kind_tag};
pub use raster::{ByteOrder, Heightmap, Layer, LayerRole, Picture, RawType, ReadAs};
pub use road::{Pad, Road};
pub use shaping::{Continents, Dunes, Falloff, Terraces};
pub use sidecar::{Sidecar, without_gz};
pub use site::{RoadNetwork, SiteKind};
pub use source::{Files, Reader, Source};
pub use stage::{StagePlace, StageSettings};
#[doc(hidden)]
pub use suggest::suggest;
pub use underground::{Soil, Stratum, Underground, Vein};
pub use water::Water;

pub use terrane_base::noise::{Fractal, NoiseKind};

/// Everything that decides a world's ground. `docs/reference/recipes.md` lists the keys and their ranges.
///
/// The default is an endless flat plain; [`Recipe::preset`] is the usual place to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// The version of the recipe's layout.
    pub format: u32,
    /// The version of the arithmetic. A released version always gives the same bits.
    pub generator: u32,
    /// With 1, its files are read as release 0.1.0 read them. That keeps the ground of a save from then.
    #[doc(hidden)]
    pub reader: Option<u32>,
    /// Picks one of the worlds that the other settings allow.
    pub seed: u64,
    /// The distance between samples at the finest level. With a heightmap, 0 means that of its
    /// pixels, which is what a recipe file gets if it leaves the key out.
    pub spacing: f64,
    /// Bounds the world to `[x, z]` from the origin. Without it or a heightmap, it is endless.
    pub size: Option<[f64; 2]>,
    /// Elevation data or a picture to make the ground from, which usually also bounds the world.
    pub heightmap: Option<Heightmap>,
    /// Further pictures: colours, biomes, props, vegetation and no-go areas.
    #[serde(rename = "layer")]
    pub layers: Vec<Layer>,
    /// The seas, ranges and plateaus of generator 2.
    pub land: Option<Land>,
    /// Landforms at given places, in generator 2.
    #[serde(rename = "guide", skip_serializing_if = "Vec::is_empty")]
    pub guides: Vec<Guide>,
    /// Relief that is added everywhere, whatever the biome.
    pub noise: Vec<NoiseLayer>,
    /// How biomes are laid out.
    pub biome_map: BiomeMap,
    /// The kinds of country. With none, there is one that adds no relief.
    #[serde(rename = "biome")]
    pub biomes: Vec<Biome>,
    /// Pairs of `[old height, new height]`, which the sum of the noise and the biomes is bent through.
    pub curve: Vec<[f64; 2]>,
    /// Land and sea.
    pub continents: Option<Continents>,
    /// Islands, clearings and valleys at given places.
    #[serde(rename = "falloff")]
    pub falloffs: Vec<Falloff>,
    /// Simulated erosion, for a bounded world.
    pub simulation: Option<Simulation>,
    /// Gullies, ridges and scree, for any world.
    pub erosion: Option<Erosion>,
    /// Beds of rock.
    pub terraces: Option<Terraces>,
    /// Fields of dunes, each on top of those before it.
    pub dunes: Vec<Dunes>,
    /// The sea, rivers and lakes.
    pub water: Option<Water>,
    /// Level polygons.
    #[serde(rename = "pad")]
    pub pads: Vec<Pad>,
    /// Roads, each laid over the pads and the roads before it.
    #[serde(rename = "road")]
    pub roads: Vec<Road>,
    /// Kinds of place, such as villages, in generator 2.
    #[serde(rename = "site", skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<SiteKind>,
    /// The roads between sites.
    pub road_network: Option<RoadNetwork>,
    /// The game's own code, in generator 2.
    #[serde(rename = "stage", skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<StageSettings>,
    /// What the ground is made of. With none, it has the biomes' colours.
    #[serde(rename = "material")]
    pub materials: Vec<MaterialRule>,
    /// Soil, strata and ore, and a floor that cannot be dug.
    pub underground: Option<Underground>,
    /// Natural caves, in generator 2.
    pub caves: Option<Caves>,
    /// Kinds of prop besides the built-in ones, and changes to those.
    #[serde(rename = "prop")]
    pub props: Vec<PropSettings>,
    /// Rules that strew props in every biome. A heightmap with no biomes has some by default.
    pub scatter: Option<Vec<Scatter>>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            format: 1,
            generator: 1,
            reader: None,
            seed: 1,
            spacing: 1.0,
            size: None,
            heightmap: None,
            layers: Vec::new(),
            land: None,
            guides: Vec::new(),
            noise: Vec::new(),
            biome_map: BiomeMap::default(),
            biomes: Vec::new(),
            curve: Vec::new(),
            continents: None,
            falloffs: Vec::new(),
            simulation: None,
            erosion: None,
            terraces: None,
            dunes: Vec::new(),
            water: None,
            pads: Vec::new(),
            roads: Vec::new(),
            sites: Vec::new(),
            road_network: None,
            stages: Vec::new(),
            materials: Vec::new(),
            underground: None,
            caves: None,
            props: Vec::new(),
            scatter: None,
        }
    }
}

/// `Type { field: value, ..Default::default() }`, which other crates may not write for settings,
/// since those are `#[non_exhaustive]`.
#[doc(hidden)]
#[macro_export]
macro_rules! from_default {
    ($type:path { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut settings = <$type>::default();
        $(settings.$field = $crate::from_default!(@value $field $($value)?);)*
        settings
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
