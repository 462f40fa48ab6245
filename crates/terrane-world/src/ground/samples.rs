//! The samples of one tile: the field's, from memory or the save if they are there, plus edits.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use terrane_base::Result;
use terrane_base::grid::{Axes, Grid, Rect, TILE_SIDE, TileKey};
use terrane_base::jobs::{lanes, lock};
use terrane_gen::field::{CHANNELS, Samples, Scratch};

use super::Sampler;
use crate::sparse::Snapshots;
use crate::sparse::kinds::ground::{Reader, SampleEdit};

/// Samples beyond each edge of a tile. Its parent's normals need one of their own, which is two.
pub const APRON: usize = 2;
/// Samples along the side of a tile with its apron.
pub(crate) const PADDED_SIDE: usize = TILE_SIDE + 2 * APRON;
pub(super) const PADDED_SAMPLES: usize = PADDED_SIDE * PADDED_SIDE;

/// A tile, and the rectangle that its samples are clamped to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClampedTile {
    pub key: TileKey,
    pub clamp: Rect,
}

/// The field's samples of a tile and its apron, with no padding between rows.
pub(super) struct Unedited {
    pub heights: Vec<f32>,
    /// A biome that has all the weight has no values.
    pub weights: Vec<(u16, Vec<f32>)>,
    pub channels: [Vec<f32>; CHANNELS],
}

impl Unedited {
    fn copy_of(grid: Grid, samples: &Samples) -> Self {
        let packed = |plane: &[f32]| {
            let mut values = Vec::with_capacity(plane.len().min(PADDED_SAMPLES));
            plane
                .chunks_exact(grid.pitch())
                .for_each(|row| values.extend_from_slice(&row[..PADDED_SIDE]));
            values
        };
        let weights = match samples.weights.sole() {
            Some(biome) => vec![(biome as u16, Vec::new())],
            None => samples
                .weights
                .reaches()
                .map(|(biome, _, plane)| (biome as u16, packed(plane)))
                .collect(),
        };
        Self {
            heights: packed(&samples.heights),
            weights,
            channels: samples.channels.each_ref().map(|plane| packed(plane)),
        }
    }

    /// `grid` starts at the column and the row `first` of its own.
    fn copy_to(&self, first: [usize; 2], grid: Grid, out: &mut Samples) {
        let padded = |values: &[f32], plane: &mut [f32]| {
            let rows = values.chunks_exact(PADDED_SIDE).skip(first[1]);
            for (from, to) in rows.zip(plane.chunks_exact_mut(grid.pitch())) {
                let from = &from[first[0]..][..grid.width];
                to[..grid.width].copy_from_slice(from);
                to[grid.width..].fill(from[grid.width - 1]);
            }
        };
        padded(&self.heights, out.heights.sized(grid.len()));
        for (values, plane) in self.channels.iter().zip(&mut out.channels) {
            padded(values, plane.sized(if values.is_empty() { 0 } else { grid.len() }));
        }
        out.weights.reset(grid.len());
        for (biome, values) in &self.weights {
            match values.is_empty() {
                true => out.weights.set_sole((*biome).into(), grid.zs.len()),
                false => padded(values, out.weights.plane_mut((*biome).into(), 0..grid.zs.len())),
            }
        }
    }

    /// Of two that weigh the same, the later.
    pub fn strongest_biome(&self, at: usize) -> usize {
        let weight = |values: &[f32]| values.get(at).copied().unwrap_or(1.0);
        let strongest = self.weights.iter().max_by(|a, b| weight(&a.1).total_cmp(&weight(&b.1)));
        strongest.map_or(0, |own| own.0.into())
    }

    fn bytes(&self) -> usize {
        4 * (self.heights.len()
            + self.channels.iter().map(Vec::len).sum::<usize>()
            + self.weights.iter().map(|(_, values)| values.len()).sum::<usize>())
    }
}

/// A tile's samples, and the memory to make them in.
#[derive(Default)]
pub struct TileSamples {
    pub axes: Axes,
    pub scratch: Scratch,
    /// With edits.
    pub samples: Samples,
    /// One for each sample, or none if the tile has no edits.
    pub edits: Vec<SampleEdit>,
}

impl Sampler {
    /// Samples a tile and its apron, clamped to `extent`. If it has edits it is likely to be wanted again,
    /// and the field's part is cached.
    pub(crate) async fn sample_tile(
        &self,
        key: TileKey,
        extent: &Rect,
        snapshot: Option<&Snapshots>,
        out: &mut TileSamples,
    ) -> Result<()> {
        let place = self.lay_out(key, extent, &mut out.axes);
        self.gather_edits(out.axes.grid(), key.level, snapshot, &mut out.edits)?;
        let (is_edited, mut unedited) = (!out.edits.is_empty(), self.find(&place));
        match &unedited {
            Some(known) => known.copy_to([0; 2], out.axes.grid(), &mut out.samples),
            None => self.compute(out).await?,
        }
        if is_edited || self.explored.is_keeping() {
            let copy = || Arc::new(Unedited::copy_of(out.axes.grid(), &out.samples));
            self.keep(place, unedited.get_or_insert_with(copy), is_edited);
        }
        add_offsets(&out.edits, &mut out.samples.heights);
        Ok(())
    }

    /// The field's part of a tile that is clamped to the world. It is cached.
    pub(super) async fn unedited_tile(
        &self,
        key: TileKey,
        work: &mut TileSamples,
    ) -> Result<Arc<Unedited>> {
        let place = self.lay_out(key, &self.extent(), &mut work.axes);
        let unedited = match self.find(&place) {
            Some(known) => known,
            None => {
                self.compute(work).await?;
                Arc::new(Unedited::copy_of(work.axes.grid(), &work.samples))
            }
        };
        self.keep(place, &unedited, true);
        Ok(unedited)
    }

    fn lay_out(&self, key: TileKey, extent: &Rect, axes: &mut Axes) -> ClampedTile {
        let padded = key.rect().grown(APRON as i64 * key.stride());
        axes.lay_out(padded.min, key.stride(), [PADDED_SIDE; 2], extent, lanes(self.field.simd));
        ClampedTile { key, clamp: padded.shared(extent).unwrap_or(padded) }
    }

    /// In memory, or in the save.
    fn find(&self, place: &ClampedTile) -> Option<Arc<Unedited>> {
        let cached = lock(&self.unedited).get(place);
        cached.or_else(|| self.explored.recall(place, &self.field).map(Arc::new))
    }

    async fn compute(&self, work: &mut TileSamples) -> Result<()> {
        self.field.fill_in_steps(work.axes.grid(), &mut work.scratch, &mut work.samples).await?;
        self.tiles_computed.fetch_add(1, Relaxed);
        Ok(())
    }

    fn keep(&self, place: ClampedTile, unedited: &Arc<Unedited>, is_wanted_again: bool) {
        self.explored.keep(&place, unedited);
        if is_wanted_again {
            lock(&self.unedited).put(place, Arc::clone(unedited), unedited.bytes());
        }
    }

    /// Like `sample_tile`, for `count` of its columns and rows from `first`. No border may clamp the tile.
    pub(crate) async fn sample_part(
        &self,
        key: TileKey,
        first: [usize; 2],
        count: [usize; 2],
        snapshot: &Snapshots,
        out: &mut TileSamples,
    ) -> Result<()> {
        let (field, padded) = (&self.field, key.rect().grown(APRON as i64 * key.stride()));
        let TileSamples { axes, scratch, samples, edits } = out;
        let corner = [0, 1].map(|i| padded.min[i] + first[i] as i64 * key.stride());
        axes.lay_out(corner, key.stride(), count, &padded, lanes(field.simd));
        self.gather_edits(axes.grid(), key.level, Some(snapshot), edits)?;
        let cached = lock(&self.unedited).get(&ClampedTile { key, clamp: padded });
        match cached {
            Some(unedited) => unedited.copy_to(first, axes.grid(), samples),
            None => field.fill_in_steps(axes.grid(), scratch, samples).await?,
        }
        add_offsets(edits, &mut samples.heights);
        Ok(())
    }

    /// Samples `grid` with the edits of `level`, which it leaves in `edits` too.
    pub(crate) fn fill_edited(
        &self,
        grid: Grid,
        level: u8,
        snapshot: Option<&Snapshots>,
        scratch: &mut Scratch,
        samples: &mut Samples,
        edits: &mut Vec<SampleEdit>,
    ) -> Result<()> {
        self.field.fill(grid, scratch, samples)?;
        self.gather_edits(grid, level, snapshot, edits)?;
        add_offsets(edits, &mut samples.heights);
        Ok(())
    }

    /// The edit of `level` at each sample of `grid`; none at all if they would all be blank.
    pub(crate) fn gather_edits(
        &self,
        grid: Grid,
        level: u8,
        snapshot: Option<&Snapshots>,
        edits: &mut Vec<SampleEdit>,
    ) -> Result<()> {
        edits.clear();
        // Paint spreads by a sample at each level.
        if self.tiles().offset_bounds(&grid.rect().grown(2 << level)).is_none() {
            return Ok(());
        }
        let mut reader = Reader::new(&self.edits, snapshot);
        edits.resize(grid.len(), SampleEdit::default());
        for (&z, row) in grid.zs.iter().zip(edits.chunks_exact_mut(grid.pitch())) {
            reader.row(&grid.xs[..grid.width], z, level, row)?;
        }
        if edits.iter().all(|edit| *edit == SampleEdit::default()) {
            edits.clear();
        }
        Ok(())
    }
}

pub(super) fn add_offsets(edits: &[SampleEdit], heights: &mut [f32]) {
    heights.iter_mut().zip(edits).for_each(|(height, edit)| *height = edit.height(*height));
}
