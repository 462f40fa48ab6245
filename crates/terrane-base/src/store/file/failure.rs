//! Why a save could not be read or written, and how to tell a user.

use std::path::Path;

use rusqlite::{ErrorCode, ffi};

use super::kind::NEWEST_FORMAT;
use crate::{Error, ErrorKind, Result};

/// A failure of SQLite's or of ours, before it is put in a user's words.
pub(super) enum Failure {
    Sqlite(rusqlite::Error),
    Io(std::io::Error),
    NotASave,
    /// With what is wrong.
    Damaged(&'static str),
    /// With what the save has that this release does not know.
    TooNew(String),
    Conflict,
    Ours(Error),
    /// From the caller, already in words.
    Theirs(Error),
}

pub(super) type Attempt<T> = Result<T, Failure>;

impl From<rusqlite::Error> for Failure {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Sqlite(cause)
    }
}

impl From<std::io::Error> for Failure {
    fn from(cause: std::io::Error) -> Self {
        Self::Io(cause)
    }
}

impl Failure {
    /// Whether a writer holds the file.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Sqlite(cause) if cause.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
    }

    /// Whether a reader met a journal that no running writer owns.
    pub fn is_hot_journal(&self) -> bool {
        matches!(self, Self::Sqlite(rusqlite::Error::SqliteFailure(error, _))
            if error.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK)
    }

    pub fn explain(self, path: &Path) -> Error {
        let (kind, problem) = match self {
            Self::Theirs(error) => return error,
            Self::Ours(error) => return error.in_file(path),
            Self::Io(cause) => return Error::io(path, &cause),
            Self::Damaged(detail) => return damaged(detail).in_file(path),
            Self::NotASave => (
                ErrorKind::Format,
                "this is not a Terrane save, or its start is damaged; it was left untouched".into(),
            ),
            Self::TooNew(what) => (
                ErrorKind::Format,
                format!(
                    "the save has {what}, from a newer release than this one, which reads formats 1 to {NEWEST_FORMAT}; update Terrane"
                ),
            ),
            Self::Conflict => (
                ErrorKind::Conflict,
                "another program has saved to this file since it was opened; save under another name, or open it again".into(),
            ),
            Self::Sqlite(cause) => match (cause.sqlite_error_code(), io_problem(&cause)) {
                (_, Some(problem)) => (ErrorKind::Io, problem),
                (Some(ErrorCode::NotADatabase), _) => return Self::NotASave.explain(path),
                _ => return damaged(&cause.to_string()).in_file(path),
            },
        };
        Error::new(kind, problem).in_file(path)
    }

    /// Whether the fault lies in the file's bytes, rather than in the system or in their age.
    pub fn is_damage(&self) -> bool {
        match self {
            Self::Sqlite(cause) => io_problem(cause).is_none(),
            other => matches!(other, Self::NotASave | Self::Damaged(_)),
        }
    }
}

/// `None` unless the system is at fault.
fn io_problem(cause: &rusqlite::Error) -> Option<String> {
    Some(match cause.sqlite_error_code()? {
        ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked => {
            "another program keeps the save locked; close it and try again".into()
        }
        ErrorCode::DiskFull => {
            "the disk is full; the last save is intact, so make room and save again".into()
        }
        ErrorCode::SystemIoFailure => format!(
            "{cause}; the last save is intact, so check that the disk has room and try again"
        ),
        ErrorCode::ReadOnly | ErrorCode::PermissionDenied | ErrorCode::CannotOpen => {
            format!("{cause}; check that it and its folder exist and may be written to")
        }
        ErrorCode::OutOfMemory => cause.to_string(),
        _ => return None,
    })
}

pub(super) fn damaged(detail: &str) -> Error {
    Error::new(
        ErrorKind::Format,
        format!("the save is damaged ({detail}) and was left untouched; restore a backup"),
    )
}
