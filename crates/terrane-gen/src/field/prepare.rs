//! What is worked out once, when a world opens: simulated erosion, then drainage, then roads.

use std::sync::Arc;

use terrane_base::grid::{Axes, Grid, Rect, triangle};
use terrane_base::jobs::{Progress, Runtime, lanes};
use terrane_base::noise::hash::Seed;
use terrane_base::{Error, Result};
use terrane_recipe::{Recipe, Simulation};
use xxhash_rust::xxh3::Xxh3;

use super::coarse::{Coarse, Frame};
use super::drainage::{Drainage, Eroder};
use super::works::Work;
use super::{Field, FieldScratch, NO_WATER, Samples, Trait};

/// Cells times steps: a few minutes on one core.
const MAX_WORK: f64 = 2e9;
/// Rows of a coarse grid that one task samples.
const BAND: usize = 32;

/// What simulated erosion adds to the ground.
#[derive(Clone, Debug)]
pub struct Simulated {
    /// A hash of all that it depends on.
    pub key: u64,
    /// In metres, at each node of the coarse grid.
    pub changes: Arc<[f32]>,
}

/// The field at one point.
pub(super) struct Spot {
    pub height: f32,
    /// The level of any water, even if it lies under the ground.
    pub water: f32,
}

impl Field {
    /// `known` is used in place of simulating, if it was simulated on the same ground.
    pub fn prepare(
        &mut self,
        recipe: &Recipe,
        known: Option<&Simulated>,
        runtime: &Runtime,
        progress: &Progress,
    ) -> Result<()> {
        let (seed, sea) =
            (Seed(0).with(recipe.seed), self.landforms.sea.map_or(NO_WATER, |sea| sea.level));
        let draining = recipe.water.as_ref().filter(|water| water.drains());
        if recipe.simulation.is_some() || draining.is_some() {
            // A valid recipe that has either is bounded.
            let extent = self.extent.unwrap_or(Rect::ENDLESS);
            let frame = Frame::over(
                &extent,
                recipe.simulation.as_ref().and_then(|own| own.cell),
                self.spacing,
            )?;
            if let Some(settings) = &recipe.simulation {
                let report = |share: f64| progress.report(0.9 * share);
                let eroder = Eroder {
                    settings,
                    seed: seed.named("simulation"),
                    sea,
                    runtime,
                    report: &report,
                };
                let simulated = self.simulate(frame, &eroder, known)?;
                self.eroded = Some(Coarse::new(frame, Arc::clone(&simulated.changes)));
                self.simulated = Some(simulated);
            }
            if let Some(water) = draining {
                let ground = self
                    .heights_on(frame, runtime, |grid, scratch, out| self.fill(grid, scratch, out));
                progress.report(0.94)?;
                let setting = (sea, self.spacing, seed.named("rivers"));
                self.drainage = Some(Drainage::new(water, frame, &ground, setting)?);
            }
        }
        for pad in &recipe.pads {
            self.works.push(Work::pad(self, pad));
        }
        for road in &recipe.roads {
            progress.report(0.98)?;
            self.works.push(Work::road(self, road)?);
        }
        progress.report(1.0)
    }

    fn simulate(
        &self,
        frame: Frame,
        eroder: &Eroder,
        known: Option<&Simulated>,
    ) -> Result<Simulated> {
        let &Simulation { steps, strength, stream_slope, talus_slope, .. } = eroder.settings;
        if frame.len() as f64 * f64::from(steps) > MAX_WORK {
            return Err(Error::limit(format!(
                "{} × {} cells times {steps} `steps` is past the simulation's limit of {MAX_WORK:e}; \
                 use fewer `steps` or a larger `cell`",
                frame.size[0], frame.size[1]
            )));
        }
        let before = self.heights_on(frame, eroder.runtime, |grid, scratch, out| {
            self.fill_broad(
                grid,
                2.0 * frame.cell as f64,
                scratch,
                &mut out.heights,
                &mut out.weights,
            );
        });
        let (cell, mut hasher) = (frame.cell as f64 * self.spacing, Xxh3::with_seed(eroder.seed.0));
        let numbers = [
            cell,
            frame.size[0] as f64,
            steps.into(),
            strength,
            stream_slope,
            talus_slope,
            eroder.sea.into(),
        ];
        hasher.update(numbers.map(f64::to_le_bytes).as_flattened());
        before.chunks(1024).for_each(|run| {
            hasher.update(
                run.iter().map(|height| height.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
            );
        });
        let key = hasher.digest();
        match known.filter(|known| known.key == key && known.changes.len() == frame.len()) {
            Some(known) => Ok(known.clone()),
            None => {
                Ok(Simulated { key, changes: eroder.changes(&before, frame.size, cell)?.into() })
            }
        }
    }

    /// The heights that `fill` gives at each node, on all workers.
    fn heights_on(
        &self,
        frame: Frame,
        runtime: &Runtime,
        fill: impl Fn(Grid, &mut FieldScratch, &mut Samples) + Sync,
    ) -> Vec<f32> {
        let (mut heights, width) = (vec![0.0; frame.len()], frame.size[0]);
        runtime.for_each(heights.chunks_mut(BAND * width).enumerate(), |(band, out)| {
            let (mut axes, mut samples) = (Axes::default(), Samples::default());
            let first = [frame.origin[0], frame.origin[1] + (band * BAND) as i64 * frame.cell];
            axes.lay_out(
                first,
                frame.cell,
                [width, out.len() / width],
                &Rect::ENDLESS,
                lanes(self.level),
            );
            fill(axes.grid(), &mut FieldScratch::default(), &mut samples);
            for (out, row) in
                out.chunks_exact_mut(width).zip(samples.heights.chunks(axes.grid().pitch()))
            {
                out.copy_from_slice(&row[..width]);
            }
        });
        heights
    }

    /// The field at each node of a small frame.
    pub(super) fn survey(&self, frame: &Frame) -> Vec<Spot> {
        let (mut axes, mut samples) = (Axes::default(), Samples::default());
        axes.lay_out(frame.origin, frame.cell, frame.size, &Rect::ENDLESS, lanes(self.level));
        self.fill(axes.grid(), &mut FieldScratch::default(), &mut samples);
        let places = (0..frame.len())
            .map(|node| node / frame.size[0] * axes.grid().pitch() + node % frame.size[0]);
        places
            .map(|at| Spot { height: samples.heights[at], water: samples.water_level(at) })
            .collect()
    }

    /// The field at points that are given in steps.
    pub(super) fn probe(&self, points: &[[f64; 2]]) -> Vec<Spot> {
        let (mut axes, mut scratch, mut samples) = <(Axes, FieldScratch, Samples)>::default();
        let spot = |&point: &[f64; 2]| {
            let (cell, within) = Rect::ENDLESS.locate(point, 1.0).unwrap_or_default();
            axes.lay_out(cell, 1, [2, 2], &Rect::ENDLESS, lanes(self.level));
            self.fill(axes.grid(), &mut scratch, &mut samples);
            let corners = [0, 1, axes.grid().pitch(), axes.grid().pitch() + 1];
            Spot {
                height: triangle::interpolate(corners.map(|at| samples.heights[at]), within) as f32,
                water: corners
                    .map(|at| samples.water_level(at))
                    .into_iter()
                    .fold(NO_WATER, f32::max),
            }
        };
        points.iter().map(spot).collect()
    }

    pub fn has_water(&self) -> bool {
        self.traits[Trait::Water as usize]
    }
}
