//! Where nothing may walk, however gentle the ground is.

use terrane_base::grid::{Area, Rect};
use terrane_raster::Stencil;

/// Part of a grid of open and blocked cells, which need not match the lattice.
pub struct NoGo<'a> {
    stencil: &'a Stencil,
    /// The corners of the cells that were asked for.
    pub window: Rect,
}

impl<'a> NoGo<'a> {
    pub(crate) fn new(stencil: &'a Stencil, area: &Area, spacing: f64) -> Self {
        let corner = |point: [f64; 2], round: fn(f64) -> f64| {
            [0, 1].map(|axis| {
                let pixels = stencil.fit.to_pixels(point[axis] / spacing, axis) + 0.5;
                (round(pixels) as i64).clamp(0, stencil.fit.size[axis] as i64)
            })
        };
        Self {
            stencil,
            window: Rect { min: corner(area.min, f64::floor), max: corner(area.max, f64::ceil) },
        }
    }

    #[inline]
    pub fn is_blocked(&self, cell: [i64; 2]) -> bool {
        self.stencil.pixel(cell) > 0
    }

    /// From cells to lattice steps.
    #[inline]
    pub fn to_steps(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.stencil.fit.to_steps(point[axis] - 0.5, axis))
    }
}
