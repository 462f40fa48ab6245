//! The shortest path along a route that is all walked: in one piece, or in overlapping legs.

use super::NODES_PER_STEP;
use super::outcome::Outcome;
use super::path::PathStatus;
use super::polyanya::{Polyanya, Progress};
use super::reachability::Route;
use crate::cache::{TileError, TileReader};
use crate::mesh::{Layout, MeshPoint};

/// Waypoints from the start of a leg to its end.
const LEG: usize = 8;

pub(super) struct Legs {
    route: Route,
    /// Where the next leg starts, and the waypoints that are behind that.
    from: MeshPoint,
    passed: usize,
    /// It is approximate if it is found in legs.
    outcome: Outcome,
    leg: Option<Polyanya>,
}

impl Legs {
    pub fn new(layout: &Layout, from: MeshPoint, route: Route, in_legs: bool) -> Self {
        let mut outcome = Outcome { approximate: in_legs, ..Outcome::empty(route.status) };
        outcome.push(from.metres(layout), from.height());
        Self { route, from, passed: 0, outcome, leg: None }
    }

    pub fn bytes(&self) -> usize {
        self.leg.as_ref().map_or(0, Polyanya::bytes)
    }

    fn finish(&mut self, status: PathStatus) -> Outcome {
        let outcome = std::mem::replace(&mut self.outcome, Outcome::empty(status));
        Outcome { status, cost: outcome.length(), ..outcome }
    }

    pub fn step(
        &mut self,
        reader: &mut TileReader,
        most_bytes: usize,
    ) -> Result<Option<Outcome>, TileError> {
        let waypoint = self
            .route
            .waypoints
            .get(self.passed + LEG)
            .filter(|_| self.outcome.approximate)
            .copied();
        if self.leg.is_none() {
            let end = match waypoint {
                Some(next) => MeshPoint::find(
                    next.region.0,
                    &reader.get(next.region.0)?,
                    next.point,
                    next.polygon,
                ),
                None => Some(self.route.end.clone()),
            };
            self.leg = end.map_or(Ok(None), |end| Polyanya::new(reader, &self.from, &end))?;
        }
        let progress = match &mut self.leg {
            Some(leg) if leg.bytes() <= most_bytes => leg.run(reader, NODES_PER_STEP)?,
            _ => Progress::NoWay,
        };
        let spots = match progress {
            Progress::Searching => return Ok(None),
            Progress::Found(spots) => spots,
            Progress::NoWay => {
                self.leg = None;
                let was_in_legs = std::mem::replace(&mut self.outcome.approximate, true);
                return Ok(was_in_legs.then(|| self.finish(PathStatus::LimitReached)));
            }
        };
        let corners: Vec<_> = spots.iter().map(|spot| spot.metres(&reader.layout())).collect();
        let last = corners.len() - 1;
        // The next leg starts from a corner in this one's second half, which removes the waypoint's
        // kink.
        let is_past_half =
            |&at: &usize| corners[at].distance(corners[0]) >= corners[at].distance(corners[last]);
        let kept = waypoint.and_then(|_| (1..last).find(is_past_half)).unwrap_or(last);
        (1..=kept).for_each(|at| self.outcome.push(corners[at], spots[at].height()));
        self.passed += if kept == last { LEG } else { LEG / 2 };
        (self.from, self.leg) = (spots[kept].clone(), None);
        Ok(waypoint.is_none().then(|| self.finish(self.route.status)))
    }
}
