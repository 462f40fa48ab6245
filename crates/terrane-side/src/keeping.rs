//! What ties a terrain to its save: the file, the game's own data, and what the file still lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use terrane_base::Result;
use terrane_base::jobs::lock;
use terrane_base::store::{Attachment, Turns, check_data};

use crate::{Cursor, Terrain};

/// A shelf and a key.
pub(crate) type Address = (&'static str, Vec<u8>);
/// `None` deletes.
pub(crate) type Bodies = BTreeMap<Address, Option<Vec<u8>>>;
pub(crate) type Data = BTreeMap<String, Arc<[u8]>>;

#[derive(Default)]
pub(crate) struct Keeping {
    pub data: Data,
    pub staged: Mutex<Staged>,
    pub file: Arc<File>,
}

/// The terrain as it was when a save was last asked for.
#[derive(Default)]
pub(crate) struct Staged {
    /// `None` until one has been.
    pub cursor: Option<Cursor>,
    /// Its tiles and fragments.
    pub held: BTreeSet<Address>,
    pub data: Data,
    pub turns: Turns,
}

/// Shared with the threads that write.
#[derive(Default)]
pub(crate) struct File {
    pub attachment: Mutex<Option<Attachment>>,
    /// Left by saves that failed.
    pub unwritten: Mutex<Bodies>,
}

/// A copy has the data, and no save.
impl Clone for Keeping {
    fn clone(&self) -> Self {
        Self { data: self.data.clone(), ..Self::default() }
    }
}

impl Terrain {
    /// Stores the game's own bytes, to be saved in the same transaction as the ground. `None`
    /// removes the key. A key may have 1024 bytes, and a value 256 MiB.
    pub fn set_data(&mut self, key: &str, value: Option<&[u8]>) -> Result<()> {
        check_data(key, value)?;
        match value {
            Some(value) => self.keeping.data.insert(key.into(), value.into()),
            None => self.keeping.data.remove(key),
        };
        Ok(())
    }

    /// The game's bytes under `key`.
    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        self.keeping.data.get(key).map(|value| value.to_vec())
    }

    /// The keys that have data, sorted.
    pub fn data_keys(&self) -> Vec<String> {
        self.keeping.data.keys().cloned().collect()
    }

    /// The save that it was opened from, or last saved as.
    pub fn save_path(&self) -> Option<PathBuf> {
        lock(&self.keeping.file.attachment).as_ref().map(|attachment| attachment.path.clone())
    }
}
