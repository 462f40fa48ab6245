//! Entities that walk: to where the game sends them, or by themselves in search of food.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrane::agents::{Forager, Foragers};
use terrane::nav::{Agent, AgentId, AgentSettings, AgentState, Crowd};

use super::state::{Navigation, NavigationSettings, left_until};
use crate::origin::TerrainOrigin;
use crate::query::ok_or_log;
use crate::terrain::TerrainFailed;

/// In metres a second. A slower agent keeps the way that it faces.
const MIN_TURNING_SPEED: f32 = 0.2;
/// How quickly an agent turns to face its way, in shares of the turn a second.
const TURN_RATE: f32 = 10.0;

/// Walks where [`MoveAgent`] sends it, and round other agents. The entity must have no parent.
///
/// It starts on the walkable ground nearest to its `Transform`, which the plugin moves from then
/// on: to its feet, facing its way. Change or insert this again to set it down afresh.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct NavAgent(pub AgentSettings);

/// An animal that finds food, eats and rests by itself. It moves as a [`NavAgent`] does, but
/// gives way only to other foragers. [`Navigator::forager`](super::Navigator::forager) has its plan.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Foraging;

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
    /// Go to a point in Bevy's coordinates, or as near as can be.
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

/// An order in the world's coordinates, so that no shift of the origin moves it.
enum Target {
    GoTo([f64; 2]),
    Follow(Entity),
    Stop,
}

#[derive(Resource, Default)]
pub(super) struct Agents {
    crowd: Crowd,
    walkers: EntityHashMap<(AgentId, AgentState)>,
    /// Each with whether it has been passed to the crowd.
    targets: EntityHashMap<(Target, bool)>,
    foragers: Option<Foragers>,
    forager_ids: EntityHashMap<AgentId>,
    is_grazing: bool,
}

impl Agents {
    pub fn agent(&self, entity: Entity) -> Option<&Agent> {
        match self.walkers.get(&entity) {
            Some(&(id, _)) => self.crowd.agent(id).ok(),
            None => self.foragers.as_ref()?.crowd().agent(*self.forager_ids.get(&entity)?).ok(),
        }
    }

    pub fn forager(&self, entity: Entity) -> Option<&Forager> {
        self.foragers.as_ref()?.forager(*self.forager_ids.get(&entity)?).ok()
    }

    pub fn regrow(&mut self) {
        if let Some(foragers) = &mut self.foragers {
            ok_or_log(foragers.claims_mut().regrow_all());
        }
    }

    pub fn set_grazing(&mut self, is_grazing: bool) {
        if std::mem::replace(&mut self.is_grazing, is_grazing) && !is_grazing {
            self.regrow();
        }
    }

    pub fn reset(&mut self) {
        self.regrow();
        *self = Self { targets: std::mem::take(&mut self.targets), ..default() };
    }
}

/// Adds and removes the crowds' members to match the entities.
pub(super) fn sync_members(
    (navigation, agents): (ResMut<Navigation>, ResMut<Agents>),
    (settings, origin): (Res<NavigationSettings>, Res<TerrainOrigin>),
    walkers: Query<(Entity, Ref<NavAgent>, &Transform)>,
    foraging: Query<(Entity, &Transform), With<Foraging>>,
    mut failures: MessageWriter<TerrainFailed>,
    mut commands: Commands,
) {
    let Navigation { navmesh: Some(navmesh), deadline, .. } = navigation.into_inner() else {
        return;
    };
    let agents = agents.into_inner();
    let is_unchanged =
        |entity: Entity| walkers.get(entity).is_ok_and(|(_, own, _)| !own.is_changed());
    for (_, (id, _)) in agents.walkers.extract_if(|&entity, _| !is_unchanged(entity)) {
        ok_or_log(agents.crowd.remove(id));
    }
    for (_, id) in agents.forager_ids.extract_if(|&entity, _| !foraging.contains(entity)) {
        if let Some(foragers) = &mut agents.foragers {
            ok_or_log(foragers.remove(id));
        }
    }
    let newcomers = walkers.iter().map(|(entity, agent, at)| (entity, Some(agent.0), at));
    for (entity, walker, at) in
        newcomers.chain(foraging.iter().map(|(entity, at)| (entity, None, at)))
    {
        if agents.walkers.contains_key(&entity) || agents.forager_ids.contains_key(&entity) {
            continue;
        }
        let point = origin.on_map(at.translation);
        let mut add = || -> terrane::Result<()> {
            if let Some(walker) = walker {
                let id = agents.crowd.add(navmesh, point, walker)?;
                agents.walkers.insert(entity, (id, AgentState::Idle));
                agents.targets.entry(entity).and_modify(|(_, is_applied)| *is_applied = false);
                return Ok(());
            }
            let fresh = || Foragers::new(navmesh.world(), settings.foragers.clone());
            let foragers = agents.foragers.take().map_or_else(fresh, Ok)?;
            agents
                .forager_ids
                .insert(entity, agents.foragers.insert(foragers).add(navmesh, point)?);
            Ok(())
        };
        if let Err(error) = add() {
            failures.write(TerrainFailed::logged(format!("an agent cannot be placed: {error}")));
            commands.entity(entity).try_remove::<(NavAgent, Foraging)>();
        }
        // Each may have had to build a tile. The rest wait for the next frame.
        if left_until(*deadline).is_zero() {
            break;
        }
    }
}

pub(super) fn apply_orders(
    (agents, origin): (ResMut<Agents>, Res<TerrainOrigin>),
    mut orders: MessageReader<MoveAgent>,
    (exists, places): (Query<(), With<NavAgent>>, TransformHelper),
) {
    let Agents { crowd, walkers, targets, .. } = agents.into_inner();
    for &MoveAgent { agent, order } in orders.read() {
        let target = match order {
            Order::GoTo(point) => Target::GoTo(origin.on_map(point)),
            Order::Follow(leader) => Target::Follow(leader),
            Order::Stop => Target::Stop,
        };
        targets.insert(agent, (target, false));
    }
    targets.retain(|&agent, _| exists.contains(agent));
    for (agent, (target, is_applied)) in targets.iter_mut() {
        let Some(&(id, _)) = walkers.get(agent) else { continue };
        let was_applied = std::mem::replace(is_applied, true);
        ok_or_log(match *target {
            Target::Follow(leader) => match places.compute_global_transform(leader) {
                Ok(place) => crowd.go_to(id, origin.on_map(place.translation())),
                Err(_) => crowd.stop(id),
            },
            _ if was_applied => continue,
            Target::GoTo(point) => crowd.go_to(id, point),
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
    if !agents.walkers.is_empty() {
        ok_or_log(agents.crowd.update(navmesh, seconds, share()));
    }
    if let Some(foragers) = agents.foragers.as_mut().filter(|_| agents.is_grazing) {
        ok_or_log(foragers.update(navmesh, seconds, share()));
    }
    for (&entity, (id, known)) in &mut agents.walkers {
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
        let mut moved = transform.with_translation(origin.to_local(agent.position()));
        let [x, z] = agent.velocity().map(|speed| speed as f32);
        if x.hypot(z) > MIN_TURNING_SPEED {
            let facing = Quat::from_rotation_y((-x).atan2(-z));
            moved.rotation = moved.rotation.slerp(facing, (TURN_RATE * seconds as f32).min(1.0));
        }
        transform.set_if_neq(moved);
    }
}
