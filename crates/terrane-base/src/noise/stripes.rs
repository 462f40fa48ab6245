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
    /// For each vector of columns, the phases of the four corners of its cells in one row of cells.
    corners: Vec<f32>,
    corners_row: Option<u32>,
}

/// One lattice of waves.
#[derive(Clone, Debug)]
pub struct Stripes(Octave);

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
        scratch.corners.resize(4 * grid.pitch(), 0.0);
        scratch.corners_row = None;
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
        let [xs, zs] = turns.map(|own| vec![own; grid.pitch()]);
        let rows = cosines.chunks_exact_mut(grid.pitch()).zip(sines.chunks_exact_mut(grid.pitch()));
        dispatch!(simd, simd => for (row, (cosines, sines)) in rows.enumerate() {
            scratch.waves::<_, true>(simd, row, [&xs, &zs], [cosines, sines]);
        });
    }
}

impl StripeScratch {
    /// Follows `Stripes::lay_out`, and writes one row of cosines and sines. Together they are at most 1.1
    /// long. If the waves are `ADVANCED`, `cosines` holds by how much.
    #[inline(always)]
    pub fn waves<S: Simd, const ADVANCED: bool>(
        &mut self,
        simd: S,
        row: usize,
        [xs, zs]: [&[f32]; 2],
        [cosines, sines]: [&mut [f32]; 2],
    ) {
        self.find_corners(simd, self.rows.cells[row]);
        let (lanes, south) = (S::f32s::LEN, self.rows.fractions[row]);
        let south_share = S::f32s::splat(simd, south * south * (3.0 - 2.0 * south));
        let places =
            self.columns.fractions.chunks_exact(lanes).zip(self.corners.chunks_exact(4 * lanes));
        let inputs = xs.chunks_exact(lanes).zip(zs.chunks_exact(lanes)).zip(places);
        let outputs = cosines.chunks_exact_mut(lanes).zip(sines.chunks_exact_mut(lanes));
        for ((cosine, sine), ((x, z), (east, corners))) in outputs.zip(inputs) {
            let (x, z) = (S::f32s::from_slice(simd, x), S::f32s::from_slice(simd, z));
            let east = S::f32s::from_slice(simd, east);
            let advance = if ADVANCED {
                S::f32s::from_slice(simd, cosine)
            } else {
                S::f32s::splat(simd, 0.0)
            };
            let (phase, east_share) =
                (advance + x * east + z * south, east * east * (east * -2.0 + 3.0));
            let north_row = blend::<S>(
                corner::<S>(corners, 0, phase),
                corner::<S>(corners, 1, phase - x),
                east_share,
            );
            let south_row = blend::<S>(
                corner::<S>(corners, 2, phase - z),
                corner::<S>(corners, 3, phase - z - x),
                east_share,
            );
            let wave = blend::<S>(north_row, south_row, south_share);
            (wave[0] * 16.0).store_slice(cosine);
            (wave[1] * 16.0).store_slice(sine);
        }
    }

    #[inline(always)]
    fn find_corners<S: Simd>(&mut self, simd: S, cell: u32) {
        if self.corners_row.replace(cell) == Some(cell) {
            return;
        }
        let (lanes, rows) =
            (S::f32s::LEN, [hash::line(cell, 1), hash::line(cell.wrapping_add(1), 1)]);
        for (cells, out) in
            self.columns.cells.chunks_exact(lanes).zip(self.corners.chunks_exact_mut(4 * lanes))
        {
            let columns = hash::line_pair::<S>(S::u32s::from_slice(simd, cells), 0);
            for corner in 0..4 {
                let phase: S::f32s =
                    (columns[corner % 2] * rows[corner / 2]).bitcast::<S::i32s>().to_float();
                (phase * (1.0 / 4_294_967_296.0)).store_slice(&mut out[corner * lanes..][..lanes]);
            }
        }
    }
}

#[inline(always)]
fn blend<S: Simd>(from: [S::f32s; 2], to: [S::f32s; 2], share: S::f32s) -> [S::f32s; 2] {
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]
}

/// A 16th of one corner's wave. Arcs of parabolas stand in for the cosine and sine, to within 6%.
#[inline(always)]
fn corner<S: Simd>(corners: &[f32], which: usize, phase: S::f32s) -> [S::f32s; 2] {
    let (simd, lanes) = (phase.token(), S::f32s::LEN);
    let phase = phase + S::f32s::from_slice(simd, &corners[which * lanes..][..lanes]);
    let (turn, half) = (phase - ((phase + ROUNDER) - ROUNDER), S::f32s::splat(simd, 0.5));
    let shifted = S::f32s::splat(simd, 0.25) - turn.abs();
    [shifted * (half - shifted.abs()), turn * (half - turn.abs())]
}
