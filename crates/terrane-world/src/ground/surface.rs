//! Finished tiles of the finest level, cached for colliders, rays and height queries.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use terrane_base::grid::{Rect, TILE_CELLS, TILE_SIDE, TileKey, extremes, voxel_size};
use terrane_base::jobs::{finish, is_sliced, lock};
use terrane_base::{Cache, Result};
use terrane_gen::field::{Channel, NO_WATER};

use super::Sampler;
use super::samples::{APRON, PADDED_SIDE, TileSamples, Unedited, add_offsets};
use crate::sparse::{Changed, Snapshots, Subject};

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
        (!self.is_hole(cell)).then(|| self.heights_around(cell))
    }

    /// The same, even in a hole.
    #[inline]
    pub(crate) fn heights_around(&self, cell: [i64; 2]) -> [f32; 4] {
        let heights = &self.heights[Self::index(cell)..][..PADDED_SIDE + 2];
        [heights[0], heights[1], heights[PADDED_SIDE], heights[PADDED_SIDE + 1]]
    }

    /// `padded` is the tile with its apron.
    fn new(
        unedited: &Unedited,
        padded: &Rect,
        ground: &Sampler,
        snapshot: &Snapshots,
    ) -> Result<Self> {
        let (mut heights, mut holes) = (unedited.heights.clone(), Vec::new());
        let index = |[x, z]: [i64; 2]| {
            ((z - padded.min[1]) * PADDED_SIDE as i64 + x - padded.min[0]) as usize
        };
        let own = padded.shared(&ground.extent()).unwrap_or(*padded);
        ground.tiles().visit_rows(&own, snapshot, |start, edits| {
            add_offsets(edits, &mut heights[index(start)..]);
            if edits.iter().fold(false, |any, edit| any | edit.hole) {
                holes.resize(heights.len(), false);
                holes[index(start)..]
                    .iter_mut()
                    .zip(edits)
                    .for_each(|(hole, edit)| *hole = edit.hole);
            }
        })?;
        if own != *padded {
            // Samples past a border repeat it.
            for at in 0..heights.len() {
                let place = [at % PADDED_SIDE, at / PADDED_SIDE];
                let from = index(
                    [0, 1].map(|i| (padded.min[i] + place[i] as i64).clamp(own.min[i], own.max[i])),
                );
                heights[at] = heights[from];
                if !holes.is_empty() {
                    holes[at] = holes[from];
                }
            }
        }
        let mut levels = Cow::from(&unedited.channels[Channel::Water as usize]);
        if ground.water().may_have(&own) {
            let [xs, zs] = [0, 1].map(|i| {
                Vec::from_iter(
                    (padded.min[i]..=padded.max[i]).map(|c| c.clamp(own.min[i], own.max[i])),
                )
            });
            levels.to_mut().resize(heights.len(), NO_WATER);
            ground.flooding(Some(snapshot)).cover_planes([&xs, &zs], &heights, levels.to_mut())?;
        }
        let is_wet =
            levels.iter().zip(&heights).fold(false, |any, (level, height)| any | (level > height));
        let (water, blocks) =
            (if is_wet { levels.into_owned() } else { Vec::new() }, block_ranges(&heights));
        Ok(Self {
            range: extremes([blocks.as_flattened()].into_iter()),
            heights,
            holes,
            water,
            blocks,
        })
    }
}

/// Down the columns first, which vectorises.
fn block_ranges(heights: &[f32]) -> [[f32; 2]; BLOCKS * BLOCKS] {
    let (lesser, greater) =
        (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
    let mut blocks = [[0.0; 2]; BLOCKS * BLOCKS];
    for (band, blocks) in blocks.chunks_exact_mut(BLOCKS).enumerate() {
        let (mut lows, mut highs) = ([f32::MAX; TILE_SIDE], [f32::MIN; TILE_SIDE]);
        for row in
            heights.chunks_exact(PADDED_SIDE).skip(APRON + band * BLOCK_CELLS).take(BLOCK_CELLS + 1)
        {
            for ((low, high), &height) in lows.iter_mut().zip(&mut highs).zip(&row[APRON..]) {
                (*low, *high) = (lesser(*low, height), greater(*high, height));
            }
        }
        for (column, block) in blocks.iter_mut().enumerate() {
            let own = column * BLOCK_CELLS..(column + 1) * BLOCK_CELLS + 1;
            *block = [
                lows[own.clone()].iter().copied().fold(f32::MAX, lesser),
                highs[own].iter().copied().fold(f32::MIN, greater),
            ];
        }
    }
    blocks
}

/// Drops the surfaces that a change reaches.
pub(super) fn invalidate(cache: &mut Cache<TileKey, Arc<Surface>>, changed: &Changed, _: f64) {
    if changed.top_level.is_some() || matches!(changed.subject, Subject::Water(_)) {
        TileKey::covering(&changed.rect.grown(APRON as i64 + 1), 0)
            .for_each(|key| cache.remove(&key));
    }
}

thread_local! {
    pub(super) static WORK: RefCell<TileSamples> = RefCell::default();
}

impl Sampler {
    pub(crate) fn cached_surface(&self, key: TileKey) -> Option<Arc<Surface>> {
        self.surfaces.get(&self.edits, &key)
    }

    /// Like `surface`, but it can pause. No snapshot is held meanwhile, since that would grow with every edit.
    pub async fn surface_in_steps(&self, key: TileKey) -> Result<Arc<Surface>> {
        if is_sliced() && self.cached_surface(key).is_none() {
            let mut work = WORK.take();
            self.unedited_tile(key, &mut work).await?;
            WORK.set(work);
        }
        self.surface(key)
    }

    /// A tile of the finest level that overlaps the world.
    pub fn surface(&self, key: TileKey) -> Result<Arc<Surface>> {
        if let Some(surface) = self.cached_surface(key) {
            return Ok(surface);
        }
        let unedited = WORK.with_borrow_mut(|work| finish(self.unedited_tile(key, work)))?;
        let (snapshot, padded) = (self.edits.snapshot(false), key.rect().grown(APRON as i64));
        let surface = Arc::new(Surface::new(&unedited, &padded, self, &snapshot)?);
        let bytes = size_of::<Surface>()
            + 4 * (surface.heights.len() + surface.water.len())
            + surface.holes.len();
        let source = (snapshot.revision, key.rect());
        self.surfaces.put(&self.edits, source, key, Arc::clone(&surface), bytes);
        Ok(surface)
    }

    /// The same with the heights and holes that it had for a snapshot, if there is one.
    pub(crate) fn surface_as_of(
        &self,
        key: TileKey,
        snapshot: Option<&Snapshots>,
    ) -> Result<Arc<Surface>> {
        let (now, padded) = (self.surface(key)?, key.rect().grown(APRON as i64));
        let is_old =
            |own: &&Snapshots| self.edits.changes(own.revision, u64::MAX).moves_ground(&padded);
        let Some(snapshot) = snapshot.filter(is_old) else { return Ok(now) };
        let unedited = WORK.with_borrow_mut(|work| finish(self.unedited_tile(key, work)))?;
        Surface::new(&unedited, &padded, self, snapshot).map(Arc::new)
    }

    /// Whether a change is to volumes alone, and known to be too deep to disturb the surface. It samples no ground.
    pub(crate) fn is_buried(&self, changed: &Changed) -> bool {
        let Subject::Volume([_, top]) = changed.subject else { return false };
        let (rect, voxel) = (changed.rect.grown(1), voxel_size(self.spacing()));
        let is_over = |key: TileKey| {
            let (surface, corner) = (self.cached_surface(key)?, key.rect().min);
            let Rect { min, max } = rect.shared(&key.rect())?;
            let row = |z: i64| {
                &surface.heights_from([min[0] - corner[0], z - corner[1]])
                    [..=(max[0] - min[0]) as usize]
            };
            Some(f64::from(extremes((min[1]..=max[1]).map(row))[0]) > (top + 3) as f64 * voxel)
        };
        TileKey::covering(&rect, 0).all(|key| is_over(key) == Some(true))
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
