//! A world to and from a `.terrane` file. `docs/reference/saves.md` describes the records.

mod origins;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use terrane_base::store::file::{SaveFile, is_same_file};
use terrane_base::store::{CACHE_SHELF, DATA_SHELF, Record, Saving, Store, Turn};
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::field::Simulated;
use terrane_gen::props::{Plot, PlotChanges};
use terrane_recipe::{Files, Recipe};

use crate::edit::{Backlog, EditKey, is_loss};
use crate::save::origins::Origins;
use crate::world::{Keeping, World};

const KIND: &str = "world";
const PLOT_SHELF: &str = "plot";
/// How often `save_as` starts again because another program keeps overwriting the old save.
const MOST_SALVAGES: usize = 8;

/// One of the game's keys, as it was when a save was asked for.
struct Datum {
    key: String,
    value: Option<Arc<[u8]>>,
    unsaved: bool,
}

/// The world as it was when a save was asked for.
struct Contents {
    backlog: Backlog,
    data: Vec<Datum>,
    /// `Keeping::retakes` at that time.
    retakes: u64,
}

struct Job {
    world: World,
    path: Option<PathBuf>,
    contents: Contents,
    turn: Turn,
    /// Set when a tile turns out to be gone from the save that it was paged out to.
    met_loss: Cell<bool>,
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
    ///
    /// It succeeds even if another program has overwritten ground that was paged out to the old
    /// save. [`World::lost_areas`] then says where.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<()> {
        Job::new(self, Some(path.as_ref())).run()
    }

    /// [`World::save`] off the frame. It holds the world as it is now; edits may go on meanwhile.
    pub fn start_save(&self) -> Result<Saving> {
        Job::new(self, None).start()
    }

    /// [`World::save_as`] off the frame. If it finds that ground was lost, it holds the world as it
    /// is by then.
    pub fn start_save_as(&self, path: impl AsRef<Path>) -> Result<Saving> {
        Job::new(self, Some(path.as_ref())).start()
    }
}

impl Contents {
    /// With `whole`, all that a new save needs.
    fn new(world: &World, keeping: &Keeping, whole: bool) -> Self {
        let unchanged = keeping.data.keys().filter(|key| whole && !keeping.unsaved.contains(*key));
        let data = keeping.unsaved.iter().chain(unchanged).map(|key| Datum {
            key: key.clone(),
            value: keeping.data.get(key).cloned(),
            unsaved: keeping.unsaved.contains(key),
        });
        Self {
            backlog: world.edits().backlog(whole),
            data: data.collect(),
            retakes: keeping.retakes,
        }
    }
}

impl Job {
    fn new(world: &World, path: Option<&Path>) -> Self {
        let mut keeping = world.keeping();
        Self {
            world: world.clone(),
            path: path.map(Into::into),
            contents: Contents::new(world, &keeping, path.is_some()),
            turn: keeping.turns.take(),
            met_loss: Cell::new(false),
        }
    }

    fn start(self) -> Result<Saving> {
        Saving::start(move || self.run())
    }

    fn run(mut self) -> Result<()> {
        self.turn.wait();
        // A save must not be older than the one before it.
        if self.world.keeping().retakes != self.contents.retakes {
            self.retake();
        }
        self.world.keeping().is_writing = true;
        let written = self.write_salvaging();
        self.world.keeping().is_writing = false;
        written
    }

    fn write_salvaging(&mut self) -> Result<()> {
        for _ in 0..MOST_SALVAGES {
            let written = self.write();
            if !self.met_loss.take() {
                return written;
            }
            match self.world.salvage(self.save_has_own_recipe()) {
                Ok(true) => self.retake(),
                Err(error) if !is_loss(&error) => return Err(error),
                _ => {}
            }
        }
        self.write()
    }

    fn retake(&mut self) {
        let mut keeping = self.world.keeping();
        keeping.retakes += 1;
        self.contents = Contents::new(&self.world, &keeping, self.path.is_some());
    }

    /// Whether the edits that the world's save now holds were made to the same ground.
    fn save_has_own_recipe(&self) -> bool {
        let text = self.world.attachment().and_then(|own| own.store.read("recipe", &[]).ok()?);
        text.is_some_and(|text| Recipe::from_bytes(&text).as_ref() == Ok(self.world.recipe()))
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
                    (file.attach(), attached.as_ref().map(|attached| &*attached.store))
                }
                (None, Some(attached)) => {
                    attached.store.write(&mut self.changes(false))?;
                    (attached.clone(), None)
                }
                (None, None) => {
                    return Err(Error::argument("the world has no save yet; call `save_as` first"));
                }
            };
        world
            .edits()
            .mark_saved(self.contents.backlog.snapshot.revision, Arc::clone(&attachment.store));
        world.explored().write(&*attachment.store, previous);
        let mut keeping = world.keeping();
        keeping.attachment = Some(attachment);
        for Datum { key, value, .. } in &self.contents.data {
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
        let (edits, Backlog { snapshot, tiles, plots }) =
            (self.world.edits(), &self.contents.backlog);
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
        let data = self.contents.data.iter().filter(move |datum| whole || datum.unsaved);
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
