//! All that a live view draws of a square of ground, in one pass on the calling thread.

use terrane_base::Result;
use terrane_base::grid::{Axes, TILE_SIDE};
use terrane_base::jobs::lanes;
use terrane_gen::field::{Samples, Scratch};
use terrane_gen::props::Habitat;

use super::Sampler;
use super::patch::{PIECE_SIDE, PatchLayout, Piece};
use super::samples::add_offsets;
use crate::mesh::ChunkMesh;
use crate::sparse::kinds::ground::SampleEdit;

/// Evenly spaced samples of the lattice, row by row from the north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub first: [i64; 2],
    pub stride: i64,
    pub side: usize,
}

/// One sample of a [`Square`], with its edits.
pub struct Surveyed<'a> {
    /// Its place in the square.
    pub index: usize,
    piece: &'a Piece,
    levels: Option<&'a [f32]>,
    at: usize,
}

impl Surveyed<'_> {
    #[inline]
    pub fn height(&self) -> f32 {
        self.piece.samples.heights[self.at]
    }

    #[inline]
    pub fn normal(&self) -> [f32; 3] {
        let [x, y, z] = &self.piece.shading.normals;
        [x[self.at], y[self.at], z[self.at]]
    }

    /// In sRGB.
    #[inline]
    pub fn colour(&self) -> [u8; 4] {
        self.piece.shading.colours[self.at].to_le_bytes()
    }

    /// Metres of water over it, which are negative on dry ground.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.levels.map_or(f32::MIN, |levels| levels[self.at] - self.height())
    }

    #[inline]
    pub fn edit(&self) -> Option<&SampleEdit> {
        self.piece.edits.get(self.at)
    }

    pub fn habitat(&self) -> Habitat {
        let Piece { samples, shading, .. } = self.piece;
        Habitat::at(samples, &shading.materials, self.at, shading.normals[1][self.at].into())
    }
}

impl Sampler {
    /// Visits each sample once. Past a bounded world's edge they repeat its last row or column.
    pub fn survey(&self, square: Square, mut visit: impl FnMut(&Surveyed)) -> Result<()> {
        let Square { first, stride, side } = square;
        let layout = PatchLayout::square(self, first, stride, side)?;
        for band in 0..side.div_ceil(PIECE_SIDE) {
            layout.fill_band(self, band, |piece| {
                let levels = piece.samples.water();
                piece.places().for_each(|(at, to)| {
                    visit(&Surveyed { index: band * PIECE_SIDE * side + to, piece, levels, at });
                });
            })?;
        }
        self.field.check()
    }

    /// The height and the depth of water at each sample, row by row. It shades nothing, and can pause. The
    /// stride is a power of two, which divides `first`.
    pub async fn sound(&self, Square { first, stride, side }: Square) -> Result<Vec<[f32; 2]>> {
        let (mut axes, mut scratch, mut samples) = <(Axes, Scratch, Samples)>::default();
        axes.lay_out(first, stride, [side; 2], &self.extent(), lanes(self.field.simd));
        let (grid, mut edits) = (axes.grid(), Vec::new());
        self.field.fill_in_steps(grid, &mut scratch, &mut samples).await?;
        self.gather_edits(grid, stride.ilog2() as u8, None, &mut edits)?;
        add_offsets(&edits, &mut samples.heights);
        self.flooding(None).cover(grid, &mut samples)?;
        let places =
            (0..side).flat_map(|row| (0..side).map(move |column| row * grid.pitch() + column));
        let sounding =
            |at| [samples.heights[at], (samples.water_level(at) - samples.heights[at]).max(0.0)];
        Ok(places.map(sounding).collect())
    }

    /// The edits at each vertex of a chunk, or none if it has none.
    pub fn edits_on(&self, mesh: &ChunkMesh) -> Result<Vec<SampleEdit>> {
        let (key, mut axes, mut edits) = (mesh.key(), Axes::default(), Vec::new());
        axes.lay_out(
            key.rect().min,
            key.stride(),
            [TILE_SIDE; 2],
            &self.extent(),
            lanes(self.field.simd),
        );
        self.gather_edits(axes.grid(), key.level, None, &mut edits)?;
        Ok(edits
            .chunks_exact(axes.grid().pitch())
            .flat_map(|row| &row[..TILE_SIDE])
            .copied()
            .collect())
    }
}
