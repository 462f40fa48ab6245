//! A road's own way between two points: Dijkstra's search, on a grid laid over the ground.
//!
//! The costs of slope and water follow Galin and others, "Procedural Generation of Roads" (2010).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use terrane_base::grid::Rect;
use terrane_recipe::Road;

use crate::kernels::coarse::Frame;
use crate::kernels::point::distance;
use crate::pipeline::Pipeline;

/// Along the straight line between the two.
const CELLS: f64 = 130.0;
/// An eighth of the ways that a road can go, in cells. Long ones let it cross a slope at a slant.
const WAYS: [[isize; 2]; 4] = [[1, 0], [1, 1], [2, 1], [3, 1]];

/// What a way is looked for on.
pub(super) struct Map {
    pub ground: Pipeline,
    pub spacing: f64,
    pub extent: Option<Rect>,
}

/// `points` and the result are in lattice steps.
pub(super) fn route(map: &Map, points: &[[f64; 2]], settings: &Road) -> Vec<[f64; 2]> {
    let mut line = vec![points[0]];
    for ends in points.windows(2) {
        line.extend(leg(map, [ends[0], ends[1]], settings));
        line.push(ends[1]);
    }
    for _ in 0..2 {
        let before = line.clone();
        for (point, three) in line[1..].iter_mut().zip(before.windows(3)) {
            if !points.contains(point) {
                *point = [0, 1].map(|i| 0.25 * (three[0][i] + three[2][i]) + 0.5 * three[1][i]);
            }
        }
    }
    line
}

/// The corners between two ends.
fn leg(map: &Map, ends: [[f64; 2]; 2], settings: &Road) -> Vec<[f64; 2]> {
    let length = distance(ends[0], ends[1]);
    let cell = (length / CELLS).max(1.5 * settings.width / map.spacing).ceil() as i64;
    let around = Rect::around(&ends).grown((0.4 * length) as i64 + 2 * cell);
    let rect = map.extent.and_then(|extent| extent.overlap(&around)).unwrap_or(around);
    let size = rect.cells().map(|cells| (cells / cell).max(2) as usize + 1);
    let frame = Frame { origin: rect.min, cell, size };
    let ground = map.ground.survey(&frame);
    let heights: Vec<f32> = ground.iter().map(|spot| spot.height).collect();
    let metres = (cell as f64 * map.spacing) as f32;
    // Per metre, to stand at a node: more on a hillside, which must be cut, and far more in water.
    let toll = |node: usize| {
        let [east, south] = [1, size[0]].map(|step| {
            let other =
                if step == 1 && (node + 1).is_multiple_of(size[0]) { node } else { node + step };
            (heights.get(other).unwrap_or(&heights[node]) - heights[node]) / metres
        });
        let depth = ground[node].water - heights[node];
        1.0 + 8.0 * (east * east + south * south)
            + if depth > -0.5 { 25.0 + 10.0 * depth } else { 0.0 }
    };
    let tolls: Vec<f32> = (0..frame.len()).map(toll).collect();
    let turned = WAYS.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
    let mut ways: Vec<_> = turned.flat_map(|[a, b]| [[a, b], [-a, b], [a, -b], [-a, -b]]).collect();
    ways.sort_unstable();
    ways.dedup();

    let [start, goal] = ends.map(|end| {
        let (corners, [east, south]) = frame.corners(end);
        corners[usize::from(east > 0.5) + 2 * usize::from(south > 0.5)]
    });
    let (mut costs, mut from) = (vec![f32::INFINITY; frame.len()], vec![start; frame.len()]);
    // The bits of costs sort as they do.
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    costs[start] = 0.0;
    while let Some(Reverse((bits, node))) = queue.pop().filter(|entry| entry.0.1 != goal) {
        if bits != costs[node].to_bits() {
            continue;
        }
        for &[east, south] in &ways {
            let column = (node % size[0]).wrapping_add_signed(east);
            let row = (node / size[0]).wrapping_add_signed(south);
            if column >= size[0] || row >= size[1] {
                continue;
            }
            let other = row * size[0] + column;
            let middle = node.wrapping_add_signed(south / 2 * size[0] as isize + east / 2);
            let run = ((east * east + south * south) as f32).sqrt() * metres;
            let effort =
                (heights[other] - heights[node]) / (run * (settings.max_grade as f32).max(0.01));
            let climb = effort * effort * (1.0 + effort * effort);
            let cost = costs[node] + run * (0.5 * (tolls[other] + tolls[middle]) + climb);
            if cost < costs[other] {
                (costs[other], from[other]) = (cost, node);
                queue.push(Reverse((cost.to_bits(), other)));
            }
        }
    }
    let back = std::iter::successors(Some(from[goal]), |&node| Some(from[node]));
    let mut corners: Vec<_> =
        back.take_while(|&node| node != start).map(|node| frame.position(node)).collect();
    corners.reverse();
    corners
}
