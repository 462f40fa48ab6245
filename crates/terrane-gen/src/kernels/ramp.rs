//! The small curves that every layer blends with. They vectorise wherever they are inlined.

use terrane_base::noise::ROUNDER;

#[inline(always)]
pub(crate) fn unit(t: f32) -> f32 {
    t.clamp(0.0, 1.0)
}

/// Rises from 0 to 1 as `t` does, and is level at both ends.
#[inline(always)]
pub(crate) fn smooth(t: f32) -> f32 {
    let t = unit(t);
    t * t * (3.0 - 2.0 * t)
}

#[inline(always)]
pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Unlike `f32::max`, this is one instruction, and picks the same zero on every platform.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The nearest whole number to a value within ±4 million.
#[inline(always)]
pub(crate) fn whole(value: f32) -> f32 {
    (value + ROUNDER) - ROUNDER
}

/// The value that the share `p` of a bell curve of unit deviation lies above, to about 2%.
pub(crate) fn bell_threshold(p: f64) -> f64 {
    0.59 * libm::log((1.0 - p) / p)
}
