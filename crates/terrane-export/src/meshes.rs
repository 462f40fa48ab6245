//! A tile as reduced meshes: ground, volumes, water, props, structures and navmesh.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::IVec2;
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::glb::{Filter, Glb, Surface};
use terrane_world::resample::Block;
use terrane_world::scene::{PropLayout, add_props, add_structures, water_tint};

use crate::maps::normal;
use crate::models::{GltfModels, Pictures};
use crate::pictures::encode;
use crate::reduce::HeightGrid;
use crate::tiling::Tile;
use crate::volumes::Volumes;
use crate::{Export, Target, navmesh, obj, props, structures};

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
        .map(|walker| navmesh::surfaces(export, walker, area))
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
