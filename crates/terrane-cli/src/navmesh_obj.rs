//! `navmesh.obj`: the polygons near the viewer, laid on the ground.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use terrane::Area;
use terrane::internals::write_whole;
use terrane::nav::{Navmesh, Walker};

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
    let polygons = nav.polygons_on_ground(walker, area, TOLERANCE * nav.world().spacing())?;
    let (mut vertices, mut faces, mut numbers) = (String::new(), String::new(), HashMap::new());
    for corners in &polygons {
        faces += "f";
        for [x, y, z] in corners {
            let line = format!("v {:.4} {:.4} {:.4}\n", x - origin[0], y, z - origin[1]);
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
    write_whole(path, |file| write!(file, "{heading}{vertices}{faces}"))?;
    Ok(polygons.len())
}
