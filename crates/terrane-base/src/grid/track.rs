//! A line's way through a grid of squares (Amanatides and Woo, 1987).

use super::Rect;

/// A ray as seen from above, in any unit per metre along it.
#[derive(Clone, Copy)]
pub struct Track {
    pub start: [f64; 2],
    pub rate: [f64; 2],
    inverse: [f64; 2],
}

impl Track {
    #[inline]
    pub fn new(start: [f64; 2], rate: [f64; 2]) -> Self {
        // A rate so small that its inverse overflows is no movement at all.
        let rate = rate.map(|rate| if rate.abs() < 1e-200 { 0.0 } else { rate });
        Self { start, rate, inverse: rate.map(f64::recip) }
    }

    /// The same line, measured from `corner`.
    #[inline]
    pub fn from(self, corner: [i64; 2]) -> Self {
        Self { start: [0, 1].map(|axis| self.start[axis] - corner[axis] as f64), ..self }
    }

    /// The part of `span` in which it is between two corners.
    pub fn clip(
        &self,
        min: [f64; 2],
        max: [f64; 2],
        [mut enter, mut leave]: [f64; 2],
    ) -> Option<[f64; 2]> {
        for axis in 0..2 {
            if self.rate[axis] == 0.0 {
                (min[axis]..=max[axis]).contains(&self.start[axis]).then_some(())?;
            } else {
                let [a, b] = [min[axis], max[axis]]
                    .map(|edge| (edge - self.start[axis]) * self.inverse[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            }
        }
        (enter <= leave).then_some([enter, leave])
    }

    /// The squares of `side` that it crosses in `span`, each with its own span, within `squares`.
    #[inline(always)]
    pub fn walk(
        self,
        side: f64,
        squares: Rect,
        [mut enter, end]: [f64; 2],
    ) -> impl Iterator<Item = ([i64; 2], [f64; 2])> {
        let first = |axis: usize| {
            let along = (self.start[axis] + self.rate[axis] * enter) * side.recip();
            (along as i64 - i64::from(along < 0.0)).clamp(squares.min[axis], squares.max[axis])
        };
        let (mut square, mut done) = ([first(0), first(1)], false);
        let exit = move |axis: usize, at: i64| match self.rate[axis] {
            rate if rate > 0.0 && at < squares.max[axis] => {
                ((at + 1) as f64 * side - self.start[axis]) * self.inverse[axis]
            }
            rate if rate < 0.0 && at > squares.min[axis] => {
                (at as f64 * side - self.start[axis]) * self.inverse[axis]
            }
            _ => f64::INFINITY,
        };
        let mut exits = [exit(0, square[0]), exit(1, square[1])];
        std::iter::from_fn(move || {
            let axis = usize::from(exits[1] < exits[0]);
            let leave = if exits[axis] > enter { exits[axis] } else { enter };
            let step = (square, [enter, if leave < end { leave } else { end }]);
            if std::mem::replace(&mut done, leave >= end) {
                done = true;
                return None;
            }
            square[axis] += if self.rate[axis] > 0.0 { 1 } else { -1 };
            (exits[axis], enter) = (exit(axis, square[axis]), leave);
            Some(step)
        })
    }
}
