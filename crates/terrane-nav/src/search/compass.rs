//! What a search reckons is left to go from any point: by a straight line, by links that cut that short, or
//! along a rough route.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use terrane_world::structure::Link;

use super::links::Hop;

/// Only this many shortcuts are reckoned with: those nearest to the ends.
const MAX_SHORTCUTS: usize = 64;
/// A metre off a rough route counts as this many along it.
const ASTRAY: f64 = 2.0;

/// A rough route, and how far along it a path has been refined.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Onward {
    /// Each with the metres that are left from there.
    points: Vec<([f64; 3], f64)>,
    /// The metres that are left at the end of the refined path. It only falls, so a walker that has backed
    /// out of a dead end never heads into it again.
    pub left: f64,
}

impl Onward {
    /// `points` is not empty.
    pub fn new(points: &[DVec3]) -> Self {
        let (mut left, mut after) = (0.0, points[points.len() - 1]);
        let mut measured = Vec::from_iter(points.iter().rev().map(|&point| {
            left += std::mem::replace(&mut after, point).xz().distance(point.xz());
            (point.to_array(), left)
        }));
        measured.reverse();
        Self { points: measured, left }
    }

    pub fn points(&self) -> impl DoubleEndedIterator<Item = (DVec2, f64)> {
        self.points.iter().map(|&(point, left)| (DVec3::from(point).xz(), left))
    }

    /// What has not been refined.
    pub fn rest(&self) -> impl Iterator<Item = [f64; 3]> {
        self.points.iter().filter(|own| own.1 < self.left).map(|own| own.0)
    }
}

#[derive(Clone)]
pub(super) struct Compass {
    pub goal: DVec2,
    /// What a metre to a point costs.
    rate: f64,
    /// Each with what is left from there.
    waypoints: Vec<(DVec2, f64)>,
}

impl Compass {
    pub fn straight(goal: DVec2) -> Self {
        Self { goal, rate: 1.0, waypoints: Vec::new() }
    }

    pub fn along(route: &Onward, goal: DVec2) -> Self {
        Self { goal, rate: ASTRAY, waypoints: route.points().collect() }
    }

    /// It never overestimates, if no metre costs less than `rate` and there are few `shortcuts`.
    pub fn with_shortcuts([start, goal]: [DVec2; 2], rate: f64, shortcuts: &[Link]) -> Self {
        let mut hops = Vec::from_iter(Hop::all(shortcuts));
        let nearness =
            |hop: &Hop| hop.on_map()[0].distance(start).min(hop.on_map()[1].distance(goal));
        hops.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        hops.truncate(MAX_SHORTCUTS);
        // Dijkstra's search from the goal.
        let mut compass = Self { goal, rate, waypoints: Vec::new() };
        let by_way_of = |hop: &Hop, (point, left): (DVec2, f64)| {
            hop.link.price() + rate * hop.on_map()[1].distance(point) + left
        };
        let mut open =
            Vec::from_iter(hops.into_iter().map(|hop| (by_way_of(&hop, (goal, 0.0)), hop)));
        while let Some(next) = (0..open.len()).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0)) {
            let (left, hop) = open.swap_remove(next);
            let waypoint = (hop.on_map()[0], left);
            if left < compass.left(waypoint.0) {
                open.iter_mut().for_each(|(left, hop)| *left = left.min(by_way_of(hop, waypoint)));
                compass.waypoints.push(waypoint);
            }
        }
        compass
    }

    pub fn is_straight(&self) -> bool {
        self.waypoints.is_empty()
    }

    /// The point to head for, and what is left by way of it.
    #[inline]
    pub fn bearing(&self, from: DVec2) -> (DVec2, f64) {
        let mut best = (self.goal, self.rate * from.distance(self.goal));
        for &(point, left) in &self.waypoints {
            let gain = (best.1 - left) / self.rate;
            if gain > 0.0 && from.distance_squared(point) < gain * gain {
                best = (point, left + self.rate * from.distance(point));
            }
        }
        best
    }

    #[inline]
    pub fn left(&self, from: DVec2) -> f64 {
        self.bearing(from).1
    }
}
