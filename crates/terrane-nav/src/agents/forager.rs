//! One forager: its needs, and how it carries out each of its actions.

use std::sync::Arc;

use glam::DVec2;
use terrane_base::Result;
use terrane_base::noise::hash::Seed;

use super::facts::{Action, Facts, Goal};
use super::foragers::{ForagerSettings, Habitat};
use super::mind::Mind;
use super::planner::Planner;
use crate::cache::TileError;
use crate::crowd::{Agent, AgentId, AgentState};
use crate::navmesh::Navmesh;
use crate::query::Surroundings;

/// Needs run from 0 to 1. A forager acts on them from these levels.
const HUNGRY: f64 = 0.45;
const TIRED: f64 = 0.75;
/// In seconds: a meal, and a rest from exhaustion to none.
const MEAL: f64 = 3.0;
const FULL_REST: f64 = 25.0;
/// Seconds before an action that failed is tried again.
const RETRY: f64 = 1.0;
/// One that has for this many seconds neither gone a metre nor eaten nor rested is stuck.
const STUCK: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    FindFood,
    WalkToFood,
    Eat,
    Explore,
    Rest,
    Stroll,
}

/// Saved foragers hold a task as its place here.
pub(super) const TASKS: [(&str, Task); 6] = [
    ("find food", Task::FindFood),
    ("walk to food", Task::WalkToFood),
    ("eat", Task::Eat),
    ("explore", Task::Explore),
    ("rest", Task::Rest),
    ("stroll", Task::Stroll),
];

pub(super) fn planner() -> Result<Planner> {
    let [find, walk, eat, explore, rest, stroll] = TASKS.map(|(name, _)| name);
    Planner::new(
        [
            Action::new(find, 1.0).needs("is barren here", false).sets("has claim", true),
            Action::new(walk, 2.0).needs("has claim", true).sets("is at food", true),
            Action::new(eat, 1.0)
                .needs("is at food", true)
                .sets("is hungry", false)
                .sets("has claim", false)
                .sets("is at food", false),
            Action::new(explore, 5.0).sets("is barren here", false),
            Action::new(rest, 1.0).sets("is tired", false),
            Action::new(stroll, 1.0).sets("is restless", false),
        ],
        [
            Goal::new("feed", 2).wants("is hungry", false),
            Goal::new("recover", 1).wants("is tired", false),
            Goal::new("roam", 0).wants("is restless", false),
        ],
    )
}

/// An animal of [`Foragers`](super::Foragers).
#[derive(Clone, Debug)]
pub struct Forager {
    pub(super) id: AgentId,
    pub(super) mind: Mind,
    pub(super) seed: Seed,
    pub(super) position: [f64; 3],
    pub(super) state: AgentState,
    /// Whether it is hungry and tired, as its mind was last told.
    pub(super) urges: [bool; 2],
    /// Past 1 it starves.
    pub(super) hunger: f64,
    pub(super) tiredness: f64,
    pub(super) meals: u32,
    pub(super) is_alive: bool,
    /// What it has begun, and the seconds since.
    pub(super) task: Option<(Task, f64)>,
    /// The direction that it last went in, which exploring keeps to.
    pub(super) heading: DVec2,
    /// Where it last made progress, and the seconds since.
    pub(super) anchor: (DVec2, f64),
    /// Seconds since its mind last thought.
    pub(super) since_thinking: f64,
}

impl Forager {
    pub(super) fn new(id: AgentId, planner: Arc<Planner>, seed: Seed, position: [f64; 3]) -> Self {
        let [hunger, tiredness] = seed.unit_pair().map(|share| 0.6 * share);
        let (mind, anchor) =
            (Mind::new(planner, Facts::new()), (DVec2::new(position[0], position[2]), 0.0));
        Self {
            id,
            mind,
            seed,
            position,
            state: AgentState::Idle,
            urges: [false; 2],
            hunger,
            tiredness,
            meals: 0,
            is_alive: true,
            task: None,
            heading: DVec2::ZERO,
            anchor,
            since_thinking: 0.0,
        }
    }

    /// Its id in [`Foragers::crowd`](super::Foragers::crowd), which it leaves when it dies.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Its feet, or where it died.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// From 0 when fed to 1 when starving.
    pub fn hunger(&self) -> f64 {
        self.hunger.min(1.0)
    }

    /// From 0 to 1.
    pub fn tiredness(&self) -> f64 {
        self.tiredness
    }

    /// How often it has eaten.
    pub fn meals(&self) -> u32 {
        self.meals
    }

    /// False once it has starved.
    pub fn is_alive(&self) -> bool {
        self.is_alive
    }

    /// Whether it lives, and for 30 seconds has neither gone a metre nor eaten nor rested.
    pub fn is_stuck(&self) -> bool {
        self.is_alive && self.anchor.1 >= STUCK
    }

    /// `feed`, `recover` or `roam`.
    pub fn goal(&self) -> Option<&str> {
        self.mind.goal().filter(|_| self.is_alive)
    }

    /// What it has yet to do for its goal: `explore`, `find food`, `walk to food`, `eat`, `rest` or
    /// `stroll`.
    pub fn plan(&self) -> impl Iterator<Item = &str> {
        self.mind.plan().filter(|_| self.is_alive)
    }

    /// Advances its hunger, tiredness and timers.
    pub(super) fn age(&mut self, agent: &Agent, settings: &ForagerSettings, seconds: f64) {
        let (place, is_resting) =
            (DVec2::from(agent.on_map()), matches!(self.task, Some((Task::Rest, _))));
        let effort = if agent.state() == AgentState::Moving { 1.0 } else { 0.3 };
        let fatigue = if is_resting { -1.0 / FULL_REST } else { effort / settings.tires_in };
        (self.position, self.state) = (agent.position(), agent.state());
        self.hunger += seconds / settings.hungers_in;
        self.tiredness = (self.tiredness + fatigue * seconds).clamp(0.0, 1.0);
        let has_progress = is_resting
            || matches!(self.task, Some((Task::Eat, _)))
            || place.distance(self.anchor.0) >= 1.0;
        self.anchor =
            if has_progress { (place, 0.0) } else { (self.anchor.0, self.anchor.1 + seconds) };
        self.task = self.task.map(|(task, time)| (task, time + seconds));
        self.since_thinking += seconds;
        self.is_alive = (self.hunger - 1.0) * settings.hungers_in <= settings.starves_in;
    }

    /// Thinks, and works on the chosen task. If it must wait for tiles, the next call goes on.
    pub(super) fn act(
        &mut self,
        habitat: &mut Habitat,
        nav: &mut Navmesh,
    ) -> Result<(), TileError> {
        let is_resting = matches!(self.task, Some((Task::Rest, _)));
        // A light hunger does not end a rest.
        let urges = [
            self.hunger >= if is_resting { TIRED } else { HUNGRY },
            self.tiredness >= TIRED || is_resting,
        ];
        // Most steps bring nothing new to think about.
        let wanted = match self.task.filter(|_| urges == self.urges) {
            Some((task, _)) => Some(task),
            None => self.think(urges),
        };
        if wanted != self.task.map(|(task, _)| task) {
            self.task = None;
            habitat.crowd.stop(self.id)?;
        }
        let Some(task) = wanted else { return Ok(()) };
        let has_succeeded = match self.task {
            Some((_, time)) => self.carry_on(task, time, habitat)?,
            None => self.begin(task, habitat, nav)?,
        };
        match has_succeeded {
            None => self.task = self.task.or(Some((task, 0.0))),
            Some(true) => self.mind.succeed(),
            Some(false) => {
                habitat.claims.release(self.id);
                self.mind.set("has claim", false);
                self.mind.set("is at food", false);
                // Food that cannot be had is a reason to look elsewhere, not to stop eating.
                self.mind.set(
                    "is barren here",
                    matches!(task, Task::FindFood | Task::WalkToFood | Task::Explore),
                );
                self.mind.fail(if matches!(task, Task::Explore | Task::Stroll) {
                    RETRY
                } else {
                    0.0
                });
            }
        }
        if has_succeeded.is_some() {
            self.task = None;
            habitat.crowd.stop(self.id)?;
        }
        Ok(())
    }

    fn think(&mut self, urges: [bool; 2]) -> Option<Task> {
        self.urges = urges;
        self.mind.set("is hungry", urges[0]);
        self.mind.set("is tired", urges[1]);
        self.mind.set("is restless", true);
        let action = self.mind.think(std::mem::take(&mut self.since_thinking));
        TASKS.into_iter().find(|&(name, _)| Some(name) == action).map(|(_, task)| task)
    }

    /// Says whether it succeeded, if it is over at once.
    fn begin(
        &mut self,
        task: Task,
        habitat: &mut Habitat,
        nav: &mut Navmesh,
    ) -> Result<Option<bool>, TileError> {
        let sight = habitat.settings.sight.min(Surroundings::widest(&nav.tiles));
        let goal = match task {
            Task::FindFood => {
                let claim = habitat.claims.claim_among(
                    nav,
                    habitat.crowd.agent(self.id)?,
                    &habitat.food_kinds,
                    sight,
                )?;
                return Ok(Some(claim.is_some()));
            }
            Task::Eat | Task::Rest => return Ok(None),
            Task::WalkToFood => habitat.claims.of(self.id).map(|claim| claim.stand),
            Task::Explore => self.wander(habitat, nav, sight, 4)?,
            Task::Stroll => self.wander(habitat, nav, sight / 2.0, 2)?,
        };
        let Some(goal) = goal else { return Ok(Some(false)) };
        habitat.crowd.go_to(self.id, goal)?;
        Ok(None)
    }

    /// Of several random points within `reach`, the one farthest along its heading.
    fn wander(
        &mut self,
        habitat: &Habitat,
        nav: &mut Navmesh,
        reach: f64,
        draws: u64,
    ) -> Result<Option<[f64; 2]>, TileError> {
        let home = [self.position[0], self.position[2]];
        let Some(mut near) = Surroundings::new(
            &mut nav.tiles,
            habitat.settings.agent.walker,
            self.position.into(),
            home,
            reach,
        )?
        else {
            return Ok(None);
        };
        let ways = (0..draws).map(|draw| {
            Ok(near.random_point(&mut nav.tiles, self.seed.with(draw))?.metres(&nav.tiles.layout)
                - DVec2::from(home))
        });
        let ways = ways.collect::<Result<Vec<_>, TileError>>()?;
        let worth = |way: &DVec2| way.dot(self.heading) + 0.5 * way.length();
        let way = ways.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or_default();
        (self.seed, self.heading) = (self.seed.with(draws), way.normalize_or_zero());
        Ok(Some((DVec2::from(home) + way).into()))
    }

    /// Says whether it succeeded, once it is over.
    fn carry_on(&mut self, task: Task, time: f64, habitat: &mut Habitat) -> Result<Option<bool>> {
        let has_arrived = match self.state {
            AgentState::Planning | AgentState::Moving | AgentState::OnLink => None,
            state => Some(state == AgentState::Arrived),
        };
        Ok(match task {
            Task::Rest => (self.tiredness <= 0.0).then_some(true),
            Task::Eat if time >= MEAL => Some(self.finish_meal(habitat)?),
            Task::Eat | Task::FindFood => None,
            Task::WalkToFood | Task::Explore | Task::Stroll => has_arrived,
        })
    }

    fn finish_meal(&mut self, habitat: &mut Habitat) -> Result<bool> {
        let kind = habitat.claims.of(self.id).map(|claim| claim.prop.kind);
        let Some(number) = habitat.food_kinds.iter().position(|&food| Some(food) == kind) else {
            return Ok(false);
        };
        let food = &habitat.foods[number];
        let has_eaten = habitat.claims.harvest(self.id, food.harvest)?.is_some();
        if has_eaten {
            (self.hunger, self.meals) =
                ((self.hunger.min(1.0) - food.nourishment).max(0.0), self.meals + 1);
        }
        Ok(has_eaten)
    }
}
