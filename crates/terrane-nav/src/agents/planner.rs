//! The cheapest plan, by A* forwards from the facts. Going forwards it also finds plans in which a
//! step undoes part of the goal.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use terrane_base::{Error, Result};

use super::facts::{Action, Effect, Facts, Goal, Values};
use crate::settings::within;

const MAX_ACTIONS: usize = 4096;
const MAX_STATES: usize = 1 << 22;

/// A list of actions that meets a goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// Their names, in order.
    pub actions: Vec<String>,
    /// The sum of their costs. No plan costs less.
    pub cost: f64,
}

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPlan {
    /// No list of actions meets the goal.
    #[error("no list of actions meets the goal")]
    Impossible,
    /// The search gave up; see [`Planner::set_limit`].
    #[error("the search reached its limit before it found a plan")]
    LimitReached,
}

/// An action, with each fact as its place in a state.
#[derive(Clone, Debug)]
struct Step {
    needs: Vec<(usize, Values)>,
    effects: Vec<(usize, Effect)>,
}

struct Node {
    state: Arc<[i32]>,
    cost: f64,
    /// The node before, and the action that led from it.
    origin: Option<(usize, usize)>,
}

/// The actions and goals of one kind of agent. Any number of [`Mind`](super::Mind)s can share it.
#[derive(Clone, Debug)]
pub struct Planner {
    pub(super) actions: Vec<Action>,
    /// Highest priority first.
    pub(super) goals: Vec<Goal>,
    steps: Vec<Step>,
    /// The place in a state of each fact that an action uses.
    places: BTreeMap<String, usize>,
    limit: usize,
}

impl Planner {
    /// Fails if two actions or two goals share a name, or a cost is negative. The limit is 4096 of
    /// each.
    pub fn new(
        actions: impl IntoIterator<Item = Action>,
        goals: impl IntoIterator<Item = Goal>,
    ) -> Result<Self> {
        let (actions, mut goals) = (Vec::from_iter(actions), Vec::from_iter(goals));
        check_names("action", actions.iter().map(|action| &action.name))?;
        check_names("goal", goals.iter().map(|goal| &goal.name))?;
        goals.sort_by_key(|goal| Reverse(goal.priority));
        let mut places = BTreeMap::new();
        let mut place = |fact: &String| {
            let next = places.len();
            *places.entry(fact.clone()).or_insert(next)
        };
        let mut steps = Vec::new();
        for action in &actions {
            within(&format!("the cost of `{}`", action.name), action.cost, 0.0..=1e12, "")?;
            let needs = action.needs.iter().map(|(fact, values)| (place(fact), *values)).collect();
            steps.push(Step {
                needs,
                effects: action
                    .effects
                    .iter()
                    .map(|(fact, effect)| (place(fact), *effect))
                    .collect(),
            });
        }
        Ok(Self { actions, goals, steps, places, limit: 2000 })
    }

    /// A search gives up after it has seen this many states of the facts: 2000 by default, and at
    /// most 4 million. Each takes a fraction of a microsecond for each action.
    pub fn set_limit(&mut self, states: usize) -> Result<()> {
        within("the planner's limit", states as f64, 1.0..=MAX_STATES as f64, "states")?;
        self.limit = states;
        Ok(())
    }

    /// The cheapest plan for any goal, one of its own or not. It is empty if the goal is met.
    pub fn plan(&self, facts: &Facts, goal: &Goal) -> Result<Plan, NoPlan> {
        let actions =
            self.search(facts, goal, |_| true)?.into_iter().map(|number| &self.actions[number]);
        let cost = actions.clone().fold(0.0, |cost, action| cost + action.cost);
        Ok(Plan { actions: actions.map(|action| action.name.clone()).collect(), cost })
    }

    /// The numbers of the cheapest plan's actions, from those that are `allowed`.
    pub(super) fn search(
        &self,
        facts: &Facts,
        goal: &Goal,
        allowed: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, NoPlan> {
        let usable: Vec<usize> = (0..self.steps.len()).filter(|&number| allowed(number)).collect();
        // Each condition of the goal, with the least that it costs to change its fact.
        let mut requests = Vec::new();
        for (fact, values) in &goal.wants {
            let Some(&place) = self.places.get(fact) else {
                if !values.contain(facts.get(fact)) {
                    return Err(NoPlan::Impossible);
                }
                continue;
            };
            let can_help = |&(other, effect): &(usize, Effect)| {
                other == place && !matches!(effect, Effect::Set(new) if !values.contain(new))
            };
            let helpers =
                usable.iter().filter(|&&number| self.steps[number].effects.iter().any(can_help));
            requests.push((
                place,
                *values,
                helpers.map(|&number| self.actions[number].cost).fold(f64::INFINITY, f64::min),
            ));
        }
        let least_left = |state: &[i32]| {
            let unmet =
                requests.iter().filter(|&&(place, values, _)| !values.contain(state[place]));
            unmet.map(|&(.., cost)| cost).reduce(f64::max)
        };
        let mut state = vec![0; self.places.len()];
        self.places.iter().for_each(|(fact, &place)| state[place] = facts.get(fact));
        if least_left(&state).is_some_and(f64::is_infinite) {
            return Err(NoPlan::Impossible);
        }
        let mut nodes = vec![Node { state: state[..].into(), cost: 0.0, origin: None }];
        let mut cheapest = FxHashMap::from_iter([(Arc::clone(&nodes[0].state), 0.0)]);
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, number))) = open.pop() {
            let (from, cost) = (Arc::clone(&nodes[number].state), nodes[number].cost);
            if least_left(&from).is_none() {
                let origins = std::iter::successors(nodes[number].origin, |&(before, _)| {
                    nodes[before].origin
                });
                let mut actions = Vec::from_iter(origins.map(|(_, action)| action));
                actions.reverse();
                return Ok(actions);
            }
            if cheapest[&from] < cost {
                continue;
            }
            if cheapest.len() > self.limit {
                return Err(NoPlan::LimitReached);
            }
            let is_possible = |&&action: &&usize| {
                self.steps[action].needs.iter().all(|&(place, values)| values.contain(from[place]))
            };
            for &action in usable.iter().filter(is_possible) {
                state.copy_from_slice(&from);
                self.steps[action]
                    .effects
                    .iter()
                    .for_each(|&(place, effect)| state[place] = effect.on(state[place]));
                let cost = cost + self.actions[action].cost;
                let estimate = cost + least_left(&state).unwrap_or(0.0);
                if estimate.is_finite()
                    && cheapest.get(&state[..]).is_none_or(|&known| cost < known)
                {
                    let state: Arc<[i32]> = state[..].into();
                    cheapest.insert(Arc::clone(&state), cost);
                    open.push(Reverse((estimate.to_bits(), nodes.len())));
                    nodes.push(Node { state, cost, origin: Some((number, action)) });
                }
            }
        }
        Err(NoPlan::Impossible)
    }
}

fn check_names<'a>(noun: &str, names: impl ExactSizeIterator<Item = &'a String>) -> Result<()> {
    if names.len() > MAX_ACTIONS {
        return Err(Error::limit(format!("a planner takes at most {MAX_ACTIONS} {noun}s")));
    }
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::argument(format!(
            "two {noun}s are named `{}`; give each its own name",
            pair[0]
        ))),
        None => Ok(()),
    }
}
