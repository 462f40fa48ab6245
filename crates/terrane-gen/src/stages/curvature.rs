//! Curvature, and the wetness of hollows. It needs the guide.

use terrane_base::Result;
use terrane_base::jobs::vectorised;

use super::guide;
use crate::kernels::ramp::unit;
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Pipeline, Probes, Setup, Stage};
use crate::samples::{Channel, Samples, Scratch};

struct Curvature {
    /// In metres. Ground this far above its smoothed self has a curvature of 0.5.
    scale: f32,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let scale = (0.2 * guide::cell(setup.inputs.recipe) as f64 * setup.spacing()) as f32;
    setup.add(is_needed(&setup.ground).then_some(Curvature { scale }))
}

pub(super) fn is_needed(ground: &Pipeline) -> bool {
    ground.kept[Channel::Curvature as usize] || ground.kept[Channel::Wetness as usize]
}

impl Stage for Curvature {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [curvature, _, wetness, ..], .. } = samples;
        scratch.with(|spline: &mut Spline, _| {
            vectorised!(pass.simd, curve(self.scale, heights, &spline.heights, curvature, wetness));
        });
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before
    }
}

/// Curvature is how far the ground stands above its smoothed self, which is the same at any LOD.
#[inline(always)]
fn curve(
    scale: f32,
    heights: &[f32],
    smoothed: &[f32],
    curvature: &mut [f32],
    wetness: &mut [f32],
) {
    let outputs = curvature.iter_mut().zip(wetness);
    for ((curvature, wetness), (height, smoothed)) in outputs.zip(heights.iter().zip(smoothed)) {
        let above = height - smoothed;
        *curvature = above / (above.abs() + scale);
        *wetness = 0.65 * unit(-*curvature);
    }
}
