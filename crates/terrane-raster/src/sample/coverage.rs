//! Where a heightmap lies in the world, and how it blends into the ground around it.

use terrane_base::grid::{Grid, Rect};

/// The samples that a heightmap covers.
#[derive(Clone, Copy)]
pub struct Coverage {
    pub rect: Rect,
    /// In an endless world, the steps over which it fades out around that. Otherwise it is the
    /// world.
    pub blend: Option<f64>,
}

impl Coverage {
    /// The steps from its edge to a column (`axis` 0) or row outside it.
    #[inline]
    fn beyond(&self, step: i64, axis: usize) -> f64 {
        (self.rect.min[axis] - step).max(step - self.rect.max[axis]).max(0) as f64
    }

    /// Whether it may shape a sample of `grid`.
    #[inline]
    pub fn reaches(&self, grid: Grid) -> bool {
        let is_near = |steps: &[i64], axis| {
            steps.iter().any(|&step| self.blend.is_none_or(|blend| self.beyond(step, axis) < blend))
        };
        is_near(grid.xs, 0) && is_near(grid.zs, 1)
    }

    /// Puts its `own` heights in place of the endless world's, or adds them to a bounded one's.
    pub fn merge(&self, grid: Grid, own: &[f32], heights: &mut [f32]) {
        let Some(blend) = self.blend else {
            return heights.iter_mut().zip(own).for_each(|(height, own)| *height += own);
        };
        let points = grid.zs.iter().flat_map(|&z| grid.xs.iter().map(move |&x| (x, z)));
        for ((height, &own), (x, z)) in heights.iter_mut().zip(own).zip(points) {
            let [x, z] = [self.beyond(x, 0), self.beyond(z, 1)];
            let t = ((x * x + z * z).sqrt() / blend) as f32;
            if t < 1.0 {
                *height = own + (*height - own) * (t * t * (3.0 - 2.0 * t));
            }
        }
    }
}
