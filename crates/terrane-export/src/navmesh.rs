//! A tile's navmesh, as meshes.

use glam::Vec3;
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::colour::linear;
use terrane_base::glb::Surface;
use terrane_base::grid::Area;
use terrane_nav::{NavSettings, Navmesh, Walker};

use crate::Export;

/// The polygons within `area`, laid on the ground, as triangles.
pub(super) fn surfaces(export: &Export, walker: Walker, area: Area) -> Result<Vec<Surface>> {
    /// Tiles of the navmesh along the side of one job.
    const JOB: f64 = 4.0;
    let (world, tolerance) =
        (export.world(), export.max_error().max(0.1 * export.world().spacing()));
    let pieces = area.squares(JOB * Navmesh::new(world, NavSettings::default())?.tile_size());
    let green =
        [0x50, 0xd0, 0x78, 0xff].map(|byte| (linear(f64::from(byte) / 255.0) * 65_535.0) as u16);
    let surfaces = export.in_parallel(pieces, |piece| {
        let (mut surfaces, mut numbers) = (vec![Surface::default()], FxHashMap::default());
        for corners in Navmesh::new(world, NavSettings::default())?
            .polygons_on_ground(walker, piece, tolerance)?
        {
            let corners = Vec::from_iter(corners.iter().map(|&[x, y, z]| {
                [x - export.scene_origin[0], y, z - export.scene_origin[1]].map(|c| c as f32)
            }));
            for triangle in
                (2..corners.len()).map(|end| [corners[0], corners[end - 1], corners[end]])
            {
                let [a, b, c] = triangle.map(Vec3::from);
                if numbers.len() + 3 >= usize::from(u16::MAX) {
                    surfaces.push(Surface::default());
                    numbers.clear();
                }
                let Some(surface) = surfaces.last_mut().filter(|_| (b - a).cross(c - a).y > 0.0)
                else {
                    continue;
                };
                for corner in triangle {
                    let number = *numbers.entry(corner.map(f32::to_bits)).or_insert_with(|| {
                        surface.positions.push(corner);
                        surface.normals.push([0.0, 1.0, 0.0]);
                        surface.colours.push(green);
                        surface.positions.len() as u16 - 1
                    });
                    surface.indices.push(number);
                }
            }
        }
        Ok(surfaces)
    })?;
    Ok(surfaces.into_iter().flatten().filter(|surface| !surface.indices.is_empty()).collect())
}
