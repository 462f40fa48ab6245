//! What foragers and walkers share.

use bevy::prelude::*;
use bevy_terrane::AgentKey;

/// A piece of a figure, in one colour.
pub fn part(shape: Mesh, at: Vec3, colour: Color) -> Mesh {
    let colours = vec![colour.to_linear().to_f32_array(); shape.count_vertices()];
    shape.translated_by(at).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

/// Places for new agents, with keys that none has. A sunflower's spiral keeps them evenly apart.
pub fn spiral(
    middle: Vec3,
    taken: &Query<&AgentKey>,
) -> impl Iterator<Item = (Transform, AgentKey)> + use<> {
    let first = taken.iter().map(|key| key.0.wrapping_add(1)).max().unwrap_or_default();
    (0..u16::MAX).map(move |at| {
        let spot = Vec2::from_angle(f32::from(at) * 2.4) * 1.5 * f32::from(at).sqrt();
        let place = Transform::from_translation(middle + vec3(spot.x, 0.0, spot.y));
        (place, AgentKey(first.wrapping_add(at.into())))
    })
}
