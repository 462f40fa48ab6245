//! Queries that need no path search.

pub(crate) mod drape;
pub(crate) mod nearest;
pub(crate) mod regions;
pub(crate) mod surroundings;
pub(crate) mod view;
pub(crate) mod walk;
