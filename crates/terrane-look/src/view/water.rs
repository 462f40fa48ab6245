//! The surface of water: its surf, its ripples, and what it mirrors.

use glam::{DVec2, Vec3, vec3};

use super::noise::fractal_noise;
use crate::light::smooth_step;

const FOAM: Vec3 = Vec3::splat(0.8);

/// Surf on a colour, where the sea is shallow. A pixel covers `blur` metres.
pub fn with_surf(colour: Vec3, on_map: [f64; 2], depth: f32, blur: f32) -> Vec3 {
    if depth > 0.9 {
        return colour;
    }
    let broken = fractal_noise(DVec2::from(on_map) / 9.0, 3).x / (1.0 + 0.2 * blur);
    let surf = smooth_step(0.55, 0.1, depth + 0.35 * broken) * smooth_step(0.0, 0.08, depth);
    colour.lerp(FOAM, 0.6 * surf)
}

/// The normal of the surface. Ripples fade before they can shimmer.
pub fn ripples(on_map: [f64; 2], blur: f32) -> Vec3 {
    let mut normal = Vec3::Y;
    for (size, steepness) in [(1.2, 0.03), (7.0, 0.014), (60.0, 0.005)] {
        let strength = steepness * smooth_step(0.8 * size, 0.15 * size, blur);
        if strength > 0.0 {
            let tilt = fractal_noise(DVec2::from(on_map) / f64::from(size), 2) * strength;
            normal += vec3(tilt.x, 0.0, tilt.y);
        }
    }
    normal.normalize()
}

/// The share of the light that is mirrored, after Schlick's approximation, less what waves scatter.
pub fn reflectance(normal: Vec3, towards_eye: Vec3) -> f32 {
    0.04 + 0.66 * (1.0 - normal.dot(towards_eye).clamp(0.0, 1.0)).powi(4)
}
