//! Where water goes from each node, also out of hollows.
//!
//! Barnes, Lehman and Mulla, "Priority-Flood" (2014). Nodes leave the queue by their own height and
//! not by the flood's, so the way through a hollow follows its floor.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The steps east and south to a node's neighbours: first the sides, then the corners.
pub(crate) const NEIGHBOURS: [[isize; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// A forest over the nodes of a grid, with its roots at the edge and in the sea.
#[derive(Default)]
pub(crate) struct Flow {
    /// The node that each drains to. An outlet drains to itself.
    pub receivers: Vec<u32>,
    /// Every node, each before its receiver.
    pub order: Vec<u32>,
}

pub(crate) fn is_edge(node: usize, [width, height]: [usize; 2]) -> bool {
    let (column, row) = (node % width, node / width);
    column == 0 || row == 0 || column == width - 1 || row == height - 1
}

pub(crate) fn neighbours(node: usize, [width, height]: [usize; 2]) -> impl Iterator<Item = usize> {
    let (column, row) = (node % width, node / width);
    NEIGHBOURS.into_iter().filter_map(move |[east, south]| {
        let (column, row) = (column.wrapping_add_signed(east), row.wrapping_add_signed(south));
        (column < width && row < height).then(|| row * width + column)
    })
}

/// Nodes no higher than `sea` are outlets, like those on the edge.
pub(crate) fn flood(heights: &[f32], size: [usize; 2], sea: f32) -> Flow {
    const UNSEEN: u32 = u32::MAX;
    // Ties go by a hash, or water would cross a plain in straight lines.
    let entry = |node: usize| {
        let bits = heights[node].to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Reverse(u64::from(ordered) << 32 | u64::from((node as u32).wrapping_mul(0x9E37_79B1)))
    };
    let mut receivers = vec![UNSEEN; heights.len()];
    let (mut queue, mut order) = (BinaryHeap::new(), Vec::with_capacity(heights.len()));
    for node in (0..heights.len()).filter(|&node| heights[node] <= sea || is_edge(node, size)) {
        receivers[node] = node as u32;
        match neighbours(node, size).any(|other| heights[other] > sea) {
            true => queue.push(entry(node)),
            false => order.push(node as u32),
        }
    }
    while let Some(Reverse(key)) = queue.pop() {
        // The inverse of the hash's multiplier.
        let node = (key as u32).wrapping_mul(0x0E8B_2F51);
        order.push(node);
        for other in neighbours(node as usize, size) {
            if receivers[other] == UNSEEN {
                receivers[other] = node;
                queue.push(entry(other));
            }
        }
    }
    order.reverse();
    Flow { receivers, order }
}

impl Flow {
    /// Each node that is not an outlet, with its receiver, from the sources down.
    pub fn downstream(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let links = self.order.iter().map(|&node| (node, self.receivers[node as usize]));
        links.filter(|(node, to)| node != to).map(|(node, to)| (node as usize, to as usize))
    }

    /// The number of nodes that drain through each, itself included.
    pub fn catchments(&self) -> Vec<u32> {
        let mut counts = vec![1; self.receivers.len()];
        self.downstream().for_each(|(node, receiver)| counts[receiver] += counts[node]);
        counts
    }

    /// The ground with every hollow filled to where it spills.
    pub fn filled(&self, heights: &[f32]) -> Vec<f32> {
        let mut levels = heights.to_vec();
        for (node, receiver) in self.downstream().rev() {
            levels[node] = levels[node].max(levels[receiver]);
        }
        levels
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn filling_matches_draining_a_flooded_grid(heights in prop::collection::vec(-3..9_i8, 13 * 9)) {
            let (heights, size): (Vec<f32>, _) = (heights.into_iter().map(f32::from).collect(), [13, 9]);
            let is_outlet = |node: usize| is_edge(node, size) || heights[node] <= -3.0;
            let mut levels: Vec<f32> = (0..heights.len()).map(|node| if is_outlet(node) { heights[node] } else { 99.0 }).collect();
            for node in (0..heights.len()).cycle().take(heights.len() * heights.len()) {
                let lowest = neighbours(node, size).map(|other| levels[other]).fold(levels[node], f32::min);
                levels[node] = lowest.max(heights[node]);
            }
            let flow = flood(&heights, size, -3.0);
            prop_assert_eq!(flow.filled(&heights), levels);
            let outlets = flow.catchments().into_iter().enumerate().filter(|&(node, _)| is_outlet(node));
            prop_assert_eq!(outlets.map(|(_, count)| count).sum::<u32>(), 13 * 9);
        }
    }
}
