//! `terrane path`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use terrane::World;
use terrane::internals::flags::numbers;
use terrane::internals::overlay;
use terrane::nav::{NavSettings, Navmesh, Path, PathQuery, PathStatus};

use crate::args::{Global, PictureArgs, WalkerArgs};
use crate::output::{Report, progress};
use crate::table::read_columns;
use crate::world_args::WorldArgs;

/// How far the listed points let a path stray from the ground, in spacings.
const TOLERANCE: f64 = 0.05;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true).args(["from", "queries"]))]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// The start
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true, requires = "to")]
    from: Option<[f64; 2]>,
    /// The goal
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true, conflicts_with = "queries")]
    to: Option<[f64; 2]>,
    /// A table with the columns from_x, from_z, to_x and to_z
    #[arg(long, value_name = "FILE.csv")]
    queries: Option<PathBuf>,
    #[command(flatten)]
    walker: WalkerArgs,
    /// Move an end that is off the navmesh by up to this much [default: 1.5 radii]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    snap: Option<f64>,
    /// Give up after searching this many tiles [default: 20000]
    #[arg(long, value_name = "N")]
    max_tiles: Option<usize>,
    /// Longer routes are approximate [default: 32 tiles, or none in a small world]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    exact_range: Option<f64>,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    args.picture.check()?;
    let mut asked = Vec::from_iter(args.from.zip(args.to).map(|ends| (None, ends)));
    if let Some(file) = &args.queries {
        let rows = read_columns(file, ["from_x", "from_z", "to_x", "to_z"])?.into_iter();
        asked.extend(rows.map(|(line, [x0, z0, x1, z1])| {
            (Some(format!("{}: line {line}", file.display())), ([x0, z0], [x1, z1]))
        }));
    }
    let (world, mut settings) = (args.world.open(global)?, NavSettings::default());
    settings.exact_range = args.exact_range;
    let (mut nav, walker) = (Navmesh::new(&world, settings)?, args.walker.checked(&world)?);
    let (bar, mut answers) = (progress("Finding paths", Some(asked.len() as u64)), Vec::new());
    for (place, (from, to)) in asked {
        let mut query = PathQuery::new(from, to).walked_by(walker);
        (query.snap, query.max_tiles) = (args.snap, args.max_tiles.unwrap_or(query.max_tiles));
        let path = match place {
            Some(place) => nav.find_path(query).context(place)?,
            None => nav.find_path(query)?,
        };
        answers.push((query, path));
        bar.inc(1);
    }
    drop(bar);
    args.picture.write(global, |size| overlay::paths(&mut nav, walker, &answers, size))?;
    let (mut paths, mut text) = (Vec::new(), String::new());
    for (query, path) in &answers {
        match global.json {
            true => paths.push(to_json(&world, query, path)?),
            false => writeln!(
                text,
                "{}, {} to {}, {}: {}",
                query.from[0],
                query.from[1],
                query.to[0],
                query.to[1],
                describe(&world, query, path)?
            )?,
        }
    }
    if answers.is_empty() {
        text += "The table has no queries.";
    }
    Ok(Report { json: json!({ "paths": paths }), text })
}

fn to_json(world: &World, query: &PathQuery, path: &Path) -> Result<Value> {
    Ok(json!({
        "from": query.from,
        "to": query.to,
        "status": path.status.name(),
        "length": path.length,
        "approximate": path.approximate,
        "corners": path.corners,
        "points": path.along_ground(world, TOLERANCE * world.spacing())?,
        "reason": off_mesh(world, query, path)?,
    }))
}

fn describe(world: &World, query: &PathQuery, path: &Path) -> Result<String> {
    if let Some(reason) = off_mesh(world, query, path)? {
        return Ok(format!("{reason}; --snap M moves it to walkable ground within M metres"));
    }
    let [x, _, z] = path.corners.last().copied().unwrap_or_default();
    let (length, corners) = (path.length, path.corners.len().saturating_sub(2));
    let way = format!(
        "{length:.3} m with {corners} corner{}{}",
        if corners == 1 { "" } else { "s" },
        if path.approximate { ", approximate" } else { "" }
    );
    Ok(match path.status {
        PathStatus::Found => format!("found, {way}"),
        PathStatus::Unreachable => {
            format!("unreachable; the nearest point is {x:.2}, {z:.2}: {way}")
        }
        _ => format!("the search gave up at {x:.2}, {z:.2}, after {way}; raise --max-tiles"),
    })
}

/// Why an end is off the mesh, if one is.
fn off_mesh(world: &World, query: &PathQuery, path: &Path) -> Result<Option<String>> {
    let (end, point) = match path.status {
        PathStatus::StartOffMesh => ("start", query.from),
        PathStatus::GoalOffMesh => ("goal", query.to),
        _ => return Ok(None),
    };
    let cause = match world.slope(point)? {
        _ if world.bounds().is_some_and(|bounds| !bounds.contains(point)) => {
            "outside the world".into()
        }
        None => "in a hole".into(),
        _ if world.is_no_go(point)? => "in a no-go area".into(),
        _ if world.water_depth(point)? > query.walker.max_depth => {
            format!("under {:.1} m of water", world.water_depth(point)?)
        }
        Some(slope) if slope > query.walker.max_slope => format!("on a slope of {slope:.0}°"),
        Some(_) => "in a prop, or has no room around it".into(),
    };
    Ok(Some(format!("the {end} is {cause}")))
}
