//! A world to and from the records of a save. `docs/reference/saves.md` describes them.

#[cfg(feature = "formats")]
pub(crate) mod file;
mod inputs;
mod packed;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::store::{Attachment, CACHE_SHELF, DATA_SHELF, Listed, Record, Shelf, Store};

pub(crate) use self::inputs::Inputs;
use crate::sparse::{self, Captured};
use crate::world::World;

/// Its one record says that some props have numbers that the game chose.
const NUMBERED_SHELF: &str = "numbered";

fn shelves() -> Vec<Shelf> {
    let own = [(DATA_SHELF, 1), (CACHE_SHELF, 1), (NUMBERED_SHELF, 2)];
    own.into_iter().chain(Inputs::SHELVES).chain(sparse::shelves()).collect()
}

/// With `whole`, all that a new save needs but for the game's data. Otherwise what the attached one lacks.
fn records(world: &World, edits: &Captured, whole: bool) -> impl Iterator<Item = Result<Record>> {
    let inputs = whole.then(|| Inputs::records(world));
    let has_chosen = world.prop_index().plots().records().index.has_chosen;
    let marker = has_chosen.then(|| Ok(Record::new(NUMBERED_SHELF, [], Some(Vec::new()))));
    inputs.into_iter().flatten().chain(marker).chain(edits.save_records(whole))
}

/// A world that has yet to be told where its paged records are.
struct Loaded {
    world: World,
    data: BTreeMap<String, Arc<[u8]>>,
}

/// `make` turns a save's inputs into a world with no edits.
fn load(
    save: &impl Listed,
    path: &Path,
    make: impl FnOnce(Inputs) -> Result<World>,
) -> Result<Loaded> {
    let world = make(Inputs::read(save, path)?).map_err(|error| error.in_file(path))?;
    world.edits().restore(save)?;
    world.sampler().explored.restore(save.list(CACHE_SHELF).unwrap_or_default());
    Ok(Loaded { world, data: save.read_data()? })
}

impl Loaded {
    fn attach(self, store: &Arc<dyn Store>, file: Option<Attachment>) -> World {
        self.world.edits().mark_saved(0, store);
        self.world.slot().attach(file, self.data);
        self.world
    }
}
