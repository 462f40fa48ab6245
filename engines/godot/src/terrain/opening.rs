//! Keeps the world in step with the recipe.

use godot::prelude::*;
use terrane::{OpenSettings, World};
use terrane_look::live::{Spawner, Task, collect};

use super::Terrane3D;
use crate::engine::is_editor;
use crate::recipe::Opener;
use crate::workers::Workers;

#[derive(Default)]
pub(super) struct Opening {
    /// The recipe that was last tried, and its revision then.
    tried: Option<(InstanceId, u64)>,
    task: Option<Task<terrane::Result<World>>>,
    /// Why that failed.
    pub problem: Option<String>,
}

#[godot_api(secondary)]
impl Terrane3D {
    /// Whether it has a world to answer from.
    #[func]
    fn is_open(&self) -> bool {
        self.world.is_some()
    }

    /// Follows a change of [member recipe] now, in place of in the background. Gives false if that failed.
    #[func]
    pub(super) fn apply_recipe(&mut self) -> bool {
        if self.opening.task.take().is_some() {
            self.opening.tried = None;
        }
        if let Some((opener, settings)) = self.take_request() {
            self.finish_opening(opener(settings));
        }
        self.world.is_some() && self.opening.problem.is_none()
    }
}

impl Terrane3D {
    fn workers(&mut self) -> Result<&Workers, String> {
        let workers = self.workers.take().map_or_else(Workers::new, Ok)?;
        Ok(self.workers.insert(workers))
    }

    pub(crate) fn spawner(&mut self) -> Result<Spawner, String> {
        Ok(self.workers()?.spawner())
    }

    /// What any world of this node must be opened with.
    pub(crate) fn open_settings(&mut self) -> Result<OpenSettings, String> {
        let mut settings = OpenSettings::default();
        settings.runtime = self.workers()?.runtime();
        Ok(settings)
    }

    fn recipe_state(&self) -> Option<(InstanceId, u64)> {
        self.recipe.as_ref().map(|own| (own.instance_id(), own.bind().revision()))
    }

    /// `None` unless the recipe has changed since it was last tried.
    fn take_request(&mut self) -> Option<(Opener, OpenSettings)> {
        let state = self.recipe_state();
        if std::mem::replace(&mut self.opening.tried, state) == state {
            return None;
        }
        let opener = self.recipe.as_ref()?.bind().opener();
        let request = opener.and_then(|opener| Ok((opener, self.open_settings()?)));
        let (opener, mut settings) = request.map_err(|error| self.set_problem(Some(error))).ok()?;
        settings.previous.clone_from(&self.world);
        Some((opener, settings))
    }

    /// A game's first world opens at once, so that scripts and bodies never find it missing.
    pub(super) fn follow_recipe(&mut self) {
        if self.world.is_none() && !is_editor() {
            self.apply_recipe();
            return;
        }
        if let Some(outcome) = collect(&mut self.opening.task) {
            self.finish_opening(outcome);
        }
        // A slider would otherwise replace each view before it is shown.
        if self.opening.task.is_none()
            && self.drawing.views[1].is_none()
            && let Some((opener, settings)) = self.take_request()
        {
            self.opening.task = self.spawner().ok().map(|own| own.spawn(|| opener(settings)));
        }
    }

    fn finish_opening(&mut self, outcome: terrane::Result<World>) {
        let world = outcome.map_err(|error| error.to_string()).and_then(|world| {
            let moved = match &self.world {
                Some(old) => world.take_over_from(old).map_err(|error| error.to_string()),
                None => Self::unpack_scene_edits(&world, self.scene_edits.as_slice()),
            };
            let refusal = |why| format!("the edits cannot move to this recipe's ground: {why}");
            moved.map(|()| world).map_err(refusal)
        });
        self.set_problem(world.as_ref().err().cloned());
        if let Ok(world) = world {
            let keeps_edits = self.world.is_some();
            self.install(world, keeps_edits);
        }
    }

    fn set_problem(&mut self, problem: Option<String>) {
        self.opening.problem.clone_from(&problem);
        self.base_mut().update_configuration_warnings();
        if let Some(error) = problem {
            self.fail(error);
        }
    }

    /// Puts a world from `open_settings` in place of the recipe's, until the recipe next changes.
    pub(crate) fn replace_world(&mut self, world: World) {
        self.opening = Opening { tried: self.recipe_state(), ..Opening::default() };
        self.install(world, false);
    }

    fn install(&mut self, world: World, keeps_edits: bool) {
        world.warnings().iter().for_each(|warning| godot_warn!("Terrane: {warning}"));
        self.world = Some(world);
        self.restream();
        self.renew_navigation(keeps_edits);
        // Or the last world's save could overwrite this one's.
        self.end_saves(true);
        self.emit(|own| own.signals().opened().emit());
    }
}
