//! A pinhole camera. The scene is drawn around it, so that floats stay exact far from the origin.

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4, vec3};

/// The tangent of half the angle from left to right: 62° in all.
pub const HALF_WIDTH: f32 = 0.6;
/// Height over width.
pub const ASPECT: f32 = 9.0 / 16.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub position: DVec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
}

impl Camera {
    /// `heading` is in radians from east towards south, `pitch` in radians above the horizon.
    pub fn new(position: DVec3, heading: f32, pitch: f32) -> Self {
        let forward = vec3(heading.cos() * pitch.cos(), pitch.sin(), heading.sin() * pitch.cos());
        let right = vec3(-heading.sin(), 0.0, heading.cos());
        Self { position, forward, right, up: right.cross(forward) }
    }

    /// False only if all of what lies between some points is well outside the picture. They are in metres
    /// from the camera.
    pub fn may_see(&self, points: impl Iterator<Item = Vec3> + Clone) -> bool {
        /// A prop is seen, and casts a shadow, from this far off its ground.
        const MARGIN: f32 = 100.0;
        [self.right, -self.right].into_iter().all(|side| {
            points.clone().any(|point| point.dot(side - self.forward * HALF_WIDTH) < MARGIN)
        })
    }

    /// For the rasteriser. Nearness is one over the depth along `forward`.
    pub fn projection(&self) -> Mat4 {
        let (across, down) = (self.right / HALF_WIDTH, -self.up / (HALF_WIDTH * ASPECT));
        Mat4::from_cols(across.extend(0.0), down.extend(0.0), Vec4::W, self.forward.extend(0.0))
            .transpose()
    }

    /// The point at depth 1 behind a place on the picture, -1 to 1 rightwards and downwards.
    pub fn ray(&self, place: Vec2) -> Vec3 {
        self.forward + (self.right * place.x - self.up * (place.y * ASPECT)) * HALF_WIDTH
    }

    /// Where a point of the scene is in the world, as `[x, z]`.
    pub fn on_map(&self, point: Vec3) -> [f64; 2] {
        [self.position.x + f64::from(point.x), self.position.z + f64::from(point.z)]
    }
}
