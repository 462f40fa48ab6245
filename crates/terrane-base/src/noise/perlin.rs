//! Perlin's gradient noise with the quintic fade ("Improving Noise", 2002).
//!
//! Both kernels blend along x first (`Column`), then along z (`Span`), with the same operations in
//! the same order. On a grid the first half is shared by every row of a cell.

use fearless_simd::prelude::*;

use super::hash::{self, GRADIENT_SCALE};
use super::phase::{Octave, Phases, carry, fixed_step};
use crate::grid::Grid;

/// At this scale 99% of an octave's values lie within its amplitude, and all within twice that.
const UNIT: f32 = 2.0 * GRADIENT_SCALE;

/// Vectors of points that are placed in their cells before any is blended.
const BATCH: usize = 18;

macro_rules! fade {
    ($t:expr) => {
        $t * $t * $t * (($t * 6.0 - 15.0) * $t + 10.0)
    };
}

#[derive(Default)]
pub(super) struct Tables {
    columns: Phases,
    rows: Phases,
    row_fades: Vec<f32>,
    /// For each row, the first later row that is in another cell.
    run_ends: Vec<u32>,
}

impl Tables {
    #[inline(always)]
    fn set_phases(&mut self, octaves: &[Octave], grid: Grid) {
        self.columns.prepare(octaves.len(), grid.xs.len());
        self.rows.prepare(octaves.len(), grid.zs.len());
        for (index, octave) in octaves.iter().enumerate() {
            let step = fixed_step(octave.frequency);
            self.columns.set(index, grid.xs, step, octave.offset[0]);
            self.rows.set(index, grid.zs, step, octave.offset[1]);
        }
    }

    #[inline(always)]
    fn set_runs(&mut self) {
        let cells = &self.rows.cells;
        self.row_fades.resize(cells.len(), 0.0);
        for (fade, &fraction) in self.row_fades.iter_mut().zip(&self.rows.fractions) {
            *fade = fade!(fraction);
        }
        self.run_ends.resize(cells.len(), 0);
        let (mut end, mut current) = (cells.len() as u32, cells.last().copied().unwrap_or(0));
        for (row, (&cell, run_end)) in cells.iter().zip(&mut self.run_ends).enumerate().rev() {
            end = if cell == current { end } else { row as u32 + 1 };
            (*run_end, current) = (end, cell);
        }
    }
}

/// What depends on x alone, with the amplitude folded in.
#[derive(Clone, Copy)]
struct Column<S: Simd> {
    lines: [S::u32s; 2],
    weights: [S::f32s; 2],
    /// Each weight times the distance from its line.
    levers: [S::f32s; 2],
}

impl<S: Simd> Column<S> {
    #[inline(always)]
    fn new(lines: [S::u32s; 2], fraction: S::f32s, scale: f32) -> Self {
        let polynomial = (fraction * (6.0 * scale) - 15.0 * scale) * fraction + 10.0 * scale;
        let east = fraction * fraction * fraction * polynomial;
        let west = S::f32s::splat(east.token(), scale) - east;
        Self { lines, weights: [west, east], levers: [west * fraction, east * fraction - east] }
    }

    /// The value on a lattice row, and its slope along z.
    #[inline(always)]
    fn on_row(&self, row: S::u32s) -> [S::f32s; 2] {
        let west = hash::gradient::<S>(self.lines[0], row);
        let east = hash::gradient::<S>(self.lines[1], row);
        [
            west[0] * self.levers[0] + east[0] * self.levers[1],
            west[1] * self.weights[0] + east[1] * self.weights[1],
        ]
    }
}

/// The noise between two lattice rows, as a function of z alone.
#[derive(Clone, Copy)]
struct Span<S: Simd> {
    value: S::f32s,
    slope: S::f32s,
    value_change: S::f32s,
    slope_change: S::f32s,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn new([value, slope]: [S::f32s; 2], south: [S::f32s; 2]) -> Self {
        let value_change = south[0] - south[1] - value;
        Self { value, slope, value_change, slope_change: south[1] - slope }
    }

    #[inline(always)]
    fn at(&self, fraction: S::f32s, fade: S::f32s) -> S::f32s {
        (self.value + self.slope * fraction)
            + (self.value_change + self.slope_change * fraction) * fade
    }
}

/// Writes the sum of `octaves` at the samples of `grid`.
#[inline(always)]
pub(super) fn on_grid<S: Simd>(
    simd: S,
    octaves: &[Octave],
    grid: Grid,
    tables: &mut Tables,
    out: &mut [f32],
) {
    if octaves.is_empty() || out.is_empty() {
        return out.fill(0.0);
    }
    tables.set_phases(octaves, grid);
    tables.set_runs();
    let (lanes, pitch) = (S::f32s::LEN, grid.pitch());
    let mut left = 0;
    // Wide strips spill registers, but share more of the work on each row and each run.
    while left + 5 * lanes <= pitch {
        strip::<S, 5>(simd, octaves, grid, tables, left, out);
        left += 5 * lanes;
    }
    if left + 4 * lanes == pitch {
        return strip::<S, 4>(simd, octaves, grid, tables, left, out);
    }
    for left in (left..pitch).step_by(lanes) {
        strip::<S, 1>(simd, octaves, grid, tables, left, out);
    }
}

/// Fills `N` vectors of each row in `out`, from the column `left`.
#[inline(always)]
fn strip<S: Simd, const N: usize>(
    simd: S,
    octaves: &[Octave],
    grid: Grid,
    tables: &Tables,
    left: usize,
    out: &mut [f32],
) {
    let (lanes, pitch) = (S::f32s::LEN, grid.pitch());
    let height = grid.zs.len();
    let zero = S::f32s::splat(simd, 0.0);
    for (index, octave) in octaves.iter().enumerate() {
        let scale = octave.amplitude * UNIT;
        let blank =
            Column::<S> { lines: [zero.bitcast(); 2], weights: [zero; 2], levers: [zero; 2] };
        let mut columns = [blank; N];
        for (vector, column) in columns.iter_mut().enumerate() {
            let (cell, fraction) = tables.columns.load(simd, index * pitch + left + vector * lanes);
            *column = Column::new(hash::line_pair::<S>(cell, 0), fraction, scale);
        }
        let first = index * height;
        let (mut row, mut south, mut south_cell) = (first, [[zero; 2]; N], None);
        while row < first + height {
            let cell = tables.rows.cells[row];
            if south_cell != Some(cell) {
                let line = S::u32s::splat(simd, hash::line(cell, 1));
                for vector in 0..N {
                    south[vector] = columns[vector].on_row(line);
                }
            }
            south_cell = Some(cell.wrapping_add(1));
            let line = S::u32s::splat(simd, hash::line(cell.wrapping_add(1), 1));
            let mut spans = [Span::<S>::new([zero; 2], [zero; 2]); N];
            for vector in 0..N {
                let north = std::mem::replace(&mut south[vector], columns[vector].on_row(line));
                spans[vector] = Span::new(north, south[vector]);
            }
            let end = (tables.run_ends[row] as usize).min(first + height);
            let places = tables.rows.fractions[row..end].iter().zip(&tables.row_fades[row..end]);
            let run = &mut out[(row - first) * pitch + left..];
            if index == 0 {
                blend_rows::<S, N, false>(simd, &spans, places, pitch, run);
            } else {
                blend_rows::<S, N, true>(simd, &spans, places, pitch, run);
            }
            row = end;
        }
    }
}

/// The inner loop. Each row comes with its fraction and fade. The first octave has nothing to add to.
#[inline(always)]
fn blend_rows<'a, S: Simd, const N: usize, const ADD: bool>(
    simd: S,
    spans: &[Span<S>; N],
    places: impl Iterator<Item = (&'a f32, &'a f32)>,
    pitch: usize,
    out: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    // Not `chunks_mut`, which would divide by the pitch for every short run.
    for (row, (&fraction, &fade)) in places.enumerate() {
        let (fraction, fade) = (S::f32s::splat(simd, fraction), S::f32s::splat(simd, fade));
        for (span, out) in spans.iter().zip(out[row * pitch..][..N * lanes].chunks_exact_mut(lanes))
        {
            let value = span.at(fraction, fade);
            if ADD { S::f32s::from_slice(simd, out) + value } else { value }.store_slice(out);
        }
    }
}

/// Writes the sum of `octaves` at points: the samples of `grid`, each moved by its own `shifts`
/// along x and z, in lattice steps.
#[inline(always)]
pub(super) fn at_points<S: Simd>(
    simd: S,
    octaves: &[Octave],
    grid: Grid,
    shifts: [&[f32]; 2],
    tables: &mut Tables,
    out: &mut [f32],
) {
    tables.set_phases(octaves, grid);
    let (lanes, pitch) = (S::f32s::LEN, grid.pitch());
    let zero = S::f32s::splat(simd, 0.0);
    let mut places = [([[zero.bitcast::<S::u32s>(); 2]; 2], [zero; 2]); BATCH];
    for (row, out) in out.chunks_exact_mut(pitch).enumerate() {
        // The one value that adding to changes no bit of.
        out.fill(-0.0);
        let along_x = &shifts[0][row * pitch..][..pitch];
        let along_z = &shifts[1][row * pitch..][..pitch];
        for (index, octave) in octaves.iter().enumerate() {
            let (frequency, scale) = (octave.frequency as f32, octave.amplitude * UNIT);
            let row_cell = S::u32s::splat(simd, tables.rows.cells[index * grid.zs.len() + row]);
            let row_fraction = tables.rows.fractions[index * grid.zs.len() + row];
            let cells = tables.columns.cells[index * pitch..][..pitch].chunks_exact(lanes);
            let fractions = tables.columns.fractions[index * pitch..][..pitch].chunks_exact(lanes);
            let moves = along_x.chunks_exact(lanes).zip(along_z.chunks_exact(lanes));
            let mut inputs = cells.zip(fractions).zip(moves);
            for out in out.chunks_mut(BATCH * lanes) {
                // Two short loops, since one long chain of steps would leave the processor waiting.
                let count = out.len() / lanes;
                for (place, ((cell, fraction), (x, z))) in
                    places[..count].iter_mut().zip(&mut inputs)
                {
                    let x = S::f32s::from_slice(simd, x) * frequency
                        + S::f32s::from_slice(simd, fraction);
                    let z = S::f32s::from_slice(simd, z) * frequency + row_fraction;
                    let (column, x) = carry::<S>(S::u32s::from_slice(simd, cell), x);
                    let (row, z) = carry::<S>(row_cell, z);
                    *place =
                        ([hash::line_pair::<S>(column, 0), hash::line_pair::<S>(row, 1)], [x, z]);
                }
                for (out, &([lines, [north, south]], [x, z])) in
                    out.chunks_exact_mut(lanes).zip(&places)
                {
                    let column = Column::<S>::new(lines, x, scale);
                    let value =
                        Span::<S>::new(column.on_row(north), column.on_row(south)).at(z, fade!(z));
                    (S::f32s::from_slice(simd, out) + value).store_slice(out);
                }
            }
        }
    }
}
