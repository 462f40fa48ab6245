//! The unedited ground over a tile, which strata are measured from.

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::triangle::interpolate;
use terrane_base::grid::{TILE_CELLS, TileKey, round_down};
use terrane_gen::underground::Overhead;

use super::samples::Unedited;
use super::{APRON, PADDED_SIDE, Sampler, TileSamples};

pub(crate) struct Overheads(Arc<Unedited>);

impl Overheads {
    /// At a point in cells from the tile's corner, which may be up to one outside it.
    pub fn at(&self, point: [f64; 2]) -> Overhead {
        let cell = point.map(|c| round_down(c).clamp(-1, TILE_CELLS as i64));
        let within = [0, 1].map(|i| point[i] - cell[i] as f64);
        let [x, z] = cell.map(|c| (c + APRON as i64) as usize);
        let (Unedited { heights, weights, .. }, first) = (&*self.0, z * PADDED_SIDE + x);
        let corners = [0, 1, PADDED_SIDE, PADDED_SIDE + 1].map(|step| heights[first + step]);
        let nearest =
            first + usize::from(within[0] > 0.5) + PADDED_SIDE * usize::from(within[1] > 0.5);
        let weight = |values: &[f32]| values.get(nearest).copied().unwrap_or(1.0);
        let strongest = weights.iter().max_by(|a, b| weight(&a.1).total_cmp(&weight(&b.1)));
        Overhead {
            height: interpolate(corners, within) as f32,
            biome: strongest.map_or(0, |own| own.0.into()),
        }
    }
}

impl Sampler {
    /// Of a finest tile.
    pub(crate) async fn overheads(&self, key: TileKey) -> Result<Overheads> {
        self.unedited_tile(key, &mut TileSamples::default()).await.map(Overheads)
    }
}
