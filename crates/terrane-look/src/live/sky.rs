//! The sun's path, and the colours of the sky and of its light at each height of the sun.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use crate::light::smooth_step;

/// In radians: how far the noon sun is from overhead, towards the south.
const LATITUDE: f32 = 0.66;

/// Colours are linear, and 1 is white on the screen. A matte white face that is square to a light of 1
/// shows as 1. Dusk and night are far brighter than life, as an eye would see them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    /// Towards the sun, which may be under the horizon. The moon is opposite it.
    pub sun: [f32; 3],
    /// Towards whichever of the two gives the light.
    pub towards_light: [f32; 3],
    pub light: [f32; 3],
    pub ambient: [f32; 3],
    pub zenith: [f32; 3],
    /// Under the sun, and opposite it.
    pub horizon: [[f32; 3]; 2],
    /// Around the sun.
    pub glow: [f32; 3],
    /// Of clouds, where the light reaches them.
    pub clouds: [f32; 3],
    /// From 0 by day to 1.
    pub stars: f32,
}

/// The sine of the sun's height, and then the colours of a `Daylight` from `light` on.
#[rustfmt::skip]
const KEYS: [(f32, [[f32; 3]; 7]); 7] = [
    (-0.25, [[0.10, 0.14, 0.24], [0.022, 0.034, 0.07], [0.002, 0.004, 0.014], [0.012, 0.02, 0.045], [0.012, 0.02, 0.045], [0.0, 0.0, 0.0], [0.03, 0.04, 0.065]]),
    (-0.10, [[0.0, 0.0, 0.0], [0.075, 0.095, 0.18], [0.012, 0.026, 0.095], [0.36, 0.17, 0.12], [0.06, 0.07, 0.15], [0.10, 0.035, 0.015], [0.14, 0.10, 0.16]]),
    (-0.01, [[0.0, 0.0, 0.0], [0.25, 0.25, 0.38], [0.045, 0.085, 0.27], [1.20, 0.45, 0.18], [0.32, 0.25, 0.38], [0.9, 0.26, 0.06], [1.15, 0.42, 0.30]]),
    (0.05, [[3.8, 1.55, 0.48], [0.36, 0.37, 0.54], [0.06, 0.125, 0.38], [1.40, 0.72, 0.32], [0.52, 0.42, 0.50], [1.4, 0.55, 0.13], [1.7, 0.85, 0.48]]),
    (0.16, [[3.9, 2.45, 1.15], [0.36, 0.43, 0.62], [0.07, 0.18, 0.54], [1.20, 0.95, 0.70], [0.60, 0.64, 0.78], [1.0, 0.62, 0.26], [2.7, 2.0, 1.3]]),
    (0.36, [[3.3, 2.8, 2.05], [0.36, 0.48, 0.70], [0.075, 0.23, 0.74], [0.86, 0.96, 1.10], [0.60, 0.80, 1.10], [0.55, 0.47, 0.33], [3.0, 2.8, 2.5]]),
    (0.70, [[2.75, 2.55, 2.15], [0.36, 0.49, 0.72], [0.075, 0.24, 0.80], [0.70, 0.90, 1.18], [0.60, 0.83, 1.18], [0.42, 0.40, 0.35], [3.2, 3.15, 3.0]]),
];

impl Daylight {
    /// The sun rises in the east at 6, and sets at 18. `turn` moves its path clockwise, in degrees.
    pub fn at(hour: f32, turn: f32) -> Self {
        let (west, up) = (TAU * (hour - 12.0) / 24.0).sin_cos();
        let sun = vec3(-west, up * LATITUDE.cos(), up * LATITUDE.sin());
        let sun = glam::Quat::from_rotation_y(-turn.to_radians()) * sun;
        let above = KEYS.partition_point(|key| key.0 < sun.y).clamp(1, KEYS.len() - 1);
        let ((from, low), (to, high)) = (KEYS[above - 1], KEYS[above]);
        let share = ((sun.y - from) / (to - from)).clamp(0.0, 1.0);
        let [light, ambient, zenith, near, far, glow, clouds] =
            std::array::from_fn(|at| Vec3::from(low[at]).lerp(high[at].into(), share).into());
        // There is no light while the two change places.
        let towards_light = if sun.y > -0.05 { sun } else { -sun }.into();
        let stars = smooth_step(-0.05, -0.2, sun.y);
        Self {
            sun: sun.into(),
            towards_light,
            light,
            ambient,
            zenith,
            horizon: [near, far],
            glow,
            clouds,
            stars,
        }
    }

    /// Dimmer and greyer once clouds cover more than half of the sky.
    #[must_use]
    pub fn under_clouds(self, cover: f32) -> Self {
        let gloom = smooth_step(0.5, 1.0, cover);
        let grey = |colour: [f32; 3], gain: f32| {
            let grey = Vec3::splat(Vec3::from(colour).dot(vec3(0.3, 0.5, 0.2)) * gain);
            Vec3::from(colour).lerp(grey, 0.85 * gloom).into()
        };
        Self {
            light: self.light.map(|own| own * (1.0 - 0.75 * gloom)),
            ambient: grey(self.ambient, 1.7),
            zenith: grey(self.zenith, 1.5),
            horizon: self.horizon.map(|own| grey(own, 0.7)),
            glow: grey(self.glow, 0.3),
            clouds: grey(self.clouds, 0.5),
            ..self
        }
    }
}
