//! What ties a world to its save: the file, the game's own data, and the order of writes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::jobs::lock;
use terrane_base::store::{Attachment, Turns, check_data};

use super::World;

#[derive(Default)]
pub(crate) struct Keeping {
    pub attachment: Option<Attachment>,
    pub data: BTreeMap<String, Arc<[u8]>>,
    /// The keys whose data differs from the save's.
    pub unsaved: BTreeSet<String>,
    pub is_writing: bool,
    pub turns: Turns,
    /// How many saves have had to take the world anew, later than they were asked for.
    pub retakes: u64,
}

impl World {
    /// Stores the game's own bytes, to be saved in the same transaction as the edits. `None`
    /// removes the key. A key may have 1024 bytes, and a value 256 MiB.
    pub fn set_data(&self, key: &str, value: Option<&[u8]>) -> Result<()> {
        check_data(key, value)?;
        let mut keeping = self.keeping();
        let before = match value {
            Some(value) => keeping.data.insert(key.into(), value.into()),
            None => keeping.data.remove(key),
        };
        if before.as_deref() != value {
            keeping.unsaved.insert(key.into());
        }
        Ok(())
    }

    /// The game's bytes under `key`.
    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        self.keeping().data.get(key).map(|value| value.to_vec())
    }

    /// The keys that have data, sorted.
    pub fn data_keys(&self) -> Vec<String> {
        self.keeping().data.keys().cloned().collect()
    }

    /// Whether there are edits or data that no finished save holds.
    pub fn has_unsaved_changes(&self) -> bool {
        self.0.edits.has_unsaved() || !self.keeping().unsaved.is_empty()
    }

    /// The save that it was opened from, or last saved as.
    pub fn save_path(&self) -> Option<PathBuf> {
        self.attachment().map(|attachment| attachment.path)
    }

    /// Where `save_as` has had to give up this world's edits of the ground since it was opened.
    ///
    /// That happens only to ground that was paged out to a save, which another program then
    /// overwrote there. It now has that program's edits, or none if they were of another recipe.
    /// Props, data and unsaved edits are never lost.
    pub fn lost_areas(&self) -> Vec<Area> {
        self.0.edits.lost_areas()
    }

    /// See `Layer::salvage`.
    pub(crate) fn salvage(&self, adopt: bool) -> Result<bool> {
        let _no_edits = lock(&self.0.history);
        self.0.edits.salvage(adopt)
    }

    pub(crate) fn keeping(&self) -> std::sync::MutexGuard<'_, Keeping> {
        lock(&self.0.keeping)
    }

    pub(crate) fn attachment(&self) -> Option<Attachment> {
        self.keeping().attachment.clone()
    }
}
