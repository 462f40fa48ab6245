//! Carries a world's edits over to the ground of another recipe.

use super::World;
use crate::error::Result;
use crate::grid::{Area, MAX_COORDINATE};
use crate::jobs::lock;

impl World {
    /// Takes the edits, the undo history and the game's data of `old`, in place of its own. Edits
    /// are offsets, so they ride on this world's ground. It does not take `old`'s save.
    ///
    /// If `old` has edits, the two must have the same spacing, and the limit on a
    /// [region](World::region) applies. A failure changes nothing.
    pub fn take_over_from(&self, old: &Self) -> Result<()> {
        let everywhere = Area::around([0.0; 2], MAX_COORDINATE);
        let is_same_lattice = self.spacing() == old.spacing();
        let edits = old.region_hash(everywhere)?;
        if edits != self.region_hash(everywhere)? {
            self.apply_region(&old.region(everywhere)?)?;
        }
        if is_same_lattice {
            let history = lock(&old.0.history).clone();
            *lock(&self.0.history) = history;
        }
        let data = old.keeping().data.clone();
        let mut keeping = self.keeping();
        let keys: Vec<String> = keeping.data.keys().chain(data.keys()).cloned().collect();
        keeping.unsaved.extend(keys);
        keeping.data = data;
        Ok(())
    }
}
