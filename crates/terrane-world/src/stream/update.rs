//! Runs a stream's tasks, step by step, as its changes are taken.

use std::time::Duration;

use terrane_base::Result;
use terrane_base::jobs::Budget;

use super::levels::HYSTERESIS;
use super::plan::Scene;
use super::scheduler::Task;
use super::{Change, Stream};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Goal {
    Within(Budget),
    Colliders,
    Everything,
}

/// The changes of one [`Stream::update`] or [`Stream::load`], made as they are taken.
///
/// Take them all before drawing. If you stop early, the rest come first next time.
#[must_use = "an update does its work as its changes are taken"]
pub struct Update<'a> {
    stream: &'a mut Stream,
    goal: Goal,
    /// A load catches up with the edits up to this one, and does not chase later ones.
    world_revision: u64,
    /// The step under way, and how much of the budget was spent before it.
    running: Option<(Task, Duration)>,
    /// The revision of the tree when the last plan ended.
    planned_for: Option<u64>,
    over: bool,
}

impl<'a> Update<'a> {
    pub(super) fn new(stream: &'a mut Stream, goal: Goal) -> Self {
        let world_revision = stream.world.edits().revision();
        let mut update =
            Self { stream, goal, world_revision, running: None, planned_for: None, over: false };
        update.stream.colliders.follow_world();
        update.stream.sites.follow_world();
        update.stream.structures.follow_world();
        update.follow_world();
        let Stream {
            observers,
            bodies,
            planner,
            colliders,
            props,
            sites,
            structures,
            scheduler,
            morpher,
            world,
            tree,
            ..
        } = &mut *update.stream;
        props.follow_world();
        let alone = world.runtime().workers() == 0;
        if goal == Goal::Everything {
            morpher.restart();
            let cameras = (0..).map_while(|at| observers.get(at)).filter(|_| alone);
            let reach = tree.levels.view_range * HYSTERESIS;
            let views = cameras.filter_map(|own| tree.levels.view_around(own.on_map(), reach));
            views.for_each(|view| world.field().prepare(&view));
        }
        let [solid, meshes, props, sites] = [
            colliders.is_settled(bodies),
            planner.is_settled(observers),
            props.is_settled(observers),
            sites.is_settled([observers, bodies]) && structures.is_settled([observers, bodies]),
        ]
        .map(|settled| !settled);
        scheduler.begin_update();
        for (task, has_work) in [
            (Task::Colliders, solid),
            (Task::BuildColliders, solid),
            (Task::Swap, tree.has_swaps()),
            (Task::Plan, meshes),
            (Task::Morph, true),
            (Task::Props, props),
            (Task::Sites, sites),
            (Task::Deliver, meshes),
            (Task::Build, meshes && alone),
            (Task::BuildProps, props && alone),
            (Task::ListSites, sites && alone),
        ] {
            scheduler.set_work(task, has_work);
        }
        update
    }

    /// Does no more work in this update. The changes that are already made still follow, so what is
    /// shown stays whole. It suits a host that collects changes, and applies them outside the budget.
    pub fn wind_up(&mut self) {
        self.over = true;
    }

    fn follow_world(&mut self) -> bool {
        let Stream { tree, loader, planner, changes, .. } = &mut *self.stream;
        let began = loader.follow_world(tree, changes);
        if began {
            planner.unsettle();
            self.planned_for = None;
        }
        began
    }

    /// Takes one step within the budget, and says whether there was one.
    fn step_within(&mut self, budget: Budget) -> Result<bool> {
        let now = budget.spent();
        if let Some((task, since)) = self.running.take() {
            self.stream.scheduler.record(task, now - since);
        }
        let Some(task) = self.stream.scheduler.choose(now, budget.length()) else {
            return Ok(false);
        };
        let more = self.step(task)?;
        // A step that found nothing to do says nothing about what one costs.
        if more || matches!(task, Task::Plan | Task::Morph) {
            self.running = Some((task, now));
        }
        let Stream { scheduler, world, tree, .. } = &mut *self.stream;
        let alone = world.runtime().workers() == 0;
        scheduler.set_work(task, more);
        // Each task makes work for the next.
        scheduler.set_work(Task::Swap, tree.has_swaps());
        match (task, more) {
            (Task::Colliders, true) => scheduler.set_work(Task::BuildColliders, true),
            (Task::BuildColliders, true) => scheduler.set_work(Task::Colliders, true),
            (Task::Plan, false) => {
                scheduler.set_work(Task::Deliver, true);
                scheduler.set_work(Task::Build, alone);
            }
            (Task::Build, true) => scheduler.set_work(Task::Deliver, true),
            (Task::Props, true) => scheduler.set_work(Task::BuildProps, alone),
            (Task::BuildProps, true) => scheduler.set_work(Task::Props, true),
            (Task::Sites, true) => scheduler.set_work(Task::ListSites, alone),
            (Task::ListSites, true) => scheduler.set_work(Task::Sites, true),
            // New leaves may want splitting at once; plan again when nothing else is left to do.
            (Task::Deliver | Task::Build, false) | (Task::Swap, _) => {
                let tasks = [Task::Deliver, Task::Build, Task::Swap];
                let drained = !tasks.into_iter().any(|task| scheduler.has_work(task));
                if drained && self.planned_for.is_some_and(|revision| revision != tree.revision) {
                    scheduler.set_work(Task::Plan, true);
                }
            }
            _ => {}
        }
        Ok(true)
    }

    /// Takes one step of a task, and says whether it may have more to do.
    fn step(&mut self, task: Task) -> Result<bool> {
        let Stream {
            observers,
            bodies,
            tree,
            loader,
            planner,
            morpher,
            colliders,
            props,
            sites,
            structures,
            changes,
            ..
        } = &mut *self.stream;
        let budget =
            if let Goal::Within(budget) = &self.goal { budget } else { &Budget::UNLIMITED };
        Ok(match task {
            Task::Colliders => colliders.step(bodies, changes)?,
            Task::BuildColliders => colliders.build_here(budget, changes)?,
            Task::Swap => tree.swap(changes, &mut |mesh| loader.retire(mesh)),
            Task::Plan => {
                let finished = planner.step(&mut Scene { observers, tree, loader, changes });
                if finished {
                    self.planned_for = Some(tree.revision);
                }
                !finished
            }
            Task::Morph => {
                !morpher.step(tree, observers.revision, self.goal == Goal::Everything, changes)
            }
            Task::Props => props.step(observers, changes)?,
            Task::Sites => {
                structures.step([observers, bodies], changes)
                    || sites.step([observers, bodies], changes)?
            }
            Task::ListSites => sites.queue.step_here(budget),
            Task::Deliver => loader.deliver(tree, observers, changes)?,
            Task::Build => loader.queue.step_here(budget),
            Task::BuildProps => props.queue.step_here(budget),
        })
    }

    /// Takes one step of a blocking load, and says whether there was one.
    fn step_blocking(&mut self) -> Result<bool> {
        if !self.stream.colliders.is_settled(&self.stream.bodies) {
            if !self.step(Task::Colliders)? && !self.stream.colliders.queue.run_here() {
                self.stream.colliders.queue.wait();
            }
        } else if self.goal == Goal::Colliders {
            return Ok(false);
        } else if !self.stream.planner.is_settled(&self.stream.observers) {
            self.load_meshes()?;
        } else if self.stream.loader.refresh.revision < self.world_revision && self.follow_world() {
            // A round that was under way has ended; the edits since then get theirs.
        } else if !self.stream.props.is_settled(&self.stream.observers) {
            if !self.step(Task::Props)? && !self.step(Task::BuildProps)? {
                self.stream.props.queue.wait();
            }
        } else if !self.stream.sites.is_settled([&self.stream.observers, &self.stream.bodies]) {
            if !self.step(Task::Sites)? && !self.step(Task::ListSites)? {
                self.stream.sites.queue.wait();
            }
        } else if !self.stream.structures.is_settled([&self.stream.observers, &self.stream.bodies])
        {
            self.step(Task::Sites)?;
        } else if self.stream.scheduler.has_work(Task::Morph) {
            let more = self.step(Task::Morph)?;
            self.stream.scheduler.set_work(Task::Morph, more);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn load_meshes(&mut self) -> Result<()> {
        if self.step(Task::Swap)?
            || self.step(Task::Deliver)?
            || (self.stream.loader.refresh.has_expired() && self.follow_world())
        {
            return Ok(());
        }
        // Plan again before the workers run dry, but not after every chunk.
        let Stream { loader, tree, world, .. } = &*self.stream;
        let running_low = loader.queue.waiting() <= 2 * world.runtime().workers();
        let stale = self.planned_for != Some(tree.revision);
        if (stale && running_low) || loader.queue.is_idle() {
            while self.step(Task::Plan)? {}
        } else if !loader.queue.run_here() {
            loader.queue.wait();
        }
        Ok(())
    }
}

impl Iterator for Update<'_> {
    type Item = Change;

    fn next(&mut self) -> Option<Change> {
        while self.stream.changes.is_empty() && !self.over {
            let stepped = match self.goal {
                Goal::Within(budget) => self.step_within(budget),
                Goal::Colliders | Goal::Everything => self.step_blocking(),
            };
            self.over = !stepped.unwrap_or_else(|error| {
                self.stream.changes.push_back(Change::Failed { error });
                false
            });
        }
        self.stream.changes.pop_front()
    }
}

impl std::fmt::Debug for Update<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Update").field("goal", &self.goal).finish_non_exhaustive()
    }
}
