//! One step of undo or redo, in memory or in a temporary file.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use terrane_base::store::{Record, Store, pack, unpack};
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::props::{Plot, PlotEdit, PropId};

use super::{Delta, EditKey, SpillFactory, Tile};

const SHELF: &str = "undo";

/// Shared by all worlds, since a history that is taken over shares its store.
static NEXT_KEY: AtomicU64 = AtomicU64::new(0);

/// A `Delta` with its tiles packed.
type Encoded<'a> = (Vec<(EditKey, Option<Vec<u8>>)>, Cow<'a, [(Plot, PlotEdit)]>);

/// Where large steps go. The store is made when it is first needed.
#[derive(Clone)]
pub(super) struct Spill {
    store: Option<Arc<dyn Store>>,
    make: SpillFactory,
}

/// A `Delta` in a store. Dropping it deletes the record.
struct Spilled {
    store: Arc<dyn Store>,
    key: [u8; 8],
}

#[derive(Clone)]
enum Part {
    Held(Delta),
    /// With the ids that it must make way for when it is read back, in order.
    Spilled(Arc<Spilled>, Vec<PropId>),
}

/// What takes the world from one state to the next, in parts that share no tile or plot.
#[derive(Clone, Default)]
pub(crate) struct Step {
    parts: Vec<Part>,
    /// The size of the parts since the last `spill`, and that of those before it.
    held: usize,
    spilled: usize,
}

impl From<Delta> for Step {
    fn from(delta: Delta) -> Self {
        let mut step = Self::default();
        step.push(delta);
        step
    }
}

impl Step {
    pub(super) fn push(&mut self, delta: Delta) {
        if delta.tiles.is_empty() && delta.plots.is_empty() {
            return;
        }
        let tiles =
            delta.tiles.iter().map(|(_, tile)| 32 + tile.as_ref().map_or(0, |_| Tile::BYTES));
        let plots = delta.plots.iter().map(|(_, edit)| size_of::<Plot>() + edit.bytes());
        self.held += tiles.chain(plots).sum::<usize>();
        self.parts.reserve_exact(1);
        self.parts.push(Part::Held(delta));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(super) fn held_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.parts[..]) + self.held
    }

    /// Before compression.
    pub(super) fn spilled_bytes(&self) -> usize {
        self.spilled
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Result<Cow<'_, Delta>>> {
        self.parts.iter().map(|part| match part {
            Part::Held(delta) => Ok(Cow::Borrowed(delta)),
            Part::Spilled(spilled, taken) => {
                let mut delta = spilled.read()?;
                taken.iter().for_each(|&id| make_way(&mut delta, id));
                Ok(Cow::Owned(delta))
            }
        })
    }

    /// A part that cannot be written stays in memory, and counts as spilled: none is dropped.
    pub(super) fn spill(&mut self, spill: &mut Spill) {
        self.spilled += std::mem::take(&mut self.held);
        for part in &mut self.parts {
            if let Part::Held(delta) = part
                && let Ok(spilled) = spill.write(delta)
            {
                *part = Part::Spilled(Arc::new(spilled), Vec::new());
            }
        }
    }

    /// See `PlotEdit::make_way_for`.
    pub(super) fn make_way_for(&mut self, id: PropId) {
        for part in &mut self.parts {
            match part {
                Part::Held(delta) => make_way(delta, id),
                Part::Spilled(_, taken) => taken.push(id),
            }
        }
    }
}

fn make_way(delta: &mut Delta, id: PropId) {
    let edits = delta.plots.iter_mut().filter(|(plot, _)| *plot == id.plot);
    edits.for_each(|(_, edit)| edit.make_way_for(id));
}

impl Spill {
    pub fn new(make: SpillFactory) -> Self {
        Self { store: None, make }
    }

    fn write(&mut self, delta: &Delta) -> Result<Spilled> {
        let store = self.store.take().map_or_else(|| (self.make)().map(Arc::from), Ok)?;
        let store = Arc::clone(self.store.insert(store));
        let packed = |tile: &Arc<Tile>| pack(&tile.encode());
        let tiles = delta.tiles.iter().map(|(key, tile)| (*key, tile.as_ref().map(packed)));
        let encoded: Encoded = (tiles.collect(), Cow::Borrowed(&delta.plots));
        let body = postcard::to_stdvec(&encoded).map_err(|_| unreadable())?;
        let key = NEXT_KEY.fetch_add(1, Relaxed).to_be_bytes();
        store.write(&mut [Ok(Record::new(SHELF, key, Some(body)))].into_iter())?;
        Ok(Spilled { store, key })
    }
}

impl Spilled {
    fn read(&self) -> Result<Delta> {
        let body = self.store.read(SHELF, &self.key)?.ok_or_else(unreadable)?;
        let (tiles, plots): Encoded = postcard::from_bytes(&body).map_err(|_| unreadable())?;
        let tile = |packed: Vec<u8>| {
            unpack(&packed)
                .and_then(|bytes| Tile::decode(&bytes))
                .map(Arc::new)
                .ok_or_else(unreadable)
        };
        let tiles = tiles.into_iter().map(|(key, packed)| Ok((key, packed.map(tile).transpose()?)));
        Ok(Delta { tiles: tiles.collect::<Result<_>>()?, plots: plots.into_owned() })
    }
}

impl Drop for Spilled {
    fn drop(&mut self) {
        let _ = self.store.write(&mut [Ok(Record::new(SHELF, self.key, None))].into_iter());
    }
}

fn unreadable() -> Error {
    Error::new(ErrorKind::Io, "the temporary file of the undo history cannot be read back")
}
