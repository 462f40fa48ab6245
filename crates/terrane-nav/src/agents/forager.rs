//! One forager: its needs, and how it carries out each of its actions.

use std::sync::Arc;

use glam::DVec2;
use terrane_base::Result;
use terrane_base::noise::hash::Seed;

use super::foragers::Habitat;
use super::{Action, Facts, ForagerSettings, Goal, Mind, Planner};
use crate::{Agent, AgentId, AgentState, Halt, Navmesh, Surroundings};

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
enum Deed {
    FindFood,
    WalkToFood,
    Eat,
    Explore,
    Rest,
    Stroll,
}

const DEEDS: [(&str, Deed); 6] = [
    ("find food", Deed::FindFood),
    ("walk to food", Deed::WalkToFood),
    ("eat", Deed::Eat),
    ("explore", Deed::Explore),
    ("rest", Deed::Rest),
    ("stroll", Deed::Stroll),
];

pub(super) fn planner() -> Result<Planner> {
    let [find, walk, eat, explore, rest, stroll] = DEEDS.map(|(name, _)| name);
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
    mind: Mind,
    seed: Seed,
    position: [f64; 3],
    state: AgentState,
    /// Whether it is hungry and tired, as its mind was last told.
    feelings: [bool; 2],
    /// Past 1 it starves.
    hunger: f64,
    tiredness: f64,
    meals: u32,
    is_alive: bool,
    /// What it has begun, and the seconds since.
    deed: Option<(Deed, f64)>,
    /// The way that it last went, which exploring keeps to.
    heading: DVec2,
    /// Where it last made headway, and the seconds since.
    anchor: (DVec2, f64),
    /// Seconds that its mind has not been told of.
    unthought: f64,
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
            feelings: [false; 2],
            hunger,
            tiredness,
            meals: 0,
            is_alive: true,
            deed: None,
            heading: DVec2::ZERO,
            anchor,
            unthought: 0.0,
        }
    }

    /// Its name in [`Foragers::crowd`](super::Foragers::crowd), which it leaves when it dies.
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

    /// Lets time pass for its body.
    pub(super) fn age(&mut self, agent: &Agent, settings: &ForagerSettings, seconds: f64) {
        let (place, is_resting) =
            (DVec2::from(agent.on_map()), matches!(self.deed, Some((Deed::Rest, _))));
        let effort = if agent.state() == AgentState::Moving { 1.0 } else { 0.3 };
        let fatigue = if is_resting { -1.0 / FULL_REST } else { effort / settings.tires_in };
        (self.position, self.state) = (agent.position(), agent.state());
        self.hunger += seconds / settings.hungers_in;
        self.tiredness = (self.tiredness + fatigue * seconds).clamp(0.0, 1.0);
        let has_headway = is_resting
            || matches!(self.deed, Some((Deed::Eat, _)))
            || place.distance(self.anchor.0) >= 1.0;
        self.anchor =
            if has_headway { (place, 0.0) } else { (self.anchor.0, self.anchor.1 + seconds) };
        self.deed = self.deed.map(|(deed, time)| (deed, time + seconds));
        self.unthought += seconds;
        self.is_alive = (self.hunger - 1.0) * settings.hungers_in <= settings.starves_in;
    }

    /// Thinks, and works on what comes of it. If it must wait for tiles, the next call goes on.
    pub(super) fn act(&mut self, habitat: &mut Habitat, nav: &mut Navmesh) -> Result<(), Halt> {
        let is_resting = matches!(self.deed, Some((Deed::Rest, _)));
        // A light hunger does not end a rest.
        let feelings = [
            self.hunger >= if is_resting { TIRED } else { HUNGRY },
            self.tiredness >= TIRED || is_resting,
        ];
        // Most steps bring nothing new to think about.
        let wanted = match self.deed.filter(|_| feelings == self.feelings) {
            Some((deed, _)) => Some(deed),
            None => self.think(feelings),
        };
        if wanted != self.deed.map(|(deed, _)| deed) {
            self.deed = None;
            habitat.crowd.stop(self.id)?;
        }
        let Some(deed) = wanted else { return Ok(()) };
        let has_succeeded = match self.deed {
            Some((_, time)) => self.carry_on(deed, time, habitat)?,
            None => self.begin(deed, habitat, nav)?,
        };
        match has_succeeded {
            None => self.deed = self.deed.or(Some((deed, 0.0))),
            Some(true) => self.mind.succeed(),
            Some(false) => {
                habitat.claims.release(self.id);
                self.mind.set("has claim", false);
                self.mind.set("is at food", false);
                // Food that cannot be had is a reason to look elsewhere, not to stop eating.
                self.mind.set(
                    "is barren here",
                    matches!(deed, Deed::FindFood | Deed::WalkToFood | Deed::Explore),
                );
                self.mind.fail(if matches!(deed, Deed::Explore | Deed::Stroll) {
                    RETRY
                } else {
                    0.0
                });
            }
        }
        if has_succeeded.is_some() {
            self.deed = None;
            habitat.crowd.stop(self.id)?;
        }
        Ok(())
    }

    fn think(&mut self, feelings: [bool; 2]) -> Option<Deed> {
        self.feelings = feelings;
        self.mind.set("is hungry", feelings[0]);
        self.mind.set("is tired", feelings[1]);
        self.mind.set("is restless", true);
        let action = self.mind.think(std::mem::take(&mut self.unthought));
        DEEDS.into_iter().find(|&(name, _)| Some(name) == action).map(|(_, deed)| deed)
    }

    /// Says whether it succeeded, if it is over at once.
    fn begin(
        &mut self,
        deed: Deed,
        habitat: &mut Habitat,
        nav: &mut Navmesh,
    ) -> Result<Option<bool>, Halt> {
        let sight = habitat.settings.sight.min(Surroundings::widest(nav));
        let goal = match deed {
            Deed::FindFood => {
                let claim = habitat.claims.claim_among(
                    nav,
                    habitat.crowd.agent(self.id)?,
                    &habitat.food_kinds,
                    sight,
                )?;
                return Ok(Some(claim.is_some()));
            }
            Deed::Eat | Deed::Rest => return Ok(None),
            Deed::WalkToFood => habitat.claims.of(self.id).map(|claim| claim.stand),
            Deed::Explore => self.wander(habitat, nav, sight, 4)?,
            Deed::Stroll => self.wander(habitat, nav, sight / 2.0, 2)?,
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
    ) -> Result<Option<[f64; 2]>, Halt> {
        let home = [self.position[0], self.position[2]];
        let Some(mut near) =
            Surroundings::new(nav, habitat.settings.agent.walker, home, home, reach)?
        else {
            return Ok(None);
        };
        let ways = (0..draws).map(|draw| {
            Ok(DVec2::from(near.random_point(nav, self.seed.with(draw))?) - DVec2::from(home))
        });
        let ways = ways.collect::<Result<Vec<_>, Halt>>()?;
        let worth = |way: &DVec2| way.dot(self.heading) + 0.5 * way.length();
        let way = ways.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or_default();
        (self.seed, self.heading) = (self.seed.with(draws), way.normalize_or_zero());
        Ok(Some((DVec2::from(home) + way).into()))
    }

    /// Says whether it succeeded, once it is over.
    fn carry_on(&mut self, deed: Deed, time: f64, habitat: &mut Habitat) -> Result<Option<bool>> {
        let has_arrived = match self.state {
            AgentState::Planning | AgentState::Moving => None,
            state => Some(state == AgentState::Arrived),
        };
        Ok(match deed {
            Deed::Rest => (self.tiredness <= 0.0).then_some(true),
            Deed::Eat if time >= MEAL => Some(self.finish_meal(habitat)?),
            Deed::Eat | Deed::FindFood => None,
            Deed::WalkToFood | Deed::Explore | Deed::Stroll => has_arrived,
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
