//! Keeping agents' places and paths true as their targets move and the ground changes.

use glam::DVec2;
use terrane_base::Result;

use super::agent::Target;
use super::{Agent, AgentState, Crowd};
use crate::layout::Block;
use crate::nearest::Nearest;
use crate::search::Search;
use crate::supply::Supply;
use crate::tile::Spot;
use crate::tiles::{Halt, Tiles};
use crate::{Navmesh, PathQuery};

/// A target may stray by this share of its distance before the path to it is planned again.
const STRAY: f64 = 0.1;

impl Crowd {
    pub(super) fn take_in_changes(&mut self, nav: &Navmesh) {
        let (tiles, Some((_, seen))) = (&nav.tiles, &mut self.seen) else { return };
        let before = std::mem::replace(seen, tiles.change_count());
        if before == *seen {
            return;
        }
        for agent in &mut self.agents {
            let reach = i64::from(agent.state == AgentState::OffMesh);
            agent.is_lost |= tiles
                .changed_since(before, agent.walker)
                .any(|block| block.meets(&Block::around(agent.spot.at, reach)));
            agent.check_course(tiles, before);
        }
    }

    /// Puts those whose tiles have changed on the new ones. Until these are built, the old ones serve.
    pub(super) fn find_feet(&mut self, nav: &mut Navmesh) -> Result<()> {
        for agent in self.agents.iter_mut().filter(|agent| agent.is_lost) {
            agent.underfoot = None;
            let mut supply = Supply::new(&mut nav.tiles, agent.walker);
            let Some(found) = Halt::unless_waiting(agent.new_spot(&mut supply))? else {
                continue;
            };
            agent.is_lost = supply.has_given_stale;
            let Some(spot) = found else {
                (agent.state, agent.velocity) = (AgentState::OffMesh, DVec2::ZERO);
                continue;
            };
            let position = spot.metres(&nav.tiles.layout);
            if agent.state == AgentState::Moving {
                // One who is pushed in every frame would never walk if it waited for each new path.
                agent.needs_path |= position != agent.position;
            } else if position != agent.position || agent.state == AgentState::OffMesh {
                agent.state =
                    if agent.target.is_some() { AgentState::Planning } else { AgentState::Idle };
                (agent.course, agent.needs_path) = (None, agent.target.is_some());
            }
            (agent.spot, agent.position, agent.height) =
                (spot, position, nav.tiles.lift(position)?[1]);
        }
        Ok(())
    }

    /// Where an agent is going, and how near to that it stops.
    fn destination(&self, agent: &Agent) -> Option<(DVec2, f64)> {
        match agent.target? {
            Target::Point(point) => Some((point, 0.0)),
            Target::Agent(id) => self
                .agent(id)
                .ok()
                .map(|leader| (leader.position, 1.5 * (agent.radius() + leader.radius()) + 0.1)),
        }
    }

    /// Notes whether an agent's target has strayed too far from its path.
    pub(super) fn track_target(&mut self, index: usize) {
        let Some((point, gap)) = self.destination(&self.agents[index]) else {
            return self.halt(index);
        };
        let agent = &mut self.agents[index];
        let distance = agent.position.distance(point);
        if gap > 0.0 && distance <= gap && agent.can_arrive() && agent.state != AgentState::OffMesh
        {
            agent.pass_corners(agent.path().len());
            return agent.state = AgentState::Arrived;
        }
        let aim = agent.asked.or(agent.course.as_ref().map(|course| course.aim));
        let has_stopped = agent.state == AgentState::Arrived && agent.asked.is_none();
        let slack = if has_stopped { 0.0 } else { STRAY * distance };
        let has_strayed = aim.is_none_or(|aim| aim.distance(point) > slack);
        agent.needs_path |= has_strayed;
        if has_strayed && matches!(agent.state, AgentState::Arrived | AgentState::Blocked) {
            agent.state = AgentState::Planning;
        }
    }

    /// Starts the searches that are needed, and works on them until the budget is spent.
    pub(crate) fn plan(&mut self, nav: &mut Navmesh) -> Result<()> {
        self.belong_to(nav)?;
        for index in 0..self.agents.len() {
            if self.agents[index].target.is_some() {
                self.track_target(index);
                self.rest_if_arrived(index);
                self.ask(index, nav);
            }
        }
        let mut done = Vec::new();
        self.searches.run(&mut nav.tiles, |_, id, seen, outcome| done.push((id, seen, outcome)));
        let mut first_failure = Ok(());
        for (id, seen, outcome) in done {
            let index = self.index_of(id)?;
            let agent = &mut self.agents[index];
            match (agent.asked.take(), outcome) {
                (Some(aim), Ok(outcome)) => {
                    agent.take_course(aim, outcome);
                    agent.check_course(&nav.tiles, seen);
                }
                (_, outcome) => first_failure = first_failure.and(outcome.map(drop)),
            }
        }
        self.wish_for_surroundings(&mut nav.tiles);
        first_failure
    }

    /// Changes along the way no longer matter to one who is there.
    fn rest_if_arrived(&mut self, index: usize) {
        let agent = &mut self.agents[index];
        let aim = agent.course.as_ref().map(|course| course.aim);
        if agent.state == AgentState::Arrived && agent.asked.is_none_or(|asked| Some(asked) == aim)
        {
            agent.needs_path = false;
            if agent.asked.take().is_some() {
                self.searches.cancel(agent.id);
            }
        }
    }

    fn ask(&mut self, index: usize, nav: &Navmesh) {
        let agent = &self.agents[index];
        let is_ready = agent.needs_path && agent.state != AgentState::OffMesh;
        let Some((point, _)) = is_ready.then(|| self.destination(agent)).flatten() else { return };
        // A search under way is left to end, unless the target is now somewhere else altogether.
        if agent
            .asked
            .is_some_and(|asked| asked.distance(point) < 0.5 * agent.position.distance(point))
        {
            return;
        }
        let query = PathQuery {
            snap: Some(nav.tile_size()),
            ..PathQuery::new(agent.on_map(), point.into()).walked_by(agent.settings.walker)
        };
        let start = (!agent.is_lost).then(|| agent.spot.clone());
        let search = Search::new(&nav.tiles, agent.walker, nav.limits, query, start);
        self.searches.add(agent.id, search, &nav.tiles);
        (self.agents[index].asked, self.agents[index].needs_path) = (Some(point), false);
    }

    /// Has the tiles around a few agents built ahead of need, each in its turn.
    fn wish_for_surroundings(&mut self, tiles: &mut Tiles) {
        for _ in 0..self.agents.len().div_ceil(32) {
            self.turn = (self.turn + 1) % self.agents.len();
            let Agent { walker, position, .. } = self.agents[self.turn];
            let near = tiles.layout.covering(&terrane_base::grid::Area::around(
                position.into(),
                tiles.layout.metres() / 4.0,
            ));
            near.tiles().for_each(|at| tiles.wish(walker, at, 0.0));
        }
        tiles.build_wished();
    }
}

impl Agent {
    fn check_course(&mut self, tiles: &Tiles, seen: u64) {
        let ahead =
            std::iter::once(self.position).chain(self.path().iter().map(|&corner| corner.into()));
        let is_spoilt = self
            .course
            .as_ref()
            .is_some_and(|course| course.outcome.is_spoilt(tiles, self.walker, seen, ahead));
        // One whose target is off the mesh looks again when the ground there changes.
        let is_aim_changed = |aim| {
            tiles
                .changed_since(seen, self.walker)
                .any(|block| block.contains(tiles.layout.tile_at(aim)))
        };
        self.needs_path |= is_spoilt
            || !self.can_arrive()
                && self.course.as_ref().is_some_and(|course| is_aim_changed(course.aim));
    }

    fn new_spot(&self, supply: &mut Supply) -> Result<Option<Spot>, Halt> {
        let (Spot { at, point, polygon, .. }, reach) =
            (self.spot.clone(), supply.layout().metres());
        match Spot::find(at, &supply.get(at)?, point, polygon) {
            None => Nearest::find(supply, self.position, reach),
            same => Ok(same),
        }
    }
}
