//! A rectangle of ground as plain pictures: for maps, and for textures finer than a mesh.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use terrane_base::grid::{Area, Axes, Rect};
use terrane_base::jobs::{lanes, lock};
use terrane_base::{Error, Result};
use terrane_gen::field::{Samples, Scratch, Shading};
use terrane_gen::props::Habitat;

use super::{Edited, Sampler, lod_of};
use crate::sparse::Snapshots;
use crate::sparse::kinds::ground::SampleEdit;

/// 1.4 GB of results.
const MAX_SAMPLES: u128 = 8193 * 8193;
/// With its apron, a piece is a whole number of vectors wide at every SIMD level.
pub(super) const PIECE_SIDE: usize = 94;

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
    /// The strongest biome, as a place in [`World::biome_names`](crate::world::World::biome_names).
    pub biomes: Vec<u16>,
    /// Metres of water over the ground. It is empty if the world has no water.
    pub water_depths: Vec<f32>,
}

/// The samples of a patch, which are made in bands of `PIECE_SIDE` rows.
pub(super) struct PatchLayout {
    pub rect: Rect,
    pub stride: i64,
    pub size: [usize; 2],
    snapshot: Arc<Snapshots>,
}

/// One square of a band, with an apron of one sample.
#[derive(Default)]
pub(super) struct Piece {
    pub samples: Samples,
    pub shading: Shading,
    pub edits: Vec<SampleEdit>,
    /// Its first column in the band, and its columns and rows.
    left: usize,
    size: [usize; 2],
    /// From one row to the next, in its planes and in the band.
    pitches: [usize; 2],
}

impl Piece {
    /// Where each of its rows is in its planes, and in the band.
    fn rows(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let (&Self { left, size: [columns, rows], .. }, [own, band]) = (self, self.pitches);
        let run = move |start: usize| start..start + columns;
        (0..rows).map(move |row| (run((row + 1) * own + 1), run(row * band + left)))
    }

    /// The same for each sample.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows().flat_map(|(from, to)| from.zip(to))
    }
}

impl Sampler {
    /// See `World::patch`.
    pub(crate) fn patch(&self, area: Area, step: f64) -> Result<Patch> {
        let layout = PatchLayout::new(self, area, step)?;
        let (len, band) = (layout.size[0] * layout.size[1], PIECE_SIDE * layout.size[0]);
        let mut patch = Patch {
            area: layout.rect.area(self.spacing()),
            step: layout.stride as f64 * self.spacing(),
            size: layout.size,
            heights: vec![0.0; len],
            normals: vec![[0.0; 3]; len],
            colours: vec![[0; 4]; len],
            biomes: vec![0; len],
            water_depths: vec![0.0; if self.has_water() { len } else { 0 }],
        };
        let looks = patch.colours.chunks_mut(band).zip(patch.biomes.chunks_mut(band));
        let bands = patch.heights.chunks_mut(band).zip(patch.normals.chunks_mut(band)).zip(looks);
        let mut depths = patch.water_depths.chunks_mut(band);
        let bands = bands.map(|band| (band, depths.next().unwrap_or_default()));
        layout.fill(self, bands, |(((heights, normals), (colours, biomes)), depths), piece| {
            let Piece { samples, shading, edits, .. } = piece;
            let [xs, ys, zs] = shading.normals.each_ref().map(|plane| &**plane);
            let (weights, mut most) =
                (Vec::from_iter(samples.weights.reaches()), [0.0; PIECE_SIDE]);
            for (from, to) in piece.rows() {
                heights[to.clone()].copy_from_slice(&samples.heights[from.clone()]);
                let parts = xs[from.clone()].iter().zip(&ys[from.clone()]).zip(&zs[from.clone()]);
                normals[to.clone()]
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(out, ((&x, &y), &z))| *out = [x, y, z]);
                let packed = &shading.colours[from.clone()];
                colours[to.clone()]
                    .iter_mut()
                    .zip(packed)
                    .for_each(|(out, own)| *out = own.to_le_bytes());
                most.fill(0.0);
                for &(biome, _, plane) in &weights {
                    for ((out, most), &weight) in
                        biomes[to.clone()].iter_mut().zip(&mut most).zip(&plane[from.clone()])
                    {
                        (*out, *most) =
                            if weight >= *most { (biome as u16, weight) } else { (*out, *most) };
                    }
                }
                if let Some(levels) = samples.water().filter(|_| !depths.is_empty()) {
                    let inputs = levels[from.clone()].iter().zip(&heights[to.clone()]);
                    depths[to.clone()]
                        .iter_mut()
                        .zip(inputs)
                        .for_each(|(out, (level, height))| *out = (level - height).max(0.0));
                }
                for (_, to) in
                    edits.get(from).unwrap_or_default().iter().zip(to).filter(|(edit, _)| edit.hole)
                {
                    colours[to] = [0; 4];
                    depths.get_mut(to).into_iter().for_each(|depth| *depth = 0.0);
                }
            }
        })?;
        Ok(patch)
    }

    /// Writes a value for each sample of `patch`, from its position and all that is known of it.
    pub(crate) fn map_habitats(
        &self,
        patch: &Patch,
        out: &mut [f32],
        value: impl Fn([f64; 2], &Habitat) -> f64 + Sync,
    ) -> Result<()> {
        let layout = PatchLayout::new(self, patch.area, patch.step)?;
        let width = layout.size[0];
        layout.fill(self, out.chunks_mut(PIECE_SIDE * width).enumerate(), |(band, out), piece| {
            let Piece { samples, shading, .. } = piece;
            for (from, to) in piece.places() {
                let place = [to % width, *band * PIECE_SIDE + to / width];
                let point = [0, 1].map(|i| patch.area.min[i] + place[i] as f64 * patch.step);
                let up = shading.normals[1][from].into();
                out[to] = value(point, &Habitat::at(samples, &shading.materials, from, up)) as f32;
            }
        })
    }
}

impl PatchLayout {
    pub fn new(ground: &Sampler, area: Area, step: f64) -> Result<Self> {
        if !(step > 0.0 && step <= terrane_base::grid::MAX_COORDINATE) {
            return Err(Error::argument(format!("the step is {step}; use a length above 0")));
        }
        let rect = ground.cover(&area)?;
        let stride = ((step / ground.spacing()).round() as i64).max(1);
        let [width, height] = rect.cells().map(|cells| (cells as u64).div_ceil(stride as u64) + 1);
        if u128::from(width) * u128::from(height) > MAX_SAMPLES {
            return Err(Error::limit(format!(
                "{width} × {height} samples are past the limit of 8193²; use a longer step"
            )));
        }
        ground.field.check_view(&rect.area(ground.spacing()))?;
        let size = [width as usize, height as usize];
        Ok(Self { rect, stride, size, snapshot: ground.edits.snapshot(false) })
    }

    /// `side` × `side` samples from `first` on. Past a bounded world's edge they repeat its last.
    pub fn square(ground: &Sampler, first: [i64; 2], stride: i64, side: usize) -> Result<Self> {
        let rect = Rect { min: first, max: first.map(|c| c + (side as i64 - 1) * stride) };
        ground.field.check_view(&rect.area(ground.spacing()))?;
        Ok(Self { rect, stride, size: [side; 2], snapshot: ground.edits.snapshot(false) })
    }

    /// Hands each piece to `take`, with edits and shaded. `bands` has what each band writes to, from
    /// north to south. Threads share them out.
    pub fn fill<B>(
        &self,
        ground: &Sampler,
        bands: impl ExactSizeIterator<Item = B> + Send,
        take: impl Fn(&mut B, &Piece) + Sync,
    ) -> Result<()> {
        let outcome = Mutex::new(Ok(()));
        ground.runtime.for_each(bands.enumerate(), |(index, mut band)| {
            let filled = self.fill_band(ground, index, |piece| take(&mut band, piece));
            if filled.is_err() {
                *lock(&outcome) = filled;
            }
        });
        lock(&outcome).clone()
    }

    pub fn fill_band(
        &self,
        ground: &Sampler,
        band: usize,
        mut take: impl FnMut(&Piece),
    ) -> Result<()> {
        let (&Self { rect, stride, size: [width, height], .. }, field) = (self, &ground.field);
        let (mut axes, mut scratch, mut piece) = <(Axes, Scratch, Piece)>::default();
        // The apron may leave the patch, so that neighbours match, unless its last step is short.
        let mut extent = ground.extent();
        for axis in (0..2).filter(|&axis| rect.cells()[axis] % stride != 0) {
            extent.max[axis] = rect.max[axis];
        }
        for left in (0..width).step_by(PIECE_SIDE) {
            let corner = [left, band * PIECE_SIDE];
            let size = [PIECE_SIDE.min(width - left), PIECE_SIDE.min(height - corner[1])];
            let first = [0, 1].map(|axis| rect.min[axis] + (corner[axis] as i64 - 1) * stride);
            axes.lay_out(first, stride, size.map(|side| side + 2), &extent, lanes(field.simd));
            let (grid, Piece { samples, shading, edits, .. }) = (axes.grid(), &mut piece);
            let snapshot = Some(&*self.snapshot);
            ground.fill_edited(grid, lod_of(stride), snapshot, &mut scratch, samples, edits)?;
            ground.shade(
                Edited { grid, stride, apron: 1, samples, edits, snapshot },
                &mut scratch,
                shading,
            )?;
            ground.flooding(snapshot).cover(grid, samples)?;
            (piece.left, piece.size, piece.pitches) = (left, size, [grid.pitch(), width]);
            take(&piece);
        }
        Ok(())
    }
}
