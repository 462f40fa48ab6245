//! Water that flows.

use std::time::Instant;

use anyhow::Result;
use terrane::{Area, Edit, Recipe};

use super::{Outcome, Setup};
use crate::timing::{Times, alternate};

/// A heap of water collapses over hills, with a flow in each frame, on one thread. It is timed against
/// the game's time. A cell counts once for each step that it is wet in.
pub fn flood(setup: &Setup) -> Result<Outcome> {
    const SECONDS: u32 = 5;
    const FRAMES_A_SECOND: u32 = 60;
    /// At a spacing of 1 m.
    const STEPS_A_SECOND: f64 = 20.0;
    let recipe = Recipe::from_toml("noise = [{ wavelength = 120, amplitude = 6, octaves = 4 }]")?;
    let [seconds, cells] = alternate(5, || {
        let (world, mut seconds, mut cells) = (setup.world(recipe.clone(), 1)?, 0.0, 0.0);
        world.apply(Edit::Pour { at: [0.0; 2], volume: 500_000.0 })?;
        for _ in 0..SECONDS {
            let depths = world.patch(Area::around([0.0; 2], 200.0), 1.0)?.water_depths;
            cells += STEPS_A_SECOND * depths.iter().filter(|&&depth| depth > 0.0).count() as f64;
            let started = Instant::now();
            for _ in 0..FRAMES_A_SECOND {
                world.apply(Edit::Flow { seconds: 1.0 / f64::from(FRAMES_A_SECOND) })?;
            }
            seconds += started.elapsed().as_secs_f64();
        }
        Ok([seconds, cells])
    })?;
    Ok(Outcome {
        times: Times { ours: seconds, peer: SECONDS.into() },
        details: vec![("million_cells_per_second", cells / seconds / 1e6)],
    })
}
