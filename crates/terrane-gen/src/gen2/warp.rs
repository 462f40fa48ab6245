//! Bends the whole network, since a stream that keeps to one row of cells would run straight.

use fearless_simd::Level;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};

use super::network::Frame;
use crate::kernels::planes::square;

/// In model metres. No node moves further along an axis.
pub(super) const FURTHEST: f32 = 576.0;
/// Gentle enough that the plane does not fold over.
const BENDS: Spectrum =
    Spectrum { wavelength: 3200.0, amplitude: 620.0, octaves: 1, lacunarity: 2.0, gain: 0.5 };

pub(super) struct Warp {
    simd: Level,
    noises: [Noise; 2],
}

impl Warp {
    pub fn new(simd: Level, seed: Seed) -> Self {
        let noise = |axis| Noise::new(seed.named(axis), NoiseKind::Perlin, Fractal::Fbm, BENDS);
        Self { simd, noises: ["x", "z"].map(noise) }
    }

    /// How far the middle of each cell moves along x and z, in model metres.
    pub fn shifts(&self, frame: &Frame) -> [Vec<f32>; 2] {
        self.noises.each_ref().map(|noise| {
            let mut shifts =
                square(noise, self.simd, frame.first_middle(), frame.cell() as i64, frame.side);
            for shift in &mut shifts {
                *shift *= FURTHEST / (FURTHEST * FURTHEST + *shift * *shift).sqrt();
            }
            shifts
        })
    }
}
