//! Draws a structure's model as the recipe's buildings are drawn.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use terrane_look::art::{Model, Skin};

use super::material::{Paint, Prop};
use super::models::{Styled, mesh};
use crate::vertices::facets;

/// Colours of the sample models that stand for a material. Any other gets only the grain of plaster.
const SKINS: [([u8; 3], Skin); 2] =
    [([0x9a, 0x52, 0x3c], Skin::Tiles), ([0xa8, 0xa0, 0x90], Skin::Masonry)];

pub(crate) fn structure_mesh(model: &terrane::Model) -> Mesh {
    let facets = facets(model);
    let mut textured = Model::of_masonry(&facets, false);
    for (corners, colour) in textured.vertices.chunks_mut(3).zip(&facets.colours) {
        let skin = SKINS.iter().find(|own| own.0 == *colour).map_or(Skin::Plaster, |own| own.1);
        for corner in corners {
            // A model's origin need not be on the ground, so what is below it is not shaded.
            (corner.traits[0], corner.colour[3]) = (skin as u8, u8::MAX);
        }
    }
    mesh(&textured, &textured.near)
}

/// `None` if the plugin draws nothing.
pub(crate) fn structure_style(ecs: &World, model: &terrane::Model) -> Option<Styled> {
    let (paint, [min, max]) = (ecs.get_resource::<Paint<Prop>>()?.full(), model.bounds());
    Some((paint, MeshTag(0), Aabb::from_min_max(min.into(), max.into()), NoAutoAabb))
}
