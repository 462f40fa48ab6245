//! A grid of heights as few triangles, by greedy insertion (Garland and Heckbert, 1995).
//!
//! The error is bounded everywhere, not only at samples: it is also measured where an edge crosses
//! one of the grid's. A border's vertices follow from the samples along it alone, so neighbours
//! match.

use std::collections::BinaryHeap;

use glam::IVec2;
use spade::handles::FixedVertexHandle;
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

/// Heights with an apron of one sample, and which cells are left out. Points count from the apron's
/// inner corner.
pub(super) struct HeightGrid<'a> {
    pub heights: &'a [f32],
    /// Of the cell south-east of each sample.
    pub gaps: &'a [bool],
    /// The samples that the mesh must have. It may be empty.
    pub kept: &'a [bool],
    /// With the apron.
    pub size: [usize; 2],
}

struct Vertex(IVec2);

impl HasPosition for Vertex {
    type Scalar = f64;

    /// Sheared, so that the grid's own triangles are nearly equilateral. Then an edge of the grid
    /// is in the mesh whenever both its ends are.
    fn position(&self) -> Point2<f64> {
        let point = self.0.as_dvec2();
        Point2::new(point.x + 0.5 * point.y, 0.875 * point.y)
    }
}

impl HeightGrid<'_> {
    pub fn index(&self, point: IVec2) -> usize {
        (point.y + 1) as usize * self.size[0] + (point.x + 1) as usize
    }

    fn height(&self, point: IVec2) -> f64 {
        self.heights[self.index(point)].into()
    }

    fn last(&self) -> IVec2 {
        IVec2::new(self.size[0] as i32 - 3, self.size[1] as i32 - 3)
    }

    /// Counter-clockwise as seen from above, and within `tolerance` of the grid's triangles.
    pub fn reduce(&self, tolerance: f64) -> Vec<[IVec2; 3]> {
        let (mut mesh, mut is_used) =
            (DelaunayTriangulation::<Vertex>::new(), vec![false; self.heights.len()]);
        for point in self.fixed_points(tolerance) {
            is_used[self.index(point)] = mesh.insert(Vertex(point)).is_ok();
        }
        let mut open = BinaryHeap::new();
        let mut fresh: Vec<[FixedVertexHandle; 3]> =
            mesh.inner_faces().map(|face| face.vertices().map(|vertex| vertex.fix())).collect();
        loop {
            for handles in fresh.drain(..) {
                let corners = handles.map(|handle| mesh.vertex(handle).data().0);
                let worst =
                    self.worst_point(corners, &is_used).filter(|&(error, _)| error > tolerance);
                open.extend(
                    worst.map(|(error, point)| (error.to_bits(), point.to_array(), handles)),
                );
            }
            let Some((_, point, [a, b, c])) = open.pop() else { break };
            let opposite =
                mesh.get_edge_from_neighbors(a, b).and_then(|edge| edge.opposite_vertex());
            if opposite.is_some_and(|vertex| vertex.fix() == c) {
                // A point that lies outside this triangle may leave it intact, so it is measured
                // again.
                let was_used = std::mem::replace(&mut is_used[self.index(point.into())], true);
                if let Some(added) = (!was_used)
                    .then(|| mesh.insert_with_hint(Vertex(point.into()), a).ok())
                    .flatten()
                {
                    let faces =
                        mesh.vertex(added).out_edges().filter_map(|edge| edge.face().as_inner());
                    fresh.extend(faces.map(|face| face.vertices().map(|vertex| vertex.fix())));
                }
                let opposite =
                    mesh.get_edge_from_neighbors(a, b).and_then(|edge| edge.opposite_vertex());
                fresh.extend(opposite.filter(|vertex| vertex.fix() == c).map(|_| [a, b, c]));
            }
        }
        let triangles =
            mesh.inner_faces().map(|face| face.vertices().map(|vertex| vertex.data().0));
        triangles.filter(|&corners| !self.is_gap(corners)).map(|[a, b, c]| [a, c, b]).collect()
    }

    /// The rims of gaps are in the mesh, so a triangle is wholly in one or wholly out.
    fn is_gap(&self, [a, b, c]: [IVec2; 3]) -> bool {
        self.gaps[self.index((a + b + c) / 3)]
    }

    /// The corners, the rims of gaps, the kept samples, and what each border needs.
    fn fixed_points(&self, tolerance: f64) -> Vec<IVec2> {
        let last = self.last();
        let is_fixed = |point: IVec2| {
            let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                .map(|back| self.gaps[self.index(point - back)]);
            around.contains(&!around[0]) || self.kept.get(self.index(point)) == Some(&true)
        };
        let mut points = vec![IVec2::ZERO, last.with_y(0), last.with_x(0), last];
        for (start, along, length) in [
            (points[0], IVec2::X, last.x),
            (points[2], IVec2::X, last.x),
            (points[0], IVec2::Y, last.y),
            (points[1], IVec2::Y, last.y),
        ] {
            let stops = Vec::from_iter(
                (0..=length)
                    .filter(|&step| step == 0 || step == length || is_fixed(start + along * step)),
            );
            let mut spans = Vec::from_iter(stops.windows(2).map(|pair| [pair[0], pair[1]]));
            while let Some([from, to]) = spans.pop() {
                if let Some(step) =
                    self.split_of_border(start + along * from, along, to - from, tolerance)
                {
                    points.push(start + along * (from + step));
                    spans.extend([[from, from + step], [from + step, to]]);
                }
            }
        }
        points.extend(
            (0..=last.y)
                .flat_map(|z| (0..=last.x).map(move |x| IVec2::new(x, z)))
                .filter(|&point| is_fixed(point)),
        );
        points
    }

    /// Where a stretch of a border needs a vertex. It needs none only if the strips on both sides
    /// are so near a plane that any triangles over them are within the tolerance.
    fn split_of_border(
        &self,
        start: IVec2,
        along: IVec2,
        length: i32,
        tolerance: f64,
    ) -> Option<i32> {
        let (across, end) = (IVec2::ONE - along, start + along * length);
        let rise =
            |line: i32| self.height(end + across * line) - self.height(start + across * line);
        let bend = |step: i32| {
            let on_line = |line: i32| {
                let first = start + across * line;
                (self.height(first) + rise(line) * f64::from(step) / f64::from(length)
                    - self.height(first + along * step))
                .abs()
            };
            on_line(-1).max(on_line(0)).max(on_line(1))
        };
        let worst = (1..length).max_by(|&a, &b| bend(a).total_cmp(&bend(b)))?;
        let twist = (rise(-1) - rise(0)).abs().max((rise(1) - rise(0)).abs()) / 2.0;
        let is_needed = 2.0 * bend(worst) + twist > tolerance;
        is_needed.then_some(if twist > 2.0 * bend(worst) { length / 2 } else { worst })
    }

    /// The greatest error in a triangle that a new inner point can remove, and that point.
    fn worst_point(&self, corners: [IVec2; 3], is_used: &[bool]) -> Option<(f64, IVec2)> {
        let [a, b, c] = corners;
        let twice_area = (b - a).perp_dot(c - a);
        if self.is_gap(corners) || twice_area == 0 {
            return None;
        }
        let [to_b, to_c] = [b, c].map(|corner| self.height(corner) - self.height(a));
        let slope = ((b - a).as_dvec2().perp() * to_c - (c - a).as_dvec2().perp() * to_b)
            / f64::from(twice_area);
        let above =
            |point: IVec2| self.height(point) - self.height(a) - slope.dot((point - a).as_dvec2());
        let is_free = |point: IVec2| {
            point.cmpgt(IVec2::ZERO).all()
                && point.cmplt(self.last()).all()
                && !is_used[self.index(point)]
        };
        let (mut worst, edges) = ((0.0, None), [(a, b), (b, c), (c, a)]);
        for z in a.y.min(b.y).min(c.y)..=a.y.max(b.y).max(c.y) {
            let (mut west, mut east) = (0, self.last().x);
            for (from, to) in edges {
                // The inside has `rate * x <= limit`.
                let (rate, limit) =
                    (to.y - from.y, (to.x - from.x) * (z - from.y) + (to.y - from.y) * from.x);
                match rate.signum() {
                    1 => east = east.min(limit.div_euclid(rate)),
                    -1 => west = west.max(-limit.div_euclid(-rate)),
                    _ => {}
                }
            }
            for point in (west..=east).map(|x| IVec2::new(x, z)) {
                if above(point).abs() > worst.0 && is_free(point) {
                    worst = (above(point).abs(), Some(point));
                }
            }
        }
        // The grid's three families of edges: what is constant along one, and a step along it.
        for ((from, to), (normal, step)) in edges.into_iter().flat_map(|edge| {
            [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X), (IVec2::ONE, IVec2::new(1, -1))]
                .map(|family| (edge, family))
        }) {
            let (way, axis) = (to - from, usize::from(step.x == 0));
            let lines = way.dot(normal);
            for line in 1..lines.abs() {
                let (whole, rest) = (
                    (way[axis] * line).div_euclid(lines.abs()),
                    (way[axis] * line).rem_euclid(lines.abs()),
                );
                let mut before = IVec2::ZERO;
                before[axis] = whole;
                before[1 - axis] = line * lines.signum() - before.dot(normal);
                let (ends, share) = (
                    [from + before, from + before + step],
                    f64::from(rest) / f64::from(lines.abs()),
                );
                let error = if rest == 0 {
                    0.0
                } else {
                    (above(ends[0]) * (1.0 - share) + above(ends[1]) * share).abs()
                };
                if error > worst.0 {
                    let nearer = usize::from(share > 0.5);
                    worst = [ends[nearer], ends[1 - nearer]]
                        .into_iter()
                        .find(|&end| is_free(end))
                        .map_or(worst, |end| (error, Some(end)));
                }
            }
        }
        worst.1.map(|point| (worst.0, point))
    }
}
