//! A rough route over unloaded ground: A* on samples half a tile apart. It builds no tile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_base::jobs::pause;
use terrane_world::ground::Square;
use terrane_world::world::World;

use super::compass::Onward;
use crate::build::Traveller;
use crate::costs::Going;
use crate::mesh::{Layout, closest_on_segment};

/// Nodes along the side of a block, which is sampled at once.
const BLOCK: i64 = 16;
/// The nodes are spread out until a straight line to the goal passes no more than this many.
const MAX_LENGTH: f64 = 512.0;
/// Past this many blocks it goes straight on from the nearest that it has come.
const MAX_BLOCKS: usize = 2048;
/// Nodes between two pauses.
const AT_ONCE: usize = 256;
/// The heuristic's weight. A rough route need not be the best one.
const HASTE: f64 = 1.3;
/// Slopes between samples are gentler than those between them. Ground starts to cost more at this share of a
/// walker's limit, and at the limit itself costs `STEEP` more.
const GENTLE: f64 = 0.4;
const STEEP: f64 = 6.0;
/// What is surely blocked costs this much, since the samples may have missed a way through.
const BLOCKED: f64 = 40.0;
/// Half of the moves; the rest are their opposites.
const MOVES: [[i64; 2]; 8] = [[1, 0], [2, 1], [1, 1], [1, 2], [0, 1], [-1, 2], [-1, 1], [-2, 1]];

#[derive(Clone, Copy)]
struct Node {
    height: f32,
    /// Of a metre there.
    factor: f32,
    cost: f64,
    /// The move that led here.
    came: [i8; 2],
    is_done: bool,
}

struct Lattice {
    world: World,
    traveller: Traveller,
    /// In steps, and in metres.
    stride: i64,
    metres: f64,
    /// The centre lines of the recipe's own roads.
    own_roads: Vec<Vec<[f64; 3]>>,
    blocks: FxHashMap<I64Vec2, usize>,
    nodes: Vec<Node>,
}

impl Lattice {
    fn place(&self, node: I64Vec2) -> DVec2 {
        node.as_dvec2() * self.metres
    }

    fn number(&self, node: I64Vec2) -> Option<usize> {
        let [x, z] = node.rem_euclid(I64Vec2::splat(BLOCK)).to_array();
        Some(self.blocks.get(&node.div_euclid(I64Vec2::splat(BLOCK)))? + (z * BLOCK + x) as usize)
    }

    /// The same for the node a `step` from one whose number is `at`. Most are in the same block.
    fn beside(&self, node: I64Vec2, at: usize, step: I64Vec2) -> Option<usize> {
        let within = node.rem_euclid(I64Vec2::splat(BLOCK)) + step;
        match within.min_element() >= 0 && within.max_element() < BLOCK {
            true => at.checked_add_signed((step.y * BLOCK + step.x) as isize),
            false => self.number(node + step),
        }
    }

    /// Samples the blocks that the moves from a node reach.
    async fn load_around(&mut self, node: I64Vec2) -> Result<()> {
        for corner in [[-2, -2], [2, -2], [-2, 2], [2, 2]] {
            let block = (node + I64Vec2::from(corner)).div_euclid(I64Vec2::splat(BLOCK));
            if !self.blocks.contains_key(&block) {
                self.load(block).await?;
                pause().await;
            }
        }
        Ok(())
    }

    async fn load(&mut self, block: I64Vec2) -> Result<()> {
        const SIDE: usize = BLOCK as usize + 2;
        let (first, Traveller { walker, prices }) = (block * BLOCK - 1, &self.traveller);
        let square =
            Square { first: (first * self.stride).into(), stride: self.stride, side: SIDE };
        let (ground, mut covers) =
            (self.world.sampler().sound(square).await?, vec![1.0; SIDE * SIDE]);
        if let Some(prices) = prices.as_ref().filter(|own| own.reads_cover()) {
            self.world.sampler().survey(square, |sample| {
                covers[sample.index] =
                    prices.cover(sample.habitat().material, sample.habitat().biome);
            })?;
        }
        let area = Area::new(self.place(first).into(), self.place(first + BLOCK + 1).into());
        let (roads, limits) = (
            self.roads(&area)?,
            self.world.reachable().area(self.world.spacing()).grown(self.metres),
        );
        self.blocks.insert(block, self.nodes.len());
        for (row, column) in
            (1..SIDE - 1).flat_map(|row| (1..SIDE - 1).map(move |column| (row, column)))
        {
            let (at, point) =
                (row * SIDE + column, self.place(first + I64Vec2::new(column as i64, row as i64)));
            let [height, depth] = ground[at];
            let rise = |step: usize| {
                f64::from(
                    (ground[at + step][0] - height).abs() + (ground[at - step][0] - height).abs(),
                ) / 2.0
            };
            let is_near = |[from, to]: &[DVec2; 2]| {
                closest_on_segment(*from, *to, point).distance(point) <= 0.6 * self.metres
            };
            let is_road = roads.iter().any(is_near);
            // A road is graded, and has bridges.
            let (grade, depth) = match is_road {
                true => (0.0, 0.0),
                false => (DVec2::new(rise(1), rise(SIDE)).length() / self.metres, f64::from(depth)),
            };
            let going = Going { cover: covers[at], is_road, is_wet: depth > 0.0, grade };
            let factor = prices.as_ref().map_or(1.0, |own| own.factor(going));
            let steepness = ((grade / walker.grade().max(1e-3) - GENTLE) / (1.0 - GENTLE)).max(0.0);
            let is_blocked = depth > walker.max_depth
                || factor.is_infinite()
                || !limits.contains(point.into())
                || self.world.field().rasters.is_no_go((point / self.world.spacing()).into());
            let factor = if is_blocked {
                BLOCKED
            } else {
                factor * (1.0 + STEEP * steepness * steepness).min(BLOCKED)
            };
            self.nodes.push(Node {
                height,
                factor: factor as f32,
                cost: f64::INFINITY,
                came: [0; 2],
                is_done: false,
            });
        }
        Ok(())
    }

    /// The pieces of the roads' centre lines that are near `area`.
    fn roads(&self, area: &Area) -> Result<Vec<[DVec2; 2]>> {
        let near = area.overlap(&Area::around([0.0; 2], MAX_COORDINATE));
        // Listing the roads of a wider area would take longer than all the rest.
        let near = near.filter(|own| own.size()[0] <= 2048.0);
        let between_sites = near.map_or(Ok(Vec::new()), |near| self.world.site_roads(near))?;
        let lines = between_sites.iter().map(|road| &road.points).chain(&self.own_roads);
        let pieces = lines
            .flat_map(|line| line.windows(2))
            .map(|ends| [ends[0], ends[1]].map(|end| DVec3::from(end).xz()));
        Ok(pieces
            .filter(|[from, to]| Area::new(from.to_array(), to.to_array()).overlap(area).is_some())
            .collect())
    }
}

pub(super) async fn route(
    world: World,
    layout: Layout,
    traveller: Traveller,
    [start, goal]: [DVec3; 2],
) -> Result<Onward> {
    let steps = (start.xz().distance(goal.xz()) / layout.spacing / MAX_LENGTH) as u64;
    let stride = (steps.next_power_of_two() as i64).max(layout.cells / 2).clamp(1, 1 << 20);
    let rate = HASTE * traveller.prices.as_ref().map_or(1.0, |own| own.least);
    let metres = stride as f64 * layout.spacing;
    let mut lattice = Lattice {
        own_roads: world.roads(),
        world,
        traveller,
        stride,
        metres,
        blocks: FxHashMap::default(),
        nodes: Vec::new(),
    };
    let [first, last] = [start, goal].map(|end| (end.xz() / metres).round().as_i64vec2());
    let left = |node: I64Vec2| (last - node).as_dvec2().length();

    lattice.load_around(first).await?;
    if let Some(at) = lattice.number(first) {
        lattice.nodes[at].cost = 0.0;
    }
    let (mut open, mut nearest, mut count) =
        (BinaryHeap::from([Reverse((0, first.to_array()))]), first, 0);
    while let Some(Reverse((_, node))) = open.pop() {
        let node = I64Vec2::from(node);
        let Some(at) = lattice.number(node).filter(|&at| !lattice.nodes[at].is_done) else {
            continue;
        };
        lattice.nodes[at].is_done = true;
        nearest = if left(node) < left(nearest) { node } else { nearest };
        if node == last || lattice.blocks.len() > MAX_BLOCKS {
            break;
        }
        lattice.load_around(node).await?;
        let here = lattice.nodes[at];
        for step in MOVES.into_iter().map(I64Vec2::from).flat_map(|step| [step, -step]) {
            let Some(next) =
                lattice.beside(node, at, step).filter(|&next| !lattice.nodes[next].is_done)
            else {
                continue;
            };
            let mut factor = (here.factor + lattice.nodes[next].factor) / 2.0;
            if step.abs().max_element() == 2 {
                // It passes between two other nodes.
                let passed = [step / 2, step - step / 2].map(|own| lattice.beside(node, at, own));
                factor = passed
                    .iter()
                    .flatten()
                    .fold(factor / 2.0, |sum, &at| sum + lattice.nodes[at].factor / 4.0);
            }
            let cost = here.cost + f64::from(factor) * step.as_dvec2().length();
            if cost < lattice.nodes[next].cost {
                (lattice.nodes[next].cost, lattice.nodes[next].came) =
                    (cost, step.to_array().map(|c| c as i8));
                open.push(Reverse((
                    (cost + rate * left(node + step)).to_bits(),
                    (node + step).to_array(),
                )));
            }
        }
        count += 1;
        if count % AT_ONCE == 0 {
            pause().await;
        }
    }

    let (mut points, mut node) = (vec![goal], nearest);
    while let Some(own) = lattice.number(node).filter(|_| node != first).map(|at| lattice.nodes[at])
    {
        points.extend((node != last).then(|| lattice.place(node).extend(own.height.into()).xzy()));
        node -= I64Vec2::from(own.came.map(i64::from));
    }
    points.push(start);
    points.reverse();
    Ok(Onward::new(&points))
}
