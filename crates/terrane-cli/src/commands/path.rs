//! `terrane path`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use terrane::internals::overlay;
use terrane::nav::{NavSettings, Navmesh, Path, PathLink, PathQuery, PathStatus};

use crate::args::{Global, PictureArgs, Place};
use crate::off_mesh;
use crate::output::{Report, counted, progress};
use crate::table::read_rows;
use crate::walker_args::PricedWalkerArgs;
use crate::world_args::WorldArgs;

/// How far the listed points let a path stray from the ground, in spacings.
const TOLERANCE: f64 = 0.05;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true).args(["from", "queries"]))]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// The start; X,Y,Z chooses a storey or a tunnel
    #[arg(long, value_name = "X,Z", value_parser = Place::parse, allow_hyphen_values = true, requires = "to")]
    from: Option<Place>,
    /// The goal; X,Y,Z chooses a storey or a tunnel
    #[arg(long, value_name = "X,Z", value_parser = Place::parse, allow_hyphen_values = true, conflicts_with = "queries")]
    to: Option<Place>,
    /// A table with the columns from_x, from_z, to_x and to_z, and perhaps from_y and to_y
    #[arg(long, value_name = "FILE.csv")]
    queries: Option<PathBuf>,
    #[command(flatten)]
    walker: PricedWalkerArgs,
    /// Move an end that is off the navmesh by up to this much [default: 1.5 radii]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    snap: Option<f64>,
    /// Give up after searching this many tiles [default: 20000]
    #[arg(long, value_name = "N")]
    max_tiles: Option<usize>,
    /// Longer routes are approximate [default: 32 tiles, 8 with costs, or none in a small world]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    exact_range: Option<f64>,
    #[command(flatten)]
    picture: PictureArgs,
}

/// The ends of a query, as they were given.
fn ends(query: &PathQuery) -> [Vec<f64>; 2] {
    [(query.from, query.heights[0]), (query.to, query.heights[1])]
        .map(|([x, z], y)| [Some(x), y, Some(z)].into_iter().flatten().collect())
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    args.picture.check()?;
    let mut asked = Vec::from_iter(args.from.zip(args.to).map(|ends| (None, ends)));
    if let Some(file) = &args.queries {
        let rows = read_rows(file, ["from_x", "from_z", "to_x", "to_z"], ["from_y", "to_y"])?;
        asked.extend(rows.into_iter().map(|(line, [x0, z0, x1, z1], [y0, y1])| {
            (
                Some(format!("{}: line {line}", file.display())),
                (Place([x0, z0], y0), Place([x1, z1], y1)),
            )
        }));
    }
    let (world, mut settings) = (args.world.open(global)?, NavSettings::default());
    settings.exact_range = args.exact_range;
    let mut nav = Navmesh::new(&world, settings)?;
    let walker = args.walker.checked(&mut nav)?;
    let (bar, mut answers) = (progress("Finding paths", Some(asked.len() as u64)), Vec::new());
    for (place, (from, to)) in asked {
        let mut query = PathQuery::new(from.0, to.0).walked_by(walker);
        query.heights = [from.1, to.1];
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
        if global.json {
            paths.push(to_json(&mut nav, query, path)?);
            continue;
        }
        let [from, to] =
            ends(query).map(|end| Vec::from_iter(end.iter().map(f64::to_string)).join(", "));
        writeln!(text, "{from} to {to}: {}", describe(&mut nav, query, path)?)?;
    }
    if answers.is_empty() {
        text += "The table has no queries.";
    }
    Ok(Report { json: json!({ "paths": paths }), text })
}

fn to_json(nav: &mut Navmesh, query: &PathQuery, path: &Path) -> Result<Value> {
    let ([from, to], world) = (ends(query), nav.world().clone());
    let link = |PathLink { corner, link, reversed, .. }: &PathLink| {
        let id = link.id.map(|id| id.0.to_string());
        json!({ "id": id, "kind": link.kind, "corner": corner, "reversed": reversed })
    };
    Ok(json!({
        "from": from,
        "to": to,
        "status": path.status.name(),
        "length": path.length,
        "cost": path.cost,
        "links": Vec::from_iter(path.links.iter().map(link)),
        "approximate": path.approximate,
        "corners": path.corners,
        "points": path.along_ground(&world, TOLERANCE * world.spacing())?,
        "reason": off_mesh::reason(nav, query, path)?,
    }))
}

fn describe(nav: &mut Navmesh, query: &PathQuery, path: &Path) -> Result<String> {
    if let Some(reason) = off_mesh::reason(nav, query, path)? {
        return Ok(format!("{reason}; --snap M moves it to walkable ground within M metres"));
    }
    let [x, _, z] = path.corners.last().copied().unwrap_or_default();
    let (length, corners) = (path.length, path.corners.len().saturating_sub(2));
    let mut way = format!("{length:.3} m with {}", counted(corners, "corner"));
    if !path.links.is_empty() {
        write!(way, " and {}", counted(path.links.len(), "link"))?;
    }
    if query.walker.costs.is_some() || !path.links.is_empty() {
        write!(way, ", at a cost of {:.3}", path.cost)?;
    }
    if path.approximate {
        way += ", approximate";
    }
    Ok(match path.status {
        PathStatus::Found => format!("found, {way}"),
        PathStatus::Unreachable => {
            format!("unreachable; the nearest point is {x:.2}, {z:.2}: {way}")
        }
        _ => format!("the search gave up at {x:.2}, {z:.2}, after {way}; raise --max-tiles"),
    })
}
