//! For hosts that sort props into near and far models on the CPU, and draw them as instances.

use glam::{Affine3A, Mat4};

/// In metres: the least and the most of [`resort_distance`].
pub const MIN_RESORT: f64 = 8.0;
const MAX_RESORT: f64 = 40.0;

/// In metres: how far an eye may move before props are sorted again. It is `frames` of the last frame's `step`.
pub fn resort_distance(step: f64, frames: f64) -> f64 {
    // After a teleport the eye may well stand still.
    let ahead = if step > MAX_RESORT { 0.0 } else { frames * step };
    ahead.clamp(MIN_RESORT, MAX_RESORT)
}

/// The three rows of a transform.
pub fn instance_rows(transform: Affine3A) -> [f32; 12] {
    let rows = Mat4::from(transform).transpose().to_cols_array();
    std::array::from_fn(|at| rows[at])
}
