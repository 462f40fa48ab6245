//! The props that a game has removed and added, as one small value for each plot.

use serde::{Deserialize, Serialize};
use terrane_base::{Error, Result};

use super::{Plot, PropId};

/// A prop for `Edit::AddProp`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewProp {
    /// The name of one of the world's kinds.
    pub kind: String,
    /// Where it stands, as `[x, z]`.
    pub at: [f64; 2],
    /// From 0.01 to 20.
    #[serde(default = "full_size")]
    pub scale: f32,
    /// A quaternion, as `[x, y, z, w]`. It is normalised for you.
    #[serde(default = "upright")]
    pub rotation: [f32; 4],
    /// Below its kind's `variants`.
    #[serde(default)]
    pub variant: u32,
}

impl NewProp {
    /// Upright and of scale 1.
    pub fn new(kind: &str, at: [f64; 2]) -> Self {
        Self { kind: kind.into(), at, scale: full_size(), rotation: upright(), variant: 0 }
    }
}

fn full_size() -> f32 {
    1.0
}

fn upright() -> [f32; 4] {
    [0.0, 0.0, 0.0, 1.0]
}

/// A prop that the game placed. Its foot follows the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Added {
    pub id: PropId,
    pub point: [f64; 2],
    pub scale: f32,
    pub rotation: [f32; 4],
    pub variant: u32,
}

/// A kind's place in a set of kinds. A few may share one.
pub fn kind_bit(tag: u32) -> u128 {
    1 << (tag % 128)
}

/// How one plot differs from what the recipe puts there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlotChanges {
    /// The recipe's props that are gone, sorted.
    pub removed: Vec<PropId>,
    /// Sorted by serial number.
    pub added: Vec<Added>,
    /// It falls only when an addition is undone, so no id is used twice otherwise.
    pub next_serial: u32,
}

impl PlotChanges {
    pub fn is_removed(&self, id: PropId) -> bool {
        self.removed.binary_search(&id).is_ok()
    }

    /// The added prop with this id.
    pub fn find(&self, id: PropId) -> Option<&Added> {
        let at = self.added.binary_search_by_key(&id.serial(), |added| added.id.serial()).ok()?;
        Some(&self.added[at]).filter(|added| added.id == id)
    }

    /// The id of the next prop to be added, if it is of the kind with this tag.
    pub fn next_id(&self, plot: Plot, kind: u32) -> Result<PropId> {
        if self.next_serial >= PropId::FIRST_CHOSEN {
            return Err(Error::limit("2^29 props have been added within 64 m; that is the limit"));
        }
        Ok(PropId::added(plot, kind, self.next_serial))
    }

    /// Does as much of `edit` as is not already so. Returns what would undo just that, and the place
    /// and kind of each prop that came or went.
    pub fn apply(&mut self, edit: &PlotEdit) -> (PlotEdit, Vec<([f64; 2], u32)>) {
        let serial = |added: &Added| added.id.serial();
        let (own, recipes): (Vec<_>, Vec<_>) = edit.remove.iter().partition(|id| id.is_added());
        let own = own.into_iter().filter_map(|id| self.find(id).copied()).collect();
        let deleted = take_sorted(&mut self.added, own, serial);
        let inserted = insert_sorted(&mut self.added, edit.add.clone(), serial);
        let hidden = insert_sorted(&mut self.removed, recipes, |id| *id);
        let shown = take_sorted(&mut self.removed, edit.restore.clone(), |id| *id);

        let before = self.next_serial;
        if let Some([from, to]) = edit.serial {
            // Numbers are given back only if nothing else has had to do with them since.
            let is_undisturbed =
                before == from && deleted.len() + hidden.len() == edit.remove.len();
            self.next_serial = if is_undisturbed { to } else { to.max(before) };
        }
        let counted = &self.added[..self.added.partition_point(|own| !own.id.is_chosen())];
        self.next_serial = self.next_serial.max(counted.last().map_or(0, |last| serial(last) + 1));

        let own = deleted.iter().chain(&inserted).map(|added| (added.point, added.id.kind));
        let props = own.chain(hidden.iter().chain(&shown).map(|id| (id.near(), id.kind))).collect();
        let undo = PlotEdit {
            remove: inserted.iter().map(|added| added.id).chain(shown).collect(),
            restore: hidden,
            add: deleted,
            serial: (self.next_serial != before).then_some([self.next_serial, before]),
        };
        (undo, props)
    }

    pub fn hash(&self, plot: Plot) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&(plot, self)).unwrap_or_default())
    }

    /// Whether edits could have led to it. What comes from a file or the network is checked so.
    pub fn is_sound(&self, plot: Plot) -> bool {
        let stands = |added: &Added| {
            let length: f32 = added.rotation.iter().map(|part| part * part).sum();
            let placed = added.point.iter().all(|c| c.abs() <= terrane_base::grid::MAX_COORDINATE)
                && Plot::containing(added.point) == plot;
            let named = added.id.plot == plot
                && added.id.is_added()
                && (added.id.serial() < self.next_serial || added.id.is_chosen());
            placed && named && (0.01..=20.0).contains(&added.scale) && (length - 1.0).abs() < 1e-3
        };
        self.removed.is_sorted_by(|a, b| a < b)
            && self.removed.iter().all(|id| id.plot == plot && !id.is_added())
            && self.added.is_sorted_by(|a, b| a.id.serial() < b.id.serial())
            && self.added.iter().all(stands)
    }
}

/// Props to add to one plot and to take from it. It leaves the plot's other props alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlotEdit {
    /// The recipe's props, and added ones.
    pub remove: Vec<PropId>,
    /// The recipe's props.
    pub restore: Vec<PropId>,
    pub add: Vec<Added>,
    /// The plot's next serial number, before and after.
    pub serial: Option<[u32; 2]>,
}

impl PlotEdit {
    /// What turns `old` into `new`.
    pub fn between(old: &PlotChanges, new: &PlotChanges) -> Self {
        let only_in = |one: &PlotChanges, other: &PlotChanges| -> (Vec<PropId>, Vec<Added>) {
            let removed = one.removed.iter().filter(|id| !other.is_removed(**id));
            let added = one.added.iter().filter(|added| other.find(added.id) != Some(added));
            (removed.copied().collect(), added.copied().collect())
        };
        let ((restore, deleted), (mut remove, add)) = (only_in(old, new), only_in(new, old));
        remove.extend(deleted.iter().map(|added| added.id));
        Self { remove, restore, add, serial: Some([old.next_serial, new.next_serial]) }
    }

    /// Renumbers the added props that it names, from the serial number of `id` on, which another
    /// prop has taken.
    pub fn make_way_for(&mut self, id: PropId) {
        let named = self.remove.iter_mut().chain(self.add.iter_mut().map(|added| &mut added.id));
        for own in
            named.filter(|own| own.is_added() && !own.is_chosen() && own.serial() >= id.serial())
        {
            own.local = own.local.saturating_add(1);
        }
    }

    pub fn bytes(&self) -> usize {
        let ids = self.remove.capacity() + self.restore.capacity();
        size_of::<Self>() + ids * size_of::<PropId>() + self.add.capacity() * size_of::<Added>()
    }
}

/// Puts those of `items` that `sorted` lacks in their places, and returns them. Only what follows
/// the first of them is touched.
fn insert_sorted<T: Copy, K: Ord>(
    sorted: &mut Vec<T>,
    mut items: Vec<T>,
    key: impl Fn(&T) -> K + Copy,
) -> Vec<T> {
    items.retain(|item| sorted.binary_search_by_key(&key(item), key).is_err());
    if let Some(least) = items.iter().map(key).min() {
        let start = sorted.partition_point(|item| key(item) < least);
        sorted.extend(&items);
        sorted[start..].sort_by_key(key);
    }
    items
}

/// Takes those of `items` that `sorted` has out of it, and returns them.
fn take_sorted<T, K: Ord>(
    sorted: &mut Vec<T>,
    mut items: Vec<T>,
    key: impl Fn(&T) -> K + Copy,
) -> Vec<T> {
    items.sort_by_key(key);
    let (Some(first), Some(last)) = (items.first(), items.last()) else { return items };
    let span = sorted.partition_point(|item| key(item) < key(first))
        ..sorted.partition_point(|item| key(item) <= key(last));
    sorted.extract_if(span, |item| items.binary_search_by_key(&key(item), key).is_ok()).collect()
}
