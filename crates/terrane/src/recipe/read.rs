//! Recipes from and to TOML, with errors that point at their line.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::check::{Fault, check_versions};
use super::presets::DEFAULT_PRESET;
use super::{Recipe, suggest};
use crate::error::{Error, ErrorKind, Result};

const MAX_RECIPE_BYTES: usize = 4 << 20;

/// A recipe with any of these has ground of its own, and needs no preset.
const GROUND_KEYS: [&str; 3] = ["biome", "noise", "heightmap"];

/// Keys whose values are words of ours, not names of the user's.
const CHOICE_KEYS: [&str; 6] = ["as", "fractal", "kind", "model", "raw_order", "role"];

/// Read before the rest, since a newer recipe may have keys that this release does not know.
#[derive(Deserialize)]
pub(crate) struct Header {
    pub format: Option<u32>,
    pub generator: Option<u32>,
    pub preset: Option<String>,
}

impl Recipe {
    /// Reads a recipe file. The paths in it are taken as relative to the file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut recipe = Self::from_toml(&read_text(path)?).map_err(|error| error.in_file(path))?;
        for named in recipe.paths_mut() {
            // A recipe from Windows may separate folders with backslashes.
            let portable = named.to_string_lossy().replace('\\', "/");
            *named = path.parent().unwrap_or(path).join(portable);
        }
        Ok(recipe)
    }

    /// Like [`Recipe::from_toml`], for the bytes of a file in UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        check_length(bytes.len()).and_then(|()| Self::from_toml(&decode(bytes)?))
    }

    /// Whether a file under another extension, such as the `.txt` that Notepad adds, is TOML.
    pub(crate) fn is_in_file(path: &Path) -> bool {
        let is_small = path
            .metadata()
            .is_ok_and(|facts| facts.is_file() && facts.len() <= MAX_RECIPE_BYTES as u64);
        let text = is_small.then(|| decode(&std::fs::read(path).ok()?).ok()).flatten();
        text.is_some_and(|text| {
            let head = text.trim_start_matches('\u{feff}');
            head.contains('=')
                && DeTable::parse(head).is_ok_and(|table| !table.get_ref().is_empty())
        })
    }

    /// Reads and checks the text of a recipe, of at most 4 MiB.
    ///
    /// Keys that it leaves out come from its `preset`. One with no preset, biome, noise or
    /// heightmap starts from `highlands`.
    pub fn from_toml(text: &str) -> Result<Self> {
        check_length(text.len())?;
        let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let explain = |error: toml::de::Error| {
            at_offset(text, error.span().map(|span| span.start), &reword(error.message()))
        };
        let mut written = DeTable::parse(text).map_err(explain)?;
        fold_case(written.get_mut());
        let locate = |fault: Fault| {
            at_offset(text, offset_of(written.get_ref(), &fault.path), &fault.problem)
        };

        let header = Header::deserialize(Deserializer::from(written.clone())).map_err(explain)?;
        check_versions(header.format.unwrap_or(1), header.generator.unwrap_or(1))
            .map_err(locate)?;
        let mut table = written.clone();
        table.get_mut().remove("preset");
        let has_ground = GROUND_KEYS.iter().any(|&key| table.get_ref().contains_key(key));
        if let Some(name) = header.preset.as_deref().or((!has_ground).then_some(DEFAULT_PRESET)) {
            let preset = Self::preset_toml(name).map_err(|error| {
                locate(Fault { path: "preset".into(), problem: error.to_string() })
            })?;
            inherit(table.get_mut(), DeTable::parse(preset).map_err(explain)?.into_inner());
        }
        let mut recipe = Self::deserialize(Deserializer::from(table)).map_err(explain)?;
        // A file that names no version was written for the first.
        recipe.generator = header.generator.unwrap_or(1);
        if recipe.heightmap.is_some() && !written.get_ref().contains_key("spacing") {
            recipe.spacing = 0.0;
        }
        recipe.check().map_err(locate)?;
        Ok(recipe)
    }

    /// The recipe in full, with no preset left to expand.
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|cause| Error::new(ErrorKind::Recipe, cause.to_string()))
    }
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_RECIPE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::io(path, &cause))?;
    check_length(bytes.len()).and_then(|()| decode(&bytes)).map_err(|error| error.in_file(path))
}

pub(crate) fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_RECIPE_BYTES {
        return Err(Error::limit("the recipe is past the limit of 4 MiB"));
    }
    Ok(())
}

/// UTF-8, or the UTF-16 that Windows tools write.
fn decode(bytes: &[u8]) -> Result<String> {
    let utf16 = |body: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = body.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16(&units).ok()
    };
    let text = match bytes {
        [0xFF, 0xFE, body @ ..] => utf16(body, u16::from_le_bytes),
        [0xFE, 0xFF, body @ ..] => utf16(body, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok(),
    };
    text.ok_or_else(|| {
        Error::new(ErrorKind::Recipe, "the recipe is not UTF-8 text; save it as UTF-8")
    })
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
pub(crate) fn inherit<'text>(table: &mut DeTable<'text>, preset: DeTable<'text>) {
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

/// Where the value at `path` starts, or failing that the nearest table around it.
pub(crate) fn offset_of(table: &DeTable, path: &str) -> Option<usize> {
    let mut steps = path.split('.');
    let mut value: &Spanned<DeValue> = table.get(steps.next()?)?;
    for step in steps {
        let inner = match step.parse::<usize>() {
            Ok(index) => value.get_ref().get(index),
            Err(_) => value.get_ref().get(step),
        };
        let Some(inner) = inner else { break };
        value = inner;
    }
    Some(value.span().start)
}

pub(crate) fn at_offset(text: &str, offset: Option<usize>, problem: &str) -> Error {
    let Some(before) = offset.and_then(|offset| text.get(..offset)) else {
        return Error::new(ErrorKind::Recipe, problem);
    };
    let line = before.matches('\n').count();
    let quoted: String =
        text.lines().nth(line).unwrap_or_default().trim().chars().take(100).collect();
    Error::new(ErrorKind::Recipe, format!("line {}: {problem}\n    {quoted}", line + 1))
}

/// Turns serde's words for programmers into a designer's.
pub(crate) fn reword(message: &str) -> String {
    for (start, noun) in [("unknown field ", "key"), ("unknown variant ", "choice")] {
        let Some((word, rest)) =
            message.strip_prefix(start).and_then(|m| m.split_once(", expected"))
        else {
            continue;
        };
        let mut choices: Vec<&str> = rest.split('`').skip(1).step_by(2).collect();
        if choices.contains(&"generator") {
            choices.push("preset");
        }
        return format!("unknown {noun} {word}; {}", suggest(word.trim_matches('`'), &choices));
    }
    let Some((found, wanted)) =
        message.strip_prefix("invalid ").and_then(|m| m.rsplit_once(", expected "))
    else {
        return message.to_owned();
    };
    let found = match found.split_once(": ") {
        Some((_, "map")) => "a table".into(),
        Some((_, "sequence")) => "a list".into(),
        Some((_, what)) => {
            what.replace("floating point", "the number").replace("string", "the text")
        }
        None => found.replace("length", "a list of"),
    };
    let wanted = match wanted {
        "f64" => "a number, with no quotes or unit",
        "u8" | "u16" | "u32" | "u64" | "usize" => {
            "a whole number that is not negative, with no quotes"
        }
        "a string" | "path string" => "text in quotes",
        "a boolean" => "true or false",
        "a sequence" if found == "a table" => "a list; use double brackets, as in [[biome]]",
        "an array of length 3" => "three values, for red, green and blue",
        "an array of length 4" => "four numbers in brackets",
        "a sequence" => "a list in brackets",
        "an array of length 2" => "two numbers, such as [0, 100]",
        other if other.starts_with("struct ") => "a table of keys",
        other => other,
    };
    format!("found {found}, but this must be {wanted}")
}
