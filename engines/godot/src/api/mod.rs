//! What a script can ask of a terrain, and do to it.

/// A dictionary of any values that Godot can hold.
macro_rules! record {
    ($($key:literal => $value:expr),* $(,)?) => {{
        let mut all = VarDictionary::new();
        $(all.set($key, &$value.to_variant());)*
        all
    }};
}
pub(crate) use record;

mod attached;
mod background;
pub mod convert;
mod edits;
mod features;
pub mod files;
mod ground;
mod history;
mod maps;
mod markers;
mod models;
mod props;
mod rays;
mod regions;
mod saves;
mod sculpting;
mod structures;
mod volumes;
mod water;

use terrane::World;

use self::edits::Outbox;
pub use self::files::Copies;
use self::maps::Drawing;
pub use self::markers::link_record;
use self::saves::Saves;
use crate::origin::Origin;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

/// What those calls keep between frames.
#[derive(Default)]
pub struct Calls {
    outbox: Outbox,
    saves: Saves,
    maps: Vec<Drawing>,
}

impl Terrane3D {
    /// A question that fails is logged, and has the empty answer.
    fn ask<T: Default>(&self, question: impl FnOnce(&World, Origin) -> Outcome<T>) -> T {
        let world = self.world().map_err(Into::into);
        logged(world.and_then(|world| question(world, self.origin()))).unwrap_or_default()
    }
}
