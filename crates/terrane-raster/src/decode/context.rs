//! Finds a recipe's files, and collects the sources, warnings and assumptions of reading them.

use std::fmt::Display;
use std::path::Path;

use terrane_base::Result;
use terrane_recipe::{Files, Source};

use super::reader_1::ReaderVersion;

#[derive(Default)]
pub(crate) struct Context<'a> {
    pub files: Option<&'a Files>,
    pub reader: ReaderVersion,
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
    pub assumptions: Vec<String>,
}

impl Context<'_> {
    pub fn find(&mut self, path: &Path) -> Result<Source> {
        let source = Source::find(path, self.files)?;
        self.add_source(&source);
        Ok(source)
    }

    /// Makes it one of the world's sources, which count in its hash and go into its saves.
    pub fn add_source(&mut self, source: &Source) {
        if !self.sources.contains(source) {
            self.sources.push(source.clone());
        }
    }

    pub fn warn(&mut self, path: &Path, warning: impl Display) {
        self.warnings.push(format!("{}: {warning}", path.display()));
    }

    /// Like `warn`, for what may hold of every tile: only the first is named.
    pub fn warn_once(&mut self, path: &Path, warning: impl Display) {
        if !self.reader.is_1 {
            note_once(&mut self.warnings, path, warning);
        }
    }

    /// Notes a choice that the file left open. The text names the flag that makes it.
    pub fn assume(&mut self, path: &Path, assumption: impl Display) {
        if !self.reader.is_1 {
            note_once(&mut self.assumptions, path, assumption);
        }
    }
}

fn note_once(notes: &mut Vec<String>, path: &Path, note: impl Display) {
    let note = format!(": {note}");
    if !notes.iter().any(|earlier| earlier.ends_with(&note)) {
        notes.push(format!("{}{note}", path.display()));
    }
}
