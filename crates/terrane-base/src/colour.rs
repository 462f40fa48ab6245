//! Between sRGB and linear light, with the same bits on every platform.

use std::sync::LazyLock;

/// The sRGB transfer function, undone.
pub fn linear(encoded: f64) -> f64 {
    if encoded <= 0.040_45 { encoded / 12.92 } else { libm::pow((encoded + 0.055) / 1.055, 2.4) }
}

/// The linear light of each byte of sRGB.
pub static LIGHT: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| linear(byte as f64 / 255.0) as f32));

/// The byte of sRGB that is nearest to some linear light.
#[inline]
pub fn srgb_byte(light: f32) -> u8 {
    /// Entries for each unit of the light's square root.
    const STEPS: usize = 4095;
    static TABLE: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
        let borders: [f64; 255] = std::array::from_fn(|byte| linear((byte as f64 + 0.5) / 255.0));
        std::array::from_fn(|step| {
            let light = (step * step) as f64 / (STEPS * STEPS) as f64;
            borders.partition_point(|&border| border < light) as u8
        })
    });
    TABLE[((light.sqrt() * STEPS as f32 + 0.5) as usize).min(STEPS)]
}
