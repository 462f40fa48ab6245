//! `terrane info`

use std::fmt::Write;

use anyhow::Result;
use serde_json::json;

use crate::args::{Global, WorldArgs};
use crate::output::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let world = args.world.open(global)?;
    let (recipe, size) = (world.recipe(), world.bounds().map(|bounds| bounds.size()));
    let mut json = json!({
        "endless": size.is_none(),
        "size": size,
        "spacing": world.spacing(),
        "seed": recipe.seed,
        "format": recipe.format,
        "generator": recipe.generator,
        "biomes": world.biome_names(),
    });
    let extent = size.map_or("endless".into(), |[x, z]| format!("{} × {} m", x as f32, z as f32));
    let mut text = format!(
        "Size       {extent}\nSpacing    {} m\nSeed       {}\nGenerator  {}\nBiomes     {}\n",
        world.spacing(),
        recipe.seed,
        recipe.generator,
        world.biome_names().join(", ")
    );
    if let Some(raster) = world.raster_info() {
        json["width"] = raster.width.into();
        json["height"] = raster.height.into();
        json["min"] = raster.min.into();
        json["max"] = raster.max.into();
        json["nodata"] = raster.nodata.into();
        writeln!(text, "Pixels     {} × {}", raster.width, raster.height)?;
        writeln!(text, "Values     {} to {}", raster.min, raster.max)?;
    }
    Ok(Report { json, text })
}
