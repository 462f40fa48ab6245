//! Lays the sea and the lakes, with the beds and shores that hold them. It leaves `NearLakes` in the
//! scratch for later stages.

use std::sync::Arc;

use terrane_base::grid::Plane;
use terrane_base::jobs::vectorised;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};

use super::land::node_range;
use super::spread::Spread;
use crate::gen2::plans::Plans;
use crate::gen2::plans::relief::SHORE_REACH;
use crate::kernels::ramp::{greater, lesser, mix, smooth, unit};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Channel, NO_WATER, Samples, Scratch};

/// In metres: the depth that a wide lake nears, and how far out it has half of that.
const DEPTH: f32 = 14.0;
const SHELF: f32 = 45.0;
/// The rise over run of a shore.
const SLOPE: f32 = 0.07;
/// In nodes of the relief. Lakes are widened by this, so that coves cut no arm off.
const WIDENING: f32 = 0.25;

pub(in crate::gen2) struct Shores {
    plans: Arc<Plans>,
    /// Moves the shores.
    coves: Noise,
}

#[derive(Default)]
pub(super) struct NearLakes {
    /// Metres into a lake. On land it is below 0, down to minus the reach of shores.
    pub inward: Plane,
    /// Of that lake. It means something only within that reach.
    pub levels: Plane,
}

impl Shores {
    pub fn new(setup: &Setup, plans: &Arc<Plans>) -> Self {
        let cell = plans.units.cell as f64;
        let amplitude = 0.2 * cell * setup.spacing();
        let spectrum =
            Spectrum { wavelength: 2.3 * cell, amplitude, octaves: 3, lacunarity: 2.6, gain: 0.4 };
        let coves =
            Noise::new(setup.seed.named("coves"), NoiseKind::Perlin, Fractal::Fbm, spectrum);
        Self { plans: Arc::clone(plans), coves }
    }

    /// False if no lake is near.
    fn measure(
        &self,
        Pass { simd, grid, .. }: Pass,
        spread: &mut Spread,
        scratch: &mut Scratch,
        near: &mut NearLakes,
    ) -> bool {
        let (cell, reach) = (self.plans.units.cell_metres(), self.plans.units.shore_reach());
        let blank = [-0.5 * SHORE_REACH * cell, NO_WATER, 0.0, 0.0];
        // Coves and widening move a shore by less than a cell.
        if !spread.gather(&self.plans, |relief| &relief.lakes, blank)
            || spread.greatest(0) < -reach - cell
        {
            near.inward.filled(grid.len(), -reach);
            near.levels.filled(grid.len(), 0.0);
            return false;
        }
        spread.blend_rows(simd);
        spread.write(simd, 0, &mut near.inward);
        spread.write_nearest(1, &mut near.levels);
        let coves = scratch.planes[0].sized(grid.len());
        self.coves.fill(simd, grid, &mut scratch.noise, coves);
        vectorised!(simd, {
            for ((inward, level), cove) in
                near.inward.iter_mut().zip(&mut *near.levels).zip(&*coves)
            {
                let moved = *inward + cove + WIDENING * cell;
                let is_near = (moved > -reach) & (*level > NO_WATER);
                (*inward, *level) = if is_near { (moved, *level) } else { (-reach, 0.0) };
            }
        });
        true
    }

    #[inline(always)]
    fn flood(&self, near: &NearLakes, heights: &mut [f32], water: &mut [f32]) {
        let (held, reach) = (self.plans.units.bank_width(), self.plans.units.shore_reach());
        let inputs = near.inward.iter().zip(&*near.levels);
        for ((height, water), (&inward, &level)) in heights.iter_mut().zip(water).zip(inputs) {
            let (shelf, out) = (greater(inward, 0.0) * (1.0 / SHELF), greater(-inward, 0.0));
            let steepening = shelf * (0.22 + shelf);
            let profile = level - DEPTH * steepening / (1.0 + steepening) + SLOPE * out;
            let shore = mix(profile, *height, smooth((out - held) / (reach - held)));
            // A survey may show the true bed, which stays if it is deeper.
            let bed = mix(profile, lesser(profile, *height), unit(shelf));
            let shaped = if out > 0.0 { shore } else { bed };
            *height = if out < reach { shaped } else { *height };
            *water = if out < held { greater(level, *water) } else { *water };
        }
    }
}

impl Stage for Shores {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let (sea, heights) = (self.plans.units.sea, &mut samples.heights);
        let water = &mut samples.channels[Channel::Water as usize];
        water.fill(sea.level);
        vectorised!(pass.simd, heights.iter_mut().for_each(|height| *height = sea.ease(*height)));
        scratch.with(|near, scratch| {
            if scratch.with(|spread, scratch| self.measure(pass, spread, scratch, near)) {
                vectorised!(pass.simd, self.flood(near, heights, water));
            }
        });
    }

    fn bounds(&self, Probes { rect, .. }: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        let ([low, high], units) =
            (before.map(|end| self.plans.units.sea.ease(end as f32)), self.plans.units);
        // Where it is not looked up, the ground's bounds are the world's, and so hold every lake.
        let [least, most] =
            node_range(&self.plans, rect, |relief| &relief.lakes, 1).unwrap_or([low, high]);
        [low.min(least - DEPTH), high.max(most + SLOPE * units.shore_reach())].map(f64::from)
    }
}
