//! Going on when another program has overwritten tiles that were paged out to the save.
//!
//! A coarse tile is made again from the level below. One of the finest level is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use terrane_base::grid::Area;
use terrane_base::jobs::lock;
use terrane_base::{Error, ErrorKind, Result};

use super::pyramid::{self, TOP_LEVEL};
use super::{Changed, EditKey, Layer, Tile};

/// Whether a failed read means that the tile is gone from the save, not that the system is at fault.
pub(crate) fn is_loss(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Conflict | ErrorKind::Format)
}

impl Layer {
    /// Replaces every lost tile, all at once, and says whether there were any. With `adopt` it takes
    /// what the save now has there, and otherwise leaves the ground unedited. The caller keeps edits
    /// out meanwhile, and takes anew any snapshot that must be consistent.
    pub fn salvage(&self, adopt: bool) -> Result<bool> {
        let state = lock(&self.state);
        let Some(save) = state.pager.saved.clone() else { return Ok(false) };
        let finest: Vec<_> =
            state.pager.index.keys().copied().filter(|key| key.level == 0).collect();
        drop(state);
        let mut tiles = BTreeMap::new();
        for key in finest {
            match self.tile_once(key, None) {
                Err(error) if is_loss(&error) => {
                    let theirs = adopt.then(|| save.read(EditKey::SHELF, &key.to_bytes()).ok()?);
                    let tile = theirs.flatten().and_then(|bytes| Tile::decode(&bytes));
                    tiles.insert(key, tile.filter(|tile| !tile.is_blank()).map(Arc::new));
                }
                read => drop(read?),
            }
        }
        let lost: Vec<EditKey> = tiles.keys().copied().collect();
        let mut changed = lost.clone();
        for level in 1..=TOP_LEVEL {
            let above = |key: &EditKey| EditKey::covering(&pyramid::above(&key.rect()), level);
            for key in std::mem::take(&mut changed).iter().flat_map(above).collect::<BTreeSet<_>>()
            {
                let tile = pyramid::rebuild(key, |finer| {
                    tiles.get(&finer).cloned().map_or_else(|| self.tile(finer, None), Ok)
                })?;
                let summary = tile.as_ref().map(|tile| tile.summary(key));
                if lock(&self.state).pager.index.get(&key) != summary.as_ref() {
                    tiles.insert(key, tile);
                    changed.push(key);
                }
            }
        }
        let Some(top_level) = tiles.keys().last().map(|key| key.level) else { return Ok(false) };

        let mut state = lock(&self.state);
        for key in &lost {
            state.journal.record(Changed {
                rect: key.rect(),
                top_level: Some(top_level),
                kinds: 0,
            });
        }
        for (key, tile) in tiles {
            state.set_tile(key, tile.map(|tile| (Arc::clone(&tile), tile.summary(key))));
        }
        state.lost.extend(lost);
        state.expire_snapshots();
        self.publish(&state);
        Ok(true)
    }

    /// The tiles that `salvage` has replaced, row by row. Neighbours in a row are joined.
    pub fn lost_areas(&self) -> Vec<Area> {
        let lost: Vec<EditKey> = lock(&self.state).lost.iter().copied().collect();
        let rows = lost.chunk_by(|a, b| (a.z, a.x + 1) == (b.z, b.x));
        let areas = |row: &[EditKey]| {
            row.iter().map(|key| key.area(self.spacing)).reduce(|a, b| a.joined(&b))
        };
        rows.filter_map(areas).collect()
    }
}
