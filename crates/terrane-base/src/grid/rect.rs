//! Rectangles of lattice samples.

use super::Area;

/// `floor` and a cast, for a value well within the range of the result. On baseline x86-64, `floor` is a
/// library call.
#[inline]
pub fn round_down(value: f64) -> i64 {
    let cut = value as i64;
    cut.saturating_sub(i64::from(value < cut as f64))
}

/// The samples from `min` to `max`, both included, as `[x, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub min: [i64; 2],
    pub max: [i64; 2],
}

impl Rect {
    /// Larger than any world, yet safe to add to and subtract from.
    pub const ENDLESS: Self = Self { min: [-(1 << 50); 2], max: [1 << 50; 2] };

    /// Just one sample.
    #[inline]
    pub fn at(sample: [i64; 2]) -> Self {
        Self { min: sample, max: sample }
    }

    /// The smallest rectangle of at least one cell that covers `area`.
    #[inline]
    pub fn covering(area: &Area, spacing: f64) -> Self {
        // An edge that misses a sample only by rounding must not add a cell.
        const SLACK: f64 = 1e-6;
        let min = area.min.map(|c| (c / spacing + SLACK).floor() as i64);
        let max = [0, 1].map(|i| ((area.max[i] / spacing - SLACK).ceil() as i64).max(min[i] + 1));
        Self { min, max }
    }

    /// The smallest rectangle that holds some points, which are given in steps.
    #[inline]
    pub fn around(points: &[[f64; 2]]) -> Self {
        let ends = |axis: usize| points.iter().map(move |point| point[axis]);
        Self {
            min: [0, 1].map(|axis| ends(axis).fold(f64::MAX, f64::min).floor() as i64),
            max: [0, 1].map(|axis| ends(axis).fold(f64::MIN, f64::max).ceil() as i64),
        }
    }

    #[inline]
    pub fn area(&self, spacing: f64) -> Area {
        let metres = |corner: [i64; 2]| corner.map(|c| c as f64 * spacing);
        Area { min: metres(self.min), max: metres(self.max) }
    }

    /// Cells along each side: one fewer than samples.
    #[inline]
    pub fn cells(&self) -> [i64; 2] {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    #[inline]
    pub fn contains(&self, sample: [i64; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&sample[axis]))
    }

    /// Each of its samples, row by row.
    #[inline]
    pub fn points(self) -> impl Iterator<Item = [i64; 2]> {
        let Self { min, max } = self;
        (min[1]..=max[1]).flat_map(move |z| (min[0]..=max[0]).map(move |x| [x, z]))
    }

    /// The cell that holds `point`, and the point's place in it from 0 to 1; `None` outside.
    #[inline]
    pub fn locate(&self, point: [f64; 2], spacing: f64) -> Option<([i64; 2], [f64; 2])> {
        // In cells. A point on the border may miss it by the rounding of a division.
        const SLACK: f64 = 1e-6;
        let along = |axis: usize| {
            let steps = point[axis] / spacing;
            let cell = round_down(steps).clamp(self.min[axis], self.max[axis] - 1);
            let within = steps - cell as f64;
            (-SLACK..=1.0 + SLACK).contains(&within).then(|| (cell, within.clamp(0.0, 1.0)))
        };
        let ((column, east), (row, south)) = (along(0)?, along(1)?);
        Some(([column, row], [east, south]))
    }

    /// The samples that both hold; `None` if there are none.
    #[inline]
    pub fn shared(&self, other: &Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn joined(&self, other: &Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])) }
    }

    #[inline]
    pub fn grown(&self, margin: i64) -> Self {
        Self { min: self.min.map(|c| c - margin), max: self.max.map(|c| c + margin) }
    }

    /// The squares of `side` samples that its samples fall in.
    #[inline]
    pub fn divided(&self, side: i64) -> Self {
        let [min, max] = [self.min, self.max].map(|corner| corner.map(|c| c.div_euclid(side)));
        Self { min, max }
    }

    /// The same for squares of `2^level` samples.
    #[inline]
    pub fn coarser(&self, level: u8) -> Self {
        Self { min: self.min.map(|c| c >> level), max: self.max.map(|c| c >> level) }
    }

    /// The cells that both hold; `None` if they only touch or are apart.
    #[inline]
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        self.shared(other)
            .filter(|shared| shared.min[0] < shared.max[0] && shared.min[1] < shared.max[1])
    }
}
