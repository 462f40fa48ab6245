//! The recipes that come with Terrane.

use super::{Recipe, suggest};
use crate::error::{Error, ErrorKind, Result};

const PRESETS: [(&str, &str); 6] = [
    ("highlands", include_str!("../../presets/highlands.toml")),
    ("alpine", include_str!("../../presets/alpine.toml")),
    ("canyon", include_str!("../../presets/canyon.toml")),
    ("dunes", include_str!("../../presets/dunes.toml")),
    ("archipelago", include_str!("../../presets/archipelago.toml")),
    ("valley", include_str!("../../presets/valley.toml")),
];

/// Fills in a recipe that has no ground of its own.
pub(super) const DEFAULT_PRESET: &str = "highlands";

impl Recipe {
    /// The names that [`Recipe::preset`] knows.
    pub fn preset_names() -> Vec<&'static str> {
        PRESETS.iter().map(|&(name, _)| name).collect()
    }

    /// A built-in recipe.
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_toml(Self::preset_toml(name)?)
    }

    /// The commented text of a built-in recipe.
    pub fn preset_toml(name: &str) -> Result<&'static str> {
        let found = PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name));
        found.map(|&(_, text)| text).ok_or_else(|| {
            let hint = suggest(name, &Self::preset_names());
            Error::new(ErrorKind::Recipe, format!("there is no preset `{name}`; {hint}"))
        })
    }
}
