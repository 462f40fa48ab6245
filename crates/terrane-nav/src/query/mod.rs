//! Queries that need no path search.

mod aim;
mod drape;
mod nearest;
mod regions;
mod surroundings;
mod tread;
mod view;
mod walk;

pub(crate) use self::aim::Aim;
pub(crate) use self::drape::drape;
pub(crate) use self::nearest::Nearest;
pub(crate) use self::regions::{BorderCrossing, crossings};
pub(crate) use self::surroundings::Surroundings;
pub(crate) use self::tread::tread;
pub(crate) use self::view::{Edge, PolygonRef, View, cut_border};
pub(crate) use self::walk::Walk;
