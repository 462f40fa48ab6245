//! Smooths the ground so far, for later stages to follow. It changes no sample, and leaves a
//! `Spline` in the scratch.

use terrane_base::Result;
use terrane_recipe::Recipe;

use super::{curvature, gullies};
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Pipeline, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// In metres: the scale of curvature in a world with no gullies.
const USUAL_CELL: f64 = 64.0;

struct Guide {
    ground: Pipeline,
    /// In lattice steps.
    cell: i64,
    spacing: f64,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let recipe = setup.inputs.recipe;
    let is_needed = gullies::settings(recipe).is_some() || curvature::is_needed(&setup.ground);
    let ground = setup.ground.heights_only();
    setup.add(is_needed.then(|| Guide { ground, cell: cell(recipe), spacing: recipe.spacing }))
}

/// The steps between the spline's nodes.
pub(super) fn cell(recipe: &Recipe) -> i64 {
    let metres = gullies::settings(recipe).map_or(USUAL_CELL, |erosion| erosion.size / 8.0);
    ((metres / recipe.spacing).round() as i64).max(2)
}

impl Stage for Guide {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, _: &mut Samples) {
        scratch.with(|spline: &mut Spline, scratch| {
            scratch.with(|nodes: &mut Samples, scratch| {
                let coarse = spline.lay_out(pass.simd, pass.grid, self.cell, self.spacing);
                self.ground.fill_down_to(3.0 * self.cell as f64, coarse, scratch, nodes);
                spline.spread(pass.simd, &nodes.heights);
            });
        });
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before
    }
}
