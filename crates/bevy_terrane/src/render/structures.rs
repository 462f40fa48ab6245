//! Draws a structure's model as the recipe's buildings are drawn.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use terrane_look::art::Model;

use super::material::{Paint, Prop};
use super::models::{Styled, mesh};

pub(crate) fn structure_mesh(model: &terrane::Model) -> Mesh {
    let textured = Model::of_structure(model);
    mesh(&textured, &textured.near)
}

/// `None` if the plugin draws nothing.
pub(crate) fn structure_style(ecs: &World, model: &terrane::Model) -> Option<Styled> {
    let (paint, [min, max]) = (ecs.get_resource::<Paint<Prop>>()?.full(), model.bounds());
    Some((paint, MeshTag(0), Aabb::from_min_max(min.into(), max.into()), NoAutoAabb))
}
