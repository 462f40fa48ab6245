//! `terrane features`

use std::fmt::Write;

use anyhow::Result;
use serde_json::{Value, json};
use terrane::{Area, Lake, Reach, ReachEnd};

use crate::args::{Global, area};
use crate::output::Report;
use crate::world_args::WorldArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// List whatever touches this rectangle; lines are whole, not clipped
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = area, allow_hyphen_values = true)]
    area: Area,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let found = args.world.open(global)?.features(args.area)?;
    if global.json {
        let rivers = Vec::from_iter(found.rivers.iter().map(reach_json));
        let lake =
            |lake: &Lake| json!({ "id": lake.id, "level": lake.level, "outline": lake.outline });
        let json =
            json!({ "rivers": rivers, "lakes": Vec::from_iter(found.lakes.iter().map(lake)) });
        return Ok(Report { json, text: String::new() });
    }
    let mut text =
        format!("Reaches of river: {}. Lakes: {}.\n", found.rivers.len(), found.lakes.len());
    for reach in &found.rivers {
        let [from, to] = [0, reach.points.len() - 1].map(|at| reach.points[at]);
        let ([x0, high, z0], [x1, low, z1]) = (from.position, to.position);
        let end = reach.into.as_deref().unwrap_or(end_name(reach.ends));
        writeln!(
            text,
            "{}: from {x0:.0}, {z0:.0} to {x1:.0}, {z1:.0}, falling {:.1} m, {:.1} m wide, into {end}",
            reach.id,
            high - low,
            to.width
        )?;
    }
    for Lake { id, level, outline, .. } in &found.lakes {
        let corners = outline.iter().map(|&corner| Area::around(corner, 0.0));
        let Some(bounds) = corners.reduce(|a, b| a.joined(&b)) else { continue };
        let ([x, z], [width, depth]) = (bounds.centre(), bounds.size());
        writeln!(
            text,
            "{id}: a lake at {x:.0}, {z:.0}, {width:.0} × {depth:.0} m, at a height of {level:.1} m"
        )?;
    }
    Ok(Report { json: Value::Null, text })
}

fn reach_json(reach: &Reach) -> Value {
    json!({
        "id": reach.id,
        "points": Vec::from_iter(reach.points.iter().map(|point| point.position)),
        "widths": Vec::from_iter(reach.points.iter().map(|point| point.width)),
        "ends": end_name(reach.ends),
        "into": reach.into,
    })
}

fn end_name(end: ReachEnd) -> &'static str {
    match end {
        ReachEnd::River => "river",
        ReachEnd::Lake => "lake",
        ReachEnd::Sea => "sea",
        _ => "edge",
    }
}
