//! A search for a path, in steps that can be spread over frames.
//!
//! It puts both ends on the mesh, finds a rough route over regions, and then the shortest path: in
//! one piece if the route is short, and otherwise in overlapping legs along it.

mod flood;
pub(crate) mod path;
mod path_index;
mod polyanya;
pub(crate) mod queue;
mod reachability;
pub(crate) mod tracked;

use glam::DVec2;
use terrane_base::grid::{Area, Track};

use self::path::{PathQuery, PathStatus};
use self::polyanya::{Polyanya, Progress};
use self::reachability::{Reachability, Route};

use crate::cache::{Pinned, TileCache, TileError, TileReader};
use crate::mesh::{Layout, MeshPoint, TileRect};
use crate::query::Nearest;

/// Nodes between checks of the budget: about 20 µs.
const NODES_PER_STEP: usize = 128;
/// Waypoints from the start of a leg to its end.
const LEG: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub bytes: usize,
    /// The longest route that is searched in one piece, in tiles.
    pub exact_tiles: f64,
}

/// What a search found, as seen from above.
#[derive(Clone)]
pub(crate) struct Outcome {
    pub status: PathStatus,
    pub corners: Vec<DVec2>,
    pub approximate: bool,
    /// The tiles that it depends on, if it did not reach the goal.
    pub watched: TileRect,
}

impl Outcome {
    /// Whether the changes since there were `seen` may alter it, for a walker that has yet to pass
    /// `corners`.
    pub fn is_invalidated(
        &self,
        tiles: &TileCache,
        walker: u8,
        seen: u64,
        corners: impl Iterator<Item = DVec2> + Clone,
    ) -> bool {
        let mut blocks = tiles.changed_since(seen, walker);
        blocks.any(|block| self.depends_on(&tiles.layout, &block, corners.clone()))
    }

    /// Whether a change to `block` may alter it, for a walker that has yet to pass `corners`.
    pub fn depends_on(
        &self,
        layout: &Layout,
        block: &TileRect,
        corners: impl Iterator<Item = DVec2> + Clone,
    ) -> bool {
        let Area { min, max } = layout.area(block);
        let crosses = |(from, to): (DVec2, DVec2)| {
            Track::new(from.into(), (to - from).into()).clip(min, max, [0.0, 1.0]).is_some()
        };
        block.meets(&self.watched) || corners.clone().zip(corners.skip(1)).any(crosses)
    }

    /// Holds every tile that it depends on.
    pub fn bounds(&self, layout: &Layout) -> TileRect {
        let mut bounds = self.watched;
        for &corner in &self.corners {
            // A corner on a border depends on the tiles on both sides.
            let near = layout.covering(&Area::around(corner.into(), layout.metres() / 1024.0));
            bounds.include(near.min);
            bounds.include(near.max);
        }
        bounds
    }
}

enum Stage {
    Start(Nearest),
    Goal(MeshPoint, Nearest),
    Route(MeshPoint, Box<Reachability>),
    Walk(Box<Legs>),
}

pub(crate) struct Search {
    query: PathQuery,
    walker: u8,
    limits: Limits,
    stage: Stage,
    read: TileRect,
    pinned: Pinned,
}

impl Search {
    /// `query` must be valid. `start` is its first point, if that is known to be on the mesh.
    pub fn new(
        tiles: &TileCache,
        walker: u8,
        limits: Limits,
        query: PathQuery,
        start: Option<MeshPoint>,
    ) -> Self {
        let nearest =
            |point: [f64; 2]| Nearest::new(&tiles.layout, point.into(), query.snap_distance());
        let mut read = TileRect::EMPTY;
        start.iter().for_each(|start| read.include(start.at));
        let stage = start.map_or_else(
            || Stage::Start(nearest(query.from)),
            |start| Stage::Goal(start, nearest(query.to)),
        );
        Self { query, walker, limits, stage, read, pinned: Pinned::new(limits.bytes / 8) }
    }

    fn bytes(&self) -> usize {
        let own = match &self.stage {
            Stage::Route(_, reachability) => reachability.bytes(),
            Stage::Walk(legs) => legs.leg.as_ref().map_or(0, Polyanya::bytes),
            _ => 0,
        };
        own + self.pinned.bytes
    }

    /// Does a few microseconds' work, besides any tile that it waits for.
    pub fn step(&mut self, tiles: &mut TileCache) -> Result<Option<Outcome>, TileError> {
        let mut pinned = std::mem::take(&mut self.pinned);
        let mut reader = TileReader::resume(tiles, self.walker, self.read, &mut pinned);
        let outcome = self.advance(&mut reader);
        self.read = reader.read;
        self.pinned = pinned;
        Ok(outcome?.map(|(status, corners, approximate)| {
            let watched = if status == PathStatus::Found { TileRect::EMPTY } else { self.read };
            Outcome { status, corners, approximate, watched }
        }))
    }

    fn advance(
        &mut self,
        reader: &mut TileReader,
    ) -> Result<Option<(PathStatus, Vec<DVec2>, bool)>, TileError> {
        let (layout, goal) = (reader.layout(), DVec2::from(self.query.to));
        match &mut self.stage {
            Stage::Start(nearest) => {
                if nearest.step(reader, |_| true)? {
                    let Some(start) = nearest.best.take() else {
                        return Ok(Some((PathStatus::StartOffMesh, Vec::new(), false)));
                    };
                    self.stage =
                        Stage::Goal(start, Nearest::new(&layout, goal, self.query.snap_distance()));
                }
            }
            Stage::Goal(start, nearest) => {
                if nearest.step(reader, |_| true)? {
                    let Some(end) = nearest.best.take() else {
                        return Ok(Some((PathStatus::GoalOffMesh, Vec::new(), false)));
                    };
                    self.stage = Stage::Route(
                        start.clone(),
                        Box::new(Reachability::new(start.clone(), end, goal)),
                    );
                }
            }
            Stage::Route(start, reachability) => {
                if let Some(route) =
                    reachability.step(reader, self.query.max_tiles, self.limits.bytes)?
                {
                    let (corners, in_legs) =
                        (vec![start.metres(&layout)], route.length > self.limits.exact_tiles);
                    self.stage = Stage::Walk(Box::new(Legs {
                        route,
                        from: start.clone(),
                        passed: 0,
                        corners,
                        in_legs,
                        leg: None,
                    }));
                }
            }
            Stage::Walk(legs) => {
                if let Some(status) = legs.step(reader, self.limits.bytes)? {
                    let mut corners = std::mem::take(&mut legs.corners);
                    // An end that is on the mesh is given back as it was, not rounded to the mesh's
                    // units.
                    for (at, given) in [(0, self.query.from.into()), (corners.len() - 1, goal)] {
                        if corners[at].distance(given) * layout.units_per_metre() < 1.0 {
                            corners[at] = given;
                        }
                    }
                    return Ok(Some((status, corners, legs.in_legs)));
                }
            }
        }
        Ok(None)
    }
}

/// The shortest path along a route.
struct Legs {
    route: Route,
    /// Where the next leg starts, and the waypoints that are behind that.
    from: MeshPoint,
    passed: usize,
    corners: Vec<DVec2>,
    in_legs: bool,
    leg: Option<Polyanya>,
}

impl Legs {
    fn step(
        &mut self,
        reader: &mut TileReader,
        most_bytes: usize,
    ) -> Result<Option<PathStatus>, TileError> {
        let waypoint =
            self.route.waypoints.get(self.passed + LEG).filter(|_| self.in_legs).copied();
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
                return Ok(
                    std::mem::replace(&mut self.in_legs, true).then_some(PathStatus::LimitReached)
                );
            }
        };
        let corners: Vec<_> = spots.iter().map(|spot| spot.metres(&reader.layout())).collect();
        let last = corners.len() - 1;
        // The next leg starts from a corner in this one's second half, which removes the waypoint's
        // kink.
        let is_past_half =
            |&at: &usize| corners[at].distance(corners[0]) >= corners[at].distance(corners[last]);
        let kept = waypoint.and_then(|_| (1..last).find(is_past_half)).unwrap_or(last);
        self.corners.extend(&corners[1..=kept]);
        self.passed += if kept == last { LEG } else { LEG / 2 };
        (self.from, self.leg) = (spots[kept].clone(), None);
        Ok(waypoint.is_none().then_some(self.route.status))
    }
}
