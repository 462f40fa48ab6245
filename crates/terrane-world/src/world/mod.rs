//! A world, and the questions that can be asked of it anywhere.

mod carry;
mod editing;
mod explored;
#[cfg(feature = "formats")]
mod extremes;
mod ground;
mod identity;
mod keeping;
mod patch;
mod prop_count;
mod props;
mod rasters;
mod ray;
#[cfg(feature = "formats")]
mod resample;
mod samples;
mod splat;
mod start;
mod surface;
mod water;

use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use terrane_base::grid::{Area, MAX_COORDINATE, Rect, TileKey};
use terrane_base::jobs::{Runtime, lock};
use terrane_base::{Error, Result};
use terrane_gen::field::Field;
use terrane_gen::props::Props;
use terrane_recipe::{Recipe, Source};
use xxhash_rust::xxh3::Xxh3;

use self::explored::Explored;
use self::identity::Identity;
use self::samples::{Place, Unedited};
use self::surface::Derived;
use crate::edit::{History, Layer, SpillFactory};

pub use editing::EditReport;
pub use ground::Ground;
pub use patch::Patch;
pub use ray::{Hit, Ray};
#[cfg(feature = "formats")]
pub use resample::{Block, Resampler};
pub use samples::{APRON, TileSamples, add_paint};
pub use splat::SplatMaps;
pub use surface::Footprint;
pub use surface::Surface;

use terrane_base::Cache;

/// Caps on a world's memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryCaps {
    /// For edited ground. The rest pages to the save, or until it is saved to a temporary file.
    pub edits: usize,
    /// For undo and redo. The oldest steps are forgotten first; 0 turns undo off. A step that
    /// would take over half of this goes to a temporary file instead.
    pub undo: usize,
    /// For the finest ground that colliders, rays and edits have lately used.
    pub ground: usize,
}

impl Default for MemoryCaps {
    fn default() -> Self {
        Self { edits: 64 << 20, undo: 32 << 20, ground: 48 << 20 }
    }
}

/// Counters of a [`World`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldStats {
    /// Tiles of ground that were computed from the recipe, for meshes, colliders and rays.
    pub tiles_computed: usize,
    /// Tiles that were read from explored ground instead.
    pub tiles_recalled: usize,
    /// The compressed size of the explored ground that is kept.
    pub explored_bytes: usize,
    /// Memory in use under [`MemoryCaps::edits`].
    pub edit_bytes: usize,
    /// Memory in use under [`MemoryCaps::undo`].
    pub undo_bytes: usize,
    /// Memory in use under [`MemoryCaps::ground`].
    pub ground_bytes: usize,
    /// How many times [`World::undo`] would succeed.
    pub undo_steps: usize,
    /// How many times [`World::redo`] would succeed.
    pub redo_steps: usize,
}

struct Inner {
    recipe: Recipe,
    field: Field,
    props: Props,
    edits: Layer,
    history: Mutex<History>,
    unedited: Mutex<Cache<Place, Arc<Unedited>>>,
    derived: Mutex<Derived>,
    /// On the field's heights in a tile.
    bounds: Mutex<Cache<TileKey, [f64; 2]>>,
    explored: Explored,
    save: terrane_base::store::SaveSlot,
    recipe_hash: OnceLock<u64>,
    /// What `World::hash` uses while a file cannot be read.
    partial_hash: OnceLock<u64>,
    identity: OnceLock<Identity>,
    tiles_computed: AtomicUsize,
    /// See `World::reachable`.
    reachable: Rect,
    runtime: Runtime,
}

/// A terrain. This is a cheap handle: clones share one world, and any thread may use it.
#[derive(Clone)]
pub struct World(Arc<Inner>);

impl World {
    /// `recipe` must be valid, and `field` made from it.
    pub(crate) fn assemble(
        recipe: Recipe,
        field: Field,
        runtime: Runtime,
        caps: MemoryCaps,
        make_spill: SpillFactory,
    ) -> Self {
        let props = Props::new(&recipe, &field);
        let limit = Rect::covering(&Area::around([0.0; 2], MAX_COORDINATE), field.spacing);
        Self(Arc::new(Inner {
            edits: Layer::new(field.spacing, caps.edits, make_spill),
            history: Mutex::new(History::new(caps.undo, make_spill)),
            unedited: Mutex::new(Cache::new(caps.ground / 16 * 4)),
            derived: Mutex::new(Derived::new(caps.ground / 16 * 11)),
            bounds: Mutex::new(Cache::new(caps.ground / 16)),
            explored: Explored::new(make_spill),
            save: Default::default(),
            recipe_hash: OnceLock::new(),
            partial_hash: OnceLock::new(),
            identity: OnceLock::new(),
            tiles_computed: AtomicUsize::new(0),
            reachable: field.extent.and_then(|extent| extent.overlap(&limit)).unwrap_or(limit),
            recipe,
            field,
            props,
            runtime,
        }))
    }

    /// The settings that it was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// Metres between samples at the finest level.
    pub fn spacing(&self) -> f64 {
        self.0.field.spacing
    }

    /// Where there is ground; `None` if the world is endless.
    pub fn bounds(&self) -> Option<Area> {
        self.0.field.extent.map(|extent| extent.area(self.spacing()))
    }

    /// The biomes' names, sorted. Weights refer to a biome by its place in this list.
    pub fn biome_names(&self) -> &[String] {
        &self.0.field.facts.biome_names
    }

    /// Its counters.
    pub fn stats(&self) -> WorldStats {
        let Inner { edits, history, unedited, derived, bounds, explored, tiles_computed, .. } =
            &*self.0;
        // One lock at a time.
        let (undo_bytes, [undo_steps, redo_steps]) = {
            let history = lock(history);
            (history.bytes, history.steps())
        };
        let (unedited, bounds) = ({ lock(unedited).bytes }, { lock(bounds).bytes });
        let ground_bytes = unedited + bounds + lock(derived).bytes();
        WorldStats {
            tiles_computed: tiles_computed.load(Relaxed),
            tiles_recalled: explored.recalled.load(Relaxed),
            explored_bytes: explored.bytes(),
            edit_bytes: edits.resident_bytes(),
            undo_bytes,
            ground_bytes,
            undo_steps,
            redo_steps,
        }
    }

    #[doc(hidden)]
    pub fn edits(&self) -> &Layer {
        &self.0.edits
    }

    pub(crate) fn explored(&self) -> &Explored {
        &self.0.explored
    }

    /// The samples that have ground and are within the limit on coordinates.
    #[doc(hidden)]
    pub fn reachable(&self) -> Rect {
        self.0.reachable
    }

    fn recipe_hash(&self) -> Result<u64> {
        if let Some(&known) = self.0.recipe_hash.get() {
            return Ok(known);
        }
        let hash = self.hash_recipe(Source::bytes)?;
        Ok(*self.0.recipe_hash.get_or_init(|| hash))
    }

    /// It tries to read the files only once.
    fn recipe_hash_or_partial(&self) -> u64 {
        let partial = || self.hash_recipe(|source| Ok(source.bytes().unwrap_or_default()));
        let first = || self.recipe_hash().or_else(|_| partial()).unwrap_or_default();
        *self.0.recipe_hash.get().unwrap_or_else(|| self.0.partial_hash.get_or_init(first))
    }

    /// Files count by their contents, since their paths differ from machine to machine.
    fn hash_recipe(&self, read: impl Fn(&Source) -> Result<Arc<[u8]>>) -> Result<u64> {
        let (mut text, mut hasher) = (self.recipe_to_hash(), Xxh3::new());
        for source in self.sources() {
            text =
                text.replace(&toml::Value::from(&*source.path().to_string_lossy()).to_string(), "");
            hasher.update(&read(source)?);
        }
        hasher.update(text.as_bytes());
        Ok(hasher.digest())
    }

    #[doc(hidden)]
    pub fn field(&self) -> &Field {
        &self.0.field
    }

    #[doc(hidden)]
    pub fn runtime(&self) -> &Runtime {
        &self.0.runtime
    }

    /// The samples that have ground.
    #[doc(hidden)]
    pub fn extent(&self) -> Rect {
        self.0.field.extent.unwrap_or(Rect::ENDLESS)
    }

    /// The samples that cover the part of `area` that has ground.
    #[doc(hidden)]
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

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("World")
            .field("spacing", &self.spacing())
            .field("bounds", &self.bounds())
            .field("biomes", &self.biome_names())
            .finish_non_exhaustive()
    }
}
