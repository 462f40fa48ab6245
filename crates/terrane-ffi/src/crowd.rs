//! Agents that follow paths on a navmesh.

use terrane::nav::{AgentSettings, AgentState};

use crate::axes::{TerraneVec2, TerraneVec3};
use crate::call::{TerraneStatus, call};
use crate::navigation::{Navigation, TerraneNavmesh, TerraneWalker, walker_at};
use crate::pointers::{List, Out};

/// It has no target, and only steps aside for others.
pub const TERRANE_AGENT_IDLE: u32 = 0;
/// It waits for a path.
pub const TERRANE_AGENT_PLANNING: u32 = 1;
pub const TERRANE_AGENT_MOVING: u32 = 2;
pub const TERRANE_AGENT_ARRIVED: u32 = 3;
/// It is as near as the ground lets it be, and sets off again if a way opens.
pub const TERRANE_AGENT_BLOCKED: u32 = 4;
/// No ground near it is walkable any more.
pub const TERRANE_AGENT_OFF_MESH: u32 = 5;

#[repr(C)]
pub struct TerraneAgent {
    pub id: u64,
    /// Its feet, on the ground.
    pub position: TerraneVec3,
    /// On the map, in metres a second.
    pub velocity: TerraneVec2,
    /// One of `TERRANE_AGENT`.
    pub state: u32,
    /// Of its path, that it has yet to pass.
    pub corners_left: u32,
}

/// Adds an agent at the nearest walkable point, within a tile. `speed` is in metres a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_add_agent(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    point: TerraneVec2,
    speed: f64,
    agent: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (mut settings, out) = (AgentSettings::default(), unsafe { Out::new(agent, "agent") }?);
        (settings.walker, settings.speed) = (unsafe { walker_at(walker) }?, speed);
        navmesh.with(|Navigation { nav, crowd, agents, axes, .. }| {
            out.set(agents.number(crowd.add(nav, axes.import_point(point), settings)?))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_remove_agent(navmesh: TerraneNavmesh, agent: u64) -> TerraneStatus {
    call(|| navmesh.with(|own| Ok(own.crowd.remove(own.agents.take(agent)?)?)))
}

/// Sends an agent to a point, or as near as it can get. For a moving target, call it every frame.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_agent_go_to(
    navmesh: TerraneNavmesh,
    agent: u64,
    point: TerraneVec2,
) -> TerraneStatus {
    call(|| {
        navmesh
            .with(|own| Ok(own.crowd.go_to(own.agents.id(agent)?, own.axes.import_point(point))?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_agent_follow(
    navmesh: TerraneNavmesh,
    agent: u64,
    leader: u64,
) -> TerraneStatus {
    call(|| {
        navmesh.with(|own| Ok(own.crowd.follow(own.agents.id(agent)?, own.agents.id(leader)?)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_agent_stop(navmesh: TerraneNavmesh, agent: u64) -> TerraneStatus {
    call(|| navmesh.with(|own| Ok(own.crowd.stop(own.agents.id(agent)?)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_agent_set_speed(
    navmesh: TerraneNavmesh,
    agent: u64,
    speed: f64,
) -> TerraneStatus {
    call(|| navmesh.with(|own| Ok(own.crowd.set_speed(own.agents.id(agent)?, speed)?)))
}

/// Every agent, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_agents(
    navmesh: TerraneNavmesh,
    buffer: *mut TerraneAgent,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { List::new(buffer, capacity, count) }?;
        navmesh.with(|Navigation { crowd, agents, axes, .. }| {
            out.fill(crowd.agents().iter().map(|agent| TerraneAgent {
                id: agents.number(agent.id()),
                position: axes.export(agent.position()),
                velocity: axes.export_point(agent.velocity()),
                state: match agent.state() {
                    AgentState::Planning => TERRANE_AGENT_PLANNING,
                    AgentState::Moving => TERRANE_AGENT_MOVING,
                    AgentState::Arrived => TERRANE_AGENT_ARRIVED,
                    AgentState::Blocked => TERRANE_AGENT_BLOCKED,
                    AgentState::OffMesh => TERRANE_AGENT_OFF_MESH,
                    _ => TERRANE_AGENT_IDLE,
                },
                corners_left: agent.path().len() as u32,
            }))
        })
    })
}
