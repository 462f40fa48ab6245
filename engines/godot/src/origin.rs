//! Between Godot's space, which is in `f32`, and the world's.

use godot::prelude::*;

/// The world's `[x, z]` that is at Godot's origin, in metres. Heights are the same in both.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Origin(pub [f64; 2]);

impl Origin {
    pub fn to_world(self, local: Vector3) -> [f64; 3] {
        let [x, z] = self.on_map(local);
        [x, local.y.into(), z]
    }

    pub fn on_map(self, local: Vector3) -> [f64; 2] {
        [self.0[0] + f64::from(local.x), self.0[1] + f64::from(local.z)]
    }

    pub fn to_local(self, [x, y, z]: [f64; 3]) -> Vector3 {
        Vector3::new((x - self.0[0]) as f32, y as f32, (z - self.0[1]) as f32)
    }

    /// A transform that only moves to a place of the world.
    pub fn place(self, position: [f64; 3]) -> Transform3D {
        Transform3D::new(Basis::IDENTITY, self.to_local(position))
    }
}
