//! The recipe's heightmap, with its own noise.

use std::sync::Arc;

use terrane_base::Result;
use terrane_raster::{Coverage, Rasters};

use super::noise::NoiseLayers;
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

struct Heightmap {
    rasters: Arc<Rasters>,
    coverage: Coverage,
    relief: NoiseLayers,
}

/// Adds it to the ground so far, or in an endless world puts it in the place of that.
pub fn add(setup: &mut Setup) -> Result<()> {
    let rasters = setup.inputs.rasters;
    let relief = NoiseLayers::new(&rasters.relief, setup.seed.named("heightmap"), setup.spacing());
    setup.add(rasters.coverage.map(|coverage| Heightmap {
        rasters: Arc::clone(rasters),
        coverage,
        relief,
    }))
}

pub fn add_if_bounded(setup: &mut Setup) -> Result<()> {
    if setup.inputs.rasters.coverage.is_some_and(|own| own.blend.is_none()) {
        add(setup)
    } else {
        Ok(())
    }
}

pub fn add_if_endless(setup: &mut Setup) -> Result<()> {
    if setup.inputs.rasters.coverage.is_some_and(|own| own.blend.is_some()) {
        add(setup)
    } else {
        Ok(())
    }
}

impl Stage for Heightmap {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let (grid, coverage) = (pass.grid, self.coverage);
        if !coverage.reaches(grid) {
            return;
        }
        let Scratch { noise, planes: [spare, own, _], .. } = scratch;
        let own = own.filled(grid.len(), 0.0);
        if coverage.blend.is_some() {
            let [curvature, sediment, ..] = &mut samples.channels;
            [curvature, sediment].into_iter().for_each(|plane| coverage.merge(grid, own, plane));
        }
        self.rasters.elevation.iter().for_each(|elevation| elevation.fill(grid, own));
        self.relief.add_to(pass, noise, spare, own);
        coverage.merge(grid, own, &mut samples.heights);
    }

    fn bounds(&self, probes: Probes, scratch: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        let Coverage { rect, blend } = self.coverage;
        if probes.rect.grown(blend.unwrap_or(0.0) as i64 + 1).shared(&rect).is_none() {
            return [low, high];
        }
        let elevation = self.rasters.elevation.as_ref().map(|own| own.height_bounds(probes.rect));
        let own = self.relief.bounds(probes, scratch, elevation.unwrap_or_default().map(f64::from));
        match blend {
            Some(_) => [low.min(own[0]), high.max(own[1])],
            None => [low + own[0], high + own[1]],
        }
    }
}
