//! One agent's facts, goal and plan.

use std::collections::VecDeque;
use std::sync::Arc;

use super::facts::Facts;
use super::planner::Planner;

/// Pursues a planner's goals for one agent. Each frame, [`Mind::set`] what it senses, ask
/// [`Mind::think`] what to do, and say when that has succeeded or failed.
#[derive(Clone, Debug)]
pub struct Mind {
    pub(super) planner: Arc<Planner>,
    pub(super) facts: Facts,
    pub(super) goal: Option<usize>,
    pub(super) plan: VecDeque<usize>,
    /// Actions that have failed, with the seconds until each may be tried again.
    pub(super) cooldowns: Vec<(usize, f64)>,
    /// Whether anything has changed since it last thought.
    pub(super) is_stale: bool,
}

impl Mind {
    /// It has no goal until it first thinks.
    pub fn new(planner: Arc<Planner>, facts: Facts) -> Self {
        Self {
            planner,
            facts,
            goal: None,
            plan: VecDeque::new(),
            cooldowns: Vec::new(),
            is_stale: true,
        }
    }

    /// What it knows.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Tells it a fact.
    pub fn set(&mut self, fact: &str, value: impl Into<i32>) {
        self.is_stale |= self.facts.set(fact, value);
    }

    /// The name of the goal that it pursues.
    pub fn goal(&self) -> Option<&str> {
        self.goal.map(|goal| &*self.planner.goals[goal].name)
    }

    /// The names of the actions that it has yet to finish, in order.
    pub fn plan(&self) -> impl Iterator<Item = &str> {
        self.plan.iter().map(|&action| &*self.planner.actions[action].name)
    }

    /// The action to work on, `seconds` after the last call; `None` if no goal is unmet and within
    /// reach. It plans again only if its plan no longer works, or a more urgent goal has come up.
    pub fn think(&mut self, seconds: f64) -> Option<&str> {
        let waiting = self.cooldowns.len();
        self.cooldowns.retain_mut(|(_, left)| {
            *left -= seconds.max(0.0);
            *left > 0.0
        });
        if std::mem::take(&mut self.is_stale) || self.cooldowns.len() < waiting {
            (self.goal, self.plan) =
                self.choose().map_or((None, VecDeque::new()), |(goal, plan)| (Some(goal), plan));
        }
        self.plan().next()
    }

    fn choose(&self) -> Option<(usize, VecDeque<usize>)> {
        let allowed = |action| self.cooldowns.iter().all(|&(failed, _)| failed != action);
        let unmet =
            self.planner.goals.iter().enumerate().filter(|(_, goal)| !self.facts.meet(&goal.wants));
        let kept = self.goal.filter(|_| self.plan_works());
        for (number, goal) in unmet {
            // A goal of the same priority is no reason to give one up.
            if let Some(kept) =
                kept.filter(|&kept| self.planner.goals[kept].priority >= goal.priority)
            {
                return Some((kept, self.plan.clone()));
            }
            let is_taken_up = self.goal == Some(number) || self.facts.meet(&goal.when);
            if let Some(plan) =
                is_taken_up.then(|| self.planner.search(&self.facts, goal, allowed).ok()).flatten()
            {
                return Some((number, plan.into()));
            }
        }
        None
    }

    /// Whether its goal is unmet, and the rest of its plan would meet it.
    fn plan_works(&self) -> bool {
        let (mut facts, Some(goal)) = (self.facts.clone(), self.goal) else { return false };
        let wants = &self.planner.goals[goal].wants;
        for action in self.plan.iter().map(|&action| &self.planner.actions[action]) {
            if !facts.meet(&action.needs) || facts.meet(wants) {
                return false;
            }
            facts.apply(action);
        }
        !self.plan.is_empty() && facts.meet(wants)
    }

    /// The present action is done: its effects become facts, and the next one comes up.
    pub fn succeed(&mut self) {
        if let Some(action) = self.plan.pop_front() {
            self.facts.apply(&self.planner.actions[action]);
            self.is_stale = true;
        }
        self.goal = self.goal.filter(|_| !self.plan.is_empty());
    }

    /// The present action cannot be done. It plans again, without that action for `seconds`.
    pub fn fail(&mut self, seconds: f64) {
        self.cooldowns.extend(self.plan.front().map(|&action| (action, seconds)));
        self.plan.clear();
        self.is_stale = true;
    }
}
