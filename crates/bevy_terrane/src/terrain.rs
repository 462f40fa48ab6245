//! The component that stands for a 3D world, and its settings.

use std::path::PathBuf;
use std::time::Duration;

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use terrane::{OpenSettings, Recipe, StreamSettings, StreamStats};

use crate::assets::WorldRecipe;

/// The default `distant_props`, at which a quality's own distances hold.
pub(crate) const USUAL_DISTANT_PROPS: f64 = 40.0;

/// A change to a terrain that takes a new stream.
#[derive(Debug)]
pub(crate) enum Request {
    Name(PathBuf),
    Recipe(Box<WorldRecipe>),
    World(terrane::World),
    /// The same world, with other settings.
    Restream,
}

/// A world, streamed around every [`TerrainObserver`](crate::TerrainObserver) and
/// [`CollisionObserver`](crate::CollisionObserver). Its chunks, props and colliders are its
/// descendants.
///
/// An app has one at a time. Leave its `Transform` alone: [`TerrainOrigin`](crate::TerrainOrigin)
/// says where the world lies.
#[derive(Component, Debug)]
#[require(TerrainSettings, Transform, Visibility)]
pub struct Terrain {
    pub(crate) asset: Option<Handle<WorldRecipe>>,
    /// The latest change that has not been started on.
    pub(crate) request: Option<Request>,
    pub(crate) world: Option<terrane::World>,
    /// Outlives a change of recipe, which makes a world that has no save.
    pub(crate) save_path: Option<PathBuf>,
    pub(crate) stats: TerrainStats,
    pub(crate) is_opening: bool,
    pub(crate) is_streamed: bool,
    pub(crate) awaits_textures: bool,
    pub(crate) is_refining: bool,
    /// About what the look takes of a frame.
    pub(crate) look_time: Duration,
    /// Where the cameras are, in the world's metres.
    pub(crate) eyes: Vec<[f64; 3]>,
}

impl Terrain {
    /// The world of a recipe asset. It follows the asset when that is reloaded, and keeps its edits.
    pub fn new(recipe: Handle<WorldRecipe>) -> Self {
        Self { asset: Some(recipe), ..Self::requesting(None) }
    }

    /// Opens a preset by its name, or any file that [`terrane::World::open`] does, off the frame.
    /// The path is not an asset's: use this for saves, and for files that players choose.
    pub fn open(name: impl Into<PathBuf>) -> Self {
        Self::requesting(Some(Request::Name(name.into())))
    }

    /// Makes the world of a recipe, off the frame.
    pub fn from_recipe(recipe: Recipe) -> Self {
        Self::requesting(Some(Request::Recipe(Box::new(recipe.into()))))
    }

    /// Streams a world that is already open.
    pub fn from_world(world: terrane::World) -> Self {
        Self::requesting(Some(Request::World(world)))
    }

    fn requesting(request: Option<Request>) -> Self {
        Self {
            asset: None,
            request,
            world: None,
            save_path: None,
            stats: TerrainStats::default(),
            is_opening: true,
            is_streamed: false,
            awaits_textures: false,
            is_refining: false,
            look_time: Duration::ZERO,
            eyes: Vec::new(),
        }
    }

    /// Changes the recipe, and keeps the edits and their undo history. The old world stays on
    /// screen until the new one is whole, or for good if the recipe is refused.
    ///
    /// It is cheap to call every frame: a recipe that is replaced before it is opened is skipped.
    pub fn set_recipe(&mut self, recipe: impl Into<WorldRecipe>) {
        (self.request, self.is_opening) = (Some(Request::Recipe(Box::new(recipe.into()))), true);
    }

    /// The world on screen, with all of the library's API; `None` until the first has opened.
    pub fn world(&self) -> Option<&terrane::World> {
        self.world.as_ref()
    }

    /// Whether a world is being made ready: the first, or one to take the present one's place.
    pub fn is_opening(&self) -> bool {
        self.is_opening
    }

    /// Whether the last frame had all that the observers want, with every edit, prop and texture.
    pub fn is_complete(&self) -> bool {
        self.is_streamed && !self.is_opening && !self.awaits_textures
    }

    /// Whether it is complete, and also has what then fades in: finer shading, the shadows of mountains and
    /// distant trees. Wait for this before a screenshot.
    pub fn is_refined(&self) -> bool {
        self.is_complete() && !self.is_refining
    }

    /// Its counters, as of the last frame.
    pub fn stats(&self) -> TerrainStats {
        self.stats
    }
}

/// How a [`Terrain`] is opened and streamed. Change it at any time; the view never blanks.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainSettings {
    /// The main thread's time for streaming and the look in each frame, with all meshes and entities.
    pub budget: Duration,
    /// Levels of detail, the view range, the reach of colliders and caps on memory. Here its
    /// `site_range` and its `structure_range` are 2 km by default, and `water_updates` is always set.
    ///
    /// Set its `volumes` once your physics takes [`VolumeCollider`](crate::VolumeCollider)s, and any
    /// renderer of your own takes [`TerrainVolume`](crate::TerrainVolume)s. Until then they get uncut ground.
    pub stream: StreamSettings,
    /// Whether the plugin's own look shows tunnels, arches and caves even if `stream.volumes` is not set.
    pub draw_volumes: bool,
    /// Threads, caps on memory, the game's stages and overrides, for the next world that is opened.
    pub open: OpenSettings,
    /// A game's own props take their distant meshes beyond this many times their height. The distances of
    /// the built-in ones grow in proportion.
    pub distant_props: f64,
    /// What the ground's colours show.
    pub tint: Tint,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        let mut stream = StreamSettings::default();
        (stream.site_range, stream.structure_range) = (2000.0, 2000.0);
        Self {
            budget: Duration::from_millis(2),
            stream,
            draw_volumes: true,
            open: OpenSettings::default(),
            distant_props: USUAL_DISTANT_PROPS,
            tint: Tint::Natural,
        }
    }
}

/// What the ground's colours show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tint {
    /// The world's own look.
    #[default]
    Natural,
    /// Each chunk's LOD.
    Levels,
    /// The weights of the biomes.
    Biomes,
}

impl Tint {
    /// The colour of a LOD, or of a biome by its place in [`terrane::World::biome_names`].
    pub fn colour(number: usize) -> Srgba {
        // Steps of the golden angle keep any few hues far apart.
        Hsla::hsl((number as f32 * 137.5 + 10.0) % 360.0, 0.62, 0.55).into()
    }
}

/// Counters of a [`Terrain`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainStats {
    /// Chunks, queues, the cache and memory.
    pub stream: StreamStats,
    /// Of the ground that is shown, before culling.
    pub triangles: usize,
    /// Prop entities that are shown.
    pub props: usize,
    /// Trees that are loaded as impostors.
    pub impostors: usize,
    /// The GPU's memory for all of its textures, among which are the chunks' planes.
    pub texture_bytes: usize,
    /// What the last frame spent of [`TerrainSettings::budget`].
    pub update_time: Duration,
}

/// [`Terrain::world`] is a new one: the first, or that of a changed recipe.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainOpened {
    /// The entity with the [`Terrain`].
    pub terrain: Entity,
}

/// A recipe, a file, an edit or a save was refused, and nothing changed. It is also logged.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainFailed {
    /// The cause and the fix, for people.
    pub reason: String,
}

impl TerrainFailed {
    pub(crate) fn logged(reason: impl ToString) -> Self {
        let reason = reason.to_string();
        error!("{reason}");
        Self { reason }
    }
}

/// Bevy has logged these already.
pub(crate) fn report_load_errors<A: Asset>(
    mut errors: MessageReader<AssetLoadFailedEvent<A>>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    failures.write_batch(errors.read().map(|own| TerrainFailed { reason: own.error.to_string() }));
}
