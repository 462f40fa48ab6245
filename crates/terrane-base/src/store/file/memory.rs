//! Saves as bytes, for hosts that have no files.

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, MAIN_DB};

use super::failure::{Attempt, Failure};
use super::scratch::Scratch;
use super::{SaveFile, SaveKind, database};
use crate::Result;
use crate::store::{Attachment, RecordStream, Store};

/// Where the records of an opened save are read from later.
pub struct Opened {
    pub store: Arc<dyn Store>,
    /// `None` unless it is a file.
    pub attachment: Option<Attachment>,
}

impl SaveFile {
    /// Like [`SaveFile::open`]. `held` is the file's contents, if they are to be read in place of the disk.
    pub fn open_either<T>(
        (path, held): (&Path, Option<&[u8]>),
        kind: SaveKind,
        load: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<(Opened, T)> {
        if let Some(bytes) = held {
            let (store, loaded) = Self::open_bytes((path, bytes), kind, load)?;
            return Ok((Opened { store: Arc::new(store), attachment: None }, loaded));
        }
        let (file, loaded) = Self::open(path, kind, load)?;
        let own = file.attach();
        Ok((Opened { store: Arc::clone(&own.store), attachment: Some(own) }, loaded))
    }

    fn open_bytes<T>(
        (name, bytes): (&Path, &[u8]),
        kind: SaveKind,
        load: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<(Scratch, T)> {
        let attempt = || {
            if bytes.is_empty() {
                return Err(Failure::NotASave);
            }
            let mut reader = Connection::open_in_memory()?;
            reader.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
            database::distrust(&reader)?;
            reader.execute_batch("BEGIN")?;
            let digest = database::verify_kind(&reader, &kind)?;
            let file = Self::new(name.into(), kind, reader, digest);
            let loaded = load(&file).map_err(Failure::Theirs)?;
            let reader = file.reader.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
            Ok((Scratch::over(reader, digest), loaded))
        };
        attempt().map_err(|failure: Failure| failure.explain(name))
    }

    /// The bytes of a save of `kind` that holds just `records`.
    pub fn bytes_of(kind: SaveKind, records: RecordStream) -> Result<Vec<u8>> {
        let mut attempt = || -> Attempt<_> {
            let mut writer = Connection::open_in_memory()?;
            database::lay_out(&writer, kind.name)?;
            database::commit(&mut writer, &(kind.shelves)(), 0, true, records)?;
            Ok(writer.serialize(MAIN_DB)?.to_vec())
        };
        attempt().map_err(|failure| failure.explain("the save in memory".as_ref()))
    }
}
