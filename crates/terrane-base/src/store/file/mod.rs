//! The `.terrane` file: checksummed records in one SQLite table. `docs/reference/saves.md` has the layout.
//!
//! Nothing is locked between transactions. Instead the file holds a digest of all its records, and
//! a write is refused unless that is still the digest that this handle last saw. Each write connects
//! anew, so it goes to whichever file is then at the path.

mod database;
mod failure;
mod journal;
mod kind;
mod memory;
mod scratch;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use web_time::Instant;

use self::database::{Access, PATIENCE};
use self::failure::{Attempt, Failure};
pub use self::kind::SaveKind;
use crate::jobs::lock;
use crate::store::{Attachment, CACHE_SHELF, Listed, RecordStream, Store};
use crate::{Error, ErrorKind, Result};

/// A transaction leaves the file alone, and so readable, until it ends or has this much to write.
const UNWRITTEN_KIB: i64 = 64 << 10;

/// Whether two paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A file's length, and the time of its last change.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let facts = path.metadata().ok()?;
    Some((facts.len(), facts.modified().ok()?))
}

/// An open save.
pub struct SaveFile {
    /// Absolute, so that it outlasts a change of working folder.
    path: PathBuf,
    kind: SaveKind,
    /// It keeps to its file even if that is replaced or deleted.
    reader: Mutex<Connection>,
    digest: AtomicI64,
    /// As of the last check or write. It is locked for the length of a write.
    stamp: Mutex<Stamp>,
}

impl SaveFile {
    /// Whether `path` is named like a save, or is an SQLite file under another name. `held` is its
    /// contents, if they are in memory.
    pub fn is_save(path: &Path, held: Option<&[u8]>) -> bool {
        // A GeoPackage is SQLite too, and its `application_id` ends these bytes.
        let mut start = [0; 72];
        let mut read = || match held {
            Some(mut bytes) => bytes.read_exact(&mut start),
            None => std::fs::File::open(path)?.read_exact(&mut start),
        };
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("terrane"))
            || read().is_ok()
                && start.starts_with(b"SQLite format 3\0")
                && !start[68..].starts_with(b"GP")
    }

    /// Opens and checks a save, and calls `load` with it. No other program can write until `load`
    /// returns, so all that it reads belongs to one save.
    pub fn open<T>(
        path: &Path,
        kind: SaveKind,
        load: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let attempt = || {
            let absolute = std::path::absolute(path)?;
            let reader = journal::begin_reading(&absolute)?;
            let digest = database::verify_kind(&reader, &kind)?;
            let file = Self::new(absolute, kind, reader, digest);
            let loaded = load(&file).map_err(Failure::Theirs)?;
            end_reading(&lock(&file.reader))?;
            Ok((file, loaded))
        };
        attempt().map_err(|failure: Failure| failure.explain(path))
    }

    fn new(path: PathBuf, kind: SaveKind, reader: Connection, digest: i64) -> Self {
        Self {
            stamp: stamp(&path).into(),
            reader: reader.into(),
            digest: digest.into(),
            path,
            kind,
        }
    }

    /// Writes a save of `kind` that holds just `records`, whole or not at all. A sound save of that
    /// kind at `path` is replaced; any other file there is refused.
    pub fn create(path: &Path, kind: SaveKind, records: RecordStream) -> Result<Self> {
        if !path.exists() {
            return Self::create_new(path, kind, records).map_err(|failure| failure.explain(path));
        }
        let (file, ()) = Self::open(path, kind, |_| Ok(()))?;
        file.commit(true, records).map_err(|failure| failure.explain(path))?;
        Ok(file)
    }

    /// It is built under another name, so that a kill leaves no empty save behind.
    fn create_new(path: &Path, kind: SaveKind, records: RecordStream) -> Attempt<Self> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        let draft = tempfile::Builder::new()
            .prefix(".terrane-")
            .make_in(folder, |draft| std::fs::File::create_new(draft))?
            .into_temp_path();
        let mut writer = database::connect(&draft, Access::Write)?;
        writer.execute_batch("PRAGMA journal_mode = MEMORY")?;
        database::lay_out(&writer, kind.name)?;
        let digest = database::commit(&mut writer, &(kind.shelves)(), 0, true, records)?;
        drop(writer);
        journal::set_aside_orphan(&path)?;
        draft.persist_noclobber(&path).map_err(|failure| failure.error)?;
        // Makes the new name durable where folders can be synced.
        let _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
        let reader = journal::begin_reading(&path)?;
        end_reading(&reader)?;
        Ok(Self::new(path, kind, reader, digest))
    }

    /// A store in a temporary file, which the system removes however the program ends.
    pub(crate) fn scratch() -> Result<impl Store> {
        scratch::Scratch::new()
    }

    pub fn attach(self) -> Attachment {
        Attachment { path: self.path.clone(), store: Arc::new(self) }
    }

    /// With `whole`, replaces everything that the file holds.
    fn commit(&self, whole: bool, records: RecordStream) -> Attempt<()> {
        let (mut known, digest) = (lock(&self.stamp), self.digest.load(Relaxed));
        if !self.path.exists() {
            let problem = "the save has been moved or deleted; `save_as` writes it again";
            return Err(Failure::Ours(Error::new(ErrorKind::Io, problem)));
        }
        let reader = journal::begin_reading(&self.path)?;
        if database::header(&reader)?.1 != digest {
            return Err(Failure::Conflict);
        }
        // A copy that has taken the file's place may be cut off.
        if stamp(&self.path) != *known {
            database::verify_kind(&reader, &self.kind)?;
        }
        end_reading(&reader)?;
        *lock(&self.reader) = reader;
        let mut writer = database::connect(&self.path, Access::Write)?;
        writer.pragma_update(None, "cache_size", -UNWRITTEN_KIB)?;
        let digest = database::commit(&mut writer, &(self.kind.shelves)(), digest, whole, records)?;
        self.digest.store(digest, Relaxed);
        *known = stamp(&self.path);
        Ok(())
    }

    fn read_record(&self, shelf: &str, key: &[u8]) -> Attempt<Option<Vec<u8>>> {
        let read = |connection: &Connection| database::read(connection, shelf, key);
        let deadline = Instant::now() + PATIENCE;
        loop {
            let reader = lock(&self.reader);
            let (found, is_opening) = (read(&reader), !reader.is_autocommit());
            drop(reader);
            if is_opening || matches!(found, Ok(Some(_))) || !self.path.exists() {
                return found;
            }
            if !found.as_ref().is_err_and(Failure::is_busy) {
                // A killed save has left its journal, or a copy has outdated the reader's pages.
                let fresh = journal::begin_reading(&self.path);
                let again = read(&lock(&self.reader)).ok().flatten();
                return again.map_or_else(|| read(&fresh?), |body| Ok(Some(body)));
            }
            // A writer keeps its lock while it waits for the disk, and the file is whole for nearly
            // all of that time. A read that meets half a transaction fails its checks.
            let unlocked = database::connect(&self.path, Access::ReadUnlocked);
            match unlocked.and_then(|unlocked| read(&unlocked)) {
                Ok(Some(body)) => return Ok(Some(body)),
                _ if Instant::now() > deadline => return found,
                _ => std::thread::sleep(Duration::from_micros(200)),
            }
        }
    }

    /// A cached record does not say which world it is of, so it is trusted only while no other
    /// program has saved to the file. It is not worth waiting for.
    fn read_cached(&self, key: &[u8]) -> Attempt<Option<Vec<u8>>> {
        let reader = lock(&self.reader);
        let body = database::read(&reader, CACHE_SHELF, key)?;
        let is_own = database::header(&reader)?.1 == self.digest.load(Relaxed);
        Ok(body.filter(|_| is_own))
    }
}

/// Lets writers in. From now on the reader fails rather than wait for one.
fn end_reading(reader: &Connection) -> Attempt<()> {
    reader.execute_batch("COMMIT")?;
    Ok(reader.busy_timeout(Duration::ZERO)?)
}

impl Listed for SaveFile {
    fn list(&self, shelf: &str) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let attempt = || {
            let reader = lock(&self.reader);
            let mut query = reader
                .prepare("SELECT key, summary FROM records WHERE shelf = ? ORDER BY rowid")?;
            query.query_map([shelf], |row| row.try_into())?.collect::<rusqlite::Result<Vec<_>>>()
        };
        attempt().map_err(|cause: rusqlite::Error| Failure::from(cause).explain(&self.path))
    }

    fn damaged(&self, detail: &str) -> Error {
        failure::damaged(detail).in_file(&self.path)
    }
}

impl Store for SaveFile {
    fn read(&self, shelf: &'static str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let body =
            if shelf == CACHE_SHELF { self.read_cached(key) } else { self.read_record(shelf, key) };
        body.map_err(|failure| failure.explain(&self.path))
    }

    fn write(&self, records: RecordStream) -> Result<()> {
        self.commit(false, records).map_err(|failure| failure.explain(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;
    use crate::store::Record;

    const KIND: SaveKind = SaveKind {
        name: "toy",
        noun: "toy",
        advice: "",
        shelves: || vec![("data", 1), ("novelty", 2)],
    };

    fn record(key: u8, length: usize) -> Result<Record> {
        let body = (0..length).map(|at| xxh3_64(&[key, at as u8, (at >> 8) as u8]) as u8).collect();
        Ok(Record::new("data", [key], Some(body)))
    }

    fn keys(path: &Path) -> Result<Vec<u8>> {
        let (_, listed) = SaveFile::open(path, KIND, |file| file.list("data"))?;
        Ok(listed.into_iter().map(|(key, _)| key[0]).collect())
    }

    #[test]
    fn a_save_is_format_2_exactly_while_it_has_a_record_on_a_new_shelf() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.terrane");
        let format = || {
            let (file, ()) = SaveFile::open(&path, KIND, |_| Ok(())).unwrap();
            lock(&file.reader).pragma_query_value(None, "user_version", |row| row.get(0))
        };
        let novelty = |body| [Ok(Record::new("novelty", [], body))].into_iter();
        let file = SaveFile::create(&path, KIND, &mut novelty(Some(vec![1]))).unwrap();
        assert_eq!(format(), Ok(2));
        file.write(&mut [record(1, 9)].into_iter()).unwrap();
        assert_eq!(format(), Ok(2));
        file.write(&mut novelty(None)).unwrap();
        assert_eq!(format(), Ok(1));
        let failure = [Err(Error::limit("no room"))];
        file.write(&mut novelty(Some(vec![1])).chain(failure)).unwrap_err();
        assert_eq!(format(), Ok(1));
        file.write(&mut novelty(Some(vec![1]))).unwrap();
        assert_eq!(format(), Ok(2));
        SaveFile::create(&path, KIND, &mut [record(1, 9)].into_iter()).unwrap();
        assert_eq!(format(), Ok(1));
    }

    #[test]
    fn a_shelf_that_is_not_listed_is_neither_written_nor_ignored() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.terrane");
        let file = SaveFile::create(&path, KIND, &mut [record(1, 9)].into_iter()).unwrap();
        let unlisted = Record::new("fragment", [], Some(vec![1]));
        assert!(file.write(&mut [Ok(unlisted)].into_iter()).is_err());
        let digest =
            file.digest.load(Relaxed) ^ database::seal("later", &[], &[], xxh3_64(&[]) as i64);
        let later = format!(
            "INSERT INTO records VALUES ('later', x'', x'', {}, x'');
             UPDATE header SET digest = {digest}; PRAGMA user_version = 2",
            xxh3_64(&[]) as i64
        );
        Connection::open(&path).unwrap().execute_batch(&later).unwrap();
        assert!(keys(&path).unwrap_err().to_string().contains("`later`, from a newer release"));
    }

    #[test]
    fn a_full_disk_keeps_the_last_save_and_allows_another_try() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.terrane");
        let file = SaveFile::create(&path, KIND, &mut [record(1, 9000)].into_iter()).unwrap();
        let more = || (2..6).map(|key| record(key, 9000));
        let mut cramped = Connection::open(&path).unwrap();
        cramped.pragma_update(None, "max_page_count", 12).unwrap();
        let full =
            database::commit(&mut cramped, &[], file.digest.load(Relaxed), false, &mut more());
        assert!(full.is_err_and(|full| full.explain(&path).to_string().contains("disk is full")));
        assert_eq!(keys(&path).unwrap(), [1]);
        file.write(&mut more()).unwrap();
        assert_eq!(keys(&path).unwrap(), [1, 2, 3, 4, 5]);
        assert_eq!(file.read("data", &[3]).unwrap(), record(3, 9000).unwrap().body);
    }

    #[test]
    fn no_flipped_byte_goes_unnoticed_or_is_written_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.terrane");
        drop(SaveFile::create(&path, KIND, &mut (0..5).map(|key| record(key, 3000))).unwrap());
        let sound = std::fs::read(&path).unwrap();
        for at in (0..sound.len()).step_by(97) {
            let mut bytes = sound.clone();
            bytes[at] ^= 0x41;
            std::fs::write(&path, &bytes).unwrap();
            if let Ok((file, ())) = SaveFile::open(&path, KIND, |_| Ok(())) {
                assert!((0..5).all(
                    |key| file.read("data", &[key]).unwrap() == record(key, 3000).unwrap().body
                ));
            }
            assert!(std::fs::read(&path).unwrap() == bytes);
        }
    }
}
