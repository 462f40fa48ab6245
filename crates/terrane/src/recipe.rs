//! Recipes: the plain settings that describe a world. Lengths are in metres, angles in degrees.

pub use terrane_recipe::{
    Biome, BiomeMap, ByteOrder, Caves, Colour, Continents, Dunes, Erosion, Falloff, FieldRanges,
    Files, Fractal, Guide, Heightmap, Land, Landform, Layer, LayerRole, MaterialRule, NoiseKind,
    NoiseLayer, Pad, Picture, PropModel, PropSettings, RawType, ReadAs, Recipe, Road, RoadNetwork,
    Scatter, Simulation, SiteKind, Soil, Source, StagePlace, StageSettings, Start, Stratum,
    Terraces, TextureSet, Underground, Vein, Water,
};
