//! Structures as coloured triangles, for maps and views.

use glam::{DVec3, Vec3};
use terrane_world::structure::Structure;

use crate::light::linear;

/// In sRGB: of a model that has no colours.
const PLAIN: [u8; 3] = [0xb8, 0xb2, 0xa6];

/// Each one's corners in metres from `origin`, and its colour in linear light.
pub fn triangles(structure: &Structure, origin: DVec3) -> Vec<([DVec3; 3], Vec3)> {
    let colours = structure.model.colours().iter().copied().chain(std::iter::repeat(PLAIN));
    let area = structure.area().grown(1.0);
    let facets = structure.facets(&area, origin).zip(colours);
    facets.map(|(facet, colour)| (facet.corners, linear(colour))).collect()
}
