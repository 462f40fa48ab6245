//! Side-view terrain in a `.terrane` file: one record for the state, and one for each tile, each
//! fragment and each of the game's own keys.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::path::Path;

use terrane_base::jobs::lock;
use terrane_base::store::file::{SaveFile, SaveKind};
use terrane_base::store::{
    Address, Contents, DATA_SHELF, Listed, Record, SaveJob, Saving, SlotState, Store,
};
use terrane_base::{Error, Result};

use crate::terrain::Terrain;
use crate::terrain::changes::{Change, Cursor, TileId};
use crate::terrain::save_state::Queued;
use crate::types::FragmentId;

const KIND: SaveKind = SaveKind {
    name: "side",
    noun: "side view",
    advice: "name another file",
    shelves: || vec![(STATE, 1), (TILES, 1), (FRAGMENTS, 1), (DATA_SHELF, 1)],
};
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
        job(self, None, None::<Self>).run()
    }

    /// Writes a whole save, which the terrain belongs to from then on. A side-view save that is
    /// already at `path` is replaced, and any other file there is refused.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<()> {
        job(self, Some(path.as_ref()), Some(self)).run()
    }

    /// The bytes of a whole save. The terrain still has what it had to save.
    #[doc(hidden)]
    pub fn save_bytes(&self) -> Result<Vec<u8>> {
        SaveFile::bytes_of(
            KIND,
            &mut Whole(Some(self)).records(true).chain(self.save.slot.records()),
        )
    }

    /// [`Terrain::save`] off the frame. It copies what has changed; edits may go on meanwhile.
    pub fn start_save(&self) -> Result<Saving> {
        job(self, None, None::<Self>).start()
    }

    /// [`Terrain::save_as`] off the frame. It copies the whole terrain first.
    pub fn start_save_as(&self, path: impl AsRef<Path>) -> Result<Saving> {
        job(self, Some(path.as_ref()), Some(self.clone())).start()
    }
}

/// The terrain, for a whole save. Any other needs only the records that are queued in the slot.
struct Whole<T>(Option<T>);

impl<T: Borrow<Terrain>> Contents for Whole<T> {
    const KIND: SaveKind = KIND;

    fn records(&self, whole: bool) -> impl Iterator<Item = Result<Record>> {
        let terrain = self.0.iter().filter(move |_| whole).map(Borrow::borrow);
        let records = terrain.flat_map(|terrain: &Terrain| {
            let tiles = terrain.tiles().map(|tile| (tile_address(tile), terrain.tile_record(tile)));
            let fragments = terrain
                .fragments()
                .map(|piece| (fragment_address(piece.id()), piece.ground.encode(None)));
            tiles.chain(fragments).chain([((STATE, Vec::new()), terrain.state_record())])
        });
        records.map(|((shelf, key), body)| Ok(Record::new(shelf, key, Some(body))))
    }
}

fn job<T: Borrow<Terrain>>(
    terrain: &Terrain,
    path: Option<&Path>,
    whole: Option<T>,
) -> SaveJob<Whole<T>> {
    SaveJob::new(&terrain.save.slot, path, |slot| {
        queue_changes(terrain, &mut lock(&terrain.save.queued), slot);
        Whole(whole)
    })
}

/// Takes the terrain as it is for what its save holds.
fn begin_tracking(terrain: &Terrain, queued: &mut Queued) {
    terrain.changes(queued.cursor.insert(Cursor::default()));
    let fragments = terrain.fragments().map(|fragment| fragment_address(fragment.id()));
    queued.held = terrain.tiles().map(tile_address).chain(fragments).collect();
}

/// Queues the records that have changed since the last call. The first time there are none, since
/// no file can lack them yet.
fn queue_changes(terrain: &Terrain, queued: &mut Queued, slot: &mut SlotState) {
    let Some(cursor) = &mut queued.cursor else { return begin_tracking(terrain, queued) };
    for change in terrain.changes(cursor) {
        let (address, body) = match change {
            Change::Reset => {
                std::mem::take(&mut queued.held).into_iter().for_each(|at| slot.queue(at, None));
                continue;
            }
            Change::Tile { tile, pixels: true, .. } => {
                (tile_address(tile), terrain.tile_record(tile))
            }
            Change::AddFragment { fragment }
            | Change::ReshapeFragment { fragment }
            | Change::RemoveFragment { fragment } => (
                fragment_address(fragment),
                terrain.fragment(fragment).map_or(Vec::new(), |piece| piece.ground.encode(None)),
            ),
            Change::Tile { .. } | Change::MoveFragment { .. } => continue,
        };
        if body.is_empty() {
            queued.held.remove(&address);
        } else {
            queued.held.insert(address.clone());
        }
        slot.queue(address, (!body.is_empty()).then(|| body.into()));
    }
    slot.queue((STATE, Vec::new()), Some(terrain.state_record().into()));
}

pub(super) fn open(path: &Path, held: Option<&[u8]>) -> Result<Terrain> {
    let (opened, (terrain, data)) = SaveFile::open_either((path, held), KIND, |file| {
        let read = |(shelf, key): &Address| {
            file.read(shelf, key)?.ok_or_else(|| file.damaged("a record is missing"))
        };
        let fragments = file.list(FRAGMENTS)?.into_iter().map(|(key, _)| (FRAGMENTS, key));
        let mut fragments: BTreeMap<_, _> =
            fragments.map(|at| Ok((at.clone(), read(&at)?))).collect::<Result<_>>()?;
        let record_of = |id| Ok(fragments.remove(&fragment_address(id)).unwrap_or_default());
        let in_file = |error: Error| error.in_file(path);
        let mut terrain =
            Terrain::from_records(&read(&(STATE, Vec::new()))?, record_of).map_err(in_file)?;
        for (key, _) in file.list(TILES)? {
            let (&[row, column], []) = key.as_chunks() else {
                return Err(file.damaged("a tile's key is malformed"));
            };
            let tile = TileId { column: u32::from_be_bytes(column), row: u32::from_be_bytes(row) };
            terrain.load_tile(tile, &read(&(TILES, key))?).map_err(in_file)?;
        }
        Ok((terrain, file.read_data()?))
    })?;
    begin_tracking(&terrain, &mut lock(&terrain.save.queued));
    terrain.save.slot.attach(opened.attachment, data);
    Ok(terrain)
}

/// Whether the file is an intact save of a side view.
pub(super) fn is_side_view(path: &Path, held: Option<&[u8]>) -> bool {
    SaveFile::open_either((path, held), KIND, |_| Ok(())).is_ok()
}
