//! Placed structures and the recipe's bridges: their list, their models, and their baked meshes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;

use glam::{DVec3, Quat, Vec3};
use serde_json::{Value, json};
use terrane_base::glb::Glb;
use terrane_base::{Result, write_whole};
use terrane_world::scene::{PLAIN_STRUCTURE, StructureModels};
use terrane_world::structure::Structure;

use crate::tiling::Tile;
use crate::{Export, Target, safe_name};

pub(super) const MODELS: &str = "structure_models.glb";

/// Models of one name may differ, as bridges do.
pub(super) fn model_name(structure: &Structure) -> String {
    format!("{}_{:016x}", safe_name(&structure.model_name), structure.model.hash())
}

/// Each structure is in one tile: that which is nearest to its middle.
pub(super) fn of_tile<'a>(export: &'a Export, tile: &Tile) -> Vec<&'a Structure> {
    let area = export.area_of(tile);
    let is_own = |point: [f64; 2], axis: usize| {
        (tile.first[axis] == 0 || point[axis] >= area.min[axis])
            && (export.tiling.is_last(tile, axis) || point[axis] < area.max[axis])
    };
    let all = export.structures.iter();
    all.filter(|own| (0..2).all(|axis| is_own(own.area().centre(), axis))).collect()
}

/// For `import.json`, in the target's axes and units.
pub(super) fn list(export: &Export) -> Vec<Value> {
    let entry = |own: &Structure| {
        let (position, rotation) = export.in_target_axes(own.position, own.rotation);
        let [x, y, z] = own.scale;
        let mut entry = json!({
            "id": own.id.to_string(),
            "name": *own.model_name,
            "model": model_name(own),
            "position": position,
            "rotation": rotation,
            "scale": if export.settings.target == Target::Unreal { [x, z, y] } else { [x, y, z] },
            "walkable": own.walkable,
        });
        if let Some(file) = export.models.structure_file(&model_name(own)) {
            entry["mesh"] = file.into();
        }
        entry
    };
    export.structures.iter().map(entry).collect()
}

/// Each model once, at the origin.
pub(super) fn write_models(export: &Export, path: &Path) -> Result<()> {
    let (mut glb, mut models) = (Glb::default(), StructureModels::default());
    let named = export.structures.iter().map(|own| (model_name(own), &own.model));
    for (name, model) in BTreeMap::from_iter(named) {
        models.add(&mut glb, name, model);
    }
    glb.write(path)
}

pub(super) fn material_name([red, green, blue]: [u8; 3]) -> String {
    format!("structure_{red:02x}{green:02x}{blue:02x}")
}

/// An object for each, in place. Gives the colours that `library` must have materials for.
pub(super) fn write_obj(
    structures: &[&Structure],
    [west, north]: [f64; 2],
    library: &str,
    path: &Path,
) -> Result<BTreeSet<[u8; 3]>> {
    let mut colours = BTreeSet::new();
    write_whole(path, |file: &mut dyn Write| {
        writeln!(file, "mtllib {library}")?;
        let mut first = 1;
        for Structure { id, model, position, rotation, scale, .. } in structures {
            writeln!(file, "o structure_{id}")?;
            let turn = Quat::from_array(*rotation).as_dquat().normalize();
            let shift = DVec3::from(*position) - DVec3::new(west, 0.0, north);
            for &vertex in model.vertices() {
                let scaled = Vec3::from(vertex).as_dvec3() * Vec3::from(*scale).as_dvec3();
                let [x, y, z] = (turn * scaled + shift).to_array();
                writeln!(file, "v {x:.4} {y:.4} {z:.4}")?;
            }
            let mut current = None;
            for (number, corners) in model.triangles().iter().enumerate() {
                let colour = model.colours().get(number).copied().unwrap_or(PLAIN_STRUCTURE);
                if current.replace(colour) != Some(colour) {
                    colours.insert(colour);
                    writeln!(file, "usemtl {}", material_name(colour))?;
                }
                let [a, b, c] = corners.map(|at| first + at as usize);
                writeln!(file, "f {a} {b} {c}")?;
            }
            first += model.vertices().len();
        }
        Ok(())
    })?;
    Ok(colours)
}
