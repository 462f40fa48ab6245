//! Wavefront OBJ, with its material library and texture.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use glam::{DVec3, Quat, Vec3};
use terrane_base::colour::linear;
use terrane_base::glb::Surface;
use terrane_base::{Result, write_whole};
use terrane_gen::props::Prop;

use crate::meshes::Scene;
use crate::tiling::Tile;
use crate::{Export, props, safe_name, structures};

/// How many positions, texture coordinates and normals a file has so far.
#[derive(Default)]
struct Counts([usize; 3]);

impl Counts {
    fn write(&mut self, file: &mut dyn Write, surface: &Surface) -> std::io::Result<()> {
        surface.positions.iter().try_for_each(|[x, y, z]| writeln!(file, "v {x} {y} {z}"))?;
        // A texture's first row is at the top.
        surface.uvs.iter().try_for_each(|[u, v]| writeln!(file, "vt {u:.6} {:.6}", 1.0 - v))?;
        surface
            .normals
            .iter()
            .try_for_each(|[x, y, z]| writeln!(file, "vn {x:.4} {y:.4} {z:.4}"))?;
        for triangle in surface.indices.as_chunks::<3>().0 {
            write!(file, "f")?;
            for [position, uv, normal] in
                triangle.map(|index| self.0.map(|before| before + usize::from(index) + 1))
            {
                match (surface.uvs.is_empty(), surface.normals.is_empty()) {
                    (_, true) => write!(file, " {position}")?,
                    (true, false) => write!(file, " {position}//{normal}")?,
                    (false, false) => write!(file, " {position}/{uv}/{normal}")?,
                }
            }
            writeln!(file)?;
        }
        let added = [surface.positions.len(), surface.uvs.len(), surface.normals.len()];
        self.0 = [0, 1, 2].map(|kind| self.0[kind] + added[kind]);
        Ok(())
    }
}

pub(super) fn write_tile(export: &Export, tile: &Tile, folder: &Path, scene: &Scene) -> Result<()> {
    let (world, [library, texture]) =
        (export.world(), [tile.file("terrain", "mtl"), tile.file("colour", "png")]);
    let mut materials = format!(
        "newmtl ground\nKd 1 1 1\nKs 0 0 0\nmap_Kd {texture}\n\nnewmtl water\nKd {}\nd 0.85\nNs 700\n",
        diffuse(world.water_colour().0)
    );
    let mut groups = vec![("ground".to_string(), &scene.ground), ("water".into(), &scene.water)];
    for (&number, surfaces) in &scene.walls {
        let own = &world.underground_materials()[usize::from(number)];
        let name = format!("volume{number}_{}", safe_name(&own.name));
        materials += &matt_material(&name, own.colour.0);
        groups.push((name, surfaces));
    }
    write_whole(&folder.join(texture), |file| file.write_all(&scene.texture))?;
    write_whole(&folder.join(tile.file("terrain", "obj")), |file| {
        let mut counts = Counts::default();
        writeln!(file, "# Metres. X is east, Y up and Z south.\nmtllib {library}")?;
        for (material, surfaces) in groups {
            for (name, surface) in surfaces {
                writeln!(file, "o {name}\nusemtl {material}")?;
                counts.write(file, surface)?;
            }
        }
        Ok(())
    })?;
    if export.has_props {
        // OBJ has no instances, so only props that block are baked, with their distant models.
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        props::of_tile(export, tile, |kind| kind.footprint > 0.0)?
            .into_iter()
            .for_each(|prop| by_kind.entry(prop.kind).or_default().push(prop));
        let name =
            |kind: usize| format!("prop{kind}_{}", safe_name(&world.prop_kinds()[kind].name));
        for &kind in by_kind.keys() {
            materials += &matt_material(&name(kind), world.prop_kinds()[kind].colour.0);
        }
        write_whole(&folder.join(tile.file("props", "obj")), |file| {
            let mut counts = Counts::default();
            writeln!(file, "mtllib {library}")?;
            for (&number, props) in &by_kind {
                let kind = &world.prop_kinds()[number];
                let models = Vec::from_iter(
                    (0..kind.variants).map(|variant| kind.distant_mesh(variant).triangles),
                );
                writeln!(file, "o {0}\nusemtl {0}", name(number))?;
                props.iter().try_for_each(|prop| {
                    counts.write(
                        file,
                        &placed(&models[prop.variant as usize], prop, export.scene_origin),
                    )
                })?;
            }
            Ok(())
        })?;
    }
    let own = structures::of_tile(export, tile);
    if !own.is_empty() {
        let path = folder.join(tile.file("structures", "obj"));
        for colour in structures::write_obj(&own, export.scene_origin, &library, &path)? {
            materials += &matt_material(&structures::material_name(colour), colour);
        }
    }
    write_whole(&folder.join(library), |file| file.write_all(materials.as_bytes()))
}

/// From sRGB to the linear numbers of a `Kd` line.
fn diffuse(colour: [u8; 3]) -> String {
    colour.map(|byte| format!("{:.4}", linear(f64::from(byte) / 255.0))).join(" ")
}

fn matt_material(name: &str, colour: [u8; 3]) -> String {
    format!("\nnewmtl {name}\nKd {}\nKs 0 0 0\n", diffuse(colour))
}

fn placed(triangles: &[[[f32; 3]; 3]], prop: &Prop, [west, north]: [f64; 2]) -> Surface {
    let (foot, mut surface) =
        ((DVec3::from(prop.position) - DVec3::new(west, 0.0, north)).as_vec3(), Surface::default());
    for &corner in triangles.as_flattened() {
        let position = ((foot + Quat::from_array(prop.rotation) * Vec3::from(corner) * prop.scale)
            * 1e3)
            .round()
            / 1e3;
        let known = surface.positions.iter().position(|known| *known == position.to_array());
        surface.indices.push(known.unwrap_or(surface.positions.len()) as u16);
        surface.positions.extend(known.is_none().then_some(position.to_array()));
    }
    surface
}

pub(super) fn write_navmesh(path: &Path, surfaces: &[Surface]) -> Result<()> {
    write_whole(path, |file| {
        let mut counts = Counts::default();
        writeln!(file, "o navmesh")?;
        let bare = |surface: &Surface| Surface {
            positions: surface.positions.clone(),
            indices: surface.indices.clone(),
            ..Default::default()
        };
        surfaces.iter().try_for_each(|surface| counts.write(file, &bare(surface)))
    })
}
