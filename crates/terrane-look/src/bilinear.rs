//! Reading a patch between its samples.

use std::ops::{Add, Mul};

use glam::Vec3;
use terrane_world::ground::Patch;

use crate::light::decode;

/// The four samples around a point, and the weight of each.
#[derive(Clone, Copy)]
pub struct Bilinear([(usize, f32); 4]);

impl Bilinear {
    /// Points outside the patch read its edge.
    #[inline]
    pub fn at(patch: &Patch, point: [f64; 2]) -> Self {
        let place = |axis: usize| {
            let along = point[axis] - patch.area.min[axis];
            let cell = ((along / patch.step) as u32 as usize).min(patch.size[axis] - 2);
            let start = cell as f64 * patch.step;
            let width = patch.step.min(patch.area.size()[axis] - start);
            (cell, ((along - start) / width).clamp(0.0, 1.0) as f32)
        };
        let ((column, east), (row, south)) = (place(0), place(1));
        let (first, below) = (row * patch.size[0] + column, patch.size[0]);
        Self([
            (first, (1.0 - east) * (1.0 - south)),
            (first + 1, east * (1.0 - south)),
            (first + below, (1.0 - east) * south),
            (first + below + 1, east * south),
        ])
    }

    #[inline]
    pub fn blend<T: Mul<f32, Output = T> + Add<Output = T>>(
        &self,
        value: impl Fn(usize) -> T,
    ) -> T {
        let [a, b, c, d] = self.0;
        value(a.0) * a.1 + value(b.0) * b.1 + value(c.0) * c.1 + value(d.0) * d.1
    }

    #[inline]
    pub fn normal(&self, patch: &Patch) -> Vec3 {
        self.blend(|at| Vec3::from(patch.normals[at])).normalize_or(Vec3::Y)
    }

    /// The water level and the depth, if it is wet here. The shore falls between samples.
    #[inline]
    pub fn water(&self, patch: &Patch) -> Option<(f32, f32)> {
        if patch.water_depths.is_empty() {
            return None;
        }
        let wet = |at: usize| f32::from(patch.water_depths[at] > 0.0);
        let share = Some(self.blend(wet)).filter(|&share| share > 0.0)?;
        let level = self.blend(|at| wet(at) * (patch.heights[at] + patch.water_depths[at])) / share;
        // Dry ground may lie below a river on a hillside.
        let depth = (level - self.blend(|at| patch.heights[at]))
            .min(self.blend(|at| patch.water_depths[at]));
        (depth > 0.0).then_some((level, depth))
    }

    /// In linear light.
    #[inline]
    pub fn colour(&self, patch: &Patch) -> Vec3 {
        self.blend(|at| decode(patch.colours[at]))
    }
}
