//! The records of a save that its unedited ground is made from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::store::{Listed, Record, Shelf};
use terrane_gen::field::Simulated;
use terrane_recipe::{Files, Recipe};

use crate::sparse::encode;
use crate::world::World;

pub(super) const RECIPE_SHELF: &str = "recipe";
/// Its one record says that the recipe means what it says. Without it, `reader` is 1.
const READER_SHELF: &str = "reader";
const SOURCE_SHELF: &str = "source";
const SIMULATION_SHELF: &str = "simulation";
/// A source file is stored in parts of this size.
const PART_BYTES: usize = 16 << 20;
/// In metres. Erosion that is stored as more than this is simulated again, since a damaged value would make a cliff
/// of any height, and all of a cliff is meshed beside a tunnel.
const LIKELY_EROSION: f32 = 10_000.0;

/// The recipe, the files that it names, and its simulated erosion.
pub(crate) struct Inputs {
    pub recipe: Recipe,
    pub files: Files,
    pub simulated: Option<Simulated>,
}

impl Inputs {
    pub const SHELVES: [Shelf; 4] =
        [(RECIPE_SHELF, 1), (SOURCE_SHELF, 1), (SIMULATION_SHELF, 1), (READER_SHELF, 2)];

    pub fn records(world: &World) -> impl Iterator<Item = Result<Record>> {
        let mut recipe = world.recipe().clone();
        let is_new = world.field().rasters.differs_from_reader_1 || recipe.needs_format_2();
        let marker = is_new.then(|| Ok(Record::new(READER_SHELF, [], Some(vec![2]))));
        recipe.reader = recipe.reader.filter(|_| is_new);
        let recipe = recipe.to_toml().map(|text| Record::new(RECIPE_SHELF, [], Some(text.into())));
        let parts = world.sources().iter().flat_map(|source| {
            let (name, bytes) = (source.path().to_string_lossy(), source.bytes());
            let count = bytes.as_ref().map_or(1, |bytes| bytes.len().div_ceil(PART_BYTES));
            (0..count).map(move |part| {
                let body = bytes.clone()?.chunks(PART_BYTES).nth(part).map(Into::into);
                Ok(Record::new(SOURCE_SHELF, encode(&(&name, part as u32)), body))
            })
        });
        let simulated = world.field().facts.simulated.iter().map(|Simulated { key, changes }| {
            let body = changes.iter().flat_map(|change| change.to_le_bytes()).collect();
            Ok(Record::new(SIMULATION_SHELF, key.to_le_bytes(), Some(body)))
        });
        [recipe].into_iter().chain(marker).chain(parts).chain(simulated)
    }

    pub fn read(file: &impl Listed, path: &Path) -> Result<Self> {
        let malformed = || file.damaged("a record is malformed");
        let body = |shelf: &'static str, key: &[u8]| file.read(shelf, key)?.ok_or_else(malformed);
        let text = String::from_utf8(body(RECIPE_SHELF, &[])?).map_err(|_| malformed())?;
        let mut sources = std::collections::BTreeMap::<PathBuf, Vec<u8>>::new();
        for (key, _) in file.list(SOURCE_SHELF)? {
            let (name, part): (&str, u32) = postcard::from_bytes(&key).map_err(|_| malformed())?;
            let bytes = sources.entry(name.into()).or_default();
            (bytes.len() == part as usize * PART_BYTES).then_some(()).ok_or_else(malformed)?;
            bytes.extend(body(SOURCE_SHELF, &key)?);
        }
        let files = sources.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        let mut simulated = None;
        for (key, _) in file.list(SIMULATION_SHELF)? {
            let bytes = body(SIMULATION_SHELF, &key)?;
            let changes: Arc<[f32]> =
                bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect();
            let key =
                key.try_into().ok().filter(|_| changes.iter().all(|change| change.is_finite()));
            let key = u64::from_le_bytes(key.ok_or_else(malformed)?);
            let is_likely = changes.iter().all(|change| change.abs() <= LIKELY_EROSION);
            simulated = is_likely.then_some(Simulated { key, changes });
        }
        let mut recipe = Recipe::from_toml(&text).map_err(|error| error.in_file(path))?;
        match file.read(READER_SHELF, &[])?.as_deref() {
            None => recipe.reader = Some(1),
            Some([2]) => {}
            Some(_) => return Err(malformed()),
        }
        Ok(Self { recipe, files, simulated })
    }
}
