//! What ties a terrain to its save.

use std::collections::BTreeSet;
use std::sync::Mutex;

use terrane_base::store::{Address, SaveSlot};

use crate::Cursor;

#[derive(Default)]
pub(crate) struct SaveState {
    pub slot: SaveSlot,
    pub queued: Mutex<Queued>,
}

/// The terrain as it was when a save was last asked for.
#[derive(Default)]
pub(crate) struct Queued {
    /// `None` until one has been.
    pub cursor: Option<Cursor>,
    /// The records of its tiles and fragments.
    pub held: BTreeSet<Address>,
}

/// A copy has the game's data, and no save.
impl Clone for SaveState {
    fn clone(&self) -> Self {
        let copy = Self::default();
        copy.slot.copy_data_from(&self.slot);
        copy
    }
}

impl crate::Terrain {
    /// Stores the game's own bytes, to be saved in the same transaction as the ground. `None`
    /// removes the key. A key may have 1024 bytes, and a value 256 MiB.
    pub fn set_data(&mut self, key: &str, value: Option<&[u8]>) -> terrane_base::Result<()> {
        self.save.slot.set_data(key, value)
    }

    /// The game's bytes under `key`.
    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        self.save.slot.data(key)
    }

    /// The keys that have data, sorted.
    pub fn data_keys(&self) -> Vec<String> {
        self.save.slot.data_keys()
    }

    /// The save that it was opened from, or last saved as.
    pub fn save_path(&self) -> Option<std::path::PathBuf> {
        self.save.slot.path()
    }
}
