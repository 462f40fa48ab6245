//! A textured model with two levels of detail, of which the first turns smoothly into the second.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use terrane_base::colour::srgb_byte;
use terrane_raster::art::OwnModel;

use super::canvas::byte;
use super::skins::Skin;

/// In metres at scale 1, with the prop's foot at the origin.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Where it is by the time that the far model takes over. Small leaves and twigs have shrunk to
    /// nothing by then, and the other leaves have grown to take their place.
    pub far_position: [f32; 3],
    pub uv: [f32; 2],
    /// Over 127. A leaf has that of the crown around it.
    pub normal: [i8; 4],
    /// sRGB, which multiplies its skin, and how much of the sky it sees.
    pub colour: [u8; 4],
    /// Its skin's layer. Then, out of 255: how far the wind bends it, how far it flutters, and how much
    /// light it lets through.
    pub traits: [u8; 4],
}

impl Vertex {
    pub(super) fn normal(&self) -> Vec3 {
        Vec3::new(self.normal[0].into(), self.normal[1].into(), self.normal[2].into()) / 127.0
    }
}

pub(super) fn packed(normal: Vec3) -> [i8; 4] {
    (normal.normalize_or(Vec3::Y) * 127.0).round().extend(0.0).to_array().map(|own| own as i8)
}

pub(super) fn tint(colour: Vec3, openness: f32) -> [u8; 4] {
    let [red, green, blue] = colour.to_array().map(srgb_byte);
    [red, green, blue, byte(openness)]
}

/// Its triangles show from both sides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub vertices: Vec<Vertex>,
    pub near: Vec<[u32; 3]>,
    /// Those of `near` that still have an area at their far positions, or fewer that make the same shape.
    pub far: Vec<[u32; 3]>,
}

impl Model {
    /// The vertices that some of its triangles use, and indices into those.
    pub fn part(&self, triangles: &[[u32; 3]]) -> (Vec<Vertex>, Vec<u32>) {
        let (mut numbers, mut used) = (vec![None; self.vertices.len()], Vec::new());
        let indices = Vec::from_iter(triangles.as_flattened().iter().map(|&at| {
            *numbers[at as usize].get_or_insert_with(|| {
                used.push(self.vertices[at as usize]);
                used.len() as u32 - 1
            })
        }));
        (used, indices)
    }

    /// Its skins follow on from `first_layer`. `sway` is how far the wind bends its top, from 0 to 1.
    pub(super) fn of_own(own: &OwnModel, first_layer: usize, sway: f32) -> Self {
        let (mut model, height) = (Self::default(), own.height());
        for part in &own.parts {
            let first = model.vertices.len() as u32;
            let layer = part.skin.map_or(Skin::Plain as u8, |skin| (first_layer + skin) as u8);
            let is_leaf = f32::from(part.skin.is_some_and(|skin| own.skins[skin].is_cut_out));
            model.vertices.extend(part.positions.iter().enumerate().map(|(at, &position)| {
                let bend = sway * (position[1] / height).max(0.0).powi(2);
                Vertex {
                    position,
                    far_position: position,
                    uv: part.uvs[at],
                    normal: packed(part.normals[at].into()),
                    colour: tint(part.colours[at].into(), 1.0),
                    traits: [layer, byte(bend), byte(0.3 * sway * is_leaf), byte(0.7 * is_leaf)],
                }
            }));
            model.near.extend(part.triangles.iter().map(|own| own.map(|at| first + u32::from(at))));
        }
        model.far.clone_from(&model.near);
        model
    }
}
