//! Where columns and rows fall in an octave's cells.

use fearless_simd::prelude::*;

use super::hash::Seed;

/// One layer of a fractal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Octave {
    /// Cells per lattice step.
    pub frequency: f64,
    /// The phase of the origin along x and z, in 32.32 fixed point. It is the octave's seed.
    pub offset: [u64; 2],
    pub amplitude: f32,
}

impl Octave {
    pub fn new(seed: Seed, frequency: f64, amplitude: f32) -> Self {
        Self { frequency, offset: [seed.with(0).0, seed.with(1).0], amplitude }
    }
}

/// Cells per lattice step in 32.32 fixed point.
pub(super) fn fixed_step(frequency: f64) -> u64 {
    (frequency * 4_294_967_296.0 + 0.5) as u64
}

/// The cell and the fraction within it of each coordinate along an axis, octave after octave.
#[derive(Default)]
pub(super) struct Phases {
    pub cells: Vec<u32>,
    pub fractions: Vec<f32>,
}

impl Phases {
    /// Makes room for `octaves` runs of `len` coordinates.
    pub fn prepare(&mut self, octaves: usize, len: usize) {
        self.cells.resize(octaves * len, 0);
        self.fractions.resize(octaves * len, 0.0);
    }

    #[inline(always)]
    pub fn set(&mut self, octave: usize, coordinates: &[i64], step: u64, offset: u64) {
        let run = octave * coordinates.len()..(octave + 1) * coordinates.len();
        let outputs = self.cells[run.clone()].iter_mut().zip(&mut self.fractions[run]);
        for ((cell, fraction), &coordinate) in outputs.zip(coordinates) {
            let phase = (coordinate as u64).wrapping_mul(step).wrapping_add(offset);
            *cell = (phase >> 32) as u32;
            *fraction = ((phase as u32) >> 8) as i32 as f32 * (1.0 / 16_777_216.0);
        }
    }

    /// One vector of cells and fractions.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> (S::u32s, S::f32s) {
        let lanes = at..at + S::f32s::LEN;
        (
            S::u32s::from_slice(simd, &self.cells[lanes.clone()]),
            S::f32s::from_slice(simd, &self.fractions[lanes]),
        )
    }
}

/// Moves the whole part of `fraction` into `cell`.
#[inline(always)]
pub(super) fn carry<S: Simd>(cell: S::u32s, fraction: S::f32s) -> (S::u32s, S::f32s) {
    let whole = fraction.floor();
    (cell + whole.to_int::<S::i32s>().bitcast::<S::u32s>(), fraction - whole)
}
