//! Keeps the most used tiles in memory. The rest are in the save, or if they have changed since,
//! in a spill store. A tile that cannot be spilled stays in memory; none is ever dropped.

use std::sync::Arc;

use lru::LruCache;
use rustc_hash::{FxBuildHasher, FxHashMap};
use terrane_base::store::{Record, Store};
use terrane_base::{Error, ErrorKind, Result};

use super::pyramid::TOP_LEVEL;
use super::{EditKey, Summary, Tile};

pub(crate) type SpillFactory = fn() -> Result<Box<dyn Store>>;

pub(super) enum Lookup {
    Found(Option<Arc<Tile>>),
    /// To be read without holding the layer's lock, since the disk may be slow.
    InSave(Arc<dyn Store>, Summary),
}

pub(super) struct Unsaved {
    /// The layer's clock at its last change.
    pub changed_at: u64,
    spilled: bool,
}

pub(super) struct Pager {
    /// Every tile that is not blank.
    pub index: FxHashMap<EditKey, Summary>,
    /// Tiles that differ from the save's, blank ones too.
    pub unsaved: FxHashMap<EditKey, Unsaved>,
    pub saved: Option<Arc<dyn Store>>,
    pub resident: LruCache<EditKey, Arc<Tile>, FxBuildHasher>,
    /// In tiles.
    pub capacity: usize,
    spill: Option<Box<dyn Store>>,
    make_spill: SpillFactory,
}

impl EditKey {
    pub const SHELF: &str = "tile";

    pub fn to_bytes(self) -> Vec<u8> {
        [&[self.level][..], &self.z.to_be_bytes(), &self.x.to_be_bytes()].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&level, place) = bytes.split_first()?;
        let ([z, x], []) = place.as_chunks() else { return None };
        let [z, x] = [z, x].map(|part| i64::from_be_bytes(*part));
        (level <= TOP_LEVEL && [z, x].iter().all(|part| part.unsigned_abs() < 1 << 45))
            .then_some(Self { level, z, x })
    }

    /// Decodes the bytes that a store holds for this tile, if they are the expected ones.
    #[inline(never)] // It would put whole tiles in the frames of `Layer::tile`, which recurses.
    pub(super) fn expect(self, summary: Summary, bytes: Option<Vec<u8>>) -> Result<Arc<Tile>> {
        let tile =
            bytes.as_deref().and_then(Tile::decode).filter(|tile| tile.summary(self) == summary);
        tile.map(Arc::new).ok_or_else(|| {
            let problem = "edited ground cannot be read back, since another program has changed the save; save under another name, or open it again";
            Error::new(ErrorKind::Conflict, problem)
        })
    }
}

impl Pager {
    pub fn new(bytes: usize, make_spill: SpillFactory) -> Self {
        Self {
            index: FxHashMap::default(),
            unsaved: FxHashMap::default(),
            saved: None,
            resident: LruCache::unbounded_with_hasher(FxBuildHasher),
            capacity: bytes / Tile::BYTES,
            spill: None,
            make_spill,
        }
    }

    /// With `keep`, the tile counts as used, and stays in memory.
    pub fn look_up(&mut self, key: EditKey, keep: bool) -> Result<Lookup> {
        let Some(&summary) = self.index.get(&key) else { return Ok(Lookup::Found(None)) };
        if let Some(tile) = if keep { self.resident.get(&key) } else { self.resident.peek(&key) } {
            return Ok(Lookup::Found(Some(Arc::clone(tile))));
        }
        if let (false, Some(saved)) = (self.unsaved.contains_key(&key), &self.saved) {
            return Ok(Lookup::InSave(Arc::clone(saved), summary));
        }
        let tile = key.expect(summary, self.spill()?.read(EditKey::SHELF, &key.to_bytes())?)?;
        if keep {
            self.admit(key, Arc::clone(&tile));
        }
        Ok(Lookup::Found(Some(tile)))
    }

    /// Replaces a tile, and returns the summary of the one before.
    pub fn set(
        &mut self,
        key: EditKey,
        tile: Option<(Arc<Tile>, Summary)>,
        clock: u64,
    ) -> Option<Summary> {
        self.unsaved.insert(key, Unsaved { changed_at: clock, spilled: false });
        let Some((tile, summary)) = tile else {
            self.resident.pop(&key);
            return self.index.remove(&key);
        };
        self.admit(key, tile);
        self.index.insert(key, summary)
    }

    pub fn admit(&mut self, key: EditKey, tile: Arc<Tile>) {
        self.resident.put(key, tile);
        while self.resident.len() > self.capacity
            && let Some((&oldest, tile)) = self.resident.peek_lru()
        {
            if self.unsaved.get(&oldest).is_some_and(|unsaved| !unsaved.spilled) {
                let record = Record::new(EditKey::SHELF, oldest.to_bytes(), Some(tile.encode()));
                if self
                    .spill()
                    .and_then(|spill| spill.write(&mut [Ok(record)].into_iter()))
                    .is_err()
                {
                    return;
                }
                self.unsaved.entry(oldest).and_modify(|unsaved| unsaved.spilled = true);
            }
            self.resident.pop_lru();
        }
    }

    fn spill(&mut self) -> Result<&mut Box<dyn Store>> {
        let spill = self.spill.take().map_or_else(self.make_spill, Ok)?;
        Ok(self.spill.insert(spill))
    }
}
