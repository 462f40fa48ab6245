//! Agents that follow paths on a navmesh.

use terrane::nav::{AgentSettings, AgentState, Crowd};

use crate::axes::{TerraneVec2, TerraneVec3};
use crate::call::{TerraneBool, TerraneStatus, call};
use crate::handles::IdMap;
use crate::markers::TerraneLink;
use crate::navigation::{Navigation, TerraneNavmesh, TerraneWalker, walker_at};
use crate::pointers::{Found, List, Out, slice};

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
/// It jumps, climbs or teleports: see `terrane_nav_agent_crossing`.
pub const TERRANE_AGENT_ON_LINK: u32 = 6;

#[repr(C)]
pub struct TerraneAgent {
    pub id: u64,
    /// Its feet, on the ground or a floor.
    pub position: TerraneVec3,
    /// On the map, in metres a second.
    pub velocity: TerraneVec2,
    /// One of `TERRANE_AGENT`.
    pub state: u32,
    /// Of its path, that it has yet to pass.
    pub corners_left: u32,
}

/// An agent's way across a link.
#[derive(Default)]
#[repr(C)]
pub struct TerraneCrossing {
    pub link: TerraneLink,
    /// Where the agent's feet were, and where they will be.
    pub from: TerraneVec3,
    pub to: TerraneVec3,
    /// From 0 to 1. For an agent that waits on links, it stays 0 until you have finished the link.
    pub progress: f64,
    /// Whether the link is taken from its `to` to its `from`.
    pub is_reversed: TerraneBool,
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

/// The same on the storey nearest to `position`. With `waits_on_links` it stops at each link, for you to
/// play that out and call `terrane_nav_agent_finish_link`. Without, it glides across in the time that it
/// takes to walk the link's cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_add_agent_at(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    position: TerraneVec3,
    speed: f64,
    waits_on_links: TerraneBool,
    agent: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (mut settings, out) = (AgentSettings::default(), unsafe { Out::new(agent, "agent") }?);
        (settings.walker, settings.speed) = (unsafe { walker_at(walker) }?, speed);
        settings.waits_on_links = waits_on_links != 0;
        navmesh.with(|Navigation { nav, crowd, agents, axes, .. }| {
            out.set(agents.number(crowd.add_at(nav, axes.import(position), settings)?))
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

/// The same on the storey nearest to `position`.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_agent_go_to_position(
    navmesh: TerraneNavmesh,
    agent: u64,
    position: TerraneVec3,
) -> TerraneStatus {
    call(|| {
        navmesh.with(|Navigation { crowd, agents, axes, .. }| {
            Ok(crowd.go_to_position(agents.id(agent)?, axes.import(position))?)
        })
    })
}

/// The link that an agent is on, while it is `TERRANE_AGENT_ON_LINK`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_agent_crossing(
    navmesh: TerraneNavmesh,
    agent: u64,
    is_found: *mut TerraneBool,
    crossing: *mut TerraneCrossing,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Found::new(is_found, crossing, "crossing") }?;
        navmesh.with(|Navigation { crowd, agents, axes, .. }| {
            out.set(crowd.agent(agents.id(agent)?)?.crossing().map(|own| TerraneCrossing {
                link: TerraneLink::new(&own.link, *axes),
                from: axes.export(own.from),
                to: axes.export(own.to),
                progress: own.progress,
                is_reversed: own.reversed.into(),
            }))
        })
    })
}

/// Puts an agent at the far end of the link that it is on. It walks on from there.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_agent_finish_link(
    navmesh: TerraneNavmesh,
    agent: u64,
) -> TerraneStatus {
    call(|| navmesh.with(|own| Ok(own.crowd.finish_link(own.agents.id(agent)?)?)))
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
                    AgentState::OnLink => TERRANE_AGENT_ON_LINK,
                    _ => TERRANE_AGENT_IDLE,
                },
                corners_left: agent.path().len() as u32,
            }))
        })
    })
}

/// Every agent as bytes, with its walker, costs, target and path. Keep them with `terrane_world_set_data`,
/// or send them to a late joiner. They are the same in any axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_save_agents(
    navmesh: TerraneNavmesh,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { List::new(buffer, capacity, count) }?;
        navmesh.with(|own| out.fill(own.crowd.to_bytes()))
    })
}

/// Puts the agents that gave `bytes` in place of all that the navmesh has. They get new ids, and
/// `terrane_nav_agents` lists them in the order that they had. After a failure the old ones are still there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_restore_agents(
    navmesh: TerraneNavmesh,
    bytes: *const u8,
    count: u32,
) -> TerraneStatus {
    call(|| {
        let bytes = unsafe { slice(bytes, count as usize, "bytes") }?;
        navmesh.with(|own| {
            own.crowd = Crowd::from_bytes(&mut own.nav, bytes)?;
            own.agents = IdMap::new("agent");
            Ok(())
        })
    })
}
