//! The tables of a save: connecting to them, checking them, and reading and writing records.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior, params};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::failure::{Attempt, Failure};
use super::kind::{NEWEST_FORMAT, SaveKind};
use crate::store::{CACHE_SHELF, Record, RecordStream, Shelf, pack, unpack};
use crate::{Error, ErrorKind};

/// "TERN".
const APPLICATION_ID: i32 = 0x5445_524E;
/// Well under SQLite's limit on one value.
const MAX_BODY_BYTES: usize = 512 << 20;
/// In bytes. A larger file has its bodies checked as they are read, rather than all on opening.
const CHECKED_WHOLE_UP_TO: i64 = 256 << 20;
/// How long to wait for another program's transaction.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);

const SCHEMA: &str = "
    CREATE TABLE header (kind TEXT NOT NULL, digest INTEGER NOT NULL);
    CREATE TABLE records (
        shelf TEXT NOT NULL, key BLOB NOT NULL, summary BLOB NOT NULL,
        body_hash INTEGER NOT NULL, body BLOB NOT NULL, UNIQUE (shelf, key)
    );";

#[derive(Clone, Copy)]
pub(super) enum Access {
    /// It fails at a hot journal.
    Read,
    /// It rolls back any hot journal, whichever file that was written for.
    Write,
    /// It ignores locks and journals, so it may see part of a transaction.
    ReadUnlocked,
}

pub(super) fn connect(path: &Path, access: Access) -> Attempt<Connection> {
    let open = |path: &Path, flags: OpenFlags| {
        Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)
    };
    let connection = match access {
        Access::Read => open(path, OpenFlags::SQLITE_OPEN_READ_ONLY),
        Access::Write => open(path, OpenFlags::SQLITE_OPEN_READ_WRITE),
        Access::ReadUnlocked => {
            let mut uri = String::from("file:");
            for byte in path.as_os_str().as_encoded_bytes() {
                let _ = write!(uri, "%{byte:02x}");
            }
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            open((uri + "?immutable=1").as_ref(), flags)
        }
    }?;
    connection.busy_timeout(PATIENCE)?;
    distrust(&connection)?;
    if let Access::Write = access {
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
    }
    Ok(connection)
}

/// A save may come from anyone.
pub(super) fn distrust(connection: &Connection) -> Attempt<()> {
    Ok(connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")?)
}

pub(super) fn pragma(connection: &Connection, name: &str) -> Attempt<i64> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

/// Makes an empty database a save of `kind` with no records, whose digest is 0.
pub(super) fn lay_out(connection: &Connection, kind: &str) -> Attempt<()> {
    Ok(connection.execute_batch(&format!(
        "PRAGMA auto_vacuum = FULL; BEGIN; PRAGMA application_id = {APPLICATION_ID};
         PRAGMA user_version = 1; {SCHEMA} INSERT INTO header VALUES ('{kind}', 0); COMMIT"
    ))?)
}

/// The kind of save, and its digest.
pub(super) fn header(connection: &Connection) -> Attempt<(String, i64)> {
    Ok(connection.query_row("SELECT kind, digest FROM header", [], |row| row.try_into())?)
}

/// Checks that the file is a sound save of `kind` that this release reads, and returns its digest.
pub(super) fn verify_kind(connection: &Connection, kind: &SaveKind) -> Attempt<i64> {
    let (digest, found) = (verify(connection, CHECKED_WHOLE_UP_TO)?, header(connection)?.0);
    if found != kind.name {
        let SaveKind { noun, advice, .. } = kind;
        let problem = format!(
            "this is a `{found}` save, which holds no {noun}, and was left untouched; {advice}"
        );
        return Err(Failure::Ours(Error::new(ErrorKind::Format, problem)));
    }
    if pragma(connection, "user_version")? > 1 {
        let mut query = connection.prepare("SELECT DISTINCT shelf FROM records")?;
        for shelf in query.query_map([], |row| row.get::<_, String>(0))? {
            let shelf = shelf?;
            if !(kind.shelves)().iter().any(|&(known, _)| known == shelf) {
                return Err(Failure::TooNew(format!("records on the shelf `{shelf}`")));
            }
        }
    }
    Ok(digest)
}

/// Checks the file, and returns its digest. Pages and bodies are checked only if the file has at
/// most `whole_up_to` bytes.
pub(super) fn verify(connection: &Connection, whole_up_to: i64) -> Attempt<i64> {
    if pragma(connection, "application_id")? != i64::from(APPLICATION_ID) {
        return Err(Failure::NotASave);
    }
    let format = pragma(connection, "user_version")?;
    if format > NEWEST_FORMAT {
        return Err(Failure::TooNew(format!("format {format}")));
    }
    let whole = pragma(connection, "page_count")? * pragma(connection, "page_size")? <= whole_up_to;
    let sound = |holds: bool, detail| if holds { Ok(()) } else { Err(Failure::Damaged(detail)) };
    sound(format >= 1, "it has no format")?;
    if whole {
        let verdict: String =
            connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        sound(verdict == "ok", "its tables are inconsistent")?;
    }
    let (_, expected) = header(connection)?;
    let mut query = connection.prepare(
        "SELECT shelf, key, summary, body_hash, iif(?, body, NULL) FROM records WHERE shelf != ?",
    )?;
    let (mut rows, mut digest) = (query.query(params![whole, CACHE_SHELF])?, 0);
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
    }
    sound(digest == expected, "records are missing or altered")?;
    Ok(digest)
}

/// The body of a record, checked.
pub(super) fn read(connection: &Connection, shelf: &str, key: &[u8]) -> Attempt<Option<Vec<u8>>> {
    // The row itself is matched too, since an unlocked read may follow an outdated index.
    let mut query = connection.prepare_cached(
        "SELECT body_hash, body FROM records NOT INDEXED WHERE shelf = ?1 AND key = ?2
         AND rowid = (SELECT rowid FROM records WHERE shelf = ?1 AND key = ?2)",
    )?;
    let found: Option<(i64, Vec<u8>)> =
        query.query_row(params![shelf, key], |row| row.try_into()).optional()?;
    let Some((hash, packed)) = found else { return Ok(None) };
    let body = (xxh3_64(&packed) as i64 == hash).then(|| unpack(&packed)).flatten();
    body.map(Some).ok_or(Failure::Damaged("a record fails its checksum"))
}

/// Writes `records` in one transaction, if the file's digest is `expected`, and returns the new
/// digest. With `whole`, they replace everything that the file holds. With no `shelves`, any
/// shelf is allowed.
pub(super) fn commit(
    connection: &mut Connection,
    shelves: &[Shelf],
    expected: i64,
    whole: bool,
    records: RecordStream,
) -> Attempt<i64> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (kind, mut digest) = header(&transaction)?;
    if digest != expected {
        return Err(Failure::Conflict);
    }
    if whole {
        transaction.execute("DELETE FROM records", [])?;
        digest = 0;
    }
    for record in records {
        let Record { shelf, key, summary, body } = record.map_err(Failure::Theirs)?;
        if !(shelves.is_empty() || shelves.iter().any(|&(known, _)| known == shelf)) {
            let problem = format!("a `{kind}` save has no shelf `{shelf}`");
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
    set_format(&transaction, shelves)?;
    transaction.commit()?;
    Ok(digest)
}

/// What one record adds to the digest.
pub(super) fn seal(shelf: &str, key: &[u8], summary: &[u8], body_hash: i64) -> i64 {
    let mut hasher = Xxh3::new();
    for part in [shelf.as_bytes(), key, summary, &body_hash.to_le_bytes()] {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    if shelf == CACHE_SHELF { 0 } else { hasher.digest() as i64 }
}

/// Gives the file the format of the newest shelf that it has a record on.
fn set_format(transaction: &Connection, shelves: &[Shelf]) -> Attempt<()> {
    let mut format = 1;
    for &(shelf, since) in shelves.iter().filter(|(_, since)| *since > 1) {
        if transaction.prepare_cached("SELECT 1 FROM records WHERE shelf = ?")?.exists([shelf])? {
            format = since.max(format);
        }
    }
    // Setting it to what it is would still write to the file.
    if format != pragma(transaction, "user_version")? {
        transaction.pragma_update(None, "user_version", format)?;
    }
    Ok(())
}
