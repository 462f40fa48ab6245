//! A rectangle of ground as plain pictures: for maps, and for textures finer than a mesh.

use std::sync::Mutex;

use super::World;
use super::samples::{add_offsets, add_paint};
use crate::edit::Snapshot;
use crate::error::{Error, Result};
use crate::field::{FieldScratch, Samples, Shading};
use crate::grid::{Area, Axes, Rect};
use crate::jobs::{lanes, lock};

/// 1.4 GB of results.
const MAX_SAMPLES: u128 = 8193 * 8193;
/// With its apron, a piece is a whole number of vectors wide at every SIMD level.
const PIECE_SIDE: usize = 94;

/// Evenly spaced samples of the ground, row by row from the north-west corner.
///
/// The last row and column lie on the edge of `area`, so they may be nearer than `step`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// From the first sample to the last.
    pub area: Area,
    /// Metres between samples.
    pub step: f64,
    /// Columns and rows.
    pub size: [usize; 2],
    /// In metres.
    pub heights: Vec<f32>,
    /// Unit normals, smoothed to the step.
    pub normals: Vec<[f32; 3]>,
    /// sRGB and alpha, smoothed to the step. A hole is clear and black.
    pub colours: Vec<[u8; 4]>,
    /// The strongest biome, as a place in [`World::biome_names`].
    pub biomes: Vec<u16>,
}

/// Some whole rows of a patch.
struct Band<'a> {
    first_row: usize,
    heights: &'a mut [f32],
    normals: &'a mut [[f32; 3]],
    colours: &'a mut [[u8; 4]],
    biomes: &'a mut [u16],
}

impl World {
    /// Samples the part of `area` that has ground, about every `step` metres, on all workers.
    ///
    /// The step is rounded to a whole number of spacings. The limit is 8193² samples.
    pub fn patch(&self, area: Area, step: f64) -> Result<Patch> {
        if !(step > 0.0 && step <= crate::MAX_COORDINATE) {
            return Err(Error::argument(format!("the step is {step}; use a length above 0")));
        }
        let rect = self.cover(&area)?;
        let stride = ((step / self.spacing()).round() as i64).max(1);
        let [width, height] = rect.cells().map(|cells| (cells as u64).div_ceil(stride as u64) + 1);
        if u128::from(width) * u128::from(height) > MAX_SAMPLES {
            return Err(Error::limit(format!(
                "{width} × {height} samples are past the limit of 8193²; use a longer step"
            )));
        }
        let (width, len) = (width as usize, (width * height) as usize);
        let mut patch = Patch {
            area: rect.area(self.spacing()),
            step: stride as f64 * self.spacing(),
            size: [width, height as usize],
            heights: vec![0.0; len],
            normals: vec![[0.0; 3]; len],
            colours: vec![[0; 4]; len],
            biomes: vec![0; len],
        };
        let band = PIECE_SIDE * width;
        let looks = patch.colours.chunks_mut(band).zip(patch.biomes.chunks_mut(band));
        let bands = patch.heights.chunks_mut(band).zip(patch.normals.chunks_mut(band)).zip(looks);
        let (snapshot, outcome) = (self.0.edits.snapshot(false), Mutex::new(Ok(())));
        self.runtime().for_each(
            bands.enumerate(),
            |(index, ((heights, normals), (colours, biomes)))| {
                let band =
                    Band { first_row: index * PIECE_SIDE, heights, normals, colours, biomes };
                if let Err(error) = self.fill_band(&rect, stride, width, band, &snapshot) {
                    *lock(&outcome) = Err(error);
                }
            },
        );
        lock(&outcome).clone().map(|()| patch)
    }

    fn fill_band(
        &self,
        rect: &Rect,
        stride: i64,
        width: usize,
        band: Band,
        snapshot: &Snapshot,
    ) -> Result<()> {
        let mut marks = Vec::new();
        let field = self.field();
        let (mut axes, mut scratch) = (Axes::default(), FieldScratch::default());
        let (mut samples, mut shading) = (Samples::default(), Shading::default());
        // The apron may leave the patch, so that neighbours match, unless its last step is short.
        let mut extent = self.extent();
        for axis in (0..2).filter(|&axis| rect.cells()[axis] % stride != 0) {
            extent.max[axis] = rect.max[axis];
        }
        let rows = band.heights.len() / width;
        for left in (0..width).step_by(PIECE_SIDE) {
            let columns = PIECE_SIDE.min(width - left);
            let corner = [left, band.first_row];
            let first = [0, 1].map(|axis| rect.min[axis] + (corner[axis] as i64 - 1) * stride);
            axes.lay_out(first, stride, [columns + 2, rows + 2], &extent, lanes(field.level));
            let grid = axes.grid();
            field.fill(grid, &mut scratch, &mut samples);
            self.gather_marks(grid, (stride.ilog2() as u8).min(36), Some(snapshot), &mut marks)?;
            add_offsets(&marks, &mut samples.heights);
            field.shade(grid, stride, 1, &samples, &mut scratch, &mut shading);
            add_paint(&marks, &mut shading.colours);
            shading
                .colours
                .iter_mut()
                .zip(&marks)
                .filter(|(_, mark)| mark.hole)
                .for_each(|(colour, _)| *colour = 0);
            let (heights, [xs, ys, zs]) =
                (&*samples.heights, shading.normals.each_ref().map(|p| &**p));
            for (row, column) in
                (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
            {
                let (from, to) =
                    ((row + 1) * grid.pitch() + column + 1, row * width + left + column);
                band.heights[to] = heights[from];
                band.normals[to] = [xs[from], ys[from], zs[from]];
                band.colours[to] = shading.colours[from].to_le_bytes();
                let strongest =
                    samples.weights.reaches().max_by(|a, b| a.2[from].total_cmp(&b.2[from]));
                band.biomes[to] = strongest.map_or(0, |(biome, ..)| biome as u16);
            }
        }
        Ok(())
    }
}
