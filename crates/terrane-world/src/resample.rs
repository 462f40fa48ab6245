//! The ground on a grid of any spacing, for exports. A value depends only on its own place in the
//! grid, so blocks that overlap agree to the bit.

use std::ops::Range;
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{Axes, Rect, triangle};
use terrane_base::jobs::lanes;
use terrane_gen::field::{Samples, Scratch, Shading};

use crate::ground::{Edited, lod_of};
use crate::sparse::Snapshots;
use crate::sparse::kinds::ground::SampleEdit;
use crate::world::World;

/// Evenly spaced points. Past a bounded world's edge they repeat the edge.
pub struct Resampler {
    pub world: World,
    /// The lattice sample at point 0, 0.
    pub first: [i64; 2],
    /// Lattice steps between points.
    pub ratio: f64,
    pub(crate) snapshot: Arc<Snapshots>,
}

/// The ground at a rectangle of points, row by row.
#[derive(Default)]
pub struct Block {
    pub size: [usize; 2],
    pub heights: Vec<f32>,
    /// Of the water's surface. Where there is none, it is below the ground.
    pub water_levels: Vec<f32>,
    /// sRGB.
    pub colours: Vec<[u8; 3]>,
    /// Whether the middle of the square south-east of each point is in a hole.
    pub holes: Vec<bool>,
    pub paved: Vec<bool>,
    /// Each of `World::weight_names` that reaches the block. At a point they sum to 255.
    pub weights: Vec<(usize, Vec<u8>)>,
}

/// Where a point lies among the lines of a grid.
#[derive(Clone, Copy)]
struct Tap {
    /// The line at or before it.
    line: usize,
    /// Its share of the way to the next.
    share: f64,
}

impl Resampler {
    /// It keeps to the edits that have been made so far.
    pub fn new(world: &World, first: [i64; 2], ratio: f64) -> Self {
        Self { world: world.clone(), first, ratio, snapshot: world.edits().snapshot(false) }
    }

    /// Metres between points.
    pub fn spacing(&self) -> f64 {
        self.ratio * self.world.spacing()
    }

    /// The world's `[x, z]` of a point.
    pub fn place(&self, point: [i64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            (self.first[axis] as f64 + point[axis] as f64 * self.ratio) * self.world.spacing()
        })
    }

    /// Lattice steps from `first` to each of a range of points, moved on by `shift` points.
    fn steps(&self, points: &Range<i64>, axis: usize, shift: f64) -> Vec<f64> {
        let extent = self.world.reachable();
        let [low, high] =
            [extent.min[axis], extent.max[axis]].map(|edge| (edge - self.first[axis]) as f64);
        points.clone().map(|point| ((point as f64 + shift) * self.ratio).clamp(low, high)).collect()
    }

    /// The columns and rows of `points`.
    pub fn block(&self, points: [Range<i64>; 2]) -> Result<Block> {
        let (world, field) = (&self.world, self.world.field());
        let steps = [0, 1].map(|axis| self.steps(&points[axis], axis, 0.0));
        // Looks come from a lattice at least as fine as the points, with lines to spare for shading
        // and for cubic heights.
        let stride = (self.ratio as i64).max(1);
        let lines = steps.each_ref().map(|steps| {
            [steps[0], steps[steps.len() - 1]].map(|step| (step / stride as f64).floor() as i64)
        });
        let first = [0, 1].map(|axis| self.first[axis] + (lines[axis][0] - 1) * stride);
        let (mut axes, mut scratch, mut samples, mut shading, mut edits) =
            <(Axes, Scratch, Samples, Shading, Vec<SampleEdit>)>::default();
        axes.lay_out(
            first,
            stride,
            lines.map(|[low, high]| (high - low + 4) as usize),
            &world.extent(),
            lanes(field.simd),
        );
        let grid = axes.grid();
        let (sampler, snapshot) = (world.sampler(), Some(&*self.snapshot));
        sampler.fill_edited(
            grid,
            lod_of(stride),
            snapshot,
            &mut scratch,
            &mut samples,
            &mut edits,
        )?;
        let ground = Edited { grid, stride, apron: 1, samples: &samples, edits: &edits, snapshot };
        sampler.shade(ground, &mut scratch, &mut shading)?;
        sampler.flooding(snapshot).cover(grid, &mut samples)?;

        let [columns, rows] = [0, 1].map(|axis| {
            let tap = |step: &f64| {
                let lines_in = step / stride as f64;
                Tap {
                    line: (lines_in.floor() as i64 - lines[axis][0] + 1) as usize,
                    share: lines_in - lines_in.floor(),
                }
            };
            Vec::from_iter(steps[axis].iter().map(tap))
        });
        let taps = Taps { columns, rows, pitch: grid.pitch() };
        let heights = match self.ratio < 1.0 {
            true => taps.cubic(&samples.heights),
            false if self.ratio == 1.0 => taps.linear(|at| samples.heights[at]),
            false => self.exact_heights(&steps)?,
        };
        let mut block =
            Block { size: steps.each_ref().map(Vec::len), heights, ..Default::default() };
        // A bank's level is kept near its ground, so that it blends with its wet neighbour's.
        let bank = (4 * stride) as f32 * world.spacing() as f32;
        block.water_levels = match samples.water() {
            Some(levels) => taps.wet_levels(levels, &block.heights, bank),
            None => block.heights.iter().map(|height| height - bank).collect(),
        };
        let channels = [0, 8, 16]
            .map(|shift| taps.linear(|at| f32::from((shading.colours[at] >> shift) as u8)));
        let places = || {
            steps[1].iter().flat_map(|z| {
                steps[0].iter().map(move |x| [self.first[0] as f64 + x, self.first[1] as f64 + z])
            })
        };
        let is_draped_finely = self.ratio < 1.0 && world.drape_resolution().is_some();
        let colour = |(at, place): (usize, [f64; 2])| {
            let draped = is_draped_finely
                .then(|| world.drape_colour(place.map(|c| c * world.spacing()), self.spacing()))
                .flatten();
            draped.unwrap_or([0, 1, 2].map(|channel| (channels[channel][at] + 0.5) as u8))
        };
        block.colours = places().enumerate().map(colour).collect();
        block.paved = match field.may_be_paved(&grid.rect()) {
            true => places().map(|place| field.is_paved(place)).collect(),
            false => vec![false; block.heights.len()],
        };
        block.holes = self.holes(&points)?;
        let weights =
            if world.materials().is_empty() { &samples.weights } else { &shading.materials };
        // Rounding the running total keeps the sum exact.
        let mut totals = vec![(0.0_f32, 0_u8); block.heights.len()];
        for (number, _, plane) in weights.reaches() {
            let shares = taps.linear(|at| plane[at]).into_iter().zip(&mut totals).map(
                |(weight, (total, given))| {
                    *total += weight;
                    let due = ((total.min(1.0) * 255.0 + 0.5) as u8).max(*given);
                    due - std::mem::replace(given, due)
                },
            );
            block.weights.push((number, shares.collect()));
        }
        Ok(block)
    }

    /// The two lattice lines around each step, and where the step lies among all those.
    fn around(&self, steps: &[Vec<f64>; 2]) -> (Axes, Taps) {
        let (mut lines, extent) = ([Vec::new(), Vec::new()], self.world.reachable());
        let [columns, rows] = [0, 1].map(|axis| {
            let tap = |step: &f64| {
                let (lines, before) = (
                    &mut lines[axis],
                    (self.first[axis] + step.floor() as i64).min(extent.max[axis] - 1),
                );
                lines.truncate(lines.partition_point(|&line| line < before));
                lines.extend([before, before + 1]);
                Tap { line: lines.len() - 2, share: step - (before - self.first[axis]) as f64 }
            };
            Vec::from_iter(steps[axis].iter().map(tap))
        });
        let axes = Axes::of_lines(lines, lanes(self.world.field().simd));
        let pitch = axes.grid().pitch();
        (axes, Taps { columns, rows, pitch })
    }

    /// On the triangles of the finest mesh.
    fn exact_heights(&self, steps: &[Vec<f64>; 2]) -> Result<Vec<f32>> {
        let ((axes, taps), snapshot) = (self.around(steps), Some(&*self.snapshot));
        let (mut scratch, mut samples, mut edits) =
            <(Scratch, Samples, Vec<SampleEdit>)>::default();
        self.world.sampler().fill_edited(
            axes.grid(),
            0,
            snapshot,
            &mut scratch,
            &mut samples,
            &mut edits,
        )?;
        Ok(taps.each(|corners, within| {
            triangle::interpolate(corners.map(|at| samples.heights[at]), within) as f32
        }))
    }

    fn holes(&self, points: &[Range<i64>; 2]) -> Result<Vec<bool>> {
        let ((axes, taps), mut edits) =
            (self.around(&[0, 1].map(|axis| self.steps(&points[axis], axis, 0.5))), Vec::new());
        self.world.sampler().gather_edits(axes.grid(), 0, Some(&self.snapshot), &mut edits)?;
        Ok(taps.each(|[north_west, ..], _| edits.get(north_west).is_some_and(|edit| edit.hole)))
    }

    /// Bounds on the heights of points 0, 0 to `last`. Over a wide area they may not be tight.
    pub fn height_range(&self, last: [i64; 2]) -> Result<[f64; 2]> {
        let max =
            [0, 1].map(|axis| self.first[axis] + (last[axis] as f64 * self.ratio).ceil() as i64);
        let (rect, extent) = (Rect { min: self.first, max }, self.world.reachable());
        let [low, high] =
            self.world.sampler().height_extremes(&rect.overlap(&extent).unwrap_or(extent))?;
        // A cubic overshoots a little.
        let margin = if self.ratio < 1.0 { 0.02 * (high - low) } else { 0.0 };
        Ok([low - margin, high + margin])
    }
}

struct Taps {
    columns: Vec<Tap>,
    rows: Vec<Tap>,
    pitch: usize,
}

impl Taps {
    /// `value` is given the corners of each point's cell, and the point's place in it.
    fn each<T>(&self, mut value: impl FnMut([usize; 4], [f64; 2]) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.columns.len() * self.rows.len());
        for row in &self.rows {
            values.extend(self.columns.iter().map(|column| {
                let at = row.line * self.pitch + column.line;
                value([at, at + 1, at + self.pitch, at + self.pitch + 1], [column.share, row.share])
            }));
        }
        values
    }

    fn linear(&self, value: impl Fn(usize) -> f32) -> Vec<f32> {
        self.each(|corners, within| {
            if within == [0.0; 2] {
                value(corners[0])
            } else {
                bilinear(corners.map(&value), within)
            }
        })
    }

    /// A corner that has no water takes the highest level of the cell, which keeps lakes flat.
    fn wet_levels(&self, levels: &[f32], heights: &[f32], bank: f32) -> Vec<f32> {
        let levels = self.each(|corners, within| {
            let (own, is_on_corner) = (corners.map(|at| levels[at]), within == [0.0; 2]);
            let highest = own.into_iter().fold(f32::MIN, f32::max);
            if is_on_corner {
                own[0]
            } else {
                bilinear(
                    own.map(|level| if level < highest - bank { highest } else { level }),
                    within,
                )
            }
        });
        levels.into_iter().zip(heights).map(|(level, height)| level.max(height - bank)).collect()
    }

    /// Catmull-Rom: it passes through every sample, with no crease between cells.
    fn cubic(&self, plane: &[f32]) -> Vec<f32> {
        let spline = |[a, b, c, d]: [f64; 4], t: f64| {
            b + 0.5
                * t
                * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
        };
        self.each(|[at, ..], [east, south]| {
            let along = |row: usize| {
                spline(
                    [0, 1, 2, 3].map(|column| {
                        plane[at + row * self.pitch + column - self.pitch - 1].into()
                    }),
                    east,
                )
            };
            spline([0, 1, 2, 3].map(along), south) as f32
        })
    }
}

fn bilinear([nw, ne, sw, se]: [f32; 4], [east, south]: [f64; 2]) -> f32 {
    let mix = |from: f32, to: f32, share: f64| from + (to - from) * share as f32;
    mix(mix(nw, ne, east), mix(sw, se, east), south)
}
