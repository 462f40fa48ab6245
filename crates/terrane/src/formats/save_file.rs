//! The `.terrane` file: checksummed records in one SQLite table. `docs/saves.md` has the layout.
//!
//! Nothing is locked between transactions. Instead the file holds a digest of all its records, and
//! a write is refused unless that is still the digest that this handle last saw.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior, params};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::save_format;
use crate::error::{Error, ErrorKind, Result};
use crate::store::{Attachment, CACHE_SHELF, DATA_SHELF, Record, Records, Store, pack, unpack};

/// "TERN".
const APPLICATION_ID: i32 = 0x5445_524E;
/// A larger file has its bodies checked as they are read, rather than all on opening.
const CHECKED_WHOLE_UP_TO: i64 = 256 << 20;
/// Well under SQLite's limit on one value.
const MAX_BODY_BYTES: usize = 512 << 20;
/// How long to wait for another program's transaction.
const PATIENCE: Duration = Duration::from_secs(20);

const SCHEMA: &str = "
    CREATE TABLE header (kind TEXT NOT NULL, digest INTEGER NOT NULL);
    CREATE TABLE records (
        shelf TEXT NOT NULL, key BLOB NOT NULL, summary BLOB NOT NULL,
        body_hash INTEGER NOT NULL, body BLOB NOT NULL, UNIQUE (shelf, key)
    );";

/// A failure of SQLite's or of ours, before it is put in a user's words.
enum Failure {
    Sqlite(rusqlite::Error),
    Ours(Error),
    /// From the caller, already in words.
    Theirs(Error),
}

impl From<rusqlite::Error> for Failure {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Sqlite(cause)
    }
}

type Attempt<T> = Result<T, Failure>;

impl Failure {
    fn explain(self, path: &Path) -> Error {
        let cause = match self {
            Self::Theirs(error) => return error,
            Self::Ours(error) => return error.in_file(path),
            Self::Sqlite(cause) => cause,
        };
        let io = |problem: &str| Error::new(ErrorKind::Io, problem);
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                io("another program keeps the save locked; close it and try again")
            }
            Some(ErrorCode::DiskFull) => {
                io("the disk is full; the last save is intact, so make room and save again")
            }
            Some(ErrorCode::SystemIoFailure) => io(&format!(
                "{cause}; the last save is intact, so check that the disk has room and try again"
            )),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied | ErrorCode::CannotOpen) => {
                io(&format!("{cause}; check that it and its folder exist and may be written to"))
            }
            Some(ErrorCode::NotADatabase) => not_a_save(),
            _ => damaged(&cause.to_string()),
        }
        .in_file(path)
    }
}

fn not_a_save() -> Error {
    Error::new(
        ErrorKind::Format,
        "this is not a Terrane save, or its start is damaged; it was left untouched",
    )
}

fn too_new(what: &str) -> Failure {
    let newest = save_format::NEWEST;
    Failure::Ours(Error::new(
        ErrorKind::Format,
        format!(
            "the save has {what}, from a newer release than this one, which reads formats 1 to {newest}; update Terrane"
        ),
    ))
}

fn damaged(detail: &str) -> Error {
    Error::new(
        ErrorKind::Format,
        format!("the save is damaged ({detail}) and was left untouched; restore a backup"),
    )
}

/// Whether two paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// What one record adds to the digest.
fn seal(shelf: &str, key: &[u8], summary: &[u8], body_hash: i64) -> i64 {
    let mut hasher = Xxh3::new();
    for part in [shelf.as_bytes(), key, summary, &body_hash.to_le_bytes()] {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    if shelf == CACHE_SHELF { 0 } else { hasher.digest() as i64 }
}

/// Gives the file the format of the newest shelf that it has a record on.
fn set_format(transaction: &Connection, kind: &str) -> Attempt<()> {
    let mut format = 1;
    for (shelf, since) in save_format::shelves(kind).filter(|&(_, since)| since > 1) {
        if transaction.prepare_cached("SELECT 1 FROM records WHERE shelf = ?")?.exists([shelf])? {
            format = since.max(format);
        }
    }
    // Setting it to what it is would still write to the file.
    if format != transaction.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))? {
        transaction.pragma_update(None, "user_version", format)?;
    }
    Ok(())
}

/// An open save.
pub(crate) struct SaveFile {
    connection: Connection,
    path: PathBuf,
    digest: i64,
}

impl SaveFile {
    /// Whether `path` is named like a save, or is an SQLite file under another name.
    pub fn is_save(path: &Path) -> bool {
        let mut start = [0; 16];
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("terrane"))
            || std::fs::File::open(path)
                .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start))
                .is_ok_and(|()| &start == b"SQLite format 3\0")
    }

    /// Opens and checks a save, and calls `load` with it and its kind. No other program can write
    /// until `load` returns, so all that it reads belongs to one save.
    pub fn open<T>(path: &Path, load: impl FnOnce(&Self, &str) -> Result<T>) -> Result<(Self, T)> {
        std::fs::metadata(path).map_err(|cause| Error::io(path, &cause))?;
        let attempt = || {
            let mut file = Self::connect(path)?;
            file.connection.execute_batch("BEGIN")?;
            let kind = file.verify()?;
            let loaded = load(&file, &kind).map_err(Failure::Theirs)?;
            file.connection.execute_batch("COMMIT")?;
            Ok((file, loaded))
        };
        attempt().map_err(|failure: Failure| failure.explain(path))
    }

    /// Writes a save of `kind` that holds just `records`, whole or not at all. A sound save of that
    /// kind at `path` is replaced; any other file there is refused.
    pub fn create(path: &Path, kind: &str, records: Records) -> Result<Self> {
        if path.exists() {
            let (mut file, found) = Self::open(path, |_, found| Ok(found.to_owned()))?;
            if found != kind {
                let problem = format!(
                    "this is a `{found}` save, not a `{kind}` one, and was left untouched; choose another name"
                );
                return Err(Error::new(ErrorKind::Format, problem).in_file(path));
            }
            file.commit(true, records).map_err(|failure| failure.explain(path))?;
            return Ok(file);
        }
        // Built under another name, so that a kill leaves no empty save behind.
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let io = |cause: std::io::Error| Error::io(path, &cause);
        let draft = tempfile::Builder::new()
            .prefix(".terrane-")
            .make_in(folder, |draft| std::fs::File::create_new(draft));
        let draft = draft.map_err(io)?.into_temp_path();
        let mut attempt = || {
            let mut file = Self::connect(&draft)?;
            file.connection.execute_batch("PRAGMA journal_mode = MEMORY")?;
            file.lay_out(kind)?;
            file.commit(true, records)?;
            Ok(file.digest)
        };
        let digest = attempt().map_err(|failure: Failure| failure.explain(path))?;
        // The journal of a deleted save would be rolled back into the new one.
        let mut journal = path.as_os_str().to_owned();
        journal.push("-journal");
        if !path.exists() {
            let _ = std::fs::remove_file(journal);
        }
        draft.persist_noclobber(path).map_err(|failure| io(failure.error))?;
        // Makes the new name durable where folders can be synced.
        let _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
        Ok(Self { digest, ..Self::connect(path).map_err(|failure| failure.explain(path))? })
    }

    /// A store in a temporary file, which the system removes however the program ends.
    pub fn scratch() -> Result<Self> {
        let path = PathBuf::from("the temporary file of unsaved edits");
        let attempt = || {
            let file = Self { connection: Connection::open("")?, path: path.clone(), digest: 0 };
            file.connection
                .execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")?;
            file.lay_out("world")?;
            Ok(file)
        };
        attempt().map_err(|failure: Failure| failure.explain(&path))
    }

    /// Its path is absolute, so that it outlasts a change of working folder.
    pub fn attach(self) -> Attachment {
        Attachment { path: self.path.clone(), store: Arc::new(Mutex::new(self)) }
    }

    /// All of the game's own data.
    pub fn read_data(&self) -> Result<BTreeMap<String, Arc<[u8]>>> {
        let read = |(key, _): (Vec<u8>, _)| {
            let value = self.read(DATA_SHELF, &key)?.map(Arc::from);
            let entry = String::from_utf8(key).ok().zip(value);
            entry.ok_or_else(|| self.damaged("the game's data makes no sense"))
        };
        self.list(DATA_SHELF)?.into_iter().map(read).collect()
    }

    /// The key and summary of each record on a shelf, oldest first.
    pub fn list(&self, shelf: &str) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let attempt = || {
            let mut query = self
                .connection
                .prepare("SELECT key, summary FROM records WHERE shelf = ? ORDER BY rowid")?;
            query
                .query_map([shelf], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect::<rusqlite::Result<Vec<_>>>()
        };
        attempt().map_err(|cause: rusqlite::Error| Failure::from(cause).explain(&self.path))
    }

    /// The error for a record that is missing or makes no sense.
    pub fn damaged(&self, detail: &str) -> Error {
        damaged(detail).in_file(&self.path)
    }

    fn connect(path: &Path) -> Attempt<Self> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&path, flags)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch(
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;
             PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON",
        )?;
        Ok(Self { connection, path, digest: 0 })
    }

    fn lay_out(&self, kind: &str) -> Attempt<()> {
        Ok(self.connection.execute_batch(&format!(
            "PRAGMA auto_vacuum = FULL; BEGIN; PRAGMA application_id = {APPLICATION_ID};
             PRAGMA user_version = 1; {SCHEMA} INSERT INTO header VALUES ('{kind}', 0); COMMIT"
        ))?)
    }

    /// Checks the file and reads its digest. Returns its kind.
    fn verify(&mut self) -> Attempt<String> {
        let pragma =
            |name: &str| self.connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        if pragma("application_id")? != i64::from(APPLICATION_ID) {
            return Err(Failure::Ours(not_a_save()));
        }
        let format = pragma("user_version")?;
        if format > save_format::NEWEST {
            return Err(too_new(&format!("format {format}")));
        }
        let whole = pragma("page_count")? * pragma("page_size")? <= CHECKED_WHOLE_UP_TO;
        let sound = |holds: bool, detail: &str| {
            if holds { Ok(()) } else { Err(Failure::Ours(damaged(detail))) }
        };
        sound(format >= 1, "it has no format")?;
        if whole {
            let verdict: String =
                self.connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
            sound(verdict == "ok", "its tables are inconsistent")?;
        }
        let (kind, expected): (String, i64) =
            self.connection.query_row("SELECT kind, digest FROM header", [], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })?;
        let mut query = self.connection.prepare("SELECT shelf, key, summary, body_hash, iif(?, body, NULL) FROM records WHERE shelf != ?")?;
        let (mut rows, mut digest) = (query.query(params![whole, CACHE_SHELF])?, 0);
        let mut unknown = None;
        while let Some(row) = rows.next()? {
            let (shelf, key, summary, body_hash, body): (
                String,
                Vec<u8>,
                Vec<u8>,
                i64,
                Option<Vec<u8>>,
            ) = row.try_into()?;
            sound(
                body.is_none_or(|body| xxh3_64(&body) as i64 == body_hash),
                "a record fails its checksum",
            )?;
            digest ^= seal(&shelf, &key, &summary, body_hash);
            if format > 1 && !save_format::is_known(&kind, &shelf) {
                unknown = Some(shelf);
            }
        }
        sound(digest == expected, "records are missing or altered")?;
        if let Some(shelf) = unknown {
            return Err(too_new(&format!("records of the kind `{shelf}`")));
        }
        self.digest = digest;
        Ok(kind)
    }

    /// With `whole`, replaces everything that the file holds.
    fn commit(&mut self, whole: bool, records: Records) -> Attempt<()> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (kind, mut digest): (String, i64) =
            transaction.query_row("SELECT kind, digest FROM header", [], |row| row.try_into())?;
        if digest != self.digest {
            return Err(Failure::Ours(Error::new(
                ErrorKind::Conflict,
                "another program has saved to this file since it was opened; save under another name, or open it again",
            )));
        }
        if whole {
            transaction.execute("DELETE FROM records", [])?;
            digest = 0;
        }
        for record in records {
            let Record { shelf, key, summary, body } = record.map_err(Failure::Theirs)?;
            if !save_format::is_known(&kind, shelf) {
                let problem = format!("a `{kind}` save has no shelf `{shelf}` in save_format.rs");
                return Err(Failure::Ours(Error::argument(problem)));
            }
            let mut delete = transaction.prepare_cached(
                "DELETE FROM records WHERE shelf = ? AND key = ? RETURNING summary, body_hash",
            )?;
            let old = delete
                .query_row(params![shelf, key], |row| Ok((row.get::<_, Vec<u8>>(0)?, row.get(1)?)))
                .optional()?;
            digest ^= old.map_or(0, |(summary, body_hash)| seal(shelf, &key, &summary, body_hash));
            let Some(body) = body else { continue };
            if body.len() > MAX_BODY_BYTES {
                return Err(Failure::Ours(Error::limit("one record is past the limit of 512 MiB")));
            }
            let body = pack(&body);
            let body_hash = xxh3_64(&body) as i64;
            digest ^= seal(shelf, &key, &summary, body_hash);
            let mut insert =
                transaction.prepare_cached("INSERT INTO records VALUES (?, ?, ?, ?, ?)")?;
            insert.execute(params![shelf, key, summary, body_hash, body])?;
        }
        transaction.execute("UPDATE header SET digest = ?1 WHERE digest != ?1", [digest])?;
        set_format(&transaction, &kind)?;
        transaction.commit()?;
        self.digest = digest;
        Ok(())
    }
}

impl Store for SaveFile {
    fn read(&self, shelf: &str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let attempt = || {
            let mut query = self.connection.prepare_cached(
                "SELECT body_hash, body FROM records WHERE shelf = ? AND key = ?",
            )?;
            query
                .query_row(params![shelf, key], |row| {
                    Ok((row.get::<_, i64>(0)?, row.get::<_, Vec<u8>>(1)?))
                })
                .optional()
        };
        let Some((hash, packed)) =
            attempt().map_err(|cause| Failure::from(cause).explain(&self.path))?
        else {
            return Ok(None);
        };
        let body = (xxh3_64(&packed) as i64 == hash).then(|| unpack(&packed)).flatten();
        body.map(Some).ok_or_else(|| self.damaged("a record fails its checksum"))
    }

    fn write(&mut self, records: Records) -> Result<()> {
        self.commit(false, records).map_err(|failure| failure.explain(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(key: u8, length: usize) -> Result<Record> {
        let body = (0..length).map(|at| xxh3_64(&[key, at as u8, (at >> 8) as u8]) as u8).collect();
        Ok(Record::new("data", [key], Some(body)))
    }

    fn keys(path: &Path) -> Result<Vec<u8>> {
        let (_, listed) = SaveFile::open(path, |file, _| file.list("data"))?;
        Ok(listed.into_iter().map(|(key, _)| key[0]).collect())
    }

    #[test]
    fn a_save_is_format_2_exactly_while_it_has_a_record_on_a_new_shelf() {
        let folder = tempfile::tempdir().unwrap();
        for kind in ["world", "side"] {
            let path = folder.path().join(kind);
            let format = || {
                let (file, ()) = SaveFile::open(&path, |_, _| Ok(())).unwrap();
                file.connection.pragma_query_value(None, "user_version", |row| row.get(0))
            };
            let novelty = |body| [Ok(Record::new("novelty", [], body))].into_iter();
            let mut file = SaveFile::create(&path, kind, &mut novelty(Some(vec![1]))).unwrap();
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
            SaveFile::create(&path, kind, &mut [record(1, 9)].into_iter()).unwrap();
            assert_eq!(format(), Ok(1));
        }
    }

    #[test]
    fn a_shelf_that_is_not_listed_is_neither_written_nor_ignored() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.terrane");
        let mut file = SaveFile::create(&path, "world", &mut [record(1, 9)].into_iter()).unwrap();
        let unlisted = Record::new("fragment", [], Some(vec![1]));
        assert!(file.write(&mut [Ok(unlisted)].into_iter()).is_err());
        let digest = file.digest ^ seal("later", &[], &[], xxh3_64(&[]) as i64);
        let later = format!(
            "INSERT INTO records VALUES ('later', x'', x'', {}, x'');
             UPDATE header SET digest = {digest}; PRAGMA user_version = 2",
            xxh3_64(&[]) as i64
        );
        file.connection.execute_batch(&later).unwrap();
        assert!(keys(&path).unwrap_err().to_string().contains("`later`, from a newer release"));
    }

    #[test]
    fn a_full_disk_keeps_the_last_save_and_allows_another_try() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.terrane");
        let mut file =
            SaveFile::create(&path, "world", &mut [record(1, 9000)].into_iter()).unwrap();
        let more = || (2..6).map(|key| record(key, 9000));
        file.connection.pragma_update(None, "max_page_count", 12).unwrap();
        assert!(file.write(&mut more()).unwrap_err().to_string().contains("the disk is full"));
        assert_eq!(keys(&path).unwrap(), [1]);
        file.connection.pragma_update(None, "max_page_count", 1000).unwrap();
        file.write(&mut more()).unwrap();
        assert_eq!(keys(&path).unwrap(), [1, 2, 3, 4, 5]);
        assert_eq!(file.read("data", &[3]).unwrap(), record(3, 9000).unwrap().body);
    }

    #[test]
    fn no_flipped_byte_goes_unnoticed_or_is_written_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.terrane");
        drop(SaveFile::create(&path, "world", &mut (0..5).map(|key| record(key, 3000))).unwrap());
        let sound = std::fs::read(&path).unwrap();
        for at in (0..sound.len()).step_by(97) {
            let mut bytes = sound.clone();
            bytes[at] ^= 0x41;
            std::fs::write(&path, &bytes).unwrap();
            if let Ok((file, ())) = SaveFile::open(&path, |_, _| Ok(())) {
                assert!((0..5).all(
                    |key| file.read("data", &[key]).unwrap() == record(key, 3000).unwrap().body
                ));
            }
            assert!(std::fs::read(&path).unwrap() == bytes);
        }
    }
}
