//! Edits at single samples.

use std::sync::Arc;

use terrane_base::Result;

use super::tile::SIDE;
use super::{EditKey, EditTile, GroundEdits, SampleEdit};
use crate::sparse::{Edits, Snapshots, Table};

/// Reads edits sample by sample, remembering the last four tiles: as many as a row of a chunk crosses.
pub(crate) struct Reader<'a> {
    table: &'a Table<GroundEdits>,
    snapshot: Option<&'a Snapshots>,
    recent: [Option<(EditKey, Option<Arc<EditTile>>)>; 4],
    /// The one that was read last.
    last: usize,
    /// The one that goes next.
    oldest: usize,
}

impl<'a> Reader<'a> {
    pub fn new(edits: &'a Edits, snapshot: Option<&'a Snapshots>) -> Self {
        Self { table: edits.table(), snapshot, recent: Default::default(), last: 0, oldest: 0 }
    }

    /// The exact offset at a lattice sample, with the paint and hole that `level` has there.
    #[inline]
    pub fn edit(&mut self, sample: [i64; 2], level: u8) -> Result<SampleEdit> {
        let edit = self.stored(sample, level)?;
        let exact = (sample[0] | sample[1]).trailing_zeros();
        if exact >= level.into() {
            return Ok(edit);
        }
        Ok(SampleEdit { offset: self.stored(sample, exact as u8)?.offset, ..edit })
    }

    /// The finest edits at the corners of a cell.
    pub fn corners(&mut self, [x, z]: [i64; 2]) -> Result<[SampleEdit; 4]> {
        Ok([
            self.edit([x, z], 0)?,
            self.edit([x + 1, z], 0)?,
            self.edit([x, z + 1], 0)?,
            self.edit([x + 1, z + 1], 0)?,
        ])
    }

    /// The edits of one row of a grid. Whole runs are copied where the row follows a level's own.
    pub fn row(&mut self, xs: &[i64], z: i64, level: u8, out: &mut [SampleEdit]) -> Result<()> {
        let mut column = 0;
        while column < xs.len() {
            let first = [xs[column], z];
            out[column] = self.edit(first, level)?;
            let run = (SIDE - (first[0] >> level).rem_euclid(SIDE)).min((xs.len() - column) as i64)
                as usize;
            let aligned = (first[0] | z).trailing_zeros() >= level.into();
            if !(aligned
                && xs[column..column + run].windows(2).all(|pair| pair[1] - pair[0] == 1 << level))
            {
                column += 1;
                continue;
            }
            match &self.recent[self.last] {
                Some((_, Some(tile))) => out[column..column + run]
                    .copy_from_slice(&tile.0[EditTile::index(first.map(|c| c >> level))..][..run]),
                _ => out[column..column + run].fill(SampleEdit::default()),
            }
            column += run;
        }
        Ok(())
    }

    #[inline]
    fn stored(&mut self, sample: [i64; 2], level: u8) -> Result<SampleEdit> {
        let sample = sample.map(|c| c >> level);
        let key = EditKey::containing(sample, level);
        let holds =
            |slot: &Option<(EditKey, _)>| slot.as_ref().is_some_and(|(held, _)| *held == key);
        if !holds(&self.recent[self.last]) {
            self.last = self.recent.iter().position(holds).unwrap_or(self.oldest);
            if !holds(&self.recent[self.last]) {
                self.recent[self.last] =
                    Some((key, self.table.get(key, self.snapshot.map(|own| &*own.ground))?));
                self.oldest = (self.oldest + 1) % self.recent.len();
            }
        }
        Ok(match &self.recent[self.last] {
            Some((_, Some(tile))) => tile.0[EditTile::index(sample)],
            _ => SampleEdit::default(),
        })
    }
}
