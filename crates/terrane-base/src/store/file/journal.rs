//! The `-journal` file that a killed save leaves, which SQLite calls hot.
//!
//! It holds the pages that the save replaced, and SQLite would put them back into any file of that
//! name. So every use of a save starts with a connection that cannot write, and the journal is
//! applied only to the file that it was written for: one that is not whole as it is, is whole once
//! a copy of it has been rolled back, and is within one transaction of that copy.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;

use super::database::{self, Access};
use super::failure::{Attempt, Failure};

/// A reader in a transaction, which holds writers off. A hot journal is dealt with first.
pub(super) fn begin_reading(path: &Path) -> Attempt<Connection> {
    match begin(path) {
        Err(failure) if failure.is_hot_journal() => {
            // SQLite keeps the journal beside the file itself, not beside a link to it.
            let file = if path.is_symlink() { path.canonicalize()? } else { path.into() };
            one_at_a_time(&file, || recover(&file))?;
            begin(path)
        }
        begun => begun,
    }
}

/// Makes way for a new save at `path`. A journal there may be needed by a file that was moved.
pub(super) fn set_aside_orphan(path: &Path) -> Attempt<()> {
    if journal_of(path).exists() && !path.exists() { set_aside(path) } else { Ok(()) }
}

fn begin(path: &Path) -> Attempt<Connection> {
    // SQLite deletes the journal of an empty file.
    if path.metadata()?.len() == 0 {
        return Err(Failure::NotASave);
    }
    let reader = database::connect(path, Access::Read)?;
    reader.execute_batch("BEGIN")?;
    database::pragma(&reader, "application_id")?;
    Ok(reader)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn journal_of(path: &Path) -> PathBuf {
    with_suffix(path, "-journal")
}

/// SQLite's own locks cannot be taken without applying the journal, so this uses a file of its own.
/// Deleting that may let two in at once, but only when the journal has already been dealt with.
fn one_at_a_time(path: &Path, work: impl FnOnce() -> Attempt<()>) -> Attempt<()> {
    let name = with_suffix(path, "-recovery");
    // Windows refuses the name for a moment after it has been deleted.
    let retry = |_| {
        std::thread::sleep(Duration::from_millis(200));
        File::create(&name)
    };
    let guard = File::create(&name).or_else(retry)?;
    // A file system without locks must still let a lone program recover its save.
    let _ = guard.lock();
    let outcome = work();
    let _ = std::fs::remove_file(name);
    outcome
}

fn recover(path: &Path) -> Attempt<()> {
    // Another program may have done so while this one waited.
    if !begin(path).is_err_and(|failure| failure.is_hot_journal()) {
        return Ok(());
    }
    let as_it_is = database::connect(path, Access::ReadUnlocked).and_then(|file| digest(&file));
    match as_it_is {
        // It is another save, or its own with none or all of the pages written.
        Ok(digest) => {
            // Those pages must be on the disk before the journal goes.
            if let Ok(file) = File::options().write(true).open(path) {
                file.sync_all()?;
            }
            if try_rollback(path).is_ok_and(|restored| restored.digest == digest) {
                return Ok(std::fs::remove_file(journal_of(path))?);
            }
            set_aside(path)
        }
        Err(damage) if damage.is_damage() => match try_rollback(path) {
            Ok(restored) if transactions(path)?.wrapping_sub(restored.transactions) <= 1 => {
                database::header(&database::connect(path, Access::Write)?).map(drop)
            }
            Err(failure) if !failure.is_damage() => Err(failure),
            _ => Err(damage),
        },
        Err(failure) => Err(failure),
    }
}

/// Of a save that passes every check, however large it is.
fn digest(file: &Connection) -> Attempt<i64> {
    database::verify(file, i64::MAX)
}

/// A whole save that a journal leads back to.
struct Restored {
    digest: i64,
    transactions: u32,
}

/// Rolls back a copy of the file, with a copy of its journal.
fn try_rollback(path: &Path) -> Attempt<Restored> {
    let folder = path.parent().unwrap_or(path);
    let folder = tempfile::Builder::new().prefix(".terrane-").tempdir_in(folder)?;
    let copy = folder.path().join("trial");
    std::fs::copy(path, &copy)?;
    std::fs::copy(journal_of(path), journal_of(&copy))?;
    let digest = digest(&database::connect(&copy, Access::Write)?)?;
    Ok(Restored { digest, transactions: transactions(&copy)? })
}

/// The change counter in SQLite's header, which each transaction raises by one.
fn transactions(path: &Path) -> Attempt<u32> {
    let mut header = [0; 28];
    File::open(path)?.read_exact(&mut header).map_err(|_| Failure::NotASave)?;
    let [.., a, b, c, d] = header;
    Ok(u32::from_be_bytes([a, b, c, d]))
}

/// Gives the journal a name that SQLite ignores, and that no other file has.
fn set_aside(path: &Path) -> Attempt<()> {
    let mut names = (1_u32..).map(|number| with_suffix(path, &format!("-journal.kept-{number}")));
    let free = names.find(|name| !name.exists()).unwrap_or_default();
    Ok(std::fs::rename(journal_of(path), free)?)
}
