//! Reads one walker's tiles for one query or search.

use std::sync::Arc;

use glam::I64Vec2;
use rustc_hash::FxHashMap;

use super::TileCache;
use super::error::TileError;
use crate::mesh::{Layout, Tile, TileRect};
use crate::settings::Walker;

/// The tiles that a search sees while it is spread over frames.
#[derive(Default)]
pub(crate) struct Pinned {
    /// The changes that its tiles must include. It waits for no later one, so it always ends.
    pub min_changes: u64,
    /// As first read, since regions are numbered anew in each build.
    tiles: FxHashMap<I64Vec2, Arc<Tile>>,
    pub bytes: usize,
    /// Past this many bytes, an answer may mix builds of a tile, and is then planned again.
    cap: usize,
}

impl Pinned {
    pub fn new(cap: usize) -> Self {
        Self { cap, ..Self::default() }
    }
}

/// One walker's tiles, and a record of which were read.
pub(crate) struct TileReader<'a> {
    pub tiles: &'a mut TileCache,
    pub walker: u8,
    pub read: TileRect,
    /// Whether a tile that it gave has changed since it was built.
    pub has_read_stale: bool,
    pinned: Option<&'a mut Pinned>,
}

impl<'a> TileReader<'a> {
    /// Under a budget, a stale tile is used until it is built again.
    pub fn new(tiles: &'a mut TileCache, walker: u8) -> Self {
        Self { tiles, walker, read: TileRect::EMPTY, has_read_stale: false, pinned: None }
    }

    /// For a search that has `read` these tiles so far.
    pub fn resume(
        tiles: &'a mut TileCache,
        walker: u8,
        read: TileRect,
        pinned: &'a mut Pinned,
    ) -> Self {
        Self { read, pinned: Some(pinned), ..Self::new(tiles, walker) }
    }

    pub fn settings(&self) -> Walker {
        self.tiles.traveller(self.walker).walker
    }

    pub fn layout(&self) -> Layout {
        self.tiles.layout
    }

    pub fn get(&mut self, at: I64Vec2) -> Result<Arc<Tile>, TileError> {
        self.read.include(at);
        if let Some(tile) = self.pinned.as_ref().and_then(|pinned| pinned.tiles.get(&at)) {
            return Ok(Arc::clone(tile));
        }
        let min_changes = self.pinned.as_ref().map(|pinned| pinned.min_changes);
        let built = self.tiles.get(self.walker, at, min_changes)?;
        self.has_read_stale |= built.is_stale();
        if let Some(pinned) = &mut self.pinned
            && self.tiles.budget.is_limited()
            && pinned.bytes < pinned.cap
        {
            pinned.bytes += built.tile.bytes();
            pinned.tiles.insert(at, Arc::clone(&built.tile));
        }
        Ok(built.tile)
    }

    /// Lets workers start on tiles that are about to be read one by one.
    pub fn prefetch(&mut self, tiles: impl Iterator<Item = I64Vec2>) {
        for at in tiles {
            if self.pinned.as_ref().is_none_or(|pinned| !pinned.tiles.contains_key(&at)) {
                self.tiles.prefetch(self.walker, at, 0.0);
            }
        }
    }
}
