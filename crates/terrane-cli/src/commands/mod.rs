//! One file for each command.

pub mod build;
pub mod carve;
pub mod edit;
pub mod fly;
pub mod info;
pub mod new;
pub mod sample;

use terrane::Change;

/// Takes all of an update's changes, and fails if ground could not be read.
pub fn finish(mut changes: impl Iterator<Item = Change>) -> terrane::Result<()> {
    changes.try_for_each(|change| {
        if let Change::Failed { error, .. } = change { Err(error) } else { Ok(()) }
    })
}
