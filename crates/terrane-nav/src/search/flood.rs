//! A best-first flood over the regions of tiles. It finds a rough route, or that there is none, and
//! holds no tile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{TileError, TileReader};
use crate::mesh::{MeshPoint, NEIGHBOURS, Region, SIDE, on_side};
use crate::query::{Crossing, crossings};

/// Where a route enters a region.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub region: Region,
    pub point: IVec2,
    pub polygon: u32,
    /// From the start, in tiles.
    pub cost: f64,
    parent: u32,
    is_done: bool,
}

pub(super) struct Flood {
    /// In tiles from the first waypoint's.
    target: DVec2,
    /// The heuristic's weight. Above 1 it reads far fewer tiles, for a longer route.
    weight: f64,
    waypoints: Vec<Waypoint>,
    numbers: FxHashMap<Region, u32>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
    tiles: FxHashSet<I64Vec2>,
    pub steps: usize,
    ways: Vec<Crossing>,
}

impl Flood {
    pub fn new(start: &MeshPoint, target: &MeshPoint, weight: f64) -> Self {
        let first = Waypoint {
            region: start.region(),
            point: start.point,
            polygon: start.polygon,
            cost: 0.0,
            parent: 0,
            is_done: false,
        };
        let mut flood = Self {
            target: DVec2::ZERO,
            weight,
            waypoints: vec![first],
            numbers: FxHashMap::from_iter([(start.region(), 0)]),
            open: BinaryHeap::new(),
            tiles: Default::default(),
            steps: 0,
            ways: Vec::new(),
        };
        flood.aim(target);
        flood
    }

    /// Heads for another target, keeping what it has found.
    pub fn aim(&mut self, target: &MeshPoint) {
        self.target = self.position(target.at, target.point);
        let open = (0..).zip(&self.waypoints).filter(|(_, waypoint)| !waypoint.is_done);
        self.open =
            open.map(|(number, waypoint)| Reverse((self.estimate(waypoint), number))).collect();
    }

    fn position(&self, at: I64Vec2, point: IVec2) -> DVec2 {
        (at - self.waypoints[0].region.0).as_dvec2() + point.as_dvec2() / f64::from(SIDE)
    }

    /// In tiles, in a straight line.
    pub fn distance_left(&self, waypoint: &Waypoint) -> f64 {
        self.position(waypoint.region.0, waypoint.point).distance(self.target)
    }

    fn estimate(&self, waypoint: &Waypoint) -> u64 {
        (waypoint.cost + self.weight * self.distance_left(waypoint)).to_bits()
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

    pub fn tiles_read(&self) -> usize {
        self.tiles.len()
    }

    pub fn bytes(&self) -> usize {
        self.waypoints.capacity() * (size_of::<Waypoint>() + 80)
    }

    /// Spreads from one region, and gives that.
    pub fn step(&mut self, reader: &mut TileReader) -> Result<Option<Region>, TileError> {
        let Some(&Reverse((_, parent))) = self.open.peek() else { return Ok(None) };
        let from = self.waypoints[parent as usize];
        crossings(reader, from.region, |_| true, &mut self.ways)?;
        self.waypoints[parent as usize].is_done = true;
        let (at, here) = (from.region.0, self.position(from.region.0, from.point));
        for number in 0..self.ways.len() {
            let Crossing { side, portal, region } = self.ways[number];
            // Cross where a straight line to the target would, or as near to that as the portal
            // allows.
            let (along, across, border) =
                (side % 2, 1 - side % 2, self.position(at, on_side(side, 0)));
            let [before, after] =
                [here, self.target].map(|point| (point[across] - border[across]).abs());
            let wanted = here[along]
                + (self.target[along] - here[along]) * before / (before + after).max(1e-9)
                - border[along];
            let inset = ((portal.span[1] - portal.span[0]) / 8).min(SIDE / 64);
            let crossing = ((wanted * f64::from(SIDE)) as i32)
                .clamp(portal.span[0] + inset, portal.span[1] - inset);
            let point = on_side((side + 2) % 4, crossing);
            let cost = from.cost + here.distance(self.position(at + NEIGHBOURS[side], point));
            self.reach(Waypoint {
                region,
                point,
                polygon: portal.polygon,
                cost,
                parent,
                is_done: false,
            });
        }
        while self
            .open
            .peek()
            .is_some_and(|&Reverse((_, number))| self.waypoints[number as usize].is_done)
        {
            self.open.pop();
        }
        self.tiles.insert(at);
        self.steps += 1;
        Ok(Some(from.region))
    }

    fn reach(&mut self, waypoint: Waypoint) {
        let (estimate, fresh) = (self.estimate(&waypoint), self.waypoints.len() as u32);
        let number = match self.numbers.entry(waypoint.region) {
            Entry::Vacant(new) => *new.insert(fresh),
            Entry::Occupied(known) => *known.get(),
        };
        match self.waypoints.get(number as usize) {
            None => self.waypoints.push(waypoint),
            Some(known) if known.is_done || self.estimate(known) <= estimate => return,
            Some(_) => self.waypoints[number as usize] = waypoint,
        }
        self.open.push(Reverse((estimate, number)));
    }

    /// The region that it has reached nearest to the target.
    pub fn nearest(&self) -> Waypoint {
        let nearer = |best: Waypoint, next: &Waypoint| {
            if self.distance_left(next) < self.distance_left(&best) { *next } else { best }
        };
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
