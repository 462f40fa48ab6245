//! Which samples a job covers: any columns crossed with any rows.

use std::ops::Range;

use super::Rect;

/// The lattice coordinates of columns and rows, each in rising order, repeats allowed.
///
/// The last column is repeated to fill a whole SIMD vector, so kernels need no remainder loops.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub xs: &'a [i64],
    pub zs: &'a [i64],
    /// The columns that were asked for, without that padding.
    pub width: usize,
}

impl Grid<'_> {
    /// Floats from one row of a plane to the next.
    #[inline]
    pub fn pitch(&self) -> usize {
        self.xs.len()
    }

    /// Floats in a plane.
    #[inline]
    pub fn len(&self) -> usize {
        self.xs.len() * self.zs.len()
    }

    /// From its first sample to its last.
    #[inline]
    pub fn rect(&self) -> Rect {
        Rect {
            min: [self.xs[0], self.zs[0]],
            max: [self.xs[self.xs.len() - 1], self.zs[self.zs.len() - 1]],
        }
    }

    #[inline]
    pub fn rows(&self, rows: Range<usize>) -> Self {
        Self { zs: &self.zs[rows], ..*self }
    }
}

/// The reusable owner of a [`Grid`].
#[derive(Clone, Default)]
pub struct Axes {
    xs: Vec<i64>,
    zs: Vec<i64>,
    width: usize,
}

impl Axes {
    /// `count` columns and rows from `first`, `stride` apart, each clamped into `extent`.
    /// `lanes` is the SIMD width.
    pub fn lay_out(
        &mut self,
        first: [i64; 2],
        stride: i64,
        count: [usize; 2],
        extent: &Rect,
        lanes: usize,
    ) {
        for (axis, line) in [&mut self.xs, &mut self.zs].into_iter().enumerate() {
            let (low, high) = (extent.min[axis], extent.max[axis]);
            line.clear();
            line.extend(
                (0..count[axis] as i64).map(|i| (first[axis] + i * stride).clamp(low, high)),
            );
        }
        self.width = count[0];
        let last = self.xs[count[0] - 1];
        self.xs.resize(count[0].next_multiple_of(lanes), last);
    }

    /// Any columns and rows, each in rising order and not empty.
    #[inline]
    pub fn of_lines([mut xs, zs]: [Vec<i64>; 2], lanes: usize) -> Self {
        let width = xs.len();
        xs.resize(width.next_multiple_of(lanes), xs[width - 1]);
        Self { xs, zs, width }
    }

    #[inline]
    pub fn grid(&self) -> Grid<'_> {
        Grid { xs: &self.xs, zs: &self.zs, width: self.width }
    }
}
