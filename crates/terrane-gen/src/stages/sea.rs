//! The sea, and the beaches along it.

use terrane_base::Result;
use terrane_base::jobs::vectorised;

use crate::kernels::ramp::{greater, smooth, unit};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// At the waterline, a beach has this share of the slope that the ground had.
const BEACH_SLOPE: f32 = 0.22;

#[derive(Clone, Copy)]
pub(crate) struct Sea {
    pub level: f32,
    beach: f32,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let water = setup.inputs.recipe.water.as_ref();
    setup.add(water.and_then(|water| Some(Sea::new(water.sea_level?, water.beach))))
}

impl Stage for Sea {
    fn apply(&self, pass: Pass, _: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [_, _, wetness, water, ..], .. } = samples;
        vectorised!(pass.simd, self.shore(heights, water, wetness));
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before.map(|end| self.ease(end as f32).into())
    }

    fn uses_channels(&self) -> bool {
        true
    }
}

impl Sea {
    pub fn new(level: f64, beach: f64) -> Self {
        Self { level: level as f32, beach: (beach as f32).max(1e-3) }
    }

    /// It never turns a rise into a fall, nor land into sea.
    #[inline(always)]
    pub fn ease(&self, height: f32) -> f32 {
        let above = height - self.level;
        height - above * (1.0 - BEACH_SLOPE) * (1.0 - smooth(above.abs() / (2.0 * self.beach)))
    }

    #[inline(always)]
    fn shore(&self, heights: &mut [f32], water: &mut [f32], wetness: &mut [f32]) {
        for ((height, water), wetness) in heights.iter_mut().zip(water).zip(wetness) {
            *height = self.ease(*height);
            *water = self.level;
            *wetness = greater(*wetness, unit(1.0 - (*height - self.level) * 0.5));
        }
    }
}
