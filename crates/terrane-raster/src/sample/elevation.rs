//! Heights from a raster: exact on its pixels, and on Catmull-Rom curves between them.

use terrane_base::grid::{Grid, Rect};

use super::Fit;
use crate::{Raster, Value, with_values};

/// Pixels along the side of the finest blocks that bounds are kept for.
const BLOCK: usize = 32;

pub struct Elevation {
    raster: Raster,
    fit: Fit,
    /// The heights of a stored 0 and of a stored `white`.
    range: [f64; 2],
    white: f64,
    /// The least and greatest stored value in each block. Each level's blocks are twice as wide.
    bounds: Vec<Vec<[f64; 2]>>,
}

/// The four columns or rows around a coordinate, and its place between the middle two.
#[derive(Clone, Copy)]
struct Taps([usize; 4], f64);

impl Elevation {
    /// `raster` must have one channel and no missing value.
    pub(crate) fn new(raster: Raster, fit: Fit, range: [f64; 2], white: f64) -> Self {
        let [width, height] = raster.size;
        let mut blocks = raster.size.map(|side| side.div_ceil(BLOCK));
        let finest = (0..blocks[0] * blocks[1]).map(|at| {
            let (left, top) = (at % blocks[0] * BLOCK, at / blocks[0] * BLOCK);
            let rows = (top..height.min(top + BLOCK)).map(|row| row * width);
            raster.extremes(rows.map(|row| row + left..row + width.min(left + BLOCK)))
        });
        let mut bounds = vec![finest.collect::<Vec<_>>()];
        while blocks != [1, 1] {
            let half = blocks.map(|side| side.div_ceil(2));
            let mut coarser = vec![[f64::MAX, f64::MIN]; half[0] * half[1]];
            for (at, &own) in bounds[bounds.len() - 1].iter().enumerate() {
                let parent = &mut coarser[at / blocks[0] / 2 * half[0] + at % blocks[0] / 2];
                *parent = union(*parent, own);
            }
            bounds.push(coarser);
            blocks = half;
        }
        Self { raster, fit, range, white, bounds }
    }

    #[inline(always)]
    fn height(&self, stored: f64) -> f32 {
        (self.range[0] + (self.range[1] - self.range[0]) * (stored / self.white)) as f32
    }

    /// Beyond its edges the raster is mirrored, so that it can fade into a world with no crease.
    fn taps(&self, step: i64, axis: usize) -> Taps {
        let last = self.raster.size[axis] - 1;
        let pixels = self.fit.to_pixels(step as f64, axis);
        let folded = pixels.abs() % (2 * last).max(1) as f64;
        let folded = folded.min((2 * last) as f64 - folded).max(0.0);
        let before = folded as usize;
        Taps(
            [0, 1, 2, 3].map(|tap| (before + tap).saturating_sub(1).min(last)),
            folded - before as f64,
        )
    }

    /// Writes the height at each sample of `grid`.
    pub fn fill(&self, grid: Grid, out: &mut [f32]) {
        with_values!(&self.raster.pixels, values => self.fill_from(values, grid, out));
    }

    fn fill_from<T: Value>(&self, values: &[T], grid: Grid, out: &mut [f32]) {
        let columns: Vec<Taps> = grid.xs[..grid.width].iter().map(|&x| self.taps(x, 0)).collect();
        for (&z, out) in grid.zs.iter().zip(out.chunks_exact_mut(grid.pitch())) {
            let rows = self.taps(z, 1);
            for (columns, out) in columns.iter().zip(&mut *out) {
                let along = |row: usize| {
                    columns.curve(|column| values[row * self.raster.size[0] + column].into())
                };
                *out = self.height(rows.curve(along));
            }
            let last = out[grid.width - 1];
            out[grid.width..].fill(last);
        }
    }

    /// The least and greatest height anywhere.
    pub fn height_range(&self) -> [f32; 2] {
        self.to_heights(self.bounds[self.bounds.len() - 1][0])
    }

    fn to_heights(&self, stored: [f64; 2]) -> [f32; 2] {
        let [a, b] = stored.map(|stored| self.height(stored));
        [a.min(b), a.max(b)]
    }

    /// Heights that no sample of `rect` lies outside, from at most 25 look-ups.
    pub fn height_bounds(&self, rect: &Rect) -> [f32; 2] {
        let spans = [0, 1].map(|axis| {
            let last = (self.raster.size[axis] - 1) as f64;
            let [from, to] =
                [rect.min, rect.max].map(|end| self.fit.to_pixels(end[axis] as f64, axis));
            // What lies past an edge mirrors as much within it.
            [from.min(2.0 * last - to).floor(), to.max(-from).ceil()]
                .map(|end| end.clamp(0.0, last) as usize)
        });
        let widest = (spans[0][1] - spans[0][0]).max(spans[1][1] - spans[1][0]);
        let level = (0..self.bounds.len())
            .find(|level| 4 * (BLOCK << level) >= widest)
            .unwrap_or(self.bounds.len() - 1);
        let [columns, rows] =
            spans.map(|[from, to]| from / (BLOCK << level)..=to / (BLOCK << level));
        let across = self.raster.size[0].div_ceil(BLOCK << level);
        let blocks = rows.flat_map(|row| {
            columns.clone().map(move |column| self.bounds[level][row * across + column])
        });
        self.to_heights(blocks.fold([f64::MAX, f64::MIN], union))
    }
}

fn union(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Taps {
    /// Kept between the middle two values, so that a cliff gets no lip and no ditch.
    #[inline(always)]
    fn curve(&self, value: impl Fn(usize) -> f64) -> f64 {
        let Self(lines, t) = *self;
        if t == 0.0 {
            return value(lines[1]);
        }
        let (b, c) = (value(lines[1]), value(lines[2]));
        // At an edge the slope carries straight on.
        let a = if lines[0] == lines[1] { 2.0 * b - c } else { value(lines[0]) };
        let d = if lines[3] == lines[2] { 2.0 * c - b } else { value(lines[3]) };
        let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
        (b + 0.5 * t * (c - a + t * bend)).clamp(b.min(c), b.max(c))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Pixels;
    use terrane_base::grid::Axes;

    proptest! {
        #[test]
        fn bounds_hold_every_sample(
            size in [1..200_usize, 1..200],
            cells in [1..400_i64, 1..400],
            first in [-500..900_i64, -500..900],
            count in [1..60_usize, 1..60],
        ) {
            let values = (0..size[0] * size[1]).map(|at| (at % size[0] * 90 + at / size[0] * 70 + at * at % 97) as u16);
            let fit = Fit::corners(size, &Rect { min: [0; 2], max: cells });
            let elevation = Elevation::new(Raster::grey(size, Pixels::U16(values.collect())), fit, [50.0, -900.0], 65_535.0);
            let (mut axes, mut heights) = (Axes::default(), vec![0.0; count[0] * count[1]]);
            axes.lay_out(first, 1, count, &Rect::ENDLESS, 1);
            elevation.fill(axes.grid(), &mut heights);
            let rect = Rect { min: first, max: [0, 1].map(|i| first[i] + count[i] as i64 - 1) };
            let [low, high] = elevation.height_bounds(&rect);
            prop_assert!(heights.iter().all(|height| (low..=high).contains(height)));
        }
    }
}
