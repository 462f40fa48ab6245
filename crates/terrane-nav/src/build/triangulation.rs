//! A constrained Delaunay triangulation of outlines that may cross, in exact integers.
//!
//! Where two edges cross, both are bent through one integer point. That lies in the box around each, so
//! their pieces keep the same length along the axes in all, and the cutting must end.

use std::collections::VecDeque;
use std::ops::{Add, Neg};

use glam::IVec2;
use terrane_base::jobs::pause;

use crate::mesh::{cross, distance, side};

/// No coordinate of a corner may be larger, so that `is_in_circle` fits in 128 bits.
pub(super) const FARTHEST: i32 = 1 << 28;
/// Corners or edges between two pauses.
const AT_ONCE: usize = 128;
/// In units. An edge is bent this far to meet the end of one that it crosses.
const SNAP: f64 = 2.0;

/// What outlines add up to.
pub(super) trait Winding:
    Copy + Default + PartialEq + Add<Output = Self> + Neg<Output = Self>
{
    const ONE: Self;
}

impl Winding for i32 {
    const ONE: Self = 1;
}

/// One side of an edge, with its triangle on the left. The other side's number is its own `^ 1`.
#[derive(Clone, Copy)]
struct HalfEdge<W> {
    start: u32,
    next: u32,
    /// How much higher the winding number is on the left. An edge that has any is never flipped.
    winding: W,
}

/// A part of an outline that is not yet an edge: its two vertices, and its winding.
type Segment<W> = ([u32; 2], W);

enum Place {
    Vertex(u32),
    Edge(u32),
    /// Left of this edge.
    Triangle(u32),
}

pub(super) struct Triangulation<W = i32> {
    points: Vec<IVec2>,
    /// For each vertex, an edge that starts there.
    leaving: Vec<u32>,
    edges: Vec<HalfEdge<W>>,
    /// Edges that may not be Delaunay.
    doubted: Vec<u32>,
    /// Edges in the way of a segment.
    crossed: VecDeque<u32>,
    /// Decides the forks of a walk, which could otherwise go round in a circle.
    dice: u32,
    cuts: usize,
}

impl<W: Winding> Triangulation<W> {
    /// Each ring is given by where its corners end, and by how much it winds around what is on its left.
    /// All but the first `closed` are open chains.
    /// `None` if they cross more than `most_cuts` times, which counts the crossings that bending makes.
    pub async fn of(
        corners: &[IVec2],
        rings: &[(usize, W)],
        closed: usize,
        most_cuts: usize,
    ) -> Option<Self> {
        let (mut mesh, mut vertices) = (Self::frame(corners.len()), vec![0; corners.len()]);
        // Coarse to fine, which needs few flips. Each search starts from a neighbour in the list.
        for level in (0..=corners.len().max(1).ilog(4)).rev() {
            let step = 1 << (2 * level);
            let is_top = 4 * step > corners.len();
            let new = (0..corners.len()).step_by(step).filter(|at| is_top || at % (4 * step) != 0);
            for (count, at) in new.enumerate() {
                let vertex = |at: usize| vertices.get(at).map_or(0, |&own: &u32| own as usize);
                let gap = |vertex: usize| (mesh.points[vertex] - corners[at]).abs().max_element();
                let (before, after) =
                    (vertex(at.saturating_sub(step)), vertex(at.next_multiple_of(4 * step)));
                let near = mesh.leaving[if gap(before) <= gap(after) { before } else { after }];
                vertices[at] = mesh.insert(corners[at], near);
                if count % AT_ONCE == 0 {
                    pause().await;
                }
            }
        }
        let (mut first, mut pending, mut count) = (0, Vec::new(), 0);
        for (number, &(end, winding)) in rings.iter().enumerate() {
            for at in first..end.saturating_sub(usize::from(number >= closed)) {
                let next = if at + 1 == end { first } else { at + 1 };
                pending.push(([vertices[at], vertices[next]], winding));
                while let Some(segment) = pending.pop() {
                    mesh.constrain(segment, &mut pending);
                    count += 1;
                    if mesh.cuts > most_cuts {
                        return None;
                    }
                    if count % AT_ONCE == 0 {
                        pause().await;
                    }
                }
            }
            first = end;
        }
        Some(mesh)
    }

    /// Two triangles around everything, with room for `corners`. The rim's outer sides lead nowhere.
    fn frame(corners: usize) -> Self {
        let room = corners + corners / 4 + 4;
        let mut mesh = Self {
            points: Vec::with_capacity(room),
            leaving: Vec::with_capacity(room),
            edges: Vec::with_capacity(6 * room),
            doubted: Vec::new(),
            crossed: VecDeque::new(),
            dice: 1,
            cuts: 0,
        };
        for (corner, signs) in (0..).zip([[-1, -1], [1, -1], [1, 1], [-1, 1]]) {
            let edge = mesh.join(corner, (corner + 1) % 4);
            mesh.points.push(IVec2::from(signs) * 2 * FARTHEST);
            mesh.leaving.push(edge);
            mesh.wind(edge, W::ONE);
        }
        let diagonal = mesh.join(2, 0);
        mesh.link([0, 2, diagonal]);
        mesh.link([4, 6, diagonal ^ 1]);
        mesh
    }

    #[inline]
    pub fn next(&self, edge: u32) -> u32 {
        self.edges[edge as usize].next
    }

    /// Where an edge starts.
    #[inline]
    pub fn point(&self, edge: u32) -> IVec2 {
        self.points[self.start(edge) as usize]
    }

    #[inline]
    fn start(&self, edge: u32) -> u32 {
        self.edges[edge as usize].start
    }

    #[inline]
    pub fn triangle(&self, edge: u32) -> [u32; 3] {
        [edge, self.next(edge), self.next(self.next(edge))]
    }

    /// The corners of the triangle left of an edge, from its start.
    #[inline]
    fn corners(&self, edge: u32) -> [IVec2; 3] {
        [self.point(edge), self.point(edge ^ 1), self.apex(edge)]
    }

    #[inline]
    fn apex(&self, edge: u32) -> IVec2 {
        self.point(self.next(edge) ^ 1)
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Gives the edges of each triangle, and how the rings wind around it.
    fn visit(&self, mut each: impl FnMut([u32; 3], W)) {
        let mut is_seen = vec![false; self.edges.len()];
        (0..4).for_each(|rim| is_seen[2 * rim + 1] = true);
        let mut open = vec![(0, W::default())];
        while let Some((first, winding)) = open.pop() {
            if is_seen[first as usize] {
                continue;
            }
            let edges = self.triangle(first);
            each(edges, winding);
            for edge in edges.map(|edge| edge as usize) {
                is_seen[edge] = true;
                if !is_seen[edge ^ 1] {
                    open.push((edge as u32 ^ 1, winding + -self.edges[edge].winding));
                }
            }
        }
    }

    /// One edge of each triangle, with the winding there.
    pub fn triangles(&self) -> Vec<(u32, W)> {
        let mut all = Vec::with_capacity(self.edges.len() / 3);
        self.visit(|edges, winding| all.push((edges[0], winding)));
        all
    }

    /// For each edge, whether the rings wind `wanted` times around its triangle.
    pub fn with_winding(&self, wanted: W) -> Vec<bool> {
        let mut found = vec![false; self.edges.len()];
        self.visit(|edges, winding| {
            edges.iter().for_each(|&edge| found[edge as usize] = winding == wanted)
        });
        found
    }

    /// A new edge, which is in no triangle yet.
    #[inline]
    fn join(&mut self, from: u32, to: u32) -> u32 {
        self.edges.extend([from, to].map(|start| HalfEdge {
            start,
            next: u32::MAX,
            winding: W::default(),
        }));
        self.edges.len() as u32 - 2
    }

    #[inline]
    fn link(&mut self, [a, b, c]: [u32; 3]) {
        for (edge, next) in [(a, b), (b, c), (c, a)] {
            self.edges[edge as usize].next = next;
        }
    }

    #[inline]
    fn wind(&mut self, edge: u32, winding: W) {
        for (edge, more) in [(edge as usize, winding), (edge as usize ^ 1, -winding)] {
            self.edges[edge].winding = self.edges[edge].winding + more;
        }
    }

    /// Walks from an edge that is not on the rim's outer side.
    fn locate(&mut self, point: IVec2, mut edge: u32) -> Place {
        if side(self.point(edge), self.point(edge ^ 1), point) < 0 {
            edge ^= 1;
        }
        loop {
            let (edges, [a, b, c]) = (self.triangle(edge), self.corners(edge));
            let [a, b, c] = [a - point, b - point, c - point];
            let sides = [cross(a, b), cross(b, c), cross(c, a)];
            self.dice = self.dice.wrapping_mul(0x9E37_79B1);
            if sides[1] < 0 || sides[2] < 0 {
                let goes_left = sides[1] >= 0 || sides[2] < 0 && self.dice >> 31 == 1;
                edge = edges[1 + usize::from(goes_left)] ^ 1;
                continue;
            }
            let Some(on) = sides.iter().position(|&side| side == 0) else {
                return Place::Triangle(edge);
            };
            return match [a, b, c].iter().position(|&corner| corner == IVec2::ZERO) {
                Some(corner) => Place::Vertex(self.start(edges[corner])),
                None => Place::Edge(edges[on]),
            };
        }
    }

    /// The vertex at a point, which is made if there is none.
    fn insert(&mut self, point: IVec2, near: u32) -> u32 {
        let vertex = self.points.len() as u32;
        let leaving = match self.locate(point, near) {
            Place::Vertex(known) => return known,
            Place::Triangle(edge) => {
                let rim = self.triangle(edge);
                let first = self.edges.len() as u32;
                rim.into_iter().for_each(|edge| _ = self.join(vertex, self.start(edge)));
                for (edge, [out, back]) in rim.into_iter().zip([[0, 3], [2, 5], [4, 1]]) {
                    self.link([first + out, edge, first + back]);
                }
                self.doubted.extend(rim);
                first
            }
            Place::Edge(edge) => {
                let (end, sides) =
                    (self.start(edge ^ 1), [edge, edge ^ 1].map(|own| self.triangle(own)));
                let rest = self.join(vertex, end);
                self.wind(rest, self.edges[edge as usize].winding);
                (self.edges[edge as usize ^ 1].start, self.leaving[end as usize]) =
                    (vertex, rest ^ 1);
                for ([_, up, down], [into, out]) in
                    sides.into_iter().zip([[edge, rest], [rest ^ 1, edge ^ 1]])
                {
                    let spoke = self.join(vertex, self.start(down));
                    self.link([into, spoke, down]);
                    self.link([out, up, spoke ^ 1]);
                    self.doubted.extend([up, down]);
                }
                rest
            }
        };
        self.points.push(point);
        self.leaving.push(leaving);
        self.settle::<true>();
        vertex
    }

    /// Flips doubted edges until all are Delaunay (Lawson, 1977). With `NEW`, the vertex that was added
    /// last is left of each, and the edges that end at it need no test.
    #[inline]
    fn settle<const NEW: bool>(&mut self) {
        while let Some(edge) = self.doubted.pop() {
            if self.edges[edge as usize].winding != W::default() {
                continue;
            }
            let apex = if NEW { self.points[self.points.len() - 1] } else { self.apex(edge) };
            if is_in_circle([self.point(edge), self.point(edge ^ 1), apex], self.apex(edge ^ 1)) {
                let (left, right) = (self.triangle(edge), self.triangle(edge ^ 1));
                self.flip(left, right);
                self.doubted.extend([right[1], right[2]]);
                if !NEW {
                    self.doubted.extend([left[1], left[2]]);
                }
            }
        }
    }

    /// Turns the edge that two triangles start with, so that it joins their other corners.
    #[inline(always)]
    fn flip(&mut self, left: [u32; 3], right: [u32; 3]) {
        for (own, other) in [(left, right), (right, left)] {
            let start = self.start(own[1]);
            self.leaving[start as usize] = own[1];
            self.edges[own[0] as usize].start = self.start(other[2]);
            self.link([own[0], own[2], other[1]]);
        }
    }

    /// The edges that start at a vertex inside the rim, round and round.
    #[inline]
    fn around(&self, vertex: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.leaving[vertex as usize]), |&edge| {
            Some(self.next(edge ^ 1))
        })
    }

    #[inline]
    fn edge_between(&self, from: u32, to: u32) -> Option<u32> {
        let first = self.leaving[from as usize];
        let is_last = |edge: u32| self.next(edge ^ 1) == first;
        let found = self.around(from).find(|&edge| self.start(edge ^ 1) == to || is_last(edge));
        found.filter(|edge| self.start(edge ^ 1) == to)
    }

    /// Makes an edge of a segment's first part, or cuts it up. What is left goes to `pending`.
    fn constrain(&mut self, ([from, to], winding): Segment<W>, pending: &mut Vec<Segment<W>>) {
        if from == to {
            return;
        }
        let edge = self.edge_between(from, to).or_else(|| {
            let reached = match self.trace(from, to) {
                Ok(vertex) => vertex,
                Err(wall) => {
                    self.cut(([from, to], winding), wall, pending);
                    return None;
                }
            };
            pending.push(([reached, to], winding));
            self.clear_way([from, reached].map(|vertex| self.points[vertex as usize]));
            self.edge_between(from, reached)
        });
        if let Some(edge) = edge {
            self.wind(edge, winding);
            self.settle::<false>();
        }
    }

    /// Follows a segment to the first vertex on it, or else the first outline that it crosses, and notes
    /// the edges on the way.
    fn trace(&mut self, from: u32, to: u32) -> Result<u32, u32> {
        let [start, end] = [from, to].map(|vertex| self.points[vertex as usize]);
        self.crossed.clear();
        let faces_it = |&edge: &u32| {
            (side(start, self.point(edge ^ 1), end) >= 0) & (side(start, self.apex(edge), end) < 0)
        };
        let first = self.around(from).find(faces_it).expect("triangles surround a vertex");
        let mut edge = self.next(first);
        if side(start, end, self.point(edge)) == 0 {
            return Ok(self.start(edge));
        }
        while self.edges[edge as usize].winding == W::default() {
            self.crossed.push_back(edge);
            let [_, right, left] = self.triangle(edge ^ 1);
            edge = match side(start, end, self.point(left)).signum() {
                0 => return Ok(self.start(left)),
                1 => right,
                _ => left,
            };
        }
        Err(edge)
    }

    /// Flips the edges that `trace` noted until none is in the way (Sloan, 1993).
    fn clear_way(&mut self, way: [IVec2; 2]) {
        while let Some(edge) = self.crossed.pop_front() {
            let (left, right) = (self.triangle(edge), self.triangle(edge ^ 1));
            let flipped = [self.apex(edge), self.apex(edge ^ 1)];
            if separates(flipped, [self.point(edge), self.point(edge ^ 1)]) {
                self.flip(left, right);
                if !separates(way, flipped) {
                    self.doubted.push(edge);
                    continue;
                }
            }
            self.crossed.push_back(edge);
        }
    }

    /// Bends a segment and the `wall` that it crosses through one vertex.
    fn cut(&mut self, ([from, to], winding): Segment<W>, wall: u32, pending: &mut Vec<Segment<W>>) {
        let ends = [self.start(wall), self.start(wall ^ 1)];
        let [a, b, c, d] = [from, to, ends[0], ends[1]].map(|vertex| self.points[vertex as usize]);
        let (min, max) = (a.min(b).max(c.min(d)), a.max(b).min(c.max(d)));
        // Edges that nearly coincide merge this way. With a new vertex they would cross again a unit
        // further on, and so creep far off their lines.
        let snaps = |&(_, point, [start, end]): &(u32, IVec2, [IVec2; 2])| {
            point.clamp(min, max) == point
                && side(start, end, point).abs() as f64 <= SNAP * distance(start, end)
        };
        let near = [(ends[0], c, [a, b]), (ends[1], d, [a, b]), (from, a, [c, d]), (to, b, [c, d])];
        let vertex = near.into_iter().find(snaps).map(|own| own.0).unwrap_or_else(|| {
            let share = cross(c - a, d - c) as f64 / cross(b - a, d - c) as f64;
            let point = (a.as_dvec2() + (b - a).as_dvec2() * share + 0.5).floor().as_ivec2();
            self.insert(point.clamp(min, max), wall)
        });
        self.cuts += 1;
        pending.extend([([vertex, to], winding), ([from, vertex], winding)]);
        if !ends.contains(&vertex) && [self.start(wall), self.start(wall ^ 1)] == ends {
            let own = self.edges[wall as usize].winding;
            pending.extend([([ends[0], vertex], own), ([vertex, ends[1]], own)]);
            self.wind(wall, -own);
            self.doubted.push(wall);
            self.settle::<false>();
        }
    }
}

/// Whether two points lie strictly on opposite sides of a line.
pub(super) fn separates([from, to]: [IVec2; 2], [one, other]: [IVec2; 2]) -> bool {
    side(from, to, one).signum() * side(from, to, other).signum() < 0
}

/// Whether a point is strictly inside the circle through a counter-clockwise triangle.
#[inline]
fn is_in_circle([a, b, c]: [IVec2; 3], point: IVec2) -> bool {
    let [a, b, c] = [a - point, b - point, c - point];
    let term = |own: IVec2, one: IVec2, other: IVec2| {
        i128::from(own.as_i64vec2().length_squared()) * i128::from(cross(one, other))
    };
    term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use terrane_base::jobs::finish;
    use terrane_base::noise::hash::Seed;

    use super::*;
    use crate::mesh::{around, closest_on_segment};

    /// Rings that cross themselves and each other. On a small grid nearly every crossing is degenerate.
    fn tangle(seed: Seed, size: f64) -> (Vec<IVec2>, Vec<(usize, i32)>) {
        let point = |number| (DVec2::from(seed.with(number).unit_pair()) * size).as_ivec2();
        ((0..30).map(point).collect(), vec![(3, 1), (7, 1), (9, 1), (18, -1), (30, 1)])
    }

    #[test]
    fn triangles_tile_the_plane_and_have_the_winding_that_a_ray_counts() {
        for (case, size) in
            (0..2000).zip([4.0, 12.0, 300.0, 1e6, FARTHEST.into()].into_iter().cycle())
        {
            let (corners, rings) = tangle(Seed(1).with(case), size);
            let mesh = finish(Triangulation::of(&corners, &rings, usize::MAX, usize::MAX)).unwrap();
            let starts = std::iter::once(0).chain(rings.iter().map(|ring| ring.0));
            let sides = Vec::from_iter(starts.zip(&rings).flat_map(|(first, &(end, winding))| {
                around(&corners[first..end])
                    .map(move |(a, b)| (a.as_dvec2(), b.as_dvec2(), winding))
            }));
            let found = Vec::from_iter((-8..=8).map(|winding| mesh.with_winding(winding)));
            let mut area = 0;
            for edge in (0..mesh.edges.len() as u32).filter(|&edge| mesh.next(edge) != u32::MAX) {
                let [a, b, c] = mesh.triangle(edge).map(|own| mesh.point(own));
                assert!(side(a, b, c) > 0 && mesh.point(edge ^ 1) == b, "case {case}");
                area += i128::from(side(a, b, c));
                let middle = (a.as_dvec2() + b.as_dvec2() + c.as_dvec2()) / 3.0;
                if sides
                    .iter()
                    .all(|&(a, b, _)| closest_on_segment(a, b, middle).distance(middle) > 8.0)
                {
                    let passing =
                        sides.iter().filter(|(a, b, _)| (a.y <= middle.y) != (b.y <= middle.y));
                    let east = passing
                        .filter(|&&(a, b, _)| ((b - a).perp_dot(middle - a) > 0.0) == (b.y > a.y));
                    let winding: i32 =
                        east.map(|(a, b, own)| if b.y > a.y { *own } else { -own }).sum();
                    assert!(found[(winding + 8) as usize][edge as usize], "case {case}");
                }
            }
            assert_eq!(area, 6 * (4 * i128::from(FARTHEST)).pow(2), "case {case}");
        }
    }

    #[test]
    fn a_bundle_of_edges_that_nearly_coincide_is_cut_no_more_often_than_it_crosses() {
        const RINGS: usize = 300;
        let corner = |at: usize| {
            let jitter = (DVec2::from(Seed(2).with(at as u64).unit_pair()) * 10.0).as_ivec2() * 16;
            jitter + IVec2::from([[0, 0], [900_000, 70_000], [300_000, 500_000]][at % 3])
        };
        let corners = Vec::from_iter((0..3 * RINGS).map(corner));
        let rings = Vec::from_iter((1..=RINGS).map(|ring| (3 * ring, 1)));
        assert!(
            finish(Triangulation::of(&corners, &rings, usize::MAX, 3 * RINGS * RINGS)).is_some()
        );
        assert!(finish(Triangulation::of(&corners, &rings, usize::MAX, RINGS)).is_none());
    }
}
