//! The handle that games hold. Its methods are thin: `ground`, `props` and `sparse` do the work.

mod editing;
mod open;
mod queries;
mod saves;
mod sites;
mod structures;
mod underground;

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use terrane_base::Result;
use terrane_base::grid::{Area, Rect};
use terrane_base::jobs::{Runtime, lock};
use terrane_base::store::SaveSlot;
use terrane_gen::field::{Field, Material};
use terrane_gen::props::PropKind;
use terrane_raster::RasterInfo;
use terrane_recipe::{Colour, Recipe, Source, Water};

use crate::flow::Simulation;
use crate::ground::Sampler;
use crate::identity::Identity;
use crate::props::PropIndex;
use crate::recipe_hash::RecipeHash;
use crate::sparse::kinds::attached::Attached;
use crate::sparse::kinds::bricks::Bricks;
use crate::sparse::kinds::ground::GroundEdits;
use crate::sparse::{Edits, History};
use crate::structure::StructureIndex;
use crate::volume::VolumeIndex;

pub use self::open::OpenSettings;

/// Caps on a world's memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryCaps {
    /// For edited ground. The rest pages to the save, or until it is saved to a temporary file.
    /// Flowing water may take as much again, and painted materials an eighth.
    pub edits: usize,
    /// For undo and redo. The oldest steps are forgotten first; 0 turns undo off. A step that
    /// would take over half of this, or 1 MiB when it is full, goes to a temporary file instead.
    pub undo: usize,
    /// For the finest ground that colliders, rays and edits have lately used. While water moves, the ground
    /// under it may take half as much again.
    pub ground: usize,
    /// For the rivers, valleys, sites and roads that generator 2 has worked out. It takes at least
    /// 16 MiB, and a default view needs about 40.
    pub plans: usize,
    /// For the data that is attached to props, structures and ground. The rest pages as edits do.
    pub data: usize,
    /// Half for what was dug and filled, which pages as edits do, and half for the triangles of volumes.
    pub volumes: usize,
}

impl Default for MemoryCaps {
    fn default() -> Self {
        Self {
            edits: 64 << 20,
            undo: 32 << 20,
            ground: 48 << 20,
            plans: 64 << 20,
            data: 16 << 20,
            volumes: 64 << 20,
        }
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
    /// Memory in use under [`MemoryCaps::plans`].
    pub plan_bytes: usize,
    /// How many times [`World::undo`] would succeed.
    pub undo_steps: usize,
    /// How many times [`World::redo`] would succeed.
    pub redo_steps: usize,
    /// Memory in use under [`MemoryCaps::data`].
    pub data_bytes: usize,
    /// Memory in use under [`MemoryCaps::volumes`].
    pub volume_bytes: usize,
}

struct Inner {
    recipe: Recipe,
    /// The files that shape it, and then its art.
    sources: Vec<Source>,
    ground: Arc<Sampler>,
    props: PropIndex,
    structures: StructureIndex,
    volumes: Arc<VolumeIndex>,
    history: Mutex<History>,
    /// It is locked only under `history`.
    simulation: Mutex<Simulation>,
    save: SaveSlot,
    recipe_hash: RecipeHash,
    identity: OnceLock<Identity>,
}

/// A terrain. This is a cheap handle: clones share one world, and any thread may use it.
#[derive(Clone)]
pub struct World(Arc<Inner>);

impl World {
    /// `recipe` must be valid, and `field` made from it.
    fn assemble(recipe: Recipe, field: Field, runtime: Runtime, caps: MemoryCaps) -> Self {
        let (edits, save) = (Edits::new(field.spacing, &caps), SaveSlot::default());
        let (shaping, art) = (&field.rasters.sources, &field.rasters.art.sources);
        let sources = shaping.iter().chain(art.iter().filter(|own| !shaping.contains(own)));
        let sources = sources.cloned().collect();
        let ground = Arc::new(Sampler::new(field, edits, runtime, save.clone(), caps.ground));
        let volumes = Arc::new(VolumeIndex::new(Arc::clone(&ground), caps.volumes / 2));
        let props = PropIndex::new(&recipe, Arc::clone(&ground), Arc::clone(&volumes), caps.ground);
        let road_width = recipe.road_network.as_ref().map(|roads| roads.width);
        Self(Arc::new(Inner {
            structures: StructureIndex::new(Arc::clone(&ground), props.kinds(), road_width),
            props,
            volumes,
            history: Mutex::new(History::new(caps.undo)),
            simulation: Mutex::new(Simulation::new(caps.ground / 2)),
            recipe_hash: RecipeHash::default(),
            identity: OnceLock::new(),
            recipe,
            sources,
            ground,
            save,
        }))
    }

    /// The settings that it was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// Metres between samples at the finest level.
    #[inline]
    pub fn spacing(&self) -> f64 {
        self.field().spacing
    }

    /// Where there is ground; `None` if the world is endless.
    pub fn bounds(&self) -> Option<Area> {
        self.0.ground.bounds()
    }

    /// The biomes' names, sorted. Weights refer to a biome by its place in this list.
    pub fn biome_names(&self) -> &[String] {
        &self.field().facts.biome_names
    }

    /// The recipe's materials, sorted by name. Weights refer to one by its place in this list.
    pub fn materials(&self) -> &[Material] {
        &self.field().facts.materials
    }

    /// What can be dug and filled: [`World::materials`] at the same places, and then `dirt` and `rock` if
    /// those lack them.
    pub fn underground_materials(&self) -> &[Material] {
        &self.field().underground.materials
    }

    /// The kinds of prop, sorted by name. A prop refers to its kind by its place in this list.
    pub fn prop_kinds(&self) -> &[PropKind] {
        self.0.props.kinds()
    }

    /// Facts about its heightmap, if it has one.
    pub fn raster_info(&self) -> Option<RasterInfo> {
        self.field().rasters.info
    }

    /// The files that it was made from, each once. With them and [`World::recipe`], it can be made
    /// again anywhere: see [`OpenSettings::files`].
    pub fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    /// What was odd about its recipe and its files, to show to whoever chose them.
    pub fn warnings(&self) -> &[String] {
        &self.field().facts.warnings
    }

    /// What its files left open, such as a byte order or a unit: how each was taken, and the
    /// setting that changes it. Show these too, since a wrong one gives wrong ground.
    pub fn assumptions(&self) -> &[String] {
        &self.field().rasters.assumptions
    }

    /// Whether its recipe has a sea, rivers or lakes, or it has poured water.
    pub fn has_water(&self) -> bool {
        self.sampler().has_water()
    }

    /// Of deep water.
    pub fn water_colour(&self) -> Colour {
        self.recipe().water.as_ref().map_or(Water::default().colour, |water| water.colour)
    }

    /// In metres, or `None` if it has no sea. A world of generator 2 always has one, though it may flood nothing.
    pub fn sea_level(&self) -> Option<f64> {
        self.field().facts.sea_level
    }

    /// Its counters.
    pub fn stats(&self) -> WorldStats {
        let Inner { ground, props, history, .. } = &*self.0;
        // One lock at a time.
        let (undo_bytes, [undo_steps, redo_steps]) = {
            let history = lock(history);
            (history.bytes(), history.steps())
        };
        WorldStats {
            tiles_computed: ground.tiles_computed.load(Relaxed),
            tiles_recalled: ground.explored.recalled.load(Relaxed),
            explored_bytes: ground.explored.bytes(),
            edit_bytes: ground.edits.paged_bytes::<GroundEdits>(),
            data_bytes: ground.edits.paged_bytes::<Attached>(),
            volume_bytes: ground.edits.paged_bytes::<Bricks>() + self.0.volumes.cached_bytes(),
            undo_bytes,
            ground_bytes: ground.cached_bytes() + props.cached_bytes(),
            plan_bytes: ground.field.plan_bytes(),
            undo_steps,
            redo_steps,
        }
    }
}

// For the other inner crates. None of it is part of the API.
#[doc(hidden)]
impl World {
    #[inline]
    pub fn sampler(&self) -> &Sampler {
        &self.0.ground
    }

    #[inline]
    pub fn prop_index(&self) -> &PropIndex {
        &self.0.props
    }

    #[inline]
    pub fn structure_index(&self) -> &StructureIndex {
        &self.0.structures
    }

    #[inline]
    pub fn volume_index(&self) -> &VolumeIndex {
        &self.0.volumes
    }

    #[inline]
    pub fn edits(&self) -> &Edits {
        &self.0.ground.edits
    }

    #[inline]
    pub fn field(&self) -> &Field {
        &self.0.ground.field
    }

    pub fn runtime(&self) -> &Runtime {
        &self.0.ground.runtime
    }

    /// The samples that have ground.
    #[inline]
    pub fn extent(&self) -> Rect {
        self.0.ground.extent()
    }

    /// The samples that have ground and are within the limit on coordinates.
    #[inline]
    pub fn reachable(&self) -> Rect {
        self.0.ground.reachable
    }

    /// The samples that cover the part of `area` that has ground.
    pub fn cover(&self, area: &Area) -> Result<Rect> {
        self.0.ground.cover(area)
    }

    /// What weights are of: its materials or, if it has none, its biomes.
    pub fn weight_names(&self) -> Vec<&str> {
        match self.materials() {
            [] => self.biome_names().iter().map(String::as_str).collect(),
            materials => materials.iter().map(|material| &*material.name).collect(),
        }
    }

    pub(crate) fn history(&self) -> &Mutex<History> {
        &self.0.history
    }

    pub(crate) fn slot(&self) -> &SaveSlot {
        &self.0.save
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
