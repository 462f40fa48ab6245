//! What stands on the ground: structures, the markers that guide walkers, and the game's data on them.

pub(crate) mod box_tree;
#[cfg(feature = "formats")]
mod files;
mod house;
mod id;
mod index;
mod instance;
mod marker;
mod model;

pub(crate) use self::id::Origin;
pub use self::id::{Anchor, MarkerId, StructureId};
pub use self::index::StructureIndex;
pub(crate) use self::instance::Placed;
pub use self::instance::{Facet, NewStructure, Structure, StructurePart};
pub use self::marker::{Door, Link, Marker, Zone};
pub use self::model::Model;

/// In metres: the widest that a structure, a door or a zone can be.
pub(crate) const MAX_WIDTH: f64 = 1024.0;

/// Refuses a name that is empty or over 256 bytes.
pub(crate) fn check_name(what: &str, name: &str) -> terrane_base::Result<()> {
    if (1..=256).contains(&name.len()) {
        return Ok(());
    }
    Err(terrane_base::Error::argument(format!("{what} has {} bytes; use 1 to 256", name.len())))
}
