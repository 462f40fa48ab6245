//! Exact tests on the mesh's integer points, and distances.
//!
//! With x and z as the first and second axis, polygons run counter-clockwise: their inside is to
//! the left of each edge.

use glam::{DVec2, IVec2};

/// Positive if `second` points to the left of `first`.
#[inline]
pub(crate) fn cross(first: IVec2, second: IVec2) -> i64 {
    first.as_i64vec2().perp_dot(second.as_i64vec2())
}

/// Positive if `point` is to the left of the line from `from` to `to`, and 0 on it.
#[inline]
pub(crate) fn side(from: IVec2, to: IVec2, point: IVec2) -> i64 {
    cross(to - from, point - from)
}

pub(crate) fn is_on_segment(from: IVec2, to: IVec2, point: IVec2) -> bool {
    side(from, to, point) == 0 && point.cmpge(from.min(to)).all() && point.cmple(from.max(to)).all()
}

/// Whether two segments share a point, if only an end.
pub(crate) fn segments_touch([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    let straddles =
        |from, to, one, other| side(from, to, one).signum() * side(from, to, other).signum() <= 0;
    let boxes_meet = a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all();
    boxes_meet && straddles(a, b, c, d) && straddles(c, d, a, b)
}

#[inline]
pub(crate) fn distance(from: IVec2, to: IVec2) -> f64 {
    (to - from).as_dvec2().length()
}

pub(crate) fn closest_on_segment(from: DVec2, to: DVec2, point: DVec2) -> DVec2 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared();
    if share > 0.0 { from + along * share.min(1.0) } else { from }
}

/// Each item with the one after it, and the last with the first.
pub(crate) fn around<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    ring.iter().copied().zip(ring.iter().skip(1).chain(ring.first()).copied())
}
