//! The cheapest way between two nodes of the lattice, by A*.
//!
//! The cost of a leg depends only on its own nodes, and is the same in both directions. So two roads
//! that meet twice are the same between, and need to know nothing of each other to merge.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use terrane_base::grid::Rect;
use terrane_base::jobs::{pause, vectorised};

use super::Roads;
use super::lattice::{BLOCK, Node};
use super::links::Ellipse;
use crate::gen2::network::length;
use crate::gen2::sites::Placed;
use crate::kernels::point::Point;
use crate::kernels::ramp::{greater, mix};

/// In nodes, along an axis. Long legs let a road cross a slope at a slant.
const LONGEST_LEG: i64 = 3;
/// Those that differ in direction, taken one way.
const LEGS: usize = 16;
/// Rounding the corners shortens a road, so it is planned to this share of its grade.
const SLACK: f32 = 0.86;
/// What these add to the cost of a metre: the full grade, and each square metre of the depth of a cut
/// or a fill.
const CLIMB: f32 = 1.2;
const CUT: f32 = 0.3;
/// In metres: the most that a leg may rise past its grade, and what the first of those costs.
const MOST_EXCESS: f32 = 5.0;
const EXCESS: f32 = 700.0;
/// What a fault of an earlier route adds to the toll of the nearest node.
const AVOIDED: f32 = 150.0;

/// A point of a road, in steps, and its height.
pub(super) type Stop = (Point, f32);

/// The nodes of a rectangle, row by row.
struct Chart {
    frame: Rect,
    pitch: usize,
    levels: Vec<f32>,
    /// Infinite where no road may go, as it is all round the edge.
    tolls: Vec<f32>,
}

/// One of the ways from a node to one that comes later in a chart.
struct Leg {
    offset: usize,
    /// In metres.
    run: f32,
    rise: f32,
    /// For each row or column that it crosses: the nodes on either side, how far it lies from the
    /// first to the second, and the share of the leg that is behind.
    crossings: Vec<([usize; 2], f32, f32)>,
}

impl Leg {
    fn all(pitch: i64, metres: f32, grade: f32) -> Vec<Self> {
        let ways = Rect { min: [-LONGEST_LEG, 0], max: [LONGEST_LEG; 2] }.points();
        let is_own = |way: &[i64; 2]| {
            way[0] + way[1] * pitch > 0
                && !(2..=LONGEST_LEG).any(|by| way.iter().all(|c| c % by == 0))
        };
        let leg = |way: [i64; 2]| {
            let (run, count) = (metres * length(way.map(|c| c as f32)), way[0].abs().max(way[1]));
            let (major, strides) = (usize::from(way[1] == count), [1, pitch]);
            let crossing = |line: i64| {
                let (aside, ahead) = (way[1 - major] * line, way[major].signum() * line);
                let first = ahead * strides[major] + aside.div_euclid(count) * strides[1 - major];
                let [between, along] =
                    [aside.rem_euclid(count), line].map(|own| own as f32 / count as f32);
                // They count from a row earlier, since one may lie to the west.
                (
                    [first, first + strides[1 - major]].map(|own| (own + pitch) as usize),
                    between,
                    along,
                )
            };
            let (offset, crossings) =
                ((way[0] + way[1] * pitch) as usize, (1..count).map(crossing).collect());
            Self { offset, run, rise: run * grade * SLACK, crossings }
        };
        ways.filter(is_own).map(leg).collect()
    }

    /// Its cost from each of a run of nodes. That is infinite where it cannot be built.
    #[inline(always)]
    fn costs(&self, chart: &Chart, first: usize, out: &mut [f32]) {
        let span = |offset: usize| first + offset..first + offset + out.len();
        let (starts, ends) = (&chart.levels[span(0)], &chart.levels[span(self.offset)]);
        let tolls = chart.tolls[span(0)].iter().zip(&chart.tolls[span(self.offset)]);
        let (len, share) = (out.len(), 1.0 / (self.crossings.len() + 1) as f32);
        out.iter_mut().zip(tolls).for_each(|(out, (start, end))| *out = 0.5 * (start + end));
        for &(sides, between, along) in &self.crossings {
            let [near, far] = sides.map(|offset| first + offset - chart.pitch);
            let levels = chart.levels[near..][..len].iter().zip(&chart.levels[far..][..len]);
            let tolls = chart.tolls[near..][..len].iter().zip(&chart.tolls[far..][..len]);
            for (out, (((&a, &b), (near, far)), (&start, &end))) in
                out.iter_mut().zip(levels.zip(tolls).zip(starts.iter().zip(ends)))
            {
                let depth = mix(a, b, between) - mix(start, end, along);
                *out += near * (1.0 - between) + far * between + CUT * depth * depth;
            }
        }
        for (out, (start, end)) in out.iter_mut().zip(starts.iter().zip(ends)) {
            let climb = (end - start).abs();
            let excess = greater(climb - self.rise, 0.0);
            let effort = (climb - excess) * (1.0 / self.rise);
            let cost = self.run * (*out * share + CLIMB * effort * effort)
                + EXCESS * excess * (1.0 + 0.4 * excess);
            *out = if excess > MOST_EXCESS { f32::INFINITY } else { cost };
        }
    }
}

impl Roads {
    /// The nodes around an ellipse, barred outside it.
    async fn chart(&self, ellipse: &Ellipse) -> Chart {
        let cell = self.units.road_cell();
        let inner = ellipse.rect().divided(cell);
        let frame = inner.grown(LONGEST_LEG + 1);
        let [pitch, rows] = frame.cells().map(|cells| cells as usize + 1);
        let (mut levels, mut tolls) = (vec![0.0; pitch * rows], vec![f32::INFINITY; pitch * rows]);
        for block in Vec::from_iter(inner.divided(BLOCK).points()) {
            let first = block.map(|c| c * BLOCK);
            let shared = Rect { min: first, max: first.map(|c| c + BLOCK - 1) }.shared(&inner);
            let mut places = Vec::from_iter(shared.into_iter().flat_map(Rect::points));
            places.retain(|place| ellipse.holds(place.map(|c| (c * cell) as f64)));
            if places.is_empty() {
                continue;
            }
            let own = self.block(block).await;
            pause().await;
            for [x, z] in places {
                let Node { level, toll } = own[((z - first[1]) * BLOCK + x - first[0]) as usize];
                let at = (z - frame.min[1]) as usize * pitch + (x - frame.min[0]) as usize;
                (levels[at], tolls[at]) = (level, toll);
            }
        }
        Chart { frame, pitch, levels, tolls }
    }

    pub(super) async fn router(&self, ends: &[Placed; 2]) -> Router<'_> {
        let ellipse = self.ellipse(ends);
        let chart = self.chart(&ellipse).await;
        let metres = (self.units.road_cell() as f64 * self.units.spacing) as f32;
        Router {
            roads: self,
            foci: ellipse.foci,
            metres,
            legs: Leg::all(chart.pitch as i64, metres, self.settings.max_grade as f32),
            prices: Vec::with_capacity(chart.tolls.len()),
            unpriced: (0..chart.tolls.len() / chart.pitch).collect(),
            chart,
        }
    }
}

/// Finds one road's routes, within its ellipse.
pub(super) struct Router<'a> {
    roads: &'a Roads,
    foci: [Point; 2],
    chart: Chart,
    /// Between two nodes.
    metres: f32,
    legs: Vec<Leg>,
    /// For each node, the cost of each leg from it. A search reads those of one node together.
    prices: Vec<[f32; LEGS]>,
    /// The rows whose prices are missing or out of date.
    unpriced: BTreeSet<usize>,
}

impl Router<'_> {
    /// Later routes keep away from a point if they can.
    pub fn avoid(&mut self, point: Point) {
        let (chart, cell) = (&mut self.chart, self.roads.units.road_cell() as f64);
        let [x, z] =
            [0, 1].map(|i| ((point[i] / cell).round() as i64 - chart.frame.min[i]) as usize);
        chart.tolls[z * chart.pitch + x] += AVOIDED;
        self.unpriced.extend(z.saturating_sub(LONGEST_LEG as usize)..=z);
    }

    async fn price(&mut self) {
        let (Self { roads, chart, legs, prices, unpriced, .. }, mut own) = (self, Vec::new());
        while let Some(row) = unpriced.pop_first() {
            let tolls = &chart.tolls[row * chart.pitch..][..chart.pitch];
            prices.resize(prices.len().max((row + 1) * chart.pitch), [f32::INFINITY; LEGS]);
            let Some(west) = tolls.iter().position(|toll| toll.is_finite()) else { continue };
            let east = tolls.iter().rposition(|toll| toll.is_finite()).unwrap_or(west);
            own.resize(east + 1 - west, 0.0);
            let first = row * chart.pitch + west;
            vectorised!(roads.ground.simd, {
                for (number, leg) in legs.iter().enumerate() {
                    leg.costs(chart, first, &mut own);
                    prices[first..].iter_mut().zip(&own).for_each(|(all, own)| all[number] = *own);
                }
            });
            pause().await;
        }
    }

    /// From one end to the other.
    pub async fn route(&mut self) -> Option<Vec<Stop>> {
        self.price().await;
        let Self { roads, foci, ref chart, metres, ref legs, ref prices, .. } = *self;
        let (&Chart { frame, pitch, .. }, len) = (chart, chart.levels.len());
        let cell = roads.units.road_cell();
        let [start, goal] = foci.map(|focus| {
            let [x, z] = [0, 1].map(|i| (focus[i] as i64 / cell - frame.min[i]) as usize);
            z * pitch + x
        });
        let place = |node: usize| [node as u32 % pitch as u32, node as u32 / pitch as u32];
        let target = place(goal).map(|c| c as f32);
        let least_left =
            |node: usize| metres * length([0, 1].map(|i| place(node)[i] as f32 - target[i]));

        // A finished node has a cost of 0, so no leg ends on it. The bits of costs sort as they do.
        let (mut costs, mut from) = (vec![f32::INFINITY; len], vec![0; len]);
        let mut queue = BinaryHeap::from([Reverse(start as u64)]);
        costs[start] = 1.0;
        for popped in 1_usize.. {
            if popped % 128 == 0 {
                pause().await;
            }
            let node = queue.pop()?.0 as u32 as usize;
            let cost = std::mem::take(&mut costs[node]);
            if node == goal {
                break;
            } else if cost == 0.0 {
                continue;
            }
            // Few legs are a gain, and no branch could guess which.
            let (mut gains, mut count) = ([(0, 0.0); 2 * LEGS + 1], 0);
            for (number, leg) in legs.iter().enumerate() {
                let [later, earlier] = [node + leg.offset, node - leg.offset];
                for (other, owner) in [(later, node), (earlier, earlier)] {
                    gains[count] = (other, cost + prices[owner][number]);
                    count += usize::from(gains[count].1 < costs[other]);
                }
            }
            for &(other, cost) in &gains[..count] {
                (costs[other], from[other]) = (cost, node as u32);
                let rank = (cost + least_left(other)).to_bits();
                queue.push(Reverse(u64::from(rank) << 32 | other as u64));
            }
        }
        let back =
            std::iter::successors(Some(goal), |&at| (at != start).then(|| from[at] as usize));
        let stop = |node: usize| {
            let point = [0, 1].map(|i| ((frame.min[i] + i64::from(place(node)[i])) * cell) as f64);
            (point, chart.levels[node])
        };
        let mut stops = Vec::from_iter(back.map(stop));
        stops.reverse();
        Some(stops)
    }
}
