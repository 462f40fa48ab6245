//! One road or pad, as it lies on the ground.

use fearless_simd::Level;
use terrane_base::grid::{Grid, Rect};
use terrane_base::jobs::vectorised;

use super::{Shape, Work, profile};
use crate::kernels::corridor::{Corridor, Measures, Node, coverage};
use crate::kernels::point::Point;
use crate::kernels::ramp::{smooth, unit};
use crate::pipeline::{Pass, Pipeline, Probes, Stage};
use crate::samples::{FREEBOARD, Samples, Scratch};
use crate::surface::Paving;

pub(crate) struct Paved {
    corridor: Corridor,
    /// Of a pad, whose corridor is its outline.
    pad_height: Option<f32>,
    /// In metres.
    shoulder: f32,
    pub paving: Paving,
}

impl Stage for Paved {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        if !self.corridor.may_reach(&grid.rect(), self.shoulder) {
            return;
        }
        scratch.with(|near: &mut Measures, _| {
            if self.measure((simd, grid), self.shoulder, near) {
                vectorised!(
                    simd,
                    blend(self.shoulder, &near.edges, &near.levels, &mut samples.heights)
                );
            }
        });
    }

    fn bounds(
        &self,
        Probes { rect, .. }: Probes,
        _: &mut Scratch,
        [low, high]: [f64; 2],
    ) -> [f64; 2] {
        let levels = match self.pad_height {
            Some(height) => {
                self.corridor.may_reach(rect, self.shoulder).then_some([height.into(); 2])
            }
            None => self.corridor.level_bounds(rect, self.shoulder),
        };
        levels.map_or([low, high], |levels| [low.min(levels[0]), high.max(levels[1])])
    }
}

impl Paved {
    /// `ground` has the earlier roads and pads that it meets.
    pub(super) fn lay(work: &Work, ground: &Pipeline, spacing: f64) -> Self {
        let (corridor, pad_height) = match work.shape {
            Shape::Pad { height } => {
                let (corners, level) =
                    (&work.points, height.unwrap_or_else(|| pad_height(ground, &work.points)));
                let node =
                    |at: usize| Node { at: corners[at % corners.len()], level, half_width: 0.0 };
                let sides = (0..corners.len()).map(|at| [node(at), node(at + 1)]).collect();
                (Corridor::new(sides, spacing, 0.0), Some(level))
            }
            Shape::Road { half_width, max_grade } => {
                let levels = profile::levels(ground, &work.points, spacing, max_grade);
                let nodes = work.points.iter().zip(levels);
                let nodes =
                    Vec::from_iter(nodes.map(|(&at, level)| Node { at, level, half_width }));
                let segments = nodes.windows(2).map(|two| [two[0], two[1]]).collect();
                (Corridor::new(segments, spacing, half_width + 2.0), None)
            }
        };
        Self { corridor, pad_height, shoulder: work.shoulder, paving: work.paving }
    }

    /// The x at which each side of a pad crosses a row.
    fn crossings(&self, z: f64) -> impl Iterator<Item = f64> {
        let sides = self.corridor.segments().iter().map(|[a, b]| (a.at, b.at));
        let crossing = sides.filter(move |(a, b)| (a[1] <= z) != (b[1] <= z));
        crossing.map(move |(a, b)| a[0] + (z - a[1]) / (b[1] - a[1]) * (b[0] - a[0]))
    }

    /// Like `Corridor::measure`, with the inside of a pad below 0.
    fn measure(&self, on: (Level, Grid), reach: f32, out: &mut Measures) -> bool {
        let grid = on.1;
        if !self.corridor.may_reach(&grid.rect(), reach) {
            return false;
        }
        let is_near = self.corridor.measure(on, reach, out);
        let Some(height) = self.pad_height else { return is_near };
        if !is_near {
            out.edges.filled(grid.len(), reach);
        }
        out.levels.filled(grid.len(), height);
        for (&z, edges) in grid.zs.iter().zip(out.edges.chunks_exact_mut(grid.pitch())) {
            for crossing in self.crossings(z as f64) {
                let west = grid.xs.partition_point(|&x| (x as f64) < crossing);
                edges[..west].iter_mut().for_each(|edge| *edge = -*edge);
            }
        }
        true
    }

    /// How much it paves around each sample, averaged over `blur` metres; `None` if it is far off.
    pub fn cover<'a>(
        &self,
        on: (Level, Grid),
        blur: f32,
        near: &'a mut Measures,
    ) -> Option<&'a [f32]> {
        if !self.measure(on, blur, near) {
            return None;
        }
        match self.pad_height {
            Some(_) => near.edges.iter_mut().for_each(|edge| *edge = unit(0.5 - *edge / blur)),
            None => {
                let edges = near.edges.iter_mut().zip(&*near.half_widths);
                edges.for_each(|(edge, &half_width)| *edge = coverage(*edge, half_width, blur));
            }
        }
        Some(&near.edges)
    }

    /// Whether a point, given in steps, is on it or within `margin` metres.
    pub fn holds(&self, point: [f64; 2], margin: f32) -> bool {
        let is_inside = || self.crossings(point[1]).filter(|&x| point[0] < x).count() % 2 == 1;
        self.corridor.may_reach(&Rect::around(&[point]), margin)
            && (self.corridor.edge_at(point, margin) < margin
                || self.pad_height.is_some() && is_inside())
    }

    pub fn may_reach(&self, rect: &Rect, margin: f32) -> bool {
        self.corridor.may_reach(rect, margin)
    }

    /// The middle of a road's surface, in metres.
    pub(super) fn centre_line(&self, spacing: f64) -> Vec<[f64; 3]> {
        let segments = self.corridor.segments();
        let nodes = segments.iter().map(|ends| ends[0]).chain(segments.last().map(|ends| ends[1]));
        nodes.map(|node| node.position(spacing)).collect()
    }
}

/// The mean of the ground at its corners, or just above any water there.
fn pad_height(ground: &Pipeline, corners: &[Point]) -> f32 {
    let spots = ground.probe(corners);
    let mean = spots.iter().map(|spot| spot.height).sum::<f32>() / spots.len() as f32;
    spots.iter().fold(mean, |level, spot| level.max(spot.water + FREEBOARD))
}

/// Exactly the level within the edge, and exactly the ground beyond the shoulder.
#[inline(always)]
fn blend(shoulder: f32, edges: &[f32], levels: &[f32], heights: &mut [f32]) {
    for ((height, edge), level) in heights.iter_mut().zip(edges).zip(levels) {
        let kept = smooth(edge / shoulder);
        *height = *height * kept + level * (1.0 - kept);
    }
}
