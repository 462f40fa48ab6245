//! Applying, undoing and sharing edits.

use std::borrow::Borrow;

use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::jobs::lock;

use super::World;
use crate::edit::{Edit, EditReport, Target};
use crate::identity::Identity;
use crate::sparse::{Author, Changed, Changes, Delta, Subject};

impl World {
    /// Changes the world, loaded or not. Queries see it at once, and streams at their next updates.
    ///
    /// An edit that fails changes nothing. The limit on a radius is 1024 spacings.
    pub fn apply(&self, edit: impl Borrow<Edit>) -> Result<EditReport> {
        self.commit(edit.borrow(), Author::Anyone)
    }

    /// For what happens in the world by itself, which a player should not have to undo.
    #[doc(hidden)]
    pub fn apply_without_undo(&self, edit: Edit) -> Result<EditReport> {
        self.commit(&edit, Author::Nobody)
    }

    fn commit(&self, edit: &Edit, author: Author) -> Result<EditReport> {
        // Holding the history lets one edit in at a time.
        let mut history = lock(&self.0.history);
        if let Edit::Flow { seconds } = *edit {
            let commit = |delta: &Delta| history.commit_flow(self.edits(), delta);
            let mut changes = lock(&self.0.simulation).flow(self.sampler(), seconds, commit)?;
            changes.retain(|changed| changed.subject != Subject::Data);
            return Ok(EditReport { area: self.area_of(&changes), ..EditReport::default() });
        }
        let (delta, report) = self.target().effect_of(edit)?;
        let changes = history.commit(self.edits(), &delta, author)?;
        Ok(EditReport { area: self.area_of(&changes), ..report })
    }

    /// Takes back the last edit, and says whether there was one to take back.
    ///
    /// It reverts only what that edit did: props that were harvested or grew back since stay so.
    /// An edit that changed nothing is a step like any other, but leaves what can be redone.
    /// [`Edit::Flow`] is no step: all water goes back to where it was before the edit.
    pub fn undo(&self) -> Result<bool> {
        lock(&self.0.history).step(self.edits(), false)
    }

    /// Applies again the last edit that was undone, and says whether there was one.
    pub fn redo(&self) -> Result<bool> {
        lock(&self.0.history).step(self.edits(), true)
    }

    /// Like [`World::apply`], and the edit also joins a history of the player's own.
    pub fn apply_as(&self, player: u32, edit: impl Borrow<Edit>) -> Result<EditReport> {
        self.commit(edit.borrow(), Author::Player(player))
    }

    /// Takes back a player's last edit, and leaves what others have done since. That is a new edit for
    /// [`World::undo`]. `None` if the player has none; otherwise the report has the area that changed,
    /// and the data of what it removed.
    ///
    /// Heights go back by as much as the edit moved them. Whatever else another edit has changed since
    /// stays as it is.
    pub fn undo_as(&self, player: u32) -> Result<Option<EditReport>> {
        self.step_as(player, false)
    }

    /// Does again what [`World::undo_as`] last took back for a player, by the same rules.
    pub fn redo_as(&self, player: u32) -> Result<Option<EditReport>> {
        self.step_as(player, true)
    }

    fn step_as(&self, player: u32, forwards: bool) -> Result<Option<EditReport>> {
        let mut data_removed = Vec::new();
        let changes =
            lock(&self.0.history).step_as(self.edits(), player, forwards, |delta, data| {
                self.target().stop_at_floor(delta)?;
                self.target().revert_data(delta, data).map(|dropped| data_removed = dropped)
            })?;
        Ok(changes.map(|changes| EditReport {
            area: self.area_of(&changes),
            data_removed,
            ..EditReport::default()
        }))
    }

    pub(super) fn target(&self) -> Target<'_> {
        Target {
            ground: self.sampler(),
            props: self.prop_index(),
            structures: self.structure_index(),
            volumes: self.volume_index(),
        }
    }

    /// A hash of the recipe, its pictures and all that edits have left. Worlds with the same hash
    /// have the same ground and props, however they came by them. Attached data is part of it, and that of
    /// [`World::set_data`] is not.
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

    /// Whether `area` may look different from above than at the revision `cursor`, which is moved on to now.
    /// Unlike a hash, it ignores water that runs steadily.
    #[doc(hidden)]
    pub fn poll_surface(&self, cursor: &mut u64, area: &Area) -> bool {
        let shows = |own: &Changed| {
            matches!(own.subject, Subject::Ground | Subject::Structure | Subject::Water(_))
                && own.rect.grown(1).area(self.spacing()).overlap(area).is_some()
        };
        self.edits().poll(cursor).is_some_and(|changes| match changes {
            Changes::Known(changes) => changes.iter().any(shows),
            Changes::Unknown => true,
        })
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
    /// are offsets, so they ride on this world's ground, but volumes and water keep their heights. It does not take `old`'s save.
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
        let moves =
            |own: &Changed| own.top_level.is_some() || matches!(own.subject, Subject::Water(_));
        let rects = changes.iter().map(|changed| changed.rect.grown(moves(changed).into()));
        let all = rects.reduce(|a, b| a.joined(&b))?;
        Some(all.shared(&self.extent()).unwrap_or(all).area(self.spacing()))
    }
}
