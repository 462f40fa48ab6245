//! The flags that name a world, and say how to read its file.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use terrane::{ByteOrder, OpenSettings, Progress, RasterInfo, World, side};

use crate::args::{Global, numbers};
use crate::output::{following, note};

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReadAs {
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
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RawOrder {
    Little,
    Big,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RawType {
    U8,
    U16,
    I16,
    U24,
    U32,
    I32,
    F32,
    F64,
}

#[derive(clap::Args)]
pub struct WorldArgs {
    /// A preset's name, a recipe (.toml), elevation data, a picture or a save (.terrane)
    pub world: PathBuf,
    /// Override the recipe's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Metres between samples, or between a file's pixels [default for a file: its true size, or 1]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    spacing: Option<f64>,
    /// How to read an image [default: grey is a heightmap, colour a picture]
    #[arg(long = "as", value_name = "KIND")]
    read_as: Option<ReadAs>,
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
    /// Remove the terraces of an 8-bit map
    #[arg(long)]
    smooth: bool,
    /// The columns and rows of a headerless file [default: told from the data]
    #[arg(long, value_name = "W,H", value_parser = pixels)]
    raw_size: Option<[u32; 2]>,
    /// The byte order of a headerless file [default: told from the data]
    #[arg(long, value_name = "ORDER")]
    raw_order: Option<RawOrder>,
    /// The type of a headerless file's values [default: u8, u16 or f32, told from the data]
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    raw_type: Option<RawType>,
    /// The values in each pixel of a headerless file [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16))]
    raw_channels: Option<u32>,
}

impl WorldArgs {
    pub fn open(&self, global: &Global) -> Result<World> {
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
        settings.read_as = self.read_as.map(|kind| match kind {
            ReadAs::Heightmap => terrane::ReadAs::Heightmap,
            ReadAs::Picture => terrane::ReadAs::Picture,
            ReadAs::TerrainRgb => terrane::ReadAs::TerrainRgb,
            ReadAs::Terrarium => terrane::ReadAs::Terrarium,
            ReadAs::Walkable => terrane::ReadAs::Walkable,
        });
        settings.runtime = Some(global.runtime()?);
        let count = settings.progress.insert(Progress::default()).clone();
        let world = following("Eroding", &count, || World::open_with(&self.world, &settings))
            .map_err(|error| crate::side::redirect(&self.world, error))?;
        let is_the_file =
            world.recipe().heightmap.as_ref().is_some_and(|map| map.file == self.world);
        if let Some(info) = world.raster_info().filter(|_| is_the_file && self.read_as.is_none()) {
            note(format_args!("Reading {} as {}.", self.world.display(), describe(&info)));
        }
        if world.save_path().is_none() {
            world.assumptions().iter().for_each(|own| note(format_args!("note: {own}")));
        }
        world.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(world)
    }

    /// For a name that is a side view's, of whose flags only the seed applies.
    pub fn open_side_view(&self, global: &Global) -> Result<side::Terrain> {
        let reads_a_file = self.read_as.is_some()
            || self.height_range.is_some()
            || self.raw_size.is_some()
            || self.raw_order.is_some()
            || self.raw_type.is_some()
            || self.raw_channels.is_some()
            || self.channel.is_some()
            || self.nodata.is_some()
            || self.height_scale.is_some();
        ensure!(
            !(reads_a_file || self.smooth || self.spacing.is_some()),
            "{} is a side view, which takes only --seed; leave the other flags out",
            self.world.display()
        );
        let mut settings = side::OpenSettings::default();
        (settings.seed, settings.runtime) = (self.seed, Some(global.runtime()?));
        Ok(side::Terrain::open_with(&self.world, &settings)?)
    }
}

/// How a file was read, in words.
pub fn describe(info: &RasterInfo) -> String {
    let what = match info.read_as {
        terrane::ReadAs::Picture if info.painted => {
            "a painted picture, whose alpha is height".into()
        }
        terrane::ReadAs::Picture => "a picture".into(),
        terrane::ReadAs::Heightmap => "a heightmap".into(),
        other => other.to_string(),
    };
    let range = info.height_range.map(|[low, high]| format!(", with --height-range {low},{high}"));
    what + &range.unwrap_or_default()
}

/// Parses `W,H` or `WxH`.
fn pixels(text: &str) -> Result<[u32; 2], String> {
    let sides = numbers::<2>(&text.replace(['x', 'X', '×'], ","))?;
    if sides.iter().any(|&side| side < 1.0 || f64::from(side as u32) != side) {
        return Err("give the columns and the rows as whole numbers above 0".into());
    }
    Ok(sides.map(|side| side as u32))
}
