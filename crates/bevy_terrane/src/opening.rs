//! Makes a world and its stream off the frame.

use std::path::PathBuf;

use bevy::prelude::*;
use terrane::{Change, Files, Recipe, Stream};

use crate::view::{Observers, Sighting};
use crate::{TerrainSettings, WorldRecipe};

/// A change to a terrain that takes a new stream.
#[derive(Debug)]
pub(crate) enum Request {
    Name(PathBuf),
    Recipe(Box<WorldRecipe>),
    World(terrane::World),
    /// The same world, with other settings.
    Restream,
}

pub(crate) struct Job {
    pub request: Request,
    pub settings: TerrainSettings,
    /// The world on screen.
    pub present: Option<terrane::World>,
    /// If it is to replace a view, the observers to load the whole of its own for.
    pub load_for: Option<Vec<Sighting>>,
}

pub(crate) struct Opened {
    pub stream: Stream,
    pub observers: Observers,
    /// What the stream has already said.
    pub changes: Vec<Change>,
    pub kinship: Kinship,
}

/// How a new stream's world is related to the one on screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinship {
    Same,
    /// It has taken over the edits.
    Successor,
    Stranger,
}

impl Job {
    pub fn run(self) -> Result<Opened, String> {
        let mut open = self.settings.open;
        let (world, kinship) = match (self.request, self.present) {
            (Request::Name(name), _) => (terrane::World::open_with(name, &open), Kinship::Stranger),
            (Request::World(world), _) => (Ok(world), Kinship::Stranger),
            (Request::Restream, present) => {
                (Ok(present.ok_or("the terrain has no world to stream")?), Kinship::Same)
            }
            (Request::Recipe(asset), None) => {
                let WorldRecipe { recipe, files } = *asset;
                open.files = files.or(open.files);
                (terrane::World::from_recipe_with(recipe, &open), Kinship::Stranger)
            }
            (Request::Recipe(asset), Some(present)) => {
                let WorldRecipe { mut recipe, files } = *asset;
                open.files = files.or_else(|| held_files(&mut recipe, &present)).or(open.files);
                open.previous = Some(present.clone());
                let world = terrane::World::from_recipe_with(recipe, &open);
                let world = world.map_err(|error| error.to_string())?;
                world.take_over_from(&present).map_err(cannot_carry)?;
                (Ok(world), Kinship::Successor)
            }
        };
        let world = world.map_err(|error| error.to_string())?;
        let mut stream =
            Stream::new(&world, self.settings.stream).map_err(|error| error.to_string())?;
        let (mut observers, mut changes) = (Observers::default(), Vec::new());
        if let Some(sightings) = self.load_for {
            observers.follow(&mut stream, &sightings, 0.0);
            changes.extend(stream.load());
        }
        Ok(Opened { stream, observers, changes, kinship })
    }
}

pub(crate) fn cannot_carry(error: terrane::Error) -> String {
    format!("the recipe is unchanged, since the edits cannot move to its ground: {error}")
}

/// The files of `world`, if they are all that `recipe` names. Those of a save are on no disk.
fn held_files(recipe: &mut Recipe, world: &terrane::World) -> Option<Files> {
    let is_held = |path: &mut PathBuf| world.sources().iter().any(|source| source.path() == path);
    // All of them, since it names no world file or `.prj`.
    let files = world.sources().iter().map(|own| Some((own.path().into(), own.bytes().ok()?)));
    recipe.paths_mut().all(is_held).then(|| files.collect())?
}
