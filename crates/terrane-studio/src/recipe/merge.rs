//! Carries the difference between two recipes into a TOML text, and leaves the rest of it alone.

use anyhow::{Context, Result};
use terrane::Recipe;
use toml::{Table, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike};

/// Every key of a recipe.
pub fn table_of(recipe: &Recipe) -> Result<Table> {
    recipe.to_toml()?.parse().ok().context("use a seed below 2⁶³")
}

/// `old` and `new` have every key. `text` may leave keys to their defaults, or to a preset.
pub fn rewrite(text: &str, old: &Table, new: &Table) -> Result<String> {
    let before = table_of(&Recipe::from_toml(text)?)?;
    let mut document: DocumentMut = text.parse()?;
    merge(document.as_table_mut(), old, new);
    let is_right = |after: Table| {
        // The world settles some keys of a heightmap as it opens, so those never compare equal.
        let mut keys = new.keys().chain(after.keys()).filter(|key| *key != "heightmap");
        keys.all(|key| {
            after.get(key) == if old.get(key) == new.get(key) { &before } else { new }.get(key)
        })
    };
    if !table_of(&Recipe::from_toml(&document.to_string()).unwrap_or_default()).is_ok_and(is_right)
    {
        // A key that a preset supplies cannot be removed, so the recipe must stand alone.
        let name = own_key(document.as_table(), "preset");
        let comment = document.key(&name).and_then(|key| key.leaf_decor().prefix()).cloned();
        if let (Some(_), Some(comment)) = (document.remove(&name), comment) {
            document.decor_mut().set_prefix(comment);
        }
        fill_in(document.as_table_mut(), new);
    }
    let merged = document.to_string();
    Recipe::from_toml(&merged)?;
    Ok(if text.contains("\r\n") {
        merged.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        merged
    })
}

/// Keys may be written in any letter case.
fn own_key(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(own, _)| own).find(|own| own.eq_ignore_ascii_case(key)).unwrap_or(key).into()
}

fn merge(written: &mut dyn TableLike, old: &Table, new: &Table) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        written.remove(&own_key(written, key));
    }
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let name = own_key(written, key);
        let item = written.get_mut(&name);
        match (item, old.get(key), value) {
            (Some(item), old, _) => merge_item(item, old, value),
            // A table merges with the preset's or the default, so it needs only what changed.
            (None, Some(Value::Table(old)), Value::Table(new)) => {
                let mut table = toml_edit::Table::new();
                table.set_implicit(true);
                merge(&mut table, old, new);
                written.insert(&name, Item::Table(table));
            }
            (None, ..) => drop(written.insert(&name, item_of(value))),
        }
    }
}

fn merge_item(item: &mut Item, old: Option<&Value>, new: &Value) {
    if let (Some(table), Some(Value::Table(old)), Value::Table(new)) =
        (item.as_table_like_mut(), old, new)
    {
        return merge(table, old, new);
    }
    match (&mut *item, old, new) {
        (Item::ArrayOfTables(list), Some(Value::Array(old)), Value::Array(new))
            if list.len() == old.len() && !new.is_empty() =>
        {
            *list = merge_list(list, old, new);
        }
        (Item::Value(own), ..) => {
            let decor = own.decor().clone();
            *own = value_of(new);
            *own.decor_mut() = decor;
        }
        _ => *item = item_of(new),
    }
}

/// Each new table takes the text of the old one that it came from.
fn merge_list(written: &ArrayOfTables, old: &[Value], new: &[Value]) -> ArrayOfTables {
    let label = |table: &Value| table.get("name").or(table.get("prop")).cloned();
    let mut unused: Vec<(usize, &Value)> = old.iter().enumerate().collect();
    let mut take = |is_it: &dyn Fn(usize, &Value) -> bool| {
        unused.iter().position(|&(at, own)| is_it(at, own)).map(|found| unused.remove(found).0)
    };
    // The likeliest matches are made first, for all tables, so that a guess takes none of them.
    let mut origins: Vec<_> = new.iter().map(|table| take(&|_, own| own == table)).collect();
    for (origin, table) in origins.iter_mut().zip(new) {
        *origin = origin.or_else(|| take(&|_, own| label(own) == label(table)));
    }
    for (place, origin) in origins.iter_mut().enumerate() {
        *origin = origin.or_else(|| take(&|at, _| at == place && old.len() == new.len()));
    }
    let table = |(origin, new): (Option<usize>, &Value)| {
        let Some((at, own)) = origin.and_then(|at| Some((at, written.get(at)?))) else {
            return item_of(new).into_table().ok();
        };
        let mut own = own.clone();
        merge(&mut own, old[at].as_table()?, new.as_table()?);
        Some(own)
    };
    origins.into_iter().zip(new).filter_map(table).collect()
}

/// Adds whatever `written` lacks.
fn fill_in(written: &mut dyn TableLike, all: &Table) {
    for (key, value) in all {
        let name = own_key(written, key);
        match (written.get_mut(&name).map(Item::as_table_like_mut), value) {
            (None, _) => drop(written.insert(&name, item_of(value))),
            (Some(Some(table)), Value::Table(all)) => fill_in(table, all),
            _ => {}
        }
    }
}

fn item_of(value: &Value) -> Item {
    match value {
        Value::Table(table) => {
            Item::Table(table.iter().map(|(key, own)| (key, item_of(own))).collect())
        }
        Value::Array(list) if list.first().is_some_and(Value::is_table) => Item::ArrayOfTables(
            list.iter().filter_map(|own| item_of(own).into_table().ok()).collect(),
        ),
        _ => Item::Value(value_of(value)),
    }
}

fn value_of(value: &Value) -> toml_edit::Value {
    match value {
        // As a person would write it.
        &Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).into()
        }
        &Value::Float(number) => number.into(),
        &Value::Integer(number) => number.into(),
        &Value::Boolean(flag) => flag.into(),
        Value::String(text) => text.into(),
        &Value::Datetime(time) => time.into(),
        Value::Array(list) => list.iter().map(value_of).collect(),
        Value::Table(table) => table.iter().map(|(key, own)| (key, value_of(own))).collect(),
    }
}
