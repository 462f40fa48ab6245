//! A player's movement. It uses rays alone, which meet tunnels, props and structures as well as the ground.

use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane::{Ray, World};

/// In metres a second.
pub const SPEED: f64 = 5.0;
/// In metres over the feet.
pub const EYE: f64 = 1.7;
const STEP: f64 = 0.6;
const RADIUS: f64 = 0.25;
const GRAVITY: f64 = 14.0;

pub struct Body {
    pub feet: DVec3,
    /// In metres a second; `None` while it stands.
    rising: Option<f64>,
}

impl Body {
    pub fn at(feet: DVec3) -> Self {
        Self { feet, rising: None }
    }

    pub fn eye(&self) -> DVec3 {
        self.feet + DVec3::Y * EYE
    }

    pub fn jump(&mut self) {
        self.rising.get_or_insert(5.5);
    }

    /// Walks for a short time at a `velocity` along x and z, sliding along walls.
    pub fn walk(&mut self, world: &World, velocity: DVec2, seconds: f64) -> terrane::Result<()> {
        let cast = |from: DVec3, to: DVec3, length| {
            world.raycast(&Ray::new(from.into(), to.into(), length))
        };
        let mut knee = self.feet + DVec3::Y * STEP;
        // An edit may have raised the ground over it.
        while world.is_solid(knee.into())? {
            knee.y += STEP;
        }
        let mut stride = velocity * seconds;
        for _ in 0..2 {
            let Some(ahead) = stride.extend(0.0).xzy().try_normalize() else { break };
            let Some(wall) = cast(knee, ahead, stride.length() + RADIUS)? else {
                knee += ahead * stride.length();
                break;
            };
            stride =
                stride.reject_from_normalized(DVec3::from(wall.normal).xz().normalize_or_zero());
        }

        let rising = self.rising.unwrap_or_default() - GRAVITY * seconds;
        // One that stands also follows the ground down a slope or a stair.
        let fall = if self.rising.is_some() { -rising * seconds } else { STEP };
        let floor = cast(knee, DVec3::NEG_Y, STEP + fall.max(0.0))?.filter(|_| rising <= 0.0);
        self.rising = floor.is_none().then_some(rising);
        self.feet =
            floor.map_or(knee + DVec3::Y * (rising * seconds - STEP), |own| own.position.into());
        Ok(())
    }
}
