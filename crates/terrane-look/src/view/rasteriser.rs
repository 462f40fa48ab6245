//! Finds the nearest model at each pixel.

use std::hint::select_unpredictable;

use glam::swizzles::*;
use glam::{Mat4, U16Vec2, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use rayon::prelude::*;

/// Rows that one task fills.
const BAND_ROWS: usize = 192;
/// Geometry with a smaller `w` is cut away.
const NEAR: f32 = 1e-3;
const TOO_NEAR: u8 = 1 << 4;
/// Enough for a chunk, and for any model whose triangles have 16-bit vertices of their own.
const TRIANGLE_BITS: u32 = 15;
/// Any more are not drawn. A view has a few thousand.
const MOST_MODELS: usize = (u32::MAX >> TRIANGLE_BITS) as usize;

/// Triangles, in metres from the camera.
pub struct Model {
    positions: Vec<Vec3>,
    triangles: Vec<[u16; 3]>,
    bounds: [Vec3; 2],
}

impl Model {
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u16; 3]>) -> Self {
        debug_assert!(triangles.len() <= 1 << TRIANGLE_BITS);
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

/// What a pixel keeps of the nearest triangle.
pub trait Sample: Copy + Send {
    const EMPTY: Self;

    fn new(nearness: f32, place: u32) -> Self;

    /// Greater is nearer.
    fn nearness(&self) -> f32;
}

impl Sample for f32 {
    /// Pages of zeros take no memory until they are drawn on, and half of a shadow map never is.
    const EMPTY: Self = 0.0;

    fn new(nearness: f32, _: u32) -> Self {
        nearness
    }

    fn nearness(&self) -> f32 {
        *self
    }
}

#[derive(Clone, Copy)]
pub struct Fragment {
    pub nearness: f32,
    /// The number of its model, above that of its triangle. `u32::MAX` where there is none.
    place: u32,
}

impl Sample for Fragment {
    const EMPTY: Self = Self { nearness: f32::MIN, place: u32::MAX };

    fn new(nearness: f32, place: u32) -> Self {
        Self { nearness, place }
    }

    fn nearness(&self) -> f32 {
        self.nearness
    }
}

impl Fragment {
    /// A place in the list of models.
    pub fn model(&self) -> Option<usize> {
        (self.place != u32::MAX).then_some((self.place >> TRIANGLE_BITS) as usize)
    }

    /// A place in that model's triangles.
    pub fn triangle(&self) -> usize {
        self.place as usize % (1 << TRIANGLE_BITS)
    }
}

/// `projection` gives x and y from -1 to 1, rightwards and downwards, and z as nearness, all
/// times w. Both sides of a triangle are drawn.
pub fn rasterise<T: Sample>(models: &[Model], projection: Mat4, size: [usize; 2]) -> Vec<T> {
    let mut samples = vec![T::EMPTY; size[0] * size[1]];
    rasterise_onto(&mut samples, models, 0, projection, size);
    samples
}

/// Adds the models from `first` on to what `rasterise` gave.
pub fn rasterise_onto<T: Sample>(
    samples: &mut [T],
    models: &[Model],
    first: usize,
    projection: Mat4,
    [width, height]: [usize; 2],
) {
    let half = vec3(width as f32 / 2.0, height as f32 / 2.0, 1.0);
    let to_pixels = Mat4::from_translation(half.with_z(0.0)) * Mat4::from_scale(half) * projection;
    samples.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(index, samples)| {
        let to_band = Mat4::from_translation(Vec3::NEG_Y * (index * BAND_ROWS) as f32) * to_pixels;
        let mut band = Band { size: [width, samples.len() / width], samples, place: 0 };
        let mut vertices = Vec::new();
        for (number, model) in models.iter().enumerate().take(MOST_MODELS).skip(first) {
            let corners = model.corners().map(|corner| band.outside(to_band * corner.extend(1.0)));
            if corners.into_iter().fold(u8::MAX, |all, sides| all & sides) != 0 {
                continue;
            }
            let placed = |position: Vec3| to_band * position.extend(1.0);
            vertices.clear();
            vertices.extend(model.positions.iter().map(|&position| band.vertex(placed(position))));
            for (place, triangle) in ((number as u32) << TRIANGLE_BITS..).zip(&model.triangles) {
                let vertex = |corner: usize| &vertices[usize::from(triangle[corner])];
                let (a, b, c) = (vertex(0), vertex(1), vertex(2));
                band.place = place;
                if a.sides & b.sides & c.sides != 0 {
                    continue;
                } else if (a.sides | b.sides | c.sides) & TOO_NEAR == 0 {
                    band.fill([a, b, c]);
                } else {
                    band.clip_and_fill(triangle.map(|at| placed(model.positions[usize::from(at)])));
                }
            }
        }
    });
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// In pixels, with its nearness.
    point: Vec3,
    /// The first column and row whose middles are not before it, and the first that are past it.
    pixels: [U16Vec2; 2],
    /// As `Band::outside` gives them.
    sides: u8,
}

struct Band<'a, T> {
    size: [usize; 2],
    samples: &'a mut [T],
    /// Of the triangle in hand, as in a `Fragment`.
    place: u32,
}

impl<T: Sample> Band<'_, T> {
    /// One bit for each side of the band that a point lies beyond.
    #[inline]
    fn outside(&self, point: Vec4) -> u8 {
        let far = vec2(self.size[0] as f32, self.size[1] as f32) * point.w;
        let sides = Vec4::from((point.xy(), far)).cmplt(Vec4::from((Vec2::ZERO, point.xy())));
        sides.bitmask() as u8 | (u8::from(point.w < NEAR) * TOO_NEAR)
    }

    #[inline]
    fn vertex(&self, placed: Vec4) -> Vertex {
        let (point, last) = (placed / placed.w, vec2(self.size[0] as f32, self.size[1] as f32));
        let pixels = (point.xyxy() + vec4(0.49, 0.49, 0.51, 0.51))
            .max(Vec4::ZERO)
            .min(last.xyxy())
            .as_u16vec4();
        Vertex {
            point: point.xyz(),
            pixels: [pixels.xy(), pixels.zw()],
            sides: self.outside(placed),
        }
    }

    fn clip_and_fill(&mut self, corners: [Vec4; 3]) {
        let (mut kept, mut count) = ([Vertex::default(); 4], 0);
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % 3];
            if from.w >= NEAR {
                kept[count] = self.vertex(from);
                count += 1;
            }
            if (from.w >= NEAR) != (to.w >= NEAR) {
                kept[count] =
                    self.vertex(from.lerp(to, (NEAR - from.w) / (to.w - from.w)).with_w(NEAR));
                count += 1;
            }
        }
        for last in 2..count {
            self.fill([&kept[0], &kept[last - 1], &kept[last]]);
        }
    }

    #[inline]
    fn fill(&mut self, [a, b, c]: [&Vertex; 3]) {
        // Triangles are widened by this share, so that rounding leaves no pinhole between two.
        const OVERLAP: f64 = 1e-3;
        let low = a.pixels[0].min(b.pixels[0]).min(c.pixels[0]);
        let high = a.pixels[1].max(b.pixels[1]).max(c.pixels[1]);
        if (low.x >= high.x) | (low.y >= high.y) {
            return;
        }
        let a = a.point.as_dvec3();
        let (to_b, to_c) = (b.point.as_dvec3() - a, c.point.as_dvec3() - a);
        let per_area = 1.0 / to_b.xy().perp_dot(to_c.xy());
        let (b_rate, c_rate) = (-to_c.xy().perp() * per_area, to_b.xy().perp() * per_area);
        for y in low.y..high.y {
            let start = glam::dvec2(f64::from(low.x) + 0.5, f64::from(y) + 0.5) - a.xy();
            let (mut of_b, mut of_c) = (start.dot(b_rate), start.dot(c_rate));
            for sample in
                &mut self.samples[usize::from(y) * self.size[0]..][low.x.into()..high.x.into()]
            {
                let nearness = (a.z + to_b.z * of_b + to_c.z * of_c) as f32;
                // With no area these are not finite, and a test fails.
                let is_inside =
                    (of_b >= -OVERLAP) & (of_c >= -OVERLAP) & (of_b + of_c <= 1.0 + OVERLAP);
                let is_seen = is_inside & (nearness > sample.nearness());
                *sample = select_unpredictable(is_seen, T::new(nearness, self.place), *sample);
                (of_b, of_c) = (of_b + b_rate.x, of_c + c_rate.x);
            }
        }
    }
}
