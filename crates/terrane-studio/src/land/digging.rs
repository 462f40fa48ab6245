//! The edits of the tools that work in three dimensions.

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::walking::EYE_HEIGHT;

/// In metres: how near a fill may come to the camera.
const ELBOW_ROOM: f32 = 0.6;

/// Where a tool's ball goes, in Bevy's coordinates.
pub struct Aim {
    pub eye: Vec3,
    /// On the ground.
    pub point: Vec3,
    /// In metres.
    pub radius: f64,
    /// Whether a walker digs with it.
    pub is_tunnelling: bool,
}

impl Aim {
    /// A walker digs so that the floor runs from their feet, and slopes the way that they look.
    pub fn centre(&self) -> Vec3 {
        let lift =
            if self.is_tunnelling { (self.radius as f32 - EYE_HEIGHT).max(0.0) } else { 0.0 };
        self.point + Vec3::Y * lift
    }

    /// A capsule, since balls in a row would leave ribs between them.
    pub fn dig(&self, origin: TerrainOrigin) -> Edit {
        let back = (self.eye - self.point).clamp_length_max(self.radius as f32);
        let [from, to] = [Vec3::ZERO, back].map(|own| origin.to_world(self.centre() + own));
        Edit::Dig { from, to: Some(to), radius: self.radius }
    }

    /// `None` if it would bury the camera.
    pub fn fill(&self, material: &str, origin: TerrainOrigin) -> Option<Edit> {
        let (from, radius) = (origin.to_world(self.centre()), self.radius);
        (self.eye.distance(self.point) >= radius as f32 + ELBOW_ROOM).then(|| Edit::Fill {
            from,
            to: None,
            radius,
            material: Some(material.into()),
        })
    }

    pub fn round_off(&self, strength: f64, origin: TerrainOrigin) -> Edit {
        Edit::SmoothVolume { at: origin.to_world(self.centre()), radius: self.radius, strength }
    }
}
