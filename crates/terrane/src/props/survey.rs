//! The unedited ground at scattered points of a small area.

use crate::field::{Field, FieldScratch, Samples};
use crate::grid::{Area, Axes, Rect, triangle};
use crate::jobs::lanes;

/// Filling the one cell around a point costs about as much as this many samples of a large grid.
const SAMPLES_PER_POINT: f64 = 150.0;

/// Working memory, reused between calls.
#[derive(Default)]
pub(super) struct SurveyScratch {
    axes: Axes,
    field: FieldScratch,
    samples: Samples,
}

/// Fills a whole area once, or one cell for each point, whichever is cheaper. The bits are the same.
pub(super) struct Survey<'a> {
    field: &'a Field,
    scratch: &'a mut SurveyScratch,
    filled: Option<Rect>,
}

/// The ground at a point, on the triangles of the finest mesh.
pub(super) struct Spot<'a> {
    pub height: f64,
    pub normal: [f64; 3],
    samples: &'a Samples,
    corners: [usize; 4],
    within: [f64; 2],
}

impl Spot<'_> {
    /// Whether it is under water, or so near the waterline that a prop would stand in it.
    pub fn is_flooded(&self) -> bool {
        const DRY_FEET: f64 = 0.15;
        self.corners
            .iter()
            .any(|&at| f64::from(self.samples.water_level(at)) > self.height - DRY_FEET)
    }

    /// Each biome that may reach the point, with its weight.
    pub fn biomes(&self) -> impl Iterator<Item = (usize, f64)> {
        self.samples.weights.reaches().map(|(biome, _, plane)| {
            (biome, triangle::interpolate(self.corners.map(|at| plane[at]), self.within))
        })
    }
}

impl<'a> Survey<'a> {
    /// The work of surveying `points` in a square of `side` metres, in samples.
    pub fn cost(field: &Field, side: f64, points: f64) -> f64 {
        let across = side / field.spacing + 3.0;
        (across * across).min(points * SAMPLES_PER_POINT)
    }

    /// About `points` will be asked for, all within `area`.
    pub fn new(field: &'a Field, area: &Area, points: f64, scratch: &'a mut SurveyScratch) -> Self {
        let mut survey = Self { field, scratch, filled: None };
        if Self::cost(field, area.size()[0], points) < points * SAMPLES_PER_POINT {
            let rect = Rect::covering(&area.grown(field.spacing), field.spacing);
            survey.filled = rect.overlap(&survey.extent());
            survey.filled.inspect(|rect| survey.fill(rect));
        }
        survey
    }

    fn extent(&self) -> Rect {
        self.field.extent.unwrap_or(Rect::ENDLESS)
    }

    fn fill(&mut self, rect: &Rect) {
        let SurveyScratch { axes, field, samples } = &mut *self.scratch;
        let count = rect.cells().map(|cells| cells as usize + 1);
        axes.lay_out(rect.min, 1, count, rect, lanes(self.field.level));
        self.field.fill(axes.grid(), field, samples);
    }

    /// False only if the biome is known to be absent from the whole area.
    pub fn may_hold(&self, biome: usize) -> bool {
        self.filled.is_none() || self.scratch.samples.weights.reaches().any(|own| own.0 == biome)
    }

    /// `None` outside the world.
    pub fn at(&mut self, point: [f64; 2]) -> Option<Spot<'_>> {
        let (cell, within) = self.extent().locate(point, self.field.spacing)?;
        let rect = self.filled.unwrap_or_else(|| {
            let rect = Rect { min: cell, max: cell.map(|c| c + 1) };
            self.fill(&rect);
            rect
        });
        let (pitch, samples) = (self.scratch.axes.grid().pitch(), &self.scratch.samples);
        let first = (cell[1] - rect.min[1]) as usize * pitch + (cell[0] - rect.min[0]) as usize;
        let corners = [first, first + 1, first + pitch, first + pitch + 1];
        let heights = corners.map(|at| samples.heights[at]);
        Some(Spot {
            height: triangle::interpolate(heights, within),
            normal: triangle::normal(heights, within, self.field.spacing),
            samples,
            corners,
            within,
        })
    }
}
