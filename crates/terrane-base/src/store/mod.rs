//! Saves, and the stores that edits page to: named shelves of keyed bytes.

#[cfg(feature = "formats")]
pub mod file;
#[cfg(feature = "formats")]
mod job;
mod slot;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::jobs::lock;
use crate::{Error, Result};

#[cfg(feature = "formats")]
pub use self::job::{Contents, Repair, SaveJob, Saving};
pub use self::slot::{SaveSlot, SlotState};

/// A shelf that may be lost or damaged without harm.
pub const CACHE_SHELF: &str = "cache";
/// The game's own bytes.
pub const DATA_SHELF: &str = "data";

/// A shelf and a key.
pub type Address = (&'static str, Vec<u8>);

/// One value to write or delete.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub shelf: &'static str,
    pub key: Vec<u8>,
    /// A few bytes that can be listed without reading the body.
    pub summary: Vec<u8>,
    /// `None` deletes the record. Stores compress it.
    pub body: Option<Vec<u8>>,
}

impl Record {
    pub fn new(shelf: &'static str, key: impl Into<Vec<u8>>, body: Option<Vec<u8>>) -> Self {
        Self { shelf, key: key.into(), summary: Vec::new(), body }
    }
}

/// Records that are made one at a time, so that they need not all be in memory.
pub type RecordStream<'a> = &'a mut dyn Iterator<Item = Result<Record>>;

pub trait Store: Send + Sync {
    fn read(&self, shelf: &'static str, key: &[u8]) -> Result<Option<Vec<u8>>>;

    /// Writes all of `records`, or on any error none.
    fn write(&self, records: RecordStream) -> Result<()>;
}

/// A shelf's name, and the first format that has it.
pub type Shelf = (&'static str, i64);

/// A save that is being opened.
pub trait Listed: Store {
    /// The key and summary of each record on a shelf, oldest first.
    fn list(&self, shelf: &str) -> Result<Vec<(Vec<u8>, Vec<u8>)>>;

    /// The error for a record that is missing or is malformed.
    fn damaged(&self, detail: &str) -> Error;

    /// All of the game's own data.
    fn read_data(&self) -> Result<BTreeMap<String, Arc<[u8]>>> {
        let read = |(key, _): (Vec<u8>, _)| {
            let value = self.read(DATA_SHELF, &key)?.map(Arc::from);
            let entry = String::from_utf8(key).ok().zip(value);
            entry.ok_or_else(|| self.damaged("the game's data is malformed"))
        };
        self.list(DATA_SHELF)?.into_iter().map(read).collect()
    }
}

/// The save that some ground was opened from, or last saved as.
#[derive(Clone)]
pub struct Attachment {
    pub path: PathBuf,
    pub store: Arc<dyn Store>,
}

/// Compressed, in memory.
#[derive(Default)]
struct MemoryStore(Mutex<BTreeMap<Address, Vec<u8>>>);

impl Store for MemoryStore {
    fn read(&self, shelf: &'static str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(lock(&self.0).get(&(shelf, key.into())).and_then(|packed| unpack(packed)))
    }

    fn write(&self, records: RecordStream) -> Result<()> {
        for Record { shelf, key, body, .. } in records.collect::<Result<Vec<_>>>()? {
            match body {
                Some(body) => lock(&self.0).insert((shelf, key), pack(&body)),
                None => lock(&self.0).remove(&(shelf, key)),
            };
        }
        Ok(())
    }
}

/// The length as four little-endian bytes, then an LZ4 block.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    lz4_flex::compress_prepend_size(bytes)
}

/// Undoes `pack`; `None` if the bytes are damaged.
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    // LZ4 cannot shrink anything by more than this, so a greater length is a lie.
    const BEST_RATIO: usize = 255;
    let (length, block) = packed.split_first_chunk()?;
    let length = u32::from_le_bytes(*length) as usize;
    let bytes = (length / BEST_RATIO <= block.len()).then(|| lz4_flex::decompress(block, length));
    bytes?.ok().filter(|bytes| bytes.len() == length)
}

/// Where records go when memory is full. Its store is made when it is first needed.
#[derive(Clone, Default)]
pub struct Spill(Option<Arc<dyn Store>>);

impl Spill {
    /// A temporary file if there can be one, and otherwise compressed memory.
    pub fn store(&mut self) -> &Arc<dyn Store> {
        self.0.get_or_insert_with(|| {
            #[cfg(feature = "formats")]
            if let Ok(file) = file::SaveFile::scratch() {
                return Arc::new(file);
            }
            Arc::new(MemoryStore::default())
        })
    }

    pub fn write(&mut self, record: Record) -> Result<()> {
        self.store().write(&mut [Ok(record)].into_iter())
    }
}
