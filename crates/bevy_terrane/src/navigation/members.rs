//! Entities that walk, and their places in the crowd and the herd.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrane::agents::{Forager, ForagerSettings, Foragers};
use terrane::nav::{Agent, AgentId, AgentSettings, AgentState, Costs, Crowd, Navmesh};

use super::state::{NavCosts, Navigation, NavigationSettings, left_until, priced};
use crate::origin::TerrainOrigin;
use crate::query::ok_or_log;
use crate::terrain::TerrainFailed;

/// Walks where [`MoveAgent`](super::MoveAgent) sends it, and round other agents. The entity must have no parent.
///
/// It starts on the walkable ground or floor nearest to its `Transform`, which the plugin moves from
/// then on: to its feet, facing its way. Change or insert this again to set it down afresh.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct NavAgent(pub AgentSettings);

/// An animal that finds food, eats and rests by itself. It moves as a [`NavAgent`] does, and
/// the two avoid each other. [`Navigator::forager`](super::Navigator::forager) has its plan.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Foraging;

/// An order in the world's coordinates, so that no shift of the origin moves it.
pub(super) enum Target {
    GoTo([f64; 3]),
    Follow(Entity),
    Stop,
}

/// What is known of a [`NavAgent`] that is in the crowd.
pub(super) struct Member {
    pub id: AgentId,
    pub costs: Option<Costs>,
    /// The state, and the ends of the link, that the game was last told of.
    pub state: AgentState,
    pub link: Option<[[f64; 3]; 2]>,
    /// Whether its components were inserted in this frame to match it.
    pub is_restored: bool,
}

impl Member {
    pub fn new(id: AgentId, costs: Option<Costs>) -> Self {
        Self { id, costs, state: AgentState::Idle, link: None, is_restored: false }
    }
}

#[derive(Resource, Default)]
pub(super) struct Agents {
    pub crowd: Crowd,
    pub walkers: EntityHashMap<Member>,
    /// Each with whether it has been passed to the crowd.
    pub targets: EntityHashMap<(Target, bool)>,
    pub foragers: Option<Foragers>,
    pub forager_ids: EntityHashMap<AgentId>,
    /// Each entity's [`AgentKey`](super::AgentKey).
    pub keys: EntityHashMap<u64>,
    pub is_grazing: bool,
}

impl Agents {
    pub fn agent(&self, entity: Entity) -> Option<&Agent> {
        match self.walkers.get(&entity) {
            Some(member) => self.crowd.agent(member.id).ok(),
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
        let Self { targets, keys, is_grazing, .. } = std::mem::take(self);
        *self = Self { targets, keys, is_grazing, ..default() };
    }

    fn add_walker(
        &mut self,
        entity: Entity,
        (mut settings, costs): (AgentSettings, Option<&Costs>),
        navmesh: &mut Navmesh,
        position: [f64; 3],
    ) -> terrane::Result<()> {
        settings.walker = priced(settings.walker, costs, navmesh)?;
        let id = self.crowd.add_at(navmesh, position, settings)?;
        self.walkers.insert(entity, Member::new(id, costs.cloned()));
        self.targets.entry(entity).and_modify(|(_, is_applied)| *is_applied = false);
        Ok(())
    }

    fn add_forager(
        &mut self,
        entity: Entity,
        settings: &NavigationSettings,
        navmesh: &mut Navmesh,
        position: [f64; 3],
    ) -> terrane::Result<()> {
        let fresh =
            || herd_settings(settings, navmesh).and_then(|own| Foragers::new(navmesh.world(), own));
        let foragers = self.foragers.take().map_or_else(fresh, Ok)?;
        let id = self.foragers.insert(foragers).add_at(navmesh, position)?;
        self.forager_ids.insert(entity, id);
        Ok(())
    }
}

pub(super) fn herd_settings(
    settings: &NavigationSettings,
    navmesh: &mut Navmesh,
) -> terrane::Result<ForagerSettings> {
    let mut herd = settings.foragers.clone();
    herd.agent.walker = priced(herd.agent.walker, settings.forager_costs.as_ref(), navmesh)?;
    Ok(herd)
}

/// Adds and removes the crowds' members to match the entities.
pub(super) fn sync(
    (navigation, agents): (ResMut<Navigation>, ResMut<Agents>),
    (settings, origin): (Res<NavigationSettings>, Res<TerrainOrigin>),
    walkers: Query<(Entity, Ref<NavAgent>, Option<Ref<NavCosts>>, &Transform)>,
    foraging: Query<(Entity, &Transform), With<Foraging>>,
    mut failures: MessageWriter<TerrainFailed>,
    mut commands: Commands,
) {
    let Navigation { navmesh: Some(navmesh), deadline, .. } = navigation.into_inner() else {
        return;
    };
    let agents = agents.into_inner();
    let is_unchanged = |entity: Entity, member: &mut Member| {
        let is_restored = std::mem::take(&mut member.is_restored);
        walkers.get(entity).is_ok_and(|(_, agent, costs, _)| {
            let has_new_costs = costs.map_or(member.costs.is_some(), |own| own.is_changed());
            is_restored || !(agent.is_changed() || has_new_costs)
        })
    };
    for (_, member) in agents.walkers.extract_if(|&entity, own| !is_unchanged(entity, own)) {
        ok_or_log(agents.crowd.remove(member.id));
    }
    for (_, id) in agents.forager_ids.extract_if(|&entity, _| !foraging.contains(entity)) {
        if let Some(foragers) = &mut agents.foragers {
            ok_or_log(foragers.remove(id));
        }
    }
    let newcomers = walkers.iter().map(|(entity, agent, costs, at)| {
        (entity, Some((agent.0, costs.map(|own| &own.into_inner().0))), at)
    });
    for (entity, walker, at) in
        newcomers.chain(foraging.iter().map(|(entity, at)| (entity, None, at)))
    {
        if agents.walkers.contains_key(&entity) || agents.forager_ids.contains_key(&entity) {
            continue;
        }
        let position = origin.to_world(at.translation);
        let added = match walker {
            Some(walker) => agents.add_walker(entity, walker, navmesh, position),
            None => agents.add_forager(entity, &settings, navmesh, position),
        };
        if let Err(error) = added {
            failures.write(TerrainFailed::logged(format!("an agent cannot be placed: {error}")));
            commands.entity(entity).try_remove::<(NavAgent, Foraging)>();
        }
        // Each may have had to build a tile. The rest wait for the next frame.
        if left_until(*deadline).is_zero() {
            break;
        }
    }
}
