//! Carries a world's edits over to the ground of another recipe.

use terrane_base::Result;
use terrane_base::jobs::lock;

use super::World;

impl World {
    /// Takes the edits, the undo history and the game's data of `old`, in place of its own. Edits
    /// are offsets, so they ride on this world's ground. It does not take `old`'s save.
    ///
    /// If `old` has edits, the two must have the same spacing. A failure changes nothing.
    pub fn take_over_from(&self, old: &Self) -> Result<()> {
        let old_history = lock(&old.0.history).clone();
        let mut history = lock(&self.0.history);
        let (inverse, changes) =
            history.commit(self.edits(), self.edits().parts_to_match(old.edits())?)?;
        if self.spacing() == old.spacing() {
            *history = old_history;
        } else if !changes.is_empty() {
            history.push(inverse);
        }
        drop(history);
        self.0.save.copy_data_from(&old.0.save);
        Ok(())
    }
}
