//! A world to and from a `.terrane` file. `docs/reference/saves.md` describes the records.

mod origins;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use terrane_base::store::file::{SaveFile, SaveKind};
use terrane_base::store::{
    Attachment, CACHE_SHELF, Contents, DATA_SHELF, Record, Repair, SaveJob, Saving, Store,
};
use terrane_base::{ErrorKind, Result};
use terrane_gen::field::Simulated;
use terrane_gen::props::{Plot, PlotChanges};
use terrane_recipe::{Files, Recipe};

use crate::edit::{Backlog, EditKey, is_loss};
use crate::save::origins::Origins;
use crate::world::World;

const KIND: SaveKind = SaveKind {
    name: "world",
    noun: "3D world",
    advice: "open it with `carve` or `terrane::side`, or name another file",
    shelves: || {
        let own = [(DATA_SHELF, 1), (CACHE_SHELF, 1), (EditKey::SHELF, 1), (PLOT_SHELF, 1)];
        own.into_iter().chain(Origins::SHELVES).collect()
    },
};
const PLOT_SHELF: &str = "plot";

/// The world as it was when a save was asked for.
pub(crate) struct Snapshot {
    world: World,
    backlog: Backlog,
    /// Set when a record turns out to be gone from the save that it was paged out to.
    met_loss: Cell<bool>,
}

impl World {
    /// Writes what has changed to the world's save, in one transaction.
    ///
    /// If it fails, the file is as it was and the world still holds every edit.
    pub fn save(&self) -> Result<()> {
        Snapshot::job(self, None).run()
    }

    /// Writes a whole save, which the world belongs to from then on. A 3D save that is already
    /// at `path` is replaced, and any other file there is refused.
    ///
    /// It succeeds even if another program has overwritten ground that was paged out to the old
    /// save. [`World::lost_areas`] then says where.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<()> {
        Snapshot::job(self, Some(path.as_ref())).run()
    }

    /// [`World::save`] off the frame. It holds the world as it is now; edits may go on meanwhile.
    pub fn start_save(&self) -> Result<Saving> {
        Snapshot::job(self, None).start()
    }

    /// [`World::save_as`] off the frame. If it finds that ground was lost, it holds the world as it
    /// is by then.
    pub fn start_save_as(&self, path: impl AsRef<Path>) -> Result<Saving> {
        Snapshot::job(self, Some(path.as_ref())).start()
    }
}

impl Contents for Snapshot {
    const KIND: SaveKind = KIND;

    fn records(&self, whole: bool) -> impl Iterator<Item = Result<Record>> {
        let origins = whole.then(|| Origins::records(&self.world));
        origins.into_iter().flatten().chain(self.changes(whole))
    }

    fn written(&self, save: &Attachment, previous: Option<&Attachment>) {
        self.world.edits().mark_saved(self.backlog.snapshot.revision, Arc::clone(&save.store));
        self.world.explored().write(&*save.store, previous.map(|previous| &*previous.store));
    }

    fn repair(&self) -> Result<Repair> {
        if !self.met_loss.take() {
            return Ok(Repair::None);
        }
        match self.world.salvage(self.save_has_own_recipe()) {
            Ok(true) => Ok(Repair::Retake),
            Err(error) if !is_loss(&error) => Err(error),
            _ => Ok(Repair::TryAgain),
        }
    }

    fn retake(&mut self, whole: bool) {
        self.backlog = self.world.edits().backlog(whole);
    }
}

impl Snapshot {
    /// A save to `path`, or with `None` to the world's own file.
    pub fn job(world: &World, path: Option<&Path>) -> SaveJob<Self> {
        SaveJob::new(world.slot(), path, |_| {
            let backlog = world.edits().backlog(path.is_some());
            Self { world: world.clone(), backlog, met_loss: Cell::new(false) }
        })
    }

    /// Whether the edits that the world's save now holds were made to the same ground.
    fn save_has_own_recipe(&self) -> bool {
        let save = self.world.slot().attachment();
        let text = save.and_then(|own| own.store.read(origins::RECIPE_SHELF, &[]).ok()?);
        text.is_some_and(|text| Recipe::from_bytes(&text).as_ref() == Ok(self.world.recipe()))
    }

    /// Edits and the game's data: all of them, or those that the world's own save lacks.
    fn changes(&self, whole: bool) -> impl Iterator<Item = Result<Record>> {
        let (edits, Backlog { snapshot, tiles, plots }) = (self.world.edits(), &self.backlog);
        let tiles = tiles.iter().filter(move |(key, _)| whole || edits.is_unsaved(*key)).map(
            move |&(key, summary)| {
                let tile = edits.tile_once(key, Some(snapshot));
                self.met_loss.set(whole && tile.as_ref().is_err_and(is_loss));
                let body = tile?.map(|tile| tile.encode());
                let summary = summary.map(|summary| encode(&summary)).unwrap_or_default();
                Ok(Record { shelf: EditKey::SHELF, key: key.to_bytes(), summary, body })
            },
        );
        let plots = plots.iter().map(|(plot, changes)| {
            Record::new(PLOT_SHELF, encode(plot), changes.as_deref().map(encode))
        });
        tiles.chain(plots.map(Ok))
    }
}

/// Writing plain values to a vector cannot fail.
pub(super) fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

/// Opens a save. `make` turns its recipe, files and simulated erosion into a world with no edits.
pub(crate) fn open(
    path: &Path,
    make: impl FnOnce(Recipe, Files, Option<Simulated>) -> Result<World>,
) -> Result<World> {
    let (file, (world, data)) = SaveFile::open(path, KIND, |file| {
        let senseless = || file.damaged("a record makes no sense");
        let body = |shelf: &'static str, key: &[u8]| file.read(shelf, key)?.ok_or_else(senseless);
        let Origins { recipe, files, simulated } = Origins::read(file, path)?;
        let world = make(recipe, files, simulated).map_err(|error| error.in_file(path))?;

        let tile = |(key, summary): (Vec<u8>, Vec<u8>)| {
            EditKey::from_bytes(&key).zip(postcard::from_bytes(&summary).ok())
        };
        let tiles = file
            .list(EditKey::SHELF)?
            .into_iter()
            .map(tile)
            .collect::<Option<_>>()
            .ok_or_else(senseless)?;
        let mut plots = Vec::new();
        for (key, _) in file.list(PLOT_SHELF)? {
            let plot = postcard::from_bytes::<Plot>(&key)
                .ok()
                .zip(postcard::from_bytes::<PlotChanges>(&body(PLOT_SHELF, &key)?).ok());
            plots.push(
                plot.filter(|(plot, changes)| changes.is_sound(*plot)).ok_or_else(senseless)?,
            );
        }
        let restored = world.edits().restore(tiles, plots, file);
        restored.map_err(
            |error| if error.kind() == ErrorKind::Conflict { senseless() } else { error },
        )?;
        world.explored().restore(file.list(CACHE_SHELF).unwrap_or_default());
        Ok((world, file.read_data()?))
    })?;
    let attachment = file.attach();
    world.edits().mark_saved(0, Arc::clone(&attachment.store));
    world.slot().attach(attachment, data);
    Ok(world)
}
