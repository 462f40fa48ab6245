//! Where a raster lies on the lattice.

use terrane_base::grid::Rect;

/// Maps lattice steps to pixels, whose middles are at whole numbers.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// Columns and rows.
    pub size: [usize; 2],
    /// The middle of the first pixel, in steps.
    first: [f64; 2],
    /// Pixels to a step.
    pub rate: [f64; 2],
}

impl Fit {
    /// With the middles of its corner pixels on the corners of `rect`.
    pub(crate) fn corners(size: [usize; 2], rect: &Rect) -> Self {
        let rate = [0, 1].map(|axis| (size[axis] - 1).max(1) as f64 / rect.cells()[axis] as f64);
        Self { size, first: rect.min.map(|c| c as f64), rate }
    }

    /// With its outer edges on those of a rectangle, in steps.
    pub(crate) fn edges(size: [usize; 2], min: [f64; 2], max: [f64; 2]) -> Self {
        let rate = [0, 1].map(|axis| size[axis] as f64 / (max[axis] - min[axis]));
        Self { size, first: [0, 1].map(|axis| min[axis] + 0.5 / rate[axis]), rate }
    }

    /// The fit of a raster with one pixel for each square of `block` × `block` of this one's.
    pub(crate) fn in_blocks(&self, block: usize) -> Self {
        Self {
            size: self.size.map(|side| side.div_ceil(block)),
            first: [0, 1].map(|axis| self.to_steps((block - 1) as f64 / 2.0, axis)),
            rate: self.rate.map(|rate| rate / block as f64),
        }
    }

    #[inline]
    pub fn to_pixels(self, steps: f64, axis: usize) -> f64 {
        (steps - self.first[axis]) * self.rate[axis]
    }

    #[inline]
    pub fn to_steps(self, pixels: f64, axis: usize) -> f64 {
        self.first[axis] + pixels / self.rate[axis]
    }

    /// The column (`axis` 0) or row that covers a coordinate, if any does.
    #[inline]
    pub fn line_at(&self, steps: f64, axis: usize) -> Option<usize> {
        // A sample on the outer edge may miss it by rounding.
        const SLACK: f64 = 1e-6;
        let from_edge = self.to_pixels(steps, axis) + 0.5;
        let is_inside = (-SLACK..=self.size[axis] as f64 + SLACK).contains(&from_edge);
        is_inside.then(|| (from_edge as usize).min(self.size[axis] - 1))
    }

    /// The two columns or rows around a coordinate, and the share of the second.
    #[inline]
    pub(crate) fn between(&self, steps: f64, axis: usize) -> ([usize; 2], f32) {
        let last = self.size[axis] - 1;
        let pixels = self.to_pixels(steps, axis).clamp(0.0, last as f64);
        let before = pixels as usize;
        ([before, (before + 1).min(last)], (pixels - before as f64) as f32)
    }
}
