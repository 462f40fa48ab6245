//! The next coarser level's samples under a part of a chunk, shaded as that level shades them.

use terrane_base::Result;
use terrane_base::grid::{Axes, Grid, Rect};
use terrane_base::jobs::{lanes, vectorised};
use terrane_gen::field::{Field, Samples, Shading};

use crate::ground::{Edited, TileSamples};
use crate::sparse::Snapshots;
use crate::sparse::kinds::ground::SampleEdit;
use crate::world::World;

/// With an apron of one sample.
#[derive(Default)]
pub(super) struct Parent {
    pub axes: Axes,
    pub shading: Shading,
    samples: Samples,
    edits: Vec<SampleEdit>,
}

impl Parent {
    /// Takes every second sample of a chunk of `level`. `first` is where those would start if they were
    /// not clamped to `extent`.
    pub fn derive(
        &mut self,
        world: &World,
        (level, first, extent): (u8, [i64; 2], &Rect),
        snapshot: Option<&Snapshots>,
        chunk: &mut TileSamples,
    ) -> Result<()> {
        let (field, fine, stride) = (world.field(), chunk.axes.grid(), 2 << level);
        let count = [fine.width, fine.zs.len()].map(|own| own.div_ceil(2));
        self.axes.lay_out(first, stride, count, extent, lanes(field.simd));
        self.take_samples(field, fine, &chunk.samples);
        let grid = self.axes.grid();
        world.sampler().gather_edits(grid, level + 1, snapshot, &mut self.edits)?;
        let Self { samples, edits, shading, .. } = self;
        world.sampler().shade(
            Edited { grid, stride, apron: 1, samples, edits, snapshot },
            &mut chunk.scratch,
            shading,
        )
    }

    fn take_samples(&mut self, field: &Field, fine: Grid, samples: &Samples) {
        let grid = self.axes.grid();
        self.samples.weights.reset(grid.len());
        vectorised!(field.simd, {
            halve(fine, &samples.heights, grid, self.samples.heights.sized(grid.len()));
            let channels = samples.channels.iter().zip(&mut self.samples.channels);
            for (from, to) in channels.filter(|(from, _)| !from.is_empty()) {
                halve(fine, from, grid, to.sized(grid.len()));
            }
            if let Some(biome) = samples.weights.sole() {
                return self.samples.weights.set_sole(biome, grid.zs.len());
            }
            for (biome, rows, weights) in samples.weights.reaches() {
                let plane =
                    self.samples.weights.plane_mut(biome, rows.start / 2..rows.end.div_ceil(2));
                halve(fine, weights, grid, plane);
            }
        });
    }
}

/// Copies every second sample of every second row.
#[inline(always)]
pub(super) fn halve(fine: Grid, from: &[f32], coarse: Grid, to: &mut [f32]) {
    for (from, to) in from.chunks(2 * fine.pitch()).zip(to.chunks_exact_mut(coarse.pitch())) {
        let (own, padding) = to.split_at_mut(coarse.width - 1);
        own.iter_mut().zip(from.as_chunks::<2>().0).for_each(|(to, [from, _])| *to = *from);
        padding.fill(from[2 * (coarse.width - 1)]);
    }
}
