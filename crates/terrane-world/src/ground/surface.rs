//! Finished tiles of the finest level, cached for colliders, rays and height queries.

use std::cell::RefCell;
use std::sync::Arc;

use terrane_base::grid::{TILE_CELLS, TileKey, extremes};
use terrane_base::jobs::lock;
use terrane_base::jobs::{finish, is_sliced};
use terrane_base::{Cache, Result};
use terrane_gen::field::NO_WATER;

use super::Sampler;
use super::samples::{APRON, PADDED_SIDE, TileSamples};
use crate::sparse::Changed;

/// Cells along the side of a block, the least that a ray skips.
pub(crate) const BLOCK_CELLS: usize = 8;
pub(crate) const BLOCKS: usize = TILE_CELLS / BLOCK_CELLS;

/// One tile of the finest level, edits included.
pub struct Surface {
    /// With the apron, row by row.
    heights: Vec<f32>,
    /// Laid out like `heights`, or empty if there are none.
    holes: Vec<bool>,
    /// The level of the water, laid out like `heights`, or empty if no sample is under any.
    water: Vec<f32>,
    /// The lowest and highest sample of each block, and of the whole.
    pub(crate) blocks: [[f32; 2]; BLOCKS * BLOCKS],
    pub(crate) range: [f32; 2],
}

impl Surface {
    /// Columns and rows count from the tile's corner, and reach into the apron.
    #[inline]
    fn index([column, row]: [i64; 2]) -> usize {
        ((row + APRON as i64) * PADDED_SIDE as i64 + column + APRON as i64) as usize
    }

    #[inline]
    pub fn height(&self, sample: [i64; 2]) -> f32 {
        self.heights[Self::index(sample)]
    }

    /// The heights of a row, from one of its samples eastwards.
    #[inline]
    pub fn heights_from(&self, sample: [i64; 2]) -> &[f32] {
        &self.heights[Self::index(sample)..]
    }

    /// Whether any sample is under water, the apron included.
    #[inline]
    pub fn has_water(&self) -> bool {
        !self.water.is_empty()
    }

    /// Metres of water over a sample; 0 where it is dry.
    #[inline]
    pub fn water_depth(&self, sample: [i64; 2]) -> f32 {
        let at = Self::index(sample);
        self.water.get(at).map_or(0.0, |level| (level - self.heights[at]).max(0.0))
    }

    /// The water's level at a cell's corners.
    pub(super) fn water_levels(&self, cell: [i64; 2]) -> [f32; 4] {
        let first = Self::index(cell);
        [0, 1, PADDED_SIDE, PADDED_SIDE + 1]
            .map(|step| self.water.get(first + step).copied().unwrap_or(NO_WATER))
    }

    #[inline]
    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    #[inline]
    pub fn is_hole(&self, cell: [i64; 2]) -> bool {
        self.holes.get(Self::index(cell)) == Some(&true)
    }

    /// The heights at a cell's corners; `None` if it is a hole.
    #[inline]
    pub fn corners(&self, cell: [i64; 2]) -> Option<[f32; 4]> {
        let heights = &self.heights[Self::index(cell)..][..PADDED_SIDE + 2];
        (!self.is_hole(cell))
            .then(|| [heights[0], heights[1], heights[PADDED_SIDE], heights[PADDED_SIDE + 1]])
    }

    fn new(tile: &TileSamples) -> Self {
        let pitch = tile.axes.grid().pitch();
        let packed = |plane: &[f32]| {
            plane.chunks_exact(pitch).map(|row| &row[..PADDED_SIDE]).collect::<Vec<_>>().concat()
        };
        let heights = packed(&tile.samples.heights);
        let is_wet =
            |levels: &Vec<f32>| levels.iter().zip(&heights).any(|(level, height)| level > height);
        let water = tile.samples.water().map(packed).filter(is_wet).unwrap_or_default();
        let edits = tile.edits.chunks_exact(pitch).flat_map(|row| &row[..PADDED_SIDE]);
        let holes = if tile.edits.iter().any(|edit| edit.hole) {
            edits.map(|edit| edit.hole).collect()
        } else {
            Vec::new()
        };
        let blocks: [[f32; 2]; BLOCKS * BLOCKS] = std::array::from_fn(|block| {
            let first =
                Self::index([block % BLOCKS, block / BLOCKS].map(|at| (at * BLOCK_CELLS) as i64));
            extremes(
                (0..=BLOCK_CELLS).map(|row| &heights[first + row * PADDED_SIDE..][..=BLOCK_CELLS]),
            )
        });
        Self { range: extremes([blocks.as_flattened()].into_iter()), heights, holes, water, blocks }
    }
}

/// Drops the surfaces that a change reaches.
pub(super) fn invalidate(cache: &mut Cache<TileKey, Arc<Surface>>, changed: &Changed, _: f64) {
    if changed.top_level.is_some() {
        TileKey::covering(&changed.rect.grown(APRON as i64 + 1), 0)
            .for_each(|key| cache.remove(&key));
    }
}

thread_local! {
    static WORK: RefCell<TileSamples> = RefCell::default();
}

impl Sampler {
    pub(crate) fn cached_surface(&self, key: TileKey) -> Option<Arc<Surface>> {
        self.surfaces.get(&self.edits, &key)
    }

    /// Like `surface`, but it can pause. No snapshot is held meanwhile, since that would grow with every edit.
    pub async fn surface_in_steps(&self, key: TileKey) -> Result<Arc<Surface>> {
        if is_sliced() && self.cached_surface(key).is_none() {
            let mut work = WORK.take();
            self.sample_tile(key, &self.extent(), None, true, &mut work).await?;
            WORK.set(work);
        }
        self.surface(key)
    }

    /// A tile of the finest level that overlaps the world.
    pub fn surface(&self, key: TileKey) -> Result<Arc<Surface>> {
        if let Some(surface) = self.cached_surface(key) {
            return Ok(surface);
        }
        let snapshot = self.edits.snapshot(false);
        let surface = WORK.with_borrow_mut(|work| {
            finish(self.sample_tile(key, &self.extent(), Some(&snapshot), true, work))
                .map(|()| Arc::new(Surface::new(work)))
        })?;
        let bytes = size_of::<Surface>()
            + 4 * (surface.heights.len() + surface.water.len())
            + surface.holes.len();
        let source = (snapshot.revision, key.rect());
        self.surfaces.put(&self.edits, source, key, Arc::clone(&surface), bytes);
        Ok(surface)
    }

    /// Conservative bounds on the height in a tile of any level, without sampling all of it.
    pub(crate) fn height_bounds(&self, key: TileKey) -> [f64; 2] {
        let cached = lock(&self.bounds).get(&key);
        let rect = key.rect().shared(&self.extent()).unwrap_or(key.rect());
        let [low, high] = cached.unwrap_or_else(|| {
            let bounds =
                WORK.with_borrow_mut(|work| self.field.height_bounds(&rect, &mut work.scratch));
            lock(&self.bounds).put(key, bounds, 0);
            bounds
        });
        // The margin covers the rounding of an edited height to `f32`.
        self.tiles()
            .offset_bounds(&rect)
            .map_or([low, high], |[down, up]| [low + down - 0.02, high + up + 0.02])
    }
}
