//! Waves in any direction, which may turn from place to place.
//!
//! Each corner of a square cell sends out a plane wave of random phase, and the four are blended as
//! complex numbers, after Tricard and others ("Procedural Phasor Noise", 2019). A wave is never far
//! from its corner, so turning it does not smear it. Where the four cancel, a stripe forks.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::hash::{self, Seed};
use super::phase::{Octave, Phases, fixed_step};
use crate::grid::Grid;

/// Adding this and taking it away again rounds a small float to a whole number.
pub const ROUNDER: f32 = 12_582_912.0;

/// Working memory, reused between calls.
#[derive(Default)]
pub struct StripeScratch {
    columns: Phases,
    rows: Phases,
}

/// One lattice of waves.
#[derive(Clone, Debug)]
pub struct Stripes(Octave);

/// The cells that one row of a grid falls in.
pub struct StripeRow<'a, S: Simd> {
    columns: &'a Phases,
    lines: [S::u32s; 2],
    south: f32,
}

impl Stripes {
    /// `cell` is in lattice steps.
    pub fn new(seed: Seed, cell: f64) -> Self {
        Self(Octave::new(seed, 1.0 / cell, 1.0))
    }

    /// Finds the cells of a grid's columns and rows.
    #[inline(always)]
    pub fn lay_out(&self, grid: Grid, scratch: &mut StripeScratch) {
        let step = fixed_step(self.0.frequency);
        scratch.columns.prepare(1, grid.xs.len());
        scratch.rows.prepare(1, grid.zs.len());
        scratch.columns.set(0, grid.xs, step, self.0.offset[0]);
        scratch.rows.set(0, grid.zs, step, self.0.offset[1]);
    }

    /// Writes the cosine and sine of waves that make `turns` per cell along x and z. Their phase
    /// is advanced by what `cosines` holds, in turns.
    pub fn fill(
        &self,
        simd: Level,
        grid: Grid,
        turns: [f32; 2],
        scratch: &mut StripeScratch,
        [cosines, sines]: [&mut [f32]; 2],
    ) {
        self.lay_out(grid, scratch);
        dispatch!(simd, simd => fill_straight(simd, grid.pitch(), turns, scratch, cosines, sines));
    }
}

#[inline(always)]
fn fill_straight<S: Simd>(
    simd: S,
    pitch: usize,
    turns: [f32; 2],
    scratch: &StripeScratch,
    cosines: &mut [f32],
    sines: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let turns = [S::f32s::splat(simd, turns[0]), S::f32s::splat(simd, turns[1])];
    for row in 0..cosines.len() / pitch {
        let cells = scratch.row(simd, row);
        for column in (0..pitch).step_by(lanes) {
            let at = row * pitch + column..row * pitch + column + lanes;
            let advance = S::f32s::from_slice(simd, &cosines[at.clone()]);
            let [cosine, sine] = cells.wave(column, turns, advance);
            cosine.store_slice(&mut cosines[at.clone()]);
            sine.store_slice(&mut sines[at]);
        }
    }
}

impl StripeScratch {
    /// Follows `Stripes::lay_out`.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, row: usize) -> StripeRow<'_, S> {
        let lines = hash::line_pair::<S>(S::u32s::splat(simd, self.rows.cells[row]), 1);
        StripeRow { columns: &self.columns, lines, south: self.rows.fractions[row] }
    }
}

impl<S: Simd> StripeRow<'_, S> {
    /// The cosine and sine at one vector of columns. Together they are at most 1.1 long.
    #[inline(always)]
    pub fn wave(&self, column: usize, turns: [S::f32s; 2], advance: S::f32s) -> [S::f32s; 2] {
        let (cell, east) = self.columns.load(advance.token(), column);
        let ([west_line, east_line], south) = (hash::line_pair::<S>(cell, 0), self.south);
        let phase = advance + turns[0] * east + turns[1] * south;
        let east_share = east * east * (east * -2.0 + 3.0);
        let north_row = blend::<S>(
            corner::<S>(west_line * self.lines[0], phase),
            corner::<S>(east_line * self.lines[0], phase - turns[0]),
            east_share,
        );
        let south_row = blend::<S>(
            corner::<S>(west_line * self.lines[1], phase - turns[1]),
            corner::<S>(east_line * self.lines[1], phase - turns[1] - turns[0]),
            east_share,
        );
        let south_share = S::f32s::splat(east.token(), south * south * (3.0 - 2.0 * south));
        blend::<S>(north_row, south_row, south_share)
    }
}

#[inline(always)]
fn blend<S: Simd>(from: [S::f32s; 2], to: [S::f32s; 2], share: S::f32s) -> [S::f32s; 2] {
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]
}

/// Arcs of parabolas stand in for the cosine and sine, to within 6%.
#[inline(always)]
fn corner<S: Simd>(hash: S::u32s, phase: S::f32s) -> [S::f32s; 2] {
    let offset: S::f32s = hash.bitcast::<S::i32s>().to_float();
    let phase = phase + offset * (1.0 / 4_294_967_296.0);
    let turn = phase - ((phase + ROUNDER) - ROUNDER);
    let shifted = -turn.abs() + 0.25;
    [shifted * (shifted.abs() * -16.0 + 8.0), turn * (turn.abs() * -16.0 + 8.0)]
}
