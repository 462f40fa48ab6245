//! From one triangulation of every storey's outlines to polygons on each storey.
//!
//! No outline crosses a triangle, so each of its free levels runs on over all of it. Two triangles join
//! on a level if both come to it at the middle of the edge between them.

use glam::{DVec2, IVec2, Vec3Swizzles};
use terrane_base::jobs::pause;
use terrane_world::structure::MarkerId;

use super::prisms::{Effect, Prisms};
use super::tally::Tally;
use crate::build::convex::{self, HalfEdge};
use crate::build::triangulation::Triangulation;
use crate::floors::{Column, Floors, Footing, Level};
use crate::mesh::{Detail, SIDE, Tile};

/// Triangles between two pauses.
const AT_ONCE: usize = 128;

pub(super) struct Layers<'a> {
    pub floors: &'a Floors,
    pub prisms: &'a Prisms,
    /// What a metre of one of the recipe's bridges costs.
    pub road: f64,
    pub metres_per_unit: f64,
}

/// The half-edges of every free level of every triangle.
#[derive(Default)]
struct Stack {
    edges: Vec<HalfEdge>,
    /// For each of them, the number of its triangle's entry in `details`.
    owners: Vec<u32>,
    details: Vec<Detail>,
}

impl Stack {
    /// Makes room for pairs of half-edges, and gives the number of the first half-edge.
    fn reserve(&mut self, pairs: usize) -> u32 {
        let first = self.edges.len();
        self.edges.resize(first + 2 * pairs, HalfEdge::BLOCKED);
        self.owners.resize(first + 2 * pairs, u32::MAX);
        first as u32
    }

    fn add(&mut self, edges: [u32; 3], corners: [IVec2; 3], detail: Detail) {
        for at in 0..3 {
            let (before, after) = (edges[(at + 2) % 3], edges[(at + 1) % 3]);
            self.edges[edges[at] as usize] = HalfEdge { point: corners[at], before, after };
            self.owners[edges[at] as usize] = self.details.len() as u32;
        }
        self.details.push(detail);
    }
}

impl Layers<'_> {
    /// With corners, polygons and their details alone.
    pub async fn polygons(&self, mesh: &Triangulation<Tally>) -> Tile {
        let (mut stack, mut doors) = (Stack::default(), vec![Vec::new()]);
        let (mut centre, mut scratch) = <(Column, Column)>::default();
        // For each edge of the mesh: its first pair in the stack, and the heights of its levels.
        let (mut middles, mut heights) = (vec![None; mesh.edge_count() / 2], Vec::new());
        for (count, (first, tally)) in mesh.triangles().into_iter().enumerate() {
            if count % AT_ONCE == 0 {
                pause().await;
            }
            let edges = mesh.triangle(first);
            let corners = edges.map(|edge| mesh.point(edge));
            let middle = corners.iter().map(IVec2::as_dvec2).sum::<DVec2>() / 3.0;
            if tally.is_blocked()
                || middle.min_element() <= 0.0
                || middle.max_element() >= f64::from(SIDE)
            {
                continue;
            }
            let middle = middle * self.metres_per_unit;
            self.floors.probe(middle, &mut centre);
            for (rank, level) in centre.levels.iter().enumerate() {
                let Some(detail) = self.detail(middle, level, tally, &mut doors) else { continue };
                let numbers = [0, 1, 2].map(|at| {
                    let point = (corners[at] + corners[(at + 1) % 3]).as_dvec2()
                        * self.metres_per_unit
                        / 2.0;
                    let (first, known) = middles[edges[at] as usize / 2].get_or_insert_with(|| {
                        self.floors.probe(point, &mut scratch);
                        let start = heights.len();
                        heights.extend(scratch.levels.iter().map(|own| own.height));
                        (stack.reserve(scratch.levels.len()), start..heights.len())
                    });
                    let there = match self.is_alike(&centre.levels, &heights[known.clone()]) {
                        true => Some(rank),
                        false => self.floors.follow(detail.anchor, point, &mut scratch),
                    };
                    let number = there
                        .filter(|&rank| rank < known.len())
                        .map(|rank| *first + 2 * rank as u32 + edges[at] % 2);
                    number
                        .filter(|&own| stack.owners[own as usize] == u32::MAX)
                        .unwrap_or_else(|| stack.reserve(1))
                });
                stack.add(numbers, corners, detail);
            }
        }
        let Stack { edges, owners, details } = stack;
        let kind =
            |edge: usize| details.get(owners[edge] as usize).map(|own| (own.cost, own.doors));
        let is_free = Vec::from_iter(owners.iter().map(|&owner| owner != u32::MAX));
        let mut kept = Vec::new();
        let may_join = |pair: usize| kind(2 * pair) == kind(2 * pair + 1);
        let tile = convex::merge(edges, &is_free, may_join, |edge| {
            kept.push(details[owners[edge] as usize])
        });
        Tile { details: kept, doors, ..tile }
    }

    /// Whether two columns plainly have the same levels.
    fn is_alike(&self, levels: &[Level], heights: &[f64]) -> bool {
        let is_near = |(level, height): (&Level, &f64)| {
            (level.height - height).abs() < self.floors.walker.height / 2.0
        };
        levels.len() == heights.len()
            && (levels.len() == 1 || levels.iter().zip(heights).all(is_near))
    }

    /// `None` if the level is blocked there. `doors` has each set of doors that some triangle is in.
    fn detail(
        &self,
        point: DVec2,
        level: &Level,
        tally: Tally,
        doors: &mut Vec<Vec<MarkerId>>,
    ) -> Option<Detail> {
        let mut cost = match level.footing {
            Footing::Ground => tally.factor(),
            Footing::Road => self.road,
            Footing::Floor => 1.0,
        };
        let (mut own, mut zones) = (Vec::new(), Vec::new());
        for effect in self.prisms.effects(point, *level) {
            match effect {
                Effect::Blocks => return None,
                Effect::Door(id) => own.push(*id),
                Effect::Costs(name, _) if zones.contains(&name) => {}
                Effect::Costs(name, factor) => {
                    zones.push(name);
                    cost *= factor;
                }
            }
        }
        let number = doors.iter().position(|known| *known == own).unwrap_or(doors.len());
        doors.extend((number == doors.len()).then_some(own));
        let anchor = point.extend(level.height).xzy();
        Some(Detail { anchor, cost: Tally::of_factor(cost).factor() as f32, doors: number as u32 })
    }
}
