//! Settings of the pictures and elevation data that a recipe names.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Colour, NoiseLayer};

/// How to read an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReadAs {
    /// Its grey levels are heights.
    Heightmap,
    /// A painted map if its alpha is useful, and otherwise a picture to drape over hills.
    Picture,
    /// Mapbox's encoding: -10000 + (R × 65536 + G × 256 + B) / 10 metres.
    TerrainRgb,
    /// Mapzen's encoding: R × 256 + G + B / 256 - 32768 metres.
    Terrarium,
    /// Flat ground with a square for each pixel, which is blocked if dark.
    Walkable,
}

impl fmt::Display for ReadAs {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// The order of the bytes in each value of a headerless file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    /// Least first: "Windows" in most exporters.
    Little,
    /// Greatest first: "Mac".
    Big,
}

/// The type of each value of a headerless file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RawType {
    /// 0 to 255.
    U8,
    /// 0 to 65535: "16-bit RAW" in most exporters.
    U16,
    /// 16 bits with a sign.
    I16,
    /// 24 bits.
    U24,
    /// 32 bits.
    U32,
    /// 32 bits with a sign.
    I32,
    /// A float of 32 bits.
    F32,
    /// A float of 64 bits.
    F64,
}

impl RawType {
    /// The bytes of one value.
    #[doc(hidden)]
    pub fn depth(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U24 => 3,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The value that stands for full height, for the types that are widened to floats.
    #[doc(hidden)]
    pub fn white(self) -> Option<f64> {
        match self {
            Self::U24 => Some(0xFF_FFFF.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::I32 => Some(i32::MAX.into()),
            _ => None,
        }
    }
}

impl fmt::Display for RawType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// The file that gives a world its ground: elevation data, a painted map or any picture.
///
/// Pixel (column, row) is the sample at `origin` + (column, row) × `pixel_size`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Heightmap {
    /// In a recipe file, every path is relative to that file.
    pub file: PathBuf,
    /// In place of `file`: rows of tiles to join, from the north-west. Georeferenced tiles go
    /// where their coordinates say, in any order.
    pub tiles: Vec<Vec<PathBuf>>,
    /// Pixels that neighbouring tiles share. By default 1 if their edges are equal, and else 0.
    pub overlap: Option<u32>,
    /// By default grey is a heightmap, and colour a picture.
    #[serde(rename = "as")]
    pub read_as: Option<ReadAs>,
    /// The part to keep, in pixels, as `[column, row, width, height]`.
    pub crop: Option<[u32; 4]>,
    /// The distance between pixels. By default a georeferenced file's own, or the spacing.
    pub pixel_size: Option<f64>,
    /// For a file without units: the heights of 0 and of full scale. By default they are chosen
    /// so that slopes are natural.
    pub height_range: Option<[f64; 2]>,
    /// Multiplies its heights.
    pub height_scale: f64,
    /// Is then added to them.
    pub height_offset: f64,
    /// Whether to remove the terraces of an 8-bit map, or of one in whole metres.
    pub smooth: bool,
    /// The height of noise finer than its pixels. It needs a spacing finer than they are.
    pub detail: f64,
    /// Where its north-west corner lies, as `[x, z]`.
    pub origin: [f64; 2],
    /// Whether the rest of the recipe carries on around it without end.
    pub endless: bool,
    /// The width over which it then fades out. By default a third of its longer side.
    pub blend: Option<f64>,
    /// The columns and rows of a headerless file. By default they are told from the data.
    pub raw_size: Option<[u32; 2]>,
    /// The byte order of a headerless file. By default it is told from the data.
    pub raw_order: Option<ByteOrder>,
    /// The type of a headerless file's values. By default `u8`, `u16` or `f32`, told from the data.
    pub raw_type: Option<RawType>,
    /// The values in each pixel of a headerless file. By default 1.
    pub raw_channels: Option<u32>,
    /// The channel or band that holds heights: its name, such as `red`, or its number from 1.
    pub channel: Option<String>,
    /// A stored value that means missing data, besides any that the file declares.
    pub nodata: Option<f64>,
    /// A colour that means missing data.
    pub key: Option<Colour>,
    /// What applies when it is read as a picture.
    pub picture: Picture,
}

impl Default for Heightmap {
    fn default() -> Self {
        Self {
            file: PathBuf::new(),
            tiles: Vec::new(),
            overlap: None,
            read_as: None,
            crop: None,
            pixel_size: None,
            height_range: None,
            height_scale: 1.0,
            height_offset: 0.0,
            smooth: false,
            detail: 0.0,
            origin: [0.0; 2],
            endless: false,
            blend: None,
            raw_size: None,
            raw_order: None,
            raw_type: None,
            raw_channels: None,
            channel: None,
            nodata: None,
            key: None,
            picture: Picture::default(),
        }
    }
}

impl Heightmap {
    /// The file to name in messages.
    #[doc(hidden)]
    pub fn name(&self) -> &Path {
        self.tiles.iter().flatten().next().unwrap_or(&self.file)
    }

    /// Whether it says that the file is headerless.
    #[doc(hidden)]
    pub fn has_raw_layout(&self) -> bool {
        self.raw_size.is_some() || self.raw_type.is_some() || self.raw_channels.is_some()
    }

    /// Whether it has a key that save format 1 cannot hold.
    #[doc(hidden)]
    pub fn needs_format_2(&self) -> bool {
        let Self { raw_type, raw_channels, channel, nodata, key, .. } = self;
        raw_type.is_some()
            || raw_channels.is_some()
            || channel.is_some()
            || nodata.is_some()
            || key.is_some()
    }
}

/// How a painted map or any other picture becomes ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Picture {
    /// Whether alpha is height. By default it is, unless it is opaque or only outlines a picture.
    pub painted: Option<bool>,
    /// Whether its colours cover the ground. By default they do, unless it is painted.
    pub drape: Option<bool>,
    /// Its relief. By default gentle hills to suit its size, or nothing if it is painted.
    pub noise: Option<Vec<NoiseLayer>>,
    /// How far white stands above black, if it is not painted.
    pub brightness: f64,
    /// The pixels that brightness is averaged over, along each axis.
    pub brightness_blur: u32,
    /// The props that red, green and blue pixels place. An empty name places none.
    pub kinds: [String; 3],
    /// A pixel counts if its other channels are at least this share below its strongest, 0 to 1.
    pub min_saturation: f64,
    /// A pixel counts only if its strongest channel reaches this, 0 to 1.
    pub min_value: f64,
    /// Whether props painted at full opacity take the height of the ground around them.
    pub level_dots: bool,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            painted: None,
            drape: None,
            noise: None,
            brightness: 0.0,
            brightness_blur: 12,
            kinds: ["rock", "grass", "tree"].map(String::from),
            min_saturation: 0.55,
            min_value: 0.35,
            level_dots: true,
        }
    }
}

/// What a layer's picture decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LayerRole {
    /// The colour of the ground.
    #[default]
    #[serde(alias = "color")]
    Colour,
    /// Biomes, by its legend.
    Biomes,
    /// Painted props: by its legend, or else red, green and blue as in a painted map.
    Props,
    /// Red, green and blue are three kinds of plant, and alpha is their density.
    Vegetation,
    /// Dark pixels block paths, and keep scattered props off.
    NoGo,
    /// Landforms, in generator 2: by its legend, or else blue is sea, black plains and white ranges.
    Guide,
}

/// A further picture, of any resolution, laid over the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Layer {
    /// In a recipe file, every path is relative to that file.
    pub file: PathBuf,
    /// What it decides.
    pub role: LayerRole,
    /// What it is stretched over, as `[x0, z0, x1, z1]`. By default the heightmap, or the world.
    pub area: Option<[f64; 4]>,
    /// A picture stretched over it: the layer holds where that is white, not where black or clear.
    pub mask: Option<PathBuf>,
    /// The biome, the kind of prop or the landform that each colour stands for.
    pub legend: BTreeMap<Colour, String>,
    /// How far each channel may be from a colour of the legend, 0 to 1.
    pub tolerance: f64,
    /// The width over which painted biomes blend. By default a 48th of the longer side.
    pub blend: Option<f64>,
    /// How much a colour layer hides of what is beneath, 0 to 1.
    pub opacity: f64,
    /// The props of red, green and blue. By default bush (rock, for `props`), grass and tree.
    pub kinds: Option<[String; 3]>,
    /// Plants per hectare where red, green or blue is full. By default as many as fit.
    pub density: Option<[f64; 3]>,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            file: PathBuf::new(),
            role: LayerRole::default(),
            area: None,
            mask: None,
            legend: BTreeMap::new(),
            tolerance: 0.08,
            blend: None,
            opacity: 1.0,
            kinds: None,
            density: None,
        }
    }
}

impl Layer {
    #[doc(hidden)]
    pub fn kinds(&self) -> [String; 3] {
        let red = if self.role == LayerRole::Vegetation { "bush" } else { "rock" };
        self.kinds.clone().unwrap_or_else(|| [red, "grass", "tree"].map(String::from))
    }
}
