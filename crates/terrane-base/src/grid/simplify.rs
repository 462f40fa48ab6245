//! Douglas-Peucker simplification that keeps the topology, after Saalfeld, "Topologically
//! Consistent Line Simplification with the Douglas-Peucker Algorithm" (1999).
//!
//! A shortcut may not sweep over another vertex, so no two cross. Chains keep their ends and stay
//! within their tile, so tiles are simplified apart and still meet.

use std::ops::RangeInclusive;

use super::bits::BIT_SIDE;
use super::outline::{Chains, turn};

type Point = [i32; 2];

struct Simplifier<'a> {
    exact: &'a Chains,
    tolerance_squared: f64,
    /// Taking the same one twice would flatten a small hole or island.
    shortcuts: Vec<[Point; 2]>,
    kept: Vec<Point>,
}

impl Chains {
    /// Drops points of one tile's chains, moving no line by more than `tolerance` cells.
    pub fn simplify(&mut self, tolerance: f64) {
        if tolerance <= 0.0 || tolerance.is_nan() || self.points.len() <= 2 {
            return;
        }
        let shared = self.shared_points();
        let mut simplifier = Simplifier {
            exact: self,
            tolerance_squared: tolerance * tolerance,
            shortcuts: Vec::new(),
            kept: Vec::with_capacity(self.points.len() / 2),
        };
        let (mut ends, mut from) = (Vec::with_capacity(self.ends.len()), 0);
        for &end in &self.ends {
            simplifier.kept.push(self.points[from]);
            for to in from + 1..end {
                let [x, y] = self.points[to];
                if to == end - 1 || shared[y as usize] >> x & 1 == 1 {
                    simplifier.reduce(from, to);
                    from = to;
                }
            }
            ends.push(simplifier.kept.len());
            from = end;
        }
        *self = Self { points: simplifier.kept, ends };
    }

    /// The corners that two lines pass through, as a row of bits for each y. They must stay.
    fn shared_points(&self) -> [u128; BIT_SIDE + 1] {
        let [mut seen, mut shared] = [[0u128; BIT_SIDE + 1]; 2];
        for &[x, y] in &self.points {
            shared[y as usize] |= seen[y as usize] & 1 << x;
            seen[y as usize] |= 1 << x;
        }
        shared
    }
}

impl Simplifier<'_> {
    /// Keeps what is needed of the points after `from`, up to and including `to`.
    fn reduce(&mut self, from: usize, to: usize) {
        let points = &self.exact.points;
        let (start, end) = (points[from], points[to]);
        if to > from + 1 {
            let (mut farthest, mut most) = (from + 1, -1);
            for (index, &point) in (from + 1..).zip(&points[from + 1..to]) {
                let distance = scaled_distance_squared(point, start, end);
                if distance > most {
                    (farthest, most) = (index, distance);
                }
            }
            let allowed = self.tolerance_squared * distance_squared(start, end) as f64;
            if start == end || most as f64 > allowed || !self.is_clear(from..=to) {
                self.reduce(from, farthest);
                return self.reduce(farthest, to);
            }
            self.shortcuts.push([start.min(end), start.max(end)]);
        }
        self.kept.push(end);
    }

    /// Whether a straight line can stand in for these points without meeting any other line.
    fn is_clear(&self, replaced: RangeInclusive<usize>) -> bool {
        let points = &self.exact.points;
        let path = &points[replaced.clone()];
        let (start, end) = (path[0], path[path.len() - 1]);
        // The neighbouring tile may have a line there too.
        let on_border =
            |axis: usize| start[axis] == end[axis] && start[axis] % BIT_SIDE as i32 == 0;
        if on_border(0)
            || on_border(1)
            || self.shortcuts.contains(&[start.min(end), start.max(end)])
        {
            return false;
        }
        let (mut low, mut high) = (start, start);
        for point in path {
            low = [low[0].min(point[0]), low[1].min(point[1])];
            high = [high[0].max(point[0]), high[1].max(point[1])];
        }
        let is_near = |point: Point| {
            (low[0] <= point[0])
                & (point[0] <= high[0])
                & (low[1] <= point[1])
                & (point[1] <= high[1])
        };
        // Most paths have their box to themselves, and counting has no branch.
        if points.iter().map(|&point| u32::from(is_near(point))).sum::<u32>() as usize == path.len()
        {
            return true;
        }
        let blocks = |index: usize| {
            let point = points[index];
            if !is_near(point) {
                return false;
            }
            if point == start || point == end {
                let other = Some(if point == start { &end } else { &start });
                return points.get(index + 1) == other
                    || points.get(index.wrapping_sub(1)) == other;
            }
            scaled_distance_squared(point, start, end) == 0 || encloses(path, point)
        };
        !(0..*replaced.start()).any(blocks) && !(replaced.end() + 1..points.len()).any(blocks)
    }
}

fn distance_squared(a: Point, b: Point) -> i64 {
    i64::from((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]))
}

/// The squared distance from `point` to a segment, times the segment's squared length if any.
#[inline]
fn scaled_distance_squared(point: Point, start: Point, end: Point) -> i64 {
    let length = distance_squared(start, end);
    let along = i64::from(
        (point[0] - start[0]) * (end[0] - start[0]) + (point[1] - start[1]) * (end[1] - start[1]),
    );
    if along <= 0 {
        distance_squared(point, start) * length.max(1)
    } else if along >= length {
        distance_squared(point, end) * length
    } else {
        turn(start, end, point).pow(2)
    }
}

/// The even-odd rule, for `path` closed by a line from its end to its start.
fn encloses(path: &[Point], point: Point) -> bool {
    let mut previous = path[path.len() - 1];
    path.iter().fold(false, |inside, &next| {
        let from = std::mem::replace(&mut previous, next);
        let straddles = (from[1] > point[1]) != (next[1] > point[1]);
        inside ^ (straddles && (turn(from, next, point) > 0) == (next[1] > from[1]))
    })
}
