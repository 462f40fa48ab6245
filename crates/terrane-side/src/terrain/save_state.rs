//! What ties a terrain to its save.

use std::collections::BTreeSet;
use std::sync::Mutex;

use terrane_base::store::{Address, SaveSlot};

use super::changes::Cursor;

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
