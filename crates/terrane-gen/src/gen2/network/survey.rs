//! The network of real ground, worked out over all of it when the world opens.

use terrane_base::grid::Rect;
use terrane_base::jobs::Runtime;

use super::{Frame, Node, SINK, WAYS, Window};
use crate::gen2::units::Units;
use crate::kernels::coarse;
use crate::kernels::priority_flood::{Flow, flood, neighbours};
use crate::pipeline::Pipeline;

/// In metres. A shallower hollow is taken for a fault of the survey, and a river cuts through it.
const SHALLOWEST_LAKE: f32 = 25.0;
/// How far a river lies below the ground.
const BANK: f32 = 0.6;

/// By node, row by row.
pub(in crate::gen2) struct Survey {
    /// The first cell.
    origin: [i64; 2],
    size: [usize; 2],
    /// Above the sea.
    heights: Vec<f32>,
    catchments: Vec<f32>,
    ways: Vec<u8>,
    is_lake: Vec<bool>,
    river: f32,
    /// In metres.
    cell: f32,
}

impl Survey {
    /// `river` is the least catchment of a river, and `lake` the least area of a lake, both in
    /// square kilometres.
    pub fn new(
        ground: &Pipeline,
        extent: &Rect,
        units: &Units,
        [river, lake]: [f32; 2],
        runtime: &Runtime,
    ) -> Self {
        let cell = 2 * units.cell;
        // The outermost nodes lie past the edge, so that rivers run all the way to it.
        let origin = extent.min.map(|c| c.div_euclid(cell) - 1);
        let size = [0, 1].map(|i| (extent.max[i].div_euclid(cell) + 2 - origin[i]) as usize);
        let frame = coarse::Frame { origin: origin.map(|c| c * cell + units.cell), cell, size };
        let mut ground = ground.heights_on(frame, runtime, 0.0);
        ground.iter_mut().for_each(|height| *height -= units.sea.level);
        let cell = 2.0 * units.cell_metres();
        let (flow, own) = (flood(&ground, size, 0.0), cell * cell * 1e-6);
        let filled = flow.filled(&ground);
        let mut catchments =
            Vec::from_iter(flow.catchments().into_iter().map(|count| count as f32 * own));
        let mut levels = vec![f32::NAN; ground.len()];
        for (level, nodes) in lakes(&ground, &filled, size, (lake / own).max(4.0)) {
            nodes.iter().for_each(|&node| levels[node] = level);
            // However little drains into it, it has an outflow.
            let outlet = nodes.into_iter().max_by(|&a, &b| catchments[a].total_cmp(&catchments[b]));
            outlet.into_iter().for_each(|node| catchments[node] = catchments[node].max(river));
        }
        for (node, receiver) in flow.downstream() {
            catchments[receiver] = catchments[receiver].max(catchments[node]);
        }
        let is_wet = |node: usize| catchments[node] >= river || !levels[node].is_nan();
        let heights = grade(&flow, &ground, &filled, &levels, is_wet);
        let way = |node: usize| {
            let offset = flow.receivers[node] as isize - node as isize;
            let way =
                WAYS.iter().position(|[east, south]| east + south * size[0] as isize == offset);
            way.map_or(SINK, |way| way as u8)
        };
        let ways = Vec::from_iter((0..ground.len()).map(way));
        let is_lake =
            (0..ground.len()).map(|node| heights[node] == levels[node] || ground[node] <= 0.0);
        Self { origin, size, is_lake: is_lake.collect(), heights, catchments, ways, river, cell }
    }

    pub fn tile(&self, tile: Frame) -> Vec<Node> {
        /// Rounds of straightening, each of which reads one cell further.
        const ROUNDS: usize = 2;
        let frame = tile.grown(ROUNDS + 1);
        let node = |at: usize| {
            let place = [0, 1].map(|axis| (frame.cell_of(at)[axis] - self.origin[axis]) as usize);
            let blank = Node { at: [0.5; 2], height: 1.0, way: SINK, ..Node::default() };
            if place[0] >= self.size[0] || place[1] >= self.size[1] {
                return blank;
            }
            let own = place[1] * self.size[0] + place[0];
            let (height, catchment, way) =
                (self.heights[own], self.catchments[own], self.ways[own]);
            Node {
                height,
                catchment,
                way,
                lake: self.is_lake[own].into(),
                floor: 0.5 * self.cell,
                ..blank
            }
        };
        let mut window = Window { frame, nodes: (0..frame.len()).map(node).collect() };
        (0..ROUNDS).for_each(|_| window.straighten(|node| node.catchment >= self.river, 0.5, 0.2));
        window.part(tile)
    }
}

/// Each lake's level and nodes: the deep hollows, and the level stretches as which surveys show water.
fn lakes(ground: &[f32], filled: &[f32], size: [usize; 2], fewest: f32) -> Vec<(f32, Vec<usize>)> {
    let (mut lakes, mut is_seen) = (Vec::new(), vec![false; ground.len()]);
    for is_hollow in [true, false] {
        let levels = if is_hollow { filled } else { ground };
        let is_open = |node: usize| match is_hollow {
            true => filled[node] - ground[node] >= SHALLOWEST_LAKE,
            false => neighbours(node, size).all(|other| ground[other] == ground[node]),
        };
        for first in 0..ground.len() {
            let level = levels[first];
            if is_seen[first] || level <= 0.0 || !is_open(first) {
                continue;
            }
            let (mut nodes, mut next) = (vec![first], 0);
            is_seen[first] = true;
            while let Some(&node) = nodes.get(next) {
                let is_in = |&other: &usize| {
                    levels[other] == level && (!is_hollow || ground[other] < level)
                };
                let others = neighbours(node, size).filter(is_in);
                nodes.extend(others.filter(|&other| !std::mem::replace(&mut is_seen[other], true)));
                next += 1;
            }
            // A plain in whole metres is level too, but in ragged strips.
            let open = nodes.iter().filter(|&&node| is_open(node)).count();
            if nodes.len() as f32 >= fewest && (is_hollow || 4 * open >= nodes.len()) {
                lakes.push((level, nodes));
            }
        }
    }
    lakes
}

/// Heights that never rise along a river. Where one meets a bar, half is cut and half is filled.
fn grade(
    flow: &Flow,
    ground: &[f32],
    filled: &[f32],
    lakes: &[f32],
    is_wet: impl Fn(usize) -> bool,
) -> Vec<f32> {
    let links = || flow.downstream().filter(|&(node, _)| is_wet(node));
    let cut_down = |heights: &mut [f32]| {
        for (node, receiver) in links().filter(|&(_, receiver)| lakes[receiver].is_nan()) {
            heights[receiver] = heights[receiver].min(heights[node]);
        }
    };
    let mut heights = ground.to_vec();
    cut_down(&mut heights);
    for (node, height) in heights.iter_mut().enumerate().filter(|&(node, _)| ground[node] > 0.0) {
        let level = (0.5 * (*height + filled[node]) - BANK).max(0.01);
        *height = if lakes[node].is_nan() { level } else { lakes[node] };
    }
    cut_down(&mut heights);
    for (node, receiver) in links().rev() {
        heights[node] = heights[node].max(heights[receiver]);
    }
    heights
}
