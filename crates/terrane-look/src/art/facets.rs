//! A model as plain triangles, for pictures that are drawn with no textures.

use glam::{Vec2, Vec3};

use super::props::Skins;
use super::{Dice, Model, Vertex};
use crate::light::decode;

/// A triangle in one colour.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [Vec3; 3],
    pub shading: Shading,
}

/// How a point of a model takes the light.
#[derive(Clone, Copy, Debug)]
pub struct Shading {
    pub normal: Vec3,
    /// In linear light.
    pub colour: Vec3,
    /// How much of the sky it sees.
    pub openness: f32,
}

impl Shading {
    /// At `shares` of a triangle's corners, where its skin has `texel`.
    pub(super) fn at(vertices: [&Vertex; 3], shares: Vec3, texel: [u8; 4]) -> Self {
        let tint = blend(vertices.map(|own| decode(own.colour)), shares);
        Self {
            normal: blend(vertices.map(Vertex::normal), shares).normalize_or(Vec3::Y),
            colour: tint * decode(texel) * Skins::gain(vertices[0].traits[0]),
            openness: shares.dot(vertices.map(|own| f32::from(own.colour[3]) / 255.0).into()),
        }
    }
}

impl Skins {
    /// A model for a picture in which a pixel spans `pixel` metres of it. Large triangles are split until
    /// their skins show. Of those smaller than a pixel only some are kept, and grown to cover as much.
    pub fn facets(&self, model: &Model, pixel: f32) -> Vec<Facet> {
        /// In pixels: the area of a facet that is neither split nor grown.
        const AREAS: [f32; 2] = [2.2, 9.0];
        const MOST_SPLITS: f32 = 12.0;
        let top = model.vertices.iter().map(|own| own.position[1]).fold(0.0, f32::max);
        let is_far = top < 90.0 * pixel;
        let (mut dice, mut facets, mut owed) = (Dice::named("facets"), Vec::new(), 0.5);
        for corners in if is_far { &model.far } else { &model.near } {
            let vertices = corners.map(|at| &model.vertices[at as usize]);
            let places = vertices
                .map(|own| Vec3::from(if is_far { own.far_position } else { own.position }));
            let area = (places[1] - places[0]).cross(places[2] - places[0]).length()
                / (2.0 * pixel * pixel);
            let is_leaf = vertices[0].traits[3] > 0;
            let splits = (area / AREAS[1]).sqrt().ceil().clamp(1.0, MOST_SPLITS) as usize;
            let uvs = vertices.map(|own| Vec2::from(own.uv));
            let spread = (uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]).abs().sqrt() / splits as f32;
            let skin = self.colours.level(vertices[0].traits[0].into(), 0.5 * spread);
            for shares in pieces(splits) {
                let middle = (shares[0] + shares[1] + shares[2]) / 3.0;
                let texel = skin(uvs[0] * middle.x + uvs[1] * middle.y + uvs[2] * middle.z);
                // A whole card stands for its leaves, which cover about half of it.
                let cover = if splits == 1 && is_leaf { 0.6 } else { f32::from(texel[3] >= 128) };
                let kept = cover * (area / AREAS[0] / (splits * splits) as f32).min(1.0);
                // Solid parts would fall apart, so they keep more, and the larger ones keep all.
                let kept = if is_leaf { kept } else { (4.0 * kept).min(cover) };
                owed += kept * dice.between(0.5, 1.5).max(f32::from(kept == 1.0));
                if kept > 0.0 && (kept == 1.0 || owed >= 1.0) {
                    owed = (owed - 1.0).clamp(0.0, 1.0);
                    let (centre, growth) = (blend(places, middle), (cover / kept).sqrt());
                    let corners = shares.map(|own| centre.lerp(blend(places, own), growth));
                    facets.push(Facet { corners, shading: Shading::at(vertices, middle, texel) });
                }
            }
        }
        facets
    }
}

fn blend([a, b, c]: [Vec3; 3], shares: Vec3) -> Vec3 {
    a * shares.x + b * shares.y + c * shares.z
}

/// The corners of the `splits`² equal parts of a triangle, as shares of its own.
fn pieces(splits: usize) -> impl Iterator<Item = [Vec3; 3]> {
    let at = move |i: usize, j: usize| {
        Vec3::new((splits - i - j) as f32, i as f32, j as f32) / splits as f32
    };
    (0..splits).flat_map(move |i| (0..splits - i).map(move |j| (i, j))).flat_map(move |(i, j)| {
        let turned = (i + j + 1 < splits).then(|| [at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]);
        std::iter::once([at(i, j), at(i + 1, j), at(i, j + 1)]).chain(turned)
    })
}
