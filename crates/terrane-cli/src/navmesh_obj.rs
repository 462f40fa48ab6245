//! `navmesh.obj`: the polygons near the viewer, laid on the ground.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use glam::{DVec3, Vec3Swizzles};
use terrane::nav::{Navmesh, Walker};
use terrane::{Area, World};

use crate::output::write_whole;

/// Each way from the viewer, in tiles.
const REACH: f64 = 2.0;
/// How far a face may stray from the ground, in spacings.
const TOLERANCE: f64 = 0.1;

/// Positions count from `origin`, as the GLB's do. Gives the number of polygons.
pub fn write(
    path: &Path,
    nav: &mut Navmesh,
    walker: Walker,
    viewer: [f64; 2],
    limits: Area,
    origin: [f64; 2],
) -> Result<usize> {
    let middle = [0, 1].map(|axis| viewer[axis].clamp(limits.min[axis], limits.max[axis]));
    let area = Area::around(middle, REACH * nav.tile_size()).overlap(&limits).unwrap_or(limits);
    let polygons = nav.polygons(walker, area)?;
    let (mut vertices, mut faces, mut numbers) = (String::new(), String::new(), HashMap::new());
    let mut pieces: Vec<Vec<DVec3>> = polygons
        .iter()
        .rev()
        .map(|corners| corners.iter().map(|&corner| corner.into()).collect())
        .collect();
    while let Some(piece) = pieces.pop() {
        if let Some(halves) = halve_if_off_the_ground(nav.world(), &piece)? {
            pieces.extend(halves);
            continue;
        }
        faces += "f";
        for corner in piece {
            let line = format!(
                "v {:.4} {:.4} {:.4}\n",
                corner.x - origin[0],
                corner.y,
                corner.z - origin[1]
            );
            let next = numbers.len() + 1;
            let number = numbers.entry(line).or_insert_with_key(|line| {
                vertices += line;
                next
            });
            write!(faces, " {number}")?;
        }
        faces += "\n";
    }
    let heading = format!(
        "# Where a walker of radius {} m can stand on slopes of up to {} degrees. Metres, Y up.\no navmesh\n",
        walker.radius, walker.max_slope
    );
    write_whole(path, (heading + &vertices + &faces).as_bytes())?;
    Ok(polygons.len())
}

/// A polygon is flat only as seen from above, so on hills it is cut up until its pieces fit.
fn halve_if_off_the_ground(world: &World, corners: &[DVec3]) -> Result<Option<[Vec<DVec3>; 2]>> {
    let (min, max) = corners
        .iter()
        .fold((DVec3::MAX, DVec3::MIN), |(min, max), &corner| (min.min(corner), max.max(corner)));
    let (axis, spacing) = (if max.x - min.x >= max.z - min.z { 0 } else { 2 }, world.spacing());
    let width = max[axis] - min[axis];
    // A few samples say little of a wide piece, unless it is quite flat.
    let tolerance = spacing * if width > 8.0 * spacing { TOLERANCE / 20.0 } else { TOLERANCE };
    let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
    let mut is_off = false;
    for (at, &corner) in corners.iter().enumerate().filter(|_| width > 1.5 * spacing) {
        for probe in [
            corner.midpoint(corners[(at + 1) % corners.len()]),
            corner.midpoint(corners[0]),
            corner.lerp(middle, 0.7),
        ] {
            is_off = is_off
                || world
                    .height(probe.xz().into())?
                    .is_some_and(|height| (height - probe.y).abs() > tolerance);
        }
    }
    if !is_off {
        return Ok(None);
    }
    // On a line of the lattice, so that neighbours are cut alike.
    let cut = ((min[axis] + max[axis]) / 2.0 / spacing).round() * spacing;
    let mut halves = [Vec::new(), Vec::new()];
    for (at, &from) in corners.iter().enumerate() {
        let to = corners[(at + 1) % corners.len()];
        let [before, after] = [from, to].map(|corner| {
            Some(corner[axis] - cut).filter(|away| away.abs() > 0.001 * spacing).unwrap_or(0.0)
        });
        halves[0].extend((before <= 0.0).then_some(from));
        halves[1].extend((before >= 0.0).then_some(from));
        if before * after < 0.0 {
            let mut crossing = from.lerp(to, before / (before - after));
            crossing.y = world.height(crossing.xz().into())?.unwrap_or(crossing.y);
            halves.iter_mut().for_each(|half| half.push(crossing));
        }
    }
    Ok(Some(halves))
}
