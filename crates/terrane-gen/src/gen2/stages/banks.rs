//! Makes the distance from water exact near its edge, and the ground there wet and silty.

use terrane_base::jobs::vectorised;

use super::land::Broad;
use super::near_rivers::NearRivers;
use super::shores::NearLakes;
use crate::gen2::plans::relief::FARTHEST_WATER;
use crate::gen2::units::Units;
use crate::kernels::ramp::{greater, lesser, mix, smooth};
use crate::pipeline::{Pass, Probes, Stage};
use crate::samples::{Samples, Scratch};

/// In metres. Ground this far from water is half wet.
const DAMP: f32 = 6.0;

pub(in crate::gen2) struct Banks(pub Units);

impl Banks {
    #[inline(always)]
    fn measure(&self, [heights, steepness, edges, lakes]: [&[f32]; 4], distances: &mut [f32]) {
        let (sea, river, shore) = (self.0.sea.level, self.0.river_reach(), self.0.shore_reach());
        let inputs = heights.iter().zip(steepness).zip(edges.iter().zip(lakes));
        for (distance, ((height, steepness), (&edge, &in_lake))) in distances.iter_mut().zip(inputs)
        {
            // The plans know it only roughly, so they have no say within the reach of the others.
            let rough = greater(*distance, greater(river, shore));
            let from_river = mix(edge, rough, smooth(2.0 * edge / river - 1.0));
            let from_lake = mix(-in_lake, rough, smooth(-2.0 * in_lake / shore - 1.0));
            let from_sea = lesser((height - sea) / (steepness + 0.01), FARTHEST_WATER);
            *distance = greater(lesser(lesser(from_river, from_lake), from_sea), 0.0);
        }
    }
}

impl Stage for Banks {
    fn apply(&self, Pass { simd, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [_, sediment, wetness, _, _, _, distances, _], .. } =
            samples;
        scratch.with(|broad: &mut Broad, scratch| {
            scratch.with(|NearRivers(rivers), scratch| {
                scratch.with(|lakes: &mut NearLakes, _| {
                    let inputs = [&**heights, &broad.steepness, &rivers.edges, &lakes.inward];
                    vectorised!(simd, self.measure(inputs, distances));
                });
            });
        });
        vectorised!(simd, {
            for ((wetness, sediment), distance) in
                wetness.iter_mut().zip(&mut **sediment).zip(&**distances)
            {
                let damp = DAMP / (distance + DAMP);
                (*wetness, *sediment) = (greater(*wetness, damp), greater(*sediment, damp * damp));
            }
        });
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before
    }
}
