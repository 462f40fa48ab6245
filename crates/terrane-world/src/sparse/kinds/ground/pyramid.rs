//! Carries a change up the levels, until it is too small to show.
//!
//! Offsets are exact samples of the level below. Paint is filtered, or it would speckle, and a
//! cell is a hole if most of it is.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use terrane_base::Result;
use terrane_base::grid::Rect;

use super::window::rows;
use super::{EditKey, EditTile, SampleEdit, Window};
use crate::ground::MAX_LOD;
use crate::sparse::{Changed, Subject};

/// The level above the coarsest that a stream can show.
pub(crate) const TOP_LEVEL: u8 = MAX_LOD + 1;

/// A tile before and after. A blank tile is `None`.
pub(super) type Versions = [Option<Arc<EditTile>>; 2];

/// New tiles that are not yet part of the world.
pub(super) struct Draft<F> {
    fetch: F,
    pub tiles: BTreeMap<EditKey, Versions>,
    /// The samples that have changed on the level in hand, tile by tile.
    dirty: BTreeMap<EditKey, Rect>,
}

impl<F: Fn(EditKey) -> Result<Option<Arc<EditTile>>>> Draft<F> {
    /// `fetch` reads the world as it is.
    pub fn new(fetch: F) -> Self {
        Self { fetch, tiles: BTreeMap::new(), dirty: BTreeMap::new() }
    }

    fn get(&self, key: EditKey) -> Result<Option<Arc<EditTile>>> {
        self.tiles.get(&key).map_or_else(|| (self.fetch)(key), |[_, after]| Ok(after.clone()))
    }

    pub fn set(&mut self, key: EditKey, tile: Option<Arc<EditTile>>) -> Result<()> {
        self.replace(key, [self.get(key)?, tile], &key.rect());
        Ok(())
    }

    /// The two versions may differ only `within` a rectangle.
    fn replace(&mut self, key: EditKey, [before, tile]: Versions, within: &Rect) {
        static BLANK: LazyLock<EditTile> = LazyLock::new(EditTile::default);
        let [old, new] = [&before, &tile].map(|tile| tile.as_deref().unwrap_or(&BLANK));
        let Some(changed) = difference(key, within, old, new) else { return };
        self.dirty.entry(key).and_modify(|rect| *rect = rect.joined(&changed)).or_insert(changed);
        self.tiles.entry(key).or_insert([before, None])[1] = tile.filter(|tile| !tile.is_blank());
    }

    fn write(&mut self, window: &Window) -> Result<()> {
        for key in window.keys() {
            let before = self.get(key)?;
            let mut tile = before.clone().unwrap_or_default();
            window.write(key, Arc::make_mut(&mut tile));
            self.replace(key, [before, Some(tile)], &window.rect);
        }
        Ok(())
    }

    /// Updates the coarser levels after changes to the finest, and says where those were.
    pub fn finish(&mut self) -> Result<Vec<Changed>> {
        let (places, mut top_level) = (joined_neighbours(self.dirty.values()), 0);
        for level in 0..TOP_LEVEL {
            for rect in joined_neighbours(std::mem::take(&mut self.dirty).values()) {
                let window = halve(level + 1, above(&rect), |key| self.get(key))?;
                self.write(&window)?;
            }
            if self.dirty.is_empty() {
                break;
            }
            top_level = level + 1;
        }
        self.dirty.clear();
        Ok(places
            .into_iter()
            .map(|rect| Changed {
                top_level: Some(top_level),
                ..Changed::of(Subject::Ground, rect)
            })
            .collect())
    }
}

/// The samples of the next level that depend on those of `rect`.
pub(crate) fn above(rect: &Rect) -> Rect {
    Rect { min: rect.min.map(|c| c >> 1), max: rect.max.map(|c| (c + 1) >> 1) }
}

/// The edits of `rect` on `level`, from the tiles of the level below.
fn halve(
    level: u8,
    rect: Rect,
    fetch: impl Fn(EditKey) -> Result<Option<Arc<EditTile>>>,
) -> Result<Window> {
    let fine = Rect { min: rect.min.map(|c| 2 * c - 1), max: rect.max.map(|c| 2 * c + 1) };
    let (fine, mut window) = (Window::read(level - 1, fine, fetch)?, Window::blank(level, rect));
    for (sample, edit) in window.samples().zip(&mut window.edits) {
        *edit = halved(&fine, sample);
    }
    Ok(window)
}

/// A whole coarse tile, from the tiles of the level below.
pub(super) fn rebuild(
    key: EditKey,
    fetch: impl Fn(EditKey) -> Result<Option<Arc<EditTile>>>,
) -> Result<Option<Arc<EditTile>>> {
    Ok(halve(key.level, key.rect(), fetch)?.to_tile(key))
}

/// One rectangle if they lie close together, as after one edit; otherwise each by itself.
pub(crate) fn joined_neighbours<'a>(rects: impl Iterator<Item = &'a Rect>) -> Vec<Rect> {
    let rects: Vec<Rect> = rects.copied().collect();
    let samples =
        |rect: &Rect| rect.cells().iter().map(|&cells| cells as f64 + 1.0).product::<f64>();
    let compact =
        |all: &Rect| samples(all) <= (2.0 * rects.iter().map(samples).sum::<f64>() + 64.0).min(1e7);
    rects
        .iter()
        .copied()
        .reduce(|a, b| a.joined(&b))
        .filter(compact)
        .map_or_else(|| rects.clone(), |all| vec![all])
}

fn difference(key: EditKey, within: &Rect, old: &EditTile, new: &EditTile) -> Option<Rect> {
    let each = rows(within, key).filter_map(|(start @ [x, z], length)| {
        let [old, new] = [old, new].map(|tile| &tile.0[EditTile::index(start)..][..length]);
        let differs = |&at: &usize| old[at] != new[at];
        let (first, last) = ((0..length).find(differs)?, (0..length).rfind(differs)?);
        Some(Rect { min: [x + first as i64, z], max: [x + last as i64, z] })
    });
    each.reduce(|a, b| a.joined(&b))
}

fn halved(fine: &Window, sample: [i64; 2]) -> SampleEdit {
    let (middle, pitch) = (fine.index(sample.map(|c| 2 * c)), fine.rect.cells()[0] as usize + 1);
    let mut paint = [8_u32; 4];
    for (row, down) in [(middle - pitch, 1), (middle, 2), (middle + pitch, 1)] {
        for (edit, across) in fine.edits[row - 1..=row + 1].iter().zip([1, 2, 1]) {
            paint
                .iter_mut()
                .zip(edit.paint)
                .for_each(|(sum, byte)| *sum += u32::from(byte) * down * across);
        }
    }
    let holes =
        [0, 1, pitch, pitch + 1].into_iter().filter(|step| fine.edits[middle + step].hole).count();
    SampleEdit {
        offset: fine.edits[middle].offset,
        paint: paint.map(|sum| (sum / 16) as u8),
        hole: holes > 2,
    }
}
