//! What ties a world or a side view to its save: the file, the game's own data, and the records
//! that the file lacks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use super::{Address, Attachment, DATA_SHELF, Record};
use crate::jobs::lock;
use crate::{Error, Result};

pub(super) type Data = BTreeMap<String, Arc<[u8]>>;
/// For each record, the number of its change and its body. `None` deletes the record.
pub(super) type Pending = BTreeMap<Address, (u64, Option<Arc<[u8]>>)>;

/// A handle: clones share one slot.
#[derive(Clone, Default)]
pub struct SaveSlot(pub(super) Arc<Mutex<SlotState>>);

#[derive(Default)]
#[cfg_attr(not(feature = "formats"), allow(dead_code, reason = "only saves read some of it"))]
pub struct SlotState {
    pub(super) attachment: Option<Attachment>,
    pub(super) data: Data,
    pub(super) pending: Pending,
    /// Records ever queued.
    pub(super) clock: u64,
    pub(super) is_writing: bool,
    /// Completion signal of the latest save that was asked for.
    pub(super) last_job: Option<Receiver<()>>,
    /// How many saves have taken a new snapshot after they were asked for.
    pub(super) retakes: u64,
}

impl SlotState {
    /// Has the next save write a record, or with `None` delete it.
    pub fn queue(&mut self, address: Address, body: Option<Arc<[u8]>>) {
        self.clock += 1;
        self.pending.insert(address, (self.clock, body));
    }

    fn set_data(&mut self, key: &str, value: Option<Arc<[u8]>>) {
        let before = match &value {
            Some(value) => self.data.insert(key.into(), Arc::clone(value)),
            None => self.data.remove(key),
        };
        if before != value {
            self.queue((DATA_SHELF, key.into()), value);
        }
    }
}

pub(super) fn data_records(data: Data) -> impl Iterator<Item = Result<Record>> {
    data.into_iter().map(|(key, value)| Ok(Record::new(DATA_SHELF, key, Some(value.to_vec()))))
}

impl SaveSlot {
    /// Its data, for a whole save.
    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + use<> {
        data_records(lock(&self.0).data.clone())
    }

    /// `None` removes the key.
    pub fn set_data(&self, key: &str, value: Option<&[u8]>) -> Result<()> {
        if key.len() > 1024 || value.is_some_and(|value| value.len() > 256 << 20) {
            return Err(Error::limit(
                "the data is past the limit of 1024 bytes for a key and 256 MiB for a value; split it",
            ));
        }
        let value = value.map(Arc::from);
        lock(&self.0).set_data(key, value);
        Ok(())
    }

    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        lock(&self.0).data.get(key).map(|value| value.to_vec())
    }

    /// Sorted.
    pub fn data_keys(&self) -> Vec<String> {
        lock(&self.0).data.keys().cloned().collect()
    }

    /// Takes the data of `other` in place of its own.
    pub fn copy_data_from(&self, other: &Self) {
        let data = lock(&other.0).data.clone();
        let mut state = lock(&self.0);
        let keys: Vec<String> = state.data.keys().chain(data.keys()).cloned().collect();
        keys.iter().for_each(|key| state.set_data(key, data.get(key).cloned()));
    }

    pub fn has_pending(&self) -> bool {
        !lock(&self.0).pending.is_empty()
    }

    pub fn attachment(&self) -> Option<Attachment> {
        lock(&self.0).attachment.clone()
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.attachment().map(|attachment| attachment.path)
    }

    pub fn is_writing(&self) -> bool {
        lock(&self.0).is_writing
    }

    /// Gives a new slot the `data` of the save that was just opened, and ties it to that if it is a file.
    pub fn attach(&self, attachment: Option<Attachment>, data: BTreeMap<String, Arc<[u8]>>) {
        let mut state = lock(&self.0);
        (state.attachment, state.data) = (attachment, data);
    }
}
