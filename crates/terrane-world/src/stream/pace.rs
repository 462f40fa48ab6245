//! Shares a frame's budget between chores, by what their steps have lately cost.

use std::time::Duration;

use terrane_base::jobs::{StepCost, USABLE_SHARE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chore {
    Colliders,
    /// With workers, only ground that a body is about to need.
    BuildColliders,
    /// A split or a merge. It is apart from what leads to it, since a host may spend ten times as
    /// long on its changes.
    Swap,
    Plan,
    Morph,
    Props,
    Deliver,
    /// Only without workers.
    Build,
    /// Only without workers.
    BuildProps,
}

/// In this order, each chore may run until the update has used its share of the budget, so that
/// none waits on another's backlog. Then they share what is left.
const ORDER: [(Chore, f64); 9] = [
    (Chore::Colliders, USABLE_SHARE),
    (Chore::BuildColliders, USABLE_SHARE),
    (Chore::Swap, USABLE_SHARE),
    (Chore::Plan, 0.4),
    (Chore::Morph, 0.6),
    (Chore::Props, 0.7),
    (Chore::Deliver, USABLE_SHARE),
    (Chore::Build, USABLE_SHARE),
    (Chore::BuildProps, USABLE_SHARE),
];

impl Chore {
    /// After this many updates with no time, it gets the first step of the next.
    fn patience(self) -> u8 {
        // Props matter less than the ground that they stand on.
        if self == Self::BuildProps { 8 } else { 2 }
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
pub(super) struct Pace {
    records: [Record; ORDER.len()],
    /// A build is a long step, and seldom fits after a plan. So it goes before one when the last
    /// update finished its own.
    builds_first: bool,
}

impl Pace {
    pub fn begin_update(&mut self) {
        self.builds_first = !self.has_work(Chore::Plan) && !self.has_work(Chore::Morph);
        for record in &mut self.records {
            let starved = record.has_work && !record.has_stepped;
            *record = Record {
                cost: record.cost,
                starved: if starved { record.starved.saturating_add(1) } else { 0 },
                ..Default::default()
            };
        }
    }

    pub fn set_work(&mut self, chore: Chore, has_work: bool) {
        self.records[chore as usize].has_work = has_work;
    }

    pub fn has_work(&self, chore: Chore) -> bool {
        self.records[chore as usize].has_work
    }

    pub fn record(&mut self, chore: Chore, took: Duration) {
        let record = &mut self.records[chore as usize];
        record.cost.record(took);
        record.has_stepped = true;
    }

    /// The chore whose step comes next, if one fits.
    pub fn choose(&self, elapsed: Duration, budget: Duration) -> Option<Chore> {
        let record = |chore: Chore| &self.records[chore as usize];
        let waiting = || ORDER.into_iter().filter(|&(chore, _)| record(chore).has_work);
        let fits = |chore: Chore, share: f64| {
            (elapsed + record(chore).cost.0).as_secs_f64() <= budget.as_secs_f64() * share
        };
        let gives_way = |chore: Chore| {
            self.builds_first
                && record(Chore::Build).has_work
                && matches!(chore, Chore::Plan | Chore::Morph | Chore::Props | Chore::BuildProps)
        };
        let is_first_step = self.records.iter().all(|record| !record.has_stepped);
        let starved = waiting()
            .rev()
            .filter(|&(chore, _)| is_first_step && record(chore).starved >= chore.patience());
        starved
            .max_by_key(|&(chore, _)| record(chore).starved)
            .or_else(|| waiting().find(|&(chore, share)| !gives_way(chore) && fits(chore, share)))
            .or_else(|| waiting().find(|&(chore, _)| fits(chore, USABLE_SHARE)))
            .map(|(chore, _)| chore)
    }
}
