//! The drainage network: one node in each cell of a lattice, which drains to a neighbour or is a
//! sink. No link rises, no two cross, and no catchment shrinks downstream.
//!
//! It is a pyramid. Each level keeps the larger streams of the one above, and finds the smaller ones
//! anew in a fixed number of passes, each of which reads only a node's neighbours. So a tile that is
//! worked out with an apron has the same bits as any larger window.

mod carve;
mod coasts;
mod lakes;
mod refine;
pub(super) mod survey;

use std::ops::Range;

use fearless_simd::Level;
use terrane_base::jobs::pause;
use terrane_base::noise::hash::Seed;

use super::country::{Country, Terrain};
use super::units::TOP_CELL;

/// Cells along the side of a tile.
pub(super) const TILE: usize = 64;
/// East and south to each neighbour. The one opposite `way` is `way ^ 4`, and odd ones are corners.
pub(super) const WAYS: [[isize; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// In place of a way: the sea, or the edge of a heightmap.
pub(super) const SINK: u8 = 8;
/// The height of a node that no pass has reached.
const UNREACHED: f32 = 1e6;

/// Lengths are in model metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Node {
    /// Its place in its cell, each from 0 to 1. At the finest level, the warp has moved it further.
    pub at: [f32; 2],
    /// Above the sea. In a lake, that of the water.
    pub height: f32,
    /// In square kilometres.
    pub catchment: f32,
    /// How far the level floor of its valley reaches.
    pub floor: f32,
    /// Above 0 in a lake: how much further that may spread.
    pub lake: f32,
    /// The rise over run of the ground on either side.
    pub sides: f32,
    /// The way that it drains.
    pub way: u8,
    /// Whether a coarser level fixed its height and its way.
    pub is_held: bool,
}

impl Node {
    pub fn is_sink(&self) -> bool {
        self.way == SINK
    }

    pub fn is_lake(&self) -> bool {
        self.lake > 0.0
    }
}

/// A square of cells of one level.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub level: u8,
    pub origin: [i64; 2],
    pub side: usize,
}

impl Frame {
    pub fn len(&self) -> usize {
        self.side * self.side
    }

    /// In model metres.
    pub fn cell(&self) -> f32 {
        TOP_CELL as f32 / (1_u32 << self.level) as f32
    }

    /// Of its first cell, in model metres.
    pub fn first_middle(&self) -> [i64; 2] {
        self.origin.map(|c| (2 * c + 1) * self.cell() as i64 / 2)
    }

    /// Copies those of its `nodes` that another frame holds too, which must be some.
    pub fn copy(&self, nodes: &[Node], other: &Self, out: &mut [Node]) {
        let end = |frame: &Self, axis: usize| frame.origin[axis] + frame.side as i64;
        let [columns, rows] =
            [0, 1].map(|i| self.origin[i].max(other.origin[i])..end(self, i).min(end(other, i)));
        for row in rows {
            let [from, to] = [self, other].map(|frame| {
                let start = (row - frame.origin[1]) as usize * frame.side
                    + (columns.start - frame.origin[0]) as usize;
                start..start + (columns.end - columns.start) as usize
            });
            out[to].copy_from_slice(&nodes[from]);
        }
    }

    pub fn grown(&self, margin: usize) -> Self {
        let origin = self.origin.map(|c| c - margin as i64);
        Self { origin, side: self.side + 2 * margin, ..*self }
    }

    /// The column and row of the node at an index.
    #[inline]
    pub fn place(&self, at: usize) -> [usize; 2] {
        [at % self.side, at / self.side]
    }

    #[inline]
    pub fn cell_of(&self, at: usize) -> [i64; 2] {
        let place = self.place(at);
        [0, 1].map(|axis| self.origin[axis] + place[axis] as i64)
    }

    /// From a node's index to its neighbour's.
    #[inline]
    pub fn offset(&self, way: usize) -> isize {
        WAYS[way][0] + WAYS[way][1] * self.side as isize
    }

    /// The indices of the nodes that are at least `margin` cells from the edge.
    pub fn inner(&self, margin: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        (margin..side - margin).flat_map(move |row| row * side + margin..(row + 1) * side - margin)
    }
}

/// The nodes of a frame, row by row.
pub(super) struct Window {
    pub frame: Frame,
    pub nodes: Vec<Node>,
}

impl Window {
    /// At the window's edge the answer may be `None` or wrong. Aprons hide that.
    #[inline]
    pub fn receiver(&self, at: usize) -> Option<usize> {
        let way = usize::from(self.nodes[at].way);
        let receiver = (way < WAYS.len()).then(|| at.wrapping_add_signed(self.frame.offset(way)));
        receiver.filter(|&receiver| receiver < self.nodes.len())
    }

    /// `at` must not be on the edge.
    #[inline]
    pub fn neighbour(&self, at: usize, way: usize) -> &Node {
        &self.nodes[at.wrapping_add_signed(self.frame.offset(way))]
    }

    /// From a node to its neighbour, in cells.
    #[inline]
    pub fn span(&self, at: usize, way: usize) -> [f32; 2] {
        let (own, other) = (self.nodes[at].at, self.neighbour(at, way).at);
        [0, 1].map(|axis| WAYS[way][axis] as f32 + other[axis] - own[axis])
    }

    /// The ways to the neighbours that drain to a node.
    #[inline]
    pub fn donors(&self, at: usize) -> impl Iterator<Item = usize> {
        (0..8).filter(move |&way| usize::from(self.neighbour(at, way).way) == way ^ 4)
    }

    /// The way to the donor with the largest catchment.
    pub fn main_donor(&self, at: usize) -> Option<usize> {
        // Which neighbours are donors cannot be predicted, so this has no branches. The bits of
        // catchments sort as they do.
        let rank = |way: usize| {
            let node = self.neighbour(at, way);
            let own = (u64::from(node.catchment.to_bits()) + 1) << 3 | way as u64;
            own * u64::from(usize::from(node.way) == way ^ 4)
        };
        let best = (0..8).map(rank).fold(0, u64::max);
        (best > 0).then_some(best as usize & 7)
    }

    /// Moves some nodes towards the line between their neighbours upstream and downstream. They stay
    /// within `slack` of their cells.
    fn straighten(&mut self, is_moved: impl Fn(&Node) -> bool, share: f32, slack: f32) {
        let moves = self.frame.inner(1).filter_map(|at| {
            let node = &self.nodes[at];
            let above = (!node.is_sink() && is_moved(node)).then(|| self.main_donor(at))??;
            let [up, down] = [above, node.way.into()].map(|way| self.span(at, way));
            let moved = |i: usize| node.at[i] + 0.5 * share * (up[i] + down[i]);
            Some((at, [0, 1].map(|axis| moved(axis).clamp(-slack, 1.0 + slack))))
        });
        for (at, place) in Vec::from_iter(moves) {
            self.nodes[at].at = place;
        }
    }

    /// The nodes of a frame that lies within its own.
    pub fn part(&self, frame: Frame) -> Vec<Node> {
        let mut nodes = vec![Node::default(); frame.len()];
        self.frame.copy(&self.nodes, &frame, &mut nodes);
        nodes
    }
}

#[inline]
pub(super) fn length([x, z]: [f32; 2]) -> f32 {
    (x * x + z * z).sqrt()
}

/// Four numbers from 0 to 1 for a cell.
#[inline]
fn draws(seed: Seed, cell: [i64; 2]) -> [f32; 4] {
    let bits = seed.with((cell[0] as u64).wrapping_add((cell[1] as u64) << 32)).0;
    [0, 16, 32, 48].map(|shift| (f32::from((bits >> shift) as u16) + 0.5) * (1.0 / 65_536.0))
}

/// All that makes the network of an endless country.
pub(super) struct Pyramid {
    pub simd: Level,
    pub seed: Seed,
    pub country: Country,
    pub finest: u8,
    /// The catchment of the smallest river, in square kilometres.
    pub river: f32,
    /// The height of every sink, in model metres. It is below the sea, which drowns the valleys.
    pub mouth: f32,
    pub lakes: lakes::Settings,
}

pub(super) use lakes::Settings as LakeSettings;

impl Pyramid {
    /// The passes of carving, by the cells at the edge of a window that each leaves wrong, and the
    /// longest new stream that keeps its catchment.
    fn passes(&self, level: u8) -> (Range<usize>, usize) {
        // Inheriting, straightening, lakes, and then the diagonals and banks each spoil some cells.
        let first = refine::SPOILT + 1 + lakes::SPOILT + 2;
        match level {
            0 => (2..26, 26),
            1 => (first..first + 12, 14),
            _ if level == self.finest => (first..first + 6, 0),
            _ => (first..first + 7, 8),
        }
    }

    /// A tile with its apron.
    fn padded(&self, tile: Frame) -> Frame {
        let (passes, longest) = self.passes(tile.level);
        // `finish` reads six cells further, and the passes end one short of their range.
        tile.grown((passes.end + longest.max(5) + lakes::apron(tile.level)).next_multiple_of(2))
    }

    /// The parents of a frame's cells, unless it is of the top level.
    fn parents(frame: Frame) -> Option<Frame> {
        let origin = frame.origin.map(|c| c / 2);
        Some(Frame { level: frame.level.checked_sub(1)?, origin, side: frame.side / 2 })
    }

    /// What a tile needs of the level above.
    pub fn above(&self, tile: Frame) -> Option<Frame> {
        Some(Self::parents(self.padded(tile))?.grown(coasts::MARGIN))
    }

    /// The nodes of a tile, from those of the frame `above` it.
    pub async fn tile(&self, tile: Frame, around: Option<Window>) -> Vec<Node> {
        let (level, (passes, longest)) = (tile.level, self.passes(tile.level));
        let (frame, seed) = (self.padded(tile), self.seed.with(level.into()));
        pause().await;
        let terrain = self.country.terrain(&frame).await;
        pause().await;
        let mut window = coasts::scatter(self, frame, &terrain, around.as_ref(), seed).await;
        pause().await;
        if let Some((above, around)) = Self::parents(frame).zip(around) {
            let parents = Window { frame: above, nodes: around.part(above) };
            refine::inherit(self, &parents, &terrain, seed, &mut window).await;
            pause().await;
            window.straighten(|node| node.is_held, 0.1, -0.05);
            pause().await;
            lakes::spread(self, &mut window, seed);
            pause().await;
        }
        carve::carve(self, &terrain, seed, passes, &mut window).await;
        pause().await;
        if level < self.finest {
            settle_catchments(&mut window, longest);
            pause().await;
            lakes::place(self, &terrain, &mut window, seed);
        } else {
            self.finish(&mut window, &terrain).await;
        }
        window.part(tile)
    }

    /// Lays the seabed, rounds the rivers' corners and warps it all. The finest level starts no river.
    async fn finish(&self, window: &mut Window, terrain: &Terrain) {
        for (node, &inland) in window.nodes.iter_mut().zip(&terrain.inland) {
            if node.is_sink() {
                node.height = self.mouth - self.country.seabed(inland);
            } else if !node.is_held {
                node.catchment = node.catchment.min(0.99 * self.river);
            }
        }
        for _ in 0..2 {
            coasts::open_mouths(self, window, terrain);
            pause().await;
        }
        for _ in 0..2 {
            window.straighten(|node| node.is_held, 0.5, 0.4);
            pause().await;
        }
        let (frame, shifts) = (window.frame, self.country.warp.shifts(&window.frame));
        for at in frame.inner(1) {
            let [east, south] = window.nodes[at].at.map(|share| share - 0.5);
            for (place, shifts) in window.nodes[at].at.iter_mut().zip(&shifts) {
                let change = |step: usize| 0.5 * (shifts[at + step] - shifts[at - step]);
                *place +=
                    (shifts[at] + east * change(1) + south * change(frame.side)) / frame.cell();
            }
        }
    }
}

/// A few passes leave catchments only about right. This makes sure that none is larger than the next
/// downstream, so that a river which has started never stops.
fn settle_catchments(window: &mut Window, longest: usize) {
    let own = window.frame.cell() * window.frame.cell() * 1e-6;
    let settled = |first: usize| {
        let (mut at, mut least) = (first, window.nodes[first].catchment);
        for _ in 0..=longest {
            let node = &window.nodes[at];
            if node.is_sink() || least <= own {
                return least;
            }
            least = least.min(node.catchment);
            match window.receiver(at) {
                Some(receiver) if !node.is_held => at = receiver,
                _ => return least,
            }
        }
        least.min(own)
    };
    let all = Vec::from_iter((0..window.nodes.len()).map(settled));
    window.nodes.iter_mut().zip(all).for_each(|(node, catchment)| node.catchment = catchment);
}
