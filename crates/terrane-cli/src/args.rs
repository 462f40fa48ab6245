//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use image::RgbImage;
use terrane::nav::Walker;
use terrane::{
    Area, ByteOrder, OpenSettings, Progress, RasterInfo, Runtime, Simd, StreamSettings, World, side,
};

use crate::output::{following, make_folder, note, progress, write_png};

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads in all, the main one included [default: one per core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
    /// auto, scalar, sse2, sse4.2, avx2, avx512 or neon; all give the same result
    #[arg(long, global = true, default_value_t, value_name = "LEVEL")]
    simd: Simd,
}

impl Global {
    pub fn threads(&self) -> usize {
        self.threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
            .max(1)
    }

    pub fn runtime(&self) -> Result<Runtime> {
        Ok(Runtime::new(self.threads() - 1, self.simd)?)
    }

    /// Runs `work` with that many threads for its parallel loops.
    pub fn in_parallel<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads()).build()?.install(work)
    }
}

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
    /// Remove the terraces of an 8-bit map
    #[arg(long)]
    smooth: bool,
    /// The columns and rows of a headerless file [default: told from the data]
    #[arg(long, value_name = "W,H", value_parser = pixels)]
    raw_size: Option<[u32; 2]>,
    /// The byte order of a headerless file [default: told from the data]
    #[arg(long, value_name = "ORDER")]
    raw_order: Option<RawOrder>,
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
        world.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(world)
    }

    /// For a name that is a side view's, of whose flags only the seed applies.
    pub fn open_side_view(&self, global: &Global) -> Result<side::Terrain> {
        let reads_a_file = self.read_as.is_some()
            || self.height_range.is_some()
            || self.raw_size.is_some()
            || self.raw_order.is_some();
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

#[derive(clap::Args)]
pub struct DetailArgs {
    /// Multiply every LOD distance
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR", allow_negative_numbers = true)]
    detail: f64,
    /// Where each level ends, finest first [default: 192, 384, 768... spacings]
    #[arg(long, value_name = "M,M,...", value_delimiter = ',', allow_hyphen_values = true)]
    lod_distances: Option<Vec<f64>>,
    /// Load ground this far from the viewer [default: 8192 spacings, or all of a bounded world]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    view_range: Option<f64>,
    /// Multiply every prop's draw distance; 0 leaves props out
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR", allow_negative_numbers = true)]
    pub prop_detail: f64,
}

impl DetailArgs {
    pub fn settings(&self) -> StreamSettings {
        let mut settings = StreamSettings::default();
        settings.detail = self.detail;
        settings.lod_distances.clone_from(&self.lod_distances);
        settings.view_range = self.view_range;
        settings.prop_detail = self.prop_detail;
        settings
    }
}

#[derive(clap::Args)]
pub struct WalkerArgs {
    /// The distance that an agent keeps from whatever blocks it; 0 lets paths touch walls
    #[arg(long, default_value_t = Walker::default().radius, value_name = "M", allow_negative_numbers = true)]
    radius: f64,
    /// The steepest ground that an agent stands on
    #[arg(long, default_value_t = Walker::default().max_slope, value_name = "DEG", allow_negative_numbers = true)]
    max_slope: f64,
    /// The deepest water that an agent wades through
    #[arg(long, default_value_t = Walker::default().max_depth, value_name = "M", allow_negative_numbers = true)]
    max_depth: f64,
}

impl WalkerArgs {
    pub fn checked(&self, world: &World) -> Result<Walker> {
        let mut walker = Walker::with_radius(self.radius);
        (walker.max_slope, walker.max_depth) = (self.max_slope, self.max_depth);
        Ok(walker.check(world).map(|()| walker)?)
    }
}

#[derive(clap::Args)]
pub struct PictureArgs {
    /// Draw them on a map
    #[arg(short, long, value_name = "FILE.png")]
    output: Option<PathBuf>,
    /// The longer side of the map, in pixels
    #[arg(long, default_value_t = 1600, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(16..=4096))]
    picture_size: u32,
}

impl PictureArgs {
    pub fn is_wanted(&self) -> bool {
        self.output.is_some()
    }

    /// Refuses a bad name before the work is done.
    pub fn check(&self) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let is_png =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        ensure!(
            is_png && !path.is_dir(),
            "{} is not a name for a PNG file; end it in .png",
            path.display()
        );
        Ok(())
    }

    /// `draw` is given the size, and is called only if a picture is wanted.
    pub fn write(
        &self,
        global: &Global,
        draw: impl FnOnce(u32) -> Result<RgbImage> + Send,
    ) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let _bar = progress("Drawing the map", None);
        let picture = global.in_parallel(|| draw(self.picture_size))?;
        path.parent().map_or(Ok(()), make_folder)?;
        write_png(path, &picture)
    }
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
fn pixels(text: &str) -> Result<[u32; 2], String> {
    let sides = numbers::<2>(&text.replace(['x', 'X', '×'], ","))?;
    if sides.iter().any(|&side| side < 1.0 || f64::from(side as u32) != side) {
        return Err("give the columns and the rows as whole numbers above 0".into());
    }
    Ok(sides.map(|side| side as u32))
}

/// Parses `X0,Z0,X1,Z1`.
pub fn area(text: &str) -> Result<Area, String> {
    let [x0, z0, x1, z1] = numbers(text)?;
    if x0 == x1 || z0 == z1 {
        return Err("the area is empty; give two opposite corners".into());
    }
    Ok(Area::new([x0, z0], [x1, z1]))
}
