//! The triangles of a glTF scene, with the base colours of its materials and vertices.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use glam::{Mat4, Vec3};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Material, Root};
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};
use percent_encoding::percent_decode_str;
use terrane_base::Result;
use terrane_base::colour::srgb_byte;

use super::gltf_file::{GltfFile, parse};
use super::{MAX_BYTES, Triangles, check_size, check_triangles, named_file};
use crate::decode::errors::unreadable;

pub(super) fn decode(bytes: &[u8], folder: Option<&Path>) -> Result<Triangles> {
    let is_harmless =
        |name: &str| ["_materials", "_texture", "_lights"].iter().any(|own| name.contains(own));
    let (mut root, blob) = parse(bytes, is_harmless)?;
    keep_shape(&mut root);
    let buffers = read_buffers(&root, blob, folder)?;
    let (file, mut triangles) = (GltfFile::new(root, buffers)?, Triangles::default());
    file.visit(|primitive, transform| add(&file, primitive, transform, &mut triangles))?;
    Ok(triangles)
}

/// Drops what is not read, so that no flaw in it matters.
fn keep_shape(root: &mut Root) {
    (root.images, root.textures, root.samplers) = Default::default();
    (root.animations, root.skins, root.cameras) = Default::default();
    for node in &mut root.nodes {
        (node.skin, node.camera) = (None, None);
    }
    for material in &mut root.materials {
        let factor = material.pbr_metallic_roughness.base_color_factor;
        *material = Material::default();
        material.pbr_metallic_roughness.base_color_factor = factor;
    }
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.targets = None;
        primitive.attributes.retain(|meaning, _| {
            matches!(meaning, Valid(Semantic::Positions | Semantic::Colors(0)))
        });
    }
}

fn read_buffers(root: &Root, mut blob: Vec<u8>, folder: Option<&Path>) -> Result<Vec<Vec<u8>>> {
    let mut total = 0;
    let contents = root.buffers.iter().map(|buffer| match buffer.uri.as_deref() {
        None => Ok(std::mem::take(&mut blob)),
        Some(uri) if uri.starts_with("data:") => uri
            .split_once(";base64,")
            .and_then(|(_, digits)| STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).ok())
            .ok_or_else(|| unreadable("the data in it is not base64; export it again")),
        Some(uri) => {
            let source = named_file(folder, &percent_decode_str(uri).decode_utf8_lossy())?;
            total += source.len;
            check_size(total, MAX_BYTES)?;
            Ok(source.bytes()?.to_vec())
        }
    });
    contents.collect()
}

fn add(file: &GltfFile, primitive: &Primitive, transform: Mat4, all: &mut Triangles) -> Result<()> {
    let mode = primitive.mode();
    if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(());
    }
    file.check_layout(primitive)?;
    let data = primitive.reader(|buffer| file.buffer(&buffer));
    let Some(positions) = data.read_positions() else { return Ok(()) };
    let length = primitive.indices().map_or(positions.len(), |own| own.count());
    let count = if mode == Mode::Triangles { length / 3 } else { length.saturating_sub(2) };
    check_triangles(all.corners.len() + count)?;
    let indices = file.indices(primitive, positions.len())?;
    // Many parts may share one long list of vertices, so only those that are used are read.
    let place = |at: usize| {
        let position = positions.clone().nth(at).unwrap_or_default();
        transform.transform_point3(position.into()).to_array()
    };
    let tints = data.read_colors(0).map(|own| own.into_rgb_f32());
    let tint =
        |at: usize| tints.clone().and_then(|mut own| own.nth(at)).map_or(Vec3::ONE, Vec3::from);
    let factor =
        Vec3::from_slice(&primitive.material().pbr_metallic_roughness().base_color_factor());
    // A textured material's factor is white, which says nothing of its colour.
    let has_colour = tints.is_some() || factor != Vec3::ONE;
    let is_mirrored = transform.determinant() < 0.0;
    for at in 0..count {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [0, at + 1, at + 2],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        }
        .map(|at| indices[at] as usize);
        let light = factor * (tint(a) + tint(b) + tint(c)) / 3.0;
        let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
        all.push(corners.map(place), has_colour.then(|| light.to_array().map(srgb_byte)));
    }
    Ok(())
}
