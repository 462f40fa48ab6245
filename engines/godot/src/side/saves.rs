//! Saves, and the game's own data in them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, Os, ProjectSettings};
use godot::prelude::*;
use terrane::internals::is_same_file;
use terrane::side::{OpenSettings, Terrain};
use terrane::{Runtime, Saving, Simd};

use super::Terrane2D;
use crate::api::convert::strings;
use crate::report::{Outcome, logged};

/// Those that are being written, oldest first, each with its path. Freeing the node waits for them.
#[derive(Default)]
pub(super) struct Saves(VecDeque<(Saving, GString)>);

impl Drop for Saves {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|(saving, _)| _ = logged(saving.wait()));
    }
}

#[godot_api(secondary)]
impl Terrane2D {
    /// Writes the map to a file such as `user://slot.terrane`, which it belongs to from then on. With no path, or the
    /// same one, it writes only what has changed. A save is whole or absent. Gives false if it failed.
    #[func]
    fn save(&mut self, #[opt(default = "")] path: GString) -> bool {
        let started = self.begin_save(path);
        let is_written = started.is_ok() && self.collect_saves(true);
        self.finish(started) && is_written
    }

    /// Like [method save], in the background. Edits may go on, and [signal saved] or [signal failed] follows.
    #[func]
    fn start_save(&mut self, #[opt(default = "")] path: GString) -> bool {
        let started = self.begin_save(path);
        self.finish(started)
    }

    /// Whether a save from [method start_save] has yet to end.
    #[func]
    fn is_saving(&self) -> bool {
        !self.saves.0.is_empty()
    }

    /// Opens a save in place of the map. One in `res://` is only read, so the next [method save] needs a path. Gives
    /// false if that failed, and the map stays.
    #[func]
    fn open_save(&mut self, path: GString) -> bool {
        self.collect_saves(true);
        let opened = open(&path).map(|map| {
            self.accept_source();
            self.install(Some(map));
        });
        self.finish(opened)
    }

    /// The file that the map belongs to, or `""`.
    #[func]
    fn get_save_path(&mut self) -> GString {
        self.query(|map, _| Ok(save_path(map))).flatten().unwrap_or_default()
    }

    /// Keeps the game's own bytes, to be saved together with the ground. No bytes remove the key.
    #[func]
    fn set_data(&mut self, key: GString, value: PackedByteArray) -> bool {
        let value = Some(value.as_slice()).filter(|bytes| !bytes.is_empty());
        logged(self.map().and_then(|map| Ok(map.set_data(&key.to_string(), value)?))).is_some()
    }

    /// The bytes from [method set_data], or none.
    #[func]
    fn get_data(&mut self, key: GString) -> PackedByteArray {
        self.query(|map, _| Ok(map.data(&key.to_string()))).flatten().unwrap_or_default().into()
    }

    /// The keys that have data, sorted.
    #[func]
    fn get_data_keys(&mut self) -> PackedStringArray {
        self.query(|map, _| Ok(strings(map.data_keys()))).unwrap_or_default()
    }
}

impl Terrane2D {
    fn begin_save(&mut self, path: GString) -> Outcome<()> {
        // A file that is still being made is not yet the map's own.
        let latest = self.saves.0.back().map(|(_, path)| path.clone());
        let map = self.map()?;
        let path = Some(path).filter(|own| !own.is_empty()).or(latest).or_else(|| save_path(map));
        let path = path.ok_or("the map has no save yet; give a path")?;
        if path.begins_with("res://") && !Os::singleton().has_feature("editor") {
            Err(format!("{path}: an exported game cannot write there; save to user://"))?;
        }
        let file = on_disk(&path);
        let is_own = self.saves.0.iter().all(|(_, other)| on_disk(other) == file);
        let map = self.map_as_it_is()?;
        let is_own = is_own && map.save_path().is_some_and(|own| is_same_file(&own, &file));
        let saving = if is_own { map.start_save()? } else { map.start_save_as(file)? };
        self.saves.0.push_back((saving, path));
        Ok(())
    }

    /// Gives whether the last one to end succeeded. Call `emit_queued` afterwards.
    pub(super) fn collect_saves(&mut self, waits: bool) -> bool {
        let mut succeeded = true;
        while let Some((saving, path)) = self.saves.0.pop_front_if(|own| waits || own.0.is_done()) {
            succeeded = saving.wait().map_err(|error| self.fail(error)).is_ok();
            if succeeded {
                self.outbox.queue("saved", [path.to_variant()]);
            }
        }
        succeeded
    }
}

fn save_path(map: &Terrain) -> Option<GString> {
    map.save_path().map(|own| GString::from(own.to_string_lossy().as_ref()))
}

fn on_disk(path: &GString) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

fn open(path: &GString) -> Outcome<Terrain> {
    if !FileAccess::file_exists(path) {
        Err(format!("{path}: there is no such file"))?;
    }
    if !path.begins_with("res://") {
        return Ok(open_file(&on_disk(path))?);
    }
    // In an exported game it is inside a pack. Godot deletes the copy when it is dropped.
    let copy = FileAccess::create_temp_ex(ModeFlags::WRITE).extension("terrane").done();
    let mut copy = copy.ok_or("cannot make a temporary file")?;
    copy.store_buffer(&FileAccess::get_file_as_bytes(path));
    let file = on_disk(&copy.get_path_absolute());
    copy.close();
    let map = open_file(&file).map_err(|error| format!("{path}: {error}"))?;
    Ok(map.clone())
}

fn open_file(file: &Path) -> terrane::Result<Terrain> {
    let mut settings = OpenSettings::default();
    // A recipe would start the default runtime, whose threads never end.
    settings.runtime = Some(Runtime::new(0, Simd::Auto)?);
    Terrain::open_with(file, &settings)
}
