//! Which shelves a save may have, and the format that they make it.
//!
//! A release ignores shelves that it does not know, and its `save_as` would drop them. So a save
//! takes the format of the newest shelf that it has a record on, and older releases refuse it.

/// The newest format that this release reads.
pub(crate) const NEWEST: i64 = 2;

/// The kind of save, the shelf, and the first format that has it.
///
/// To add a shelf, add its line here, such as `("world", "volume", 2)`. Every write then sets the
/// file's format. A write to a shelf that is not listed is refused.
const SHELVES: &[(&str, &str, i64)] = &[
    ("world", "recipe", 1),
    ("world", "source", 1),
    ("world", "simulation", 1),
    ("world", "tile", 1),
    ("world", "plot", 1),
    ("world", "data", 1),
    ("world", "cache", 1),
    ("world", "reader", 2),
    ("side", "state", 1),
    ("side", "tile", 1),
    ("side", "fragment", 1),
    ("side", "data", 1),
    ("scratch", "tile", 1),
    ("scratch", "cache", 1),
    ("scratch", "undo", 1),
    #[cfg(test)]
    ("world", "novelty", 2),
    #[cfg(test)]
    ("side", "novelty", 2),
];

/// Each shelf of a kind of save, with the first format that has it.
pub(crate) fn shelves(kind: &str) -> impl Iterator<Item = (&'static str, i64)> {
    SHELVES.iter().filter(move |entry| entry.0 == kind).map(|&(_, shelf, format)| (shelf, format))
}

pub(crate) fn is_known(kind: &str, shelf: &str) -> bool {
    shelves(kind).any(|(known, _)| known == shelf)
}
