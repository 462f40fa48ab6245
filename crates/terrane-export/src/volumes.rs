//! Tunnels, arches and caves in a tile of meshes. They keep all their triangles, and share their rims with
//! the reduced ground.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::colour::LIGHT;
use terrane_base::glb::Surface;
use terrane_base::grid::{Area, Rect, TileKey, voxel_size};
use terrane_world::mesh::VolumeMesh;
use terrane_world::resample::Block;
use terrane_world::scene::{VolumeTile, VolumeTiles, dug_tiles, has_volumes, lit_share};
use terrane_world::world::World;

use crate::meshes::Scene;
use crate::tiling::Tile;
use crate::{Export, ExportSettings, Target};

/// Whether an export of `area` has the world's volumes. If it must leave out dug ones, that adds to `warnings`.
pub(super) fn are_exported(
    world: &World,
    settings: &ExportSettings,
    area: &Area,
    (ratio, is_too_wide): (f64, bool),
    warnings: &mut Vec<String>,
) -> Result<bool> {
    if !settings.volumes || !world.volume_index().may_exist() {
        return Ok(false);
    }
    let target = settings.target;
    let problem = if !target.is_mesh() {
        format!(
            "which a heightmap cannot hold, so {target} gets the uncut top of the ground; export to gltf for them"
        )
    } else if ratio != 1.0 {
        "which join only the world's own samples, so the top of the ground is left uncut; give no size".into()
    } else if is_too_wide && world.field().has_caves() {
        warnings.push("the volumes are left out, since the area is past the limit of 1000 km² for caves; export smaller areas".into());
        return Ok(false);
    } else {
        return Ok(true);
    };
    for key in dug_tiles(world, area) {
        if has_volumes(world, key)? {
            warnings.push(format!("the area has dug or filled volumes, {problem}"));
            break;
        }
    }
    Ok(false)
}

/// Those of one tile and its apron.
#[derive(Default)]
pub(super) struct Volumes(Vec<VolumeTile>);

impl Volumes {
    pub fn new(export: &Export, tile: &Tile) -> Result<Self> {
        let extent = export.samples().overlap(&export.world().extent());
        let Some(extent) = extent.filter(|_| export.has_volumes) else {
            return Ok(Self::default());
        };
        let (source, near) =
            (VolumeTiles::new(&export.ground, extent), export.samples_of(tile).grown(2));
        let keys = near.overlap(&extent).into_iter().flat_map(|own| TileKey::covering(&own, 0));
        let found = export.in_parallel(keys.collect(), |key| source.get(key))?;
        Ok(Self(found.into_iter().flatten().collect()))
    }

    /// Takes the cells that they draw out of a block that starts at the world's sample `first`. Gives the samples
    /// that a reduced mesh must keep, or it could cut through a shallow roof or a low arch.
    pub fn cut(&self, export: &Export, first: [i64; 2], block: &mut Block) -> Vec<bool> {
        let rect = Rect { min: first, max: [0, 1].map(|i| first[i] + block.size[i] as i64 - 1) };
        let index = |[x, z]: [i64; 2]| {
            let is_inside = (rect.min[0]..=rect.max[0]).contains(&x)
                && (rect.min[1]..=rect.max[1]).contains(&z);
            is_inside.then(|| ((z - first[1]) * (rect.cells()[0] + 1) + x - first[0]) as usize)
        };
        let margin = (export.max_error() + voxel_size(export.world().spacing())) as f32;
        let mut is_kept = vec![false; block.heights.len()];
        for own in self.0.iter().filter(|own| own.key.rect().grown(1).shared(&rect).is_some()) {
            own.cut_cells().filter_map(index).for_each(|at| block.holes[at] = true);
            for mesh in &own.meshes {
                let vertices =
                    own.steps(mesh).into_iter().zip(mesh.positions()).zip(mesh.ground_shares());
                for ((steps, &[_, y, _]), _) in vertices.filter(|&(_, &share)| share < u8::MAX) {
                    let [x, z] = steps.map(|c| c.floor() as i64);
                    let corners = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(index);
                    // A neighbouring block sees only some of the others, and must come to the same answer.
                    let [Some(a), Some(b), Some(c), Some(d)] = corners else { continue };
                    let heights = [a, b, c, d].map(|at| block.heights[at]);
                    if heights.iter().any(|own| y > own - margin)
                        && heights.iter().any(|own| y < own + margin)
                    {
                        [a, b, c, d].into_iter().for_each(|at| is_kept[at] = true);
                    }
                }
            }
        }
        is_kept
    }

    /// Adds the triangles whose middles are in `tile`. The open ground around a mouth gets the ground's texture.
    pub fn add_to(&self, export: &Export, tile: &Tile, scene: &mut Scene) {
        let (all, own) = (export.samples(), export.samples_of(tile));
        let is_own = |corners: [[f64; 2]; 3]| {
            (0..2).all(|i| {
                let middle = corners.iter().map(|corner| corner[i]).sum::<f64>() / 3.0;
                (own.min[i]..own.max[i])
                    .contains(&(middle.floor() as i64).clamp(all.min[i], all.max[i] - 1))
            })
        };
        for volume in &self.0 {
            let mut groups = BTreeMap::<Option<u8>, Vec<Surface>>::new();
            for mesh in &volume.meshes {
                let (steps, mut numbers) = (volume.steps(mesh), FxHashMap::default());
                for surfaces in groups.values_mut() {
                    let count = surfaces.last().map_or(0, |own| own.positions.len()) + steps.len();
                    surfaces.extend((count >= u16::MAX.into()).then(Surface::default));
                }
                let triangles = mesh.triangles().iter().map(|own| own.map(usize::from));
                for corners in triangles.filter(|own| is_own(own.map(|at| steps[at]))) {
                    let group = material(export.settings.target, mesh, corners);
                    let surfaces = groups.entry(group).or_insert_with(|| vec![Surface::default()]);
                    let Some(surface) = surfaces.last_mut() else { continue };
                    for at in corners {
                        let number = *numbers.entry((group, at)).or_insert_with(|| {
                            let [x, z] = [0, 1].map(|i| {
                                steps[at][i] * export.world().spacing() - export.scene_origin[i]
                            });
                            surface.positions.push([x as f32, mesh.positions()[at][1], z as f32]);
                            surface.normals.push(mesh.normals()[at]);
                            let uv = |i: usize| {
                                (steps[at][i] - own.min[i] as f64 + 0.5) as f32
                                    / tile.size[i] as f32
                            };
                            match group {
                                None => surface.uvs.push([0, 1].map(uv)),
                                Some(_) => surface.colours.push(lit_colour(mesh, at)),
                            }
                            surface.positions.len() as u16 - 1
                        });
                        surface.indices.push(number);
                    }
                }
            }
            let [x, z] = [0, 1].map(|i| volume.key.rect().min[i] - all.min[i]);
            let surfaces = groups
                .into_iter()
                .flat_map(|(group, all)| all.into_iter().map(move |own| (group, own)));
            for (number, (group, surface)) in
                surfaces.filter(|own| !own.1.indices.is_empty()).enumerate()
            {
                let named = (format!("chunk_{x}_{z}_volume_{number}"), surface);
                match group {
                    None => scene.ground.push(named),
                    Some(material) => scene.walls.entry(material).or_default().push(named),
                }
            }
        }
    }
}

/// `None` for the open ground. A glTF has colours at its vertices, so one material serves all its walls.
fn material(target: Target, mesh: &VolumeMesh, corners: [usize; 3]) -> Option<u8> {
    let share: u32 = corners.iter().map(|&at| u32::from(mesh.ground_shares()[at])).sum();
    match target {
        Target::Obj => (share < 2 * 255).then(|| mesh.materials()[corners[0]]),
        _ => (share < 3 * 255).then_some(0),
    }
}

fn lit_colour(mesh: &VolumeMesh, vertex: usize) -> [u16; 4] {
    let colour = Vec3::from([0, 1, 2].map(|i| LIGHT[usize::from(mesh.colours()[vertex][i])]));
    let lit = colour * lit_share(mesh.daylight()[vertex]);
    lit.extend(1.0).to_array().map(|part| (part * 65_535.0 + 0.5) as u16)
}

impl Export {
    /// All that it covers, in samples of the world. It holds only at the world's own spacing.
    fn samples(&self) -> Rect {
        let min = self.ground.first;
        Rect { min, max: [0, 1].map(|i| min[i] + self.tiling.samples[i] as i64 - 1) }
    }

    /// The same for a tile.
    fn samples_of(&self, tile: &Tile) -> Rect {
        let min = [0, 1].map(|i| self.ground.first[i] + tile.first[i]);
        Rect { min, max: [0, 1].map(|i| min[i] + tile.size[i] as i64 - 1) }
    }
}
