//! Simulated erosion of a bounded world, worked out once when it opens.

use std::sync::Arc;

use terrane_base::grid::Rect;
use terrane_base::{Error, Result};
use terrane_recipe::Simulation;
use xxhash_rust::xxh3::Xxh3;

use crate::generator::{Inputs, Simulated};
use crate::kernels::coarse::{Coarse, Frame};
use crate::kernels::stream_power::Eroder;
use crate::pipeline::{Pass, Pipeline, Probes, Setup, Stage};
use crate::samples::{NO_WATER, Samples, Scratch};

/// Cells times steps: a few minutes on one core.
const MAX_WORK: f64 = 2e9;

pub(crate) struct Eroded {
    pub simulated: Simulated,
    /// Its changes, in their place.
    changes: Coarse,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let Inputs { recipe, known, runtime, progress, .. } = setup.inputs;
    let Some(settings) = &recipe.simulation else { return Ok(()) };
    let (frame, report) = (frame(setup.inputs)?, |share: f64| progress.report(0.9 * share));
    let (seed, sea) =
        (setup.seed.named("simulation"), setup.sea_level().map_or(NO_WATER, |sea| sea as f32));
    let eroder = Eroder { settings, seed, sea, runtime, report: &report };
    let simulated = simulate(&setup.ground, frame, setup.spacing(), &eroder, known)?;
    let changes = Coarse::new(frame, Arc::clone(&simulated.changes));
    setup.add([Eroded { simulated, changes }])
}

/// The coarse grid of erosion and drainage. A valid recipe that has either is bounded.
pub(super) fn frame(Inputs { recipe, extent, .. }: Inputs) -> Result<Frame> {
    let cell = recipe.simulation.as_ref().and_then(|own| own.cell);
    Frame::over(&extent.unwrap_or(Rect::ENDLESS), cell, recipe.spacing)
}

impl Stage for Eroded {
    fn apply(&self, pass: Pass, _: &mut Scratch, samples: &mut Samples) {
        self.changes.add_to(pass.grid, &mut samples.heights);
    }

    fn bounds(&self, probes: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        let [down, up] = self.changes.bounds(probes.rect);
        [low + down, high + up]
    }
}

fn simulate(
    ground: &Pipeline,
    frame: Frame,
    spacing: f64,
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
    let before = ground.heights_only().heights_on(frame, eroder.runtime, 2.0 * frame.cell as f64);
    let (cell, mut hasher) = (frame.cell as f64 * spacing, Xxh3::with_seed(eroder.seed.0));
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
        None => Ok(Simulated { key, changes: eroder.changes(&before, frame.size, cell)?.into() }),
    }
}
