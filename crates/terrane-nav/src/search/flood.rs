//! A best-first flood over the regions of tiles. It finds a rough route, or that there is none, and
//! holds no tile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::layout::{NEIGHBOURS, SIDE, on_side};
use crate::reach::{Crossing, crossings};
use crate::supply::Supply;
use crate::tile::{Region, Spot};
use crate::tiles::Halt;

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
    /// The weight of the distance to go. Above 1 it reads far fewer tiles, for a longer route.
    greed: f64,
    waypoints: Vec<Waypoint>,
    numbers: FxHashMap<Region, u32>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
    tiles: FxHashSet<I64Vec2>,
    pub steps: usize,
    ways: Vec<Crossing>,
}

impl Flood {
    pub fn new(start: &Spot, target: &Spot, greed: f64) -> Self {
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
            greed,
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
    pub fn aim(&mut self, target: &Spot) {
        self.target = self.position(target.at, target.point);
        let open = (0..).zip(&self.waypoints).filter(|(_, waypoint)| !waypoint.is_done);
        self.open =
            open.map(|(number, waypoint)| Reverse((self.estimate(waypoint), number))).collect();
    }

    fn position(&self, at: I64Vec2, point: IVec2) -> DVec2 {
        (at - self.waypoints[0].region.0).as_dvec2() + point.as_dvec2() / f64::from(SIDE)
    }

    /// In tiles, as the crow flies.
    pub fn left_from(&self, waypoint: &Waypoint) -> f64 {
        self.position(waypoint.region.0, waypoint.point).distance(self.target)
    }

    fn estimate(&self, waypoint: &Waypoint) -> u64 {
        (waypoint.cost + self.greed * self.left_from(waypoint)).to_bits()
    }

    pub fn has_reached(&self, region: &Region) -> bool {
        self.numbers.contains_key(region)
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> {
        self.waypoints.iter().map(|waypoint| waypoint.region)
    }

    /// Whether it has reached all that it ever can.
    pub fn is_spent(&self) -> bool {
        self.open.is_empty()
    }

    pub fn tiles_read(&self) -> usize {
        self.tiles.len()
    }

    pub fn bytes(&self) -> usize {
        self.waypoints.capacity() * (size_of::<Waypoint>() + 80)
    }

    /// Spreads from one region, and gives that.
    pub fn step(&mut self, supply: &mut Supply) -> Result<Option<Region>, Halt> {
        let Some(&Reverse((_, parent))) = self.open.peek() else { return Ok(None) };
        let from = self.waypoints[parent as usize];
        crossings(supply, from.region, |_| true, &mut self.ways)?;
        self.waypoints[parent as usize].is_done = true;
        let (at, here) = (from.region.0, self.position(from.region.0, from.point));
        for number in 0..self.ways.len() {
            let Crossing { side, gate, region } = self.ways[number];
            // Cross where a straight line to the target would, or as near to that as the gate allows.
            let (along, across, border) =
                (side % 2, 1 - side % 2, self.position(at, on_side(side, 0)));
            let [before, after] =
                [here, self.target].map(|point| (point[across] - border[across]).abs());
            let wanted = here[along]
                + (self.target[along] - here[along]) * before / (before + after).max(1e-9)
                - border[along];
            let inset = ((gate.span[1] - gate.span[0]) / 8).min(SIDE / 64);
            let crossing = ((wanted * f64::from(SIDE)) as i32)
                .clamp(gate.span[0] + inset, gate.span[1] - inset);
            let point = on_side((side + 2) % 4, crossing);
            let cost = from.cost + here.distance(self.position(at + NEIGHBOURS[side], point));
            self.reach(Waypoint {
                region,
                point,
                polygon: gate.polygon,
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
            if self.left_from(next) < self.left_from(&best) { *next } else { best }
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
