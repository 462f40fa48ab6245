//! Undo and redo, under a cap in bytes.

use std::collections::VecDeque;

use super::{Changed, Delta, Layer, Tile};
use crate::error::Result;

#[derive(Clone)]
pub(crate) struct History {
    /// Oldest first.
    undo: VecDeque<Delta>,
    /// The next to redo is last.
    redo: VecDeque<Delta>,
    pub bytes: usize,
    cap: usize,
}

fn bytes(delta: &Delta) -> usize {
    let tiles = delta.tiles.iter().map(|(_, tile)| 32 + tile.as_ref().map_or(0, |_| Tile::BYTES));
    let plots = delta
        .plots
        .iter()
        .map(|(_, changes)| 32 + changes.as_ref().map_or(0, |changes| changes.bytes()));
    size_of::<Delta>() + tiles.chain(plots).sum::<usize>()
}

impl History {
    pub fn new(cap: usize) -> Self {
        Self { undo: VecDeque::new(), redo: VecDeque::new(), bytes: 0, cap }
    }

    /// Remembers how to undo a new edit, and forgets what could be redone.
    pub fn push(&mut self, inverse: Delta) {
        self.bytes -= self.redo.drain(..).map(|delta| bytes(&delta)).sum::<usize>();
        self.bytes += bytes(&inverse);
        self.undo.push_back(inverse);
        self.trim();
    }

    /// Undoes or redoes one edit, and says where; `None` if there is none.
    pub fn step(&mut self, layer: &Layer, forwards: bool) -> Result<Option<Vec<Changed>>> {
        let (from, to) = if forwards {
            (&mut self.redo, &mut self.undo)
        } else {
            (&mut self.undo, &mut self.redo)
        };
        let Some(delta) = from.back() else { return Ok(None) };
        let (inverse, changes) = layer.commit(delta, None)?;
        self.bytes = self.bytes - bytes(delta) + bytes(&inverse);
        from.pop_back();
        to.push_back(inverse);
        self.trim();
        Ok(Some(changes))
    }

    /// The steps furthest from the present go first.
    fn trim(&mut self) {
        while self.bytes > self.cap
            && let Some(furthest) = self.undo.pop_front().or_else(|| self.redo.pop_front())
        {
            self.bytes -= bytes(&furthest);
        }
    }
}
