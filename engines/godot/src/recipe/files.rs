//! The project's files that a recipe names. Godot reads them, since in an exported game they are in its pack.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use godot::classes::{FileAccess, ProjectSettings, ResourceUid};
use godot::prelude::*;
use terrane::recipe::Heightmap;
use terrane::{Files, Recipe};

/// When a file was last written, and its length. `None` if it is not on the disk.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &str) -> Stamp {
    let on_disk = ProjectSettings::singleton().globalize_path(path).to_string();
    let facts = std::fs::metadata(on_disk).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

/// A path that Godot can open from anywhere.
pub fn resolve(path: &str, folder: &str) -> String {
    let path = match path.starts_with("uid://") {
        true => ResourceUid::ensure_path(path),
        false => GString::from(&path.replace('\\', "/")),
    };
    let whole = if path.is_absolute_path() { path } else { GString::from(folder).path_join(&path) };
    whole.simplify_path().to_string()
}

pub fn resolve_paths(recipe: &mut Recipe, folder: &str) {
    for path in recipe.paths_mut() {
        *path = resolve(&path.to_string_lossy(), folder).into();
    }
}

pub fn read(path: &str) -> Result<Arc<[u8]>, String> {
    if FileAccess::file_exists(path) {
        return Ok(FileAccess::get_file_as_bytes(path).as_slice().into());
    }
    Err(format!("there is no file {path}"))
}

/// Those that it names, and all that might lie beside its heightmap.
pub fn paths_of(recipe: &Recipe) -> Vec<String> {
    let sidecars = recipe.heightmap.iter().flat_map(Heightmap::sidecars);
    let all = Vec::from_iter(recipe.clone().paths_mut().map(std::mem::take).chain(sidecars));
    all.iter().map(|path| path.to_string_lossy().into()).collect()
}

/// The world opens without art that is missing, and warns of it.
pub fn read_all(recipe: &Recipe) -> Result<Files, String> {
    let needed = Vec::from_iter(recipe.without_art().paths_mut().map(std::mem::take));
    let mut files = Files::new();
    for path in paths_of(recipe) {
        match read(&path) {
            Ok(bytes) => drop(files.insert(path.into(), bytes)),
            Err(error) if needed.contains(&PathBuf::from(path)) => return Err(error),
            Err(_) => {}
        }
    }
    Ok(files)
}
