//! The command line.

use std::path::PathBuf;

use bevy::prelude::Resource;
use clap::{Parser, ValueEnum};
use terrane::internals::flags::{self, OpenFlags};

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
    #[command(flatten, next_help_heading = "Reading the world")]
    pub flags: OpenFlags,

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
    /// The time of day, from 0 to 24 [default: an afternoon, with the sun to the camera's left]
    #[arg(long, value_parser = hour, help_heading = "The view")]
    pub hour: Option<f32>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub enum Overlay {
    /// The LODs of the quadtree, in 3D or from the side
    Quadtree,
    Wireframe,
    Biomes,
    /// In side view, the outlines
    Colliders,
    Navmesh,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Quality {
    /// No shadow maps, a short view and coarse LODs
    Low,
    Medium,
    High,
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let (numbers, limit) = (flags::numbers(text)?, terrane::MAX_COORDINATE);
    let is_within = numbers.iter().all(|number| number.abs() <= limit);
    is_within.then_some(numbers).ok_or(format!("use finite numbers of at most {limit:e}"))
}

fn hour(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|hour| (0.0..=24.0).contains(hour))
        .ok_or("use a number from 0 to 24, such as 17.5")
}

fn window_size(text: &str) -> Result<[u32; 2], String> {
    let size = flags::pixels(text)?;
    let is_within = size.iter().all(|side| (64..=8192).contains(side));
    is_within.then_some(size).ok_or("use sides from 64 to 8192".into())
}

fn png(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".png").then(|| text.into()).ok_or("name a .png file")
}
