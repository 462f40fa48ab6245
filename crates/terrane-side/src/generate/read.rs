//! Side-view recipes from TOML and from presets.

use std::path::Path;

use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::generators::Rules;
use terrane_recipe::parse::{self, Dialect, read_text, recipe_text};
use toml::de::DeTable;

use super::recipe::Recipe;

impl Dialect for Recipe {
    const GENERATORS: &[Rules<Self>] = &[Rules {
        presets: terrane_recipe::presets::SIDE_1,
        implied_preset: |_| None,
        defaults: "",
        check: Self::check_gen_1,
    }];
    const PRESET_NOUN: &str = "side-view preset";

    fn recognise(written: &DeTable) -> Result<()> {
        let problem =
            "this is not a side-view recipe; start it with view = \"side\" or preset = \"caves\"";
        let is_side_view = written.contains_key("view");
        is_side_view.then_some(()).ok_or_else(|| Error::new(ErrorKind::Recipe, problem))
    }

    fn finish(&mut self, generator: u32, _: &DeTable) {
        self.generator = generator;
    }
}

impl Recipe {
    /// The names that [`Recipe::preset`] knows.
    pub fn preset_names() -> Vec<&'static str> {
        parse::preset_names::<Self>()
    }

    /// A built-in recipe: `caves` or `islands`.
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_toml(Self::preset_toml(name)?)
    }

    /// The commented text of a built-in recipe.
    pub fn preset_toml(name: &str) -> Result<&'static str> {
        Ok(parse::find_preset::<Self>(name)?.1)
    }

    /// Reads a recipe file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), None)
    }

    pub(crate) fn read(path: &Path, held: Option<&[u8]>) -> Result<Self> {
        Self::from_toml(&read_text(path, held)?).map_err(|error| error.in_file(path))
    }

    /// Like [`Recipe::from_toml`], for the bytes of a file in UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_toml(&recipe_text(bytes)?)
    }

    /// Reads and checks the text of a recipe. It must have `view = "side"`, or name a side-view
    /// `preset`, which gives the keys that it leaves out.
    pub fn from_toml(text: &str) -> Result<Self> {
        parse::parse(text)
    }

    /// Whether the text of a recipe is meant for a side view, valid or not.
    #[doc(hidden)]
    pub fn is_meant_by(text: &str) -> bool {
        let is_side_view = |table: &DeTable| {
            let preset = table.get("preset").and_then(|name| name.get_ref().as_str());
            table.contains_key("view") || preset.is_some_and(|name| Self::preset_toml(name).is_ok())
        };
        parse::with_table(text, is_side_view) == Some(true)
    }
}
