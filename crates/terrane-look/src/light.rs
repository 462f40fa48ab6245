//! Colour spaces, and how daylight falls on matte ground and into water.

use std::sync::LazyLock;

use glam::{Vec3, vec3};

const SUNLIGHT: Vec3 = vec3(1.74, 1.58, 1.36);
const SKYLIGHT: Vec3 = vec3(0.26, 0.34, 0.50);
/// Sunlight that comes back off the ground nearby.
const BOUNCE: Vec3 = vec3(0.16, 0.14, 0.10);
/// The share of red, green and blue that a metre of water absorbs, on the way down and up again.
const ABSORPTION: Vec3 = vec3(0.62, 0.15, 0.11);

/// From sRGB to linear light.
#[inline]
pub fn linear([red, green, blue]: [u8; 3]) -> Vec3 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            bright => ((bright + 0.055) / 1.055).powf(2.4),
        })
    });
    let table = &*TABLE;
    vec3(table[usize::from(red)], table[usize::from(green)], table[usize::from(blue)])
}

/// The linear light of a pixel.
#[inline]
pub fn decode([red, green, blue, _]: [u8; 4]) -> Vec3 {
    linear([red, green, blue])
}

/// From linear light to an opaque pixel.
#[inline]
pub fn encode(light: Vec3) -> [u8; 4] {
    /// Entries for each unit of the light's square root. Under a sixth of a level lies between two.
    const STEPS: f32 = 2048.0;
    static TABLE: LazyLock<[u8; 4096]> =
        LazyLock::new(|| std::array::from_fn(|step| tone(((step as f32 + 0.5) / STEPS).powi(2))));
    let table = &*TABLE;
    let byte = |value: f32| table[usize::from((value.sqrt() * STEPS) as u16).min(table.len() - 1)];
    [byte(light.x), byte(light.y), byte(light.z), 255]
}

/// From linear light to sRGB. Highlights roll off, so that snow keeps its shape.
fn tone(light: f32) -> u8 {
    const KNEE: f32 = 0.6;
    let over = (light - KNEE).max(0.0) / (1.0 - KNEE);
    let value = light.min(KNEE) + (1.0 - KNEE) * over.tanh();
    let encoded =
        if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0 + 0.5) as u8
}

/// The light on a surface. `sunlit` and `openness` are 1 where nothing hides the sun or the sky.
#[inline]
pub fn daylight(normal: Vec3, sun: Vec3, sunlit: f32, openness: f32) -> Vec3 {
    let facing = normal.dot(sun);
    SUNLIGHT * (facing.max(0.0) * sunlit * (0.75 + 0.25 * openness))
        + (SKYLIGHT * (0.5 + 0.5 * normal.y) + BOUNCE * (0.5 - 0.5 * facing)) * openness
}

/// The colour of a `bed` under `depth` metres of water whose own colour is `deep`.
pub fn under_water(bed: Vec3, deep: Vec3, depth: f32) -> Vec3 {
    // Darker water is murkier.
    let clear = (ABSORPTION * -depth * (0.12 / deep.y.max(0.01)).clamp(0.7, 4.0)).exp();
    bed * clear * (1.0 - 0.25 * smooth_step(0.0, 0.2, depth)) + deep * (1.0 - clear)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline]
pub fn smooth_step(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Random bits for a cell of a grid, for patterns that only colour a picture.
#[inline]
pub fn scramble(x: u32, y: u32) -> u32 {
    let mixed = x.wrapping_mul(0x85EB_CA6B) ^ y.wrapping_mul(0xC2B2_AE35);
    (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D)
}
