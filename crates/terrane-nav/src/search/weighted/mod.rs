//! The cheapest path, with costs and links: A* over the edges between polygons.

mod node;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use terrane_world::structure::Link;

use self::node::{Kind, Node};
use super::Outcome;
use super::compass::Compass;
use super::forecast::Forecast;
use super::funnel::{Gate, pull};
use super::links::{Hop, landing, landing_on};
use super::path::{PathLink, PathStatus};
use crate::cache::{TileError, TileReader};
use crate::mesh::{Across, Layout, MeshPoint, NEIGHBOURS, SIDE, Tile, closest_on_segment, on_side};
use crate::query::{PolygonRef, cut_border};

const NONE: u32 = u32::MAX;
/// An edge at which the cost changes is cut into pieces of this share of the trip, within these metres.
const PIECE: f64 = 1.0 / 12.0;
const PIECE_METRES: [f64; 2] = [2.0, 16.0];
/// The pieces of other edges are this much longer.
const PLAIN_PIECE: f64 = 3.0;
/// In metres: half of a piece that is too long for its middle to stand for all of it.
const LONG_HALF: f64 = 2.0;
/// A node is expanded again if it is reached for this much less.
const REOPEN: f64 = 1.0;

struct Slot {
    at: I64Vec2,
    tile: Arc<Tile>,
    /// Of its corner, in metres.
    corner: DVec2,
    /// The number of its first polygon, among those of all slots.
    first: u32,
    neighbours: [u32; 4],
    /// The links that are entered on it, once they are known.
    exits: Option<Vec<Exit>>,
}

#[derive(Clone)]
struct Exit {
    link: Link,
    reversed: bool,
    polygon: u32,
    point: DVec2,
}

/// What a search may spend.
pub(super) struct Scope {
    pub compass: Compass,
    /// It knows no links, so there is none where one may help.
    pub forecast: Option<Forecast>,
    /// The only tiles that it reads, if any are given.
    pub corridor: Option<FxHashSet<I64Vec2>>,
    /// It looks for no path that costs this much or more.
    pub bound: f64,
    pub most_tiles: usize,
    pub most_bytes: usize,
}

impl Scope {
    #[inline]
    fn left(&self, point: DVec2) -> f64 {
        self.forecast
            .as_ref()
            .map_or_else(|| self.compass.left(point), |own| own.left(point).max(0.0))
    }
}

pub(super) struct Weighted {
    /// Whether that of its scope is ready.
    has_forecast: bool,
    layout: Layout,
    scope: Scope,
    /// In metres.
    piece: f64,
    goal: (PolygonRef, DVec2),
    slots: Vec<Slot>,
    numbers: FxHashMap<I64Vec2, u32>,
    tile_bytes: usize,
    nodes: Vec<Node>,
    /// By the numbers of the polygons on either side, and where the piece is.
    gates: FxHashMap<[u32; 3], u32>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
    edges: Vec<([IVec2; 2], PolygonRef)>,
}

impl Weighted {
    pub fn new(layout: Layout, start: &MeshPoint, goal: &MeshPoint, scope: Scope) -> Self {
        let [from, to] = [start, goal].map(|spot| spot.metres(&layout));
        let mut search = Self {
            has_forecast: false,
            layout,
            scope,
            piece: (from.distance(to) * PIECE).clamp(PIECE_METRES[0], PIECE_METRES[1]),
            goal: (PolygonRef { slot: NONE, polygon: NONE }, to),
            slots: Vec::new(),
            numbers: FxHashMap::default(),
            tile_bytes: 0,
            nodes: Vec::with_capacity(1024),
            gates: FxHashMap::with_capacity_and_hasher(1024, Default::default()),
            open: BinaryHeap::with_capacity(256),
            edges: Vec::new(),
        };
        if let Some(place) = search.enter(start) {
            search.add(Node::at(Kind::Landing, place, NONE, from, 0.0), from);
        }
        search.goal.0 = search.enter(goal).unwrap_or(search.goal.0);
        search
    }

    pub fn bytes(&self) -> usize {
        self.scope.forecast.as_ref().map_or(0, Forecast::bytes)
            + self.tile_bytes
            + self.nodes.capacity() * (size_of::<Node>() + 40)
    }

    fn hold(&mut self, at: I64Vec2, tile: Arc<Tile>) -> u32 {
        let first =
            self.slots.last().map_or(0, |last| last.first + last.tile.polygons.len() as u32);
        self.tile_bytes += tile.bytes();
        self.numbers.insert(at, self.slots.len() as u32);
        let corner = self.layout.to_metres(at, IVec2::ZERO);
        self.slots.push(Slot { at, tile, corner, first, neighbours: [NONE; 4], exits: None });
        self.slots.len() as u32 - 1
    }

    /// `None` if its ground has changed.
    fn enter(&mut self, spot: &MeshPoint) -> Option<PolygonRef> {
        let slot = self
            .numbers
            .get(&spot.at)
            .copied()
            .unwrap_or_else(|| self.hold(spot.at, Arc::clone(&spot.tile)));
        Some(PolygonRef { slot, polygon: spot.on(&self.slots[slot as usize].tile)?.polygon })
    }

    /// Opens a new node, from which the way goes on at `onward`.
    fn add(&mut self, node: Node, onward: DVec2) {
        let left = if node.kind == Kind::Goal || node.parent == NONE {
            0.0
        } else {
            self.scope.left(onward)
        };
        self.open.push(Reverse(((node.cost + left).to_bits(), self.nodes.len() as u32)));
        self.nodes.push(node);
    }

    /// Expands up to `steps` nodes. If there is no way within its scope, the path is the part that it found.
    pub fn run(
        &mut self,
        reader: &mut TileReader,
        steps: usize,
    ) -> Result<Option<Outcome>, TileError> {
        if let Some(forecast) = self.scope.forecast.as_mut().filter(|_| !self.has_forecast) {
            self.has_forecast = forecast.step(reader)?;
            return Ok(None);
        }
        let is_spent =
            self.bytes() > self.scope.most_bytes || self.slots.len() > self.scope.most_tiles;
        for _ in 0..steps {
            let next = self
                .open
                .peek()
                .filter(|own| !is_spent && f64::from_bits(own.0.0) < self.scope.bound);
            let Some(&Reverse((_, number))) = next else { return Ok(Some(self.give_up())) };
            let node = self.nodes[number as usize];
            match node.kind {
                _ if node.is_done => _ = self.open.pop(),
                Kind::Goal => return Ok(Some(self.trace_back(number, PathStatus::Found))),
                Kind::Link(exit) => self.cross(reader, number, exit)?,
                Kind::Landing | Kind::Gate => self.expand(reader, number, &node)?,
            }
        }
        Ok(None)
    }

    fn exit(&self, place: PolygonRef, number: u32) -> &Exit {
        &self.slots[place.slot as usize].exits.as_deref().unwrap_or_default()[number as usize]
    }

    /// The far end is looked for only now, since its tile may be far away.
    fn cross(&mut self, reader: &mut TileReader, number: u32, exit: u32) -> Result<(), TileError> {
        let Node { place, cost, .. } = self.nodes[number as usize];
        let Exit { link, reversed, .. } = self.exit(place, exit);
        let far = landing(reader, Hop { link, reversed: *reversed }.ends()[1])?;
        self.open.pop();
        // Dearer ways to the same exit may still be open.
        let is_first = self.gates.insert([NONE, place.slot, exit], number).is_none();
        if let Some((place, spot)) =
            far.filter(|_| is_first).and_then(|spot| Some((self.enter(&spot)?, spot)))
        {
            let point = spot.metres(&self.layout);
            self.add(Node::at(Kind::Landing, place, number, point, cost), point);
        }
        Ok(())
    }

    /// Lists the edges that lead out of a polygon, and finds the exits of its tile.
    fn read(&mut self, reader: &mut TileReader, place: PolygonRef) -> Result<(), TileError> {
        let (slot, has_links) =
            (place.slot as usize, !self.slots[place.slot as usize].tile.links.is_empty());
        if has_links && self.slots[slot].exits.is_none() {
            let (at, tile, mut exits) =
                (self.slots[slot].at, Arc::clone(&self.slots[slot].tile), Vec::new());
            for hop in Hop::all(&tile.links) {
                if let Some(spot) =
                    landing_on(reader, at, hop.ends()[0])?.and_then(|spot| spot.on(&tile))
                {
                    let (link, point) = (hop.link.clone(), spot.metres(&self.layout));
                    exits.push(Exit { link, reversed: hop.reversed, polygon: spot.polygon, point });
                }
            }
            self.slots[slot].exits = Some(exits);
        }
        while let Err(side) = self.list_edges(place, has_links || place.slot == self.goal.0.slot) {
            let at = self.slots[slot].at + NEIGHBOURS[side];
            self.slots[slot].neighbours[side] = match self.numbers.get(&at) {
                Some(&known) => known,
                None if self.scope.corridor.as_ref().is_some_and(|own| !own.contains(&at)) => {
                    self.hold(at, Arc::default())
                }
                None => self.hold(at, reader.get(at)?),
            };
        }
        Ok(())
    }

    /// Fails with a side whose neighbour is not known yet.
    #[inline]
    fn list_edges(&mut self, place: PolygonRef, enters_dead_ends: bool) -> Result<(), usize> {
        let Slot { tile, neighbours, .. } = &self.slots[place.slot as usize];
        let corners = tile.ring(place.polygon);
        self.edges.clear();
        for (number, corner) in corners.iter().enumerate() {
            let ends = [corner.point, corners.get(number + 1).unwrap_or(&corners[0]).point];
            match corner.across {
                Across::Wall => {}
                Across::DeadEnd(polygon)
                    if !enters_dead_ends && tile.cost(polygon) >= tile.cost(place.polygon) => {}
                Across::Polygon(polygon) | Across::DeadEnd(polygon) => {
                    self.edges.push((ends, PolygonRef { polygon, ..place }))
                }
                Across::Border(side) => {
                    let (side, mut before) = (usize::from(side), None);
                    let (slot, edges) = (neighbours[side], &mut self.edges);
                    let beyond = &self.slots.get(slot as usize).ok_or(side)?.tile;
                    let mut piece = |along, polygon: Option<u32>| {
                        let (point, next) = (
                            on_side(side, along),
                            polygon.map(|polygon| PolygonRef { slot, polygon }),
                        );
                        edges.extend(before.map(|(start, place)| ([start, point], place)));
                        before = next.map(|next| (point, next));
                    };
                    cut_border([tile, beyond], place.polygon, side, ends, &mut piece);
                    piece(ends[1][side % 2], None);
                }
            }
        }
        Ok(())
    }

    /// Changes nothing that matters unless it succeeds.
    fn expand(
        &mut self,
        reader: &mut TileReader,
        number: u32,
        node: &Node,
    ) -> Result<(), TileError> {
        let place = node.place;
        self.read(reader, place)?;
        self.open.pop();
        self.nodes[number as usize].is_done = true;
        let Slot { tile, corner, first, exits, .. } = &self.slots[place.slot as usize];
        let (rate, corner, own) = (tile.cost(place.polygon), *corner, first + place.polygon);
        let exits =
            (0..).zip(exits.iter().flatten()).filter(|(_, exit)| exit.polygon == place.polygon);
        for (entered, onward) in
            Vec::from_iter(exits.map(|(at, Exit { link, reversed, point, .. })| {
                let cost = node.towards(*point, rate).1 + link.price();
                (
                    Node::at(Kind::Link(at), place, number, *point, cost),
                    Hop { link, reversed: *reversed }.on_map()[1],
                )
            }))
        {
            self.add(entered, onward);
        }
        if place == self.goal.0 {
            let cost = node.towards(self.goal.1, rate).1;
            self.add(Node::at(Kind::Goal, place, number, self.goal.1, cost), self.goal.1);
        }
        let unit = self.layout.units_per_metre().recip();
        let behind = self
            .nodes
            .get(node.parent as usize)
            .filter(|_| node.kind == Kind::Gate)
            .map(|own| own.place);
        for at in 0..self.edges.len() {
            let (units, next) = self.edges[at];
            let beyond = &self.slots[next.slot as usize];
            let (next_rate, other) = (beyond.tile.cost(next.polygon), beyond.first + next.polygon);
            // Going back pays only after a stretch on cheaper ground.
            if Some(next) == behind && next_rate <= rate {
                continue;
            }
            let ends = units.map(|end| corner + end.as_dvec2() * unit);
            let longest = self.piece * if next_rate == rate { PLAIN_PIECE } else { 1.0 };
            let squared = ends[0].distance_squared(ends[1]);
            let pieces = if squared <= longest * longest {
                1
            } else {
                (squared.sqrt() / longest) as u32 + 1
            };
            // Both sides must name a piece alike, and a border has other coordinates in each.
            let middle = (units[0] + units[1]) & (2 * SIDE - 1);
            let mark =
                (middle.x as u32).wrapping_mul(0x9E37_79B1).wrapping_add((middle.y as u32) << 8);
            let half = (ends[1] - ends[0]) / f64::from(2 * pieces);
            for piece in 0..pieces {
                let key = [
                    own.min(other),
                    own.max(other),
                    mark.wrapping_add(if own < other { piece } else { pieces - 1 - piece }),
                ];
                let point = ends[0] + half * f64::from(2 * piece + 1);
                let (funnel, cost) = node.towards(point, rate);
                let found = self.gates.entry(key).or_insert(self.nodes.len() as u32);
                match self.nodes.get(*found as usize) {
                    Some(known)
                        if known.cost <= cost + if known.is_done { REOPEN } else { 1e-9 } =>
                    {
                        continue;
                    }
                    // It stays as it is, for the nodes that came from it.
                    Some(known) if known.is_done => *found = self.nodes.len() as u32,
                    _ => {}
                }
                let mut estimate = cost + self.scope.left(point);
                if half.length_squared() > LONG_HALF * LONG_HALF {
                    // The best path may cross far from the middle, and must not wait for a worse one.
                    let near = closest_on_segment(point - half, point + half, funnel.apex);
                    estimate = estimate.min(
                        funnel.cost + rate * near.distance(funnel.apex) + self.scope.left(near),
                    );
                }
                let mut reached = Node { ends, ..Node::at(Kind::Gate, next, number, point, cost) };
                if next_rate == rate {
                    reached.funnel = funnel.through(ends);
                }
                self.open.push(Reverse((estimate.to_bits(), *found)));
                match self.nodes.get_mut(*found as usize) {
                    Some(known) => *known = reached,
                    None => self.nodes.push(reached),
                }
            }
        }
        Ok(())
    }

    fn give_up(&self) -> Outcome {
        let left = |&at: &usize| self.nodes[at].point.distance_squared(self.goal.1);
        let done = (0..self.nodes.len()).filter(|&at| self.nodes[at].is_done);
        let nearest = done.min_by(|a, b| left(a).total_cmp(&left(b)));
        nearest.map_or(Outcome::empty(PathStatus::LimitReached), |at| {
            self.trace_back(at as u32, PathStatus::LimitReached)
        })
    }

    fn trace_back(&self, last: u32, status: PathStatus) -> Outcome {
        let nodes = std::iter::successors(self.nodes.get(last as usize), |node| {
            self.nodes.get(node.parent as usize)
        });
        let (mut nodes, mut outcome) = (Vec::from_iter(nodes), Outcome::empty(status));
        nodes.reverse();
        for walk in nodes.split_inclusive(|node| matches!(node.kind, Kind::Link(_))) {
            let slot = |node: &Node| &self.slots[node.place.slot as usize];
            let gate = |node: &&Node| Gate {
                ends: node.ends,
                crossing: node.point,
                cost: slot(node).tile.cost(node.place.polygon),
            };
            let (mut gates, mut before) =
                (Vec::from_iter(walk.iter().map(gate)), None::<(DVec2, usize)>);
            for (point, at) in pull(&mut gates) {
                outcome.cost +=
                    before.map_or(0.0, |(from, at)| gates[at].cost * from.distance(point));
                let is_repeated =
                    before.is_some_and(|(from, _)| from == point) && at + 1 < walk.len();
                if !is_repeated {
                    let Slot { tile, corner, .. } = slot(walk[at]);
                    outcome.push(
                        point,
                        tile.height(
                            walk[at].place.polygon,
                            (point - corner) * self.layout.units_per_metre(),
                        ),
                    );
                }
                before = Some((point, at));
            }
            if let Some(&&Node { kind: Kind::Link(exit), place, .. }) = walk.last() {
                let Exit { link, reversed, .. } = self.exit(place, exit).clone();
                outcome.cost += link.price();
                outcome.links.push(PathLink { corner: outcome.corners.len() - 1, link, reversed });
            }
        }
        outcome
    }
}
