//! The ground at one point, on the triangles of the finest mesh.

use std::cell::RefCell;

use super::World;
use crate::error::Result;
use crate::field::{FieldScratch, Samples};
use crate::grid::{Axes, check_position, triangle};
use crate::jobs::lanes;

/// The ground at a point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// In metres.
    pub height: f64,
    /// The unit normal of the triangle there.
    pub normal: [f64; 3],
    /// Each biome that reaches the point: its place in [`World::biome_names`], and its weight.
    /// The weights sum to one.
    pub biomes: Vec<(usize, f64)>,
}

thread_local! {
    static CELL: RefCell<(Axes, FieldScratch, Samples)> = RefCell::default();
}

/// The samples at the corners of the cell around a point.
struct Cell<'a> {
    samples: &'a Samples,
    pitch: usize,
    /// The point, 0 to 1 along x and z.
    within: [f64; 2],
}

impl Cell<'_> {
    fn corners(&self, plane: &[f32]) -> [f32; 4] {
        [plane[0], plane[1], plane[self.pitch], plane[self.pitch + 1]]
    }

    fn interpolate(&self, plane: &[f32]) -> f64 {
        triangle::interpolate(self.corners(plane), self.within)
    }
}

impl World {
    /// The height in metres at `[x, z]`, loaded or not; `None` where there is no ground.
    pub fn height(&self, point: [f64; 2]) -> Result<Option<f64>> {
        self.with_cell(point, |cell| cell.interpolate(&cell.samples.heights))
    }

    /// Height, normal and biomes at `[x, z]`, loaded or not; `None` where there is no ground.
    pub fn ground(&self, point: [f64; 2]) -> Result<Option<Ground>> {
        self.with_cell(point, |cell| {
            let Samples { heights, weights } = cell.samples;
            let biomes =
                weights.reaches().map(|(biome, _, plane)| (biome, cell.interpolate(plane)));
            Ground {
                height: cell.interpolate(heights),
                normal: triangle::normal(cell.corners(heights), cell.within, self.spacing()),
                biomes: biomes.filter(|&(_, weight)| weight > 0.0).collect(),
            }
        })
    }

    /// The cell that holds `point`, and the point's place in it from 0 to 1.
    pub(crate) fn locate(&self, point: [f64; 2]) -> Result<Option<([i64; 2], [f64; 2])>> {
        check_position(&point)?;
        Ok(self.extent().locate(point, self.spacing()))
    }

    fn with_cell<T>(&self, point: [f64; 2], read: impl FnOnce(Cell) -> T) -> Result<Option<T>> {
        let Some((cell, within)) = self.locate(point)? else { return Ok(None) };
        CELL.with_borrow_mut(|(axes, scratch, samples)| {
            axes.lay_out(cell, 1, [2, 2], &self.extent(), lanes(self.field().level));
            self.field().fill(axes.grid(), scratch, samples);
            Ok(Some(read(Cell { samples, pitch: axes.grid().pitch(), within })))
        })
    }
}
