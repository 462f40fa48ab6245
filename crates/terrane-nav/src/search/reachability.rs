//! Whether a goal can be reached, and if not, the nearest point that can.
//!
//! Floods spread from both ends in step, so an island costs its own size, whichever end is on it.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::compass::Compass;
use super::flood::{Flood, Mode, Waypoint};
use super::path::PathStatus;
use crate::cache::{TileError, TileReader};
use crate::mesh::{Layout, MeshPoint, Region, SIDE};
use crate::query::{Aim, Nearest};

/// Along a rough route, the backward flood takes one step in this many.
const GUIDED_SHARE: usize = 16;

pub(super) struct Route {
    pub status: PathStatus,
    pub waypoints: Vec<Waypoint>,
    /// The goal, or the point that stands in for it.
    pub end: MeshPoint,
    /// In tiles, at the least.
    pub length: f64,
}

pub(super) struct Reachability {
    start: MeshPoint,
    goal: Aim,
    /// If it follows a rough route, it ends where the compass has this many metres left.
    until: Option<f64>,
    /// The goal, or the nearest point to it that may yet be reachable.
    end: MeshPoint,
    status: PathStatus,
    forward: Flood,
    /// From `end`, until it meets the other.
    backward: Option<Flood>,
    /// Regions that the start cannot reach.
    cut_off: FxHashSet<Region>,
    /// The search for the next `end`.
    next_end: Option<Nearest>,
    /// By searches that have ended.
    tiles_read: usize,
}

impl Reachability {
    /// `compass` heads for `end`.
    pub fn new(
        layout: Layout,
        [start, end]: [MeshPoint; 2],
        goal: Aim,
        compass: Compass,
        until: Option<f64>,
    ) -> Self {
        let mode = if until.is_some() { Mode::Guided } else { Mode::Forwards };
        let (forward, backward) =
            (Flood::new(layout, &start, compass, mode), Some(backward(layout, &end, &start)));
        Self {
            start,
            goal,
            until,
            end,
            status: PathStatus::Found,
            forward,
            backward,
            cut_off: Default::default(),
            next_end: None,
            tiles_read: 0,
        }
    }

    /// By the compass, from where the forward flood is, in metres.
    pub fn left(&self) -> f64 {
        self.forward.front().map_or(0.0, |front| front.left)
    }

    pub fn bytes(&self) -> usize {
        self.forward.bytes()
            + self.backward.as_ref().map_or(0, Flood::bytes)
            + self.cut_off.capacity() * 32
    }

    fn tiles_read(&self) -> usize {
        let under_way = self.backward.as_ref().map_or(0, Flood::tiles_read)
            + self.next_end.as_ref().map_or(0, |next_end| next_end.tiles_read);
        self.tiles_read + self.forward.tiles_read() + under_way
    }

    /// Reads about one tile. It gives up past `most_tiles` or `most_bytes`.
    pub fn step(
        &mut self,
        reader: &mut TileReader,
        most_tiles: usize,
        most_bytes: usize,
    ) -> Result<Option<Route>, TileError> {
        if self.next_end.is_none() && self.forward.has_reached(&self.end.region()) {
            return Ok(Some(self.route(self.status, self.end.clone())));
        }
        if let Some(&front) =
            self.forward.front().filter(|front| self.until.is_some_and(|until| front.left <= until))
        {
            let end = self.spot(reader, &front)?;
            return Ok(Some(self.route(PathStatus::Partial, end)));
        }
        if self.tiles_read() >= most_tiles || self.bytes() > most_bytes {
            let end = self.spot(reader, &self.forward.nearest())?;
            // A goal that is known to be cut off stays so, though a nearer point may exist.
            let status = if self.status == PathStatus::Found {
                PathStatus::LimitReached
            } else {
                self.status
            };
            return Ok(Some(self.route(status, end)));
        }
        if let Some(next_end) = &mut self.next_end {
            if next_end.step(reader, |region| !self.cut_off.contains(&region))? {
                self.end = next_end.best.take().unwrap_or_else(|| self.start.clone());
                self.tiles_read += next_end.tiles_read;
                self.forward.aim(self.end.metres(&reader.layout()));
                (self.backward, self.next_end) =
                    (Some(backward(reader.layout(), &self.end, &self.start)), None);
            }
        } else if self.forward.is_exhausted() {
            return self.enclosed(reader).map(Some);
        } else if let Some(island) = self.backward.take_if(|backward| backward.is_exhausted()) {
            self.cut_off.extend(island.regions());
            self.tiles_read += island.tiles_read();
            let reach = self.goal.on_map().distance(self.start.metres(&reader.layout()));
            (self.status, self.next_end) =
                (PathStatus::Unreachable, Some(Nearest::new(&reader.layout(), self.goal, reach)));
        } else if let Some(backward) = self.backward.as_mut().filter(|backward| match self.until {
            Some(_) => (backward.steps + 1) * GUIDED_SHARE <= self.forward.steps,
            None => backward.steps <= self.forward.steps,
        }) {
            if backward.step(reader)?.is_some_and(|region| self.forward.has_reached(&region)) {
                self.backward = None;
            }
        } else {
            self.forward.step(reader)?;
        }
        Ok(None)
    }

    fn spot(&self, reader: &mut TileReader, waypoint: &Waypoint) -> Result<MeshPoint, TileError> {
        let Waypoint { region: (at, _), point, polygon, .. } = *waypoint;
        Ok(MeshPoint::find(at, &reader.get(at)?, point, polygon)
            .unwrap_or_else(|| self.start.clone()))
    }

    /// The start is on an island, all of which is known.
    fn enclosed(&self, reader: &mut TileReader) -> Result<Route, TileError> {
        let (layout, mut end) = (reader.layout(), self.start.clone());
        let to_tile = |&(at, _): &Region| {
            layout.rect(at).area(layout.spacing).distance_squared(self.goal.point)
        };
        let mut regions: Vec<_> = self.forward.regions().collect();
        regions.sort_by(|a, b| to_tile(a).total_cmp(&to_tile(b)));
        for region in regions {
            if to_tile(&region) > end.metres(&layout).distance_squared(self.goal.on_map()) {
                break;
            }
            let (at, tile, goal) =
                (region.0, reader.get(region.0)?, layout.to_units(region.0, self.goal.on_map()));
            let mut least = layout.to_units(at, end.metres(&layout)).distance_squared(goal);
            for polygon in
                (0..tile.polygons.len() as u32).filter(|&polygon| tile.region(polygon) == region.1)
            {
                // The goal may be on another storey over it.
                let holds = tile.contains(
                    polygon,
                    goal.round()
                        .clamp(DVec2::NEG_ONE, DVec2::splat(f64::from(SIDE + 1)))
                        .as_ivec2(),
                );
                let (near, squared) = if holds { (goal, 0.0) } else { tile.closest(polygon, goal) };
                if squared < least {
                    (end, least) = (
                        MeshPoint {
                            at,
                            tile: tile.clone(),
                            polygon,
                            point: tile.round_into(polygon, near),
                        },
                        squared,
                    );
                }
            }
        }
        Ok(self.route(PathStatus::Unreachable, end))
    }

    fn route(&self, status: PathStatus, end: MeshPoint) -> Route {
        let waypoints = self.forward.route_to(&end.region());
        Route { status, length: waypoints.last().map_or(0.0, |last| last.cost), waypoints, end }
    }
}

fn backward(layout: Layout, end: &MeshPoint, start: &MeshPoint) -> Flood {
    Flood::new(layout, end, Compass::straight(start.metres(&layout)), Mode::Backwards)
}
