//! Takes back an edit that others have followed, and leaves theirs.

use std::collections::BTreeMap;
use std::sync::Arc;

use terrane_base::Result;
use terrane_gen::props::{Plot, PlotEdit};

use super::kinds::attached::{Attached, Owner};
use super::kinds::built::{Built, Key};
use super::kinds::props::PropEdits;
use super::kinds::{bricks, cover, ground, water};
use super::{Delta, Edits, Kind, Replace};
use crate::structure::Anchor;

/// For each owner whose data an edit changed: what it left, and what was there before. The owner may have
/// moved since, so its record is found afresh.
pub(crate) type Reverted = BTreeMap<Owner, [Option<Vec<u8>>; 2]>;

/// `back` would have undone `done` at the time.
pub(super) fn revert(edits: &Edits, done: &Delta, back: &Delta) -> Result<(Delta, Reverted)> {
    let mut delta = Delta::of::<PropEdits>(revert_props(edits, done, back));
    for revert in [ground::revert, bricks::revert, cover::revert, water::revert] {
        revert(edits, [done, back], &mut delta)?;
    }

    let is_undisturbed = is_undisturbed(edits, done)?;
    if is_undisturbed {
        delta.set::<Built>(back.get::<Built>().to_vec());
    }

    let mut data = Reverted::new();
    for (side, diffs) in [done, back].into_iter().enumerate() {
        for (&owner, bytes) in diffs.get::<Attached>().iter().flat_map(|(_, changes)| &changes.0) {
            // One that moved is in two records, with no bytes in one of them.
            let known = &mut data.entry(owner).or_default()[side];
            *known = known.take().or_else(|| bytes.clone());
        }
    }
    let is_changed =
        |owner: &Owner| back.get::<Attached>().iter().any(|own| own.1.0.contains_key(owner));
    let stays = |owner: &Owner| !is_undisturbed && matches!(owner.anchor(), Anchor::Structure(_));
    data.retain(|owner, _| is_changed(owner) && !stays(owner));
    Ok((delta, data))
}

/// Each record that `back` replaces, as `done` left it and as it was before. An absent one is blank.
pub(super) fn versions<K>(
    [done, back]: [&Delta; 2],
) -> impl Iterator<Item = (K::Key, [Arc<K::Value>; 2])>
where
    K: Kind<Diff = Replace<K>, Value: Default>,
{
    let left = BTreeMap::from_iter(done.get::<K>().iter().cloned());
    back.get::<K>().iter().map(move |(key, Replace(before))| {
        let after = left.get(key).and_then(|own| own.0.clone());
        (*key, [after, before.clone()].map(Option::unwrap_or_default))
    })
}

/// A plot's diff names only the props that came or went, so it leaves the rest.
fn revert_props(edits: &Edits, done: &Delta, back: &Delta) -> Vec<(Plot, PlotEdit)> {
    let mut diffs = back.get::<PropEdits>().to_vec();
    for (plot, diff) in &mut diffs {
        // Other players' histories may name an id, so none is given back.
        diff.serial = None;
        let now = edits.table::<PropEdits>().plot(*plot).unwrap_or_default();
        let placed = done.get::<PropEdits>().iter().filter(|own| own.0 == *plot);
        // A chosen number may have gone to another prop since.
        for added in placed.flat_map(|own| &own.1.add).filter(|own| now.find(own.id) != Some(own)) {
            diff.remove.retain(|&id| id != added.id);
        }
    }
    diffs
}

/// Whether the structures and markers that an edit changed are still as it left them.
fn is_undisturbed(edits: &Edits, done: &Delta) -> Result<bool> {
    let (table, diffs) = (edits.table::<Built>(), done.get::<Built>());
    for (key, left) in diffs {
        let namesakes = match *key {
            Key::Mesh(_) => continue,
            Key::Structure(number, _) => table.structure_keys(number),
            Key::Marker(id, _) | Key::Link(id, _) => {
                table.marker_keys(crate::structure::MarkerId(id))
            }
            _ => Vec::new(),
        };
        let is_named = |key: &Key| diffs.iter().any(|own| own.0 == *key);
        if table.get(*key, None)? != left.0 || !namesakes.iter().all(is_named) {
            return Ok(false);
        }
    }
    Ok(true)
}
