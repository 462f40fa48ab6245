//! Between Godot's canvas, the node's own units and the library's.
//!
//! The node's units are pixels with y down, and whole numbers at their corners. The library's edits have whole
//! numbers at their centres, and its queries and poses are in world units with y up.

use godot::prelude::*;
use terrane::side::{Pose, Region, Terrain};

use super::Terrane2D;
use crate::report::Outcome;

/// The node's global transform, when that has an inverse.
#[derive(Clone, Copy, PartialEq)]
pub struct Space {
    pub to_global: Transform2D,
    pub to_local: Transform2D,
}

impl Space {
    /// Global units in one pixel. It is a mean if the node is stretched.
    pub fn scale(&self) -> f64 {
        f64::from(self.to_global.determinant().abs()).sqrt()
    }

    pub fn is_mirrored(&self) -> bool {
        self.to_global.determinant() < 0.0
    }

    pub fn keeps_angles(&self) -> bool {
        let Transform2D { a, b, .. } = self.to_global;
        let slack = a.length_squared() * 1e-3;
        (a.length_squared() - b.length_squared()).abs() < slack && a.dot(b).abs() < slack
    }

    /// A global point in the pixels of edits.
    pub fn pixels(&self, point: Vector2) -> [f64; 2] {
        pixels_of(self.to_local * point)
    }

    /// A global direction in the pixels of edits, with its length kept.
    pub fn turned(&self, vector: Vector2) -> [f64; 2] {
        let Vector2 { x, y } = self.to_local.basis_xform(vector);
        [x, y].map(|part| f64::from(part) * self.scale())
    }

    /// A global point in the library's world units.
    pub fn world(&self, map: &Terrain, point: Vector2) -> [f64; 2] {
        map.to_world(self.pixels(point))
    }

    /// A global length in the library's world units.
    pub fn world_length(&self, map: &Terrain, length: f64) -> f64 {
        length / self.scale() / map.settings().pixels_per_unit
    }

    pub fn global(&self, map: &Terrain, point: [f64; 2]) -> Vector2 {
        self.to_global * local(map, point)
    }

    pub fn global_normal(&self, [x, y]: [f64; 2]) -> Vector2 {
        let (Transform2D { a, b, .. }, normal) = (self.to_local, Vector2::new(x as f32, -y as f32));
        Vector2::new(a.dot(normal), b.dot(normal)).normalized_or_zero()
    }
}

impl Terrane2D {
    pub(super) fn space(&self) -> Outcome<Space> {
        let base = self.base();
        let to_global =
            if base.is_inside_tree() { base.get_global_transform() } else { base.get_transform() };
        if !(to_global.is_finite() && to_global.determinant().abs() > 1e-8) {
            return Err("the node's scale is 0, or its transform is not finite".into());
        }
        Ok(Space { to_global, to_local: to_global.affine_inverse() })
    }
}

fn pixels_of(local: Vector2) -> [f64; 2] {
    [local.x, local.y].map(|part| f64::from(part) - 0.5)
}

/// From the library's world units to the node's.
pub fn local(map: &Terrain, point: [f64; 2]) -> Vector2 {
    let [x, y] = map.to_pixels(point).map(|part| (part + 0.5) as f32);
    Vector2::new(x, y)
}

/// A point of an outline. Rounding undoes the loss in world units, so neighbours meet exactly.
pub fn corner(map: &Terrain, point: [f32; 2]) -> Vector2 {
    local(map, point.map(f64::from)).round()
}

/// A point of a fragment's own geometry, in pixels from its origin.
pub fn offset(map: &Terrain, [x, y]: [f64; 2]) -> Vector2 {
    Vector2::new(x as f32, -y as f32) * map.settings().pixels_per_unit as f32
}

pub fn transform_of(map: &Terrain, pose: Pose) -> Transform2D {
    Transform2D::from_angle_origin(-pose.angle as f32, local(map, pose.position))
}

pub fn pose_of(map: &Terrain, local: Transform2D) -> Pose {
    Pose { position: map.to_world(pixels_of(local.origin)), angle: (-local.a.angle()).into() }
}

pub fn rect_of(Region { min, size }: Region) -> Rect2i {
    let [min, size] = [min, size].map(|[x, y]| Vector2i::new(x as i32, y as i32));
    Rect2i::new(min, size)
}
