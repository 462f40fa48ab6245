//! The folder where unsaved work is kept, so that neither a crash nor an exit loses it.
//!
//! Each piece of work is a whole `.terrane` save, with a `.json` note beside it. A running Studio
//! holds a lock on its own note, which the system drops if it dies.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use bevy::prelude::Resource;
use serde_json::{Value, json};

/// The note of work that is no longer wanted.
const DISCARDED: &str = r#"{"discarded":true}"#;

#[derive(Resource)]
pub struct Recovery {
    folder: PathBuf,
    /// Work that no running Studio has open, newest first.
    pub found: Vec<UnsavedWork>,
}

pub struct UnsavedWork {
    pub path: PathBuf,
    pub note: Note,
    pub modified: SystemTime,
}

/// What the work was, and where it belongs.
#[derive(Clone, Default)]
pub struct Note {
    pub name: String,
    pub save: Option<PathBuf>,
    pub recipe_file: Option<PathBuf>,
}

/// One save in the folder, with its note locked by this process.
pub struct Slot {
    pub path: PathBuf,
    note: File,
}

impl Recovery {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let usual = || dirs::data_local_dir().unwrap_or_default().join("terrane-studio/recovery");
        let mut recovery = Self { folder: folder.unwrap_or_else(usual), found: Vec::new() };
        recovery.rescan();
        recovery
    }

    pub fn rescan(&mut self) {
        let paths =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|own| own.path());
        let saves = paths.filter(|path| path.extension().is_some_and(|own| own == "terrane"));
        let describe = |path: PathBuf| {
            let modified = path.metadata().and_then(|facts| facts.modified()).ok()?;
            let mut slot = Slot::hold(path.clone()).ok()?;
            if slot.read_text() == DISCARDED {
                slot.discard();
                return None;
            }
            Some(UnsavedWork { note: slot.read_note(), path, modified })
        };
        self.found = saves.filter_map(describe).collect();
        self.found.sort_by_key(|found| std::cmp::Reverse(found.modified));
    }

    pub fn new_slot(&self) -> Result<Slot> {
        fs::create_dir_all(&self.folder).with_context(|| self.folder.display().to_string())?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        Slot::hold(self.folder.join(format!("{now}-{}.terrane", std::process::id())))
    }
}

impl Slot {
    pub fn hold(path: PathBuf) -> Result<Self> {
        let note = path.with_extension("json");
        let note = File::options().read(true).write(true).create(true).truncate(false).open(note);
        let note = note.with_context(|| path.display().to_string())?;
        note.try_lock().context("another Studio has this work open")?;
        Ok(Self { path, note })
    }

    fn read_text(&mut self) -> String {
        let mut text = String::new();
        let read = self.note.rewind().and_then(|()| self.note.read_to_string(&mut text));
        read.map(|_| text).unwrap_or_default()
    }

    fn write_text(&mut self, text: &str) -> Result<()> {
        self.note.rewind()?;
        self.note.write_all(text.as_bytes())?;
        Ok(self.note.set_len(text.len() as u64)?)
    }

    /// A note that a crash cut short gives defaults, so that the work can still be opened.
    pub fn read_note(&mut self) -> Note {
        let note: Value = self.read_text().parse().unwrap_or_default();
        Note {
            name: note["name"].as_str().unwrap_or("untitled").into(),
            save: note["save"].as_str().map(Into::into),
            recipe_file: note["recipe_file"].as_str().map(Into::into),
        }
    }

    pub fn write_note(&mut self, Note { name, save, recipe_file }: &Note) -> Result<()> {
        let [save, recipe_file] =
            [save, recipe_file].map(|path| path.as_deref().and_then(Path::to_str));
        let note = json!({ "name": name, "save": save, "recipe_file": recipe_file });
        self.write_text(&note.to_string())
    }

    /// Deletes the work. Windows refuses while a world has the file open; the note then stays, to
    /// have it deleted later.
    pub fn discard(mut self) {
        self.write_text(DISCARDED).ok();
        drop(self.note);
        if fs::remove_file(&self.path).is_ok() || !self.path.exists() {
            for extension in ["terrane-journal", "json"] {
                fs::remove_file(self.path.with_extension(extension)).ok();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_could_not_be_deleted_is_not_offered_and_goes_later() {
        let folder = tempfile::tempdir().unwrap();
        let mut recovery = Recovery::new(Some(folder.path().into()));
        let slot = recovery.new_slot().unwrap();
        let path = slot.path.clone();
        // No system deletes a folder as a file.
        fs::create_dir(&path).unwrap();
        slot.discard();
        recovery.rescan();
        assert!(recovery.found.is_empty() && path.exists());

        fs::remove_dir(&path).unwrap();
        fs::write(&path, "work").unwrap();
        recovery.rescan();
        assert_eq!((recovery.found.len(), fs::read_dir(folder.path()).unwrap().count()), (0, 0));
    }
}
