//! `terrane sample`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use terrane::World;
use terrane::internals::flags::numbers;

use crate::args::Global;
use crate::output::Report;
use crate::table::read_columns;
use crate::world_args::WorldArgs;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).multiple(true).args(["at", "points", "inside"]))]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// A point; may be repeated
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true)]
    at: Vec<[f64; 2]>,
    /// A table with the columns x and z
    #[arg(long, value_name = "FILE.csv", conflicts_with = "at")]
    points: Option<PathBuf>,
    /// A position, to tell whether it is in the ground, and in what; may be repeated
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    inside: Vec<[f64; 3]>,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let world = args.world.open(global)?;
    let mut answers = Vec::new();
    for &point in &args.at {
        answers.push((point, world.ground(point)?));
    }
    if let Some(file) = &args.points {
        for (line, point) in read_columns(file, ["x", "z"])? {
            let ground =
                world.ground(point).with_context(|| format!("{}: line {line}", file.display()))?;
            answers.push((point, ground));
        }
    }
    let (mut points, mut text) = (Vec::new(), String::new());
    for ([x, z], ground) in answers {
        let Some(ground) = ground else {
            points.push(json!({ "x": x, "z": z, "height": null, "normal": null, "biomes": {}, "materials": {}, "water_depth": 0.0, "flow": [0.0, 0.0] }));
            writeln!(text, "{x}, {z}: no ground")?;
            continue;
        };
        let biomes = ground.biomes.iter().map(|&(at, weight)| (&world.biome_names()[at], weight));
        let materials =
            ground.materials.iter().map(|&(at, weight)| (&world.materials()[at].name, weight));
        let named: [Vec<_>; 2] = [biomes.collect(), materials.collect()];
        let flow = if ground.water_depth > 0.0 { world.flow([x, z])? } else { [0.0; 2] };
        if global.json {
            let [biomes, materials] = named.map(|list| {
                Map::from_iter(list.into_iter().map(|(name, weight)| (name.clone(), weight.into())))
            });
            points.push(json!({
                "x": x, "z": z, "height": ground.height, "normal": ground.normal,
                "biomes": biomes, "materials": materials, "water_depth": ground.water_depth,
                "flow": flow,
            }));
            continue;
        }
        let [biomes, materials] = named.map(|list| {
            let shares =
                list.into_iter().map(|(name, weight)| format!("{name} {:.0}%", weight * 100.0));
            shares.collect::<Vec<_>>().join(", ")
        });
        write!(
            text,
            "{x}, {z}: height {:.3} m, slope {:.1}°, {biomes}",
            ground.height,
            ground.slope()
        )?;
        if !materials.is_empty() {
            write!(text, "; {materials}")?;
        }
        if ground.water_depth > 0.0 {
            write!(text, "; under {:.2} m of water", ground.water_depth)?;
        }
        if flow != [0.0; 2] {
            let (speed, bearing) = (flow[0].hypot(flow[1]), flow[0].atan2(-flow[1]).to_degrees());
            write!(
                text,
                ", flowing at {speed:.1} m/s on a bearing of {:.0}°",
                bearing.rem_euclid(360.0)
            )?;
        }
        text.push('\n');
    }
    let mut json = json!({ "points": points });
    if !args.inside.is_empty() {
        let each = args.inside.iter().map(|&position| inside(&world, position, &mut text));
        json["inside"] = each.collect::<Result<_>>()?;
    }
    Ok(Report { json, text })
}

/// Also adds a line to `text`.
fn inside(world: &World, position @ [x, y, z]: [f64; 3], text: &mut String) -> Result<Value> {
    let (is_solid, floor) = (world.is_solid(position)?, world.floor(position)?);
    let material = world.material_at(position)?.map(|own| &*own.name);
    write!(text, "{x}, {y}, {z}: {}", if is_solid { "solid" } else { "air" })?;
    if let Some(name) = material {
        write!(text, " {name}")?;
    }
    if let Some(height) = floor {
        write!(text, ", {:.3} m over a floor at {height:.3} m", (y - height).max(0.0))?;
    }
    text.push('\n');
    Ok(json!({ "position": position, "solid": is_solid, "material": material, "floor": floor }))
}
