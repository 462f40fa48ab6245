//! Arithmetic on points of the map.

pub(crate) type Point = [f64; 2];

#[inline]
pub(crate) fn distance(a: Point, b: Point) -> f64 {
    let [x, z] = [b[0] - a[0], b[1] - a[1]];
    (x * x + z * z).sqrt()
}

/// The unit vector from one to the other, or 0 if they are the same.
#[inline]
pub(crate) fn towards(from: Point, to: Point) -> Point {
    [0, 1].map(|axis| (to[axis] - from[axis]) / distance(from, to).max(1e-9))
}

#[inline]
pub(crate) fn moved(from: Point, way: Point, by: f64) -> Point {
    [from[0] + way[0] * by, from[1] + way[1] * by]
}

/// The point of a segment that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on([from, to]: [Point; 2], point: Point) -> Point {
    let span = [to[0] - from[0], to[1] - from[1]];
    let along = (point[0] - from[0]) * span[0] + (point[1] - from[1]) * span[1];
    moved(from, span, (along / (span[0] * span[0] + span[1] * span[1]).max(1e-9)).clamp(0.0, 1.0))
}
