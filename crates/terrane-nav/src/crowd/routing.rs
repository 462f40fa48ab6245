//! Updates agents' positions and paths as their targets move and the ground changes.

use glam::DVec2;
use terrane_base::Result;
use terrane_base::grid::Area;

use super::Crowd;
use super::agent::{Agent, AgentState, Target};
use crate::cache::{TileCache, TileError, TileReader};
use crate::mesh::{MeshPoint, TileRect};
use crate::navmesh::Navmesh;
use crate::query::{Aim, Nearest};
use crate::search::Search;
use crate::search::path::PathQuery;

/// A target may stray by this share of its distance before the path to it is planned again.
const STRAY: f64 = 0.1;
/// A long route is refined this far ahead: the metres, or the seconds if those reach farther.
const LEAD_METRES: f64 = 200.0;
const LEAD_SECONDS: f64 = 20.0;

impl Crowd {
    pub(super) fn apply_changes(&mut self, nav: &Navmesh) {
        let (tiles, Some((_, seen))) = (&nav.tiles, &mut self.seen) else { return };
        let before = std::mem::replace(seen, tiles.change_count());
        if before == *seen {
            return;
        }
        for agent in &mut self.agents {
            let reach = i64::from(agent.state == AgentState::OffMesh);
            agent.needs_relocating |= tiles
                .changed_since(before, agent.walker)
                .any(|block| block.meets(&TileRect::around(agent.spot.at, reach)));
            agent.check_course(tiles, before);
        }
    }

    /// Moves agents whose tiles have changed onto the new builds. Until then they use the old ones.
    pub(super) fn relocate(&mut self, nav: &mut Navmesh) -> Result<()> {
        for agent in
            self.agents.iter_mut().filter(|agent| agent.needs_relocating && !agent.is_in_the_air())
        {
            agent.underfoot = None;
            let mut reader = TileReader::new(&mut nav.tiles, agent.walker);
            let Some(found) = TileError::none_if_pending(agent.new_spot(&mut reader))? else {
                continue;
            };
            agent.needs_relocating = reader.has_read_stale;
            if agent.crossing.take().is_some() {
                let idle =
                    if agent.target.is_some() { AgentState::Planning } else { AgentState::Idle };
                agent.state = if agent.course.is_some() { AgentState::Moving } else { idle };
            }
            let Some(spot) = found else {
                (agent.state, agent.velocity) = (AgentState::OffMesh, DVec2::ZERO);
                continue;
            };
            let position = spot.metres(&nav.tiles.layout);
            let height = nav.tiles.position(&spot)?[1];
            let has_moved = position.distance(agent.position) * nav.tiles.layout.units_per_metre()
                > 2.0
                || spot.tile.floors.is_some()
                    && (height - agent.height).abs() > agent.settings.walker.step;
            if agent.state == AgentState::Moving {
                // An agent that is pushed in every frame would never walk if it waited for each new
                // path.
                agent.needs_path |= has_moved;
            } else if has_moved || agent.state == AgentState::OffMesh {
                agent.state =
                    if agent.target.is_some() { AgentState::Planning } else { AgentState::Idle };
                (agent.course, agent.needs_path) = (None, agent.target.is_some());
            }
            (agent.spot, agent.position, agent.height) = (spot, position, height);
        }
        Ok(())
    }

    /// Where an agent is going, and how near to that it stops.
    fn destination(&self, agent: &Agent) -> Option<(Aim, f64)> {
        match agent.target? {
            Target::Point(point) => Some((point, 0.0)),
            Target::Agent(id) => self
                .agent(id)
                .ok()
                .map(|leader| (leader.place(), 1.5 * (agent.radius() + leader.radius()) + 0.1)),
        }
    }

    /// Notes whether an agent's target has strayed too far from its path.
    pub(super) fn track_target(&mut self, index: usize) {
        let Some((point, gap)) = self.destination(&self.agents[index]) else {
            return self.clear_target(index);
        };
        let agent = &mut self.agents[index];
        let distance = agent.place().distance(point);
        if agent.state == AgentState::OnLink {
            return;
        }
        if gap > 0.0 && distance <= gap && agent.can_arrive() && agent.state != AgentState::OffMesh
        {
            return agent.end_course();
        }
        let aim = agent.pending_aim.or(agent.course.as_ref().map(|course| course.aim));
        let has_stopped = agent.state == AgentState::Arrived && agent.pending_aim.is_none();
        let slack = if has_stopped { 0.0 } else { STRAY * distance };
        let has_strayed = aim.is_none_or(|aim| aim.distance(point) > slack);
        // The next part of a long route is found while it walks the last half of this one.
        let is_running_out =
            |agent: &Agent| agent.ahead(agent.lead() / 2.0).1 == agent.path().len();
        agent.needs_path |= has_strayed
            || agent.pending_aim.is_none() && agent.is_on_partial_path() && is_running_out(agent);
        if has_strayed && matches!(agent.state, AgentState::Arrived | AgentState::Blocked) {
            agent.state = AgentState::Planning;
        }
    }

    /// Starts the searches that are needed, and works on them until the budget is spent.
    pub(crate) fn plan(&mut self, nav: &mut Navmesh) -> Result<()> {
        self.check_navmesh(nav)?;
        for index in 0..self.agents.len() {
            if self.agents[index].target.is_some() {
                self.track_target(index);
                self.cancel_search_if_arrived(index);
                self.start_search(index, nav);
            }
        }
        let mut done = Vec::new();
        self.searches.run(&mut nav.tiles, |_, id, seen, outcome| done.push((id, seen, outcome)));
        let mut first_failure = Ok(());
        for (id, seen, outcome) in done {
            let index = self.index_of(id)?;
            let agent = &mut self.agents[index];
            match (agent.pending_aim.take(), outcome) {
                (Some(aim), Ok(outcome)) => {
                    agent.take_course(aim, outcome);
                    agent.check_course(&nav.tiles, seen);
                }
                (_, outcome) => {
                    first_failure =
                        first_failure.and(outcome.map(drop).map_err(|failed| failed.error))
                }
            }
        }
        self.prefetch_surroundings(&mut nav.tiles);
        first_failure
    }

    /// Changes along the way no longer matter to an agent that has arrived.
    fn cancel_search_if_arrived(&mut self, index: usize) {
        let agent = &mut self.agents[index];
        let aim = agent.course.as_ref().map(|course| course.aim);
        if agent.state == AgentState::Arrived
            && agent.pending_aim.is_none_or(|pending_aim| Some(pending_aim) == aim)
        {
            agent.needs_path = false;
            if agent.pending_aim.take().is_some() {
                self.searches.cancel(agent.id);
            }
        }
    }

    fn start_search(&mut self, index: usize, nav: &Navmesh) {
        let agent = &self.agents[index];
        let is_ready =
            agent.needs_path && !matches!(agent.state, AgentState::OffMesh | AgentState::OnLink);
        let Some((point, _)) = is_ready.then(|| self.destination(agent)).flatten() else { return };
        // A search under way is left to end, unless the target is now somewhere else altogether.
        if agent.pending_aim.is_some_and(|pending_aim| {
            pending_aim.distance(point) < 0.5 * agent.place().distance(point)
        }) {
            return;
        }
        // One that knows the whole way keeps to that, or it might head into a dead end again.
        let course = agent
            .course
            .as_ref()
            .filter(|own| own.aim.distance(point) <= STRAY * agent.place().distance(point));
        let query = PathQuery {
            snap: Some(nav.tile_size()),
            heights: [Some(agent.height), point.height],
            ahead: (course.is_none() || agent.is_on_partial_path()).then(|| agent.lead()),
            ..PathQuery::new(agent.on_map(), point.point).walked_by(agent.settings.walker)
        };
        let (start, onward) = (
            (!agent.needs_relocating).then(|| agent.spot.clone()),
            course.and_then(|own| own.outcome.onward.clone()),
        );
        let search = Search::new(&nav.tiles, agent.walker, nav.limits, query, start, onward);
        self.searches.add(agent.id, search, &nav.tiles);
        (self.agents[index].pending_aim, self.agents[index].needs_path) = (Some(point), false);
    }

    /// Prefetches the tiles around a few agents, each in its turn.
    fn prefetch_surroundings(&mut self, tiles: &mut TileCache) {
        for _ in 0..self.agents.len().div_ceil(32) {
            self.turn = (self.turn + 1) % self.agents.len();
            let Agent { walker, position, .. } = self.agents[self.turn];
            let near =
                tiles.layout.covering(&Area::around(position.into(), tiles.layout.metres() / 4.0));
            near.tiles().for_each(|at| tiles.prefetch(walker, at, 0.0));
        }
        tiles.build_requested();
    }
}

impl Agent {
    /// The metres of a long route that are found at a time.
    fn lead(&self) -> f64 {
        LEAD_METRES.max(LEAD_SECONDS * self.settings.speed)
    }

    fn check_course(&mut self, tiles: &TileCache, seen: u64) {
        let ahead =
            std::iter::once(self.position).chain(self.path().iter().map(|&corner| corner.into()));
        let is_invalidated = self
            .course
            .as_ref()
            .is_some_and(|course| course.outcome.is_invalidated(tiles, self.walker, seen, ahead));
        // An agent whose target is off the mesh looks again when the ground there changes.
        let is_aim_changed = |aim: Aim| {
            tiles
                .changed_since(seen, self.walker)
                .any(|block| block.contains(tiles.layout.tile_at(aim.on_map())))
        };
        self.needs_path |= is_invalidated
            || !self.can_arrive()
                && self.course.as_ref().is_some_and(|course| is_aim_changed(course.aim));
    }

    fn new_spot(&self, reader: &mut TileReader) -> Result<Option<MeshPoint>, TileError> {
        let reach = reader.layout().metres();
        let is_there =
            self.spot.metres(&reader.layout()) == self.position && self.crossing.is_none();
        match is_there
            .then(|| reader.get(self.spot.at))
            .transpose()?
            .and_then(|tile| self.spot.on(&tile))
        {
            None => Nearest::find(reader, self.place(), reach),
            same => Ok(same),
        }
    }
}
