//! What walkers and paths prefer and avoid.

use bevy::prelude::*;
use bevy_terrane::NavCosts;
use terrane::nav::Costs;

/// The name of every zone that Studio marks.
pub const ZONE: &str = "avoid";

/// Of walkers, and of the Path tool.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct Preferences {
    pub prefers_roads: bool,
    pub avoids_zones: bool,
}

impl Preferences {
    /// `None` asks for the shortest paths, which are quicker to find.
    pub fn costs(self) -> Option<NavCosts> {
        let costs = if self.prefers_roads { Costs::new().road(1.0 / 3.0) } else { Costs::new() };
        let costs = if self.avoids_zones { costs.zone(ZONE, 20.0) } else { costs };
        (self != Self::default()).then_some(NavCosts(costs))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..4).map(|bits| Self { prefers_roads: bits & 1 != 0, avoids_zones: bits & 2 != 0 })
    }

    pub fn give_to(self, mut entity: EntityCommands) {
        match self.costs() {
            Some(costs) => entity.try_insert(costs),
            None => entity.try_remove::<NavCosts>(),
        };
    }
}
