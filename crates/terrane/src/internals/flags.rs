//! The flags that say how to open a world, which the command and Studio both take.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::recipe::Colour;
use crate::{ByteOrder, Error, OpenSettings, RawType, ReadAs, Result, side};

const BYTE_ORDERS: &[(&str, ByteOrder)] = &[("little", ByteOrder::Little), ("big", ByteOrder::Big)];
const RAW_TYPES: &[(&str, RawType)] = &[
    ("u8", RawType::U8),
    ("u16", RawType::U16),
    ("i16", RawType::I16),
    ("u24", RawType::U24),
    ("u32", RawType::U32),
    ("i32", RawType::I32),
    ("f32", RawType::F32),
    ("f64", RawType::F64),
];

/// How to read an image.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum ImageKind {
    /// Grey levels are heights
    Heightmap,
    /// Alpha is height and saturated dots are props; with no useful alpha, it is draped over hills
    Picture,
    /// Elevation in Mapbox's colours
    TerrainRgb,
    /// Elevation in Mapzen's colours
    Terrarium,
    /// Flat ground with a square for each pixel, blocked if dark
    Walkable,
    /// Side-view ground, wherever it is not clear
    Sprite,
}

/// Overrides of a recipe, and of what is assumed about a file.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct OpenFlags {
    /// Override the recipe's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Metres between samples, or between a file's pixels [default for a file: its true size, or 1]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    spacing: Option<f64>,
    /// Give elevation data this preset's detail, rivers, materials and props
    #[arg(long, value_name = "PRESET")]
    like: Option<String>,
    /// How to read an image [default: grey is a heightmap, colour a picture]
    #[arg(long = "as", value_name = "KIND")]
    pub read_as: Option<ImageKind>,
    /// For a file without units, the heights of 0 and of full scale [default: natural slopes]
    #[arg(long, value_name = "LOW,HIGH", value_parser = numbers::<2>, allow_hyphen_values = true)]
    height_range: Option<[f64; 2]>,
    /// Multiply a file's heights; 0.3048 turns feet into metres
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    height_scale: Option<f64>,
    /// The channel or band that holds heights: a name such as red, or a number from 1
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,
    /// A value that means missing data, besides any that the file declares
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    nodata: Option<f64>,
    /// A sprite's pixels of this colour are empty, as ff00ff or 255,0,255
    #[arg(long, value_name = "COLOUR", value_parser = colour)]
    key: Option<Colour>,
    /// Remove the terraces of an 8-bit map
    #[arg(long)]
    smooth: bool,
    /// The columns and rows of a headerless file [default: told from the data]
    #[arg(long, value_name = "W,H", value_parser = pixels)]
    raw_size: Option<[u32; 2]>,
    /// The byte order of a headerless file [default: told from the data]
    #[arg(long, value_name = "ORDER", value_parser = one_of(BYTE_ORDERS))]
    raw_order: Option<ByteOrder>,
    /// The type of a headerless file's values [default: u8, u16 or f32, told from the data]
    #[arg(long, value_name = "TYPE", ignore_case = true, value_parser = one_of(RAW_TYPES))]
    raw_type: Option<RawType>,
    /// The values in each pixel of a headerless file [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16))]
    raw_channels: Option<u32>,
}

impl OpenFlags {
    /// Whether `name`, read with these flags, is a side view rather than a 3D world.
    pub fn is_side_view(&self, name: &Path) -> bool {
        self.read_as == Some(ImageKind::Sprite) || side::Terrain::is_side_view(name)
    }

    /// Whether any flag is given that a side view has no use for.
    pub fn has_3d_flags(&self) -> bool {
        let read_as = self.read_as.filter(|&kind| kind == ImageKind::Sprite);
        *self != Self { seed: self.seed, key: self.key, read_as, ..Self::default() }
    }

    /// For a side view.
    pub fn side_settings(&self) -> side::OpenSettings {
        let mut settings = side::OpenSettings::default();
        (settings.seed, settings.key) = (self.seed, self.key);
        settings
    }

    /// For a 3D world.
    pub fn settings(&self) -> Result<OpenSettings> {
        let mut settings = OpenSettings::default();
        settings.read_as = match self.read_as {
            Some(ImageKind::Sprite) => return Err(Error::argument("a sprite is not a 3D world")),
            _ if self.key.is_some() => {
                return Err(Error::argument(
                    "a colour key needs a sprite; use `carve`, or to `info` add --as sprite",
                ));
            }
            Some(ImageKind::Heightmap) => Some(ReadAs::Heightmap),
            Some(ImageKind::Picture) => Some(ReadAs::Picture),
            Some(ImageKind::TerrainRgb) => Some(ReadAs::TerrainRgb),
            Some(ImageKind::Terrarium) => Some(ReadAs::Terrarium),
            Some(ImageKind::Walkable) => Some(ReadAs::Walkable),
            None => None,
        };
        (settings.seed, settings.spacing) = (self.seed, self.spacing);
        (settings.height_range, settings.height_scale) = (self.height_range, self.height_scale);
        (settings.channel, settings.nodata) = (self.channel.clone(), self.nodata);
        (settings.raw_size, settings.raw_order) = (self.raw_size, self.raw_order);
        (settings.raw_type, settings.raw_channels) = (self.raw_type, self.raw_channels);
        (settings.smooth, settings.like) = (self.smooth, self.like.clone());
        Ok(settings)
    }
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|given| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        found.map(|&(_, value)| value).ok_or("it is not one of the choices")
    })
}

/// Parses exactly `N` numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let parse = |part: &str| part.trim().parse().map_err(|_| format!("`{part}` is not a number"));
    let numbers: Vec<f64> = text.split(',').map(parse).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|found: Vec<f64>| {
        format!("give {N} numbers with commas between them, not {}", found.len())
    })
}

/// Parses `W,H` or `WxH`.
pub fn pixels(text: &str) -> Result<[u32; 2], String> {
    let sides = numbers::<2>(&text.replace(['x', 'X', '×'], ","))?;
    if sides.iter().any(|&side| side < 1.0 || f64::from(side as u32) != side) {
        return Err("give the columns and the rows as whole numbers above 0".into());
    }
    Ok(sides.map(|side| side as u32))
}

/// Parses `ff00ff` or `255,0,255`.
pub fn colour(text: &str) -> Result<Colour, String> {
    let channels: Result<Vec<u8>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    match channels.as_deref() {
        Ok(&[red, green, blue]) => Ok(Colour([red, green, blue])),
        _ => text.parse().map_err(|error: Error| error.to_string()),
    }
}
