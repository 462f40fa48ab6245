//! Runs a stream's chores, step by step, as its changes are taken.

use std::time::Duration;

use terrane_base::Result;
use terrane_base::jobs::Budget;

use super::pace::Chore;
use super::plan::Scene;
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
    running: Option<(Chore, Duration)>,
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
        update.follow_world();
        let Stream {
            observers, bodies, planner, colliders, props, pace, morpher, world, tree, ..
        } = &mut *update.stream;
        props.follow_world();
        if goal == Goal::Everything {
            morpher.restart();
        }
        let alone = world.runtime().workers() == 0;
        let [solid, meshes, props] = [
            colliders.is_settled(bodies),
            planner.is_settled(observers),
            props.is_settled(observers),
        ]
        .map(|settled| !settled);
        pace.begin_update();
        for (chore, has_work) in [
            (Chore::Colliders, solid),
            (Chore::BuildColliders, solid),
            (Chore::Swap, tree.has_swaps()),
            (Chore::Plan, meshes),
            (Chore::Morph, true),
            (Chore::Props, props),
            (Chore::Deliver, meshes),
            (Chore::Build, meshes && alone),
            (Chore::BuildProps, props && alone),
        ] {
            pace.set_work(chore, has_work);
        }
        update
    }

    /// Does no more work in this update. The changes that are already made still follow, so what is
    /// shown stays whole. It suits a host that collects changes, and applies them outside the budget.
    pub fn wind_up(&mut self) {
        self.over = true;
    }

    fn follow_world(&mut self) -> bool {
        let Stream { tree, supply, planner, changes, .. } = &mut *self.stream;
        let began = supply.follow_world(tree, changes);
        if began {
            planner.unsettle();
            self.planned_for = None;
        }
        began
    }

    /// Takes one step within the budget, and says whether there was one.
    fn step_within(&mut self, budget: Budget) -> Result<bool> {
        let now = budget.spent();
        if let Some((chore, since)) = self.running.take() {
            self.stream.pace.record(chore, now - since);
        }
        let Some(chore) = self.stream.pace.choose(now, budget.length()) else {
            return Ok(false);
        };
        let more = self.step(chore)?;
        // A step that found nothing to do says nothing about what one costs.
        if more || matches!(chore, Chore::Plan | Chore::Morph) {
            self.running = Some((chore, now));
        }
        let Stream { pace, world, tree, .. } = &mut *self.stream;
        let alone = world.runtime().workers() == 0;
        pace.set_work(chore, more);
        // Each chore makes work for the next.
        pace.set_work(Chore::Swap, tree.has_swaps());
        match (chore, more) {
            (Chore::Colliders, true) => pace.set_work(Chore::BuildColliders, true),
            (Chore::BuildColliders, true) => pace.set_work(Chore::Colliders, true),
            (Chore::Plan, false) => {
                pace.set_work(Chore::Deliver, true);
                pace.set_work(Chore::Build, alone);
            }
            (Chore::Build, true) => pace.set_work(Chore::Deliver, true),
            (Chore::Props, true) => pace.set_work(Chore::BuildProps, alone),
            (Chore::BuildProps, true) => pace.set_work(Chore::Props, true),
            // New leaves may want splitting at once; plan again when nothing else is left to do.
            (Chore::Deliver | Chore::Build, false) | (Chore::Swap, _) => {
                let chores = [Chore::Deliver, Chore::Build, Chore::Swap];
                let drained = !chores.into_iter().any(|chore| pace.has_work(chore));
                if drained && self.planned_for.is_some_and(|revision| revision != tree.revision) {
                    pace.set_work(Chore::Plan, true);
                }
            }
            _ => {}
        }
        Ok(true)
    }

    /// Takes one step of a chore, and says whether it may have more to do.
    fn step(&mut self, chore: Chore) -> Result<bool> {
        let Stream {
            observers,
            bodies,
            tree,
            supply,
            planner,
            morpher,
            colliders,
            props,
            changes,
            ..
        } = &mut *self.stream;
        Ok(match chore {
            Chore::Colliders => colliders.step(bodies, changes)?,
            Chore::BuildColliders => colliders.build_here(changes)?,
            Chore::Swap => tree.swap(changes, &mut |mesh| supply.retire(mesh)),
            Chore::Plan => {
                let finished = planner.step(&mut Scene { observers, tree, supply, changes });
                if finished {
                    self.planned_for = Some(tree.revision);
                }
                !finished
            }
            Chore::Morph => {
                !morpher.step(tree, observers.revision, self.goal == Goal::Everything, changes)
            }
            Chore::Props => props.step(observers, changes),
            Chore::Deliver => supply.deliver(tree, |mesh| observers.distance(mesh), changes)?,
            Chore::Build => supply.queue.run_here(),
            Chore::BuildProps => props.queue.run_here(),
        })
    }

    /// Takes one step of a blocking load, and says whether there was one.
    fn step_blocking(&mut self) -> Result<bool> {
        if !self.stream.colliders.is_settled(&self.stream.bodies) {
            if !self.step(Chore::Colliders)? && !self.stream.colliders.queue.run_here() {
                self.stream.colliders.queue.wait();
            }
        } else if self.goal == Goal::Colliders {
            return Ok(false);
        } else if !self.stream.planner.is_settled(&self.stream.observers) {
            self.load_meshes()?;
        } else if self.stream.supply.refresh.revision < self.world_revision && self.follow_world() {
            // A round that was under way has ended; the edits since then get theirs.
        } else if !self.stream.props.is_settled(&self.stream.observers) {
            if !self.step(Chore::Props)? && !self.step(Chore::BuildProps)? {
                self.stream.props.queue.wait();
            }
        } else if self.stream.pace.has_work(Chore::Morph) {
            let more = self.step(Chore::Morph)?;
            self.stream.pace.set_work(Chore::Morph, more);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn load_meshes(&mut self) -> Result<()> {
        if self.step(Chore::Swap)?
            || self.step(Chore::Deliver)?
            || (self.stream.supply.refresh.has_expired() && self.follow_world())
        {
            return Ok(());
        }
        // Plan again before the workers run dry, but not after every chunk.
        let Stream { supply, tree, world, .. } = &*self.stream;
        let running_low = supply.queue.waiting() <= 2 * world.runtime().workers();
        let stale = self.planned_for != Some(tree.revision);
        if (stale && running_low) || supply.queue.is_idle() {
            while self.step(Chore::Plan)? {}
        } else if !supply.queue.run_here() {
            supply.queue.wait();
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
