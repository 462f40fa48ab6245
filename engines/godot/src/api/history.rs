//! Undo and redo, for everyone and for each player.

use godot::prelude::*;
use terrane::{EditReport, World};

use super::convert::whole;
use super::edits::report_record;
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// Takes back the last edit, and says whether there was one. The history has 32 MiB, and is not saved.
    #[func]
    fn undo(&mut self) -> bool {
        self.change_regions(|world, _| Ok(world.undo()?))
    }

    /// Applies again the last edit that was undone, and says whether there was one.
    #[func]
    fn redo(&mut self) -> bool {
        self.change_regions(|world, _| Ok(world.redo()?))
    }

    /// How many times [method undo] would succeed.
    #[func]
    fn get_undo_steps(&self) -> i64 {
        self.ask(|world, _| Ok(world.stats().undo_steps as i64))
    }

    /// How many times [method redo] would succeed.
    #[func]
    fn get_redo_steps(&self) -> i64 {
        self.ask(|world, _| Ok(world.stats().redo_steps as i64))
    }

    /// Takes back the last edit that was made while [member editing_player] was `player`, and leaves what others
    /// have done since. It gives a report with the `area` and `data_removed`, which is empty if there was no edit.
    #[func]
    fn undo_as(&mut self, player: i64) -> VarDictionary {
        self.step_history_as(player, World::undo_as)
    }

    /// Does again what [method undo_as] last took back for `player`.
    #[func]
    fn redo_as(&mut self, player: i64) -> VarDictionary {
        self.step_history_as(player, World::redo_as)
    }
}

impl Terrane3D {
    fn step_history_as(
        &mut self,
        player: i64,
        step: fn(&World, u32) -> terrane::Result<Option<EditReport>>,
    ) -> VarDictionary {
        self.change_regions(|world, origin| {
            let report = step(world, whole("the player", player)?)?;
            Ok(report.map(|own| report_record(world, origin, &own, player)).unwrap_or_default())
        })
    }
}
