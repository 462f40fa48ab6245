//! Filters painted materials up the levels, until a change is too small to show.

use std::collections::BTreeMap;
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::Rect;

use super::super::ground::{
    EditKey, EditTile, SAMPLES, SIDE, TOP_LEVEL, above, joined_neighbours, rows,
};
use super::{Cover, CoverTile};
use crate::sparse::{Changed, Fetch, Held, Planned, Replace, Subject};

/// The diffs of all levels that follow from those of the finest, and where the ground changes.
pub(super) fn plan(
    diffs: &[(EditKey, Replace<Cover>)],
    fetch: Fetch<Cover>,
    changes: &mut Vec<Changed>,
) -> Result<Vec<Planned<Cover>>> {
    let (mut planned, mut dirty) = (BTreeMap::<EditKey, Planned<Cover>>::new(), Vec::new());
    for (key, diff) in diffs {
        let record = fetch(*key)?;
        if let Some(rect) = difference(*key, &record, &diff.0) {
            dirty.push(rect);
            planned.insert(*key, Planned { key: *key, record, diff: diff.clone() });
        }
    }
    let (places, mut top_level) = (joined_neighbours(dirty.iter()), 0);
    for level in 1..=TOP_LEVEL {
        let mut due = BTreeMap::<EditKey, Rect>::new();
        for rect in dirty.drain(..).map(|rect| above(&rect)) {
            for key in EditKey::covering(&rect, level) {
                let part = rect.shared(&key.rect()).unwrap_or(rect);
                due.entry(key).and_modify(|all| *all = all.joined(&part)).or_insert(part);
            }
        }
        for (key, rect) in due {
            let record = fetch(key)?;
            let newest =
                |key| planned.get(&key).map_or_else(|| fetch(key), |own| Ok(own.diff.0.clone()));
            let new = halve(key, &rect, record.as_deref().cloned().unwrap_or_default(), &newest)?;
            if let Some(rect) = difference(key, &record, &new) {
                dirty.push(rect);
                planned.insert(key, Planned { key, record, diff: Replace(new) });
            }
        }
        if dirty.is_empty() {
            break;
        }
        top_level = level;
    }
    let changed =
        |rect| Changed { top_level: Some(top_level), ..Changed::of(Subject::Ground, rect) };
    changes.extend(places.into_iter().map(changed));
    Ok(planned.into_values().collect())
}

/// Writes `rect` of a coarse tile from the tiles of the level below.
pub(super) fn halve(
    key: EditKey,
    rect: &Rect,
    mut tile: CoverTile,
    fetch: Fetch<Cover>,
) -> Result<Held<Cover>> {
    let fine = Rect { min: rect.min.map(|c| 2 * c - 1), max: rect.max.map(|c| 2 * c + 1) };
    let [pitch, count] = fine.cells().map(|cells| cells as usize + 1);
    let index = |[x, z]: [i64; 2]| (z - fine.min[1]) as usize * pitch + (x - fine.min[0]) as usize;
    let blank = || vec![0_u8; pitch * count];
    let mut planes = BTreeMap::from_iter(tile.0.iter().map(|own| (own.0, blank())));
    for source in EditKey::covering(&fine, key.level - 1) {
        for (tag, from) in fetch(source)?.iter().flat_map(|own| &own.0) {
            let to = planes.entry(*tag).or_insert_with(blank);
            for (start, length) in rows(&fine, source) {
                to[index(start)..][..length]
                    .copy_from_slice(&from[EditTile::index(start)..][..length]);
            }
        }
    }
    for (tag, from) in planes {
        let across =
            |at: usize| u32::from(from[at - 1]) + 2 * u32::from(from[at]) + u32::from(from[at + 1]);
        let to = tile.plane_mut(tag);
        for (start, length) in rows(rect, key) {
            let middles = (index(start.map(|c| 2 * c))..).step_by(2);
            for (weight, at) in to[EditTile::index(start)..][..length].iter_mut().zip(middles) {
                // Rounding down keeps each sample's total within 255.
                *weight = ((across(at - pitch) + 2 * across(at) + across(at + pitch)) / 16) as u8;
            }
        }
    }
    Ok(tile.trimmed().map(Arc::new))
}

/// A rectangle around the samples that differ.
fn difference(key: EditKey, old: &Held<Cover>, new: &Held<Cover>) -> Option<Rect> {
    fn plane(tile: &Held<Cover>, tag: u32) -> &[u8; SAMPLES] {
        let found = tile.iter().flat_map(|own| &own.0).find(|own| own.0 == tag);
        found.map_or(&[0; SAMPLES], |own| &own.1)
    }
    let ([west, north], mut all) = (key.rect().min, None::<Rect>);
    for &(tag, _) in [old, new].into_iter().flatten().flat_map(|own| &own.0) {
        let [old, new] = [old, new].map(|tile| plane(tile, tag).as_chunks::<{ SIDE as usize }>().0);
        for (z, (old, new)) in (north..).zip(old.iter().zip(new)).filter(|(_, (a, b))| a != b) {
            let mut columns = (0..SIDE).filter(|&at| old[at as usize] != new[at as usize]);
            let first = columns.next().unwrap_or(0);
            let last = columns.next_back().unwrap_or(first);
            let row = Rect { min: [west + first, z], max: [west + last, z] };
            all = Some(all.map_or(row, |all| all.joined(&row)));
        }
    }
    all
}
