//! `features.json`: the sites, roads, rivers and lakes that touch an export, in the target's axes and units.

use std::path::Path;

use serde_json::{Value, json};
use terrane_base::grid::Area;
use terrane_base::{Result, write_whole};
use terrane_gen::field::{Lake, Reach, Site, SiteRoad};

use crate::{Export, Target};

pub(super) const FILE: &str = "features.json";

/// No list holds lists, which Unity's `JsonUtility` cannot read, so a point of a line is `{x, y, z}`.
pub(super) fn write(export: &Export, path: &Path) -> Result<()> {
    let (world, area) = (export.world(), export.area());
    let short = |value: f64| (value * 1e3).round() / 1e3 + 0.0;
    let unit = if export.settings.target == Target::Unreal { 100.0 } else { 1.0 };
    let length = |metres: f64| short(unit * metres);
    let point = |position: [f64; 3]| {
        let [x, y, z] = export.in_target_axes(position, [0.0, 0.0, 0.0, 1.0]).0.map(short);
        json!({ "x": x, "y": y, "z": z })
    };
    let site = |own: &Site| {
        let (position, rotation) = export.in_target_axes(own.position, own.rotation());
        json!({
            "id": own.id, "kind": own.kind, "position": position.map(short), "rotation": rotation,
            "radius": length(own.radius), "heading": short(own.heading), "seed": own.seed,
        })
    };
    let road = |[id, from, to]: [&str; 3], width: f64, points: &[[f64; 3]]| {
        let points = Value::from_iter(points.iter().copied().map(point));
        json!({ "id": id, "from": from, "to": to, "width": length(width), "points": points })
    };
    let river = |Reach { id, points, ends, into, .. }: &Reach| {
        json!({
            "id": id, "ends": ends.name(), "into": into.as_deref().unwrap_or_default(),
            "points": Value::from_iter(points.iter().map(|own| point(own.position))),
            "widths": Value::from_iter(points.iter().map(|own| length(own.width))),
        })
    };
    let lake = |Lake { id, level, outline, .. }: &Lake| {
        let points = Value::from_iter(outline.iter().map(|&[x, z]| point([x, *level, z])));
        json!({ "id": id, "level": length(*level), "points": points })
    };

    let (found, mut roads) = (world.features(area)?, Vec::new());
    for (number, (points, own)) in world.roads().iter().zip(&world.recipe().roads).enumerate() {
        let near = area.grown(0.5 * own.width);
        let mut legs =
            points.windows(2).map(|two| Area::new([two[0][0], two[0][2]], [two[1][0], two[1][2]]));
        if legs.any(|leg| leg.overlap(&near).is_some()) {
            roads.push(road([&format!("road_{number}"), "", ""], own.width, points));
        }
    }
    for SiteRoad { id, from, to, width, points, .. } in &found.roads {
        roads.push(road([id, from, to], *width, points));
    }
    let all = json!({
        "sites": Value::from_iter(found.sites.iter().map(site)),
        "roads": roads,
        "rivers": Value::from_iter(found.rivers.iter().map(river)),
        "lakes": Value::from_iter(found.lakes.iter().map(lake)),
    });
    write_whole(path, |file| writeln!(file, "{all}"))
}
