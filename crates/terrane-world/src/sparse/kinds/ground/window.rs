//! A rectangle of edits, copied out of tiles to be worked on.

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::Rect;

use super::{EditKey, EditTile, GroundEdits, SampleEdit};
use crate::sparse::Replace;

#[derive(Clone)]
pub(crate) struct Window {
    level: u8,
    /// Counts the samples of its level.
    pub rect: Rect,
    /// Row by row.
    pub edits: Vec<SampleEdit>,
}

impl Window {
    pub(super) fn blank(level: u8, rect: Rect) -> Self {
        let [columns, rows] = rect.cells().map(|cells| cells as usize + 1);
        Self { level, rect, edits: vec![SampleEdit::default(); columns * rows] }
    }

    pub(super) fn read(
        level: u8,
        rect: Rect,
        fetch: impl Fn(EditKey) -> Result<Option<Arc<EditTile>>>,
    ) -> Result<Self> {
        let mut window = Self::blank(level, rect);
        for key in EditKey::covering(&rect, level) {
            let Some(tile) = fetch(key)? else { continue };
            for (start, length) in rows(&rect, key) {
                let at = window.index(start);
                window.edits[at..at + length]
                    .copy_from_slice(&tile.0[EditTile::index(start)..][..length]);
            }
        }
        Ok(window)
    }

    /// A part of the tile that a diff would leave.
    pub fn of_diff(rect: Rect, (_, tile): &(EditKey, Replace<GroundEdits>)) -> Result<Self> {
        Self::read(0, rect, |_| Ok(tile.0.clone()))
    }

    pub fn index(&self, sample: [i64; 2]) -> usize {
        let Rect { min, max } = self.rect;
        ((sample[1] - min[1]) * (max[0] - min[0] + 1) + sample[0] - min[0]) as usize
    }

    /// The samples, in the order of `edits`.
    pub fn samples(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let Rect { min, max } = self.rect;
        (min[1]..=max[1]).flat_map(move |z| (min[0]..=max[0]).map(move |x| [x, z]))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = EditKey> + use<> {
        EditKey::covering(&self.rect, self.level)
    }

    /// The part that lies on the tile at `key`; `None` if that is blank.
    #[inline(never)] // It would put a whole tile in the frames of `Table::fetch`, which recurses.
    pub(super) fn to_tile(&self, key: EditKey) -> Option<Arc<EditTile>> {
        let mut tile = EditTile::default();
        self.write(key, &mut tile);
        (!tile.is_blank()).then(|| Arc::new(tile))
    }

    /// Copies the part that lies on the tile at `key` into it.
    pub(super) fn write(&self, key: EditKey, tile: &mut EditTile) {
        for (start, length) in rows(&self.rect, key) {
            tile.0[EditTile::index(start)..][..length]
                .copy_from_slice(&self.edits[self.index(start)..][..length]);
        }
    }
}

/// The first sample and the length of each row that `rect` shares with a tile that it touches.
pub(crate) fn rows(rect: &Rect, key: EditKey) -> impl Iterator<Item = ([i64; 2], usize)> + use<> {
    let shared = rect.shared(&key.rect());
    shared.into_iter().flat_map(|Rect { min, max }| {
        (min[1]..=max[1]).map(move |z| ([min[0], z], (max[0] - min[0]) as usize + 1))
    })
}
