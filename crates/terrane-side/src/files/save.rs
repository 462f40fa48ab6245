//! Side-view terrain in a `.terrane` file: one record for the state, and one for each tile, each
//! fragment and each of the game's own keys.

use std::path::Path;
use std::sync::Arc;

use terrane_base::jobs::lock;
use terrane_base::store::file::{SaveFile, is_same_file};
use terrane_base::store::{DATA_SHELF, Record, Saving, Store, Turn};
use terrane_base::{Error, ErrorKind, Result};

use crate::keeping::{Address, Bodies, File, Staged};
use crate::{Change, Cursor, FragmentId, Terrain, TileId};

const KIND: &str = "side";
const STATE: &str = "state";
const TILES: &str = "tile";
const FRAGMENTS: &str = "fragment";

fn tile_address(tile: TileId) -> Address {
    (TILES, [tile.row, tile.column].map(u32::to_be_bytes).concat())
}

fn fragment_address(id: FragmentId) -> Address {
    (FRAGMENTS, id.0.to_be_bytes().into())
}

impl Terrain {
    /// Writes what has changed to the terrain's save, in one transaction.
    ///
    /// If it fails, the file is as it was, and the next save makes up for it.
    pub fn save(&self) -> Result<()> {
        Job::new(self).run(None)
    }

    /// Writes a whole save, which the terrain belongs to from then on. A side-view save that is
    /// already at `path` is replaced, and any other file there is refused.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<()> {
        Job::new(self).run(Some((path.as_ref(), self)))
    }

    /// [`Terrain::save`] off the frame. It copies what has changed; edits may go on meanwhile.
    pub fn start_save(&self) -> Result<Saving> {
        let job = Job::new(self);
        Saving::start(move || job.run(None))
    }

    /// [`Terrain::save_as`] off the frame. It copies the whole terrain first.
    pub fn start_save_as(&self, path: impl AsRef<Path>) -> Result<Saving> {
        let (job, path, copy) = (Job::new(self), path.as_ref().to_owned(), self.clone());
        Saving::start(move || job.run(Some((&path, &copy))))
    }
}

struct Job {
    file: Arc<File>,
    /// Since the save before was asked for.
    changes: Bodies,
    turn: Turn,
}

impl Job {
    fn new(terrain: &Terrain) -> Self {
        let mut staged = lock(&terrain.keeping.staged);
        let changes = stage(terrain, &mut staged);
        Self { file: Arc::clone(&terrain.keeping.file), changes, turn: staged.turns.take() }
    }

    /// `whole` is where to write all of the terrain.
    fn run(mut self, whole: Option<(&Path, &Terrain)>) -> Result<()> {
        let file = Arc::clone(&self.file);
        self.hand_in();
        let (mut unwritten, own) = (lock(&file.unwritten), lock(&file.attachment).clone());
        let is_own = |path| own.as_ref().is_some_and(|own| is_same_file(&own.path, path));
        match (whole.filter(|&(path, _)| !is_own(path)), &own) {
            (Some((path, terrain)), _) => {
                let attachment = create(path, terrain)?.attach();
                *lock(&file.attachment) = Some(attachment);
            }
            (None, Some(own)) => {
                let record = |((shelf, key), body): (&Address, &Option<Vec<u8>>)| {
                    Ok(Record::new(shelf, key.clone(), body.clone()))
                };
                own.store.write(&mut unwritten.iter().map(record))?;
            }
            (None, None) => {
                return Err(Error::argument("the terrain has no save yet; call `save_as` first"));
            }
        }
        unwritten.clear();
        Ok(())
    }

    /// Waits for its turn, and adds its changes to those that the file lacks.
    fn hand_in(&mut self) {
        self.turn.wait();
        lock(&self.file.unwritten).append(&mut self.changes);
    }
}

/// A job whose thread could not start leaves its changes to the next.
impl Drop for Job {
    fn drop(&mut self) {
        self.hand_in();
    }
}

/// The records that differ from `staged`, which then matches the terrain. The first time there are
/// none, since no file can lack them yet.
fn stage(terrain: &Terrain, staged: &mut Staged) -> Bodies {
    let (mut bodies, data) = (Bodies::new(), &terrain.keeping.data);
    let before = std::mem::replace(&mut staged.data, data.clone());
    let Some(cursor) = &mut staged.cursor else {
        terrain.changes(staged.cursor.insert(Cursor::default()));
        let fragments = terrain.fragments().map(|fragment| fragment_address(fragment.id()));
        staged.held = terrain.tiles().map(tile_address).chain(fragments).collect();
        return bodies;
    };
    for change in terrain.changes(cursor) {
        let (address, body) = match change {
            Change::Reset => {
                bodies.extend(std::mem::take(&mut staged.held).into_iter().map(|at| (at, None)));
                continue;
            }
            Change::Tile { tile, pixels: true, .. } => {
                (tile_address(tile), terrain.tile_record(tile))
            }
            Change::AddFragment { fragment }
            | Change::ReshapeFragment { fragment }
            | Change::RemoveFragment { fragment } => (
                fragment_address(fragment),
                terrain.fragment(fragment).map_or(Vec::new(), |piece| piece.record()),
            ),
            Change::Tile { .. } | Change::MoveFragment { .. } => continue,
        };
        if body.is_empty() {
            staged.held.remove(&address)
        } else {
            staged.held.insert(address.clone())
        };
        bodies.insert(address, Some(body).filter(|body| !body.is_empty()));
    }
    bodies.insert((STATE, Vec::new()), Some(terrain.state_record()));
    let is_kept = |key| before.get(key).zip(data.get(key)).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
    for key in before.keys().chain(data.keys()).filter(|&key| !is_kept(key)) {
        bodies.insert((DATA_SHELF, key.clone().into()), data.get(key).map(|value| value.to_vec()));
    }
    bodies
}

fn create(path: &Path, terrain: &Terrain) -> Result<SaveFile> {
    if path.exists() {
        SaveFile::open(path, |_, kind| check_kind(kind, path))?;
    }
    let record = |(shelf, key): Address, body| Ok(Record::new(shelf, key, Some(body)));
    let tiles = terrain.tiles().map(|tile| record(tile_address(tile), terrain.tile_record(tile)));
    let fragments =
        terrain.fragments().map(|piece| record(fragment_address(piece.id()), piece.record()));
    let state = record((STATE, Vec::new()), terrain.state_record());
    let data = terrain.keeping.data.iter();
    let data = data.map(|(key, value)| record((DATA_SHELF, key.clone().into()), value.to_vec()));
    SaveFile::create(path, KIND, &mut tiles.chain(fragments).chain([state]).chain(data))
}

pub(super) fn open(path: &Path) -> Result<Terrain> {
    let (file, terrain) = SaveFile::open(path, |file, kind| {
        check_kind(kind, path)?;
        let read = |(shelf, key): &Address| {
            file.read(shelf, key)?.ok_or_else(|| file.damaged("a record is missing"))
        };
        let fragments = file.list(FRAGMENTS)?.into_iter().map(|(key, _)| (FRAGMENTS, key));
        let mut fragments: Bodies =
            fragments.map(|at| Ok((at.clone(), Some(read(&at)?)))).collect::<Result<_>>()?;
        let record_of =
            |id| Ok(fragments.remove(&fragment_address(id)).flatten().unwrap_or_default());
        let in_file = |error: Error| error.in_file(path);
        let mut terrain =
            Terrain::from_records(&read(&(STATE, Vec::new()))?, record_of).map_err(in_file)?;
        for (key, _) in file.list(TILES)? {
            let (&[row, column], []) = key.as_chunks() else {
                return Err(file.damaged("a tile has no place"));
            };
            let tile = TileId { column: u32::from_be_bytes(column), row: u32::from_be_bytes(row) };
            terrain.load_tile(tile, &read(&(TILES, key))?).map_err(in_file)?;
        }
        terrain.keeping.data = file.read_data()?;
        Ok(terrain)
    })?;
    stage(&terrain, &mut lock(&terrain.keeping.staged));
    *lock(&terrain.keeping.file.attachment) = Some(file.attach());
    Ok(terrain)
}

/// Whether the file is a sound save of a side view.
pub(super) fn is_side_view(path: &Path) -> bool {
    SaveFile::open(path, |_, kind| check_kind(kind, path)).is_ok()
}

fn check_kind(kind: &str, path: &Path) -> Result<()> {
    if kind == KIND {
        return Ok(());
    }
    let problem =
        "this save holds a 3D world, not a side view, and was left untouched; name another file";
    Err(Error::new(ErrorKind::Format, problem).in_file(path))
}
