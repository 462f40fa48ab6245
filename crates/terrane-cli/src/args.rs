//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use terrane::internals::flags::numbers;
use terrane::map::Map;
use terrane::{Area, MAX_COORDINATE, Runtime, Simd, StreamSettings};

use crate::output::{has_extension, make_parent, progress, write_opaque_png};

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

#[derive(clap::Args)]
pub struct DetailArgs {
    /// Multiply every LOD distance
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR", allow_negative_numbers = true)]
    detail: f64,
    /// Where each LOD ends, finest first [default: 192, 384, 768... spacings]
    #[arg(long, value_name = "M,M,...", value_delimiter = ',', allow_hyphen_values = true)]
    lod_distances: Option<Vec<f64>>,
    /// Choose LODs by their error on a screen of 1080 rows at 60°, not by distance alone
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
    screen_error: Option<f64>,
    /// Load ground this far from the viewer [default: 8192 spacings, or all of a bounded world]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    view_range: Option<f64>,
    /// Multiply every prop's draw distance; 0 leaves props out
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR", allow_negative_numbers = true)]
    pub prop_detail: f64,
    /// Stream the uncut top of the ground, with no tunnels, arches or caves
    #[arg(long)]
    no_volumes: bool,
}

impl DetailArgs {
    pub fn settings(&self) -> StreamSettings {
        let mut settings = StreamSettings::default();
        settings.detail = self.detail;
        settings.lod_distances.clone_from(&self.lod_distances);
        settings.screen_error = self.screen_error;
        settings.view_range = self.view_range;
        settings.prop_detail = self.prop_detail;
        (settings.volumes, settings.water_updates) = (!self.no_volumes, true);
        settings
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
        ensure!(
            has_extension(path, "png") && !path.is_dir(),
            "{} is not a name for a PNG file; end it in .png",
            path.display()
        );
        Ok(())
    }

    /// `draw` is given the size, and is called only if a picture is wanted.
    pub fn write(
        &self,
        global: &Global,
        draw: impl FnOnce(u32) -> terrane::Result<Map> + Send,
    ) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let _bar = progress("Drawing the map", None);
        let map = global.in_parallel(|| Ok(draw(self.picture_size)?))?;
        make_parent(path)?;
        write_opaque_png(path, map.size, &map.rgba)
    }
}

/// A point, and perhaps a height there.
#[derive(Clone, Copy)]
pub struct Place(pub [f64; 2], pub Option<f64>);

impl Place {
    /// From `X,Z` or `X,Y,Z`.
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.split(',').count() {
            2 => numbers(text).map(|point| Self(point, None)),
            3 => numbers(text).map(|[x, y, z]| Self([x, z], Some(y))),
            count => Err(format!("give 2 or 3 numbers with commas between them, not {count}")),
        }
    }
}

/// The widest area that the library takes.
pub const EVERYWHERE: Area = Area { min: [-MAX_COORDINATE; 2], max: [MAX_COORDINATE; 2] };

/// Parses `X0,Z0,X1,Z1`.
pub fn area(text: &str) -> Result<Area, String> {
    let [x0, z0, x1, z1] = numbers(text)?;
    if x0 == x1 || z0 == z1 {
        return Err("the area is empty; give two opposite corners".into());
    }
    Ok(Area::new([x0, z0], [x1, z1]))
}
