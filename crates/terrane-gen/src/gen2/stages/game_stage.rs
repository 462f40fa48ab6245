//! A game's own stage, as one of the generator's.

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::Grid;
use terrane_recipe::StagePlace;

use super::land::Broad;
use crate::game::{Game, ROUNDING, Unpadded, padded, unpad};
use crate::generator::{Material, View};
use crate::kernels::shading::Shading;
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Channel, Samples, Scratch};

/// In metres: about how far apart the samples are that give the slope of what a stage makes.
const SLOPE_RUN: f64 = 8.0;
/// In metres. Swamps are dug less than this into the broad ground.
const POOLS: f64 = 1.0;

struct GameStage {
    game: Arc<Game>,
    number: usize,
    /// Whether it changes the broad ground, which later stages follow.
    is_broad: bool,
    spacing: f64,
    materials: Vec<Material>,
    names: Vec<String>,
}

/// Adds the game's stages that come after a place.
pub fn add(setup: &mut Setup, place: StagePlace) -> Result<()> {
    let (game, materials, spacing) = (setup.inputs.game, setup.materials, setup.spacing());
    setup.add(game.at(place).map(|number| GameStage {
        game: Arc::clone(game),
        number,
        is_broad: place == StagePlace::Land,
        spacing,
        materials: materials.to_vec(),
        names: materials.iter().map(|own| own.name.clone()).collect(),
    }))
}

impl GameStage {
    /// Gives what the stage makes of heights that lie `shift` steps from the grid's samples.
    fn run(
        &self,
        (grid, shift): (Grid, [i64; 2]),
        heights: &[f32],
        samples: &Samples,
        scratch: &mut Scratch,
    ) -> Vec<f32> {
        scratch.with(|own: &mut Unpadded, _| {
            own.lay_out(grid, shift, self.spacing);
            unpad(grid, heights, &mut own.heights);
            unpad(grid, &samples.channels[Channel::WaterDistance as usize], &mut own.others);
            self.game.shape(self.number, own);
            padded(grid, &own.results)
        })
    }

    /// Adds what it changes to the broad ground and its slope, which takes two more runs.
    fn follow(&self, grid: Grid, samples: &Samples, changes: &[f32], scratch: &mut Scratch) {
        let steps = (SLOPE_RUN / self.spacing).ceil();
        let (run, steps) = ((steps * self.spacing) as f32, steps as i64);
        scratch.with(|spline: &mut Spline, scratch| {
            spline.heights.iter_mut().zip(changes).for_each(|(height, change)| *height += change);
            for (slopes, shift) in spline.gradient.iter_mut().zip([[steps, 0], [0, steps]]) {
                let ahead = samples.heights.iter().zip(&**slopes);
                let before = Vec::from_iter(ahead.map(|(own, slope)| own + slope * run));
                let after = self.run((grid, shift), &before, samples, scratch);
                for ((slope, change), (after, before)) in
                    slopes.iter_mut().zip(changes).zip(after.iter().zip(&before))
                {
                    *slope += (after - before - change) / run;
                }
            }
            scratch.with(|broad: &mut Broad, _| broad.measure(&spline.gradient));
        });
    }
}

impl Stage for GameStage {
    fn apply(&self, Pass { grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        if self.game.moves(self.number).is_none() {
            return;
        }
        let results = self.run((grid, [0; 2]), &samples.heights, samples, scratch);
        if self.is_broad {
            let changes =
                results.iter().zip(&*samples.heights).map(|(after, before)| after - before);
            self.follow(grid, samples, &Vec::from_iter(changes), scratch);
        }
        samples.heights.copy_from_slice(&results);
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        let Some([least, most]) = self.game.moves(self.number) else { return [low, high] };
        [low + f64::from(least - ROUNDING) - POOLS, high + f64::from(most + ROUNDING)]
    }

    fn paint(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        let materials = (&*self.materials, &*self.names);
        scratch.with(|own, _| self.game.paint(self.number, materials, view, own, out));
    }
}
