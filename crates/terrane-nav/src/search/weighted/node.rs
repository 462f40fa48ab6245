//! A node is the middle of a piece of an edge. Its cost is not that of the zigzag through the middles before
//! it: each node carries a funnel from its last bend, so its cost is nearly that of the taut path.

use glam::DVec2;

use crate::query::PolygonRef;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The start, or the end of a link.
    Landing,
    Gate,
    /// The way through one of its slot's exits.
    Link(u32),
    Goal,
}

/// The last bend of a path, and the corners between which all that it has passed since is seen from there.
#[derive(Clone, Copy)]
pub(super) struct Funnel {
    pub apex: DVec2,
    /// To the apex.
    pub cost: f64,
    /// The right and the left. One that is the apex bounds nothing.
    sides: [DVec2; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub kind: Kind,
    /// The polygon that it leads into, or is in.
    pub place: PolygonRef,
    pub parent: u32,
    pub point: DVec2,
    pub cost: f64,
    /// Of its whole edge.
    pub ends: [DVec2; 2],
    pub funnel: Funnel,
    pub is_done: bool,
}

impl Node {
    #[inline]
    pub fn at(kind: Kind, place: PolygonRef, parent: u32, point: DVec2, cost: f64) -> Self {
        let funnel = Funnel { apex: point, cost, sides: [point; 2] };
        Self { kind, place, parent, point, cost, ends: [point; 2], funnel, is_done: false }
    }

    /// Its funnel once it has bent towards a point of its polygon, in which a metre costs `rate`, and the cost
    /// to that point.
    #[inline]
    pub fn towards(&self, point: DVec2, rate: f64) -> (Funnel, f64) {
        let mut funnel = self.funnel;
        for (hand, outwards) in [(0, -1.0), (1, 1.0)] {
            let is_beyond =
                |apex: DVec2, side: DVec2| outwards * (side - apex).perp_dot(point - apex) > 0.0;
            if is_beyond(funnel.apex, funnel.sides[hand]) {
                for side in [funnel.sides[hand], self.ends[hand]] {
                    if is_beyond(funnel.apex, side) {
                        let cost = funnel.cost + rate * funnel.apex.distance(side);
                        funnel = Funnel { apex: side, cost, sides: [side; 2] };
                    }
                }
                break;
            }
        }
        (funnel, funnel.cost + rate * funnel.apex.distance(point))
    }
}

impl Funnel {
    /// The same, past an edge.
    #[inline]
    pub fn through(mut self, ends: [DVec2; 2]) -> Self {
        for (hand, outwards) in [(0, -1.0), (1, 1.0)] {
            if outwards * (self.sides[hand] - self.apex).perp_dot(ends[hand] - self.apex) <= 0.0 {
                self.sides[hand] = ends[hand];
            }
        }
        self
    }
}
