//! A world to and from a `.terrane` file. `docs/saves.md` describes the records.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Saving;
use super::save_file::{SaveFile, is_same_file};
use super::save_origins::Origins;
use crate::edit::{Backlog, EditKey};
use crate::error::{Error, ErrorKind, Result};
use crate::field::Simulated;
use crate::jobs::lock;
use crate::props::{Plot, PlotChanges};
use crate::recipe::{Files, Recipe};
use crate::store::{CACHE_SHELF, DATA_SHELF, Record, Store, Turn};
use crate::world::World;

const KIND: &str = "world";
const PLOT_SHELF: &str = "plot";

/// One of the game's keys, as it was when a save was asked for.
struct Datum {
    key: String,
    value: Option<Arc<[u8]>>,
    unsaved: bool,
}

/// The world as it was when a save was asked for.
struct Job {
    world: World,
    path: Option<PathBuf>,
    backlog: Backlog,
    data: Vec<Datum>,
    turn: Turn,
}

impl World {
    /// Writes what has changed to the world's save, in one transaction.
    ///
    /// If it fails, the file is as it was and the world still holds every edit.
    pub fn save(&self) -> Result<()> {
        Job::new(self, None).run()
    }

    /// Writes a whole save, which the world belongs to from then on. A 3D save that is already
    /// at `path` is replaced, and any other file there is refused.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<()> {
        Job::new(self, Some(path.as_ref())).run()
    }

    /// [`World::save`] off the frame. It holds the world as it is now; edits may go on meanwhile.
    pub fn start_save(&self) -> Result<Saving> {
        Job::new(self, None).start()
    }

    /// [`World::save_as`] off the frame.
    pub fn start_save_as(&self, path: impl AsRef<Path>) -> Result<Saving> {
        Job::new(self, Some(path.as_ref())).start()
    }
}

impl Job {
    fn new(world: &World, path: Option<&Path>) -> Self {
        let mut keeping = world.keeping();
        let unchanged =
            keeping.data.keys().filter(|key| path.is_some() && !keeping.unsaved.contains(*key));
        let data = keeping.unsaved.iter().chain(unchanged).map(|key| Datum {
            key: key.clone(),
            value: keeping.data.get(key).cloned(),
            unsaved: keeping.unsaved.contains(key),
        });
        Self {
            world: world.clone(),
            path: path.map(Into::into),
            backlog: world.edits().backlog(path.is_some()),
            data: data.collect(),
            turn: keeping.turns.take(),
        }
    }

    fn start(self) -> Result<Saving> {
        Saving::start(move || self.run())
    }

    fn run(self) -> Result<()> {
        self.turn.wait();
        self.world.keeping().is_writing = true;
        let written = self.write();
        self.world.keeping().is_writing = false;
        written
    }

    fn write(&self) -> Result<()> {
        let (world, attached) = (&self.world, self.world.attachment());
        let is_own =
            |path: &&PathBuf| attached.as_ref().is_some_and(|own| is_same_file(&own.path, path));
        let (attachment, previous) =
            match (self.path.as_ref().filter(|path| !is_own(path)), &attached) {
                (Some(path), _) => {
                    let file = SaveFile::create(
                        path,
                        KIND,
                        &mut Origins::records(world).chain(self.changes(true)),
                    )?;
                    (file.attach(), attached.as_ref().map(|attached| &attached.store))
                }
                (None, Some(attached)) => {
                    lock(&attached.store).write(&mut self.changes(false))?;
                    (attached.clone(), None)
                }
                (None, None) => {
                    return Err(Error::argument("the world has no save yet; call `save_as` first"));
                }
            };
        world.edits().mark_saved(self.backlog.snapshot.revision, Arc::clone(&attachment.store));
        world.explored().write(&attachment.store, previous);
        let mut keeping = world.keeping();
        keeping.attachment = Some(attachment);
        for Datum { key, value, .. } in &self.data {
            if keeping.data.get(key) == value.as_ref() {
                keeping.unsaved.remove(key);
            } else {
                keeping.unsaved.insert(key.clone());
            }
        }
        Ok(())
    }

    /// Edits and the game's data: all of them, or those that the world's own save lacks.
    fn changes(&self, whole: bool) -> impl Iterator<Item = Result<Record>> {
        let (edits, Backlog { snapshot, tiles, plots }) = (self.world.edits(), &self.backlog);
        let tiles = tiles.iter().filter(move |(key, _)| whole || edits.is_unsaved(*key)).map(
            move |&(key, summary)| {
                let body = edits.tile(key, Some(snapshot))?.map(|tile| tile.encode());
                let summary = summary.map(|summary| encode(&summary)).unwrap_or_default();
                Ok(Record { shelf: EditKey::SHELF, key: key.to_bytes(), summary, body })
            },
        );
        let plots = plots.iter().map(|(plot, changes)| {
            Record::new(PLOT_SHELF, encode(plot), changes.as_deref().map(encode))
        });
        let data = self.data.iter().filter(move |datum| whole || datum.unsaved);
        let data = data.map(|datum| {
            Record::new(DATA_SHELF, datum.key.as_bytes(), datum.value.as_deref().map(Into::into))
        });
        tiles.chain(plots.chain(data).map(Ok))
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
    let (file, world) = SaveFile::open(path, |file, kind| {
        if kind != KIND {
            let problem = format!(
                "this save holds `{kind}` ground, not a 3D world; open it with `carve` or `terrane::side`"
            );
            return Err(Error::new(ErrorKind::Format, problem).in_file(path));
        }
        let senseless = || file.damaged("a record makes no sense");
        let body = |shelf: &str, key: &[u8]| file.read(shelf, key)?.ok_or_else(senseless);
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
        world.keeping().data = file.read_data()?;
        world.explored().restore(file.list(CACHE_SHELF).unwrap_or_default());
        Ok(world)
    })?;
    let attachment = file.attach();
    world.edits().mark_saved(0, Arc::clone(&attachment.store));
    world.keeping().attachment = Some(attachment);
    Ok(world)
}
