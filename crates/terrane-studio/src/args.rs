//! The command line.

use std::path::PathBuf;
use std::str::FromStr;

use bevy::prelude::Resource;
use clap::{Parser, ValueEnum};
use terrane::recipe::Colour;
use terrane::{ByteOrder, OpenSettings};

const EXAMPLES: &str = "\
Examples:
  terrane-studio                                 Pick a preset on the start screen
  terrane-studio my.toml                         Tune a recipe, and write it back
  terrane-studio map.png --height-range 0,900    Fly over a heightmap
  terrane-studio level.png --as sprite           Blast a side-view map
  terrane-studio alpine --no-panels --screenshot alpine.png";

/// Fly over a world, tune its recipe, dig in it and play.
#[derive(Parser, Resource, Clone)]
#[command(name = "terrane-studio", version, after_help = EXAMPLES)]
pub struct Args {
    /// A preset's name, a recipe (.toml), elevation data, a picture or a save (.terrane)
    /// [default: the start screen]
    pub world: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,

    /// Wait until the view is complete, write it to this PNG file, and exit
    #[arg(long, value_name = "FILE.png", value_parser = png, help_heading = "The view")]
    pub screenshot: Option<PathBuf>,
    /// The window's size in pixels
    #[arg(long, value_name = "W,H", default_value = "1440,900", value_parser = window_size)]
    #[arg(help_heading = "The view")]
    pub size: [u32; 2],
    /// Where the camera starts, in metres
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true)]
    #[arg(help_heading = "The view")]
    pub at: Option<[f64; 2]>,
    /// Its heading from north and its pitch, in degrees, and its height above the ground
    #[arg(long, value_name = "HEADING,PITCH,M", value_parser = numbers::<3>)]
    #[arg(allow_hyphen_values = true, help_heading = "The view")]
    pub look: Option<[f64; 3]>,
    /// Overlays to start with
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "The view")]
    pub overlay: Vec<Overlay>,
    /// Start with the panels hidden
    #[arg(long, help_heading = "The view")]
    pub no_panels: bool,
    /// How much to draw [default: high, or low with no GPU]
    #[arg(long, help_heading = "The view")]
    pub quality: Option<Quality>,

    /// Where unsaved work is kept [default: in your local data folder]
    #[arg(long, value_name = "DIR", help_heading = "Files")]
    pub recovery: Option<PathBuf>,
    /// Write Studio's state to this file as JSON in every frame, for scripts that drive it
    #[arg(long, value_name = "FILE.json", help_heading = "Files")]
    pub status: Option<PathBuf>,
}

/// How to read a file. These are the flags of the `terrane` command.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading the world")]
pub struct Reading {
    /// Override the recipe's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Metres between samples, or between a file's pixels
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub spacing: Option<f64>,
    /// How to read an image [default: grey is a heightmap, colour a picture]
    #[arg(long = "as", value_name = "KIND")]
    pub read_as: Option<ReadAs>,
    /// For a file without units, the heights of 0 and of full scale
    #[arg(long, value_name = "LOW,HIGH", value_parser = numbers::<2>, allow_hyphen_values = true)]
    pub height_range: Option<[f64; 2]>,
    /// Multiply a file's heights; 0.3048 turns feet into metres
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    pub height_scale: Option<f64>,
    /// The channel or band that holds heights: a name such as red, or a number from 1
    #[arg(long, value_name = "NAME")]
    pub channel: Option<String>,
    /// A value that means missing data, besides any that the file declares
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub nodata: Option<f64>,
    /// A sprite's pixels of this colour are empty, as ff00ff or 255,0,255
    #[arg(long, value_name = "COLOUR", value_parser = colour)]
    pub key: Option<Colour>,
    /// Remove the terraces of an 8-bit map
    #[arg(long)]
    pub smooth: bool,
    /// The columns and rows of a headerless file [default: told from the data]
    #[arg(long, value_name = "W,H", value_parser = list::<u32, 2>)]
    pub raw_size: Option<[u32; 2]>,
    /// The byte order of a headerless file [default: told from the data]
    #[arg(long, value_name = "ORDER")]
    pub raw_order: Option<RawOrder>,
    /// The type of a headerless file's values [default: u8, u16 or f32, told from the data]
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    pub raw_type: Option<RawType>,
    /// The values in each pixel of a headerless file [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16))]
    pub raw_channels: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ReadAs {
    Heightmap,
    Picture,
    TerrainRgb,
    Terrarium,
    Walkable,
    /// Side-view ground, wherever it is not clear
    Sprite,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum RawOrder {
    Little,
    Big,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum RawType {
    U8,
    U16,
    I16,
    U24,
    U32,
    I32,
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub enum Overlay {
    /// The levels of the quadtree, in 3D or from the side
    Quadtree,
    Wireframe,
    Biomes,
    /// In side view, the outlines
    Colliders,
    Navmesh,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Quality {
    /// No shadows, a short view and coarse levels
    Low,
    High,
}

impl Reading {
    pub fn settings(&self) -> OpenSettings {
        let mut settings = OpenSettings::default();
        settings.seed = self.seed;
        settings.spacing = self.spacing;
        settings.height_range = self.height_range;
        settings.smooth = self.smooth;
        settings.raw_size = self.raw_size;
        settings.raw_order = self.raw_order.map(|order| match order {
            RawOrder::Little => ByteOrder::Little,
            RawOrder::Big => ByteOrder::Big,
        });
        settings.raw_type = self.raw_type.map(|kind| match kind {
            RawType::U8 => terrane::RawType::U8,
            RawType::U16 => terrane::RawType::U16,
            RawType::I16 => terrane::RawType::I16,
            RawType::U24 => terrane::RawType::U24,
            RawType::U32 => terrane::RawType::U32,
            RawType::I32 => terrane::RawType::I32,
            RawType::F32 => terrane::RawType::F32,
            RawType::F64 => terrane::RawType::F64,
        });
        settings.raw_channels = self.raw_channels;
        settings.channel.clone_from(&self.channel);
        settings.nodata = self.nodata;
        settings.height_scale = self.height_scale;
        settings.read_as = self.read_as.and_then(|kind| match kind {
            ReadAs::Heightmap => Some(terrane::ReadAs::Heightmap),
            ReadAs::Picture => Some(terrane::ReadAs::Picture),
            ReadAs::TerrainRgb => Some(terrane::ReadAs::TerrainRgb),
            ReadAs::Terrarium => Some(terrane::ReadAs::Terrarium),
            ReadAs::Walkable => Some(terrane::ReadAs::Walkable),
            ReadAs::Sprite => None,
        });
        settings
    }
}

fn colour(text: &str) -> Result<Colour, String> {
    list(text)
        .map(Colour)
        .or_else(|_| text.parse().map_err(|error: terrane::Error| error.to_string()))
}

fn list<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let items: Option<Vec<T>> = text.split(',').map(|item| item.trim().parse().ok()).collect();
    items.and_then(|items| items.try_into().ok()).ok_or(format!("give {N} numbers, with commas"))
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let (numbers, limit) = (list::<f64, N>(text)?, terrane::MAX_COORDINATE);
    let is_within = numbers.iter().all(|number| number.abs() <= limit);
    is_within.then_some(numbers).ok_or(format!("use finite numbers of at most {limit:e}"))
}

fn window_size(text: &str) -> Result<[u32; 2], String> {
    let size = list::<u32, 2>(text)?;
    let is_within = size.iter().all(|side| (64..=8192).contains(side));
    is_within.then_some(size).ok_or("use sides from 64 to 8192".into())
}

fn png(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".png").then(|| text.into()).ok_or("name a .png file")
}
