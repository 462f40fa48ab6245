//! The sky, its clouds, and the haze that distance adds.

use glam::{Vec3, Vec3Swizzles, vec3};

use super::noise::fractal_noise;
use crate::light::smooth_step;

const ZENITH: Vec3 = vec3(0.13, 0.29, 0.66);
const HORIZON: Vec3 = vec3(0.60, 0.70, 0.82);
const SUN_GLOW: Vec3 = vec3(0.34, 0.22, 0.06);
/// How strongly the air scatters each channel: blue most.
const SCATTER: Vec3 = vec3(0.62, 0.85, 1.3);

pub struct Sky {
    pub sun: Vec3,
    /// Metres of air that hide about two thirds of what is behind them.
    pub visibility: f32,
    /// Ground fades wholly into the sky by this distance, where it ends.
    pub end: f32,
}

impl Sky {
    fn clear(&self, direction: Vec3) -> Vec3 {
        let glow = (0.5 + 0.5 * direction.dot(self.sun)).powi(3);
        ZENITH.lerp(
            HORIZON + SUN_GLOW * glow,
            if direction.y > 0.0 { (-direction.y * 6.5).exp() } else { 1.0 },
        )
    }

    /// What a ray that hits no ground sees.
    pub fn colour(&self, direction: Vec3) -> Vec3 {
        let overhead = (direction.xz() / (direction.y.max(0.0) + 0.07)).as_dvec2() * 0.8;
        let density = fractal_noise(overhead, 6).x;
        let cover = smooth_step(0.02, 0.42, density) * smooth_step(0.015, 0.12, direction.y);
        let cloud =
            vec3(1.05, 1.0, 0.96).lerp(vec3(0.66, 0.70, 0.78), smooth_step(0.25, 0.7, density));
        self.clear(direction).lerp(cloud, 0.85 * cover)
    }

    /// The light from a point, in metres from the camera, after the air between.
    pub fn through_haze(&self, light: Vec3, point: Vec3) -> Vec3 {
        let distance = point.length();
        let direction = point / distance;
        let depth = distance / self.visibility;
        let kept = (SCATTER * -(depth * depth.sqrt())).exp();
        let hazed = light * kept + self.clear(direction.with_y(0.0)) * (1.0 - kept);
        match smooth_step(0.75 * self.end, self.end, point.xz().length()) {
            0.0 => hazed,
            faded => hazed.lerp(self.colour(direction), faded),
        }
    }
}
