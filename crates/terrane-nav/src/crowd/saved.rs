//! A crowd as bytes. Games store these, so a change to the types here needs a new version and a migration.

use glam::{DVec2, I64Vec2};
use serde::{Deserialize, Serialize};
use terrane_base::Result;
use terrane_base::grid::check_position;

use super::agent::{Course, Target};
use super::{Agent, AgentId, AgentSettings, AgentState, Crossing, Crowd, MAX_AGENTS};
use crate::costs::{Costs, CostsId};
use crate::mesh::{MeshPoint, TileRect};
use crate::navmesh::Navmesh;
use crate::query::Aim;
use crate::saving::Format;
use crate::search::Outcome;
use crate::search::compass::Onward;
use crate::search::path::{PathLink, PathStatus};
use crate::settings::Walker;

const FORMAT: Format = Format { magic: *b"TRC", noun: "a crowd" };

/// Each is stored as its place here.
pub(crate) const STATES: [AgentState; 7] = {
    use AgentState::*;
    [Idle, Planning, Moving, Arrived, Blocked, OffMesh, OnLink]
};
const STATUSES: [PathStatus; 6] = {
    use PathStatus::*;
    [Found, Unreachable, StartOffMesh, GoalOffMesh, LimitReached, Partial]
};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCrowd {
    added: u64,
    costs: Vec<Costs>,
    agents: Vec<SavedAgent>,
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    id: u64,
    /// Its radius, slope, depth, height and step.
    size: [f64; 5],
    groups: u32,
    costs: Option<u64>,
    speed: f64,
    waits_on_links: bool,
    position: [f64; 3],
    /// The polygon that it stood on, which decides ties if the tile is still the same.
    polygon: u32,
    velocity: [f64; 2],
    state: usize,
    goal: Option<Aim>,
    leader: Option<u64>,
    course: Option<SavedCourse>,
    crossing: Option<Crossing>,
    needs_path: bool,
    is_off_path: bool,
    /// Its `closest`, `stalled` and `squeeze`.
    jam: [f64; 3],
}

#[derive(Serialize, Deserialize)]
struct SavedCourse {
    aim: Aim,
    status: usize,
    planned: Vec<Aim>,
    links: Vec<PathLink>,
    onward: Option<Onward>,
    watched: [[i64; 2]; 2],
    /// The corners that are left, some of which it may have cut.
    left: Vec<[f64; 2]>,
}

impl SavedCourse {
    fn of(Course { aim, outcome, corners, next }: &Course) -> Self {
        let planned = outcome.corners.iter().zip(&outcome.heights);
        Self {
            aim: *aim,
            status: STATUSES.iter().position(|&own| own == outcome.status).unwrap_or(0),
            planned: planned
                .map(|(corner, &height)| Aim { point: corner.to_array(), height })
                .collect(),
            links: outcome.links.clone(),
            onward: outcome.onward.clone(),
            watched: [outcome.watched.min.into(), outcome.watched.max.into()],
            left: corners[*next..].into(),
        }
    }

    fn restore(self) -> Option<Course> {
        let Self { aim, status, planned, links, onward, watched, left } = self;
        let points = planned.iter().chain([&aim]).map(|own| own.point).chain(left.iter().copied());

        let is_sound = links.iter().all(|link| link.corner < planned.len().saturating_sub(1))
            && points
                .chain(onward.iter().flat_map(Onward::points).map(|own| own.0.to_array()))
                .all(|point| check_position(&point).is_ok());
        let [min, max] = watched.map(I64Vec2::from);
        let mut outcome = Outcome {
            links,
            onward,
            watched: TileRect { min, max },
            ..Outcome::empty(*STATUSES.get(status)?)
        };
        planned.iter().for_each(|corner| outcome.push(corner.on_map(), corner.height));
        let next = planned.len().saturating_sub(1).checked_sub(left.len()).filter(|_| is_sound)?;
        let corners = planned.iter().skip(1).take(next).map(|own| own.point).chain(left).collect();
        Some(Course { aim, outcome: Box::new(outcome), corners, next })
    }
}

impl SavedAgent {
    fn of(agent: &Agent) -> Self {
        let AgentSettings { walker, speed, waits_on_links } = agent.settings;
        let (goal, leader) = match agent.target {
            Some(Target::Point(aim)) => (Some(aim), None),
            Some(Target::Agent(id)) => (None, Some(id.0)),
            None => (None, None),
        };
        Self {
            id: agent.id.0,
            size: [walker.radius, walker.max_slope, walker.max_depth, walker.height, walker.step],
            groups: walker.groups,
            costs: walker.costs.map(CostsId::to_bits),
            speed,
            waits_on_links,
            position: agent.position(),
            polygon: agent.spot.polygon,
            velocity: agent.velocity.into(),
            state: STATES.iter().position(|&own| own == agent.state).unwrap_or(0),
            goal,
            leader,
            course: agent.course.as_ref().map(SavedCourse::of),
            crossing: agent.crossing().cloned(),
            needs_path: agent.needs_path || agent.pending_aim.is_some(),
            is_off_path: agent.is_off_path,
            jam: [agent.closest, agent.stalled, agent.squeeze],
        }
    }

    fn restore(self, nav: &mut Navmesh) -> Result<Agent> {
        let ([radius, max_slope, max_depth, height, step], costs) =
            (self.size, self.costs.map(CostsId::from_bits));
        let walker =
            Walker { radius, max_slope, max_depth, height, step, groups: self.groups, costs };
        let settings =
            AgentSettings { walker, speed: self.speed, waits_on_links: self.waits_on_links };
        let ends = self.crossing.iter().flat_map(|own| [own.from, own.to]);
        ends.chain([self.position]).try_for_each(|position| check_position(&position))?;
        self.goal
            .iter()
            .map(|own| own.point)
            .chain([self.velocity])
            .try_for_each(|own| check_position(&own))?;
        let state = *STATES.get(self.state).ok_or_else(|| FORMAT.damaged())?;
        if (state == AgentState::OnLink) != self.crossing.is_some()
            || !(0.0..=1.0).contains(&self.jam[2])
        {
            return Err(FORMAT.damaged());
        }
        let (number, layout) =
            (settings.check().and(nav.tiles.walker_number(&walker))?, nav.tiles.layout);
        let found = nav.nearest_spot(number, self.position.into(), 0.0)?;
        let at = layout.tile_at(Aim::from(self.position).on_map());
        // If the ground has changed, it finds its feet in its next step.
        let lost =
            || MeshPoint { at, tile: Default::default(), polygon: 0, point: Default::default() };
        let as_it_was = |spot: MeshPoint| {
            let same = MeshPoint::find(spot.at, &spot.tile, spot.point, self.polygon);
            same.filter(|own| own.height() == spot.height()).unwrap_or(spot)
        };
        let mut agent = Agent::new(
            AgentId(self.id),
            settings,
            number,
            found.map_or_else(lost, as_it_was),
            self.position,
        );
        agent.course =
            self.course.map(|own| own.restore().ok_or_else(|| FORMAT.damaged())).transpose()?;
        agent.target =
            self.goal.map(Target::Point).or(self.leader.map(|id| Target::Agent(AgentId(id))));
        (agent.state, agent.velocity, agent.crossing) =
            (state, DVec2::from(self.velocity), self.crossing.map(Box::new));
        (agent.needs_path, agent.is_off_path, agent.needs_relocating) =
            (self.needs_path, self.is_off_path, true);
        [agent.closest, agent.stalled, agent.squeeze] = self.jam;
        Ok(agent)
    }
}

impl SavedCrowd {
    pub fn of(crowd: &Crowd) -> Self {
        let agents = crowd.agents.iter().map(SavedAgent::of).collect();
        Self {
            added: crowd.added,
            costs: crowd.costs.iter().map(|own| own.given.clone()).collect(),
            agents,
        }
    }

    pub fn restore(self, nav: &mut Navmesh) -> Result<Crowd> {
        let ids = Vec::from_iter(self.agents.iter().map(|agent| AgentId(agent.id)));
        let is_counted = self.added < 1 << 62 && ids.last().is_none_or(|last| last.0 <= self.added);
        if ids.len() > MAX_AGENTS || !ids.is_sorted_by(|a, b| a < b) || !is_counted {
            return Err(FORMAT.damaged());
        }
        let costs =
            self.costs.iter().map(|own| nav.add_costs(own).and_then(|id| nav.tiles.prices(id)));
        let mut crowd = Crowd {
            ids,
            added: self.added,
            costs: costs.collect::<Result<_>>()?,
            ..Crowd::default()
        };
        crowd.agents =
            self.agents.into_iter().map(|agent| agent.restore(nav)).collect::<Result<_>>()?;
        crowd.check_navmesh(nav)?;
        crowd.publish();
        Ok(crowd)
    }
}

impl Crowd {
    /// Its agents, with their settings, targets and paths. Keep the bytes with
    /// [`World::set_data`](terrane_world::world::World::set_data), or send them to a late joiner.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.pack(&SavedCrowd::of(self))
    }

    /// The crowd that gave `bytes`, with the same ids. On the same world, and with no budget, it goes on
    /// exactly as that one does. It builds the tiles that they stand on.
    pub fn from_bytes(nav: &mut Navmesh, bytes: &[u8]) -> Result<Self> {
        FORMAT.unpack::<SavedCrowd>(bytes)?.restore(nav)
    }
}
