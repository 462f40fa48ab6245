//! `terrane features`

use std::fmt::Write;

use anyhow::Result;
use serde_json::{Value, json};
use terrane::{Area, Bridge, Cave, Features, Lake, Reach, Site, SiteRoad, StructureId};

use crate::args::{Global, area};
use crate::output::{Report, counted};
use crate::structure_list::{
    data_json, data_line, marker_json, marker_line, structure_json, structure_line,
};
use crate::world_args::WorldArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// List whatever touches this rectangle; lines are whole, not clipped
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = area, allow_hyphen_values = true)]
    area: Area,
    /// List only these, which for sites is quicker [default: all but buildings and data]
    #[arg(long, value_name = "LIST,...", value_delimiter = ',', ignore_case = true)]
    only: Vec<List>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum List {
    Rivers,
    Lakes,
    Sites,
    Roads,
    Caves,
    Structures,
    Markers,
    Buildings,
    Data,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let (world, mut found) = (args.world.open(global)?, Features::default());
    let wants = |list: List| args.only.is_empty() || args.only.contains(&list);
    if wants(List::Rivers) || wants(List::Lakes) || wants(List::Caves) {
        found = world.features(args.area)?;
    } else {
        if wants(List::Sites) {
            found.sites = world.sites(args.area, None)?;
        }
        if wants(List::Roads) {
            found.roads = world.site_roads(args.area)?;
        }
    }
    let mut report = Report { json: json!({}), text: String::new() };
    let mut lists = Lists { report: &mut report, is_json: global.json, counts: Vec::new() };
    if wants(List::Rivers) {
        lists.add(["rivers", "Reaches of river"], &found.rivers, reach_json, reach_line)?;
    }
    if wants(List::Lakes) {
        lists.add(["lakes", "Lakes"], &found.lakes, lake_json, lake_line)?;
    }
    if wants(List::Sites) {
        lists.add(["sites", "Sites"], &found.sites, site_json, site_line)?;
    }
    if wants(List::Roads) {
        lists.add(["roads", "Roads"], &found.roads, road_json, road_line)?;
    }
    if wants(List::Caves) {
        lists.add(["caves", "Caves"], &found.caves, cave_json, cave_line)?;
    }
    if wants(List::Structures) {
        args.area.check()?;
        let placed = world.placed_structures(&args.area);
        lists.add(["structures", "Structures"], &placed, structure_json, structure_line)?;
    }
    if wants(List::Markers) {
        lists.add(["markers", "Markers"], &world.markers(args.area)?, marker_json, marker_line)?;
    }
    if args.only.contains(&List::Buildings) {
        let mut all = world.structures(args.area)?;
        all.retain(|own| own.is_bridge() || own.id.prop().is_some());
        lists.add(["buildings", "Buildings and bridges"], &all, structure_json, structure_line)?;
    }
    if args.only.contains(&List::Data) {
        let mut records = Vec::new();
        for anchor in world.anchors(args.area)? {
            records.extend(world.attached(anchor)?.map(|bytes| (anchor, bytes)));
        }
        lists.add(["data", "Records of data"], &records, data_json, data_line)?;
    }
    report.text = format!("{}\n{}", lists.counts.join(" "), lists.report.text);
    Ok(report)
}

/// Writes either JSON or text, since a wide area has megabytes of each.
struct Lists<'a> {
    report: &'a mut Report,
    is_json: bool,
    counts: Vec<String>,
}

impl Lists<'_> {
    fn add<T>(
        &mut self,
        [key, label]: [&str; 2],
        list: &[T],
        json: fn(&T) -> Value,
        line: fn(&T) -> String,
    ) -> Result<()> {
        self.counts.push(format!("{label}: {}.", list.len()));
        match self.is_json {
            true => self.report.json[key] = list.iter().map(json).collect(),
            false => list.iter().try_for_each(|own| writeln!(self.report.text, "{}", line(own)))?,
        }
        Ok(())
    }
}

fn reach_json(reach: &Reach) -> Value {
    json!({
        "id": reach.id,
        "points": Vec::from_iter(reach.points.iter().map(|point| point.position)),
        "widths": Vec::from_iter(reach.points.iter().map(|point| point.width)),
        "ends": reach.ends.name(),
        "into": reach.into,
    })
}

fn reach_line(reach: &Reach) -> String {
    let [from, to] = [0, reach.points.len() - 1].map(|at| reach.points[at]);
    let ([x0, high, z0], [x1, low, z1]) = (from.position, to.position);
    let end = reach.into.as_deref().unwrap_or(reach.ends.name());
    format!(
        "{}: from {x0:.0}, {z0:.0} to {x1:.0}, {z1:.0}, falling {:.1} m, {:.1} m wide, into {end}",
        reach.id,
        high - low,
        to.width
    )
}

fn lake_json(lake: &Lake) -> Value {
    json!({ "id": lake.id, "level": lake.level, "outline": lake.outline })
}

fn lake_line(Lake { id, level, outline, .. }: &Lake) -> String {
    let corners = outline.iter().map(|&corner| Area::around(corner, 0.0));
    let bounds = corners.reduce(|a, b| a.joined(&b)).unwrap_or(Area::around([0.0; 2], 0.0));
    let ([x, z], [width, depth]) = (bounds.centre(), bounds.size());
    format!(
        "{id}: a lake at {x:.0}, {z:.0}, {width:.0} × {depth:.0} m, at a height of {level:.1} m"
    )
}

fn site_json(Site { id, kind, position, radius, heading, seed, .. }: &Site) -> Value {
    json!({
        "id": id, "kind": kind, "position": position, "radius": radius, "heading": heading,
        "seed": seed,
    })
}

fn site_line(Site { id, kind, position: [x, y, z], radius, .. }: &Site) -> String {
    format!("{id}: {kind} at {x:.0}, {z:.0}, {:.0} m across, at a height of {y:.1} m", 2.0 * radius)
}

fn road_json(SiteRoad { id, from, to, points, width, bridges, .. }: &SiteRoad) -> Value {
    let bridge = |own: &Bridge| {
        json!({
            "id": own.id, "ends": own.ends, "deck": own.deck(), "width": own.width,
            "height": own.height, "structure": StructureId::of(own).to_string(),
        })
    };
    json!({
        "id": id, "from": from, "to": to, "points": points, "width": width,
        "bridges": Vec::from_iter(bridges.iter().map(bridge)),
    })
}

fn road_line(SiteRoad { id, points, bridges, .. }: &SiteRoad) -> String {
    let legs = points.windows(2).map(|two| (two[1][0] - two[0][0]).hypot(two[1][2] - two[0][2]));
    let ([x0, _, z0], [x1, _, z1]) = (points[0], points[points.len() - 1]);
    format!(
        "{id}: a road from {x0:.0}, {z0:.0} to {x1:.0}, {z1:.0}, {:.0} m long, with {}",
        legs.sum::<f64>(),
        counted(bridges.len(), "bridge")
    )
}

fn cave_json(Cave { id, mouth, chambers, .. }: &Cave) -> Value {
    json!({ "id": id, "mouth": mouth, "chambers": chambers })
}

fn cave_line(Cave { id, mouth: [x, y, z], chambers, .. }: &Cave) -> String {
    format!(
        "{id}: a cave with its mouth at {x:.0}, {z:.0}, at a height of {y:.1} m, and {}",
        counted(chambers.len(), "chamber")
    )
}
