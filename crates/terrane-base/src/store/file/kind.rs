//! A kind of save, and the shelves that it may have.
//!
//! A release ignores shelves that it does not know, and its `save_as` would drop them. So a save
//! takes the format of the newest shelf that it has a record on, and older releases refuse it.

use crate::store::Shelf;

/// The newest format that this release reads.
pub(super) const NEWEST_FORMAT: i64 = 2;

#[derive(Clone, Copy)]
pub struct SaveKind {
    /// As the file's header has it.
    pub name: &'static str,
    /// What it holds, for messages.
    pub noun: &'static str,
    /// What to do with a save of another kind.
    pub advice: &'static str,
    /// A write to any other shelf is refused.
    pub shelves: fn() -> Vec<Shelf>,
}
