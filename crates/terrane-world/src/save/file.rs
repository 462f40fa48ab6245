//! A world's `.terrane` file.

use std::cell::Cell;
use std::path::Path;

use terrane_base::Result;
use terrane_base::jobs::lock;
use terrane_base::store::file::{SaveFile, SaveKind};
use terrane_base::store::{Attachment, Contents, Record, RecordStream, Repair, SaveJob};
use terrane_recipe::Recipe;

use super::inputs::{self, Inputs};
use crate::sparse::{Captured, is_loss};
use crate::world::World;

const KIND: SaveKind = SaveKind {
    name: "world",
    noun: "3D world",
    advice: "open it as a side view, as `terrane carve` does, or name another file",
    shelves: super::shelves,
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
        super::records(&self.world, &self.edits, whole)
            .inspect(move |record| self.met_loss.set(whole && record.as_ref().is_err_and(is_loss)))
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

/// Opens a save, from `held` if its bytes are in memory. `make` turns its inputs into a world with no edits.
pub(crate) fn open(
    (path, held): (&Path, Option<&[u8]>),
    make: impl FnOnce(Inputs) -> Result<World>,
) -> Result<World> {
    let (opened, loaded) =
        SaveFile::open_either((path, held), KIND, |file| super::load(file, path, make))?;
    Ok(loaded.attach(&opened.store, opened.attachment))
}

pub(super) fn bytes_of(records: RecordStream) -> Result<Vec<u8>> {
    SaveFile::bytes_of(KIND, records)
}
