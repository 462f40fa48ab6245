//! One reader's view of one walker's tiles.

use std::sync::Arc;

use glam::I64Vec2;
use rustc_hash::FxHashMap;

use crate::layout::{Block, Layout};
use crate::tile::Tile;
use crate::tiles::{Halt, Tiles};

/// The tiles that a search sees while it is spread over frames.
#[derive(Default)]
pub(super) struct Pinned {
    /// The changes that its tiles must include. It waits for no later one, so it always ends.
    pub horizon: u64,
    /// As it first read them, since regions are numbered anew in each build.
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

/// One walker's tiles, and a note of where they were read.
pub(super) struct Supply<'a> {
    pub tiles: &'a mut Tiles,
    pub walker: u8,
    pub read: Block,
    /// Whether a tile that it gave has changed since it was built.
    pub has_given_stale: bool,
    pinned: Option<&'a mut Pinned>,
}

impl<'a> Supply<'a> {
    /// Under a budget, a tile that has changed serves until it is built again.
    pub fn new(tiles: &'a mut Tiles, walker: u8) -> Self {
        Self { tiles, walker, read: Block::EMPTY, has_given_stale: false, pinned: None }
    }

    /// For a search that has `read` these tiles so far.
    pub fn resume(tiles: &'a mut Tiles, walker: u8, read: Block, pinned: &'a mut Pinned) -> Self {
        Self { read, pinned: Some(pinned), ..Self::new(tiles, walker) }
    }

    pub fn layout(&self) -> Layout {
        self.tiles.layout
    }

    pub fn get(&mut self, at: I64Vec2) -> Result<Arc<Tile>, Halt> {
        self.read.include(at);
        if let Some(tile) = self.pinned.as_ref().and_then(|pinned| pinned.tiles.get(&at)) {
            return Ok(Arc::clone(tile));
        }
        let horizon = self.pinned.as_ref().map(|pinned| pinned.horizon);
        let built = self.tiles.get(self.walker, at, horizon)?;
        self.has_given_stale |= built.is_stale();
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
    pub fn expect(&mut self, tiles: impl Iterator<Item = I64Vec2>) {
        for at in tiles {
            if self.pinned.as_ref().is_none_or(|pinned| !pinned.tiles.contains_key(&at)) {
                self.tiles.wish(self.walker, at, 0.0);
            }
        }
    }
}
