//! The ground as it is now: the field with its edits, at a point, in tiles or as a picture.

mod drape;
mod edited_cache;
mod explored;
mod explored_codec;
#[cfg(feature = "formats")]
mod extremes;
mod flooding;
mod overhead;
mod patch;
mod point;
mod samples;
mod shading;
mod splat;
mod start;
mod surface;
mod survey;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use terrane_base::grid::{Area, MAX_COORDINATE, Rect, TileKey};
use terrane_base::jobs::{Runtime, lock};
use terrane_base::store::SaveSlot;
use terrane_base::{Cache, Error, Result};
use terrane_gen::field::Field;

use self::explored::Explored;
use self::samples::{ClampedTile, Unedited};
use crate::sparse::kinds::ground::GroundEdits;
use crate::sparse::{Edits, Table};

pub(crate) use self::edited_cache::EditedCache;
pub(crate) use self::overhead::Overheads;
pub use self::patch::Patch;
pub use self::point::Ground;
pub(crate) use self::point::slope;
pub(crate) use self::samples::PADDED_SIDE;
pub use self::samples::{APRON, TileSamples};
pub(crate) use self::shading::Edited;
pub use self::splat::SplatMaps;
pub(crate) use self::start::find_start;
pub use self::surface::Surface;
pub(crate) use self::surface::{BLOCK_CELLS, BLOCKS};
pub use self::survey::{Square, Surveyed};

/// The coarsest LOD. Its tiles are wider than the largest world at the finest spacing.
pub(crate) const MAX_LOD: u8 = 36;

/// The LOD whose edits suit samples that are `stride` steps apart.
pub(crate) fn lod_of(stride: i64) -> u8 {
    (stride.ilog2() as u8).min(MAX_LOD)
}

/// The field, its edits, and caches of what they add up to.
pub struct Sampler {
    pub(crate) field: Field,
    pub(crate) edits: Edits,
    pub(crate) runtime: Runtime,
    /// The samples that have ground and are within the limit on coordinates.
    pub(crate) reachable: Rect,
    pub(crate) explored: Explored,
    pub(crate) tiles_computed: AtomicUsize,
    unedited: Mutex<Cache<ClampedTile, Arc<Unedited>>>,
    surfaces: EditedCache<TileKey, Arc<Surface>>,
    /// On the field's heights in a tile.
    bounds: Mutex<Cache<TileKey, [f64; 2]>>,
}

impl Sampler {
    /// Its caches take up to 53 sixty-fourths of `cap_bytes`, which leaves the rest to footprints.
    pub(crate) fn new(
        field: Field,
        edits: Edits,
        runtime: Runtime,
        save: SaveSlot,
        cap_bytes: usize,
    ) -> Self {
        let limit = Rect::covering(&Area::around([0.0; 2], MAX_COORDINATE), field.spacing);
        Self {
            reachable: field.extent.and_then(|extent| extent.overlap(&limit)).unwrap_or(limit),
            explored: Explored::new(save),
            tiles_computed: AtomicUsize::new(0),
            unedited: Mutex::new(Cache::new(cap_bytes / 64 * 16)),
            surfaces: EditedCache::new(cap_bytes / 64 * 33, surface::invalidate),
            bounds: Mutex::new(Cache::new(cap_bytes / 64 * 4)),
            field,
            edits,
            runtime,
        }
    }

    #[inline]
    pub(crate) fn spacing(&self) -> f64 {
        self.field.spacing
    }

    /// The samples that have ground.
    #[inline]
    pub(crate) fn extent(&self) -> Rect {
        self.field.extent.unwrap_or(Rect::ENDLESS)
    }

    /// `None` if the world is endless.
    pub(crate) fn bounds(&self) -> Option<Area> {
        self.field.extent.map(|extent| extent.area(self.spacing()))
    }

    pub(crate) fn tiles(&self) -> &Table<GroundEdits> {
        self.edits.table()
    }

    pub(crate) fn cached_bytes(&self) -> usize {
        // One lock at a time.
        let unedited = lock(&self.unedited).bytes;
        let bounds = lock(&self.bounds).bytes;
        unedited + bounds + self.surfaces.bytes()
    }

    /// The samples that cover the part of `area` that has ground.
    pub fn cover(&self, area: &Area) -> Result<Rect> {
        area.check()?;
        Rect::covering(area, self.spacing()).overlap(&self.extent()).ok_or_else(|| {
            let bounds = self.extent().area(self.spacing());
            Error::argument(format!(
                "the area from {:?} to {:?} is outside the world, which runs from {:?} to {:?}",
                area.min, area.max, bounds.min, bounds.max
            ))
        })
    }
}
