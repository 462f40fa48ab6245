//! A side-view map as one flat, textured sheet in glTF.

use std::path::Path;

use gltf_json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Index};
use image::ImageEncoder;
use image::codecs::png::PngEncoder;

use super::glb::{Glb, Surface};
use crate::error::{Error, ErrorKind, Result};
use crate::side::{Layer, Mesh, Terrain};

impl Terrain {
    /// Writes the map's solid pixels as a binary glTF file, whole or not at all: a single-sided
    /// sheet in world units that faces +Z, with a node for each tile and the texture built in.
    pub fn write_glb(&self, path: impl AsRef<Path>) -> Result<()> {
        let (mut glb, mut mesh, mut pixels) = (Glb::default(), Mesh::default(), Vec::new());
        self.draw(self.region(), Layer::Solid, &mut pixels)?;
        let material = glb.add_material("ground");
        let texture = glb.add_texture(&pixels, self.size())?;
        let settings = &mut glb.root.materials[material.value()];
        settings.pbr_metallic_roughness.base_color_texture = Some(json::texture::Info {
            index: texture,
            tex_coord: 0,
            extensions: None,
            extras: Default::default(),
        });
        if pixels.iter().any(|pixel| (1..255).contains(&pixel[3])) {
            settings.alpha_mode = Valid(json::material::AlphaMode::Blend);
        }
        for tile in self.tiles() {
            self.mesh(tile, &mut mesh);
            let surface = Surface {
                positions: mesh.positions.iter().map(|&[x, y]| [x, y, 0.0]).collect(),
                normals: vec![[0.0, 0.0, 1.0]; mesh.positions.len()],
                uvs: mesh.uvs.clone(),
                colours: vec![[u16::MAX; 4]; mesh.positions.len()],
                // A tile has at most 2048 rectangles.
                indices: mesh.indices.iter().map(|&index| index as u16).collect(),
            };
            if !surface.indices.is_empty() {
                glb.add_surface(format!("tile_{}_{}", tile.column, tile.row), &surface, material);
            }
        }
        // A scene may not be empty.
        if glb.root.nodes.is_empty() {
            glb.root.push(json::Node::default());
        }
        glb.write(path.as_ref())
    }
}

impl Glb {
    /// With hard-edged pixels.
    fn add_texture(
        &mut self,
        pixels: &[[u8; 4]],
        [width, height]: [u32; 2],
    ) -> Result<Index<json::Texture>> {
        let start = self.binary.len();
        PngEncoder::new(&mut self.binary)
            .write_image(pixels.as_flattened(), width, height, image::ExtendedColorType::Rgba8)
            .map_err(|cause| Error::new(ErrorKind::Format, cause.to_string()))?;
        let view = self.root.push(json::buffer::View {
            byte_length: (self.binary.len() - start).into(),
            byte_offset: Some(start.into()),
            buffer: Index::new(0),
            byte_stride: None,
            extensions: None,
            extras: Default::default(),
            name: None,
            target: None,
        });
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let source = self.root.push(json::Image {
            buffer_view: Some(view),
            mime_type: Some(json::image::MimeType("image/png".into())),
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        });
        let sampler = self.root.push(json::texture::Sampler {
            mag_filter: Some(Valid(MagFilter::Nearest)),
            min_filter: Some(Valid(MinFilter::Nearest)),
            wrap_s: Valid(WrappingMode::ClampToEdge),
            wrap_t: Valid(WrappingMode::ClampToEdge),
            ..Default::default()
        });
        let (name, extensions, extras) = Default::default();
        Ok(self.root.push(json::Texture {
            sampler: Some(sampler),
            source,
            name,
            extensions,
            extras,
        }))
    }
}
