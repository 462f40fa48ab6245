//! Side-view terrain in a `.terrane` file: one record for the state, and one for each tile, each
//! fragment and each of the game's own keys.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::save_file::SaveFile;
use crate::error::{Error, ErrorKind, Result};
use crate::side::{Change, Cursor, FragmentId, Terrain, TileId};
use crate::store::{Record, Store};

const KIND: &str = "side";
const STATE: &str = "state";
const TILES: &str = "tile";
const FRAGMENTS: &str = "fragment";
const GAME: &str = "game";
const MAX_DATA_BYTES: usize = 256 << 20;

/// A shelf and a key.
type Address = (&'static str, Vec<u8>);
/// `None` deletes.
type Bodies = BTreeMap<Address, Option<Vec<u8>>>;

fn tile_address(tile: TileId) -> Address {
    (TILES, [tile.row, tile.column].map(u32::to_be_bytes).concat())
}

fn fragment_address(id: FragmentId) -> Address {
    (FRAGMENTS, id.0.to_be_bytes().into())
}

/// An open `.terrane` file that a side-view terrain is saved to again and again.
///
/// Each write is one transaction of only what changed. A kill or a full disk leaves the last one
/// whole, and a write is refused if another program has saved to the file since.
pub struct Save {
    file: SaveFile,
    cursor: Cursor,
    /// The tiles and fragments that the file holds, or will after a commit.
    held: BTreeSet<Address>,
    staged: Bodies,
}

impl Save {
    /// Writes a new save, whole or not at all. It replaces a side-view save that is already there,
    /// and refuses any other file.
    pub fn create(path: impl AsRef<Path>, terrain: &Terrain) -> Result<Self> {
        Self::create_with(path.as_ref(), terrain, &mut std::iter::empty())
    }

    /// Like [`Save::create`], with the game's data. This becomes a handle to the new file.
    pub fn save_as(&mut self, path: impl AsRef<Path>, terrain: &Terrain) -> Result<()> {
        let path = path.as_ref();
        if path
            .canonicalize()
            .is_ok_and(|new| self.path().canonicalize().is_ok_and(|own| own == new))
        {
            return self.write(terrain).map(drop);
        }
        let mut keys: BTreeSet<_> = self.file.list(GAME)?.into_iter().map(|(key, _)| key).collect();
        keys.extend(
            self.staged.keys().filter(|(shelf, _)| *shelf == GAME).map(|(_, key)| key.clone()),
        );
        let mut data =
            keys.into_iter().map(|key| Ok(Record::new(GAME, key.clone(), self.read_data(key)?)));
        *self = Self::create_with(path, terrain, &mut data)?;
        Ok(())
    }

    fn create_with(path: &Path, terrain: &Terrain, data: crate::store::Records) -> Result<Self> {
        if path.exists() {
            SaveFile::open(path, |_, kind| check_kind(kind, path))?;
        }
        let record = |(shelf, key): Address, body| Ok(Record::new(shelf, key, Some(body)));
        let tiles =
            terrain.tiles().map(|tile| record(tile_address(tile), terrain.tile_record(tile)));
        let fragments =
            terrain.fragments().map(|piece| record(fragment_address(piece.id()), piece.record()));
        let state = record((STATE, Vec::new()), terrain.state_record());
        let file =
            SaveFile::create(path, KIND, &mut tiles.chain(fragments).chain([state]).chain(data))?;
        Ok(Self::holding(file, terrain))
    }

    /// Reads a save. It needs none of the files that the terrain was made from.
    pub fn open(path: impl AsRef<Path>) -> Result<(Terrain, Self)> {
        let path = path.as_ref();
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
                let tile =
                    TileId { column: u32::from_be_bytes(column), row: u32::from_be_bytes(row) };
                terrain.load_tile(tile, &read(&(TILES, key))?).map_err(in_file)?;
            }
            Ok(terrain)
        })?;
        let save = Self::holding(file, &terrain);
        Ok((terrain, save))
    }

    /// Whether the file is a sound save of a side view.
    pub(super) fn is_side_view(path: &Path) -> bool {
        SaveFile::open(path, |_, kind| check_kind(kind, path)).is_ok()
    }

    fn holding(file: SaveFile, terrain: &Terrain) -> Self {
        let mut cursor = Cursor::default();
        terrain.changes(&mut cursor);
        let fragments = terrain.fragments().map(|fragment| fragment_address(fragment.id()));
        let held = terrain.tiles().map(tile_address).chain(fragments).collect();
        Self { file, cursor, held, staged: Bodies::new() }
    }

    /// The file, as an absolute path.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// [`Save::stage`], then [`Save::commit`].
    pub fn write(&mut self, terrain: &Terrain) -> Result<usize> {
        self.stage(terrain);
        self.commit()
    }

    /// Copies what has changed in the terrain, without touching the disk. A game can do this in a
    /// frame, and commit on another thread.
    pub fn stage(&mut self, terrain: &Terrain) {
        for change in terrain.changes(&mut self.cursor) {
            let (address, body) = match change {
                Change::Reset => {
                    self.staged
                        .extend(std::mem::take(&mut self.held).into_iter().map(|at| (at, None)));
                    continue;
                }
                Change::Tile { tile, pixels: true, .. } => {
                    (tile_address(tile), terrain.tile_record(tile))
                }
                Change::AddFragment(id)
                | Change::ReshapeFragment(id)
                | Change::RemoveFragment(id) => (
                    fragment_address(id),
                    terrain.fragment(id).map_or(Vec::new(), |piece| piece.record()),
                ),
                Change::Tile { .. } | Change::MoveFragment(..) => continue,
            };
            if body.is_empty() {
                self.held.remove(&address)
            } else {
                self.held.insert(address.clone())
            };
            self.staged.insert(address, Some(body).filter(|body| !body.is_empty()));
        }
        self.staged.insert((STATE, Vec::new()), Some(terrain.state_record()));
    }

    /// Writes what is staged in one transaction, and returns how many records that was. After a
    /// failure it is all still staged.
    pub fn commit(&mut self) -> Result<usize> {
        let record = |((shelf, key), body): (&Address, &Option<Vec<u8>>)| {
            Ok(Record::new(shelf, key.clone(), body.clone()))
        };
        self.file.write(&mut self.staged.iter().map(record))?;
        Ok(std::mem::take(&mut self.staged).len())
    }

    /// Stages up to 256 MiB of the game's own under a key, or with `None` removes them.
    pub fn set_data(&mut self, key: &str, bytes: Option<&[u8]>) -> Result<()> {
        if key.len() + bytes.map_or(0, <[u8]>::len) > MAX_DATA_BYTES {
            return Err(Error::limit(
                "the game's data is past the limit of 256 MiB a key; split it",
            ));
        }
        self.staged.insert((GAME, key.into()), bytes.map(Into::into));
        Ok(())
    }

    /// The game's own bytes under a key, staged or written.
    pub fn data(&self, key: &str) -> Result<Option<Vec<u8>>> {
        self.read_data(key.into())
    }

    fn read_data(&self, key: Vec<u8>) -> Result<Option<Vec<u8>>> {
        let staged = self.staged.get(&(GAME, key.clone()));
        staged.map_or_else(|| self.file.read(GAME, &key), |body| Ok(body.clone()))
    }
}

impl std::fmt::Debug for Save {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Save").field("path", &self.path()).finish_non_exhaustive()
    }
}

fn check_kind(kind: &str, path: &Path) -> Result<()> {
    if kind == KIND {
        return Ok(());
    }
    let problem =
        "this save holds a 3D world, not a side view, and was left untouched; name another file";
    Err(Error::new(ErrorKind::Format, problem).in_file(path))
}
