//! Finds the nearest model at each pixel.

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec3};
use rayon::prelude::*;

/// Rows that one task fills.
const BAND_ROWS: usize = 192;
/// Geometry with a smaller `w` is cut away.
const NEAR: f32 = 1e-3;

/// Triangles, in metres from the camera.
pub struct Model {
    positions: Vec<Vec3>,
    triangles: Vec<[u16; 3]>,
    bounds: [Vec3; 2],
}

impl Model {
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u16; 3]>) -> Self {
        let bounds = positions
            .iter()
            .fold([Vec3::MAX, Vec3::MIN], |[low, high], &p| [low.min(p), high.max(p)]);
        Self { positions, triangles, bounds }
    }

    fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|at| {
            vec3(self.bounds[at & 1].x, self.bounds[at >> 1 & 1].y, self.bounds[at >> 2].z)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Fragment {
    /// Greater is nearer.
    pub nearness: f32,
    /// A place in the list of models, or `u32::MAX` where there is none.
    model: u32,
    /// A place in that model's triangles.
    pub triangle: u32,
}

impl Fragment {
    pub fn model(&self) -> Option<usize> {
        (self.model != u32::MAX).then_some(self.model as usize)
    }
}

/// `projection` gives x and y from -1 to 1, rightwards and downwards, and z as nearness, all
/// times w. Both sides of a triangle are drawn.
pub fn rasterise(models: &[Model], projection: Mat4, size: [usize; 2]) -> Vec<Fragment> {
    let empty = Fragment { nearness: f32::MIN, model: u32::MAX, triangle: 0 };
    let mut fragments = vec![empty; size[0] * size[1]];
    rasterise_onto(&mut fragments, models, 0, projection, size);
    fragments
}

/// Adds the models from `first` on to what `rasterise` gave.
pub fn rasterise_onto(
    fragments: &mut [Fragment],
    models: &[Model],
    first: usize,
    projection: Mat4,
    [width, height]: [usize; 2],
) {
    let half = vec3(width as f32 / 2.0, height as f32 / 2.0, 1.0);
    let to_pixels = Mat4::from_translation(half.with_z(0.0)) * Mat4::from_scale(half) * projection;
    fragments.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(index, fragments)| {
        let to_band = Mat4::from_translation(Vec3::NEG_Y * (index * BAND_ROWS) as f32) * to_pixels;
        let mut band =
            Band { size: [width, fragments.len() / width], fragments, model: 0, triangle: 0 };
        let mut vertices = Vec::new();
        for (number, model) in models.iter().enumerate().skip(first) {
            let corners = model.corners().map(|corner| band.outside(to_band * corner.extend(1.0)));
            if corners.into_iter().fold(u8::MAX, |all, sides| all & sides) != 0 {
                continue;
            }
            vertices.clear();
            vertices.extend(
                model
                    .positions
                    .iter()
                    .map(|p| to_band * p.extend(1.0))
                    .map(|p| (p, band.outside(p))),
            );
            band.model = number as u32;
            for (number, triangle) in model.triangles.iter().enumerate() {
                band.triangle = number as u32;
                let [a, b, c] = triangle.map(|vertex| vertices[usize::from(vertex)]);
                if a.1 & b.1 & c.1 == 0 {
                    band.clip_and_fill([a.0, b.0, c.0]);
                }
            }
        }
    });
}

struct Band<'a> {
    size: [usize; 2],
    fragments: &'a mut [Fragment],
    model: u32,
    triangle: u32,
}

impl Band<'_> {
    /// One bit for each side of the band that a point lies beyond.
    fn outside(&self, point: Vec4) -> u8 {
        let [right, bottom] = self.size.map(|side| side as f32 * point.w);
        let sides =
            [point.x < 0.0, point.x > right, point.y < 0.0, point.y > bottom, point.w < NEAR];
        sides.into_iter().fold(0, |bits, beyond| bits << 1 | u8::from(beyond))
    }

    fn clip_and_fill(&mut self, corners: [Vec4; 3]) {
        let (mut kept, mut count) = ([Vec3::ZERO; 4], 0);
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % 3];
            if from.w >= NEAR {
                kept[count] = from.xyz() / from.w;
                count += 1;
            }
            if (from.w >= NEAR) != (to.w >= NEAR) {
                kept[count] = from.lerp(to, (NEAR - from.w) / (to.w - from.w)).xyz() / NEAR;
                count += 1;
            }
        }
        for last in 2..count {
            self.fill(kept[0], kept[last - 1], kept[last]);
        }
    }

    fn fill(&mut self, a: Vec3, b: Vec3, c: Vec3) {
        // Triangles are widened by this share, so that rounding leaves no pinhole between two.
        const OVERLAP: f64 = 1e-3;
        let last = vec2(self.size[0] as f32, self.size[1] as f32);
        let low = (a.min(b).min(c).xy() + 0.49).clamp(glam::Vec2::ZERO, last).as_uvec2();
        let high = (a.max(b).max(c).xy() + 0.51).clamp(glam::Vec2::ZERO, last).as_uvec2();
        let (a, to_b, to_c) =
            (a.as_dvec3(), b.as_dvec3() - a.as_dvec3(), c.as_dvec3() - a.as_dvec3());
        let area = to_b.xy().perp_dot(to_c.xy());
        if low.x >= high.x || low.y >= high.y || area == 0.0 {
            return;
        }
        let (b_rate, c_rate) = (-to_c.xy().perp() / area, to_b.xy().perp() / area);
        for y in low.y..high.y {
            let start = glam::dvec2(f64::from(low.x) + 0.5, f64::from(y) + 0.5) - a.xy();
            let (mut of_b, mut of_c) = (start.dot(b_rate), start.dot(c_rate));
            for fragment in
                &mut self.fragments[y as usize * self.size[0]..][low.x as usize..high.x as usize]
            {
                let nearness = (a.z + to_b.z * of_b + to_c.z * of_c) as f32;
                if of_b >= -OVERLAP
                    && of_c >= -OVERLAP
                    && of_b + of_c <= 1.0 + OVERLAP
                    && nearness > fragment.nearness
                {
                    *fragment = Fragment { nearness, model: self.model, triangle: self.triangle };
                }
                (of_b, of_c) = (of_b + b_rate.x, of_c + c_rate.x);
            }
        }
    }
}
