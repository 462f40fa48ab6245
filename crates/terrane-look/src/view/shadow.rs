//! Cascaded shadow maps: the scene as the sun sees it, finer near the camera.

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};

use super::camera::Camera;
use super::rasteriser::{Model, rasterise};

/// Each cascade's depth, as a share of the farthest.
const DEPTHS: [f32; 3] = [0.06, 0.25, 1.0];

struct Cascade {
    projection: Mat4,
    /// In metres.
    texel: f32,
    nearness: Vec<f32>,
}

pub struct Shadows {
    side: usize,
    sun: Vec3,
    cascades: Vec<Cascade>,
}

impl Shadows {
    /// Covers the view out to `reach` metres, with maps of `side` texels.
    pub fn new(models: &[Model], camera: &Camera, sun: Vec3, reach: f32, side: usize) -> Self {
        let across = sun.cross(Vec3::Y).normalize();
        let cascades = DEPTHS.map(|share| {
            let (centre, radius) = (camera.forward * (0.55 * share * reach), 0.62 * share * reach);
            let row = |axis: Vec3| axis.extend(-axis.dot(centre));
            let projection = Mat4::from_cols(
                row(across / radius),
                row(sun.cross(across) / radius),
                // Only what has a nearness above zero is drawn.
                row(sun) + Vec4::W * (4.0 * reach),
                Vec4::W,
            )
            .transpose();
            let nearness = rasterise(models, projection, [side; 2]);
            Cascade { projection, texel: 2.0 * radius / side as f32, nearness }
        });
        Self { side, sun, cascades: cascades.into() }
    }

    /// How much of the sun a point sees, from 0 to 1.
    pub fn sunlit(&self, point: Vec3, normal: Vec3) -> f32 {
        let half = self.side as f32 / 2.0;
        for cascade in &self.cascades {
            // Lifted by the filter's width, so that a surface does not shade itself.
            let lifted = point + (normal * 1.8 + self.sun) * cascade.texel;
            let seen = cascade.projection.transform_point3(lifted);
            let texel = seen.xy() * half + half - 1.5;
            if texel.min_element() < 0.0 || texel.max_element() >= self.side as f32 - 4.0 {
                continue;
            }
            let (first, part) = (texel.as_uvec2(), texel.fract());
            let weights = |part: f32| [1.0 - part, 1.0, 1.0, part];
            let mut lit = 0.0;
            for (row, down) in weights(part.y).into_iter().enumerate() {
                let line =
                    &cascade.nearness[(first.y as usize + row) * self.side + first.x as usize..];
                for (&nearest, across) in line.iter().zip(weights(part.x)) {
                    lit += down
                        * across
                        * (1.0 + (seen.z.max(0.0) - nearest) / (2.0 * cascade.texel))
                            .clamp(0.0, 1.0);
                }
            }
            return lit / 9.0;
        }
        1.0
    }
}
