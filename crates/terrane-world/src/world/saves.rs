//! Saving a world, and the game's own data with it.

#[cfg(feature = "formats")]
use std::path::Path;
use std::path::PathBuf;

use terrane_base::Result;
use terrane_base::grid::Area;
#[cfg(feature = "formats")]
use terrane_base::store::Saving;

use super::World;
#[cfg(feature = "formats")]
use crate::save::file::WorldContents;

#[cfg(feature = "formats")]
impl World {
    /// Writes what has changed to the world's save, in one transaction.
    ///
    /// If it fails, the file is as it was and the world still holds every edit.
    pub fn save(&self) -> Result<()> {
        WorldContents::job(self, None).run()
    }

    /// Writes a whole save, which the world belongs to from then on. A 3D save that is already
    /// at `path` is replaced, and any other file there is refused.
    ///
    /// It succeeds even if another program has overwritten ground that was paged out to the old
    /// save. [`World::lost_areas`] then says where.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<()> {
        WorldContents::job(self, Some(path.as_ref())).run()
    }

    /// [`World::save`] off the frame. It holds the world as it is now; edits may go on meanwhile.
    pub fn start_save(&self) -> Result<Saving> {
        WorldContents::job(self, None).start()
    }

    /// [`World::save_as`] off the frame. If it finds that ground was lost, it holds the world as it
    /// is by then.
    pub fn start_save_as(&self, path: impl AsRef<Path>) -> Result<Saving> {
        WorldContents::job(self, Some(path.as_ref())).start()
    }
}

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
        self.edits().has_unsaved() || self.0.save.has_pending()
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
        self.edits().lost_areas()
    }

    /// From now on, keeps the ground that streams and colliders compute, to be written with each
    /// save. Past `cap_bytes` of compressed ground, the oldest is dropped. With 0, which is the
    /// default, nothing new is kept, and what a save already holds is still used.
    pub fn keep_explored(&self, cap_bytes: usize) {
        self.sampler().explored.set_cap(cap_bytes);
    }
}
