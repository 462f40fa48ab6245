//! The unedited height and biome, which strata are measured from: over a tile, or at each sample of a rectangle.

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::triangle::interpolate;
use terrane_base::grid::{Rect, TILE_CELLS, TileKey, round_down};
use terrane_base::jobs::{lanes, lock};
use terrane_gen::underground::Overhead;

use super::samples::{ClampedTile, Unedited};
use super::{APRON, PADDED_SIDE, Sampler, TileSamples, surface};

const BAND_ROWS: usize = 32;
/// A larger rectangle is sampled afresh, on the workers.
const MOST_CACHED_TILES: usize = 4;

/// Over one finest tile.
pub(crate) struct Overheads(Arc<Unedited>);

impl Overheads {
    /// At a point in cells from the tile's corner, which may be up to one outside it.
    pub fn at(&self, point: [f64; 2]) -> Overhead {
        let cell = point.map(|c| round_down(c).clamp(-1, TILE_CELLS as i64));
        let within = [0, 1].map(|i| point[i] - cell[i] as f64);
        let [x, z] = cell.map(|c| (c + APRON as i64) as usize);
        let (heights, first) = (&self.0.heights, z * PADDED_SIDE + x);
        let corners = [0, 1, PADDED_SIDE, PADDED_SIDE + 1].map(|step| heights[first + step]);
        let nearest =
            first + usize::from(within[0] > 0.5) + PADDED_SIDE * usize::from(within[1] > 0.5);
        Overhead {
            height: interpolate(corners, within) as f32,
            biome: self.0.strongest_biome(nearest),
        }
    }
}

impl Sampler {
    /// Of a finest tile.
    pub(crate) async fn overheads(&self, key: TileKey) -> Result<Overheads> {
        self.unedited_tile(key, &mut TileSamples::default()).await.map(Overheads)
    }

    /// Row by row. `rect` must be within the world.
    pub(crate) fn unedited_ground(&self, rect: &Rect) -> Result<Vec<Overhead>> {
        let (field, [width, rows]) = (&self.field, rect.cells().map(|cells| cells as usize + 1));
        let mut ground = vec![Overhead::default(); width * rows];
        if self.copy_cached(rect, &mut ground).is_some() {
            return field.check().map(|()| ground);
        }
        let fill = |(band, ground): (usize, &mut [Overhead])| {
            let mut work = surface::WORK.take();
            let TileSamples { axes, scratch, samples, .. } = &mut work;
            let first = [rect.min[0], rect.min[1] + (band * BAND_ROWS) as i64];
            axes.lay_out(first, 1, [width, ground.len() / width], rect, lanes(field.simd));
            if field.fill(axes.grid(), scratch, samples).is_err() {
                return;
            }
            for (row, line) in ground.chunks_exact_mut(width).enumerate() {
                for (at, own) in (row * axes.grid().pitch()..).zip(line) {
                    let biome = samples.weights.strongest(at).unwrap_or_default();
                    *own = Overhead { height: samples.heights[at], biome };
                }
            }
            // A wide band's planes are not worth their memory.
            if width <= PADDED_SIDE {
                surface::WORK.set(work);
            }
        };
        match rows <= BAND_ROWS {
            true => fill((0, &mut ground)),
            false => self.runtime.for_each(ground.chunks_mut(BAND_ROWS * width).enumerate(), fill),
        }
        field.check().map(|()| ground)
    }

    /// `None` unless the tiles of a small rectangle are all in memory, as they are near a player.
    fn copy_cached(&self, rect: &Rect, out: &mut [Overhead]) -> Option<()> {
        let width = rect.cells()[0] + 1;
        let cells = Rect { min: rect.min, max: [0, 1].map(|i| rect.max[i].max(rect.min[i] + 1)) };
        for (count, key) in TileKey::covering(&cells, 0).enumerate() {
            let padded = key.rect().grown(APRON as i64);
            let place = ClampedTile { key, clamp: padded.shared(&self.extent())? };
            let tile = lock(&self.unedited).get(&place).filter(|_| count < MOST_CACHED_TILES)?;
            let Rect { min, max } = rect.shared(&key.rect())?;
            for (x, z) in (min[1]..=max[1]).flat_map(|z| (min[0]..=max[0]).map(move |x| (x, z))) {
                let at = (z - padded.min[1]) as usize * PADDED_SIDE + (x - padded.min[0]) as usize;
                out[((z - rect.min[1]) * width + x - rect.min[0]) as usize] =
                    Overhead { height: tile.heights[at], biome: tile.strongest_biome(at) };
            }
        }
        Some(())
    }
}
