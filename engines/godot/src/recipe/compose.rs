//! From a preset or a file, and the keys that were changed, to the library's recipe.

use std::collections::BTreeMap;

use godot::prelude::*;
use terrane::Recipe;
use terrane::recipe::Heightmap;
use toml::{Table, Value};

use super::files;
use super::keys::{HEIGHTMAP, Key, Kind, LAND};

/// Values of properties, by name.
pub type Changes = BTreeMap<String, Variant>;

/// What `like` is when a heightmap stands alone.
pub const NO_PRESET: &str = "none";

pub fn is_toml(path: &str) -> bool {
    path.to_lowercase().ends_with(".toml")
}

/// The presets that a heightmap can be like.
pub fn countries() -> impl Iterator<Item = &'static str> {
    let is_country = |name: &&str| Recipe::preset(name).is_ok_and(|own| own.generator > 1);
    Recipe::preset_names().into_iter().filter(is_country)
}

/// Every key, before any change.
pub fn baseline(preset: &str, file: &str, like: &str) -> Result<Table, String> {
    let mut recipe = if file.is_empty() {
        Recipe::preset(preset).map_err(|error| error.to_string())?
    } else if is_toml(file) {
        let own = Recipe::from_bytes(&files::read(file)?);
        let mut recipe = own.map_err(|error| format!("{file}: {error}"))?;
        files::resolve_paths(&mut recipe, &GString::from(file).get_base_dir().to_string());
        recipe
    } else {
        of_heightmap(file, like)?
    };
    // Integers have a sign in TOML and in Godot, so the upper half of the seeds are negative there.
    let seed = std::mem::take(&mut recipe.seed).cast_signed();
    let mut table = Table::try_from(recipe).map_err(|error| error.to_string())?;
    table.insert("seed".into(), seed.into());
    Ok(table)
}

/// As `World::open_with` makes it.
fn of_heightmap(file: &str, like: &str) -> Result<Recipe, String> {
    let (mut recipe, mut heightmap) = (Recipe::default(), Heightmap::default());
    recipe.spacing = 0.0;
    if like != NO_PRESET && !like.is_empty() {
        recipe = Recipe::preset(like).ok().filter(|own| own.generator > 1).ok_or_else(|| {
            let names = Vec::from_iter(countries()).join(", ");
            format!("`like` is `{like}`; use one of: {NO_PRESET}, {names}")
        })?;
        (recipe.terraces, recipe.road_network) = (None, None);
        (recipe.dunes, recipe.sites) = (Vec::new(), Vec::new());
    }
    heightmap.file = file.into();
    recipe.heightmap = Some(heightmap);
    Ok(recipe)
}

/// Whether a key has a say. Changes to others are kept for when they have one again.
pub fn is_in_use(key: &Key, baseline: &Table, changes: &Changes) -> bool {
    let generator = baseline.get("generator").and_then(Value::as_integer).unwrap_or(1);
    let is_there = |table: &str| match table {
        LAND => generator > 1,
        HEIGHTMAP => baseline.contains_key(table),
        _ => {
            let switch = format!("{table}_enabled");
            let changed = changes.get(&switch).map(Variant::booleanize);
            changed.unwrap_or(baseline.contains_key(table))
                && Key::named(&switch).is_none_or(|own| own.suits(generator))
        }
    };
    key.suits(generator) && (key.kind == Kind::Switch || key.table().is_none_or(is_there))
}

pub fn compose(baseline: &Table, changes: &Changes) -> Result<Recipe, String> {
    let mut table = baseline.clone();
    for (name, property) in changes {
        let key = Key::named(name).ok_or_else(|| format!("a recipe has no key `{name}`"))?;
        if is_in_use(key, baseline, changes) {
            let value = key.to_value(property)?;
            // A table that is switched on keeps the keys that it has.
            if key.kind != Kind::Switch || value.is_none() || key.value_in(&table).is_none() {
                key.put(&mut table, value);
            }
        }
    }
    // With no list of biomes at all, the library would fill in a preset's.
    table.entry("biome").or_insert(Value::Array(Vec::new()));
    let seed = table.remove("seed").and_then(|own| own.as_integer()).unwrap_or_default();
    let text = table.to_string();
    let mut recipe = Recipe::from_toml(&text).map_err(|error| locate(&text, &error.to_string()))?;
    recipe.seed = seed.cast_unsigned();
    files::resolve_paths(&mut recipe, "res://");
    Ok(recipe)
}

/// Names the table in place of the line, since nobody sees `text`.
fn locate(text: &str, error: &str) -> String {
    let first = error.lines().next().unwrap_or_default();
    let numbered = first.strip_prefix("line ").and_then(|own| own.split_once(": "));
    let Some((Ok(line), problem)) = numbered.map(|(line, rest)| (line.parse(), rest)) else {
        return first.into();
    };
    let heading = text.lines().take(line).filter(|own| own.starts_with('[')).last();
    heading.map_or(problem.into(), |heading| format!("in {heading}: {problem}"))
}
