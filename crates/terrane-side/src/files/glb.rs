//! A side-view map as one flat, textured sheet in glTF.

use std::path::Path;

use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use terrane_base::glb::{Filter, Glb, Surface};
use terrane_base::{Error, ErrorKind, Result};

use crate::output::Mesh;
use crate::terrain::{Layer, Terrain};

impl Terrain {
    /// Writes the map's solid pixels as a binary glTF file, whole or not at all: a single-sided
    /// sheet in world units that faces +Z, with a node for each tile and the texture built in.
    pub fn write_glb(&self, path: impl AsRef<Path>) -> Result<()> {
        let (mut glb, mut mesh, mut pixels) = (Glb::default(), Mesh::default(), Vec::new());
        self.draw(self.region(), Layer::Solid, &mut pixels)?;
        let material = glb.add_material("ground");
        let ([width, height], mut png) = (self.size(), Vec::new());
        PngEncoder::new(&mut png)
            .write_image(pixels.as_flattened(), width, height, image::ExtendedColorType::Rgba8)
            .map_err(|cause| Error::new(ErrorKind::Format, cause.to_string()))?;
        glb.set_texture(material, &png, Filter::Nearest);
        if pixels.iter().any(|pixel| (1..255).contains(&pixel[3])) {
            glb.set_blended(material);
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
            glb.root.nodes.push(Default::default());
        }
        glb.write(path.as_ref())
    }
}
