//! The shortest any-angle path between two points: Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A node is a cone of sight from a root into a polygon. Its two rays pass through corners of the
//! mesh and are kept as integer directions, so every decision is exact; only costs are rounded.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use crate::cache::{TileError, TileReader};
use crate::mesh::{MeshPoint, around, cross, distance, is_on_segment, side};
use crate::query::{Edge, PolygonRef, View};

/// In units. Ways to a corner that differ by less count as equal.
const TIE: f64 = 1e-4;

/// The start, or a corner at which a path turns.
#[derive(Clone, Copy)]
struct Root {
    point: IVec2,
    /// From the start, in units.
    cost: f64,
    parent: u32,
    place: PolygonRef,
    /// Whether a shorter way to its point has been found.
    is_dominated: bool,
}

#[derive(Clone, Copy)]
struct Node {
    root: u32,
    place: PolygonRef,
    /// The ends of the edge that it enters by, right then left as seen from the root.
    entry: [IVec2; 2],
    /// The right ray and the left. Both are zero if the root is an end of the edge, and sees all.
    rays: [IVec2; 2],
}

/// A root, or a corner that becomes one when something is first seen from it.
enum Viewpoint {
    Root(u32),
    Corner { point: IVec2, parent: u32 },
    Dominated,
}

/// A corner at which a path turns for the last time.
type LastTurn = Option<(PolygonRef, IVec2)>;

pub(super) enum Progress {
    Searching,
    /// From the start to the goal.
    Found(Vec<MeshPoint>),
    NoWay,
}

pub(super) struct Polyanya {
    view: View,
    goal: IVec2,
    /// The polygons that hold the goal.
    goal_places: Vec<PolygonRef>,
    roots: Vec<Root>,
    /// By point and storey.
    best_roots: FxHashMap<(IVec2, u32), u32>,
    /// The bits of an estimate, and its place in `nodes`.
    open: BinaryHeap<Reverse<(u64, u32)>>,
    nodes: Vec<Node>,
    free_nodes: Vec<u32>,
    /// To expand before any that is open.
    current: Option<Node>,
    successors: Vec<Node>,
    ring: Vec<Edge>,
    /// The shortest whole path so far: its length, its last root, and a corner after that.
    best: Option<(f64, u32, LastTurn)>,
}

impl Polyanya {
    /// `None` if the goal is too far off for one view.
    pub fn new(
        reader: &mut TileReader,
        start: &MeshPoint,
        goal: &MeshPoint,
    ) -> Result<Option<Self>, TileError> {
        let mut view = View::default();
        let place = view.start_at(start);
        let Some((goal_place, goal)) = view.enter(goal) else { return Ok(None) };
        let (start_places, goal_places) =
            (view.fan(reader, place, start.point)?, view.fan(reader, goal_place, goal)?);
        let mut search = Self {
            view,
            goal,
            goal_places,
            roots: vec![Root {
                point: start.point,
                cost: 0.0,
                parent: 0,
                place,
                is_dominated: false,
            }],
            best_roots: FxHashMap::from_iter([(
                (start.point, start.tile.storey(start.polygon, start.point)),
                0,
            )]),
            open: BinaryHeap::new(),
            nodes: Vec::new(),
            free_nodes: Vec::new(),
            current: None,
            successors: Vec::new(),
            ring: Vec::new(),
            best: None,
        };
        let mut ring = Vec::new();
        for place in start_places {
            search.view.ring(reader, place, &mut ring)?;
            if search.goal_places.contains(&place) {
                search.reach_goal(0, None);
            }
            for (edge, after) in around(&ring)
                .filter(|(edge, after)| !is_on_segment(edge.start, after.start, start.point))
            {
                search.add_successor(&mut Viewpoint::Root(0), place, edge, after.start, [None; 2]);
            }
        }
        search.open_successors();
        Ok(Some(search))
    }

    pub fn bytes(&self) -> usize {
        let (nodes, roots) = (self.nodes.capacity(), self.roots.capacity());
        self.view.bytes + nodes * (size_of::<Node>() + 20) + roots * (size_of::<Root>() + 16)
    }

    /// Expands up to `steps` nodes.
    pub fn run(&mut self, reader: &mut TileReader, steps: usize) -> Result<Progress, TileError> {
        for _ in 0..steps {
            self.current = self.current.or_else(|| self.pop_open());
            let Some(node) = self.current else {
                return Ok(self.best.map_or(Progress::NoWay, |(_, root, via)| {
                    Progress::Found(self.trace_back(root, via))
                }));
            };
            let mut ring = std::mem::take(&mut self.ring);
            let expanded = self.expand(reader, node, &mut ring);
            self.ring = ring;
            expanded?;
            // A corridor is followed without the heap, but never into another tile, which may be
            // unbuilt.
            let is_corridor =
                matches!(self.successors[..], [only] if only.place.slot == node.place.slot);
            self.current = if is_corridor { self.successors.pop() } else { None };
            self.open_successors();
        }
        Ok(Progress::Searching)
    }

    fn pop_open(&mut self) -> Option<Node> {
        loop {
            let Reverse((estimate, number)) = self.open.pop()?;
            if self.best.is_some_and(|(length, ..)| f64::from_bits(estimate) >= length - TIE) {
                self.open.clear();
                return None;
            }
            self.free_nodes.push(number);
            let node = self.nodes[number as usize];
            if !self.roots[node.root as usize].is_dominated {
                return Some(node);
            }
        }
    }

    /// Changes nothing unless it succeeds.
    fn expand(
        &mut self,
        reader: &mut TileReader,
        node: Node,
        ring: &mut Vec<Edge>,
    ) -> Result<(), TileError> {
        let Node { root, place, entry, rays: [right, left] } = node;
        self.view.ring(reader, place, ring)?;
        let (count, from) = (ring.len(), self.roots[root as usize].point);
        let Some(first) = ring.iter().position(|edge| edge.start == entry[0]) else {
            return Ok(());
        };
        // From the right end of the entry round to its left end.
        let corner = |number: usize| {
            ring[if first + number < count { first + number } else { first + number - count }]
        };
        let holds_goal = self.goal_places.contains(&place);
        if right == IVec2::ZERO {
            if holds_goal {
                self.reach_goal(root, None);
            }
            for end in 1..count {
                self.add_successor(
                    &mut Viewpoint::Root(root),
                    place,
                    corner(end - 1),
                    corner(end).start,
                    [None; 2],
                );
            }
            return Ok(());
        }
        // How far a point is to the left of each ray.
        let sides = |point: IVec2| [cross(right, point - from), cross(left, point - from)];
        let grazes = [sides(entry[0])[0] == 0, sides(entry[1])[1] == 0];
        let turns = [
            grazes[0]
                && sides(corner(1).start)[0] <= 0
                && self.view.has_wall_at(reader, entry[0])?,
            grazes[1]
                && sides(corner(count - 2).start)[1] >= 0
                && self.view.has_wall_at(reader, entry[1])?,
        ];
        if holds_goal {
            match sides(self.goal).map(i64::signum) {
                [0 | 1, -1 | 0] => self.reach_goal(root, None),
                [-1, _] if grazes[0] => self.reach_goal(root, Some((place, entry[0]))),
                [_, 1] if grazes[1] => self.reach_goal(root, Some((place, entry[1]))),
                _ => {}
            }
        }
        let mut viewpoints = entry.map(|point| Viewpoint::Corner { point, parent: root });
        let mut before = sides(entry[0]);
        for end in 1..count {
            let (edge, end) = (corner(end - 1), corner(end).start);
            let after = sides(end);
            if edge.next.is_some() {
                if after[0] > 0 && before[1] < 0 {
                    let rays = [(before[0] < 0).then_some(right), (after[1] > 0).then_some(left)];
                    self.add_successor(&mut Viewpoint::Root(root), place, edge, end, rays);
                }
                // A ray that runs along a border may pass a wall's end, though it entered by none.
                let is_along = |hand: usize| !turns[hand] && before[hand] == 0 && after[hand] == 0;
                if is_along(0) && edge.start != entry[0] || is_along(1) && end != entry[1] {
                    self.add_successor(&mut Viewpoint::Root(root), place, edge, end, [None; 2]);
                }
                // What the root cannot see is seen from the corner that hides it.
                if turns[0] && (before[0] < 0 || after[0] <= 0) {
                    self.add_successor(
                        &mut viewpoints[0],
                        place,
                        edge,
                        end,
                        [None, (after[0] > 0).then_some(right)],
                    );
                }
                if turns[1] && (after[1] > 0 || before[1] >= 0) {
                    self.add_successor(
                        &mut viewpoints[1],
                        place,
                        edge,
                        end,
                        [(before[1] < 0).then_some(left), None],
                    );
                }
            }
            before = after;
        }
        Ok(())
    }

    /// Adds the successor through an edge of `place`. Without a ray, the edge's own end bounds it.
    #[inline]
    fn add_successor(
        &mut self,
        viewpoint: &mut Viewpoint,
        place: PolygonRef,
        edge: Edge,
        end: IVec2,
        rays: [Option<IVec2>; 2],
    ) {
        let Some(next) = edge.next else { return };
        if edge.is_dead_end && self.goal_places.iter().all(|goal| goal.slot != place.slot) {
            return;
        }
        let Some(root) = self.root_of(viewpoint, place) else { return };
        let (entry, Root { point: from, place: home, .. }) =
            ([edge.start, end], self.roots[root as usize]);
        if side(from, edge.start, end) > 0 {
            let rays = [0, 1].map(|hand| rays[hand].unwrap_or(entry[hand] - from));
            return self.successors.push(Node { root, place: next, entry, rays });
        }
        // The edge is in line with the root, so what lies beyond is seen only from its nearer end.
        let point = entry[usize::from(distance(from, end) < distance(from, edge.start))];
        let root = match point == from {
            true => Some(root).filter(|_| next != home),
            false => self.root_of(&mut Viewpoint::Corner { point, parent: root }, place),
        };
        self.successors.extend(root.map(|root| Node {
            root,
            place: next,
            entry,
            rays: [IVec2::ZERO; 2],
        }));
    }

    /// `None` if the corner has been reached by a way that is as short or shorter.
    #[inline]
    fn root_of(&mut self, viewpoint: &mut Viewpoint, place: PolygonRef) -> Option<u32> {
        let (point, parent) = match *viewpoint {
            Viewpoint::Root(root) => return Some(root),
            Viewpoint::Dominated => return None,
            Viewpoint::Corner { point, parent } => (point, parent),
        };
        let (before, number) = (self.roots[parent as usize], self.roots.len() as u32);
        let cost = before.cost + distance(before.point, point);
        let (tile, offset) = self.view.tile(place);
        match self.best_roots.entry((point, tile.storey(place.polygon, point - offset))) {
            Entry::Occupied(known) if self.roots[*known.get() as usize].cost <= cost + TIE => {
                *viewpoint = Viewpoint::Dominated;
                return None;
            }
            Entry::Occupied(mut known) => {
                self.roots[known.insert(number) as usize].is_dominated = true
            }
            Entry::Vacant(new) => _ = new.insert(number),
        }
        self.roots.push(Root { point, cost, parent, place, is_dominated: false });
        *viewpoint = Viewpoint::Root(number);
        Some(number)
    }

    fn reach_goal(&mut self, root: u32, via: LastTurn) {
        let Root { point, cost, .. } = self.roots[root as usize];
        let last = via.map_or(point, |(_, corner)| corner);
        let length = cost + distance(point, last) + distance(last, self.goal);
        if self.best.is_none_or(|(best, ..)| length < best) {
            self.best = Some((length, root, via));
        }
    }

    fn open_successors(&mut self) {
        while let Some(node) = self.successors.pop() {
            let root = &self.roots[node.root as usize];
            let estimate = root.cost + heuristic(root.point, &node, self.goal);
            let number = self.free_nodes.pop().unwrap_or(self.nodes.len() as u32);
            match self.nodes.get_mut(number as usize) {
                Some(free) => *free = node,
                None => self.nodes.push(node),
            }
            self.open.push(Reverse((estimate.to_bits(), number)));
        }
    }

    fn trace_back(&self, last: u32, via: LastTurn) -> Vec<MeshPoint> {
        let roots = std::iter::successors(Some(last), |&root| {
            (root > 0).then(|| self.roots[root as usize].parent)
        });
        let roots =
            roots.map(|root| (self.roots[root as usize].place, self.roots[root as usize].point));
        let mut corners = vec![(self.goal_places[0], self.goal)];
        for corner in via.into_iter().chain(roots) {
            // A wall that the path only touches is no corner of it.
            while let [.., (_, beyond), (_, middle)] = corners[..]
                && is_on_segment(corner.1, beyond, middle)
            {
                corners.pop();
            }
            corners.push(corner);
        }
        corners.into_iter().rev().map(|(place, point)| self.view.spot(place, point)).collect()
    }
}

/// The shortest way from the root through the node's part of its edge to the goal, walls aside.
#[inline]
fn heuristic(root: IVec2, node: &Node, goal: IVec2) -> f64 {
    let mut goal = (goal - root).as_dvec2();
    if node.rays[0] == IVec2::ZERO {
        return goal.length();
    }
    let (start, along) =
        ((node.entry[0] - root).as_dvec2(), (node.entry[1] - node.entry[0]).as_dvec2());
    let this_side = along.perp_dot(goal - start);
    if this_side > 0.0 {
        goal -= along.perp() * (2.0 * this_side / along.length_squared());
    }
    let [right, left] = node.rays.map(|ray| ray.as_dvec2());
    let by_way_of = |ray: DVec2| {
        let pivot = ray * (start.perp_dot(along) / ray.perp_dot(along));
        pivot.length() + pivot.distance(goal)
    };
    match (right.perp_dot(goal) < 0.0, left.perp_dot(goal) > 0.0) {
        (true, _) => by_way_of(right),
        (_, true) => by_way_of(left),
        _ => goal.length(),
    }
}
