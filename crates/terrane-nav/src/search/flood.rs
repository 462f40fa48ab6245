//! A best-first flood over the regions of tiles. It finds a rough route, or that there is none, and
//! holds no tile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::compass::Compass;
use super::links::{Hop, landing, landing_on};
use crate::cache::{TileError, TileReader};
use crate::mesh::{Layout, MeshPoint, Region, SIDE, on_side};
use crate::query::{BorderCrossing, crossings};

/// Where a route enters a region.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub region: Region,
    pub point: IVec2,
    pub polygon: u32,
    /// From the start, in tiles.
    pub cost: f64,
    /// Whether it is the end of a link.
    pub is_linked: bool,
    /// By the compass, in metres.
    pub left: f64,
    parent: u32,
    /// Whether it has been spread from towards the target, and on the other sides too.
    has_advanced: bool,
    is_done: bool,
}

/// How a flood spreads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Forwards,
    /// Along a rough route. It reads the tiles beside that only when it is held up.
    Guided,
    /// From the goal, against the direction of links.
    Backwards,
}

pub(super) struct Flood {
    layout: Layout,
    mode: Mode,
    compass: Compass,
    waypoints: Vec<Waypoint>,
    numbers: FxHashMap<Region, u32>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
    tiles: FxHashSet<I64Vec2>,
    pub steps: usize,
    ways: Vec<BorderCrossing>,
}

impl Flood {
    pub fn new(layout: Layout, start: &MeshPoint, compass: Compass, mode: Mode) -> Self {
        let mut flood = Self {
            layout,
            mode,
            compass,
            waypoints: Vec::new(),
            numbers: Default::default(),
            open: BinaryHeap::new(),
            tiles: Default::default(),
            steps: 0,
            ways: Vec::new(),
        };
        flood.reach(start.region(), (start.point, start.polygon), (0, 0.0), false);
        flood
    }

    /// Heads for another target, keeping what it has found.
    pub fn aim(&mut self, target: DVec2) {
        self.compass.goal = target;
        for at in 0..self.waypoints.len() {
            self.waypoints[at].left = self.compass.left(self.position(&self.waypoints[at]));
        }
        let open = (0..).zip(&self.waypoints).filter(|(_, waypoint)| !waypoint.is_done);
        self.open =
            open.map(|(number, waypoint)| Reverse((self.estimate(waypoint), number))).collect();
    }

    pub fn position(&self, waypoint: &Waypoint) -> DVec2 {
        self.layout.to_metres(waypoint.region.0, waypoint.point)
    }

    /// The heuristic has a weight above 1, so it reads far fewer tiles, for a longer route.
    fn estimate(&self, waypoint: &Waypoint) -> u64 {
        let (weight, delay) = match self.mode {
            Mode::Forwards => (1.25, 0.0),
            Mode::Guided => (2.0, if waypoint.has_advanced { 2.0 } else { 0.0 }),
            Mode::Backwards => (3.0, 0.0),
        };
        (waypoint.cost + weight * waypoint.left / self.layout.metres() + delay).to_bits()
    }

    pub fn has_reached(&self, region: &Region) -> bool {
        self.numbers.contains_key(region)
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> {
        self.waypoints.iter().map(|waypoint| waypoint.region)
    }

    /// Whether it has reached all that it ever can.
    pub fn is_exhausted(&self) -> bool {
        self.open.is_empty()
    }

    /// The one that it would spread from next.
    pub fn front(&self) -> Option<&Waypoint> {
        self.open.peek().map(|&Reverse((_, number))| &self.waypoints[number as usize])
    }

    pub fn tiles_read(&self) -> usize {
        self.tiles.len()
    }

    pub fn bytes(&self) -> usize {
        self.waypoints.capacity() * (size_of::<Waypoint>() + 80)
    }

    /// Spreads from one region, and gives that.
    pub fn step(&mut self, reader: &mut TileReader) -> Result<Option<Region>, TileError> {
        let Some(&Reverse((_, parent))) = self.open.peek() else { return Ok(None) };
        let (from, metres) = (self.waypoints[parent as usize], self.layout.metres());
        let (at, here) = (from.region.0, self.position(&from));
        let (target, is_first) =
            (self.compass.bearing(here).0, self.mode == Mode::Guided && !from.has_advanced);
        let left_from =
            |tile| self.compass.left(self.layout.to_metres(tile, IVec2::splat(SIDE / 2)));
        let least = is_first.then(|| left_from(at) - metres / 4.0);
        crossings(
            reader,
            from.region,
            |next| least.is_none_or(|least| left_from(next) < least),
            &mut self.ways,
        )?;
        let landings = self.landings(reader, from.region)?;
        self.open.pop();
        self.waypoints[parent as usize] =
            Waypoint { has_advanced: true, is_done: !is_first, ..from };
        if is_first {
            self.open.push(Reverse((self.estimate(&self.waypoints[parent as usize]), parent)));
        }
        for number in 0..self.ways.len() {
            let BorderCrossing { side, portal, region } = self.ways[number];
            // Cross where a straight line to the target would, or as near to that as the portal
            // allows.
            let (along, across, border) =
                (side % 2, 1 - side % 2, self.layout.to_metres(at, on_side(side, 0)));
            let [before, after] =
                [here, target].map(|point| (point[across] - border[across]).abs());
            let wanted = here[along]
                + (target[along] - here[along]) * before / (before + after).max(1e-9)
                - border[along];
            let inset = ((portal.span[1] - portal.span[0]) / 8).min(SIDE / 64);
            let crossing = ((wanted / metres * f64::from(SIDE)) as i32)
                .clamp(portal.span[0] + inset, portal.span[1] - inset);
            let point = on_side((side + 2) % 4, crossing);
            let cost = from.cost + here.distance(self.layout.to_metres(region.0, point)) / metres;
            self.reach(region, (point, portal.polygon), (parent, cost), false);
        }
        for (entry, price, spot) in landings {
            let cost = from.cost + (here.distance(entry) + price) / metres;
            self.reach(spot.region(), (spot.point, spot.polygon), (parent, cost), true);
        }
        // An entry is out of date if its waypoint has since been improved, or spread from.
        while self.open.peek().is_some_and(|&Reverse((estimate, number))| {
            let waypoint = &self.waypoints[number as usize];
            waypoint.is_done || estimate != self.estimate(waypoint)
        }) {
            self.open.pop();
        }
        self.tiles.insert(at);
        self.steps += 1;
        Ok(Some(from.region))
    }

    /// For each link out of a region: where it is entered, its price, and where it lands.
    fn landings(
        &self,
        reader: &mut TileReader,
        region: Region,
    ) -> Result<Vec<(DVec2, f64, MeshPoint)>, TileError> {
        let (tile, near, mut all) =
            (reader.get(region.0)?, usize::from(self.mode == Mode::Backwards), Vec::new());
        for hop in Hop::all(&tile.links) {
            if landing_on(reader, region.0, hop.ends()[near])?
                .is_some_and(|spot| spot.region() == region)
            {
                all.extend(
                    landing(reader, hop.ends()[1 - near])?
                        .map(|spot| (hop.on_map()[near], hop.link.price(), spot)),
                );
            }
        }
        Ok(all)
    }

    fn reach(
        &mut self,
        region: Region,
        (point, polygon): (IVec2, u32),
        (parent, cost): (u32, f64),
        is_linked: bool,
    ) {
        let number = *self.numbers.entry(region).or_insert(self.waypoints.len() as u32);
        if self.waypoints.get(number as usize).is_some_and(|known| known.has_advanced) {
            return;
        }
        let left = self.compass.left(self.layout.to_metres(region.0, point));
        let waypoint = Waypoint {
            region,
            point,
            polygon,
            cost,
            is_linked,
            left,
            parent,
            has_advanced: false,
            is_done: false,
        };
        let estimate = self.estimate(&waypoint);
        match self.waypoints.get(number as usize) {
            None => self.waypoints.push(waypoint),
            Some(known) if self.estimate(known) <= estimate => return,
            Some(_) => self.waypoints[number as usize] = waypoint,
        }
        self.open.push(Reverse((estimate, number)));
    }

    /// The region that it has reached nearest to the target.
    pub fn nearest(&self) -> Waypoint {
        let left = |waypoint: &Waypoint| self.position(waypoint).distance(self.compass.goal);
        let nearer =
            |best: Waypoint, next: &Waypoint| if left(next) < left(&best) { *next } else { best };
        self.waypoints.iter().fold(self.waypoints[0], nearer)
    }

    /// From the start to where it enters a region that it has reached.
    pub fn route_to(&self, region: &Region) -> Vec<Waypoint> {
        let numbers = std::iter::successors(self.numbers.get(region).copied(), |&number| {
            (number > 0).then(|| self.waypoints[number as usize].parent)
        });
        let mut route: Vec<_> = numbers.map(|number| self.waypoints[number as usize]).collect();
        route.reverse();
        route
    }
}
