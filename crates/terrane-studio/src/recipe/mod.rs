//! The recipe as the panel edits it, and its way back to a file.

mod merge;
#[cfg(test)]
mod tests;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result};
use bevy::prelude::Resource;
use terrane::Recipe;
use terrane::internals::{decode_text, write_whole};
use toml::Table;

use self::merge::table_of;

#[derive(Resource)]
pub struct Draft {
    /// Every key, with presets expanded.
    pub table: Table,
    /// Why `table` is refused, while it is.
    pub problem: Option<String>,
    /// What it was read from, with the comments.
    text: String,
    file: Option<PathBuf>,
    /// What `file` meant when it was last read or written, if that is known.
    baseline: Option<Table>,
}

impl Draft {
    pub fn new(recipe: &Recipe, text: Option<String>, file: Option<PathBuf>) -> Result<Self> {
        let table = table_of(recipe)?;
        let text = text.filter(|text| Recipe::from_toml(text).is_ok());
        let text = text.map_or_else(|| recipe.to_toml(), Ok)?;
        Ok(Self {
            baseline: file.is_some().then(|| table.clone()),
            table,
            problem: None,
            text,
            file,
        })
    }

    /// Makes `file` the one to write to, whatever it now holds.
    pub fn adopt(&mut self, file: Option<PathBuf>) {
        (self.file, self.baseline) = (file, None);
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Checks the table after a change. If it is a recipe, keys that it lacks get their defaults.
    pub fn accept(&mut self) -> Option<Recipe> {
        let outcome = recipe_of(&self.table).and_then(|recipe| Ok((table_of(&recipe)?, recipe)));
        // The line that an error names is of text that the user never sees.
        self.problem = outcome.as_ref().err().map(|error| {
            let text = error.to_string();
            let first = text.lines().next().unwrap_or_default();
            first
                .strip_prefix("line ")
                .and_then(|rest| rest.split_once(": "))
                .map_or(first, |own| own.1)
                .into()
        });
        let (table, recipe) = outcome.ok()?;
        self.table = table;
        Some(recipe)
    }

    /// Writes it with its comments and layout. In its own file, only the keys that were changed
    /// here are touched, so changes that were made to the file meanwhile stay too.
    pub fn write(&mut self, path: &Path) -> Result<()> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        let is_own = self.file.as_ref() == Some(&path) && path.exists();
        let text = if is_own { read_text(&path)? } else { self.text.clone() };
        let in_file = || path.display().to_string();
        let old = match self.baseline.as_ref().filter(|_| is_own) {
            Some(baseline) => relative_to(folder, baseline)?,
            None => table_of(&Recipe::from_toml(&text).with_context(in_file)?)?,
        };
        let new = relative_to(folder, &self.table)?;
        let text = merge::rewrite(&text, &old, &new).with_context(in_file)?;
        write_whole(&path, |file| file.write_all(text.as_bytes()))?;
        (self.text, self.baseline) = (text, Some(self.table.clone()));
        self.file = Some(path);
        Ok(())
    }
}

fn recipe_of(table: &Table) -> Result<Recipe> {
    Ok(Recipe::from_toml(&toml::to_string(table)?)?)
}

/// The same, with the files that are under `folder` named from there.
fn relative_to(folder: &Path, table: &Table) -> Result<Table> {
    let mut recipe = recipe_of(table)?;
    for path in recipe.paths_mut() {
        if let Ok(within) = path.strip_prefix(folder) {
            // Forward slashes, which every system reads.
            *path = within.to_string_lossy().replace(MAIN_SEPARATOR, "/").into();
        }
    }
    table_of(&recipe)
}

/// Decodes a file as the library does, but keeps Windows line ends, to write them back.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
    let text = decode_text(&bytes).unwrap_or_else(|readable| readable);
    Ok(if bytes.contains(&b'\r') { text.replace('\n', "\r\n") } else { text })
}
