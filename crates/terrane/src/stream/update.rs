//! Shares a frame's budget between planning, handing over meshes, morphing and props.

use std::time::{Duration, Instant};

use super::plan::Scene;
use super::{Change, Stream};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Chore {
    Plan,
    Deliver,
    /// Only without workers.
    Build,
    Morph,
    Props,
    /// Only without workers.
    BuildProps,
}

const CHORES: usize = 6;

/// What each chore's step has lately cost, with the host's handling of its changes.
#[derive(Default)]
pub(super) struct Pace {
    costs: [Duration; CHORES],
    /// Updates since each chore had work and was given no time.
    starved: [u8; CHORES],
}

impl Pace {
    /// Follows a rise quickly and a fall slowly, so that it errs on the long side. One step can at
    /// most double it, since a thread that lost its core says nothing about the next step.
    fn record(&mut self, chore: Chore, took: Duration) {
        let cost = &mut self.costs[chore as usize];
        let ceiling = if cost.is_zero() { took } else { *cost * 2 };
        *cost = took.min(ceiling).max(*cost * 31 / 32);
    }
}

/// The changes of one [`Stream::update`] or [`Stream::load`], made as they are taken.
///
/// Take them all before drawing. If you stop early, the rest come first next time.
#[must_use = "an update does its work as its changes are taken"]
pub struct Update<'a> {
    stream: &'a mut Stream,
    started: Instant,
    /// `None` for a blocking load.
    budget: Option<Duration>,
    running: Option<(Chore, Instant)>,
    /// Whether each chore has had a step, and whether it has nothing more to do in this update.
    stepped: [bool; CHORES],
    idle: [bool; CHORES],
    /// The revision of the tree when the last plan ended.
    planned_for: Option<u64>,
    over: bool,
}

impl<'a> Update<'a> {
    pub(super) fn new(stream: &'a mut Stream, budget: Option<Duration>) -> Self {
        let mut idle = [false; CHORES];
        idle[Chore::Plan as usize] = stream.planner.is_settled(&stream.observers);
        idle[Chore::Build as usize] = stream.world.runtime().workers() > 0;
        stream.props.follow_world();
        idle[Chore::Props as usize] = stream.props.is_settled(&stream.observers);
        idle[Chore::BuildProps as usize] =
            idle[Chore::Build as usize] || idle[Chore::Props as usize];
        if budget.is_none() {
            stream.morpher.restart();
        }
        let started = Instant::now();
        Self {
            stream,
            started,
            budget,
            running: None,
            stepped: [false; CHORES],
            idle,
            planned_for: None,
            over: false,
        }
    }

    /// Chooses the next step that fits. Each chore in turn gets a share of the budget, so that none
    /// waits on another's backlog; then they share what is left.
    fn choose(&mut self, budget: Duration, now: Instant) -> Option<Chore> {
        const ORDER: [(Chore, f64); CHORES] = [
            (Chore::Plan, 0.4),
            (Chore::Morph, 0.6),
            (Chore::Props, 0.7),
            (Chore::Deliver, 0.9),
            (Chore::Build, 0.9),
            (Chore::BuildProps, 0.9),
        ];
        // The rest of the budget is a margin for steps that run over.
        const LAST_SHARE: f64 = 0.9;
        const PATIENCE: u8 = 2;
        let (pace, elapsed) = (&self.stream.pace, now - self.started);
        let waiting = || ORDER.into_iter().filter(|&(chore, _)| !self.idle[chore as usize]);
        let fits = |chore: Chore, share: f64| {
            (elapsed + pace.costs[chore as usize]).as_secs_f64() <= budget.as_secs_f64() * share
        };
        // A chore that never fits gets the first step of an update now and then.
        let starved = waiting().filter(|&(chore, _)| {
            pace.starved[chore as usize] >= PATIENCE && self.stepped == [false; CHORES]
        });
        starved
            .max_by_key(|&(chore, _)| pace.starved[chore as usize])
            .or_else(|| waiting().find(|&(chore, share)| fits(chore, share)))
            .or_else(|| waiting().find(|&(chore, _)| fits(chore, LAST_SHARE)))
            .map(|(chore, _)| chore)
    }

    /// Takes one step within the budget, and says whether there was one.
    fn step_within(&mut self, budget: Duration) -> bool {
        let now = Instant::now();
        if let Some((chore, since)) = self.running.take() {
            self.stream.pace.record(chore, now - since);
        }
        let Some(chore) = self.choose(budget, now) else {
            for (chore, starved) in self.stream.pace.starved.iter_mut().enumerate() {
                *starved = if self.stepped[chore] || self.idle[chore] {
                    0
                } else {
                    starved.saturating_add(1)
                };
            }
            return false;
        };
        let (worked, more) = match chore {
            Chore::Plan => (true, !self.plan()),
            Chore::Morph => (true, !self.morph(false)),
            Chore::Deliver => [self.deliver(); 2].into(),
            Chore::Build => [self.stream.supply.queue.run_here(); 2].into(),
            Chore::Props => [self.tend_props(); 2].into(),
            Chore::BuildProps => [self.stream.props.queue.run_here(); 2].into(),
        };
        self.idle[chore as usize] = !more;
        if worked {
            self.stepped[chore as usize] = true;
            self.running = Some((chore, now));
        }
        self.wake_after(chore, more);
        true
    }

    /// Each chore makes work for the next.
    fn wake_after(&mut self, chore: Chore, more: bool) {
        let no_workers = self.stream.world.runtime().workers() == 0;
        match chore {
            Chore::Plan if !more => {
                self.idle[Chore::Deliver as usize] = false;
                self.idle[Chore::Build as usize] = !no_workers;
            }
            Chore::Build if more => self.idle[Chore::Deliver as usize] = false,
            Chore::Props if more => self.idle[Chore::BuildProps as usize] = !no_workers,
            Chore::BuildProps if more => self.idle[Chore::Props as usize] = false,
            // New leaves may want splitting at once; plan again when nothing else is left to do.
            Chore::Deliver | Chore::Build => {
                let drained =
                    self.idle[Chore::Deliver as usize] && self.idle[Chore::Build as usize];
                if drained
                    && self
                        .planned_for
                        .is_some_and(|revision| revision != self.stream.tree.revision)
                {
                    self.idle[Chore::Plan as usize] = false;
                }
            }
            _ => {}
        }
    }

    /// Takes one step of a blocking load, and says whether there was one.
    fn step_blocking(&mut self) -> bool {
        if self.stream.planner.is_settled(&self.stream.observers) {
            if !self.stream.props.is_settled(&self.stream.observers) {
                if !self.tend_props() && !self.stream.props.queue.run_here() {
                    self.stream.props.queue.wait();
                }
                return true;
            }
            let morphed = self.idle[Chore::Morph as usize] || self.morph(true);
            return !std::mem::replace(&mut self.idle[Chore::Morph as usize], morphed);
        }
        if self.deliver() {
            return true;
        }
        // Plan again before the workers run dry, but not after every chunk.
        let running_low =
            self.stream.supply.queue.waiting() <= 2 * self.stream.world.runtime().workers();
        let stale = self.planned_for != Some(self.stream.tree.revision);
        if self.planned_for.is_none()
            || (stale && running_low)
            || self.stream.stats().chunks_queued == 0
        {
            while !self.plan() {}
        } else if !self.stream.supply.queue.run_here() {
            self.stream.supply.queue.wait();
        }
        true
    }

    /// Whether the step finished a plan.
    fn plan(&mut self) -> bool {
        let Stream { observers, tree, supply, changes, planner, .. } = &mut *self.stream;
        let finished = planner.step(&mut Scene { observers, tree, supply, changes });
        if finished {
            self.planned_for = Some(tree.revision);
        }
        finished
    }

    /// Whether the step finished a sweep.
    fn morph(&mut self, snap: bool) -> bool {
        let Stream { observers, tree, changes, morpher, .. } = &mut *self.stream;
        morpher.step(tree, observers.revision, snap, changes)
    }

    /// Says whether there was anything to do.
    fn tend_props(&mut self) -> bool {
        let Stream { observers, props, changes, .. } = &mut *self.stream;
        props.step(observers, changes)
    }

    /// Hands over one mesh, and says whether there was one.
    fn deliver(&mut self) -> bool {
        let Stream { observers, tree, supply, changes, .. } = &mut *self.stream;
        let Some((mesh, from_cache)) = supply.take() else { return false };
        let key = mesh.key();
        if !tree.accepts(key) {
            supply.retire(mesh);
            return true;
        }
        if from_cache {
            supply.count_cache_hit();
        }
        let distance = observers.distance(&mesh);
        tree.add(mesh, distance, changes);
        tree.try_split(key.parent(), changes);
        true
    }
}

impl Iterator for Update<'_> {
    type Item = Change;

    fn next(&mut self) -> Option<Change> {
        while self.stream.changes.is_empty() && !self.over {
            self.over = !match self.budget {
                Some(budget) => self.step_within(budget),
                None => self.step_blocking(),
            };
        }
        self.stream.changes.pop_front()
    }
}

impl std::fmt::Debug for Update<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Update").field("budget", &self.budget).finish_non_exhaustive()
    }
}
