//! Lines with a width and a level, as roads and rivers are, and each sample's distance from them.

use std::ops::Range;

use fearless_simd::Level;
use terrane_base::grid::{Grid, Plane, Rect};
use terrane_base::jobs::vectorised;

use super::box_tree::BoxTree;
use super::ramp::{greater, lesser, mix, unit};

/// A point of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Node {
    /// In lattice steps.
    pub at: [f64; 2],
    /// In metres, like `half_width`.
    pub level: f32,
    pub half_width: f32,
}

impl Node {
    /// In metres.
    pub fn position(&self, spacing: f64) -> [f64; 3] {
        [self.at[0] * spacing, self.level.into(), self.at[1] * spacing]
    }
}

/// Segments, under a binary tree of boxes. Those that are near in the list should be near on the
/// ground.
pub(crate) struct Corridor {
    segments: Vec<[Node; 2]>,
    /// Around each segment's full width.
    boxes: BoxTree,
    spacing: f64,
    /// How far a segment's slope carries on past its ends, in metres, so that joints do not show.
    overrun: f32,
}

/// What lies nearest to each sample of a grid. Lengths are in metres.
#[derive(Default)]
pub(crate) struct Measures {
    /// From the nearest edge: below 0 within a line, and never more than the reach asked for.
    pub edges: Plane,
    /// These two mean something only within that reach.
    pub levels: Plane,
    pub half_widths: Plane,
    weights: Plane,
    found: Vec<usize>,
    columns: Vec<f32>,
}

/// One segment, in metres from its first end.
#[derive(Clone, Copy)]
struct Local {
    span: [f32; 2],
    along: [f32; 2],
    ends: [Node; 2],
    /// As a share of its length.
    overrun: f32,
}

impl Local {
    /// The distance from its edge, and the share of its length at which a point lies.
    #[inline(always)]
    fn locate(&self, x: f32, z: f32) -> (f32, f32) {
        let share = x * self.along[0] + z * self.along[1];
        let t = unit(share);
        let (x, z) = (x - t * self.span[0], z - t * self.span[1]);
        ((x * x + z * z).sqrt() - self.half_width(t), share)
    }

    #[inline(always)]
    fn half_width(&self, t: f32) -> f32 {
        mix(self.ends[0].half_width, self.ends[1].half_width, t)
    }

    #[inline(always)]
    fn approach(&self, xs: &[f32], z: f32, edges: &mut [f32]) {
        for (edge, &x) in edges.iter_mut().zip(xs) {
            *edge = lesser(*edge, self.locate(x, z).0);
        }
    }

    /// Segments that are nearly as near as the nearest share a sample, so that the level has no
    /// step between two legs of a bend. None has any weight beyond the reach.
    #[inline(always)]
    fn weigh(
        &self,
        (xs, z, reach): (&[f32], f32, f32),
        edges: &[f32],
        weights: &mut [f32],
        levels: &mut [f32],
        half_widths: &mut [f32],
    ) {
        let sums = weights.iter_mut().zip(levels).zip(half_widths);
        for (((total, level), half_width), (&x, &nearest)) in sums.zip(xs.iter().zip(edges)) {
            let (edge, share) = self.locate(x, z);
            let nearness = unit(1.0 - (edge - nearest) / (1.0 + 1.5 * greater(nearest, 0.0)));
            let weight = nearness * nearness * greater(reach - edge, 0.0);
            let carried = lesser(greater(share, -self.overrun), 1.0 + self.overrun);
            *total += weight;
            *level += weight * mix(self.ends[0].level, self.ends[1].level, carried);
            *half_width += weight * self.half_width(unit(share));
        }
    }
}

impl Corridor {
    pub fn new(segments: Vec<[Node; 2]>, spacing: f64, overrun: f32) -> Self {
        let around = |[a, b]: &[Node; 2]| {
            let widest = f64::from(a.half_width.max(b.half_width));
            Rect::around(&[a.at, b.at]).grown((widest / spacing) as i64 + 2)
        };
        let boxes = BoxTree::new(segments.iter().map(around).collect());
        Self { segments, boxes, spacing, overrun }
    }

    pub fn segments(&self) -> &[[Node; 2]] {
        &self.segments
    }

    fn steps(&self, metres: f32) -> i64 {
        (f64::from(metres) / self.spacing) as i64 + 1
    }

    /// Whether its outermost box comes within `reach` of `rect`.
    pub fn may_reach(&self, rect: &Rect, reach: f32) -> bool {
        let all = self.boxes.outermost();
        all.is_some_and(|all| all.shared(&rect.grown(self.steps(reach))).is_some())
    }

    /// Visits, in their order, the segments whose edges may come within `reach` of `rect`.
    fn near(&self, rect: &Rect, reach: f32, visit: &mut dyn FnMut(usize)) {
        self.boxes.touching(&rect.grown(self.steps(reach)), visit);
    }

    fn local(&self, segment: usize) -> Local {
        let ends = self.segments[segment];
        let span = [0, 1].map(|axis| ((ends[1].at[axis] - ends[0].at[axis]) * self.spacing) as f32);
        let square = (span[0] * span[0] + span[1] * span[1]).max(1e-6);
        Local { span, along: span.map(|c| c / square), ends, overrun: self.overrun / square.sqrt() }
    }

    /// The distance from a point, given in steps, to the nearest edge; at most `reach`.
    pub fn edge_at(&self, point: [f64; 2], reach: f32) -> f32 {
        let mut nearest = reach;
        self.near(&Rect::around(&[point]), reach, &mut |segment| {
            let local = self.local(segment);
            let [x, z] = [0, 1].map(|i| ((point[i] - local.ends[0].at[i]) * self.spacing) as f32);
            nearest = nearest.min(local.locate(x, z).0);
        });
        nearest
    }

    /// How far the level falls in a metre along x and z, at a point given in steps; 0 outside.
    pub fn fall_at(&self, point: [f64; 2]) -> [f32; 2] {
        let (mut nearest, mut fall) = (self.spacing as f32, [0.0; 2]);
        self.near(&Rect::around(&[point]), nearest, &mut |segment| {
            let local = self.local(segment);
            let [x, z] = [0, 1].map(|i| ((point[i] - local.ends[0].at[i]) * self.spacing) as f32);
            let (edge, drop) = (local.locate(x, z).0, local.ends[0].level - local.ends[1].level);
            if edge < nearest {
                (nearest, fall) = (edge, local.along.map(|part| part * drop));
            }
        });
        fall
    }

    /// The least and greatest level within `reach` of `rect`, if any line is.
    pub fn level_bounds(&self, rect: &Rect, reach: f32) -> Option<[f64; 2]> {
        let [mut low, mut high] = [f32::MAX, f32::MIN];
        self.near(rect, reach, &mut |segment| {
            let Local { ends: [a, b], overrun, .. } = self.local(segment);
            let [a, b] = [-overrun, 1.0 + overrun].map(|share| mix(a.level, b.level, share));
            (low, high) = (low.min(a.min(b)), high.max(a.max(b)));
        });
        (low <= high).then_some([low.into(), high.into()])
    }

    /// Measures every sample of `grid`, unless no line is near it.
    pub fn measure(&self, (simd, grid): (Level, Grid), reach: f32, out: &mut Measures) -> bool {
        let Measures { edges, levels, half_widths, weights, found, columns } = out;
        found.clear();
        self.near(&grid.rect(), reach, &mut |segment| found.push(segment));
        if found.is_empty() {
            return false;
        }
        let edges = edges.filled(grid.len(), reach);
        let [levels, half_widths, weights] =
            [levels, half_widths, weights].map(|plane| plane.filled(grid.len(), 0.0));
        for is_weighing in [false, true] {
            for &segment in &*found {
                let (local, rect) =
                    (self.local(segment), self.boxes.get(segment).grown(self.steps(reach)));
                let [across, down] = [(grid.xs, 0), (grid.zs, 1)]
                    .map(|(line, axis)| between(line, rect.min[axis], rect.max[axis]));
                let metres = |c: i64, axis: usize| {
                    ((c as f64 - local.ends[0].at[axis]) * self.spacing) as f32
                };
                columns.clear();
                columns.extend(grid.xs[across.clone()].iter().map(|&x| metres(x, 0)));
                vectorised!(simd, {
                    for row in down {
                        let (z, start) =
                            (metres(grid.zs[row], 1), row * grid.pitch() + across.start);
                        match is_weighing {
                            false => local.approach(columns, z, &mut edges[start..]),
                            true => local.weigh(
                                (columns, z, reach),
                                &edges[start..],
                                &mut weights[start..],
                                &mut levels[start..],
                                &mut half_widths[start..],
                            ),
                        }
                    }
                });
            }
        }
        for ((level, half_width), weight) in levels.iter_mut().zip(half_widths).zip(&*weights) {
            let share = 1.0 / greater(*weight, 1e-20);
            (*level, *half_width) = (*level * share, *half_width * share);
        }
        true
    }
}

/// The places of the coordinates from `low` to `high`.
#[inline]
pub(crate) fn between(line: &[i64], low: i64, high: i64) -> Range<usize> {
    line.partition_point(|&c| c < low)..line.partition_point(|&c| c <= high)
}

/// How much of a band `blur` wide, centred on a sample, lies within a line.
#[inline(always)]
pub(crate) fn coverage(edge: f32, half_width: f32, blur: f32) -> f32 {
    unit(0.5 - edge / blur) - unit(0.5 - (edge + 2.0 * half_width) / blur)
}
