//! Between pixels and world units.
//!
//! Inside the crate, pixel (x, y) is the square from corner (x, y) to corner (x + 1, y + 1). The
//! API puts whole numbers at pixels' centres instead, half a pixel further on.

use serde::{Deserialize, Serialize};

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    /// Its top left pixel.
    pub min: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

impl Region {
    /// One past its bottom right pixel.
    pub(crate) fn end(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.min[axis].saturating_add(self.size[axis]))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, size: [0, 1].map(|axis| self.end()[axis].max(other.end()[axis]) - min[axis]) }
    }
}

/// Where a fragment is, in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Of the origin of its mesh and convex parts.
    pub position: [f64; 2],
    /// In radians, anticlockwise.
    pub angle: f64,
}

/// A [`Pose`] rounded to whole numbers, so that an edit means the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// The pixel of the map whose top left corner is the fragment's origin.
    pub pixel: [i32; 2],
    /// In 65,536ths of a turn, anticlockwise.
    pub turn: u16,
}

impl Placement {
    pub(crate) fn angle(&self) -> f64 {
        f64::from(self.turn) * (std::f64::consts::TAU / 65_536.0)
    }
}

/// Turns vectors anticlockwise as drawn, with y down.
#[derive(Clone, Copy)]
pub(crate) struct Rotation {
    sin: f64,
    cos: f64,
}

impl Rotation {
    pub fn new(angle: f64) -> Self {
        // Quarter turns must be exact, or edges that lie on pixel centres would fray.
        let snap = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value };
        Self { sin: snap(libm::sin(angle)), cos: snap(libm::cos(angle)) }
    }

    #[inline]
    pub fn apply(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x * self.cos + y * self.sin, y * self.cos - x * self.sin]
    }
}

#[inline]
pub(crate) fn add(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

#[inline]
pub(crate) fn subtract(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

#[inline]
pub(crate) fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// `None` for a vector with no direction.
pub(crate) fn normalised(vector: [f64; 2]) -> Option<[f64; 2]> {
    let length = libm::hypot(vector[0], vector[1]);
    (length > 0.0 && length.is_finite()).then(|| vector.map(|part| part / length))
}

/// Maps pixel corners, with y down, to world units, with y up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// The corner coordinates of the world's origin.
    pub origin: [f64; 2],
    pub pixels_per_unit: f64,
}

impl Frame {
    #[inline]
    pub fn to_world(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.origin[0]) / self.pixels_per_unit, (self.origin[1] - y) / self.pixels_per_unit]
    }

    #[inline]
    pub fn to_corners(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.origin[0] + x * self.pixels_per_unit, self.origin[1] - y * self.pixels_per_unit]
    }

    /// A corner gives the same bits in every tile that has it.
    #[inline]
    pub fn vertex(self, corner: [i32; 2]) -> [f32; 2] {
        self.to_world(corner.map(f64::from)).map(|part| part as f32)
    }

    pub fn pose(self, placement: Placement) -> Pose {
        Pose { position: self.to_world(placement.pixel.map(f64::from)), angle: placement.angle() }
    }

    pub fn placement(self, pose: Pose) -> Placement {
        let turns = pose.angle / std::f64::consts::TAU;
        let corner = self.to_corners(pose.position);
        Placement {
            pixel: corner.map(|part| part.round().clamp(-1e9, 1e9) as i32),
            turn: ((turns - turns.floor()) * 65_536.0).round() as u32 as u16,
        }
    }
}
