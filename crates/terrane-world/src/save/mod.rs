//! A world to and from a `.terrane` file. `docs/reference/saves.md` describes the records.

mod inputs;

use std::cell::Cell;
use std::path::Path;

use terrane_base::Result;
use terrane_base::jobs::lock;
use terrane_base::store::file::{SaveFile, SaveKind};
use terrane_base::store::{Attachment, CACHE_SHELF, Contents, DATA_SHELF, Record, Repair, SaveJob};
use terrane_gen::field::Simulated;
use terrane_recipe::{Files, Recipe};

use crate::save::inputs::Inputs;
use crate::sparse::{self, Captured, is_loss};
use crate::world::World;

/// Its one record says that some props have numbers that the game chose.
const NUMBERED_SHELF: &str = "numbered";

const KIND: SaveKind = SaveKind {
    name: "world",
    noun: "3D world",
    advice: "open it with `carve` or `terrane::side`, or name another file",
    shelves: || {
        let own = [(DATA_SHELF, 1), (CACHE_SHELF, 1), (NUMBERED_SHELF, 2)];
        own.into_iter().chain(Inputs::SHELVES).chain(sparse::shelves()).collect()
    },
};

/// The world as it was when a save was asked for.
pub(crate) struct WorldContents {
    world: World,
    edits: Captured,
    /// Set when a record turns out to be gone from the save that it was paged out to.
    met_loss: Cell<bool>,
}

impl Contents for WorldContents {
    const KIND: SaveKind = KIND;

    fn records(&self, whole: bool) -> impl Iterator<Item = Result<Record>> {
        let inputs = whole.then(|| Inputs::records(&self.world));
        let edits = self
            .edits
            .save_records(whole)
            .inspect(move |record| self.met_loss.set(whole && record.as_ref().is_err_and(is_loss)));
        let has_chosen = self.world.prop_index().plots().records().index.has_chosen;
        let marker = has_chosen.then(|| Ok(Record::new(NUMBERED_SHELF, [], Some(Vec::new()))));
        inputs.into_iter().flatten().chain(marker).chain(edits)
    }

    fn written(&self, save: &Attachment, previous: Option<&Attachment>) {
        self.world.edits().mark_saved(self.edits.revision, &save.store);
        self.world
            .sampler()
            .explored
            .write(&*save.store, previous.map(|previous| &*previous.store));
    }

    fn repair(&self) -> Result<Repair> {
        if !self.met_loss.take() {
            return Ok(Repair::None);
        }
        let (adopt, _no_edits) = (self.save_has_own_recipe(), lock(self.world.history()));
        match self.world.edits().salvage(adopt) {
            Ok(true) => Ok(Repair::Retake),
            Err(error) if !is_loss(&error) => Err(error),
            _ => Ok(Repair::TryAgain),
        }
    }

    fn retake(&mut self, whole: bool) {
        self.edits = self.world.edits().capture_for_save(whole);
    }
}

impl WorldContents {
    /// A save to `path`, or with `None` to the world's own file.
    pub fn job(world: &World, path: Option<&Path>) -> SaveJob<Self> {
        SaveJob::new(world.slot(), path, |_| {
            let edits = world.edits().capture_for_save(path.is_some());
            Self { world: world.clone(), edits, met_loss: Cell::new(false) }
        })
    }

    /// Whether the edits that the world's save now holds were made to the same ground.
    fn save_has_own_recipe(&self) -> bool {
        let save = self.world.slot().attachment();
        let text = save.and_then(|own| own.store.read(inputs::RECIPE_SHELF, &[]).ok()?);
        text.is_some_and(|text| Recipe::from_bytes(&text).as_ref() == Ok(self.world.recipe()))
    }
}

/// Opens a save. `make` turns its recipe, files and simulated erosion into a world with no edits.
pub(crate) fn open(
    path: &Path,
    make: impl FnOnce(Recipe, Files, Option<Simulated>) -> Result<World>,
) -> Result<World> {
    let (file, (world, data)) = SaveFile::open(path, KIND, |file| {
        let Inputs { recipe, files, simulated } = Inputs::read(file, path)?;
        let world = make(recipe, files, simulated).map_err(|error| error.in_file(path))?;
        world.edits().restore(file)?;
        world.sampler().explored.restore(file.list(CACHE_SHELF).unwrap_or_default());
        Ok((world, file.read_data()?))
    })?;
    let attachment = file.attach();
    world.edits().mark_saved(0, &attachment.store);
    world.slot().attach(attachment, data);
    Ok(world)
}
