//! The weights of materials as pictures, for engines that blend textures by them.

use terrane_base::grid::Area;
use terrane_base::{Error, Result};
use terrane_gen::field::nearest_byte;

use super::Sampler;
use super::patch::{PIECE_SIDE, PatchLayout};

const MAX_BYTES: usize = 2 << 30;

/// Evenly spaced weights of every material, laid out like a [`Patch`](super::Patch).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplatMaps {
    /// From the first sample to the last.
    pub area: Area,
    /// Metres between samples.
    pub step: f64,
    /// Columns and rows.
    pub size: [usize; 2],
    /// Material `i` of [`World::materials`](crate::world::World::materials) is channel `i % 4` of layer `i / 4`. Weights are
    /// smoothed to the step, and sum to exactly 255.
    pub layers: Vec<Vec<[u8; 4]>>,
}

impl Sampler {
    /// See `World::splat_maps`.
    pub(crate) fn splat_maps(&self, area: Area, step: f64) -> Result<SplatMaps> {
        let layout = PatchLayout::new(self, area, step)?;
        let (count, [width, height]) = (self.field.facts.materials.len().div_ceil(4), layout.size);
        if 4 * count as u64 * (width * height) as u64 > MAX_BYTES as u64 {
            return Err(Error::limit(format!(
                "{count} splat maps of {width} × {height} are past the limit of 2 GiB; use a longer step"
            )));
        }
        let mut layers = vec![vec![[0; 4]; width * height]; count];
        let mut bands: Vec<Vec<&mut [[u8; 4]]>> = Vec::new();
        bands.resize_with(height.div_ceil(PIECE_SIDE) * count.min(1), Vec::new);
        for layer in &mut layers {
            bands
                .iter_mut()
                .zip(layer.chunks_mut(PIECE_SIDE * width))
                .for_each(|(band, rows)| band.push(rows));
        }
        layout.fill(self, bands.into_iter(), |band, piece| {
            for (from, to) in piece.places() {
                // Rounding the running total keeps the sum exact.
                let (mut total, mut given) = (0.0, 0);
                for (material, _, plane) in piece.shading.materials.reaches() {
                    total += plane[from];
                    let due = nearest_byte(total.min(1.0) * 255.0);
                    band[material / 4][to][material % 4] = due - std::mem::replace(&mut given, due);
                }
            }
        })?;
        let (area, step) =
            (layout.rect.area(self.spacing()), layout.stride as f64 * self.spacing());
        Ok(SplatMaps { area, step, size: layout.size, layers })
    }
}
