//! What ties a world to its save: the file, the game's own data, and the order of writes.

use std::path::PathBuf;

use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::jobs::lock;

use super::World;

impl World {
    /// Stores the game's own bytes, to be saved in the same transaction as the edits. `None`
    /// removes the key. A key may have 1024 bytes, and a value 256 MiB.
    pub fn set_data(&self, key: &str, value: Option<&[u8]>) -> Result<()> {
        self.0.save.set_data(key, value)
    }

    /// The game's bytes under `key`.
    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        self.0.save.data(key)
    }

    /// The keys that have data, sorted.
    pub fn data_keys(&self) -> Vec<String> {
        self.0.save.data_keys()
    }

    /// Whether there are edits or data that no finished save holds.
    pub fn has_unsaved_changes(&self) -> bool {
        self.0.edits.has_unsaved() || self.0.save.has_pending()
    }

    /// The save that it was opened from, or last saved as.
    pub fn save_path(&self) -> Option<PathBuf> {
        self.0.save.path()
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

    pub(crate) fn slot(&self) -> &terrane_base::store::SaveSlot {
        &self.0.save
    }
}
