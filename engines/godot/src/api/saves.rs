//! Saving and opening, and the game's own data in a save.

use std::collections::VecDeque;

use godot::prelude::*;
use terrane::{Saving, World};

use super::convert::strings;
use super::files;
use crate::report::Outcome;
use crate::terrain::Terrane3D;

#[derive(Default)]
pub(super) struct Saves {
    /// The one that was last opened or written, as the script wrote it.
    path: GString,
    /// Oldest first, which is the order that they end in. Dropping one waits for it.
    under_way: VecDeque<(GString, Saving)>,
    /// How many of the world's lost areas the log has told of.
    losses: usize,
}

impl Saves {
    pub fn is_idle(&self) -> bool {
        self.under_way.is_empty()
    }
}

#[godot_api(secondary)]
impl Terrane3D {
    /// Writes the recipe, the edits and the game's data to a `.terrane` file, such as `user://slot1.terrane`, and
    /// waits until it is on disk. With no path it writes to [method get_save_path]. Saving to the same file again
    /// writes only what changed. If it fails, the file is as it was, and [signal failed] says why.
    #[func]
    fn save(&mut self, #[opt(default = "")] path: GString) -> bool {
        self.end_saves(true);
        self.begin_save(&path) && self.end_saves(true)
    }

    /// Like [method save], but it writes in the background while the game goes on, and holds the world as it is now.
    /// If it gives true, [signal saved] or [signal failed] follows, even while the game is paused. Freeing the terrain
    /// waits for it.
    #[func]
    fn start_save(&mut self, #[opt(default = "")] path: GString) -> bool {
        let has_begun = self.begin_save(&path);
        self.watch_background();
        has_begun
    }

    /// Whether a save from [method start_save] has yet to signal.
    #[func]
    fn is_saving(&self) -> bool {
        !self.calls.saves.is_idle()
    }

    /// Whether there are edits or data that no finished save holds.
    #[func]
    fn has_unsaved_changes(&self) -> bool {
        self.ask(|world, _| Ok(world.has_unsaved_changes()))
    }

    /// The save that was last opened or written. It is empty at first, and after one in `res://` was opened.
    #[func]
    fn get_save_path(&self) -> GString {
        self.calls.saves.path.clone()
    }

    /// Puts a save's world in place of this one, whose unsaved edits are lost, and emits [signal opened]. The save has
    /// its own recipe, which holds until [member recipe] next changes. One in `res://` is never written to, since a
    /// copy is opened. If it fails, the world stays, and [signal failed] says why. Clients hear nothing of it, and must
    /// join again.
    #[func]
    fn open_save(&mut self, path: GString) -> bool {
        self.end_saves(true);
        match self.read_save(&path) {
            Ok(world) => {
                let path = if files::is_in_project(&path) { GString::new() } else { path };
                (self.calls.saves.path, self.calls.saves.losses) = (path, 0);
                self.replace_world(world);
                true
            }
            Err(error) => {
                self.fail(error);
                false
            }
        }
    }

    /// Stores the game's own bytes, such as those of [method @GlobalScope.var_to_bytes], to be saved together with the
    /// edits. An empty `value` removes the key. A key may have 1024 bytes, and its value 256 MiB.
    #[func]
    fn set_data(&mut self, key: GString, value: PackedByteArray) -> bool {
        let value = (!value.is_empty()).then(|| value.as_slice());
        self.ask(|world, _| Ok(world.set_data(&key.to_string(), value).map(|()| true)?))
    }

    /// What [method set_data] stored under `key`. It is empty if there is nothing.
    #[func]
    fn get_data(&self, key: GString) -> PackedByteArray {
        self.ask(|world, _| Ok(world.data(&key.to_string()).unwrap_or_default().into()))
    }

    /// The keys that have data, sorted.
    #[func]
    fn get_data_keys(&self) -> PackedStringArray {
        self.ask(|world, _| Ok(strings(world.data_keys())))
    }

    /// Where another program overwrote edits in the old file, so that a save under a new name had to give them up.
    #[func]
    fn get_lost_areas(&self) -> Array<Rect2> {
        self.ask(|world, origin| {
            Ok(world.lost_areas().into_iter().map(|area| origin.rect_of(area)).collect())
        })
    }
}

impl Terrane3D {
    fn begin_save(&mut self, path: &GString) -> bool {
        let Saves { path: written, under_way, .. } = &self.calls.saves;
        let latest = under_way.back().map_or(written, |own| &own.0);
        let path = if path.is_empty() { latest } else { path }.clone();
        // A save does not know that what was grazed is to grow back.
        self.navigation.regrow();
        let start = || -> Outcome<Saving> {
            if path.is_empty() {
                return Err(
                    "the terrain has no save yet; give a path, such as `user://slot1.terrane`"
                        .into(),
                );
            }
            // To a world's own file, this too writes only what changed.
            Ok(self.world()?.start_save_as(files::on_disk(&path)?)?)
        };
        match start() {
            Ok(saving) => {
                self.calls.saves.under_way.push_back((path, saving));
                true
            }
            Err(error) => {
                self.fail(error);
                false
            }
        }
    }

    /// Signals the saves that have ended, or waits for all that are under way now. Says whether they succeeded.
    pub(crate) fn end_saves(&mut self, waits: bool) -> bool {
        let all = &mut self.calls.saves.under_way;
        let count = all.iter().take_while(|own| waits || own.1.is_done()).count();
        let ended = Vec::from_iter(all.drain(..count).map(|(path, saving)| (path, saving.wait())));
        let succeeded = ended.iter().all(|own| own.1.is_ok());
        if let Some((path, _)) = ended.iter().rfind(|own| own.1.is_ok()) {
            self.calls.saves.path = path.clone();
        }
        let losses = self.world().map_or(0, |world| world.lost_areas().len());
        if losses > std::mem::replace(&mut self.calls.saves.losses, losses) {
            godot_warn!("Terrane: another program overwrote some edits; see `get_lost_areas`");
        }
        for (path, outcome) in ended {
            match outcome {
                Ok(()) => self.emit(|own| own.signals().saved().emit(&path)),
                Err(error) => self.fail(error),
            }
        }
        succeeded
    }

    fn read_save(&mut self, path: &GString) -> Outcome<World> {
        files::check_is_save(path)?;
        let settings = self.open_settings()?;
        if !files::is_in_project(path) {
            return Ok(World::open_with(files::on_disk(path)?, &settings)?);
        }
        let (folder, copy) = files::copy_out(path)?;
        let world =
            World::open_with(copy, &settings).map_err(|error| format!("{path}: {error}"))?;
        self.copies.keep(folder);
        Ok(world)
    }
}
