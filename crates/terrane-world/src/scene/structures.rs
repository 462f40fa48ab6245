//! Structures in a glTF scene.

use std::collections::BTreeMap;

use glam::Vec3;
use terrane_base::Result;
use terrane_base::glb::{Glb, Material, Node};
use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_gen::props::PropMesh;

use super::props::flat_shaded;
use crate::structure::{Model, Structure, StructureId};
use crate::world::World;

/// In sRGB: of a model that has no colours.
pub const PLAIN_STRUCTURE: [u8; 3] = [0xb8, 0xb2, 0xa6];
/// Each has three vertices of its own, which are numbered in 16 bits.
const PART_TRIANGLES: usize = 21_000;
/// In metres. Bridges are listed in squares of this side.
const SQUARE: f64 = 32_768.0;

/// The recipe's bridges that reach into `area` and have not been removed, sorted by id.
pub fn standing_bridges(world: &World, area: &Area) -> Result<Vec<Structure>> {
    let area = area.overlap(&Area::around([0.0; 2], MAX_COORDINATE));
    let Some(area) = area.filter(|_| world.structure_index().has_bridges()) else {
        return Ok(Vec::new());
    };
    let mut all = BTreeMap::new();
    for square in area.squares(SQUARE) {
        for id in world.bridges(square)?.iter().map(StructureId::of) {
            let standing = world.structure(id)?.filter(|own| own.area().overlap(&area).is_some());
            all.extend(standing.map(|own| (id, own)));
        }
    }
    Ok(all.into_values().collect())
}

/// A node `structure_ID` for each. Those of one model share a mesh.
pub fn add_structures<'a>(
    glb: &mut Glb,
    structures: impl IntoIterator<Item = &'a Structure>,
    origin: [f64; 2],
) {
    let (mut models, mut firsts) = (StructureModels::default(), BTreeMap::<u64, Node>::new());
    for Structure { id, model_name, model, position: [x, y, z], rotation, scale, .. } in structures
    {
        let node = match firsts.get(&model.hash()) {
            Some(first) => glb.root.push(glb.root.nodes[first.value()].clone()),
            None => models.add(glb, model_name.to_string(), model),
        };
        firsts.insert(model.hash(), node);
        let node = &mut glb.root.nodes[node.value()];
        node.name = Some(format!("structure_{id}"));
        node.translation = Some([x - origin[0], *y, z - origin[1]].map(|c| c as f32));
        node.rotation.get_or_insert_default().0 = *rotation;
        node.scale = Some(*scale);
    }
}

/// What the models in one file share.
#[derive(Default)]
pub struct StructureModels {
    material: Option<Material>,
}

impl StructureModels {
    /// Adds a model at the origin, shaded flat, and seen from both sides.
    pub fn add(&mut self, glb: &mut Glb, name: String, model: &Model) -> Node {
        let material = *self.material.get_or_insert_with(|| glb.add_material("structures"));
        glb.root.materials[material.value()].double_sided = true;
        let all = model.triangles().iter().enumerate().map(|(number, own)| {
            let colour = model.colours().get(number).copied().unwrap_or(PLAIN_STRUCTURE);
            (own.map(|at| model.vertices()[at as usize]), colour)
        });
        // A triangle with no area has no normal.
        let facets = Vec::from_iter(all.filter(|(corners, _)| {
            let [a, b, c] = corners.map(Vec3::from);
            (b - a).as_dvec3().cross((c - a).as_dvec3()).length_squared() > 0.0
        }));
        let parts = Vec::from_iter(facets.chunks(PART_TRIANGLES).map(|facets| {
            let mut mesh = PropMesh::default();
            (mesh.triangles, mesh.colours) = facets.iter().copied().unzip();
            glb.add_primitive(&flat_shaded(&mesh), material)
        }));
        glb.add_mesh(name, parts)
    }
}
