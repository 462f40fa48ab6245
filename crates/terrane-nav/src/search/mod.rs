//! A search for a path, in steps that can be spread over frames.
//!
//! It puts both ends on the mesh, and finds a route over the regions of tiles. For a long trip, a rough route
//! over samples of the ground guides that. Then it finds the path: the shortest, or with costs or links the
//! cheapest.

mod coarse;
pub(crate) mod compass;
mod flood;
mod forecast;
mod funnel;
mod legs;
mod links;
mod outcome;
pub(crate) mod path;
mod path_index;
mod polyanya;
pub(crate) mod queue;
mod reachability;
pub(crate) mod tracked;
mod weighted;

use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashSet;
use terrane_base::Result;
use terrane_base::grid::Area;

use self::compass::{Compass, Onward};
use self::forecast::Forecast;
use self::legs::Legs;
use self::path::{PathQuery, PathStatus};
use self::reachability::{Reachability, Route};
use self::weighted::{Scope, Weighted};
use crate::cache::{Errand, Pinned, TileCache, TileError, TileReader};
use crate::mesh::{MeshPoint, TileRect};
use crate::query::Nearest;

pub(crate) use self::outcome::Outcome;

/// Nodes between checks of the budget: about 20 µs.
const NODES_PER_STEP: usize = 128;
/// In tiles: how far along a rough route the workers build ahead of the search.
const PREFETCH_TILES: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub bytes: usize,
    /// The longest route that is searched in one piece, in tiles: without costs, and with them.
    pub exact_tiles: [f64; 2],
}

enum Stage {
    Start(Nearest),
    Goal(MeshPoint, Nearest),
    Rough([MeshPoint; 2], Errand<Result<Onward>>),
    Route(MeshPoint, Box<Reachability>),
    Walk([MeshPoint; 2], Box<Legs>),
    /// With the walk that it must beat, or else an empty path with the status of the route.
    Weigh(Box<Weighted>, Box<Outcome>),
}

pub(crate) struct Search {
    query: PathQuery,
    walker: u8,
    limits: Limits,
    stage: Stage,
    /// Whether it heads for another storey, because the goal's own has no room.
    falls_short: bool,
    /// The rough route of a long trip.
    onward: Option<Onward>,
    read: TileRect,
    pinned: Pinned,
}

impl Search {
    /// `query` must be valid. `start` is its first point, if that is known to be on the mesh. `onward` is from
    /// a partial path to about the same goal.
    pub fn new(
        tiles: &TileCache,
        walker: u8,
        limits: Limits,
        query: PathQuery,
        start: Option<MeshPoint>,
        onward: Option<Onward>,
    ) -> Self {
        let nearest =
            |end: usize| Nearest::new(&tiles.layout, query.ends()[end], query.snap_distance());
        let read = start.as_ref().map_or(TileRect::EMPTY, |start| TileRect::around(start.at, 0));
        let stage =
            start.map_or_else(|| Stage::Start(nearest(0)), |start| Stage::Goal(start, nearest(1)));
        Self {
            query,
            walker,
            limits,
            stage,
            falls_short: false,
            onward,
            read,
            pinned: Pinned::new(limits.bytes / 8),
        }
    }

    fn bytes(&self) -> usize {
        let own = match &self.stage {
            Stage::Route(_, reachability) => reachability.bytes(),
            Stage::Walk(_, legs) => legs.bytes(),
            Stage::Weigh(search, _) => search.bytes(),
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
        let Some(mut outcome) = outcome? else { return Ok(None) };
        if self.falls_short && outcome.status == PathStatus::Found {
            outcome.status = PathStatus::Unreachable;
        }
        match outcome.status {
            PathStatus::Found => {}
            PathStatus::Partial => outcome.onward = self.onward.take(),
            _ => outcome.watched = self.read,
        }
        // An end that is on the mesh is given back as it was, not rounded to the mesh's units.
        let last = outcome.corners.len().saturating_sub(1);
        for (at, given) in [(0, DVec2::from(self.query.from)), (last, self.query.to.into())] {
            if let Some(corner) = outcome.corners.get_mut(at)
                && corner.distance(given) * tiles.layout.units_per_metre() < 1.0
            {
                *corner = given;
            }
        }
        Ok(Some(outcome))
    }

    fn advance(&mut self, reader: &mut TileReader) -> Result<Option<Outcome>, TileError> {
        let layout = reader.layout();
        match &mut self.stage {
            Stage::Start(nearest) => {
                if nearest.step(reader, |_| true)? {
                    let Some(start) = nearest.best.take() else {
                        return Ok(Some(Outcome::empty(PathStatus::StartOffMesh)));
                    };
                    if nearest.is_astray {
                        let mut stuck = Outcome::empty(PathStatus::Unreachable);
                        stuck.push(self.query.from.into(), self.query.ends()[0].height);
                        return Ok(Some(stuck));
                    }
                    self.stage = Stage::Goal(
                        start,
                        Nearest::new(&layout, self.query.ends()[1], self.query.snap_distance()),
                    );
                }
            }
            Stage::Goal(start, nearest) => {
                if nearest.step(reader, |_| true)? {
                    let Some(end) = nearest.best.take() else {
                        return Ok(Some(Outcome::empty(PathStatus::GoalOffMesh)));
                    };
                    self.falls_short = nearest.is_astray;
                    let ends = [start.clone(), end];
                    self.set_out(reader, ends)?;
                }
            }
            Stage::Rough(ends, work) => {
                if let Some(onward) = reader.tiles.errands.poll(work, &reader.tiles.budget)? {
                    let ends = ends.clone();
                    self.follow(reader, ends, onward?);
                }
            }
            Stage::Route(start, reachability) => {
                if let Some(onward) = &self.onward {
                    let (left, least) = (reachability.left(), onward.left);
                    let next = onward.points().filter(|own| {
                        (least.max(left - PREFETCH_TILES * layout.metres())..left).contains(&own.1)
                    });
                    reader.prefetch(next.map(|(point, _)| layout.tile_at(point)));
                }
                if let Some(route) =
                    reachability.step(reader, self.query.max_tiles, self.limits.bytes)?
                {
                    let start = start.clone();
                    let is_buried = is_underground(reader.tiles, &start)?
                        || is_underground(reader.tiles, &route.end)?;
                    self.refine(reader, start, route, is_buried);
                }
            }
            Stage::Walk(ends, legs) => {
                if let Some(walk) = legs.step(reader, self.limits.bytes)? {
                    let ends = ends.clone();
                    return Ok(self.try_links(reader, &ends, walk));
                }
            }
            Stage::Weigh(search, known) => {
                let Some(found) = search.run(reader, NODES_PER_STEP)? else { return Ok(None) };
                let (is_found, is_beaten) =
                    (found.status == PathStatus::Found, !found.links.is_empty());
                let known = std::mem::replace(&mut **known, Outcome::empty(found.status));
                return Ok(Some(match known.corners.is_empty() {
                    false if !(is_found && is_beaten) => known,
                    _ if is_found => {
                        Outcome { status: known.status, approximate: known.approximate, ..found }
                    }
                    _ => Outcome { approximate: true, ..found },
                }));
            }
        }
        Ok(None)
    }

    fn exact_tiles(&self) -> f64 {
        self.limits.exact_tiles[usize::from(self.query.walker.costs.is_some())]
    }

    /// With the shortcuts that the walker can take. `rate` is the least that a metre costs.
    fn compass(&self, reader: &TileReader, ends: &[MeshPoint; 2], rate: f64) -> Compass {
        let mut shortcuts = reader.tiles.world().structure_index().shortcuts();
        shortcuts.retain(|link| link.open_to & self.query.walker.groups != 0);
        Compass::with_shortcuts(
            ends.each_ref().map(|end| end.metres(&reader.layout())),
            rate,
            &shortcuts,
        )
    }

    /// A long trip gets a rough route first, unless links make it a short one.
    fn set_out(&mut self, reader: &mut TileReader, ends: [MeshPoint; 2]) -> Result<()> {
        let (layout, compass) = (reader.layout(), self.compass(reader, &ends, 1.0));
        let start = ends[0].metres(&layout);
        let (towards, left) = compass.bearing(start);
        if towards != compass.goal || left <= self.exact_tiles() * layout.metres() {
            let reachability =
                Reachability::new(layout, ends.clone(), self.query.ends()[1], compass, None);
            (self.stage, self.onward) =
                (Stage::Route(ends[0].clone(), Box::new(reachability)), None);
        } else if let Some(onward) = self.onward.take() {
            self.follow(reader, ends, onward);
        } else {
            let (tiles, traveller) = (&reader.tiles, reader.tiles.traveller(self.walker).clone());
            let trip = [tiles.position(&ends[0])?.into(), tiles.position(&ends[1])?.into()];
            let work = coarse::route(tiles.world().clone(), layout, traveller, trip);
            self.stage = Stage::Rough(ends, reader.tiles.errands.start(work));
        }
        Ok(())
    }

    fn follow(&mut self, reader: &TileReader, ends: [MeshPoint; 2], mut onward: Onward) {
        let layout = reader.layout();
        let (start, compass) = (ends[0].clone(), Compass::along(&onward, ends[1].metres(&layout)));
        let ahead = self.query.ahead.unwrap_or(f64::INFINITY).max(layout.metres());
        onward.left = onward.left.min(compass.left(start.metres(&layout)) - ahead);
        let reachability =
            Reachability::new(layout, ends, self.query.ends()[1], compass, Some(onward.left));
        (self.stage, self.onward) = (Stage::Route(start, Box::new(reachability)), Some(onward));
    }

    /// Where an end `is_buried`, Polyanya would take seconds over the ragged walls and the ground overhead.
    fn refine(&mut self, reader: &TileReader, start: MeshPoint, route: Route, is_buried: bool) {
        let (layout, ends) = (reader.layout(), [start.clone(), route.end.clone()]);
        let is_long = self.onward.is_some() || route.length > self.exact_tiles();
        if let Some((onward, last)) = self.onward.as_mut().zip(route.waypoints.last()) {
            onward.left = onward.left.min(last.left);
        }
        if self.query.walker.costs.is_none()
            && !is_buried
            && !route.waypoints.iter().any(|own| own.is_linked)
        {
            return self.stage =
                Stage::Walk(ends, Box::new(Legs::new(&layout, start, route, is_long)));
        }
        // A route that only winds is no reason to search less widely, since a cheaper one may lie elsewhere.
        let is_far = self.onward.is_some() || route.length > self.limits.exact_tiles[0];
        let corridor = is_far.then(|| {
            let rough =
                self.onward.iter().flat_map(Onward::points).map(|(point, _)| layout.tile_at(point));
            let middles = route.waypoints.iter().map(|own| own.region.0).chain(rough);
            middles.flat_map(|at| TileRect::around(at, 1).tiles()).collect()
        });
        self.weigh(
            reader,
            &ends,
            corridor,
            Outcome { approximate: is_far, ..Outcome::empty(route.status) },
        );
    }

    /// Gives a walk back, unless links may beat it.
    fn try_links(
        &mut self,
        reader: &TileReader,
        ends: &[MeshPoint; 2],
        walk: Outcome,
    ) -> Option<Outcome> {
        let [start, goal] = ends.each_ref().map(|end| end.metres(&reader.layout()));
        let (index, straight) = (reader.tiles.world().structure_index(), start.distance(goal));
        let has_room = walk.cost > 1.001 * straight;
        let may_beat = has_room
            && index.has_link_in(&Area::around(start.midpoint(goal).into(), walk.cost / 2.0))
            || self.compass(reader, ends, 1.0).left(start) < straight;
        if walk.status != PathStatus::Found || walk.approximate || !may_beat {
            return Some(walk);
        }
        self.weigh(reader, ends, None, walk);
        None
    }

    fn weigh(
        &mut self,
        reader: &TileReader,
        ends: &[MeshPoint; 2],
        corridor: Option<FxHashSet<I64Vec2>>,
        known: Outcome,
    ) {
        let rate = reader.tiles.traveller(self.walker).prices.as_ref().map_or(1.0, |own| own.least);
        let (layout, world, compass) =
            (reader.layout(), reader.tiles.world(), self.compass(reader, ends, rate));
        let (trip, limits) = (
            ends.each_ref().map(|end| end.metres(&layout)),
            world.reachable().area(layout.spacing),
        );
        let has_use =
            self.query.walker.costs.is_some() && corridor.is_none() && compass.is_straight();
        let forecast =
            has_use.then(|| Forecast::new(&layout, trip, rate, layout.covering(&limits))).flatten();
        let scope = Scope {
            forecast: forecast
                .filter(|own| !world.structure_index().has_link_in(&own.area(&layout))),
            compass,
            corridor,
            bound: if known.corners.is_empty() { f64::INFINITY } else { known.cost },
            most_tiles: self.query.max_tiles.saturating_mul(3),
            most_bytes: self.limits.bytes,
        };
        self.stage = Stage::Weigh(
            Box::new(Weighted::new(reader.layout(), &ends[0], &ends[1], scope)),
            Box::new(known),
        );
    }
}

/// Whether a point is in a tunnel or a cave.
fn is_underground(tiles: &TileCache, point: &MeshPoint) -> Result<bool> {
    /// In metres under the heightfield.
    const DEPTH: f64 = 2.0;

    if point.tile.floors.is_none() || !tiles.world().volume_index().may_exist() {
        return Ok(false);
    }
    let [x, y, z] = tiles.position(point)?;
    Ok(y < tiles.world().sampler().height_even_in_holes([x, z])? - DEPTH)
}
