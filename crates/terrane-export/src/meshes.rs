//! A tile as reduced meshes: ground, volumes, water, props, structures and navmesh.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::colour::linear;
use terrane_base::glb::{Filter, Glb, Surface};
use terrane_base::grid::Area;
use terrane_nav::{NavSettings, Navmesh, Walker};
use terrane_world::resample::Block;
use terrane_world::scene::{PropLayout, add_props, add_structures, water_tint};

use crate::maps::normal;
use crate::models::{GltfModels, Pictures};
use crate::pictures::encode;
use crate::reduce::HeightGrid;
use crate::tiling::Tile;
use crate::volumes::Volumes;
use crate::{Export, Target, obj, props, structures};

/// Cells along the side of one mesh, so that its indices have 16 bits.
const PATCH: usize = 128;

#[derive(Default)]
pub(super) struct Scene {
    pub ground: Vec<(String, Surface)>,
    /// Of volumes, by their place in `World::underground_materials`.
    pub walls: BTreeMap<u8, Vec<(String, Surface)>>,
    pub water: Vec<(String, Surface)>,
    /// The ground's colours, as a PNG with a texel on each sample.
    pub texture: Vec<u8>,
}

pub(super) fn write(
    export: &Export,
    tile: &Tile,
    pictures: &Pictures,
    folder: &Path,
    report: &dyn Fn(f64) -> Result<()>,
) -> Result<()> {
    let (scene, area) = (mesh_tile(export, tile, report)?, export.area_of(tile));
    let navmesh = export
        .settings
        .navmesh
        .filter(|_| export.has_navmesh)
        .map(|walker| navmesh(export, walker, area))
        .transpose()?;
    if export.settings.target == Target::Obj {
        obj::write_tile(export, tile, folder, &scene)?;
        return navmesh.map_or(Ok(()), |surfaces| {
            obj::write_navmesh(&folder.join(tile.file("navmesh", "obj")), &surfaces)
        });
    }
    let mut glb = Glb::default();
    let walls = scene.walls.values().map(|surfaces| ("volume", surfaces));
    for (name, surfaces) in [("ground", &scene.ground), ("water", &scene.water)]
        .into_iter()
        .chain(walls)
        .filter(|(_, surfaces)| !surfaces.is_empty())
    {
        let material = glb.add_material(name);
        match name {
            "ground" => glb.set_texture(material, &scene.texture, Filter::Linear),
            "water" => glb.set_liquid(material),
            _ => {}
        }
        surfaces
            .iter()
            .for_each(|(name, surface)| _ = glb.add_surface(name.clone(), surface, material));
    }
    if export.has_props {
        let layout =
            if export.settings.prop_nodes { PropLayout::Nodes } else { PropLayout::Instances };
        let (all, mut models) =
            (props::of_tile(export, tile, |_| true)?, GltfModels::new(export, pictures));
        add_props(&mut glb, &all, (export.scene_origin, layout), |glb, kind, variant| {
            models.add(glb, kind, variant)
        })?;
    }
    add_structures(&mut glb, structures::of_tile(export, tile), export.scene_origin);
    glb.write(&folder.join(tile.file("terrain", "glb")))?;
    let Some(surfaces) = navmesh else { return Ok(()) };
    let mut glb = Glb::default();
    let material = glb.add_material("navmesh");
    surfaces.iter().enumerate().for_each(|(number, surface)| {
        _ = glb.add_surface(format!("navmesh_{number}"), surface, material)
    });
    glb.write(&folder.join(tile.file("navmesh", "glb")))
}

impl Export {
    pub(super) fn max_error(&self) -> f64 {
        self.settings.max_error.unwrap_or(0.1 * self.ground.spacing())
    }
}

fn mesh_tile(export: &Export, tile: &Tile, report: &dyn Fn(f64) -> Result<()>) -> Result<Scene> {
    let (mut scene, volumes) = (Scene::default(), Volumes::new(export, tile)?);
    let mut colours = vec![[0; 3]; tile.size[0] * tile.size[1]];
    // From the apron before a patch's first sample to the one after its last.
    let span = |axis: usize, start: usize| -> Range<i64> {
        tile.first[axis] + start as i64 - 1
            ..tile.first[axis] + (start + PATCH + 1).min(tile.size[axis]) as i64 + 1
    };
    for top in (0..tile.size[1] - 1).step_by(PATCH) {
        report(top as f64 / tile.size[1] as f64)?;
        let patches =
            export.in_parallel((0..tile.size[0] - 1).step_by(PATCH).collect(), |left| {
                let spans = [span(0, left), span(1, top)];
                let first = [0, 1].map(|axis| export.ground.first[axis] + spans[axis].start);
                let mut block = export.ground.block(spans)?;
                let kept = volumes.cut(export, first, &mut block);
                Ok((left, mesh_patch(export, tile, [left, top], &block, &kept), block))
            })?;
        for (left, [ground, water], block) in patches {
            for (row, line) in block
                .colours
                .chunks_exact(block.size[0])
                .skip(1)
                .take(block.size[1] - 2)
                .enumerate()
            {
                colours[(top + row) * tile.size[0] + left..][..line.len() - 2]
                    .copy_from_slice(&line[1..line.len() - 1]);
            }
            let [x, z] = [span(0, left).start + 1, span(1, top).start + 1];
            scene
                .ground
                .extend((!ground.indices.is_empty()).then(|| (format!("chunk_{x}_{z}"), ground)));
            scene
                .water
                .extend((!water.indices.is_empty()).then(|| (format!("water_{x}_{z}"), water)));
        }
    }
    volumes.add_to(export, tile, &mut scene);
    scene.texture = encode(tile.size, &colours)?;
    Ok(scene)
}

/// The ground and the water of a block whose first sample is `corner` of its tile. The ground has
/// every sample that is `kept`.
fn mesh_patch(
    export: &Export,
    tile: &Tile,
    corner: [usize; 2],
    block: &Block,
    kept: &[bool],
) -> [Surface; 2] {
    let (pitch, spacing) = (block.size[0], export.ground.spacing() as f32);
    let in_tile = |point: IVec2| [0, 1].map(|axis| corner[axis] as i64 + i64::from(point[axis]));
    let reduce = |heights: &[f32],
                  [gaps, kept]: [&[bool]; 2],
                  add_attributes: &dyn Fn(&mut Surface, IVec2, usize)| {
        let (grid, mut surface, mut numbers) = (
            HeightGrid { heights, gaps, kept, size: block.size },
            Surface::default(),
            FxHashMap::default(),
        );
        for point in grid.reduce(export.max_error()).into_iter().flatten() {
            let number = *numbers.entry(point).or_insert_with(|| {
                let place =
                    export.ground.place([0, 1].map(|axis| tile.first[axis] + in_tile(point)[axis]));
                let [x, z] = [0, 1].map(|axis| (place[axis] - export.scene_origin[axis]) as f32);
                surface.positions.push([x, heights[grid.index(point)], z]);
                add_attributes(&mut surface, point, grid.index(point));
                surface.positions.len() as u16 - 1
            });
            surface.indices.push(number);
        }
        surface
    };
    let ground = reduce(&block.heights, [&block.holes, kept], &|surface, point, at| {
        surface.normals.push(normal(&block.heights, pitch, at, spacing));
        surface
            .uvs
            .push([0, 1].map(|axis| (in_tile(point)[axis] as f32 + 0.5) / tile.size[axis] as f32));
    });
    let depth =
        |at: usize| block.water_levels.get(at).map_or(0.0, |level| level - block.heights[at]);
    let is_dry = Vec::from_iter(
        (0..block.heights.len())
            .map(|at| [0, 1, pitch, pitch + 1].iter().all(|corner| depth(at + corner) <= 0.0)),
    );
    if !is_dry.contains(&false) {
        return [ground, Surface::default()];
    }
    // Its vertices are mostly on the shore, so their depths cannot say how clear it is.
    let tint = water_tint(export.world().water_colour().0, 4.0);
    let water = reduce(&block.water_levels, [&is_dry, &[]], &|surface, _, _| {
        surface.normals.push([0.0, 1.0, 0.0]);
        surface.colours.push(tint);
    });
    [ground, water]
}

/// The polygons within `area`, laid on the ground, as triangles.
fn navmesh(export: &Export, walker: Walker, area: Area) -> Result<Vec<Surface>> {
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
