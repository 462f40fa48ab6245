//! Finds a recipe's files, and notes each one, what is odd about it and what was assumed.

use std::fmt::Display;
use std::path::Path;

use terrane_base::Result;
use terrane_recipe::{Files, Source};

use crate::decode::released::Reader;

#[derive(Default)]
pub(crate) struct Library<'a> {
    pub files: Option<&'a Files>,
    pub reader: Reader,
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
    pub assumptions: Vec<String>,
}

impl Library<'_> {
    pub fn find(&mut self, path: &Path) -> Result<Source> {
        let source = Source::find(path, self.files)?;
        self.keep(&source);
        Ok(source)
    }

    /// Makes it one of the world's sources, which count in its hash and go into its saves.
    pub fn keep(&mut self, source: &Source) {
        if !self.sources.contains(source) {
            self.sources.push(source.clone());
        }
    }

    pub fn warn(&mut self, path: &Path, warning: impl Display) {
        self.warnings.push(format!("{}: {warning}", path.display()));
    }

    /// Like `warn`, for what may hold of every tile: only the first is named.
    pub fn warn_once(&mut self, path: &Path, warning: impl Display) {
        if !self.reader.is_released {
            note_once(&mut self.warnings, path, warning);
        }
    }

    /// Notes a choice that the file left open. The text names the flag that makes it.
    pub fn assume(&mut self, path: &Path, assumption: impl Display) {
        if !self.reader.is_released {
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
