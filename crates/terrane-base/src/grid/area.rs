//! Rectangles in metres, and the limit on coordinates.

use crate::{Error, Result};

/// The largest coordinate that any call accepts, in metres either side of the origin.
pub const MAX_COORDINATE: f64 = 1e10;

/// A rectangle on the ground, in metres, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The north-west corner, as `[x, z]`.
    pub min: [f64; 2],
    /// The south-east corner, as `[x, z]`.
    pub max: [f64; 2],
}

impl Area {
    /// The rectangle between two opposite corners, in any order.
    #[inline]
    pub fn new(corner: [f64; 2], opposite: [f64; 2]) -> Self {
        // Not `f64::min`, which would hide a NaN from `check`.
        let [x, z] = [0, 1].map(|axis| match (corner[axis], opposite[axis]) {
            (a, b) if b < a => [b, a],
            (a, b) => [a, b],
        });
        Self { min: [x[0], z[0]], max: [x[1], z[1]] }
    }

    /// The square that reaches `reach` metres each way from `centre`.
    #[inline]
    pub fn around(centre: [f64; 2], reach: f64) -> Self {
        Self::new(centre.map(|c| c - reach), centre.map(|c| c + reach))
    }

    /// The lengths of its sides, as `[x, z]`.
    #[inline]
    pub fn size(&self) -> [f64; 2] {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    /// Its middle, as `[x, z]`.
    #[inline]
    pub fn centre(&self) -> [f64; 2] {
        [0, 1].map(|axis| (self.min[axis] + self.max[axis]) / 2.0)
    }

    /// Whether `point` is inside or on an edge.
    #[inline]
    pub fn contains(&self, point: [f64; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn joined(&self, other: &Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])) }
    }

    /// With each edge moved out by `margin` metres.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.map(|c| c - margin), max: self.max.map(|c| c + margin) }
    }

    /// The points that both hold, if only an edge.
    #[inline]
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }

    /// Its parts in each square of a grid through the origin, north to south and west to east.
    #[doc(hidden)]
    pub fn squares(&self, side: f64) -> Vec<Self> {
        let [columns, rows] = [0, 1].map(|axis| {
            let (from, to) = (self.min[axis], self.max[axis]);
            let starts = ((from / side).floor() as i64..=(to / side).floor() as i64)
                .map(|number| number as f64 * side)
                .filter(|&start| start < to);
            Vec::from_iter(starts.map(|start| [start.max(from), (start + side).min(to)]))
        });
        let row = |z: &[f64; 2]| {
            Vec::from_iter(columns.iter().map(|x| Self::new([x[0], z[0]], [x[1], z[1]])))
        };
        rows.iter().flat_map(row).collect()
    }

    /// Square of the distance from `point`; zero inside.
    #[doc(hidden)]
    #[inline]
    pub fn distance_squared(&self, point: [f64; 2]) -> f64 {
        let [x, z] = [0, 1].map(|i| (self.min[i] - point[i]).max(point[i] - self.max[i]).max(0.0));
        x * x + z * z
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        check_position(&self.min)?;
        check_position(&self.max)?;
        if self.min[0] > self.max[0] || self.min[1] > self.max[1] {
            return Err(Error::argument(format!(
                "the area's min {:?} lies beyond its max {:?}; swap them",
                self.min, self.max
            )));
        }
        Ok(())
    }
}

/// Refuses coordinates that are not finite or are past [`MAX_COORDINATE`].
pub fn check_position(position: &[f64]) -> Result<()> {
    if position.iter().any(|c| !c.is_finite()) {
        return Err(Error::argument(format!("the position {position:?} is not finite")));
    }
    if position.iter().any(|c| c.abs() > MAX_COORDINATE) {
        return Err(Error::limit(format!(
            "the position {position:?} is past the limit of {MAX_COORDINATE:e} m from the origin"
        )));
    }
    Ok(())
}
