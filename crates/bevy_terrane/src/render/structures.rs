//! Draws structures and bridges as the recipe's buildings are drawn.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use terrane::Bridge;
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

/// `None` if the plugin draws nothing.
pub(crate) fn styled_bridge(ecs: &mut World, bridge: &Bridge) -> Option<(Mesh3d, Styled)> {
    let paint = ecs.get_resource::<Paint<Prop>>()?.full();
    let model = Model::of_masonry(&bridge.mesh(), true);
    let bounds = Aabb::enclosing(model.vertices.iter().map(|own| Vec3::from(own.position)))?;
    Some((
        Mesh3d(ecs.add_asset(mesh(&model, &model.near))),
        (paint, MeshTag(0), bounds, NoAutoAabb),
    ))
}
