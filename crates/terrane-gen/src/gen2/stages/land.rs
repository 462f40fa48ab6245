//! The broad ground, from the plans. It leaves a `Spline`, a `Spread` that is laid out, and `Broad` in
//! the scratch for later stages.

use std::sync::Arc;

use terrane_base::grid::{Plane, Rect};
use terrane_base::jobs::vectorised;

use super::spread::Spread;
use crate::gen2::plans::relief::{Relief, SIDE};
use crate::gen2::plans::{Plans, Source};
use crate::kernels::ramp::{greater, lesser, unit};
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Probes, Stage};
use crate::samples::{NO_WATER, Samples, Scratch};

/// In metres: the radius of a crest that has a curvature of about a half.
const CREST: f32 = 260.0;

pub(in crate::gen2) struct Land {
    pub plans: Arc<Plans>,
    /// No height lies outside these.
    pub range: [f64; 2],
    /// Whether it gives the heights too. A heightmap that is finer than the plans gives its own.
    pub gives_heights: bool,
}

/// The broad ground at each sample, which only a game's own stage changes later.
#[derive(Default)]
pub(super) struct Broad {
    /// From 0 on level ground to 1 on a wall.
    pub steepness: Plane,
}

impl Broad {
    #[inline(always)]
    pub fn measure(&mut self, [xs, zs]: &[Plane; 2]) {
        for ((steepness, x), z) in self.steepness.sized(xs.len()).iter_mut().zip(&**xs).zip(&**zs) {
            let rise = (x * x + z * z).sqrt();
            *steepness = rise / (rise + 1.0);
        }
    }
}

impl Stage for Land {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [curvature, _, wetness, _, _, _, distances, _], .. } =
            samples;
        scratch.with(|spread: &mut Spread, scratch| {
            scratch.with(|broad: &mut Broad, scratch| {
                scratch.with(|spline: &mut Spline, _| {
                    spread.lay_out(&self.plans, grid);
                    spread.gather(&self.plans, |relief| &relief.ground, [0.0; 4]);
                    spread.blend_rows(simd);
                    for (value, out) in [&mut spline.heights, &mut spline.bend, wetness, distances]
                        .into_iter()
                        .enumerate()
                    {
                        spread.write(simd, value, out);
                    }
                    spread.write_gradient(simd, &mut spline.gradient);
                    if self.gives_heights {
                        heights.copy_from_slice(&spline.heights);
                    }
                    vectorised!(simd, {
                        broad.measure(&spline.gradient);
                        for (curvature, bend) in curvature.iter_mut().zip(&*spline.bend) {
                            *curvature = -CREST * bend;
                        }
                    });
                });
            });
        });
    }

    fn bounds(&self, Probes { rect, .. }: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        if !self.gives_heights && !is_too_wide(&self.plans, rect) {
            return before;
        }
        let ends = node_range(&self.plans, rect, |relief| &relief.ground, 0);
        ends.map_or(self.range, |ends| ends.map(f64::from))
    }

    fn uses_channels(&self) -> bool {
        true
    }
}

impl Land {
    pub fn is_survey(&self) -> bool {
        matches!(self.plans.source, Source::Survey(..))
    }
}

/// Whether making the plans of `rect` would cost more than a tighter bound on it saves.
pub(in crate::gen2) fn is_too_wide(plans: &Plans, rect: &Rect) -> bool {
    rect.cells().iter().any(|&steps| steps > SIDE as i64 * plans.units.cell)
}

/// The least and greatest of one value, among the nodes that shape `rect`. `None` if that is too
/// wide.
pub(super) fn node_range(
    plans: &Plans,
    rect: &Rect,
    list: fn(&Relief) -> &[[f32; 4]],
    value: usize,
) -> Option<[f32; 2]> {
    let cell = plans.units.cell;
    if is_too_wide(plans, rect) {
        return None;
    }
    let (rect, mut range) = (rect.grown(2 * cell), [f32::MAX, f32::MIN]);
    for tile in plans.tiles_over(&rect) {
        let (relief, origin) = (plans.relief(tile), plans.frame(tile).origin);
        let [columns, rows] = [0, 1].map(|axis| {
            let line = |step: i64| {
                (step.div_euclid(cell) - 2 * origin[axis]).clamp(0, SIDE as i64 - 1) as usize
            };
            line(rect.min[axis])..=line(rect.max[axis])
        });
        let lines = list(&relief).chunks_exact(SIDE).take(rows.end() + 1).skip(*rows.start());
        for own in lines
            .flat_map(|line| &line[columns.clone()])
            .map(|node| node[value])
            .filter(|&own| own > NO_WATER)
        {
            range = [lesser(range[0], own), greater(range[1], own)];
        }
    }
    Some(range)
}

/// Adds what the stages since `Land` have cut to the curvature and the wetness.
pub(in crate::gen2) struct Hollows {
    /// In metres. Ground this far above the broad shape has a curvature of about a half.
    pub scale: f32,
}

impl Stage for Hollows {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [curvature, _, wetness, ..], .. } = samples;
        scratch.with(|spline: &mut Spline, _| {
            let (outputs, per_metre) = (curvature.iter_mut().zip(&mut **wetness), 1.0 / self.scale);
            vectorised!(pass.simd, {
                for ((curvature, wetness), (height, broad)) in
                    outputs.zip(heights.iter().zip(&*spline.heights))
                {
                    let above = *curvature + (height - broad) * per_metre;
                    *curvature = above / (above.abs() + 1.0);
                    *wetness = unit(greater(*wetness, -0.6 * *curvature));
                }
            });
        });
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before
    }
}
