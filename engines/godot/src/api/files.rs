//! From Godot's paths to files on disk.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, Os, ProjectSettings};
use godot::prelude::*;
use tempfile::TempDir;

use crate::report::Outcome;

/// In bytes.
const PIECE: i64 = 1 << 20;
/// How every save starts.
const MAGIC: &[u8] = b"SQLite format 3\0";

/// The folders of saves that were copied out of the project. They are deleted when they are dropped.
#[derive(Default)]
pub struct Copies(Vec<TempDir>);

impl Copies {
    /// The one before stays too, since a view may still show its world.
    pub(super) fn keep(&mut self, folder: TempDir) {
        self.0.drain(..self.0.len().saturating_sub(1));
        self.0.push(folder);
    }
}

/// As in the rest of Godot, a relative path is the project's.
fn absolute(path: &GString) -> GString {
    if path.is_relative_path() { GString::from("res://").path_join(path) } else { path.clone() }
}

pub fn is_in_project(path: &GString) -> bool {
    ["res://", "uid://"].into_iter().any(|scheme| absolute(path).begins_with(scheme))
}

/// Where a path is on disk. An exported game's `res://` is nowhere.
pub fn on_disk(path: &GString) -> Outcome<PathBuf> {
    let global = |path: &GString| {
        PathBuf::from(ProjectSettings::singleton().globalize_path(path).to_string())
    };
    let project = global(&"res://project.godot".into());
    if is_in_project(path) && !(project.is_absolute() && project.exists()) {
        return Err(format!("`{path}` is inside the exported game; use a `user://` path").into());
    }
    Ok(global(&absolute(path)))
}

fn open(path: &GString) -> Outcome<Gd<FileAccess>> {
    FileAccess::open(&absolute(path), ModeFlags::READ).ok_or_else(|| {
        let problem = match (FileAccess::file_exists(&absolute(path)), is_in_project(path)) {
            (true, _) => "cannot be read",
            (false, true) => "does not exist; an export holds it only if its filters name it",
            (false, false) => "does not exist",
        };
        format!("`{path}` {problem}").into()
    })
}

/// The library would open a recipe or a picture too.
pub fn check_is_save(path: &GString) -> Outcome<()> {
    if open(path)?.get_buffer(MAGIC.len() as i64).as_slice() != MAGIC {
        return Err(format!("`{path}` is not a save").into());
    }
    Ok(())
}

pub(super) fn read(path: &GString) -> Outcome<PackedByteArray> {
    let mut file = open(path)?;
    let length = file.get_length() as i64;
    Ok(file.get_buffer(length))
}

/// Copies a file, which may be in a pack, to a temporary folder.
pub fn copy_out(path: &GString) -> Outcome<(TempDir, PathBuf)> {
    let mut source = open(path)?;
    let mut copy = || {
        let folder =
            TempDir::with_prefix_in("terrane-", Os::singleton().get_temp_dir().to_string())?;
        let target = folder.path().join(path.get_file().to_string()).with_extension("terrane");
        let mut file = File::create(&target)?;
        let pieces = std::iter::repeat_with(|| source.get_buffer(PIECE));
        pieces
            .take_while(|own| !own.is_empty())
            .try_for_each(|own| file.write_all(own.as_slice()))?;
        std::io::Result::Ok((folder, target))
    };
    Ok(copy()
        .map_err(|cause| format!("`{path}` cannot be copied to a temporary folder: {cause}"))?)
}
