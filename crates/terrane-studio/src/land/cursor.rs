//! What the tools act on.

use bevy::prelude::*;

/// The point of the ground or of a structure under the pointer.
#[derive(Resource, Default)]
pub struct Cursor {
    pub point: Option<Vec3>,
    /// The height of the last point.
    pub height: Option<f32>,
}
