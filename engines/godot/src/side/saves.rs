//! Saves, and the game's own data in them.

use std::collections::VecDeque;

use godot::prelude::*;
use terrane::Saving;
use terrane::internals::is_same_file;
use terrane::side::Terrain;

use super::Terrane2D;
use crate::api::convert::strings;
use crate::api::files;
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
        let file = files::on_disk(&path)?;
        let is_same = |other| files::on_disk(other).is_ok_and(|own| own == file);
        let is_own = self.saves.0.iter().all(|(_, other)| is_same(other));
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

fn open(path: &GString) -> Outcome<Terrain> {
    files::check_is_save(path)?;
    if !files::is_in_project(path) {
        return Ok(Terrain::open(files::on_disk(path)?)?);
    }
    let (_folder, copy) = files::copy_out(path)?;
    let map = Terrain::open(copy).map_err(|error| format!("{path}: {error}"))?;
    // A clone has no file, so the copy can go.
    Ok(map.clone())
}
