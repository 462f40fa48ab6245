//! Applying, undoing and sharing edits.

use std::borrow::Borrow;

use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::jobs::lock;

use super::World;
use crate::edit::{Edit, EditReport, Target};
use crate::identity::Identity;
use crate::sparse::Changed;

impl World {
    /// Changes the world, loaded or not. Queries see it at once, and streams at their next updates.
    ///
    /// An edit that fails changes nothing. The limit on a radius is 1024 spacings.
    pub fn apply(&self, edit: impl Borrow<Edit>) -> Result<EditReport> {
        self.commit(edit.borrow(), true)
    }

    /// For what happens in the world by itself, which a player should not have to undo.
    #[doc(hidden)]
    pub fn apply_without_undo(&self, edit: Edit) -> Result<EditReport> {
        self.commit(&edit, false)
    }

    fn commit(&self, edit: &Edit, can_be_undone: bool) -> Result<EditReport> {
        // Holding the history lets one edit in at a time.
        let mut history = lock(&self.0.history);
        let (delta, report) =
            Target { ground: self.sampler(), props: self.prop_index() }.effect_of(edit)?;
        let changes = history.commit(self.edits(), &delta, can_be_undone)?;
        Ok(EditReport { area: self.area_of(&changes), ..report })
    }

    /// Takes back the last edit, and says whether there was one to take back.
    ///
    /// It reverts only what that edit did: props that were harvested or grew back since stay so.
    /// An edit that changed nothing is a step like any other, but leaves what can be redone.
    pub fn undo(&self) -> Result<bool> {
        lock(&self.0.history).step(self.edits(), false)
    }

    /// Applies again the last edit that was undone, and says whether there was one.
    pub fn redo(&self) -> Result<bool> {
        lock(&self.0.history).step(self.edits(), true)
    }

    /// A hash of the recipe, its pictures and all that edits have left. Worlds with the same hash
    /// have the same ground and props, however they came by them. The game's data is no part of it.
    /// The first call reads the files; later ones only the plots whose props have changed since.
    ///
    /// A file that cannot be read counts as empty. [`World::try_hash`] fails instead.
    pub fn hash(&self) -> u64 {
        self.0.recipe_hash.get_or_partial(self.recipe(), &self.field().rasters)
            ^ self.edits().hash(None)
    }

    /// [`World::hash`], or an error if a source file of over 64 MiB has changed or gone since the
    /// world was opened. Once it has succeeded, it always does.
    pub fn try_hash(&self) -> Result<u64> {
        Ok(self.0.recipe_hash.get(self.recipe(), &self.field().rasters)? ^ self.edits().hash(None))
    }

    /// Areas that between them hold every edit, north to south and west to east. Each is at most
    /// 1024 spacings plus 64 m across, so their [regions](World::region) serve a late joiner in parts.
    pub fn edited_areas(&self) -> Vec<Area> {
        self.edits().edited_areas()
    }

    /// A hash of what [`World::region`] would give, without reading any of it.
    pub fn region_hash(&self, area: Area) -> Result<u64> {
        area.check().map(|()| self.edits().hash(Some(&area)))
    }

    /// The edited state of `area`, widened to whole tiles and plots, as compact bytes for
    /// [`World::apply_region`]. Its size follows the edited ground in it, not the area.
    pub fn region(&self, area: Area) -> Result<Vec<u8>> {
        area.check()?;
        self.edits().encode_region(area, self.identity()?)
    }

    /// Makes a region exactly as it was in the world that gave `bytes`, as one edit that can be
    /// undone. Returns the area that changed.
    ///
    /// Damaged bytes are refused, and change nothing. So are those of a world with another recipe,
    /// seed or source files, unless they are from the first release, which did not say.
    pub fn apply_region(&self, bytes: &[u8]) -> Result<Option<Area>> {
        let mut history = lock(&self.0.history);
        let parts = self.edits().decode_region(bytes, |other| self.identity()?.check(other))?;
        let (inverse, changes) = history.commit_parts(self.edits(), parts)?;
        history.push(inverse);
        Ok(self.area_of(&changes))
    }

    /// Takes the edits, the undo history and the game's data of `old`, in place of its own. Edits
    /// are offsets, so they ride on this world's ground. It does not take `old`'s save.
    ///
    /// If `old` has edits, the two must have the same spacing. A failure changes nothing.
    pub fn take_over_from(&self, old: &Self) -> Result<()> {
        let old_history = lock(&old.0.history).clone();
        let mut history = lock(&self.0.history);
        let (inverse, changes) =
            history.commit_parts(self.edits(), self.edits().parts_to_match(old.edits())?)?;
        if self.spacing() == old.spacing() {
            *history = old_history;
        } else if !changes.is_empty() {
            history.push(inverse);
        }
        drop(history);
        self.0.save.copy_data_from(&old.0.save);
        Ok(())
    }

    fn identity(&self) -> Result<Identity> {
        Identity::of(self.recipe(), self.sampler(), &self.0.identity)
    }

    fn area_of(&self, changes: &[Changed]) -> Option<Area> {
        // A sample that moves takes the triangles around it along.
        let rects =
            changes.iter().map(|changed| changed.rect.grown(changed.top_level.map_or(0, |_| 1)));
        let all = rects.reduce(|a, b| a.joined(&b))?;
        Some(all.shared(&self.extent()).unwrap_or(all).area(self.spacing()))
    }
}
