//! Lines and dots that are gathered, and then laid on a map in one colour.

use glam::{DVec2, Vec3};

use super::Map;
use crate::light::{decode, encode};

/// How much of each pixel is covered, so that lines which overlap are laid once.
pub(super) struct Mask(Vec<u8>);

impl Mask {
    pub fn new(map: &Map) -> Self {
        Self(vec![0; map.rgba.len() / 4])
    }

    /// Points are `[x, z]`, and `width` is in pixels.
    pub fn stroke(&mut self, map: &Map, ends: [[f64; 2]; 2], width: f64) {
        let ([from, to], size) =
            (ends.map(|end| DVec2::from(map.to_pixels(end))), map.size.map(f64::from));
        let [low, high] = [from.min(to) - 0.5 * width - 0.5, from.max(to) + 0.5 * width + 1.5]
            .map(|corner| corner.clamp(DVec2::ZERO, size.into()).as_uvec2());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let (offset, span) = (DVec2::new(x.into(), y.into()) + 0.5 - from, to - from);
            let along = (offset.dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0);
            let cover = (0.5 * width + 0.5 - offset.distance(along * span)).min(1.0);
            let own = &mut self.0[(y * map.size[0] + x) as usize];
            *own = (*own).max((255.0 * cover) as u8);
        }
    }

    /// It is clear again afterwards.
    pub fn lay(&mut self, map: &mut Map, colour: Vec3, opacity: f32) {
        let pixels = map.rgba.as_chunks_mut().0.iter_mut().zip(&mut self.0);
        for (pixel, cover) in pixels.filter(|(pixel, cover)| **cover > 0 && pixel[3] > 0) {
            let share = opacity * f32::from(std::mem::take(cover)) / 255.0;
            *pixel = encode(decode(*pixel).lerp(colour, share));
        }
    }
}
