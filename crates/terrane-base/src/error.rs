//! The one error type of the crate.

use std::path::Path;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs to act on. The message of an [`Error`] is for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A recipe has bad syntax, an unknown key, a wrong type or a value out of range.
    Recipe,
    /// An argument or a setting is not finite, or out of range.
    Argument,
    /// The request is past a stated limit of size.
    Limit,
    /// An id names something that was removed.
    StaleId,
    /// A file is damaged, cut off, or of a kind that cannot be read.
    Format,
    /// The operating system refused a read, a write or a thread.
    Io,
    /// Another program has written to a save since it was opened.
    Conflict,
    /// The work was ended by [`Progress::cancel`](crate::jobs::Progress::cancel).
    Cancelled,
    /// A stage of the game's own is missing, has panicked, or has broken its rules.
    Stage,
}

/// A failure, with a message that names its cause and the fix.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// `main` prints an error that it returns this way, so the message is not quoted.
impl std::fmt::Debug for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} ({:?})", self.message, self.kind)
    }
}

impl Error {
    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    #[doc(hidden)]
    pub fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    #[doc(hidden)]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    #[doc(hidden)]
    pub fn io(path: &Path, cause: &std::io::Error) -> Self {
        Self::new(ErrorKind::Io, cause.to_string()).in_file(path)
    }

    #[doc(hidden)]
    pub fn in_file(self, path: &Path) -> Self {
        Self::new(self.kind, format!("{}: {}", path.display(), self.message))
    }
}
