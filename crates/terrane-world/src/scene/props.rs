//! Props in a glTF scene.

use std::collections::BTreeMap;
use std::io::Cursor;

use image::{ExtendedColorType, ImageFormat};
use terrane_base::colour::linear;
use terrane_base::glb::{Filter, Glb, Instances, Material, Node, Primitive, Surface};
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::props::{Prop, PropKind, PropMesh};
use terrane_raster::art::{OwnModel, Texels};

/// How a glTF file holds the props of one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropLayout {
    /// As `EXT_mesh_gpu_instancing` on the model's node.
    Instances,
    /// As its children, each named by its prop's id.
    Nodes,
}

/// One node for each variant of each kind, which `add_model` makes from the kind's number and the variant.
pub fn add_props(
    glb: &mut Glb,
    props: &[Prop],
    (origin, layout): ([f64; 2], PropLayout),
    mut add_model: impl FnMut(&mut Glb, usize, u32) -> Result<Node>,
) -> Result<()> {
    let mut groups: BTreeMap<_, (Instances, Vec<String>)> = BTreeMap::new();
    for &Prop { id, kind, variant, position: [x, y, z], scale, rotation, .. } in props {
        let (group, names) = groups.entry((kind, variant)).or_default();
        group.translations.push([x - origin[0], y, z - origin[1]].map(|c| c as f32));
        group.rotations.push(rotation);
        group.scales.push([scale; 3]);
        names.extend((layout == PropLayout::Nodes).then(|| id.to_string()));
    }
    for ((kind, variant), (instances, names)) in groups {
        let node = add_model(glb, kind, variant)?;
        match layout {
            PropLayout::Instances => glb.repeat(node, &instances),
            PropLayout::Nodes => glb.repeat_as_nodes(node, &instances, names),
        }
    }
    Ok(())
}

/// What the models in one file share.
#[derive(Default)]
pub struct PropModels {
    plain: Option<Material>,
    /// By the name of a kind that has a mesh of its own.
    parts: BTreeMap<String, Vec<Primitive>>,
}

impl PropModels {
    /// Adds a variant of a kind, at the origin.
    pub fn add(&mut self, glb: &mut Glb, kind: &PropKind, variant: u32) -> Result<Node> {
        let name = format!("prop_{}_{variant}", kind.name);
        let plain = *self.plain.get_or_insert_with(|| glb.add_material("props"));
        let Some(model) = &kind.own_model else {
            return Ok(glb.add_surface(name, &flat_shaded(&kind.mesh(variant)), plain));
        };
        if !self.parts.contains_key(&kind.name) {
            self.parts.insert(kind.name.clone(), add_parts(glb, &kind.name, model, plain)?);
        }
        Ok(glb.add_mesh(name, self.parts[&kind.name].clone()))
    }
}

fn png(Texels { side, rgba }: &Texels) -> Result<Vec<u8>> {
    let (mut bytes, side) = (Cursor::new(Vec::new()), *side as u32);
    let (layout, format) = (ExtendedColorType::Rgba8, ImageFormat::Png);
    image::write_buffer_with_format(&mut bytes, rgba.as_flattened(), side, side, layout, format)
        .map_err(|cause| Error::new(ErrorKind::Format, cause.to_string()))?;
    Ok(bytes.into_inner())
}

fn add_parts(
    glb: &mut Glb,
    name: &str,
    model: &OwnModel,
    plain: Material,
) -> Result<Vec<Primitive>> {
    let mut materials = Vec::new();
    for (number, skin) in model.skins.iter().enumerate() {
        let material = glb.add_material(&format!("prop_{name}_skin_{number}"));
        glb.set_texture(material, &png(&skin.colours)?, Filter::Repeating);
        if let Some(normals) = &skin.normals {
            glb.set_normal_map(material, &png(normals)?);
        }
        if skin.is_cut_out {
            glb.set_cut_out(material);
        }
        materials.push(material);
    }
    let parts = model.parts.iter().map(|part| {
        let wide = |&[red, green, blue]: &[f32; 3]| {
            [red, green, blue, 1.0].map(|own| (own * 65_535.0 + 0.5) as u16)
        };
        let surface = Surface {
            positions: part.positions.clone(),
            normals: part.normals.clone(),
            uvs: if part.skin.is_some() { part.uvs.clone() } else { Vec::new() },
            colours: part.colours.iter().map(wide).collect(),
            indices: part.triangles.as_flattened().to_vec(),
        };
        glb.add_primitive(&surface, part.skin.map_or(plain, |skin| materials[skin]))
    });
    Ok(parts.collect())
}

pub(super) fn flat_shaded(mesh: &PropMesh) -> Surface {
    let mut surface = Surface::default();
    for (&[a, b, c], &[red, green, blue]) in mesh.triangles.iter().zip(&mesh.colours) {
        let [to_b, to_c] = [b, c].map(|to| [0, 1, 2].map(|i| f64::from(to[i] - a[i])));
        let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| to_b[i] * to_c[j] - to_b[j] * to_c[i]);
        let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
        let colour = [red, green, blue, u8::MAX].map(|byte| linear(f64::from(byte) / 255.0));
        surface.positions.extend([a, b, c]);
        surface.normals.extend([normal.map(|part| (part / length) as f32); 3]);
        surface.colours.extend([colour.map(|part| (part * 65_535.0 + 0.5) as u16); 3]);
    }
    surface.indices.extend(0..surface.positions.len() as u16);
    surface
}
