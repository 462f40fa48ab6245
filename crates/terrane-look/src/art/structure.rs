//! Textured models of buildings, bridges and structures.

use glam::{Vec3, vec2};
use terrane_gen::props::PropMesh;

use super::model::{packed, tint};
use super::{Model, Skin, Vertex};
use crate::light::linear;

/// Colours of the sample models that stand for a material. Any other gets only the grain of plaster.
const SKINS: [([u8; 3], Skin); 2] =
    [([0x9a, 0x52, 0x3c], Skin::Tiles), ([0xa8, 0xa0, 0x90], Skin::Masonry)];

impl Model {
    /// A building or a bridge, with tiles on its roofs. Its walls are of stone or of plaster.
    pub fn of_masonry(mesh: &PropMesh, is_stone: bool) -> Self {
        /// In metres.
        const REPEAT: f32 = 3.2;
        let mut model = Self::default();
        for (corners, &colour) in mesh.triangles.iter().zip(&mesh.colours) {
            let [a, b, c] = corners.map(Vec3::from);
            let (normal, colour) = ((b - a).cross(c - a).normalize_or(Vec3::Y), linear(colour));
            let skin = match normal.y {
                // Canvas is pale, and doors and panes are dark.
                0.1..0.95 if colour.y < 0.4 => Skin::Tiles,
                _ if is_stone && colour.y > 0.1 => Skin::Masonry,
                _ => Skin::Plaster,
            };
            let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
            let first = model.vertices.len() as u32;
            model.vertices.extend([a, b, c].map(|place| Vertex {
                position: place.into(),
                far_position: place.into(),
                uv: (vec2(place.dot(right), place.dot(right.cross(normal))) / REPEAT).into(),
                normal: packed(normal),
                colour: tint(colour * 0.8, if place.y < 0.0 { 0.55 } else { 1.0 }),
                traits: [skin as u8, 0, 0, 0],
            }));
            model.near.push([first, first + 1, first + 2]);
        }
        model.far.clone_from(&model.near);
        model
    }

    /// Textured as the recipe's buildings are.
    pub fn of_structure(model: &terrane_world::structure::Model) -> Self {
        let facets = model.facets();
        let mut textured = Self::of_masonry(&facets, false);
        for (corners, colour) in textured.vertices.chunks_mut(3).zip(&facets.colours) {
            let skin = SKINS.iter().find(|own| own.0 == *colour).map_or(Skin::Plaster, |own| own.1);
            for corner in corners {
                // A model's origin need not be on the ground, so what is below it is not shaded.
                (corner.traits[0], corner.colour[3]) = (skin as u8, u8::MAX);
            }
        }
        textured
    }
}
