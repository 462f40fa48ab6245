//! Passes the game's orders to agents, and moves their entities.

use bevy::prelude::*;
use terrane::nav::{Agent, AgentState};

use super::members::{Agents, Foraging, Member, NavAgent, Target};
use super::state::{Navigation, left_until};
use crate::origin::TerrainOrigin;
use crate::query::ok_or_log;

/// In metres a second. A slower agent keeps the way that it faces.
const MIN_TURNING_SPEED: f32 = 0.2;
/// How quickly an agent turns to face its way, in shares of the turn a second.
const TURN_RATE: f32 = 10.0;

/// Gives a [`NavAgent`] an order, in place of its last. It may be sent as the agent is spawned.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveAgent {
    /// Who.
    pub agent: Entity,
    /// What to do.
    pub order: Order,
}

impl MoveAgent {
    /// `order` for `agent`.
    pub fn new(agent: Entity, order: Order) -> Self {
        Self { agent, order }
    }
}

/// What a [`NavAgent`] is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Go to a point in Bevy's coordinates, or as near as can be. Its height chooses the storey.
    GoTo(Vec3),
    /// Keep up with any entity that has a transform.
    Follow(Entity),
    /// Stay.
    Stop,
}

/// A [`NavAgent`] has set off, arrived, or found its way blocked.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AgentStateChanged {
    /// Who.
    pub agent: Entity,
    /// What it is doing now.
    pub state: AgentState,
}

pub(super) fn apply_orders(
    (agents, origin): (ResMut<Agents>, Res<TerrainOrigin>),
    mut orders: MessageReader<MoveAgent>,
    (exists, places): (Query<(), With<NavAgent>>, TransformHelper),
) {
    let Agents { crowd, walkers, targets, .. } = agents.into_inner();
    for &MoveAgent { agent, order } in orders.read() {
        let target = match order {
            Order::GoTo(point) => Target::GoTo(origin.to_world(point)),
            Order::Follow(leader) => Target::Follow(leader),
            Order::Stop => Target::Stop,
        };
        targets.insert(agent, (target, false));
    }
    targets.retain(|&agent, _| exists.contains(agent));
    for (agent, (target, is_applied)) in targets.iter_mut() {
        let Some(&Member { id, .. }) = walkers.get(agent) else { continue };
        let was_applied = std::mem::replace(is_applied, true);
        ok_or_log(match *target {
            Target::Follow(leader) => match places.compute_global_transform(leader) {
                Ok(place) => crowd.go_to_position(id, origin.to_world(place.translation())),
                Err(_) => crowd.stop(id),
            },
            _ if was_applied => continue,
            Target::GoTo(point) => crowd.go_to_position(id, point),
            Target::Stop => crowd.stop(id),
        });
    }
}

pub(super) fn step(
    (navigation, agents): (ResMut<Navigation>, ResMut<Agents>),
    (origin, time): (Res<TerrainOrigin>, Res<Time>),
    mut transforms: Query<&mut Transform, Or<(With<NavAgent>, With<Foraging>)>>,
    mut changes: MessageWriter<AgentStateChanged>,
) {
    let Navigation { navmesh: Some(navmesh), deadline, .. } = navigation.into_inner() else {
        return;
    };
    let agents = agents.into_inner();
    // Half, so that what comes next has time too.
    let (seconds, share) = (time.delta_secs_f64().min(10.0), || left_until(*deadline) / 2);
    // Also when it is empty, or foragers would go on avoiding its last members.
    ok_or_log(agents.crowd.update(navmesh, seconds, share()));
    if let Some(foragers) = agents.foragers.as_mut().filter(|_| agents.is_grazing) {
        ok_or_log(foragers.update(navmesh, seconds, share()));
    }
    for (&entity, Member { id, state: known, .. }) in &mut agents.walkers {
        let state = agents.crowd.agent(*id).map_or(*known, Agent::state);
        if std::mem::replace(known, state) != state {
            changes.write(AgentStateChanged { agent: entity, state });
        }
    }
    for &entity in agents.walkers.keys().chain(agents.forager_ids.keys()) {
        let (Some(agent), Ok(mut transform)) = (agents.agent(entity), transforms.get_mut(entity))
        else {
            continue;
        };
        // The game is playing the link out.
        if agent.settings().waits_on_links && agent.crossing().is_some_and(|own| own.progress < 1.0)
        {
            continue;
        }
        let mut moved = transform.with_translation(origin.to_local(agent.position()));
        let [x, z] = agent.velocity().map(|speed| speed as f32);
        if x.hypot(z) > MIN_TURNING_SPEED {
            let facing = Quat::from_rotation_y((-x).atan2(-z));
            moved.rotation = moved.rotation.slerp(facing, (TURN_RATE * seconds as f32).min(1.0));
        }
        transform.set_if_neq(moved);
    }
}
