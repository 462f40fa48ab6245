//! Agents that follow paths and avoid each other.

mod agent;
mod crossing;
mod motion;
mod neighbours;
mod orca;
mod routing;
mod saved;

use std::fmt;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use terrane_base::grid::check_position;
use terrane_base::jobs::{Budget, lock};
use terrane_base::{Error, ErrorKind, Result};

use self::agent::Target;
use self::motion::Motion;
use crate::costs::Prices;
use crate::navmesh::Navmesh;
use crate::query::Aim;
use crate::search::queue::Searches;
use crate::settings::within;

pub use self::agent::{Agent, AgentId, AgentSettings, AgentState, Crossing};
pub(crate) use self::orca::Body;
pub(crate) use self::saved::{STATES, SavedCrowd};

const MAX_AGENTS: usize = 1 << 20;
/// In seconds. A longer update is cut into steps.
const LONGEST_STEP: f64 = 0.1;
const LONGEST_UPDATE: f64 = 10.0;

/// Agents that follow paths and moving targets, avoid each other, and never leave the mesh.
///
/// Pass the same [`Navmesh`] to every call. They avoid the other crowds and the foragers on it too.
#[derive(Default)]
pub struct Crowd {
    /// Sorted by id.
    agents: Vec<Agent>,
    /// Their ids again, close together for searching.
    ids: Vec<AgentId>,
    added: u64,
    /// Those of every walker that it has had.
    costs: Vec<Arc<Prices>>,
    searches: Searches<AgentId>,
    /// The navmesh that it belongs to, and how many of its changes have been applied.
    seen: Option<(u64, u64)>,
    /// The agent whose surroundings were last prefetched.
    turn: usize,
    motion: Motion,
    /// Its number among the navmesh's crowds, and its agents as those see them.
    number: usize,
    published: Arc<Mutex<Vec<Body>>>,
}

impl Crowd {
    /// An empty crowd.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an agent at the walkable point nearest to `[x, z]`, which must be within a tile.
    pub fn add(
        &mut self,
        nav: &mut Navmesh,
        point: [f64; 2],
        settings: AgentSettings,
    ) -> Result<AgentId> {
        self.add_near(nav, point.into(), settings)
    }

    /// The same on the storey nearest to `[x, y, z]`.
    pub fn add_at(
        &mut self,
        nav: &mut Navmesh,
        position: [f64; 3],
        settings: AgentSettings,
    ) -> Result<AgentId> {
        self.add_near(nav, position.into(), settings)
    }

    pub(crate) fn add_near(
        &mut self,
        nav: &mut Navmesh,
        aim: Aim,
        settings: AgentSettings,
    ) -> Result<AgentId> {
        let point = aim.point;
        check_position(&point).and(check_position(aim.height.as_slice()))?;
        settings.check()?;
        self.check_navmesh(nav)?;
        if self.agents.len() == MAX_AGENTS {
            return Err(Error::limit(format!("a crowd takes at most {MAX_AGENTS} agents")));
        }
        let (walker, reach) = (nav.tiles.walker_number(&settings.walker)?, nav.tile_size());
        let spot = nav.nearest_spot(walker, aim, reach)?.ok_or_else(|| {
            Error::argument(format!("no ground within {reach} m of {point:?} is walkable"))
        })?;
        let position = nav.tiles.position(&spot)?;
        let prices = nav.tiles.traveller(walker).prices.clone();
        self.costs.extend(prices.filter(|new| self.costs.iter().all(|known| known.id != new.id)));
        self.added += 1;
        self.ids.push(AgentId(self.added));
        self.agents.push(Agent::new(AgentId(self.added), settings, walker, spot, position));
        Ok(AgentId(self.added))
    }

    /// Those that followed it stop.
    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        let index = self.index_of(id)?;
        self.agents.remove(index);
        self.ids.remove(index);
        lock(&self.published).retain(|body| body.id != Body::id_of(id.0, self.number));
        self.searches.cancel(id);
        Ok(())
    }

    /// Fails if it was removed.
    pub fn agent(&self, id: AgentId) -> Result<&Agent> {
        Ok(&self.agents[self.index_of(id)?])
    }

    /// Oldest first.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// Sends an agent to `[x, z]`, or as near as it can get. For a moving target call this every
    /// frame: the path is planned again only when the target has strayed from it.
    pub fn go_to(&mut self, id: AgentId, point: [f64; 2]) -> Result<()> {
        check_position(&point)?;
        self.aim(id, Target::Point(point.into()))
    }

    /// The same on the storey nearest to `[x, y, z]`.
    pub fn go_to_position(&mut self, id: AgentId, position: [f64; 3]) -> Result<()> {
        check_position(&position)?;
        self.aim(id, Target::Point(position.into()))
    }

    /// Puts an agent at the far end of the link that it is on. It walks on from there.
    pub fn finish_link(&mut self, id: AgentId) -> Result<()> {
        let index = self.index_of(id)?;
        if self.agents[index].crossing.is_none() {
            return Err(Error::argument("the agent is not on a link"));
        }
        self.agents[index].land();
        Ok(())
    }

    /// Makes an agent keep up with another.
    pub fn follow(&mut self, id: AgentId, leader: AgentId) -> Result<()> {
        if self.agent(leader)?.id == id {
            return Err(Error::argument("an agent cannot follow itself"));
        }
        self.aim(id, Target::Agent(leader))
    }

    fn aim(&mut self, id: AgentId, target: Target) -> Result<()> {
        let index = self.index_of(id)?;
        self.agents[index].target = Some(target);
        if self.agents[index].state == AgentState::Idle {
            self.agents[index].state = AgentState::Planning;
        }
        self.track_target(index);
        Ok(())
    }

    /// Makes an agent forget its target. One that is on a link still crosses it.
    pub fn stop(&mut self, id: AgentId) -> Result<()> {
        let index = self.index_of(id)?;
        self.clear_target(index);
        Ok(())
    }

    fn clear_target(&mut self, index: usize) {
        let agent = &mut self.agents[index];
        (agent.target, agent.course, agent.pending_aim, agent.needs_path) =
            (None, None, None, false);
        if !matches!(agent.state, AgentState::OffMesh | AgentState::OnLink) {
            agent.state = AgentState::Idle;
        }
        self.searches.cancel(agent.id);
    }

    /// In metres a second, up to 100.
    pub fn set_speed(&mut self, id: AgentId, speed: f64) -> Result<()> {
        let index = self.index_of(id)?;
        AgentSettings { speed, ..self.agents[index].settings }.check()?;
        self.agents[index].settings.speed = speed;
        Ok(())
    }

    /// Moves everyone on by `seconds`, at most 10.
    ///
    /// Searches and tiles get what `budget` has left after moving, and agents wait for theirs. With
    /// `Duration::MAX` none ever waits, and a run is the same on every machine and at any thread
    /// count.
    ///
    /// A tile that is past a limit counts as unwalkable. The update that first meets it runs in
    /// full, and then returns its error.
    pub fn update(&mut self, nav: &mut Navmesh, seconds: f64, budget: Duration) -> Result<()> {
        let steps = Self::steps(seconds)?;
        nav.skipping_refused(|nav| {
            nav.with_budget(Budget::with_margin(budget), |nav| {
                steps.into_iter().try_for_each(|seconds| self.step(nav, seconds))?;
                self.plan(nav)
            })
        })
    }

    /// Equal parts of an update.
    pub(crate) fn steps(seconds: f64) -> Result<impl Iterator<Item = f64>> {
        within("the time step", seconds, 0.0..=LONGEST_UPDATE, "s")?;
        let count = (seconds / LONGEST_STEP - 1e-6).ceil().max(0.0);
        Ok(std::iter::repeat_n(seconds / count, count as usize))
    }

    /// Applies the navmesh's changes, and moves everyone.
    pub(crate) fn step(&mut self, nav: &mut Navmesh, seconds: f64) -> Result<()> {
        self.check_navmesh(nav)?;
        self.apply_changes(nav);
        self.relocate(nav)?;
        self.motion.bodies.clear();
        self.motion.bodies.extend(self.agents.iter().map(|agent| agent.body(self.number)));
        for other in nav
            .crowds
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|own| !Arc::ptr_eq(own, &self.published))
        {
            self.motion.bodies.extend(&*lock(&other));
        }
        self.motion.step(&mut self.agents, &mut nav.tiles, seconds)?;
        self.agents.iter_mut().try_for_each(|agent| agent.cross(&nav.tiles, seconds))?;
        if nav.crowds.len() > 1 {
            self.publish();
        }
        Ok(())
    }

    fn publish(&self) {
        lock(&self.published).splice(.., self.agents.iter().map(|agent| agent.body(self.number)));
    }

    fn check_navmesh(&mut self, nav: &mut Navmesh) -> Result<()> {
        let (own, _) = *self.seen.get_or_insert_with(|| {
            // It takes the place of one that has been dropped.
            self.number = nav
                .crowds
                .iter()
                .position(|own| own.strong_count() == 0)
                .unwrap_or(nav.crowds.len());
            nav.crowds.resize(nav.crowds.len().max(self.number + 1), Weak::new());
            nav.crowds[self.number] = Arc::downgrade(&self.published);
            (nav.identity, nav.tiles.change_count())
        });
        if own != nav.identity {
            return Err(Error::argument(
                "the crowd belongs to another navmesh; make a new crowd for this one",
            ));
        }
        Ok(())
    }

    fn index_of(&self, id: AgentId) -> Result<usize> {
        let gone = |_| {
            Error::new(ErrorKind::StaleId, "the agent was removed, or belongs to another crowd")
        };
        self.ids.binary_search(&id).map_err(gone)
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Crowd").field("agents", &self.agents.len()).finish_non_exhaustive()
    }
}
