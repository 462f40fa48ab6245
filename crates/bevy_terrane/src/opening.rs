//! Makes a world and its stream off the frame.

use std::path::PathBuf;

use bevy::prelude::*;
use terrane::{Change, Files, Recipe, Stream};

use crate::assets::{WorldRecipe, WorldRecipeLoader, loaded};
use crate::observers::{ObserverState, Observers};
use crate::schedule::TerraneSystems;
use crate::terrain::{Request, Terrain, TerrainSettings, report_load_errors};

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<WorldRecipe>().register_asset_loader(WorldRecipeLoader).add_systems(
        PostUpdate,
        (follow_asset, report_load_errors::<WorldRecipe>).in_set(TerraneSystems::Edit),
    );
}

fn follow_asset(
    mut terrains: Query<&mut Terrain>,
    (recipes, server): (Res<Assets<WorldRecipe>>, Res<AssetServer>),
    mut events: MessageReader<AssetEvent<WorldRecipe>>,
) {
    let loaded = loaded(&mut events);
    for mut terrain in &mut terrains {
        let Some(id) = terrain.asset.as_ref().map(Handle::id) else { continue };
        let is_new = terrain.is_added() || loaded.contains(&id);
        match recipes.get(id) {
            Some(recipe) if is_new => terrain.set_recipe(recipe.clone()),
            None if terrain.is_opening && server.load_state(id).is_failed() => {
                terrain.is_opening = false;
            }
            _ => {}
        }
    }
}

pub(crate) struct Job {
    pub request: Request,
    pub settings: TerrainSettings,
    /// The world on screen.
    pub present: Option<terrane::World>,
    /// If the plugin draws props: the kinds that the game draws instead.
    #[cfg(feature = "render")]
    pub own_kinds: Option<Vec<String>>,
    /// If the new view replaces another, the observers that it must be fully loaded for.
    pub load_for: Option<Vec<ObserverState>>,
}

/// The textured models, if the plugin draws them.
#[cfg(feature = "render")]
pub(crate) type Textured = Option<crate::render::KindMeshes>;
#[cfg(not(feature = "render"))]
pub(crate) type Textured = ();

pub(crate) struct Opened {
    pub stream: Stream,
    pub observers: Observers,
    /// The changes that loading it gave.
    pub changes: Vec<Change>,
    pub relation: Relation,
    pub models: Textured,
}

/// How a new stream's world is related to the one on screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Same,
    /// It has taken over the edits.
    Successor,
    Unrelated,
}

impl Job {
    pub fn run(self) -> Result<Opened, String> {
        let (mut open, text) = (self.settings.open, |error: terrane::Error| error.to_string());
        let mut relation = Relation::Unrelated;
        let world = match self.request {
            Request::Name(name) => terrane::World::open_with(name, &open).map_err(text)?,
            Request::World(world) => world,
            Request::Restream => {
                relation = Relation::Same;
                self.present.ok_or("the terrain has no world to stream")?
            }
            Request::Recipe(asset) => {
                let WorldRecipe { mut recipe, files } = *asset;
                if open.like.take().is_some() {
                    // Both were about a file that was opened by its name, and its recipe holds them.
                    open.spacing = None;
                }
                let held = || held_files(&mut recipe, self.present.as_ref()?);
                open.files = files.or_else(held).or(open.files);
                open.previous = self.present.clone().or(open.previous);
                let world = terrane::World::from_recipe_with(recipe, &open).map_err(text)?;
                if let Some(present) = &self.present {
                    world.take_over_from(present).map_err(cannot_move_edits)?;
                    relation = Relation::Successor;
                }
                world
            }
        };
        let mut stream = Stream::new(&world, self.settings.stream).map_err(text)?;
        let (mut observers, mut changes) = (Observers::default(), Vec::new());
        if let Some(located) = self.load_for {
            observers.follow(&mut stream, &located, 0.0);
            changes.extend(stream.load());
        }
        #[cfg(feature = "render")]
        let models = self.own_kinds.map(|own| crate::render::KindMeshes::new(&world, own));
        #[cfg(not(feature = "render"))]
        let models = ();
        Ok(Opened { stream, observers, changes, relation, models })
    }
}

pub(crate) fn cannot_move_edits(error: terrane::Error) -> String {
    format!("the recipe is unchanged, since the edits cannot move to its ground: {error}")
}

/// The files of `world`, if they are all that shape `recipe`. Those of a save are on no disk.
fn held_files(recipe: &mut Recipe, world: &terrane::World) -> Option<Files> {
    // All of them, since it names no world file or `.prj`.
    let files = world.sources().iter().map(|own| Some((own.path().into(), own.bytes().ok()?)));
    let is_held = |path: &mut PathBuf| world.sources().iter().any(|source| source.path() == path);
    let mut files: Files =
        recipe.without_art().paths_mut().all(is_held).then(|| files.collect::<Option<_>>())??;
    for path in recipe.paths_mut() {
        if !files.contains_key(path) {
            let art = terrane::Source::find(path, None).and_then(|source| source.bytes());
            files.extend(art.ok().map(|bytes| (path.clone(), bytes)));
        }
    }
    Some(files)
}
