//! Whether a goal can be reached, and if not, the nearest point that can.
//!
//! Floods spread from both ends in step, so an island costs its own size, whichever end is on it.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::flood::{Flood, Waypoint};
use crate::PathStatus;
use crate::nearest::Nearest;
use crate::supply::Supply;
use crate::tile::{Region, Spot};
use crate::tiles::Halt;

/// Of the flood whose route is kept, and of the one that only looks for a way out.
const GREED: [f64; 2] = [1.25, 3.0];

pub(super) struct Route {
    pub status: PathStatus,
    pub waypoints: Vec<Waypoint>,
    /// The goal, or the point that stands in for it.
    pub end: Spot,
    /// In tiles, at the least.
    pub length: f64,
}

pub(super) struct Reachability {
    start: Spot,
    /// In metres.
    goal: DVec2,
    /// The goal, or the nearest point to it that may yet be reachable.
    end: Spot,
    status: PathStatus,
    outward: Flood,
    /// From `end`, until it meets the other.
    homeward: Option<Flood>,
    /// Regions that the start cannot reach.
    cut_off: FxHashSet<Region>,
    /// For the next `end`.
    looking: Option<Nearest>,
    /// By searches that are over.
    tiles_read: usize,
}

impl Reachability {
    pub fn new(start: Spot, end: Spot, goal: DVec2) -> Self {
        let (outward, homeward) =
            (Flood::new(&start, &end, GREED[0]), Some(Flood::new(&end, &start, GREED[1])));
        Self {
            start,
            goal,
            end,
            status: PathStatus::Found,
            outward,
            homeward,
            cut_off: Default::default(),
            looking: None,
            tiles_read: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.outward.bytes()
            + self.homeward.as_ref().map_or(0, Flood::bytes)
            + self.cut_off.capacity() * 32
    }

    fn tiles_read(&self) -> usize {
        let under_way = self.homeward.as_ref().map_or(0, Flood::tiles_read)
            + self.looking.as_ref().map_or(0, |looking| looking.tiles_read);
        self.tiles_read + self.outward.tiles_read() + under_way
    }

    /// Reads about one tile. It gives up past `most_tiles` or `most_bytes`.
    pub fn step(
        &mut self,
        supply: &mut Supply,
        most_tiles: usize,
        most_bytes: usize,
    ) -> Result<Option<Route>, Halt> {
        if self.looking.is_none() && self.outward.has_reached(&self.end.region()) {
            return Ok(Some(self.route(self.status, self.end.clone())));
        }
        if self.tiles_read() >= most_tiles || self.bytes() > most_bytes {
            let Waypoint { region: (at, _), point, polygon, .. } = self.outward.nearest();
            let end = Spot::find(at, &supply.get(at)?, point, polygon)
                .unwrap_or_else(|| self.start.clone());
            // A goal that is known to be cut off stays so, though a nearer point may exist.
            let status = if self.status == PathStatus::Found {
                PathStatus::LimitReached
            } else {
                self.status
            };
            return Ok(Some(self.route(status, end)));
        }
        if let Some(looking) = &mut self.looking {
            if looking.step(supply, |region| !self.cut_off.contains(&region))? {
                self.end = looking.best.take().unwrap_or_else(|| self.start.clone());
                self.tiles_read += looking.tiles_read;
                self.outward.aim(&self.end);
                (self.homeward, self.looking) =
                    (Some(Flood::new(&self.end, &self.start, GREED[1])), None);
            }
        } else if self.outward.is_spent() {
            return self.enclosed(supply).map(Some);
        } else if let Some(island) = self.homeward.take_if(|homeward| homeward.is_spent()) {
            self.cut_off.extend(island.regions());
            self.tiles_read += island.tiles_read();
            let reach = self.goal.distance(self.start.metres(&supply.layout()));
            (self.status, self.looking) =
                (PathStatus::Unreachable, Some(Nearest::new(&supply.layout(), self.goal, reach)));
        } else if let Some(homeward) =
            self.homeward.as_mut().filter(|homeward| homeward.steps <= self.outward.steps)
        {
            if homeward.step(supply)?.is_some_and(|region| self.outward.has_reached(&region)) {
                self.homeward = None;
            }
        } else {
            self.outward.step(supply)?;
        }
        Ok(None)
    }

    /// The start is on an island, all of which is known.
    fn enclosed(&self, supply: &mut Supply) -> Result<Route, Halt> {
        let (layout, mut end) = (supply.layout(), self.start.clone());
        let to_tile = |&(at, _): &Region| {
            layout.rect(at).area(layout.spacing).distance_squared(self.goal.into())
        };
        let mut regions: Vec<_> = self.outward.regions().collect();
        regions.sort_by(|a, b| to_tile(a).total_cmp(&to_tile(b)));
        for region in regions {
            if to_tile(&region) > end.metres(&layout).distance_squared(self.goal) {
                break;
            }
            let (at, tile, goal) =
                (region.0, supply.get(region.0)?, layout.to_units(region.0, self.goal));
            let mut least = layout.to_units(at, end.metres(&layout)).distance_squared(goal);
            for polygon in
                (0..tile.polygons.len() as u32).filter(|&polygon| tile.region(polygon) == region.1)
            {
                let (near, squared) = tile.closest(polygon, goal);
                if squared < least {
                    (end, least) = (
                        Spot { at, tile: tile.clone(), polygon, point: tile.settle(polygon, near) },
                        squared,
                    );
                }
            }
        }
        Ok(self.route(PathStatus::Unreachable, end))
    }

    fn route(&self, status: PathStatus, end: Spot) -> Route {
        let waypoints = self.outward.route_to(&end.region());
        Route { status, length: waypoints.last().map_or(0.0, |last| last.cost), waypoints, end }
    }
}
