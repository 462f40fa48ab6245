//! Where a query starts or ends.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// A point on the map. Without a height it means the ground, or else the floor that is nearest to that.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub point: [f64; 2],
    pub height: Option<f64>,
}

impl Aim {
    pub fn on_map(self) -> DVec2 {
        self.point.into()
    }

    /// As seen from above, and farther if they are over a metre apart in height.
    pub fn distance(self, other: Self) -> f64 {
        let rise =
            self.height.zip(other.height).map_or(0.0, |(a, b)| ((a - b).abs() - 1.0).max(0.0));
        (self.on_map() - other.on_map()).extend(rise).length()
    }
}

impl From<[f64; 2]> for Aim {
    fn from(point: [f64; 2]) -> Self {
        Self { point, height: None }
    }
}

impl From<DVec2> for Aim {
    fn from(point: DVec2) -> Self {
        point.to_array().into()
    }
}

impl From<[f64; 3]> for Aim {
    fn from(position: [f64; 3]) -> Self {
        Self { point: DVec3::from(position).xz().into(), height: Some(position[1]) }
    }
}
