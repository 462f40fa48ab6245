//! The flags that name a world, and say how to read its file.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use terrane::internals::flags::OpenFlags;
use terrane::{Progress, RasterInfo, ReadAs, World, side};

use crate::args::Global;
use crate::output::{note, with_progress};

#[derive(clap::Args)]
pub struct WorldArgs {
    /// A preset's name, a recipe (.toml), elevation data, a picture or a save (.terrane)
    pub world: PathBuf,
    #[command(flatten)]
    flags: OpenFlags,
}

impl WorldArgs {
    pub fn is_side_view(&self) -> bool {
        self.flags.is_side_view(&self.world)
    }

    pub fn open(&self, global: &Global) -> Result<World> {
        let (runtime, count) = (global.runtime()?, Progress::default());
        let opened = self.flags.settings().and_then(|mut settings| {
            (settings.runtime, settings.progress) = (Some(runtime), Some(count.clone()));
            with_progress("Eroding", &count, || World::open_with(&self.world, &settings))
        });
        let name = self.world.display();
        let world = opened.map_err(|error| match self.is_side_view() {
            true => anyhow!(
                "{name} is a side view, not a 3D world; try: terrane carve {name} -o map.png"
            ),
            false => error.into(),
        })?;
        let is_the_file =
            world.recipe().heightmap.as_ref().is_some_and(|map| map.file == self.world);
        if let Some(info) =
            world.raster_info().filter(|_| is_the_file && self.flags.read_as.is_none())
        {
            note(format_args!("Reading {name} as {}.", describe(&info)));
        }
        if world.save_path().is_none() {
            world.assumptions().iter().for_each(|own| note(format_args!("note: {own}")));
        }
        world.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(world)
    }

    pub fn open_side_view(&self, global: &Global) -> Result<side::Terrain> {
        ensure!(
            !self.flags.has_3d_flags(),
            "{} is a side view, which takes only --seed or --key; leave the other flags out",
            self.world.display()
        );
        let mut settings = self.flags.side_settings();
        settings.runtime = Some(global.runtime()?);
        Ok(side::Terrain::open_with(&self.world, &settings)?)
    }
}

/// How a file was read, in words.
pub fn describe(info: &RasterInfo) -> String {
    let what = match info.read_as {
        ReadAs::Picture if info.painted => "a painted picture, whose alpha is height".into(),
        ReadAs::Picture => "a picture".into(),
        ReadAs::Heightmap => "a heightmap".into(),
        other => other.to_string(),
    };
    let range = info.height_range.map(|[low, high]| format!(", with --height-range {low},{high}"));
    what + &range.unwrap_or_default()
}
