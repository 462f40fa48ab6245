//! `terrane info`

use std::fmt::Write;

use anyhow::Result;
use serde_json::json;
use terrane::Model;

use crate::args::{EVERYWHERE, Global};
use crate::output::{Report, counted};
use crate::world_args::{WorldArgs, describe};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let world = match args.world.open(global) {
        Err(_) if args.world.is_side_view() => {
            return super::carve::info(&args.world.open_side_view(global)?);
        }
        opened => opened?,
    };
    let (recipe, size) = (world.recipe(), world.bounds().map(|bounds| bounds.size()));
    let kinds: Vec<&str> = world.prop_kinds().iter().map(|kind| kind.name.as_str()).collect();
    let materials: Vec<&str> =
        world.materials().iter().map(|material| material.name.as_str()).collect();
    let sites: Vec<&str> = recipe.sites.iter().map(|kind| kind.name.as_str()).collect();
    let sea_level = world.sea_level();
    let (rivers, lakes, start) = (world.rivers().len(), world.lake_count(), world.start()?);
    let edited: Vec<_> =
        world.edited_areas().iter().map(|area| [area.min, area.max].concat()).collect();
    let structures = world.placed_structures(&EVERYWHERE).len();
    let (markers, mut models) = (world.markers(EVERYWHERE)?.len(), world.model_names());
    models.retain(|name| name != Model::BOX);
    let mut json = json!({
        "endless": size.is_none(),
        "size": size,
        "spacing": world.spacing(),
        "seed": recipe.seed,
        "format": recipe.format,
        "generator": recipe.generator,
        "hash": format!("{:016x}", world.try_hash()?),
        "biomes": world.biome_names(),
        "prop_kinds": kinds,
        "materials": materials,
        "site_kinds": sites,
        "sea_level": sea_level,
        "rivers": rivers,
        "lakes": lakes,
        "roads": recipe.roads.len(),
        "start": start,
        "edited_areas": edited,
        "structures": structures,
        "markers": markers,
        "models": models,
        "assumptions": world.assumptions(),
        "warnings": world.warnings(),
    });
    let extent = size.map_or("endless".into(), |[x, z]| format!("{} × {} m", x as f32, z as f32));
    let mut text = format!(
        "Size       {extent}\nSpacing    {} m\nSeed       {}\nGenerator  {}\nBiomes     {}\n",
        world.spacing() as f32,
        recipe.seed,
        recipe.generator,
        world.biome_names().join(", ")
    );
    writeln!(text, "Props      {}", kinds.join(", "))?;
    if !materials.is_empty() {
        writeln!(text, "Materials  {}", materials.join(", "))?;
    }
    if !sites.is_empty() {
        writeln!(text, "Sites      {}", sites.join(", "))?;
    }
    if let Some(level) = sea_level {
        writeln!(text, "Sea level  {level} m")?;
    }
    for (label, count) in [
        ("Rivers", rivers),
        ("Lakes", lakes),
        ("Roads", recipe.roads.len()),
        ("Structures", structures),
        ("Markers", markers),
    ] {
        if count > 0 {
            writeln!(text, "{label:<11}{count}")?;
        }
    }
    if !models.is_empty() {
        writeln!(text, "Models     {}", models.join(", "))?;
    }
    if !edited.is_empty() {
        writeln!(text, "Edited     {}", counted(edited.len(), "area"))?;
    }
    writeln!(text, "Start      {}, {}", start[0], start[1])?;
    if let Some(raster) = world.raster_info() {
        json["width"] = raster.width.into();
        json["height"] = raster.height.into();
        json["min"] = raster.min.into();
        json["max"] = raster.max.into();
        json["nodata"] = raster.nodata.into();
        json["as"] = raster.read_as.to_string().into();
        json["painted"] = raster.painted.into();
        json["height_range"] = json!(raster.height_range);
        writeln!(text, "Read as    {}", describe(&raster))?;
        writeln!(text, "Pixels     {} × {}", raster.width, raster.height)?;
        writeln!(text, "Values     {} to {}", raster.min as f32, raster.max as f32)?;
        writeln!(text, "Missing    {} pixels", raster.nodata)?;
    }
    Ok(Report { json, text })
}
