//! `terrane sample`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Map, json};

use crate::args::{Global, WorldArgs, numbers};
use crate::output::Report;
use crate::table::read_columns;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).args(["at", "points"]))]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// A point; may be repeated
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true)]
    at: Vec<[f64; 2]>,
    /// A table with the columns x and z
    #[arg(long, value_name = "FILE.csv")]
    points: Option<PathBuf>,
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
            points.push(json!({ "x": x, "z": z, "height": null, "normal": null, "biomes": {} }));
            writeln!(text, "{x}, {z}: no ground")?;
            continue;
        };
        let named =
            || ground.biomes.iter().map(|&(biome, weight)| (&world.biome_names()[biome], weight));
        if global.json {
            let biomes: Map<_, _> =
                named().map(|(name, weight)| (name.clone(), weight.into())).collect();
            points.push(json!({ "x": x, "z": z, "height": ground.height, "normal": ground.normal, "biomes": biomes }));
        } else {
            let biomes: Vec<_> =
                named().map(|(name, weight)| format!("{name} {:.0}%", weight * 100.0)).collect();
            let slope = ground.normal[1].acos().to_degrees();
            writeln!(
                text,
                "{x}, {z}: height {:.3} m, slope {slope:.1}°, {}",
                ground.height,
                biomes.join(", ")
            )?;
        }
    }
    Ok(Report { json: json!({ "points": points }), text })
}
