//! Shares a frame's budget between tasks, by what their steps have lately cost.

use std::time::Duration;

use terrane_base::jobs::{Budget, StepCost, USABLE_SHARE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    Colliders,
    /// With workers, only ground that a body is about to need.
    BuildColliders,
    /// A split or a merge. It is apart from what leads to it, since a host may spend ten times as
    /// long on its changes.
    Swap,
    Plan,
    Morph,
    Props,
    Sites,
    Deliver,
    /// Only without workers.
    Build,
    /// Only without workers.
    BuildProps,
    /// Only without workers.
    ListSites,
}

/// In this order, each task may run until the update has used its share of the budget, so that
/// none waits on another's backlog. Then they share what is left.
const ORDER: [(Task, f64); 11] = [
    (Task::Colliders, USABLE_SHARE),
    (Task::BuildColliders, USABLE_SHARE),
    (Task::Swap, USABLE_SHARE),
    (Task::Plan, 0.4),
    (Task::Morph, 0.6),
    (Task::Props, 0.7),
    (Task::Sites, 0.75),
    (Task::Deliver, USABLE_SHARE),
    (Task::Build, USABLE_SHARE),
    (Task::BuildProps, USABLE_SHARE),
    (Task::ListSites, USABLE_SHARE),
];

impl Task {
    fn builds(self) -> bool {
        matches!(self, Self::BuildColliders | Self::Build | Self::BuildProps | Self::ListSites)
    }

    /// After this many updates with no time, it gets the first step of the next.
    fn patience(self) -> u8 {
        // Props and sites matter less than the ground that they stand on.
        if matches!(self, Self::BuildProps | Self::ListSites) { 8 } else { 2 }
    }
}

#[derive(Clone, Copy, Default)]
struct Record {
    /// Of a step, with the host's handling of its changes.
    cost: StepCost,
    /// Updates since it had work and was given no time.
    starved: u8,
    /// In the update under way.
    has_work: bool,
    has_stepped: bool,
}

#[derive(Default)]
pub(super) struct Scheduler {
    records: [Record; ORDER.len()],
    /// A build is a long step, and seldom fits after a plan. So it goes before one when the last
    /// update finished its own.
    builds_first: bool,
}

impl Scheduler {
    pub fn begin_update(&mut self) {
        self.builds_first = !self.has_work(Task::Plan) && !self.has_work(Task::Morph);
        for record in &mut self.records {
            let starved = record.has_work && !record.has_stepped;
            *record = Record {
                cost: record.cost,
                starved: if starved { record.starved.saturating_add(1) } else { 0 },
                ..Default::default()
            };
        }
    }

    pub fn set_work(&mut self, task: Task, has_work: bool) {
        self.records[task as usize].has_work = has_work;
    }

    pub fn has_work(&self, task: Task) -> bool {
        self.records[task as usize].has_work
    }

    pub fn record(&mut self, task: Task, took: Duration) {
        let record = &mut self.records[task as usize];
        record.cost.record(took);
        record.has_stepped = true;
    }

    /// The task whose step comes next, if one fits.
    pub fn choose(&self, elapsed: Duration, budget: Duration) -> Option<Task> {
        let record = |task: Task| &self.records[task as usize];
        let waiting = || ORDER.into_iter().filter(|&(task, _)| record(task).has_work);
        let fits = |task: Task, share: f64| {
            let least =
                if task.builds() { Budget::room_for_a_step(budget) } else { Duration::ZERO };
            (elapsed + record(task).cost.0.max(least)).as_secs_f64() <= budget.as_secs_f64() * share
        };
        let gives_way = |task: Task| {
            self.builds_first
                && record(Task::Build).has_work
                && matches!(
                    task,
                    Task::Plan
                        | Task::Morph
                        | Task::Props
                        | Task::BuildProps
                        | Task::Sites
                        | Task::ListSites
                )
        };
        let is_first_step = self.records.iter().all(|record| !record.has_stepped);
        let starved = waiting()
            .rev()
            .filter(|&(task, _)| is_first_step && record(task).starved >= task.patience());
        starved
            .max_by_key(|&(task, _)| record(task).starved)
            .or_else(|| waiting().find(|&(task, share)| !gives_way(task) && fits(task, share)))
            .or_else(|| waiting().find(|&(task, _)| fits(task, USABLE_SHARE)))
            .map(|(task, _)| task)
    }
}
