//! What ties a world to its save: the file, the game's own data, and the order of writes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use super::World;
use crate::error::{Error, Result};
use crate::jobs::lock;
use crate::store::Store;

const MAX_KEY_BYTES: usize = 1024;
const MAX_VALUE_BYTES: usize = 256 << 20;

/// The save that a world was opened from, or last saved as.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub path: PathBuf,
    pub store: Arc<Mutex<dyn Store>>,
}

#[derive(Default)]
pub(crate) struct Keeping {
    pub attachment: Option<Attachment>,
    pub data: BTreeMap<String, Arc<[u8]>>,
    /// The keys whose data differs from the save's.
    pub unsaved: BTreeSet<String>,
    pub is_writing: bool,
    /// Hangs up when the save that was started last has ended.
    pub last_save: Option<Receiver<()>>,
}

impl World {
    /// Stores the game's own bytes, to be saved in the same transaction as the edits. `None`
    /// removes the key. A key may have 1024 bytes, and a value 256 MiB.
    pub fn set_data(&self, key: &str, value: Option<&[u8]>) -> Result<()> {
        if key.len() > MAX_KEY_BYTES || value.is_some_and(|value| value.len() > MAX_VALUE_BYTES) {
            return Err(Error::limit(
                "the data is past the limit of 1024 bytes for a key and 256 MiB for a value; split it",
            ));
        }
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

    pub(crate) fn keeping(&self) -> std::sync::MutexGuard<'_, Keeping> {
        lock(&self.0.keeping)
    }

    pub(crate) fn attachment(&self) -> Option<Attachment> {
        self.keeping().attachment.clone()
    }
}
