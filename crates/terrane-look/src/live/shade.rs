//! The light that a square of heights keeps from itself.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// A square of values, row by row from the north-west corner.
#[derive(Clone, Default)]
pub(super) struct Plane {
    pub side: usize,
    pub values: Vec<f32>,
}

impl Plane {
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
    let (side, towards) = (heights.side, sun.xz().try_normalize().unwrap_or(Vec2::X));
    // Lines are taken in turn from the sun's side, and each reads only the one before.
    let major = usize::from(towards.y.abs() > towards.x.abs());
    let reach = towards / towards[major].abs();
    let (drift, fall) =
        (reach[1 - major], step * reach.length() * sun.y / sun.xz().length().max(1e-4));
    let (mut tops, mut before, mut own) =
        (vec![0.0; side * side], vec![0.0; side], vec![0.0; side]);
    for turn in 0..side {
        let line = if towards[major] > 0.0 { side - 1 - turn } else { turn };
        for (across, own) in own.iter_mut().enumerate() {
            let [x, y] = if major == 0 { [line, across] } else { [across, line] };
            let from = across as f32 + drift;
            let top = if turn == 0 || from < 0.0 || from >= (side - 1) as f32 {
                beyond(Vec2::new(x as f32, y as f32) + reach)
            } else {
                let at = from as usize;
                before[at] + (before[at + 1] - before[at]) * (from - at as f32)
            };
            tops[y * side + x] = top - fall;
            *own = (top - fall).max(heights.values[y * side + x]);
        }
        std::mem::swap(&mut before, &mut own);
    }
    Plane { side, values: tops }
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
