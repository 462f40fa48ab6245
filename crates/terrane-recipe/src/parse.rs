//! TOML to either kind of recipe: letter case, versions and presets.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use terrane_base::{Error, ErrorKind, Result};
use toml::de::{DeTable, DeValue, Deserializer};

use crate::check::Fault;
use crate::explain::{at_offset, offset_of, reword};
use crate::generators::{Rules, fill_defaults, select};
use crate::suggest;
use crate::text::{check_length, plain_lines};

pub use crate::text::{decode_text, decode_text_lossy, read_text, recipe_text};

/// Keys whose values are words of ours, not names of the user's.
const CHOICE_KEYS: [&str; 13] = [
    "after",
    "anchoring",
    "as",
    "fractal",
    "kind",
    "model",
    "pattern",
    "phase",
    "raw_order",
    "raw_type",
    "role",
    "start",
    "view",
];

/// Keys whose tables have names of the user's as their own keys.
const NAME_TABLES: [&str; 2] = ["fields", "props"];

/// Read before the rest, since a newer recipe may have keys that this release does not know.
#[derive(Deserialize)]
struct Header {
    format: Option<u32>,
    generator: Option<u32>,
    preset: Option<String>,
}

/// What differs between 3D and side-view recipes.
pub trait Dialect: DeserializeOwned + 'static {
    /// By number, from 1. Each dialect numbers its own.
    const GENERATORS: &[Rules<Self>];
    /// What to call a preset in a message.
    const PRESET_NOUN: &str;

    /// Refuses a recipe that names no preset, and is of another dialect.
    fn recognise(_written: &DeTable) -> Result<()> {
        Ok(())
    }

    /// Settles what depends on the keys that were written.
    fn finish(&mut self, generator: u32, written: &DeTable);
}

pub fn preset_names<R: Dialect>() -> Vec<&'static str> {
    R::GENERATORS.iter().flat_map(|rules| rules.presets).map(|&(name, _)| name).collect()
}

/// A preset's generator and text.
pub fn find_preset<R: Dialect>(name: &str) -> Result<(u32, &'static str)> {
    let found = (1..).zip(R::GENERATORS).find_map(|(generator, rules)| {
        let found = rules.presets.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name));
        found.map(|&(_, text)| (generator, text))
    });
    found.ok_or_else(|| {
        let (noun, hint) = (R::PRESET_NOUN, suggest(name, &preset_names::<R>()));
        Error::new(ErrorKind::Recipe, format!("there is no {noun} `{name}`; {hint}"))
    })
}

pub fn parse<R: Dialect>(text: &str) -> Result<R> {
    check_length(text.len())?;
    let text = &plain_lines(text);
    let explain = |error: toml::de::Error| {
        at_offset(text, error.span().map(|span| span.start), &reword(error.message()))
    };
    let mut written = DeTable::parse(text).map_err(explain)?;
    fold_case(written.get_mut());
    let locate =
        |fault: Fault| at_offset(text, offset_of(written.get_ref(), &fault.path), &fault.problem);

    let header = Header::deserialize(Deserializer::from(written.clone())).map_err(explain)?;
    let rules_of =
        |generator| select(R::GENERATORS, header.format.unwrap_or(1), generator).map_err(locate);
    let at_preset = |problem| locate(Fault { path: "preset".into(), problem });
    // A file that names neither a generator nor a preset was written for the first.
    let mut generator = header.generator.unwrap_or(1);
    let implied = (rules_of(generator)?.implied_preset)(written.get_ref());
    if header.preset.is_none() {
        R::recognise(written.get_ref())?;
    }
    let mut table = written.clone();
    table.get_mut().remove("preset");
    let base = header.preset.as_deref().or(implied);
    if let Some(name) = base {
        let (own, preset) = find_preset::<R>(name).map_err(|error| at_preset(error.to_string()))?;
        if header.generator.is_some_and(|named| named != own) {
            let problem = format!(
                "`{name}` is of generator {own}; leave `generator` out, or choose another preset"
            );
            return Err(at_preset(problem));
        }
        generator = own;
        inherit(table.get_mut(), DeTable::parse(preset).map_err(explain)?.into_inner());
    }
    let rules = rules_of(generator)?;
    fill_defaults(table.get_mut(), DeTable::parse(rules.defaults).map_err(explain)?.get_ref());
    let mut recipe = R::deserialize(Deserializer::from(table)).map_err(explain)?;
    recipe.finish(generator, written.get_ref());
    (rules.check)(&recipe).map_err(|mut fault| {
        if let Some(name) = base.filter(|_| offset_of(written.get_ref(), &fault.path).is_none()) {
            let key = fault.path.split('.').next().unwrap_or_default();
            fault.problem += &format!(
                "\n    That is in `{key}`, which comes from the preset. Your lists replace the \
                 preset's; `terrane new FILE --preset {name}` writes it all out, to add to"
            );
        }
        locate(fault)
    })?;
    Ok(recipe)
}

/// The keys of some TOML in lower case, or `None` if it is not TOML.
pub fn with_table<T>(text: &str, read: impl FnOnce(&DeTable) -> T) -> Option<T> {
    let text = plain_lines(text);
    let mut table = DeTable::parse(&text).ok()?.into_inner();
    fold_case(&mut table);
    Some(read(&table))
}

/// Puts keys and choices in lower case. A key that would then be there twice is left to be refused.
fn fold_case(table: &mut DeTable) {
    let written: BTreeSet<String> = table.keys().map(|key| key.get_ref().to_string()).collect();
    for (mut key, mut value) in std::mem::take(table) {
        let lower = key.get_ref().to_lowercase();
        if !written.contains(&lower) && !table.contains_key(lower.as_str()) {
            *key.get_mut() = lower.into();
        }
        match value.get_mut() {
            DeValue::String(word) if CHOICE_KEYS.contains(&key.get_ref().as_ref()) => {
                *word = word.to_lowercase().into()
            }
            DeValue::Table(_) if NAME_TABLES.contains(&key.get_ref().as_ref()) => {}
            DeValue::Table(inner) => fold_case(inner),
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    if let DeValue::Table(inner) = item.get_mut() {
                        fold_case(inner);
                    }
                }
            }
            _ => {}
        }
        table.insert(key, value);
    }
}

/// Tables merge key by key. A list replaces the preset's whole.
fn inherit<'text>(table: &mut DeTable<'text>, preset: DeTable<'text>) {
    for (key, fallback) in preset {
        let Some(own) = table.get_mut(key.get_ref().as_ref()) else {
            table.insert(key, fallback);
            continue;
        };
        if let (DeValue::Table(own), DeValue::Table(fallback)) =
            (own.get_mut(), fallback.into_inner())
        {
            inherit(own, fallback);
        }
    }
}
