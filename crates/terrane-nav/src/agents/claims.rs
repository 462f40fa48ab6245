//! Who is on the way to which prop, and what has been harvested.

use std::collections::{BTreeMap, BTreeSet};

use terrane_base::grid::Area;
use terrane_base::{ErrorKind, Result};
use terrane_gen::props::{NewProp, Plot, Prop, PropId};
use terrane_world::edit::{Edit, EditReport};
use terrane_world::structure::Anchor;
use terrane_world::world::World;

use crate::cache::TileError;
use crate::crowd::{Agent, AgentId};
use crate::navmesh::Navmesh;
use crate::query::Surroundings;
use crate::settings::within;

/// The first reach that is searched, in metres. Each after it is three times as long.
const FIRST_REACH: f64 = 6.0;
const MAX_REACH: f64 = 1000.0;
/// Props that are tested in one ring. It bounds the cost of looking across a cliff at a meadow.
const MAX_TRIED: usize = 256;

/// A prop that one agent alone may harvest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// As it stood when it was claimed.
    pub prop: Prop,
    /// A point beside it that the agent can walk to, as `[x, z]`.
    pub stand: [f64; 2],
}

/// What harvesting does to a prop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Harvest {
    /// It stays, as a fruit tree does, but nobody can claim it for this many seconds.
    Pick(f64),
    /// It leaves the world, as grass does, and grows back after this many seconds.
    Graze(f64),
    /// It leaves the world for good, as a felled tree does.
    Take,
}

impl Harvest {
    pub(super) fn check(&self) -> Result<()> {
        match *self {
            Self::Pick(seconds) | Self::Graze(seconds) => {
                within("the time to grow back", seconds, 0.0..=1e9, "s")
            }
            Self::Take => Ok(()),
        }
    }
}

/// The edit that brings a prop back, and the data that was attached to it.
pub(super) type Regrowth = (Edit, Option<Vec<u8>>);

/// Shares props between agents. Each agent holds at most one claim.
///
/// Harvests are edits of the world, so streams, colliders, the navmesh and saves follow. They are
/// left out of undo.
#[derive(Debug)]
pub struct Claims {
    pub(super) world: World,
    pub(super) held: BTreeMap<AgentId, Claim>,
    /// Claimed, or picked bare.
    pub(super) taken: BTreeSet<PropId>,
    /// By the bits of the time at which each returns, with what brings it back.
    pub(super) growing: BTreeMap<(u64, PropId), Option<Regrowth>>,
    /// In seconds.
    pub(super) clock: f64,
}

impl Claims {
    /// With nothing claimed.
    pub fn new(world: &World) -> Self {
        Self {
            world: world.clone(),
            held: BTreeMap::new(),
            taken: BTreeSet::new(),
            growing: BTreeMap::new(),
            clock: 0.0,
        }
    }

    /// What an agent holds.
    pub fn of(&self, agent: AgentId) -> Option<&Claim> {
        self.held.get(&agent)
    }

    /// Whether nobody holds a prop, and it is not picked bare.
    pub fn is_free(&self, prop: PropId) -> bool {
        !self.taken.contains(&prop)
    }

    /// Claims the nearest free prop of the named `kinds` that the agent can walk to, within `reach`
    /// metres (at most 1000, and 16 tiles). It gives up any claim that the agent held.
    pub fn claim_nearest(
        &mut self,
        nav: &mut Navmesh,
        agent: &Agent,
        kinds: &[&str],
        reach: f64,
    ) -> Result<Option<Claim>> {
        let kinds = kinds
            .iter()
            .map(|kind| self.world.prop_index().kind_named(kind))
            .collect::<Result<Vec<_>>>()?;
        nav.blocking(|nav| self.claim_among(nav, agent, &kinds, reach))
    }

    pub(super) fn claim_among(
        &mut self,
        nav: &mut Navmesh,
        agent: &Agent,
        kinds: &[usize],
        reach: f64,
    ) -> Result<Option<Claim>, TileError> {
        within("the reach", reach, 0.0..=MAX_REACH.min(Surroundings::widest(&nav.tiles)), "m")?;
        self.release(agent.id());
        let home = agent.on_map();
        let Some(mut near) =
            Surroundings::new(&mut nav.tiles, agent.settings().walker, agent.place(), home, reach)?
        else {
            return Ok(None);
        };
        let (mut searched, mut props) = (-1.0, Vec::new());
        while searched < reach {
            let radius = (3.0 * searched).max(FIRST_REACH).min(reach);
            let area = Area::around(home, radius)
                .overlap(&self.world.reachable().area(self.world.spacing()));
            for plot in area.iter().flat_map(Plot::covering) {
                kinds.iter().try_for_each(|&kind| {
                    self.world.prop_index().props_on(plot, kind, &mut props)
                })?;
            }
            let measured = props
                .drain(..)
                .map(|prop| (Area::around(home, 0.0).distance_squared(prop.on_map()).sqrt(), prop));
            let mut ring: Vec<_> = measured
                .filter(|(distance, prop)| {
                    *distance > searched && *distance <= radius && self.is_free(prop.id)
                })
                .collect();
            ring.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, prop) in ring.into_iter().take(MAX_TRIED) {
                let footprint =
                    self.world.prop_kinds()[prop.kind].footprint * f64::from(prop.scale);
                if let Some(stand) =
                    near.approach_point(&mut nav.tiles, prop.on_map(), footprint)?
                {
                    self.taken.insert(prop.id);
                    return Ok(Some(*self.held.entry(agent.id()).or_insert(Claim { prop, stand })));
                }
            }
            searched = radius;
        }
        Ok(None)
    }

    /// Gives up an agent's claim, if it has one. Call it too when you remove an agent.
    pub fn release(&mut self, agent: AgentId) {
        if let Some(claim) = self.held.remove(&agent) {
            self.taken.remove(&claim.prop.id);
        }
    }

    /// Harvests what an agent has claimed, and ends the claim. `None` if it held none, or the prop
    /// has gone meanwhile.
    pub fn harvest(&mut self, agent: AgentId, how: Harvest) -> Result<Option<Prop>> {
        how.check()?;
        let claimed = self.of(agent).map(|claim| claim.prop.id);
        self.release(agent);
        let Some(prop) = claimed.map_or(Ok(None), |id| self.world.prop(id))? else {
            return Ok(None);
        };
        // Its data is removed with it, and must come back with it.
        let data = match how {
            Harvest::Graze(_) => self.world.attached(Anchor::Prop(prop.id))?,
            Harvest::Pick(_) | Harvest::Take => None,
        };
        if !matches!(how, Harvest::Pick(_)) && self.edit(Edit::RemoveProp(prop.id))?.is_none() {
            return Ok(None);
        }
        let (seconds, regrowth) = match how {
            Harvest::Take => return Ok(Some(prop)),
            Harvest::Pick(seconds) => (seconds, None),
            Harvest::Graze(seconds) if !prop.id.is_added() => {
                (seconds, Some(Edit::RestoreProp(prop.id)))
            }
            Harvest::Graze(seconds) => {
                let mut twin =
                    NewProp::new(&self.world.prop_kinds()[prop.kind].name, prop.on_map());
                (twin.scale, twin.rotation, twin.variant) =
                    (prop.scale, prop.rotation, prop.variant);
                (seconds, Some(Edit::AddProp(twin)))
            }
        };
        self.taken.insert(prop.id);
        self.growing
            .insert(((self.clock + seconds).to_bits(), prop.id), regrowth.map(|edit| (edit, data)));
        Ok(Some(prop))
    }

    /// Lets `seconds` pass, and grows back what is due.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        within("the time step", seconds, 0.0..=1e9, "s")?;
        self.clock += seconds;
        self.regrow_until(self.clock)
    }

    /// Grows everything back now. A save does not know that grazed props are to return, so call
    /// this before dropping the claims, and before saving unless you keep [`Claims::to_bytes`] too.
    pub fn regrow_all(&mut self) -> Result<()> {
        self.regrow_until(f64::INFINITY)
    }

    fn regrow_until(&mut self, time: f64) -> Result<()> {
        while let Some((&key, regrowth)) =
            self.growing.first_key_value().filter(|&(&(due, _), _)| f64::from_bits(due) <= time)
        {
            if let Some((edit, data)) = regrowth.clone()
                && let Some(id) = self.edit(edit)?.and_then(|report| report.prop_added)
                && data.is_some()
            {
                self.edit(Edit::Attach { to: Anchor::Prop(id), data })?;
            }
            self.growing.remove(&key);
            self.taken.remove(&key.1);
        }
        Ok(())
    }

    /// `None` if the game has meanwhile changed the prop or its ground.
    fn edit(&self, edit: Edit) -> Result<Option<EditReport>> {
        match self.world.apply_without_undo(edit) {
            Err(error) if matches!(error.kind(), ErrorKind::StaleId | ErrorKind::Argument) => {
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}
