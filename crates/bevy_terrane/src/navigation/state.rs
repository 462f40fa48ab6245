//! The navmesh and the frame's deadline, which paths and agents share.

use std::time::{Duration, Instant};

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrane::agents::ForagerSettings;
use terrane::nav::{Costs, NavSettings, Navmesh, ObstacleId, Walker};

/// How paths and agents run. Nothing is built until something asks for it.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct NavigationSettings {
    /// The main thread's time in each frame. Searches get what moving the agents leaves of it.
    pub budget: Duration,
    /// For the next world that opens.
    pub navmesh: NavSettings,
    /// For the first [`Foraging`](crate::Foraging) entity in a world, and all after it.
    pub foragers: ForagerSettings,
    /// What those prefer and avoid.
    pub forager_costs: Option<Costs>,
}

impl Default for NavigationSettings {
    fn default() -> Self {
        Self {
            budget: Duration::from_millis(2),
            navmesh: default(),
            foragers: default(),
            forager_costs: None,
        }
    }
}

/// What a [`NavAgent`](crate::NavAgent), or the asker of a [`FindPath`](crate::FindPath), prefers and avoids.
/// It takes the place of its walker's `costs`, and outlives a change of recipe. A world takes 64 different ones.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct NavCosts(pub Costs);

/// `walker`, with `costs` if there are any.
pub(super) fn priced(
    mut walker: Walker,
    costs: Option<&Costs>,
    navmesh: &mut Navmesh,
) -> terrane::Result<Walker> {
    walker.costs = costs.map(|own| navmesh.add_costs(own)).transpose()?.or(walker.costs);
    Ok(walker)
}

#[derive(Resource, Default)]
pub(super) struct Navigation {
    pub navmesh: Option<Navmesh>,
    /// `None` for one that was refused.
    pub obstacles: EntityHashMap<Option<ObstacleId>>,
    pub deadline: Option<Instant>,
}

pub(super) fn left_until(deadline: Option<Instant>) -> Duration {
    deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
}
