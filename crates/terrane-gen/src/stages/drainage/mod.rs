//! The lakes and rivers of a bounded world, worked out once when it opens.

mod features;
mod lakes;
mod rivers;

use fearless_simd::Level;
use terrane_base::Result;
use terrane_base::grid::Grid;
use terrane_base::jobs::vectorised;
use terrane_recipe::Water;

use self::lakes::Lakes;
use self::rivers::{BANK, Basin, DEEPEST, Rivers};
use super::simulation;
use crate::generator::RiverPoint;
use crate::kernels::coarse::Coarse;
use crate::kernels::corridor::{Measures, coverage};
use crate::kernels::priority_flood;
use crate::kernels::ramp::{greater, unit};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{NO_WATER, Samples, Scratch};

const HECTARE: f64 = 10_000.0;

/// The lakes and rivers of a world.
pub(crate) struct Drainage {
    lakes: Lakes,
    rivers: Option<Rivers>,
    sea: f32,
    /// From 0 on ridges to about 0.6 where rain gathers.
    damp: Coarse,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let water = setup.inputs.recipe.water.as_ref().filter(|water| water.drains());
    setup.add(water.map(|water| Drainage::new(water, setup)).transpose()?)
}

impl Stage for Drainage {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let Samples { heights, channels: [_, _, wetness, water, ..], .. } = samples;
        let damp = scratch.planes[0].filled(grid.len(), 0.0);
        self.damp.add_to(grid, damp);
        wetness
            .iter_mut()
            .zip(&*damp)
            .for_each(|(wetness, &damp)| *wetness = greater(*wetness, damp));
        self.lakes.flood(grid, [heights, water, wetness]);
        scratch.with(|near: &mut Measures, _| {
            if let Some(rivers) = &self.rivers
                && rivers.corridor.measure((simd, grid), rivers.reach, near)
            {
                vectorised!(simd, rivers.carve(near, heights, water, wetness));
            }
        });
    }

    fn bounds(
        &self,
        Probes { rect, .. }: Probes,
        _: &mut Scratch,
        [low, high]: [f64; 2],
    ) -> [f64; 2] {
        let high = high.max(self.lakes.highest_bank(rect).into());
        let levels = self
            .rivers
            .as_ref()
            .and_then(|rivers| rivers.corridor.level_bounds(rect, rivers.reach));
        levels.map_or([low, high], |levels| {
            [low.min(levels[0] - f64::from(DEEPEST)), high.max(levels[1] + f64::from(BANK))]
        })
    }

    fn uses_channels(&self) -> bool {
        true
    }

    fn is_river(&self, point: [f64; 2]) -> bool {
        self.rivers
            .as_ref()
            .is_some_and(|rivers| rivers.corridor.edge_at(point, rivers.reach) < rivers.reach)
    }
}

impl Drainage {
    fn new(settings: &Water, setup: &Setup) -> Result<Self> {
        let (frame, spacing) = (simulation::frame(setup.inputs)?, setup.spacing());
        let ground = &setup.ground.heights_on(frame, setup.inputs.runtime, 0.0);
        setup.inputs.progress.report(0.94)?;
        let (sea, seed) =
            (setup.sea_level().map_or(NO_WATER, |sea| sea as f32), setup.seed.named("rivers"));
        let cell = frame.cell as f64 * spacing;
        let nodes = |hectares: f64| (hectares * HECTARE / (cell * cell)).ceil();
        let flow = priority_flood::flood(ground, frame.size, sea);
        let fewest = settings.lakes.map_or(usize::MAX, |hectares| nodes(hectares) as usize);
        let lakes = Lakes::find(frame, cell as f32, ground, &flow.filled(ground), fewest);
        let catchments = flow.catchments();
        let basin = Basin {
            frame,
            spacing,
            ground,
            flow: &flow,
            catchments: &catchments,
            lakes: &lakes,
            sea,
        };
        let rivers = settings
            .rivers
            .map(|hectares| {
                basin.rivers((nodes(hectares) as u32).max(4), settings.river_width, seed)
            })
            .transpose()?;
        let damp = |&count: &u32| {
            let hectares = count as f32 * (cell * cell / HECTARE) as f32;
            0.7 * hectares / (hectares + 1.5)
        };
        Ok(Self {
            damp: Coarse::new(frame, catchments.iter().map(damp).collect()),
            lakes,
            rivers,
            sea,
        })
    }

    /// Colours the ground of rivers that are too narrow for samples `blur` metres apart to show.
    pub fn tint(
        &self,
        on: (Level, Grid),
        blur: f32,
        colour: [u8; 3],
        near: &mut Measures,
        colours: &mut [u32],
    ) {
        if !self.rivers.as_ref().is_some_and(|rivers| rivers.corridor.measure(on, blur, near)) {
            return;
        }
        let inputs = near.edges.iter().zip(&*near.half_widths);
        for (packed, (&edge, &half_width)) in colours.iter_mut().zip(inputs) {
            if edge < blur {
                let share = coverage(edge, half_width, blur) * unit(blur / half_width - 0.7);
                *packed = crate::kernels::shading::tinted(*packed, colour, share);
            }
        }
    }

    pub fn lake_count(&self) -> usize {
        self.lakes.extents.len()
    }

    pub fn rivers(&self, spacing: f64) -> Vec<Vec<RiverPoint>> {
        let segments = self.rivers.as_ref().map_or(&[][..], |rivers| rivers.corridor.segments());
        let stems = segments.chunk_by(|a, b| a[1] == b[0]).map(|stem| {
            let nodes = [stem[0][0]].into_iter().chain(stem.iter().map(|segment| segment[1]));
            nodes.map(|node| RiverPoint {
                position: node.position(spacing),
                width: 2.0 * f64::from(node.half_width),
            })
        });
        stems.map(Iterator::collect).collect()
    }
}
