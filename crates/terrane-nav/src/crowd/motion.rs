//! One step of a crowd: each agent chooses a velocity from where all were, and then all move.

use glam::{DVec2, IVec2, Vec3Swizzles};
use terrane_base::Result;

use super::agent::{Agent, AgentState};
use super::neighbours::Neighbours;
use super::orca::{self, Body, HORIZON, HalfPlane};
use crate::cache::{TileCache, TileError, TileReader};
use crate::query::Walk;

/// The tangent of the angle by which a dodging agent bears right: at full speed, and at a
/// standstill. It breaks ties head on, and turns a jam into a roundabout.
const BEAR_RIGHT: [f64; 2] = [0.08, 1.5];
/// Seconds without progress after which an agent gives up on a crowded target, or plans again at a
/// wall.
const GIVE_UP: f64 = 0.7;

impl Agent {
    /// Whether it is on the mesh, where it dodges and is dodged.
    fn is_present(&self) -> bool {
        !matches!(self.state, AgentState::OffMesh | AgentState::OnLink)
    }

    pub(super) fn body(&self, crowd: usize) -> Body {
        let heights =
            [self.height, self.height + 0.9 * self.settings.walker.height].map(|own| own as f32);
        Body {
            id: Body::id_of(self.id.0, crowd),
            position: self.position,
            velocity: self.velocity,
            radius: self.radius(),
            squeeze: if self.is_present() { self.squeeze } else { 1.0 },
            gives_way: self.settings.speed > 0.0,
            heights: if self.spot.tile.floors.is_some() { heights } else { [f32::MIN, f32::MAX] },
        }
    }
}

#[derive(Default)]
pub(super) struct Motion {
    /// Its own agents, and then those of other crowds.
    pub bodies: Vec<Body>,
    neighbours: Neighbours,
    near: Vec<(f64, u32)>,
    planes: Vec<HalfPlane>,
    walk: Walk,
}

impl Motion {
    /// `bodies` must be up to date.
    pub fn step(
        &mut self,
        agents: &mut [Agent],
        tiles: &mut TileCache,
        seconds: f64,
    ) -> Result<()> {
        let range = |agent: &Agent| 2.0 * agent.radius() + 1.5 * HORIZON * agent.settings.speed;
        self.neighbours.sort(&self.bodies, agents.iter().map(range).fold(0.01, f64::max));
        for index in 0..agents.len() {
            if agents[index].is_present() {
                self.neighbours.nearest(index, &self.bodies, &mut self.near);
                if self.is_crowded_out(agents, index) {
                    agents[index].end_course();
                }
                self.advance(index, &mut agents[index], tiles, seconds)?;
            }
        }
        Ok(())
    }

    /// Whether it is held up by an agent that has stopped at the same target.
    fn is_crowded_out(&self, agents: &[Agent], index: usize) -> bool {
        let agent = &agents[index];
        let aim = |agent: &Agent| agent.course.as_ref().map(|course| course.aim);
        agent.stalled > GIVE_UP
            && agent.next_link().is_none()
            && self.near.iter().any(|&(squared, other)| {
                let Some(other) = agents.get(other as usize) else { return false };
                let touch = 1.5 * (agent.radius() + other.radius());
                let has_stopped = matches!(other.state, AgentState::Arrived | AgentState::Blocked);
                has_stopped
                    && squared <= touch * touch
                    && aim(agent)
                        .zip(aim(other))
                        .is_some_and(|(own, other)| own.distance(other) <= touch)
            })
    }

    fn advance(
        &mut self,
        index: usize,
        agent: &mut Agent,
        tiles: &mut TileCache,
        seconds: f64,
    ) -> Result<()> {
        let (speed, before) = (agent.settings.speed, agent.position);
        let is_moving = agent.state == AgentState::Moving;
        let (aim, passed) = if is_moving { agent.ahead(speed * seconds) } else { (before, 0) };
        let wanted = (aim - before) / seconds;
        self.planes.clear();
        let (own, bodies) = (&self.bodies[index], &self.bodies);
        self.planes.extend(
            self.near.iter().filter_map(|&(_, other)| own.dodge(&bodies[other as usize], seconds)),
        );
        let is_clear = self.planes.iter().all(|plane| plane.allows(wanted));
        let target = match is_clear {
            true => aim,
            false => {
                let slowed = (1.0 - agent.velocity.dot(wanted) / wanted.length_squared().max(1e-9))
                    .clamp(0.0, 1.0);
                let veer = BEAR_RIGHT[0] + (BEAR_RIGHT[1] - BEAR_RIGHT[0]) * slowed * slowed;
                before + orca::choose(&self.planes, wanted + wanted.perp() * veer, speed) * seconds
            }
        };
        let mut reader = TileReader::new(tiles, agent.walker);
        let is_free = target == before || self.walk.slide(&mut reader, &mut agent.spot, target)?;
        agent.position = agent.spot.metres(&reader.layout());
        agent.velocity = (agent.position - before) / seconds;
        if is_moving {
            // A path runs along walls, so a step on it may be clipped by a rounding.
            let slack = 32.0 / reader.layout().units_per_metre()
                + if is_clear { 0.0 } else { speed * seconds / 2.0 };
            if agent.position.distance(aim) <= slack {
                agent.pass_corners(passed);
            } else if !is_clear {
                self.round_crowded_corner(agent, &mut reader)?;
            }
            // Those that queue for a link need not all stand on the very spot.
            let is_at = |end: &[f64; 2]| {
                !is_clear && agent.position.distance((*end).into()) <= 1.5 * agent.radius()
            };
            if agent.next_link().is_some() && matches!(agent.walk(), [end] if is_at(end)) {
                agent.pass_corners(1);
            }
            if agent.path().is_empty() {
                agent.end_course();
            }
        }
        agent.track_progress(seconds);
        if !is_free
            && agent.stalled > GIVE_UP
            && agent.pending_aim.is_none()
            && self.is_off_path(agent, &mut reader)?
        {
            (agent.needs_path, agent.is_off_path) = (true, true);
        }
        agent.needs_relocating |= reader.has_read_stale;
        if agent.position != before {
            agent.height = match &agent.spot.tile.floors {
                Some(floors) => {
                    let corner = tiles.layout.to_metres(agent.spot.at, IVec2::ZERO);
                    floors.height_after(
                        (before - corner).extend(agent.height).xzy(),
                        agent.position - corner,
                    )
                }
                None => {
                    tiles.world().sampler().height_after(agent.on_map(), &mut agent.underfoot)?
                }
            };
        }
        Ok(())
    }

    /// Every path turns at the very corner of a wall, where there is room for only one. So an agent
    /// near it heads for a point beyond, as soon as that is in sight.
    fn round_crowded_corner(&mut self, agent: &mut Agent, reader: &mut TileReader) -> Result<()> {
        let &[corner, after, ..] = agent.walk() else { return Ok(()) };
        let (corner, after, room) = (DVec2::from(corner), DVec2::from(after), 6.0 * agent.radius());
        if agent.position.distance(corner) <= room {
            let beyond = corner + (after - corner).clamp_length_max(room);
            if self.is_in_sight(agent, reader, beyond)? == Some(true) {
                if after.distance(corner) <= room {
                    agent.pass_corners(1)
                } else {
                    agent.cut_corner(beyond)
                }
            }
        }
        Ok(())
    }

    /// Whether it has been pushed behind a wall from its path.
    fn is_off_path(&mut self, agent: &Agent, reader: &mut TileReader) -> Result<bool> {
        let Some(&corner) = agent.walk().first() else { return Ok(false) };
        let near = agent.position
            + ((DVec2::from(corner) - agent.position) * 0.99)
                .clamp_length_max(reader.layout().metres() / 8.0);
        Ok(self.is_in_sight(agent, reader, near)? == Some(false))
    }

    /// `None` if the tiles that would tell are not built.
    fn is_in_sight(
        &mut self,
        agent: &Agent,
        reader: &mut TileReader,
        point: DVec2,
    ) -> Result<Option<bool>> {
        // A point on a wall may round to just inside it.
        let slack = 32.0 / reader.layout().units_per_metre();
        let wall = TileError::none_if_pending(self.walk.first_wall(reader, &agent.spot, point))?;
        Ok(wall.map(|wall| {
            wall.is_none_or(|share| (1.0 - share) * agent.position.distance(point) <= slack)
        }))
    }
}
