//! Cuts the beds of the rivers and builds their banks. It leaves `NearRivers` in the scratch for later
//! stages.

use std::sync::Arc;

use terrane_base::grid::Rect;
use terrane_base::jobs::vectorised;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};

use super::land::is_too_wide;
use super::near_rivers::{self, NearRivers};
use super::shores::NearLakes;
use crate::gen2::network::length;
use crate::gen2::plans::Plans;
use crate::gen2::plans::rivers::Water;
use crate::kernels::near_lines::{Crossings, NearLines, Segment};
use crate::kernels::ramp::{greater, lesser, mix, smooth, unit};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// In metres: the deepest bed, and the height of the banks.
const DEPTH: f32 = 3.5;
const BANK: f32 = 0.8;
/// The share of a river's reach over which the ground is drawn towards it.
pub(super) const SHAPED: f32 = 0.7;
/// The least fall in a metre, so that a river always has a direction.
const LEAST_FALL: f32 = 0.0004;

/// In metres: the depth of a ford, which the default walker can wade, and about how far apart they
/// are. Rivers with more than this half width lose theirs.
const FORD_DEPTH: f32 = 0.42;
const FORD_GAP: f64 = 380.0;
const WIDEST_FORDED: f32 = 45.0;

pub(in crate::gen2) struct Channels {
    plans: Arc<Plans>,
    /// A river is shallow where this is near 0. Such lines never end, so each spans its river.
    bars: Noise,
}

impl Channels {
    pub fn new(setup: &Setup, plans: &Arc<Plans>) -> Self {
        let wavelength = FORD_GAP / setup.spacing();
        let spectrum =
            Spectrum { wavelength, amplitude: 1.0, octaves: 1, lacunarity: 2.0, gain: 0.5 };
        let bars = Noise::new(setup.seed.named("fords"), NoiseKind::Perlin, Fractal::Fbm, spectrum);
        Self { plans: Arc::clone(plans), bars }
    }

    /// The weight, the distance from the edge and the fall of each segment near a point.
    fn around(&self, point: [f64; 2], mut visit: impl FnMut(f32, f32, [f32; 2])) {
        let (units, [x, z]) = (self.plans.units, point.map(|c| [c as i64]));
        near_rivers::visit(&self.plans, Crossings([&x, &z]), |water, points| {
            for ends in points.windows(2).filter(|_| water == Water::River) {
                let segment = Segment::new(ends, units.spacing);
                let [x, z] = [0, 1].map(|i| ((point[i] - ends[0].at[i]) * units.spacing) as f32);
                let [edge, _, _, weight] = segment.measure(x, z, units.river_reach());
                let run = greater(length(segment.span), 1e-3);
                let fall = greater((ends[0].level - ends[1].level) / run, LEAST_FALL);
                visit(weight, edge, segment.span.map(|c| c / run * fall));
            }
        });
    }

    /// See `Generator::fall`.
    pub fn fall(&self, point: [f64; 2]) -> [f32; 2] {
        let (mut total, mut nearest, mut sum) = (0.0, f32::MAX, [0.0; 2]);
        self.around(point, |weight, edge, fall| {
            (total, nearest) = (total + weight, nearest.min(edge));
            sum = [sum[0] + weight * fall[0], sum[1] + weight * fall[1]];
        });
        if nearest < self.plans.units.bank_width() {
            sum.map(|part| part / total)
        } else {
            [0.0; 2]
        }
    }

    /// It builds no bank out in still water.
    #[inline(always)]
    fn carve(
        &self,
        rivers: &NearLines,
        lakes: &NearLakes,
        bars: &[f32],
        heights: &mut [f32],
        water: &mut [f32],
    ) {
        let units = self.plans.units;
        let (sea, held) = (units.sea.level, units.bank_width());
        let (per_bank, per_shore) = (1.0 / (SHAPED * units.river_reach() - held), 0.5 / held);
        let near = rivers.edges.iter().zip(&*rivers.levels).zip(&*rivers.half_widths);
        let inputs = near.zip(lakes.inward.iter().zip(&*lakes.levels).zip(bars));
        for ((height, water), (((&edge, &level), &half_width), ((&in_lake, &lake), bar))) in
            heights.iter_mut().zip(water).zip(inputs)
        {
            // It meets a lake or the sea at exactly their level.
            let level = mix(lake, level, smooth((-in_lake - held) * per_shore));
            let level = if level - sea < 0.01 { sea } else { level };
            let (out, inward) = (greater(edge, 0.0), unit(-edge / greater(half_width, 0.01)));
            let deepest = lesser(0.3 + 0.12 * half_width, DEPTH);
            let pool = greater(
                smooth(bar.abs() * 9.0 - 0.3),
                unit(half_width * (1.0 / WIDEST_FORDED) - 1.0),
            );
            let depth = mix(lesser(deepest, FORD_DEPTH), deepest, pool) * inward * (2.0 - inward);
            let profile = level - depth + BANK * out / (out + 1.5 + 0.2 * half_width);
            let change = (profile - *height) * (1.0 - smooth((edge - held) * per_bank));
            let ashore = unit((level - sea - 0.01) * 20.0) * unit(-in_lake);
            *height += lesser(change, change * ashore);
            *water = if edge < held { level } else { *water };
        }
    }
}

impl Stage for Channels {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [_, _, _, water, .., widths], .. } = samples;
        scratch.with(|NearRivers(rivers), scratch| {
            let units = self.plans.units;
            if rivers.measure((simd, grid), units.spacing, units.river_reach(), |measure| {
                near_rivers::visit(&self.plans, Crossings::of(grid), |_, points| measure(points));
            }) {
                scratch.with(|lakes, Scratch { noise, planes: [bars, ..], .. }| {
                    let bars = bars.sized(grid.len());
                    self.bars.fill(simd, grid, noise, bars);
                    vectorised!(simd, self.carve(rivers, lakes, bars, heights, water));
                });
            }
            widths.sized(grid.len()).copy_from_slice(&rivers.half_widths[..grid.len()]);
        });
    }

    fn bounds(&self, Probes { rect, .. }: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        let ([mut low, mut high], units) = (before.map(|end| end as f32), self.plans.units);
        if !is_too_wide(&self.plans, rect) {
            // Lines that are close enough together to meet every piece in the rectangle.
            let reach = units.steps(units.river_reach());
            let [xs, zs] = Crossings::lines_over(rect, reach);
            near_rivers::visit(&self.plans, Crossings([&xs, &zs]), |_, points| {
                for ends in points.windows(2) {
                    let margin = reach + units.steps(ends[1].half_width);
                    if Rect::around(&[ends[0].at, ends[1].at]).grown(margin).shared(rect).is_some()
                    {
                        let fall = ends[0].level - ends[1].level;
                        (low, high) =
                            (low.min(ends[1].level - fall), high.max(ends[0].level + fall));
                    }
                }
            });
        }
        [low - DEPTH, high + BANK].map(f64::from)
    }

    fn is_river(&self, point: [f64; 2]) -> bool {
        let mut is_near = false;
        self.around(point, |_, edge, _| is_near |= edge < SHAPED * self.plans.units.river_reach());
        is_near
    }
}
