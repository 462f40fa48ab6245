//! The light that a square of heights keeps from itself.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec3};

/// A square of values, row by row from the north-west corner.
#[derive(Clone, Default)]
pub(super) struct Plane {
    pub side: usize,
    pub values: Vec<f32>,
}

impl Plane {
    fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.side..][..self.side]
    }

    fn transposed(&self) -> Self {
        /// Rows that are read together, since they fit in the cache.
        const BAND: usize = 8;
        let (side, mut values) = (self.side, vec![0.0; self.values.len()]);
        for (band, rows) in self.values.chunks(BAND * side).enumerate() {
            for (column, out) in values.chunks_exact_mut(side).enumerate() {
                let down = rows[column..].iter().step_by(side);
                out[band * BAND..].iter_mut().zip(down).for_each(|(out, own)| *out = *own);
            }
        }
        Self { side, values }
    }

    /// Between its samples, and as its edge beyond them.
    #[inline]
    pub fn at(&self, place: Vec2) -> f32 {
        let place = place.clamp(Vec2::ZERO, Vec2::splat(self.side as f32 - 1.001));
        let (x, y) = (place.x as usize, place.y as usize);
        let row = |at: usize| {
            self.values[at] + (self.values[at + 1] - self.values[at]) * (place.x - x as f32)
        };
        let (top, bottom) = (row(y * self.side + x), row((y + 1) * self.side + x));
        top + (bottom - top) * (place.y - y as f32)
    }
}

/// The height under which each sample is in the shadow of other ground. Samples are `step` metres apart.
/// `beyond` gives that height just outside the square, at a column and a row.
pub(super) fn shadow_tops(
    heights: &Plane,
    step: f32,
    sun: Vec3,
    beyond: impl Fn(Vec2) -> f32,
) -> Plane {
    let towards = sun.xz().try_normalize().unwrap_or(Vec2::X);
    if towards.x.abs() > towards.y.abs() {
        // Columns would miss the cache at every sample.
        let beyond: &dyn Fn(Vec2) -> f32 = &|place| beyond(place.yx());
        return sweep(&heights.transposed(), step, (towards.yx(), sun), beyond).transposed();
    }
    sweep(heights, step, (towards, sun), &beyond)
}

/// Rows are taken in turn from the sun's side, and each reads only the one before.
fn sweep(
    heights: &Plane,
    step: f32,
    (towards, sun): (Vec2, Vec3),
    beyond: &dyn Fn(Vec2) -> f32,
) -> Plane {
    let (side, reach) = (heights.side, towards / towards.y.abs());
    let fall = step * reach.length() * sun.y / sun.xz().length().max(1e-4);
    // The columns that read two of the row before, and how far they are from the first to the second.
    let (inner, share) =
        if reach.x < 0.0 { (1..side, 1.0 + reach.x) } else { (0..side - 1, reach.x) };
    let (mut values, mut before) = (vec![0.0; side * side], vec![0.0; side]);
    for turn in 0..side {
        let row = if towards.y > 0.0 { side - 1 - turn } else { turn };
        let tops = &mut values[row * side..][..side];
        for (top, pair) in tops[inner.clone()].iter_mut().zip(before.windows(2)) {
            *top = pair[0] + (pair[1] - pair[0]) * share - fall;
        }
        let edge = if turn == 0 {
            0..side
        } else if inner.start == 1 {
            0..1
        } else {
            side - 1..side
        };
        for column in edge {
            tops[column] = beyond(Vec2::new(column as f32, row as f32) + reach) - fall;
        }
        for (before, (top, height)) in before.iter_mut().zip(tops.iter().zip(heights.row(row))) {
            *before = top.max(*height);
        }
    }
    Plane { side, values }
}

/// How squarely each sample of a row faces the sun, from 0 to 1.
pub(super) fn facing(heights: &Plane, row: usize, step: f32, sun: Vec3, out: &mut [f32]) {
    let last = heights.side - 1;
    let [north, own, south] =
        [row.saturating_sub(1), row, (row + 1).min(last)].map(|at| heights.row(at));
    let around = own.windows(3).zip(north[1..].iter().zip(&south[1..]));
    for (out, (own, (north, south))) in out[1..].iter_mut().zip(around) {
        *out = vec3(own[0] - own[2], 2.0 * step, north - south).normalize().dot(sun).max(0.0);
    }
    (out[0], out[last]) = (out[1], out[last - 1]);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Against a ray from each sample. Near a shadow's edge the two may differ, as the sweep blurs it.
    #[test]
    fn shadows_are_those_that_rays_find() {
        const SIDE: usize = 96;
        let hill = |at: usize| {
            let place = Vec2::new((at % SIDE) as f32, (at / SIDE) as f32);
            40.0 * (-place.distance_squared(Vec2::new(44.0, 52.0)) / 150.0).exp() + 0.05 * place.x
        };
        let heights = Plane { side: SIDE, values: (0..SIDE * SIDE).map(hill).collect() };
        for turn in 0..16 {
            let way = Vec2::from_angle(0.1 + turn as f32 * std::f32::consts::FRAC_PI_8);
            let sun = Vec3::new(way.x, 0.5, way.y).normalize();
            let (tops, mut shaded) = (shadow_tops(&heights, 2.0, sun, |_| -100.0), 0);
            for (at, (&top, &height)) in tops.values.iter().zip(&heights.values).enumerate() {
                let place = Vec2::new((at % SIDE) as f32, (at / SIDE) as f32);
                let ray = (2..200)
                    .map(|step| heights.at(place + way * 0.5 * step as f32) - 0.5 * step as f32);
                let truth = ray.fold(f32::MIN, f32::max);
                shaded += usize::from(top > height);
                assert!(truth < height + 3.0 || top > height, "{at} is lit from {sun}");
                assert!(top < height + 3.0 || truth > height, "{at} is shaded from {sun}");
            }
            assert!(shaded > 500, "{shaded}");
        }
    }
}
