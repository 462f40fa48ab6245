//! Which unedited world a region is of, in a form that is the same in every release.
//!
//! This arithmetic is frozen: the regions that games have stored hold its results.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::lanes;
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::field::{Samples, Scratch};
use terrane_recipe::{Recipe, Source};
use toml::{Table, Value};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::ground::Sampler;

/// The heights of this many points along each side of a heightmap are compared.
const PROBES: i64 = 16;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Identity {
    seed: u64,
    /// A hash of the other settings, without the files' paths.
    recipe: u64,
    /// A hash of the files that the recipe names; `None` if a large one can no longer be read.
    files: Option<u64>,
    /// A hash of some heights of the heightmap, since one file may be read in more than one way.
    heights: u64,
}

impl Identity {
    /// It reads the world's files, unless that has been done and `known` holds the result.
    pub fn of(recipe: &Recipe, ground: &Sampler, known: &OnceLock<Self>) -> Result<Self> {
        if let Some(known) = known.get() {
            return Ok(*known);
        }
        let mut recipe = recipe.without_art();
        let named: Vec<_> =
            recipe.paths_mut().map(|path| std::mem::replace(path, "file".into())).collect();
        let identity = Self {
            seed: recipe.seed,
            recipe: hash_settings(recipe)
                .ok_or_else(|| Error::new(ErrorKind::Recipe, "the recipe cannot be written out"))?,
            files: hash_files(named.iter().map(AsRef::as_ref), &ground.field.rasters.sources).ok(),
            heights: hash_heights(ground)?,
        };
        Ok(*identity.files.map_or(&identity, |_| known.get_or_init(|| identity)))
    }

    /// Refuses a region that is of the world `other`, unless that is this one.
    pub fn check(&self, other: Self) -> Result<()> {
        let difference = if self.seed != other.seed {
            format!("the seed {}, and this one has {}", other.seed, self.seed)
        } else if self.files.zip(other.files).is_some_and(|(own, other)| own != other) {
            "other source files".into()
        } else if self.recipe != other.recipe {
            "another recipe".into()
        } else if self.heights != other.heights {
            "the same files, read in another way".into()
        } else {
            return Ok(());
        };
        Err(Error::argument(format!(
            "the region is of a world with {difference}; open the same world on both machines, or have this one take over the edits of the other"
        )))
    }
}

fn hash_heights(ground: &Sampler) -> Result<u64> {
    let Some(Rect { min, max }) = ground.field.rasters.coverage.map(|own| own.rect) else {
        return Ok(0);
    };
    let (field, mut hasher) = (&ground.field, Xxh3::new());
    let (mut axes, mut scratch, mut samples) = <(Axes, Scratch, Samples)>::default();
    for probe in 0..PROBES * PROBES {
        let lines = [probe % PROBES, probe / PROBES];
        let at = [0, 1].map(|i| min[i] + (max[i] - min[i]) * (2 * lines[i] + 1) / (2 * PROBES));
        let cell = Rect { min: at, max: at.map(|c| c + 1) };
        axes.lay_out(at, 1, [2, 2], &cell, lanes(field.simd));
        field.fill(axes.grid(), &mut scratch, &mut samples)?;
        hasher.update(at.map(i64::to_le_bytes).as_flattened());
        hasher.update(&samples.heights[0].to_le_bytes());
    }
    Ok(hasher.digest())
}

/// Of the contents of the files, in the order that they are named.
fn hash_files<'a>(named: impl Iterator<Item = &'a Path>, sources: &[Source]) -> Result<u64> {
    let contents = sources.iter().map(|source| Ok((source.path(), xxh3_64(&source.bytes()?))));
    let contents = contents.collect::<Result<BTreeMap<_, _>>>()?;
    let hashes = named.filter_map(|path| contents.get(path)).flat_map(|hash| hash.to_le_bytes());
    Ok(xxh3_64(&hashes.collect::<Vec<u8>>()))
}

/// Of the values that differ from their defaults, by the names of their keys. A key that a later
/// release adds therefore changes nothing until it is used.
fn hash_settings(mut recipe: Recipe) -> Option<u64> {
    let default = Recipe::default();
    (recipe.seed, recipe.format) = (default.seed, default.format);
    let mut hasher = Xxh3::new();
    hash_value(&mut hasher, &Value::try_from(recipe).ok()?, &mut Vec::new(), &mut BTreeMap::new());
    Some(hasher.digest())
}

/// The way from the top of a recipe to a value: keys, and `None` for any member of a list.
type Trail<'a> = Vec<Option<&'a str>>;

fn hash_value<'a>(
    hasher: &mut Xxh3,
    value: &'a Value,
    trail: &mut Trail<'a>,
    defaults: &mut BTreeMap<Trail<'a>, Table>,
) {
    let mut write = |tag: u8, word: u64| {
        hasher.update(&[tag]);
        hasher.update(&word.to_le_bytes());
    };
    let members: Vec<(Option<&str>, &Value)> = match value {
        Value::Boolean(flag) => return write(b'b', (*flag).into()),
        Value::Integer(number) => return write(b'n', (*number as f64).to_bits()),
        // Adding 0 turns -0 into 0.
        Value::Float(number) => return write(b'n', (number + 0.0).to_bits()),
        Value::String(text) => return write(b's', xxh3_64(text.as_bytes())),
        Value::Datetime(time) => return write(b's', xxh3_64(time.to_string().as_bytes())),
        Value::Array(list) => list.iter().map(|member| (None, member)).collect(),
        Value::Table(table) => {
            let usual = defaults
                .entry(trail.clone())
                .or_insert_with(|| default_table(trail).unwrap_or_default());
            let set = table.iter().filter(|(key, value)| usual.get(*key) != Some(value));
            let sorted: BTreeMap<_, _> = set.map(|(key, value)| (Some(&**key), value)).collect();
            sorted.into_iter().collect()
        }
    };
    write(if value.is_table() { b't' } else { b'l' }, members.len() as u64);
    for (key, member) in members {
        hasher.update(&xxh3_64(key.unwrap_or_default().as_bytes()).to_le_bytes());
        trail.push(key);
        hash_value(hasher, member, trail, defaults);
        trail.pop();
    }
}

/// What an empty table at the end of `trail` stands for.
fn default_table(trail: &[Option<&str>]) -> Option<Table> {
    let bare = trail.iter().rev().fold(Value::Table(Table::new()), |inner, key| match key {
        Some(key) => Value::Table(Table::from_iter([(key.to_string(), inner)])),
        None => Value::Array(vec![inner]),
    });
    let full = Value::try_from(bare.try_into::<Recipe>().ok()?).ok()?;
    let table = trail.iter().try_fold(&full, |outer, key| match key {
        Some(key) => outer.get(*key),
        None => outer.get(0),
    });
    table?.as_table().cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(value: &Value) -> u64 {
        let mut hasher = Xxh3::new();
        hash_value(&mut hasher, value, &mut Vec::new(), &mut BTreeMap::new());
        hasher.digest()
    }

    /// So it is as if the release had none of those keys.
    #[test]
    fn keys_that_have_their_defaults_are_no_part_of_the_hash() {
        let text = "heightmap = { file = 'a', picture = { brightness = 2.0 } }
            layer = [{ file = 'b', legend = { '#ff0000' = 'tree' } }]
            biome = [{ name = 'x', noise = [{ gain = 0.3 }, {}], scatter = [{ prop = 'tree' }] }]
            road = [{ width = 2.0 }]
            water = {}";
        let bare = Value::Table(text.parse().unwrap());
        let recipe: Recipe = bare.clone().try_into().unwrap();
        assert!(recipe.to_toml().unwrap().len() > 4 * text.len());
        assert_eq!(hash_settings(recipe), Some(hash(&bare)));
    }
}
