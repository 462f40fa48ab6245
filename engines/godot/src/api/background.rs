//! Looks for saves and maps that have ended. A node's own frames stop while the game is paused, which is when
//! players save, so this follows those of the scene tree.

use godot::classes::Engine;
use godot::prelude::*;

use crate::terrain::Terrane3D;

const FRAME: &str = "process_frame";

#[godot_api(secondary)]
impl Terrane3D {
    #[func]
    fn _poll_background(&mut self) {
        self.end_saves(false);
        self.end_maps();
        self.watch_background();
    }
}

impl Terrane3D {
    /// Polls in each frame for as long as anything is under way.
    pub(super) fn watch_background(&mut self) {
        let main_loop = Engine::singleton().get_main_loop();
        let Some(mut tree) = main_loop.filter(|own| own.has_signal(FRAME)) else { return };
        let poll = self.base().callable("_poll_background");
        let is_idle = self.calls.saves.is_idle() && self.calls.maps.is_empty();
        match (tree.is_connected(FRAME, &poll), is_idle) {
            (false, false) => _ = tree.connect(FRAME, &poll),
            (true, true) => tree.disconnect(FRAME, &poll),
            _ => {}
        }
    }
}
