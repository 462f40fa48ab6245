//! Smooths the ground so far, for later stages to follow. It changes no sample, and leaves a
//! `Spline` in the scratch.

use std::sync::{Arc, Mutex};

use terrane_base::grid::{Axes, Grid, Rect};
use terrane_base::jobs::{lanes, lock};
use terrane_base::{Cache, Result};
use terrane_recipe::Recipe;

use super::{curvature, gullies};
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Pipeline, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// In metres: the scale of curvature in a world with no gullies.
const USUAL_CELL: f64 = 64.0;
/// Nodes along the side of a tile of them: a whole number of vectors at every SIMD level.
const TILE: i64 = 16;
/// Fine chunks and plots of props need the same few nodes again and again.
const CACHE_BYTES: usize = 512 << 10;
/// In nodes. A wider grid has enough of its own to be worth a pass.
const WIDEST_CACHED: i64 = 24;

struct Guide {
    ground: Pipeline,
    /// In lattice steps.
    cell: i64,
    spacing: f64,
    tiles: Mutex<Cache<[i64; 2], Arc<[f32]>>>,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let recipe = setup.inputs.recipe;
    let is_needed = gullies::settings(recipe).is_some() || curvature::is_needed(&setup.ground);
    let ground = setup.ground.heights_only();
    let tiles = Mutex::new(Cache::new(CACHE_BYTES));
    setup.add(is_needed.then(|| Guide {
        ground,
        cell: cell(recipe),
        spacing: recipe.spacing,
        tiles,
    }))
}

/// The steps between the spline's nodes.
pub(super) fn cell(recipe: &Recipe) -> i64 {
    let metres = gullies::settings(recipe).map_or(USUAL_CELL, |erosion| erosion.size / 8.0);
    ((metres / recipe.spacing).round() as i64).max(2)
}

impl Guide {
    fn fill(&self, nodes: Grid, scratch: &mut Scratch, out: &mut Samples) {
        self.ground.fill_down_to(3.0 * self.cell as f64, nodes, scratch, out);
    }

    /// Gives the heights that `fill` would, unless the nodes are too far apart or a tile is missing.
    fn copy_from_tiles(
        &self,
        nodes: Grid,
        makes_tiles: bool,
        scratch: &mut Scratch,
        out: &mut Samples,
    ) -> Option<()> {
        let Rect { min, max } = nodes.rect();
        let rect = Rect { min: min.map(|c| c / self.cell), max: max.map(|c| c / self.cell) };
        let has_no_gaps =
            rect.cells() == [nodes.width, nodes.zs.len()].map(|count| count as i64 - 1);
        if !has_no_gaps || rect.cells().iter().any(|&cells| cells > WIDEST_CACHED) {
            return None;
        }
        let mut tiles = Vec::new();
        for key in rect.divided(TILE).points() {
            let known = lock(&self.tiles).get(&key);
            tiles.push((
                key,
                known.or_else(|| makes_tiles.then(|| self.make_tile(key, scratch, out)))?,
            ));
        }
        let heights = out.heights.sized(nodes.len());
        for (key, tile) in tiles {
            let corner = key.map(|c| c * TILE);
            let Rect { min, max } =
                Rect { min: corner, max: corner.map(|c| c + TILE - 1) }.shared(&rect)?;
            for z in min[1]..=max[1] {
                let from = &tile[((z - corner[1]) * TILE + min[0] - corner[0]) as usize..]
                    [..=(max[0] - min[0]) as usize];
                let to =
                    (z - rect.min[1]) as usize * nodes.pitch() + (min[0] - rect.min[0]) as usize;
                heights[to..][..from.len()].copy_from_slice(from);
            }
        }
        Some(())
    }

    fn make_tile(&self, key: [i64; 2], scratch: &mut Scratch, work: &mut Samples) -> Arc<[f32]> {
        let (mut axes, first) = (Axes::default(), key.map(|c| c * TILE * self.cell));
        axes.lay_out(first, self.cell, [TILE as usize; 2], &Rect::ENDLESS, lanes(self.ground.simd));
        self.fill(axes.grid(), scratch, work);
        let tile = Arc::<[f32]>::from(&*work.heights);
        lock(&self.tiles).put(key, Arc::clone(&tile), size_of_val(&*tile));
        tile
    }
}

impl Stage for Guide {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, _: &mut Samples) {
        scratch.with(|spline: &mut Spline, scratch| {
            scratch.with(|nodes: &mut Samples, scratch| {
                let coarse = spline.lay_out(pass.simd, pass.grid, self.cell, self.spacing);
                // A query at one point may be the only one for miles.
                if self.copy_from_tiles(coarse, pass.grid.zs.len() > 4, scratch, nodes).is_none() {
                    self.fill(coarse, scratch, nodes);
                }
                spline.spread(pass.simd, &nodes.heights);
            });
        });
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        before
    }
}
