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

#[derive(Resource)]
pub struct Recovery {
    folder: PathBuf,
    /// Work that no running Studio has open, newest first.
    pub found: Vec<Found>,
}

pub struct Found {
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

/// One place in the folder, held by this process.
pub struct Slot {
    pub path: PathBuf,
    note: File,
}

impl Recovery {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let usual = || dirs::data_local_dir().unwrap_or_default().join("terrane-studio/recovery");
        let mut recovery = Self { folder: folder.unwrap_or_else(usual), found: Vec::new() };
        recovery.look_again();
        recovery
    }

    pub fn look_again(&mut self) {
        let paths =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|own| own.path());
        let saves = paths.filter(|path| path.extension().is_some_and(|own| own == "terrane"));
        let describe = |path: PathBuf| {
            let modified = path.metadata().and_then(|facts| facts.modified()).ok()?;
            Some(Found { note: Slot::hold(path.clone()).ok()?.read_note(), path, modified })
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

    /// A note that a crash cut short still leaves the work itself.
    pub fn read_note(&mut self) -> Note {
        let mut text = String::new();
        let read = self.note.rewind().and_then(|()| self.note.read_to_string(&mut text));
        let note: Value = read.ok().and_then(|_| text.parse().ok()).unwrap_or_default();
        Note {
            name: note["name"].as_str().unwrap_or("untitled").into(),
            save: note["save"].as_str().map(Into::into),
            recipe_file: note["recipe_file"].as_str().map(Into::into),
        }
    }

    pub fn write_note(&mut self, Note { name, save, recipe_file }: &Note) -> Result<()> {
        let [save, recipe_file] =
            [save, recipe_file].map(|path| path.as_deref().and_then(Path::to_str));
        let text = json!({ "name": name, "save": save, "recipe_file": recipe_file }).to_string();
        self.note.rewind()?;
        self.note.write_all(text.as_bytes())?;
        Ok(self.note.set_len(text.len() as u64)?)
    }

    /// Deletes the work. What cannot be deleted is only offered again.
    pub fn discard(self) {
        drop(self.note);
        for extension in ["terrane", "terrane-journal", "json"] {
            fs::remove_file(self.path.with_extension(extension)).ok();
        }
    }
}
