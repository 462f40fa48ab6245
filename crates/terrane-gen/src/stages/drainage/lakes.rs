//! Lakes: the hollows of the coarse ground, filled to where they spill.

use terrane_base::grid::{Grid, Rect};

use crate::kernels::coarse::{Frame, bilinear};
use crate::kernels::priority_flood::neighbours;
use crate::kernels::ramp::{greater, smooth, unit};
use crate::samples::NO_WATER;

/// In metres. A shallower hollow is a meadow that a river winds through.
const SHALLOWEST: f32 = 2.0;
/// The ground at the nodes around a lake stands at least this far above it.
pub(super) const FREEBOARD: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Far,
    Shore,
    Lake,
}

pub(super) struct Lakes {
    frame: Frame,
    /// In metres.
    cell: f32,
    kinds: Vec<Kind>,
    /// Of the lake that each node is in or beside.
    levels: Vec<f32>,
    highest: f32,
    /// Each lake's level, and a rectangle around it.
    pub extents: Vec<(f32, Rect)>,
}

impl Lakes {
    /// `filled` is `ground` with its hollows full. A lake covers at least `fewest` nodes.
    pub fn find(frame: Frame, cell: f32, ground: &[f32], filled: &[f32], fewest: usize) -> Self {
        let (kinds, levels) = (vec![Kind::Far; frame.len()], vec![NO_WATER; frame.len()]);
        let mut lakes = Self { frame, cell, kinds, levels, highest: NO_WATER, extents: Vec::new() };
        let mut unseen: Vec<bool> = filled.iter().zip(ground).map(|(a, b)| a > b).collect();
        for first in 0..frame.len() {
            if !std::mem::take(&mut unseen[first]) {
                continue;
            }
            let (mut nodes, mut next, level) = (vec![first], 0, filled[first]);
            while let Some(&node) = nodes.get(next) {
                let others = neighbours(node, frame.size);
                nodes.extend(others.filter(|&other| std::mem::take(&mut unseen[other])));
                next += 1;
            }
            if nodes.len() >= fewest && nodes.iter().any(|&node| level - ground[node] >= SHALLOWEST)
            {
                lakes.add(&nodes, level);
            }
        }
        lakes
    }

    fn add(&mut self, nodes: &[usize], level: f32) {
        for &node in nodes {
            (self.kinds[node], self.levels[node]) = (Kind::Lake, level);
        }
        for other in nodes.iter().flat_map(|&node| neighbours(node, self.frame.size)) {
            if self.kinds[other] != Kind::Lake {
                (self.kinds[other], self.levels[other]) =
                    (Kind::Shore, self.levels[other].max(level));
            }
        }
        let places = Vec::from_iter(nodes.iter().map(|&node| self.frame.position(node)));
        self.extents.push((level, Rect::around(&places).grown(self.frame.cell)));
        self.highest = self.highest.max(level);
    }

    /// Whether a point, given in steps, is in a cell that touches a lake.
    pub fn holds(&self, point: [f64; 2]) -> bool {
        self.frame.corners(point).0.into_iter().any(|node| self.level(node).is_some())
    }

    /// The level of the lake that a node is in.
    pub fn level(&self, node: usize) -> Option<f32> {
        (self.kinds[node] == Kind::Lake).then(|| self.levels[node])
    }

    /// Floods each cell that touches a lake. Ground that dips between two nodes of the shore is
    /// raised, so that the water is held at any resolution.
    pub fn flood(&self, grid: Grid, [heights, water, wetness]: [&mut [f32]; 3]) {
        if self.extents.is_empty() {
            return;
        }
        let columns: Vec<_> = grid.xs.iter().map(|&x| self.frame.locate(x as f64, 0)).collect();
        for (row, &z) in grid.zs.iter().enumerate() {
            let (line, south) = self.frame.locate(z as f64, 1);
            let mut start = row * grid.pitch();
            for run in columns.chunk_by(|a, b| a.0 == b.0) {
                let (corners, first) = (self.frame.cell_corners(run[0].0, line), start);
                start += run.len();
                let kinds = corners.map(|node| self.kinds[node]);
                if kinds == [Kind::Far; 4] {
                    continue;
                }
                let highest =
                    corners.map(|node| self.levels[node]).into_iter().fold(NO_WATER, greater);
                let lake = corners.into_iter().find_map(|node| self.level(node));
                let floors = corners.map(|node| match self.kinds[node] {
                    Kind::Far => highest,
                    _ => self.levels[node],
                });
                let shares =
                    [Kind::Shore, Kind::Far].map(|kind| kinds.map(|own| f32::from(own == kind)));
                for (at, &(_, east)) in (first..).zip(run) {
                    let [shore, far] = shares.map(|shares| bilinear(shares, [east, south]));
                    let level = bilinear(floors, [east, south]);
                    let bank = level + FREEBOARD - (1.0 - shore) * 0.5 * self.cell;
                    heights[at] += greater(bank - heights[at], 0.0) * smooth(1.5 * shore);
                    water[at] = greater(water[at], lake.unwrap_or(NO_WATER));
                    let damp = unit(1.0 - (heights[at] - level) / 3.0) * (1.0 - far);
                    wetness[at] = greater(wetness[at], damp);
                }
            }
        }
    }

    /// The highest that a shore in `rect` is raised to.
    pub fn highest_bank(&self, rect: &Rect) -> f32 {
        const MOST_NODES: usize = 16_384;
        let [columns, rows] = [0, 1].map(|axis| {
            let [first, last] =
                [rect.min, rect.max].map(|end| self.frame.locate(end[axis] as f64, axis).0);
            first..last + 2
        });
        if columns.len() * rows.len() > MOST_NODES {
            return self.highest + FREEBOARD;
        }
        let levels = rows.flat_map(|row| &self.levels[row * self.frame.size[0]..][columns.clone()]);
        levels.copied().fold(NO_WATER, greater) + FREEBOARD
    }
}
