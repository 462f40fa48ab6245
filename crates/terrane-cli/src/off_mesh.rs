//! Why an end of a path is off the navmesh.

use anyhow::Result;
use terrane::nav::{Navmesh, Path, PathQuery, PathStatus, Walker};
use terrane::{Area, Marker, Structure, World};

use crate::args::EVERYWHERE;

/// `None` if both ends are on it.
pub fn reason(nav: &mut Navmesh, query: &PathQuery, path: &Path) -> Result<Option<String>> {
    let (end, point, height) = match path.status {
        PathStatus::StartOffMesh => ("start", query.from, query.heights[0]),
        PathStatus::GoalOffMesh => ("goal", query.to, query.heights[1]),
        _ => return Ok(None),
    };
    let underground =
        height.map_or(Ok(None), |y| cause_underground(nav.world(), [point[0], y, point[1]]))?;
    let cause = underground.map_or_else(|| cause(nav, point, query.walker), Ok)?;
    Ok(Some(format!("the {end} is {cause}")))
}

/// `None` unless `position` is well under the top of the ground.
fn cause_underground(world: &World, position @ [x, y, z]: [f64; 3]) -> Result<Option<String>> {
    /// In metres. An end that is less deep stands for the open ground.
    const DEPTH: f64 = 2.0;
    Ok(match world.height([x, z])?.filter(|&top| y < top - DEPTH) {
        None => None,
        Some(_) if !world.is_solid(position)? || !world.is_solid([x, y + 1.0, z])? => {
            Some("under the ground, with too steep a floor or too little room to stand".into())
        }
        Some(top) => Some(format!("in solid ground, {:.1} m under its top", top - y)),
    })
}

fn cause(nav: &mut Navmesh, point: [f64; 2], walker: Walker) -> Result<String> {
    let world = nav.world().clone();
    if world.bounds().is_some_and(|bounds| !bounds.contains(point)) {
        return Ok("outside the world".into());
    }
    let mut unpriced = walker;
    unpriced.costs = None;
    if walker.costs.is_some() && nav.nearest_point(unpriced, point, 0.0)?.is_some() {
        return Ok("on ground whose cost is infinite".into());
    }
    let near = Area::around(point, 1.5 * walker.radius).overlap(&EVERYWHERE).unwrap_or(EVERYWHERE);
    let mut structures = world.structures(near)?;
    structures.retain(|own| own.id.prop().is_none());
    let named = |own: &Structure| format!("the structure {} ({})", own.id, own.model_name);
    if let Some(own) = covering(&world, &structures, point)? {
        return Ok(format!("in or on {}, with no room to stand", named(own)));
    }
    let is_shut =
        |own: &Marker| matches!(own, Marker::Door(door) if door.open_to & walker.groups == 0);
    let door = world.markers(near)?.into_iter().find(is_shut);
    Ok(match (world.slope(point)?, door, structures.first()) {
        (None, ..) => "in a hole".into(),
        _ if world.is_no_go(point)? => "in a no-go area".into(),
        _ if world.water_depth(point)? > walker.max_depth => {
            format!("under {:.1} m of water", world.water_depth(point)?)
        }
        (Some(slope), ..) if slope > walker.max_slope => format!("on a slope of {slope:.0}°"),
        (_, Some(door), _) => format!("in the shut door {}", door.id().0),
        (.., Some(own)) => format!("too near {}, or a prop", named(own)),
        _ => "in a prop, or has no room around it".into(),
    })
}

/// The first that stands over the ground at `point`.
fn covering<'a>(
    world: &World,
    structures: &'a [Structure],
    [x, z]: [f64; 2],
) -> Result<Option<&'a Structure>> {
    let ground = world.height([x, z])?.unwrap_or(f64::MIN);
    Ok(structures.iter().find(|own| {
        let [bottom, top] = own.bounds.map(|corner| corner[1]);
        let length = top + 1.0 - ground.max(bottom - 1.0);
        own.hit([x, top + 1.0, z].into(), [0.0, -1.0, 0.0].into(), length).is_some()
    }))
}
