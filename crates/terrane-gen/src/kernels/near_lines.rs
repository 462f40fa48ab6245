//! Each sample's distance from lines that are kept in tiles, as generator 2's rivers and roads are,
//! and the level and width of those near it.

use fearless_simd::Level;
use terrane_base::grid::{Grid, Plane, Rect};
use terrane_base::jobs::vectorised;

use super::corridor::{Node, between};
use super::planes::{RUN, run};
use super::ramp::{greater, lesser, mix};

/// Lengths are in metres.
#[derive(Default)]
pub(crate) struct NearLines {
    /// From the nearest edge: below 0 within a line, and never more than the reach.
    pub edges: Plane,
    /// These two are 0 beyond the reach.
    pub levels: Plane,
    pub half_widths: Plane,
    weights: Plane,
    /// The grid's columns, as floats.
    columns: Vec<f64>,
}

/// The crossings of some columns and rows, each of which rise.
#[derive(Clone, Copy)]
pub(crate) struct Crossings<'a>(pub [&'a [i64]; 2]);

impl<'a> Crossings<'a> {
    pub fn of(grid: Grid<'a>) -> Self {
        Self([grid.xs, grid.zs])
    }

    /// Columns and rows from edge to edge of `rect`, at most `step` apart.
    pub fn lines_over(rect: &Rect, step: i64) -> [Vec<i64>; 2] {
        [0, 1].map(|i| {
            (rect.min[i]..rect.max[i]).step_by(step as usize).chain([rect.max[i]]).collect()
        })
    }

    /// The tiles of `side` steps that come within `margin` steps of one, row by row.
    pub fn tiles(self, side: i64, margin: i64) -> impl Iterator<Item = [i64; 2]> + 'a {
        let along = move |line: &'a [i64]| {
            let next = move |least: i64| {
                let at = line.partition_point(|&step| step + margin < least * side);
                line.get(at).map(|step| (step - margin).div_euclid(side).max(least))
            };
            let first = (line[0] - margin).div_euclid(side);
            std::iter::successors(Some(first), move |tile| next(tile + 1))
        };
        let [xs, zs] = self.0;
        along(zs).flat_map(move |row| along(xs).map(move |column| [column, row]))
    }

    /// Whether one is within `margin` steps of `rect`.
    #[inline]
    pub fn is_near(self, rect: &Rect, margin: i64) -> bool {
        let ends = |i: usize| (self.0[i], rect.min[i] - margin, rect.max[i] + margin);
        (0..2).map(ends).all(|(line, low, high)| line[0] <= high && low <= line[line.len() - 1])
            && (0..2).map(ends).all(|(line, low, high)| !between(line, low, high).is_empty())
    }
}

/// One segment, in metres from its first end.
pub(crate) struct Segment {
    pub ends: [Node; 2],
    pub span: [f32; 2],
    /// The span over the square of its length.
    along: [f32; 2],
    /// How far its slope carries on past its ends, as a share of its length. So joints do not show.
    overrun: f32,
}

impl Segment {
    #[inline(always)]
    pub fn new(ends: &[Node], spacing: f64) -> Self {
        let span = [0, 1].map(|axis| ((ends[1].at[axis] - ends[0].at[axis]) * spacing) as f32);
        let square = greater(span[0] * span[0] + span[1] * span[1], 1e-6);
        let overrun = lesser(ends[0].half_width / square.sqrt(), 1.0);
        Self { ends: [ends[0], ends[1]], span, along: span.map(|c| c / square), overrun }
    }

    /// At a point: the distance from its edge, its level, its half width, and its weight beside
    /// other segments.
    #[inline(always)]
    pub fn measure(&self, x: f32, z: f32, reach: f32) -> [f32; 4] {
        let ([from, to], share) = (self.ends, x * self.along[0] + z * self.along[1]);
        let t = lesser(greater(share, 0.0), 1.0);
        let (x, z, half_width) =
            (x - t * self.span[0], z - t * self.span[1], mix(from.half_width, to.half_width, t));
        let distance = (x * x + z * z).sqrt();
        let edge = distance - half_width;
        let level =
            mix(from.level, to.level, lesser(greater(share, -self.overrun), 1.0 + self.overrun));
        let nearness = greater(reach - greater(edge, 0.0), 0.0)
            / (greater(edge, 0.0) + 0.5 + 0.5 * distance / half_width);
        [edge, level, half_width, (nearness * nearness) * (nearness * nearness)]
    }
}

impl NearLines {
    /// False if no line is within `reach` of any sample. The planes are filled either way. `visit`
    /// must give the lines in an order that is the same for any grid, so that sums over them are too.
    pub fn measure(
        &mut self,
        (simd, grid): (Level, Grid),
        spacing: f64,
        reach: f32,
        visit: impl FnOnce(&mut dyn FnMut(&[Node])),
    ) -> bool {
        // Padded, so that a run may start at any sample.
        let len = grid.len() + RUN;
        let edges = self.edges.filled(len, reach);
        let [levels, half_widths, weights] =
            [&mut self.levels, &mut self.half_widths, &mut self.weights]
                .map(|plane| plane.filled(len, 0.0));
        self.columns.clear();
        self.columns.extend(grid.xs.iter().map(|&x| x as f64).chain([1e15; RUN]));
        let (columns, all, mut is_near) = (&self.columns, grid.rect(), false);
        let (mut across, mut down) = (0..0, 0..0);
        visit(&mut |points| {
            vectorised!(simd, {
                for ends in points.windows(2) {
                    let margin = f64::from(reach + greater(ends[0].half_width, ends[1].half_width))
                        / spacing
                        + 1.0;
                    let ([x0, z0], [x1, z1]) = (ends[0].at, ends[1].at);
                    let (west, east) = ((x0.min(x1) - margin) as i64, (x0.max(x1) + margin) as i64);
                    let (north, south) =
                        ((z0.min(z1) - margin) as i64, (z0.max(z1) + margin) as i64);
                    if east < all.min[0]
                        || west > all.max[0]
                        || south < all.min[1]
                        || north > all.max[1]
                    {
                        continue;
                    }
                    // The last segment's lines are a step or two from this one's.
                    across = seek(grid.xs, across.start, west)..seek(grid.xs, across.end, east + 1);
                    down = seek(grid.zs, down.start, north)..seek(grid.zs, down.end, south + 1);
                    if across.is_empty() || down.is_empty() {
                        continue;
                    }
                    let segment = Segment::new(ends, spacing);
                    for left in across.clone().step_by(RUN) {
                        let mut xs = [0.0; RUN];
                        for (x, column) in xs.iter_mut().zip(&columns[left..left + RUN]) {
                            *x = lesser(((column - x0) * spacing) as f32, 1e9);
                        }
                        for row in down.clone() {
                            let (z, start) = (
                                ((grid.zs[row] as f64 - ends[0].at[1]) * spacing) as f32,
                                row * grid.pitch() + left,
                            );
                            let (edges, levels) = (run(edges, start), run(levels, start));
                            let (half_widths, weights) =
                                (run(half_widths, start), run(weights, start));
                            for at in 0..RUN {
                                let [edge, level, half_width, weight] =
                                    segment.measure(xs[at], z, reach);
                                edges[at] = lesser(edges[at], edge);
                                levels[at] += weight * level;
                                half_widths[at] += weight * half_width;
                                weights[at] += weight;
                            }
                        }
                    }
                    is_near = true;
                }
            });
        });
        if is_near {
            vectorised!(simd, {
                for ((level, half_width), weight) in
                    levels.iter_mut().zip(half_widths).zip(&*weights)
                {
                    let share = 1.0 / greater(*weight, 1e-30);
                    (*level, *half_width) = (*level * share, *half_width * share);
                }
            });
        }
        is_near
    }
}

/// The place of the first coordinate that is at least `least`, looked for from `at`.
#[inline(always)]
fn seek(line: &[i64], mut at: usize, least: i64) -> usize {
    while line.get(at).is_some_and(|&own| own < least) {
        at += 1;
    }
    while at > 0 && line[at - 1] >= least {
        at -= 1;
    }
    at
}
