//! The parent's surface at a chunk's vertices.

use terrane_base::grid::{Grid, TILE_SIDE, triangle};

use super::PARENT_SIDE;
use crate::ground::APRON;

/// The parent's, across a chunk.
pub(super) const CELLS: usize = PARENT_SIDE - 1;

/// A plane of the parent's samples under a chunk.
#[derive(Clone, Copy)]
pub(super) struct Coarse<'a, T> {
    pub values: &'a [T],
    pub pitch: usize,
}

/// The parent's cell under a vertex, and the vertex's place in it. `fine` is all of a chunk, with its apron.
pub(super) fn under(fine: Grid, vertex: usize) -> ([usize; 2], [f64; 2]) {
    let place = [vertex % TILE_SIDE, vertex / TILE_SIDE];
    let cell = place.map(|line| (line / 2).min(CELLS - 1));
    let within = [(fine.xs, 0), (fine.zs, 1)].map(|(lines, i)| {
        let [own, start, end] =
            [place[i], 2 * cell[i], 2 * cell[i] + 2].map(|at| lines[APRON + at]);
        (own - start) as f64 / (end - start).max(1) as f64
    });
    (cell, within)
}

impl<'a, T: Copy> Coarse<'a, T> {
    /// Of a plane that has an apron of one sample.
    #[inline(always)]
    pub fn within(grid: Grid, plane: &'a [T]) -> Self {
        Self { values: &plane[grid.pitch() + 1..], pitch: grid.pitch() }
    }

    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [T] {
        &self.values[row * self.pitch..][..PARENT_SIDE]
    }

    /// One of the chunk's rows, of an odd length. Odd rows cross the parent's diagonals.
    #[inline(always)]
    pub fn double(self, row: usize, mean: impl Fn(T, T) -> T, out: &mut [T]) {
        let cells = out.len() / 2;
        let north = &self.values[row / 2 * self.pitch..][..=cells];
        let south = &self.values[row.div_ceil(2) * self.pitch..][..=cells];
        for cell in 0..cells {
            out[2 * cell] = mean(north[cell], south[cell]);
            out[2 * cell + 1] = mean(north[cell + 1], south[cell]);
        }
        out[2 * cells] = mean(north[cells], south[cells]);
    }

    /// At a place that `under` gives.
    pub fn blend(
        self,
        ([column, row], within): ([usize; 2], [f64; 2]),
        read: impl Fn(T) -> f32,
    ) -> f64 {
        let corners = [0, 1, self.pitch, self.pitch + 1];
        triangle::interpolate(
            corners.map(|step| read(self.values[row * self.pitch + column + step])),
            within,
        )
    }
}
