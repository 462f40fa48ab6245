//! Why a tile could not be read.

use terrane_base::{Error, Result};

pub(crate) enum TileError {
    /// The tile is not built yet. It has been requested.
    Pending,
    Failed(Error),
}

impl From<Error> for TileError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl TileError {
    /// `None` if the work must be tried again later.
    pub fn none_if_pending<T>(outcome: Result<T, Self>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(Self::Pending) => Ok(None),
            Err(Self::Failed(error)) => Err(error),
        }
    }
}
