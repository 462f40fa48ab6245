//! The planner, and the mind of one agent.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use terrane::agents::{Action, Facts, Goal, Mind, Planner, Values};
use wasm_bindgen::prelude::*;

use crate::given::read;
use crate::host::Outcome;
use crate::value::{Js, list};

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "use true, false or a whole number")]
enum Fact {
    Flag(bool),
    Count(i32),
}

impl From<Fact> for i32 {
    fn from(own: Fact) -> Self {
        match own {
            Fact::Flag(flag) => flag.into(),
            Fact::Count(count) => count,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "use true, false, a whole number or { min, max }"
)]
enum Condition {
    Is(Fact),
    Within { min: Option<i32>, max: Option<i32> },
}

impl From<Condition> for Values {
    fn from(own: Condition) -> Self {
        match own {
            Condition::Is(Fact::Flag(flag)) => flag.into(),
            Condition::Is(Fact::Count(count)) => count.into(),
            Condition::Within { min, max } => {
                (min.unwrap_or(i32::MIN)..=max.unwrap_or(i32::MAX)).into()
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GivenAction {
    name: String,
    cost: f64,
    #[serde(default)]
    needs: BTreeMap<String, Condition>,
    #[serde(default)]
    sets: BTreeMap<String, Fact>,
    #[serde(default)]
    adds: BTreeMap<String, i32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GivenGoal {
    name: String,
    priority: i32,
    wants: BTreeMap<String, Condition>,
    #[serde(default)]
    when: BTreeMap<String, Condition>,
}

fn action(given: GivenAction) -> Action {
    let own = Action::new(&given.name, given.cost);
    let own = given.needs.into_iter().fold(own, |own, (fact, values)| own.needs(&fact, values));
    let own = given.sets.into_iter().fold(own, |own, (fact, value)| own.sets(&fact, value));
    given.adds.into_iter().fold(own, |own, (fact, amount)| own.adds(&fact, amount))
}

fn goal(given: GivenGoal) -> Goal {
    let own = Goal::new(&given.name, given.priority);
    let own = given.wants.into_iter().fold(own, |own, (fact, values)| own.wants(&fact, values));
    given.when.into_iter().fold(own, |own, (fact, values)| own.when(&fact, values))
}

#[wasm_bindgen]
pub struct RawMind(Mind);

#[wasm_bindgen]
impl RawMind {
    #[wasm_bindgen(constructor)]
    pub fn new(actions: &JsValue, goals: &JsValue) -> Outcome<Self> {
        let actions = read::<Vec<_>>("the actions", actions)?.into_iter().map(action);
        let goals = read::<Vec<_>>("the goals", goals)?.into_iter().map(goal);
        Ok(Self(Mind::new(Arc::new(Planner::new(actions, goals)?), Facts::new())))
    }

    pub fn set(&mut self, fact: &str, value: &JsValue) -> Outcome<()> {
        self.0.set(fact, read::<Fact>("the fact", value)?);
        Ok(())
    }

    pub fn get(&self, fact: &str) -> i32 {
        self.0.facts().get(fact)
    }

    pub fn think(&mut self, seconds: f64) -> JsValue {
        self.0.think(seconds).js()
    }

    pub fn succeed(&mut self) {
        self.0.succeed();
    }

    pub fn fail(&mut self, seconds: f64) {
        self.0.fail(seconds);
    }

    pub fn goal(&self) -> JsValue {
        self.0.goal().js()
    }

    pub fn plan(&self) -> JsValue {
        list(self.0.plan())
    }
}
