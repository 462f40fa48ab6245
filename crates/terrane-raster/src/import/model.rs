//! Reads a binary glTF file as one model.

use glam::{Mat4, Vec3};
use gltf::Primitive;
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use terrane_base::{Error, Result};
use terrane_recipe::Source;

use super::art::{side_for, square};
use crate::art::{OwnModel, OwnPart, OwnSkin, Texels};
use crate::decode::errors::unreadable;
use crate::decode_picture;
use crate::meshes::check_triangles;
use crate::meshes::gltf_file::{GltfFile, is_binary, parse};

/// In one part. The last 16-bit index is reserved.
const MAX_VERTICES: usize = 65_535;
const MAX_SKINS: usize = 8;
/// In texels. Larger skins are shrunk to this.
const MAX_SIDE: u32 = 1024;
/// In metres from its foot.
const MAX_REACH: f32 = 1000.0;

/// The whole of the file's scene, scaled to `height` if there is one.
pub(super) fn read(source: &Source, height: Option<f64>) -> Result<OwnModel> {
    decode(source, height).map_err(|error| error.in_file(source.path()))
}

fn decode(source: &Source, height: Option<f64>) -> Result<OwnModel> {
    let bytes = source.bytes()?;
    if !is_binary(&bytes) {
        return Err(unreadable("this is not binary glTF; export the mesh as .glb"));
    }
    // These only add to a look, but for the one that holds all of a material's colours.
    let is_harmless = |name: &str| {
        name == "KHR_lights_punctual"
            || name.starts_with("KHR_materials") && !name.ends_with("SpecularGlossiness")
    };
    let (root, blob) = parse(&bytes, is_harmless)?;
    let is_within = |buffer: &gltf::json::Buffer| buffer.uri.is_none();
    let mut buffers = vec![Vec::new(); root.buffers.len()];
    if let Some(at) = root.buffers.iter().position(is_within) {
        buffers[at] = blob;
    }
    let file = GltfFile::new(root, buffers)?;
    let view_of = |image: &gltf::json::Image| file.document.views().nth(image.buffer_view?.value());
    let pictures = file.document.as_json().images.iter().map(view_of).collect();
    let mut reader =
        Reader { pictures, file: &file, model: OwnModel::default(), materials: Vec::new() };
    file.visit(|primitive, transform| reader.add(primitive, transform))?;
    let mut model = reader.model;
    if model.parts.is_empty() {
        return Err(unreadable("its scene has no triangles"));
    }
    let top = model.height();
    if top < 1e-3 {
        return Err(unreadable("none of it is above its origin; put its foot there, with Y up"));
    }
    let scale = height.map_or(1.0, |height| height as f32 / top);
    for coordinate in model.parts.iter_mut().flat_map(|part| part.positions.as_flattened_mut()) {
        *coordinate *= scale;
        if !(-MAX_REACH..=MAX_REACH).contains(coordinate) {
            return Err(Error::limit(format!(
                "it reaches past the limit of {MAX_REACH} m from its origin; export it in metres, or give it a `height`"
            )));
        }
    }
    Ok(model)
}

struct Reader<'a> {
    /// Where each image is, if it is in the file.
    pictures: Vec<Option<gltf::buffer::View<'a>>>,
    file: &'a GltfFile,
    model: OwnModel,
    /// The material that each skin is of.
    materials: Vec<Option<usize>>,
}

impl Reader<'_> {
    fn add(&mut self, primitive: &Primitive, transform: Mat4) -> Result<()> {
        if primitive.mode() != Mode::Triangles {
            return Err(unreadable("it has points, lines or strips; export it as triangles"));
        }
        self.file.check_layout(primitive)?;
        let (material, file) = (primitive.material(), self.file);
        let texture = material.pbr_metallic_roughness().base_color_texture();
        let data = primitive.reader(|buffer| file.buffer(&buffer));
        let place = |position| transform.transform_point3(Vec3::from(position));
        let positions = Vec::from_iter(data.read_positions().into_iter().flatten().map(place));
        let count = positions.len();
        if count > MAX_VERTICES {
            return Err(Error::limit(format!(
                "a part of it has {count} vertices; the limit is {MAX_VERTICES}"
            )));
        }
        let indices = file.indices(primitive, count)?;
        let earlier: usize = self.model.parts.iter().map(|part| part.triangles.len()).sum();
        check_triangles(earlier + indices.len() / 3)?;
        let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let triangles = Vec::from_iter(
            indices.as_chunks::<3>().0.iter().map(|own| order.map(|at| own[at] as u16)),
        );
        if triangles.is_empty() {
            return Ok(());
        }

        let turn = transform.inverse().transpose();
        let normals = data.read_normals().map_or_else(
            || smooth_normals(&positions, &triangles),
            |own| own.map(|normal| turn.transform_vector3(normal.into())).collect(),
        );
        let uvs = data.read_tex_coords(texture.as_ref().map_or(0, |own| own.tex_coord()));
        let uvs = uvs.map_or_else(|| vec![[0.0; 2]; count], |own| own.into_f32().collect());
        let tints = data
            .read_colors(0)
            .map_or_else(|| vec![[1.0; 3]; count], |own| own.into_rgb_f32().collect());
        let is_finite =
            uvs.as_flattened().iter().chain(tints.as_flattened()).all(|own| own.is_finite());
        if !is_finite || [normals.len(), uvs.len(), tints.len()] != [count; 3] {
            return Err(unreadable("its vertices are damaged; export it again"));
        }
        let factor = material.pbr_metallic_roughness().base_color_factor();
        let skin = texture.map(|own| self.skin(&material, &own.texture())).transpose()?;
        self.model.parts.push(OwnPart {
            positions: positions.into_iter().map(Into::into).collect(),
            normals: normals.into_iter().map(|own| own.normalize_or(Vec3::Y).into()).collect(),
            uvs,
            colours: tints
                .iter()
                .map(|own| [0, 1, 2].map(|i| (own[i] * factor[i]).clamp(0.0, 1.0)))
                .collect(),
            triangles,
            skin,
        });
        Ok(())
    }

    fn picture(&self, texture: &gltf::Texture) -> Result<Texels> {
        let image = texture.source();
        let bytes = self.pictures[image.index()].as_ref().and_then(|view| self.file.bytes_of(view));
        let bytes = bytes.ok_or_else(|| {
            unreadable("a texture is a link or a data URI; export it as one .glb, with its textures embedded")
        })?;
        let picture = decode_picture(&Source::in_memory("a texture in it".as_ref(), bytes.into()))
            .map_err(|cause| unreadable(cause.to_string()))?;
        Ok(square(&picture, side_for(&picture, MAX_SIDE)))
    }

    fn skin(&mut self, material: &gltf::Material, texture: &gltf::Texture) -> Result<usize> {
        if let Some(known) = self.materials.iter().position(|&own| own == material.index()) {
            return Ok(known);
        }
        if self.materials.len() == MAX_SKINS {
            return Err(Error::limit(format!(
                "it has more than the limit of {MAX_SKINS} textured materials"
            )));
        }
        let mut colours = self.picture(texture)?;
        let cutoff = match material.alpha_mode() {
            AlphaMode::Opaque => 0.0,
            _ => material.alpha_cutoff().unwrap_or(0.5),
        };
        for [.., alpha] in &mut colours.rgba {
            *alpha = if f32::from(*alpha) >= 255.0 * cutoff { 255 } else { 0 };
        }
        let normals =
            material.normal_texture().map(|own| self.picture(&own.texture())).transpose()?;
        let is_cut_out = colours.rgba.iter().any(|texel| texel[3] == 0);
        self.model.skins.push(OwnSkin { colours, normals, is_cut_out });
        self.materials.push(material.index());
        Ok(self.materials.len() - 1)
    }
}

fn smooth_normals(positions: &[Vec3], triangles: &[[u16; 3]]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for corners in triangles.iter().map(|own| own.map(usize::from)) {
        let [a, b, c] = corners.map(|at| positions[at]);
        corners.into_iter().for_each(|at| normals[at] += (b - a).cross(c - a));
    }
    normals
}
