//! Claims and foragers as bytes. Games store these, so a change to the types here needs a new version and a
//! migration.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrane_base::Result;
use terrane_base::grid::check_position;
use terrane_base::noise::hash::Seed;
use terrane_gen::props::PropId;
use terrane_world::edit::Edit;
use terrane_world::world::World;

use super::claims::Regrowth;
use super::forager::TASKS;
use super::{Claim, Claims, Facts, Forager, ForagerSettings, Foragers, Planner};
use crate::crowd::{AgentId, STATES, SavedCrowd};
use crate::navmesh::Navmesh;
use crate::saving::Format;

const CLAIMS: Format = Format { magic: *b"TRL", noun: "claims" };
const FORAGERS: Format = Format { magic: *b"TRF", noun: "foragers" };

#[derive(Serialize, Deserialize)]
struct SavedClaims {
    /// Each with its agent, and where that will stand.
    held: Vec<(u64, PropId, [f64; 2])>,
    /// Each with the time at which it returns.
    growing: Vec<(f64, PropId, Option<Regrowth>)>,
    clock: f64,
}

impl SavedClaims {
    fn of(claims: &Claims) -> Self {
        let growing = claims
            .growing
            .iter()
            .map(|(&(due, prop), edit)| (f64::from_bits(due), prop, edit.clone()));
        Self {
            held: claims
                .held
                .iter()
                .map(|(agent, claim)| (agent.0, claim.prop.id, claim.stand))
                .collect(),
            growing: growing.collect(),
            clock: claims.clock,
        }
    }

    fn restore(self, world: &World) -> Result<Claims> {
        let mut claims = Claims { clock: self.clock, ..Claims::new(world) };
        for (agent, id, stand) in self.held {
            // A claim on a prop that has gone is given up.
            if let Some(prop) = check_position(&stand).and(world.prop(id))? {
                claims.held.insert(AgentId(agent), Claim { prop, stand });
                claims.taken.insert(id);
            }
        }
        for (due, id, edit) in self.growing {
            if !matches!(edit, None | Some((Edit::AddProp(_) | Edit::RestoreProp(_), _))) {
                return Err(CLAIMS.damaged());
            }
            claims.growing.insert((due.to_bits(), id), edit);
            claims.taken.insert(id);
        }
        Ok(claims)
    }
}

#[derive(Serialize, Deserialize)]
struct SavedForager {
    id: u64,
    seed: u64,
    position: [f64; 3],
    state: usize,
    urges: [bool; 2],
    /// Its hunger and its tiredness.
    needs: [f64; 2],
    meals: u32,
    is_alive: bool,
    task: Option<(usize, f64)>,
    heading: [f64; 2],
    anchor: ([f64; 2], f64),
    since_thinking: f64,
    facts: BTreeMap<String, i32>,
    goal: Option<usize>,
    plan: Vec<usize>,
    cooldowns: Vec<(usize, f64)>,
    is_stale: bool,
}

impl SavedForager {
    fn of(own: &Forager) -> Self {
        Self {
            id: own.id.0,
            seed: own.seed.0,
            position: own.position,
            state: STATES.iter().position(|&state| state == own.state).unwrap_or(0),
            urges: own.urges,
            needs: [own.hunger, own.tiredness],
            meals: own.meals,
            is_alive: own.is_alive,
            task: own
                .task
                .and_then(|(task, time)| Some((TASKS.iter().position(|own| own.1 == task)?, time))),
            heading: own.heading.into(),
            anchor: (own.anchor.0.into(), own.anchor.1),
            since_thinking: own.since_thinking,
            facts: own.mind.facts.0.clone(),
            goal: own.mind.goal,
            plan: own.mind.plan.iter().copied().collect(),
            cooldowns: own.mind.cooldowns.clone(),
            is_stale: own.mind.is_stale,
        }
    }

    fn restore(self, planner: &Arc<Planner>) -> Option<Forager> {
        let is_known = self.goal.is_none_or(|goal| goal < planner.goals.len())
            && self.plan.iter().all(|&action| action < planner.actions.len());
        (is_known && check_position(&self.position).is_ok()).then_some(())?;
        let mut own =
            Forager::new(AgentId(self.id), Arc::clone(planner), Seed(self.seed), self.position);
        if let Some((task, time)) = self.task {
            own.task = Some((TASKS.get(task)?.1, time));
        }
        (own.state, own.urges, [own.hunger, own.tiredness]) =
            (*STATES.get(self.state)?, self.urges, self.needs);
        (own.meals, own.is_alive, own.since_thinking) =
            (self.meals, self.is_alive, self.since_thinking);
        (own.heading, own.anchor) = (self.heading.into(), (self.anchor.0.into(), self.anchor.1));
        (own.mind.facts, own.mind.goal, own.mind.plan) =
            (Facts(self.facts), self.goal, self.plan.into());
        (own.mind.cooldowns, own.mind.is_stale) = (self.cooldowns, self.is_stale);
        Some(own)
    }
}

type SavedHerd = (SavedCrowd, SavedClaims, Vec<SavedForager>, usize);

impl Claims {
    /// Who holds what, and what is yet to grow back.
    pub fn to_bytes(&self) -> Vec<u8> {
        CLAIMS.pack(&SavedClaims::of(self))
    }

    /// The claims that gave `bytes`, on the world as it was then.
    pub fn from_bytes(world: &World, bytes: &[u8]) -> Result<Self> {
        CLAIMS.unpack::<SavedClaims>(bytes)?.restore(world)
    }
}

impl Foragers {
    /// Their places, needs, plans and claims, and what is yet to grow back. Keep the bytes with
    /// [`World::set_data`], so that they are saved together with what has been eaten.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (crowd, claims) =
            (SavedCrowd::of(&self.habitat.crowd), SavedClaims::of(&self.habitat.claims));
        FORAGERS.pack::<SavedHerd>(&(
            crowd,
            claims,
            self.foragers.iter().map(SavedForager::of).collect(),
            self.turn,
        ))
    }

    /// The herd that gave `bytes`. On the same world, with the same settings and no budget, it goes on exactly
    /// as that one does.
    pub fn from_bytes(nav: &mut Navmesh, settings: ForagerSettings, bytes: &[u8]) -> Result<Self> {
        let (crowd, claims, foragers, turn): SavedHerd = FORAGERS.unpack(bytes)?;
        let mut herd = Self::new(nav.world(), settings)?;
        let foragers =
            foragers.into_iter().map(|own| own.restore(&herd.planner)).collect::<Option<_>>();
        herd.foragers = foragers.ok_or_else(|| FORAGERS.damaged())?;
        (herd.habitat.crowd, herd.habitat.claims) =
            (crowd.restore(nav)?, claims.restore(nav.world())?);
        herd.turn = turn % herd.foragers.len().max(1);
        let living = herd.foragers.iter().filter(|own| own.is_alive).map(|own| own.id);
        if !living.eq(herd.habitat.crowd.agents().iter().map(|own| own.id()))
            || !herd.foragers.is_sorted_by(|a, b| a.id < b.id)
        {
            return Err(FORAGERS.damaged());
        }
        Ok(herd)
    }
}
