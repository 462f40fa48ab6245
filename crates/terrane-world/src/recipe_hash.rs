//! The unedited world's part of `World::hash`.

use std::sync::{Arc, OnceLock};

use terrane_base::Result;
use terrane_raster::Rasters;
use terrane_recipe::{Recipe, Source};
use xxhash_rust::xxh3::Xxh3;

#[derive(Default)]
pub(crate) struct RecipeHash {
    whole: OnceLock<u64>,
    /// For while a file cannot be read.
    partial: OnceLock<u64>,
}

impl RecipeHash {
    pub fn get(&self, recipe: &Recipe, rasters: &Rasters) -> Result<u64> {
        if let Some(&known) = self.whole.get() {
            return Ok(known);
        }
        let hash = hash(recipe, rasters, Source::bytes)?;
        Ok(*self.whole.get_or_init(|| hash))
    }

    /// A file that cannot be read counts as empty. It tries to read the files only once.
    pub fn get_or_partial(&self, recipe: &Recipe, rasters: &Rasters) -> u64 {
        let partial = || hash(recipe, rasters, |source| Ok(source.bytes().unwrap_or_default()));
        let first = || self.get(recipe, rasters).or_else(|_| partial()).unwrap_or_default();
        *self.whole.get().unwrap_or_else(|| self.partial.get_or_init(first))
    }
}

/// Files count by their contents, since their paths differ from machine to machine.
fn hash(
    recipe: &Recipe,
    rasters: &Rasters,
    read: impl Fn(&Source) -> Result<Arc<[u8]>>,
) -> Result<u64> {
    // A world that is read as in release 0.1.0 keeps the hash that it had then, so it is the other
    // reading of the same files that is marked.
    let mut recipe = recipe.without_art();
    recipe.reader = rasters.differs_from_reader_1.then_some(2);
    let (mut text, mut hasher) = (recipe.to_toml().unwrap_or_default(), Xxh3::new());
    for source in &rasters.sources {
        text = text.replace(&toml::Value::from(&*source.path().to_string_lossy()).to_string(), "");
        hasher.update(&read(source)?);
    }
    hasher.update(text.as_bytes());
    Ok(hasher.digest())
}
