//! Swamps: shallow pools between hummocks, at any height.
//!
//! A pool's surface follows the broad ground, which is all but level wherever there is one. The ground
//! is drawn above that surface before any of it is dug, so that the water is always held.

use std::sync::Arc;

use terrane_base::jobs::vectorised;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};

use super::channels::SHAPED;
use super::land::{Broad, node_range};
use super::near_rivers::NearRivers;
use super::shores::NearLakes;
use crate::gen2::plans::Plans;
use crate::kernels::ramp::{greater, lesser, mix, smooth, unit};
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};
use crate::stages::strengths::Strengths;

/// In metres: the deepest pool, and how far hummocks stand above the water.
const DEPTH: f32 = 0.6;
const HUMMOCK: f32 = 0.15;
/// Pools lie only where the broad ground is less steep than this.
const STEEPEST: f32 = 0.022;

pub(in crate::gen2) struct Pools {
    plans: Arc<Plans>,
    strengths: Strengths,
    hollows: Noise,
}

impl Pools {
    pub fn new(setup: &Setup, plans: &Arc<Plans>) -> Self {
        let wavelength = 30.0 / setup.spacing();
        let spectrum =
            Spectrum { wavelength, amplitude: 1.0, octaves: 3, lacunarity: 2.6, gain: 0.4 };
        Self {
            plans: Arc::clone(plans),
            strengths: Strengths::new(setup.biomes, |biome| biome.pools.unwrap_or(0.0)),
            hollows: Noise::new(
                setup.seed.named("pools"),
                NoiseKind::Perlin,
                Fractal::Fbm,
                spectrum,
            ),
        }
    }

    /// Writes how much of a swamp each sample is, from 0 to 1. None is by other water.
    #[inline(always)]
    fn weigh(&self, [strengths, broad, steepness, edges, lakes]: [&[f32]; 5], swamps: &mut [f32]) {
        let units = self.plans.units;
        let (per_reach, per_shore) = (1.0 / units.river_reach(), 3.0 / units.shore_reach());
        let inputs = strengths.iter().zip(broad).zip(steepness).zip(edges.iter().zip(lakes));
        for (swamp, (((strength, &broad), steepness), (edge, in_lake))) in
            swamps.iter_mut().zip(inputs)
        {
            let clear =
                lesser(unit((edge * per_reach - SHAPED) * 3.5), unit(-in_lake * per_shore - 2.0));
            let above_sea = unit(4.0 * (units.sea.ease(broad) - HUMMOCK - units.sea.level));
            *swamp =
                unit(8.0 * strength) * clear * unit(2.0 - steepness * (2.0 / STEEPEST)) * above_sea;
        }
    }

    #[inline(always)]
    fn dig(&self, [swamps, strengths, broad, hollows]: [&[f32]; 4], samples: &mut Samples) {
        let Samples { heights, channels: [_, _, wetness, water, _, _, distances, _], .. } = samples;
        let outputs =
            heights.iter_mut().zip(&mut **water).zip(wetness.iter_mut().zip(&mut **distances));
        let inputs = swamps.iter().zip(strengths).zip(broad.iter().zip(hollows));
        for (((height, water), (wetness, distance)), ((&swamp, strength), (&broad, hollow))) in
            outputs.zip(inputs)
        {
            let (level, share) = (self.plans.units.sea.ease(broad) - HUMMOCK, smooth(2.0 * swamp));
            let dug = smooth(2.0 * swamp - 1.0) * unit(hollow + 1.1 * strength - 0.35);
            let above = HUMMOCK - (DEPTH + HUMMOCK) * dug;
            *height = mix(*height, level + above, share);
            *water = if swamp > 0.5 { level } else { *water };
            *wetness = greater(*wetness, 0.85 * swamp);
            *distance = mix(*distance, lesser(*distance, greater(40.0 * above, 0.0)), share);
        }
    }
}

impl Stage for Pools {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        scratch.with(|spline: &mut Spline, scratch| {
            scratch.with(|broad: &mut Broad, scratch| {
                scratch.with(|NearRivers(rivers), scratch| {
                    scratch.with(|lakes: &mut NearLakes, Scratch { noise, planes: [strengths, swamps, hollows], .. }| {
                        let Some(strengths) = self.strengths.weigh(simd, samples, strengths) else { return };
                        let [swamps, hollows] = [swamps, hollows].map(|plane| plane.sized(grid.len()));
                        let inputs = [strengths, &spline.heights, &broad.steepness, &rivers.edges, &lakes.inward];
                        vectorised!(simd, self.weigh(inputs, swamps));
                        self.hollows.fill(simd, grid, noise, hollows);
                        vectorised!(simd, self.dig([swamps, strengths, &spline.heights, hollows], samples));
                    });
                });
            });
        });
    }

    fn bounds(
        &self,
        Probes { rect, .. }: Probes,
        _: &mut Scratch,
        [low, high]: [f64; 2],
    ) -> [f64; 2] {
        let broad = node_range(&self.plans, rect, |relief| &relief.ground, 0);
        let [least, most] =
            broad.map_or([low, high], |ends| ends.map(|end| self.plans.units.sea.ease(end).into()));
        [low.min(least - f64::from(HUMMOCK + DEPTH)), high.max(most)]
    }
}
