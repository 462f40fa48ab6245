//! Gradient noise on SIMD.
//!
//! A sample's place in an octave is exact at any distance from the origin: it is the lattice
//! coordinate times a step, in wrapping 32.32 fixed point. Warping adds a small float to the
//! fraction. No kernel fuses a multiply with an add, so all SIMD levels agree to the bit.

mod fractal;
pub mod hash;
mod perlin;
mod phase;
mod simplex;
mod stripes;
#[cfg(test)]
mod tests;
mod value;

pub use fractal::{Fractal, Noise, NoiseKind, NoiseScratch, Spectrum, Warp};
pub use stripes::{ROUNDER, StripeScratch, Stripes};
pub use value::value_noise;
