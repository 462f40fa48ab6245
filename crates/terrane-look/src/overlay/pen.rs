//! Smooth lines, dots and polygons on a map.

use glam::{DVec2, UVec2, Vec2};

use crate::map::Map;

/// An sRGB colour, and its opacity.
#[derive(Clone, Copy)]
pub struct Ink(pub [u8; 3], pub f32);

/// Draws on a map. Points are `[x, z]` in metres, and widths are in 1600ths of its longer side.
pub struct Pen<'a>(pub &'a mut Map);

impl Pen<'_> {
    fn size(&self) -> Vec2 {
        UVec2::from(self.0.size).as_vec2()
    }

    fn to_pixels(&self, point: [f64; 2]) -> Vec2 {
        DVec2::from(self.0.to_pixels(point)).as_vec2()
    }

    /// Pixels are counted row by row.
    pub fn tint(&mut self, pixel: usize, Ink(colour, opacity): Ink) {
        for (under, over) in self.0.rgba[4 * pixel..].iter_mut().zip(colour) {
            *under =
                (f32::from(*under) + (f32::from(over) - f32::from(*under)) * opacity).round() as u8;
        }
    }

    /// With round ends and joints. A single point makes a dot.
    pub fn line(&mut self, points: &[[f64; 2]], width: f32, Ink(colour, opacity): Ink) {
        let (size, mut covered) = (self.size(), Vec::new());
        let reach = (width * size.max_element() / 1600.0).max(0.8) / 2.0 + 0.5;
        for (at, &point) in points.iter().enumerate() {
            let [from, to] = [points[at.saturating_sub(1)], point].map(|end| self.to_pixels(end));
            // In short pieces, so that the box around each holds few pixels.
            let pieces = (from.distance(to) / 8.0).ceil().clamp(1.0, 4096.0);
            for piece in 0..pieces as u32 {
                let [from, to] = [piece, piece + 1].map(|end| from.lerp(to, end as f32 / pieces));
                let [min, max] = [from.min(to) - reach, from.max(to) + reach + 1.0]
                    .map(|corner| corner.clamp(Vec2::ZERO, size).as_uvec2());
                for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
                    let away = Vec2::new(x as f32, y as f32) + 0.5 - from;
                    let along = (away.dot(to - from) / from.distance_squared(to).max(1e-12))
                        .clamp(0.0, 1.0);
                    let share = (reach - away.distance((to - from) * along)).min(1.0);
                    covered
                        .extend((share > 0.0).then_some(((y * size.x as u32 + x) as usize, share)));
                }
            }
        }
        covered.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        covered.dedup_by_key(|&mut (pixel, _)| pixel);
        covered
            .into_iter()
            .for_each(|(pixel, share)| self.tint(pixel, Ink(colour, opacity * share)));
    }

    /// Marks the pixels whose middles a convex polygon holds.
    pub fn cover(&self, corners: &[[f64; 2]], pixels: &mut [bool]) {
        let (corners, size) = (
            Vec::from_iter(corners.iter().map(|&corner| self.to_pixels(corner) - 0.5)),
            self.size(),
        );
        let (top, bottom) = corners.iter().fold((f32::MAX, f32::MIN), |(top, bottom), corner| {
            (top.min(corner.y), bottom.max(corner.y))
        });
        for row in top.ceil().max(0.0) as usize..(bottom + 1.0).min(size.y) as usize {
            let (y, mut left, mut right) = (row as f32, f32::MAX, f32::MIN);
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if from.y != to.y && (from.y - y) * (to.y - y) <= 0.0 {
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let columns =
                (left - 0.001).ceil().max(0.0) as usize..(right + 1.001).min(size.x) as usize;
            pixels[row * size.x as usize..]
                .get_mut(columns)
                .into_iter()
                .for_each(|span| span.fill(true));
        }
    }
}
