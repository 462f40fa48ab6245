//! Side-view recipes from TOML and from presets, with errors that point at their line.

use std::path::Path;

use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::Recipe;
use crate::error::{Error, ErrorKind, Result};
use crate::recipe::check::{Fault, check_versions};
use crate::recipe::read::{Header, at_offset, check_length, inherit, offset_of, read_text, reword};
use crate::recipe::suggest;

const PRESETS: [(&str, &str); 2] = [
    ("caves", include_str!("../../presets/caves.toml")),
    ("islands", include_str!("../../presets/islands.toml")),
];

impl Recipe {
    /// The names that [`Recipe::preset`] knows.
    pub fn preset_names() -> Vec<&'static str> {
        PRESETS.map(|(name, _)| name).into()
    }

    /// A built-in recipe: `caves` or `islands`.
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_toml(Self::preset_toml(name)?)
    }

    /// The commented text of a built-in recipe.
    pub fn preset_toml(name: &str) -> Result<&'static str> {
        let found = PRESETS.into_iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name));
        let (_, text) = found.ok_or_else(|| {
            let hint = suggest(name, &Self::preset_names());
            Error::new(ErrorKind::Recipe, format!("there is no side-view preset `{name}`; {hint}"))
        })?;
        Ok(text)
    }

    /// Reads a recipe file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_toml(&read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads and checks the text of a recipe. It must have `view = "side"`, or name a side-view
    /// `preset`, which gives the keys that it leaves out.
    pub fn from_toml(text: &str) -> Result<Self> {
        check_length(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        let explain = |error: toml::de::Error| {
            at_offset(text, error.span().map(|span| span.start), &reword(error.message()))
        };
        let written = DeTable::parse(text).map_err(explain)?;
        let locate = |Fault { path, problem }| {
            at_offset(text, offset_of(written.get_ref(), &path), &problem)
        };
        let Header { format, generator, preset } =
            Header::deserialize(Deserializer::from(written.clone())).map_err(explain)?;
        check_versions(format.unwrap_or(1), generator.unwrap_or(1)).map_err(locate)?;
        let mut table = written.clone();
        table.get_mut().remove("preset");
        if let Some(name) = preset {
            let fault = |error: Error| Fault { path: "preset".into(), problem: error.to_string() };
            let preset = Self::preset_toml(&name).map_err(fault).map_err(locate)?;
            inherit(table.get_mut(), DeTable::parse(preset).map_err(explain)?.into_inner());
        }
        if !table.get_ref().contains_key("view") {
            let problem = "this is not a side-view recipe; start it with view = \"side\" or preset = \"caves\"";
            return Err(Error::new(ErrorKind::Recipe, problem));
        }
        let recipe = Self::deserialize(Deserializer::from(table)).map_err(explain)?;
        recipe.check().map_err(locate)?;
        Ok(recipe)
    }

    /// Whether the text of a recipe is meant for a side view, right or not.
    #[cfg(feature = "formats")]
    pub(crate) fn is_meant_by(text: &str) -> bool {
        let Ok(table) = text.trim_start_matches('\u{feff}').parse::<toml::Table>() else {
            return false;
        };
        let preset = table.get("preset").and_then(toml::Value::as_str);
        table.contains_key("view") || preset.is_some_and(|name| Self::preset_toml(name).is_ok())
    }
}
