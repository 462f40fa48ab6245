//! Squares of noise that repeat without a seam.

use glam::{IVec2, Vec2};

use super::Dice;

/// A value for each texel of a square whose side is a power of two.
pub struct Field {
    side: usize,
    pub values: Vec<f32>,
}

impl std::ops::Index<usize> for Field {
    type Output = f32;

    #[inline]
    fn index(&self, at: usize) -> &f32 {
        &self.values[at]
    }
}

impl Field {
    /// Octaves of gradient noise, within about ±1. The first has `cells` along x and y. Those too fine
    /// for the texels are left out.
    pub fn fractal(
        side: usize,
        cells: [usize; 2],
        octaves: u32,
        gain: f32,
        dice: &mut Dice,
    ) -> Self {
        let mut values = vec![0.0; side * side];
        for octave in 0..octaves {
            // Each has dice of its own, so that the pattern is the same at every size.
            let (mut own, [columns, rows]) =
                (Dice(dice.0.with(octave.into())), cells.map(|own| own << octave));
            if 2 * columns.max(rows) > side && octave > 0 {
                break;
            }
            let size = 1.5 * gain.powi(octave as i32);
            let slopes = Vec::from_iter((0..columns * rows).map(|_| own.heading() * size));
            let steps = |count: usize| {
                Vec::from_iter((0..side).map(|at| {
                    let place = (at as f32 + 0.5) * count as f32 / side as f32;
                    let (cell, within) = (place as usize, place.fract());
                    (cell, (cell + 1) % count, within, within * within * (3.0 - 2.0 * within))
                }))
            };
            let across = steps(columns);
            for (line, (top, bottom, y, ease)) in values.chunks_exact_mut(side).zip(steps(rows)) {
                // Down each line of the lattice: its slope along x, and its value.
                let lines = Vec::from_iter((0..columns).map(|column| {
                    let (a, b) =
                        (slopes[top * columns + column], slopes[bottom * columns + column]);
                    (a.x + (b.x - a.x) * ease, a.y * y + (b.y * (y - 1.0) - a.y * y) * ease)
                }));
                for (value, &(left, right, x, ease)) in line.iter_mut().zip(&across) {
                    let (a, b) = (
                        lines[left].0 * x + lines[left].1,
                        lines[right].0 * (x - 1.0) + lines[right].1,
                    );
                    *value += a + (b - a) * ease;
                }
            }
        }
        dice.unit();
        Self { side, values }
    }

    /// At a place where 1 is the side.
    #[inline]
    pub fn at(&self, place: Vec2) -> f32 {
        let [x, y] =
            (place * self.side as f32).to_array().map(|own| own as i32 as usize & (self.side - 1));
        self.values[y * self.side + x]
    }
}

/// Cells around scattered points.
pub struct Cells {
    counts: IVec2,
    /// Each one's point within its square, and three numbers from 0 to 1.
    seeds: Vec<(Vec2, [f32; 3])>,
}

pub struct Cell {
    /// From its point, in cells.
    pub offset: Vec2,
    /// About how far its edge is, in cells.
    pub edge: f32,
    pub draws: [f32; 3],
}

impl Cells {
    pub fn new(counts: [i32; 2], dice: &mut Dice) -> Self {
        let seeds =
            (0..counts[0] * counts[1]).map(|_| (dice.point(), [(); 3].map(|()| dice.unit())));
        Self { counts: counts.into(), seeds: seeds.collect() }
    }

    /// `place` is within 1 of the unit square.
    pub fn at(&self, place: Vec2) -> Cell {
        let point = (place + 2.0) * self.counts.as_vec2();
        let (home, mut nearest, mut second) = (point.as_ivec2(), f32::MAX, f32::MAX);
        let (mut offset, mut draws) = (Vec2::ZERO, &self.seeds[0].1);
        let columns = [-1, 0, 1].map(|step| (home.x + step, (home.x + step) % self.counts.x));
        for y in home.y - 1..home.y + 2 {
            let row = y % self.counts.y * self.counts.x;
            for &(x, column) in &columns {
                let seed = &self.seeds[(row + column) as usize];
                let from = point - Vec2::new(x as f32, y as f32) - seed.0;
                let squared = from.length_squared();
                if squared < nearest {
                    (second, nearest, offset, draws) = (nearest, squared, from, &seed.1);
                } else if squared < second {
                    second = squared;
                }
            }
        }
        Cell { offset, edge: second.sqrt() - nearest.sqrt(), draws: *draws }
    }
}

/// The mean of the square of `2 * radius + 1` texels around each.
pub fn blurred(values: &[f32], side: usize, radius: usize) -> Vec<f32> {
    let (mut from, mut to, wrap) = (values.to_vec(), vec![0.0; values.len()], side - 1);
    // Each pass blurs the rows, and turns them into columns.
    for _ in 0..2 {
        for (row, line) in from.chunks_exact(side).enumerate() {
            let mut sum: f32 = (side - radius..=side + radius).map(|at| line[at & wrap]).sum();
            for column in 0..side {
                to[column * side + row] = sum / (2 * radius + 1) as f32;
                sum += line[(column + radius + 1) & wrap] - line[(column + side - radius) & wrap];
            }
        }
        std::mem::swap(&mut from, &mut to);
    }
    from
}
