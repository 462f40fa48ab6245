//! Keeps the water flowing, unless it is paused.

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use crate::args::Args;
use crate::input::Keys;

#[derive(Resource)]
pub struct Water {
    pub flows: bool,
    /// Its seconds in a real one.
    pub speed: f64,
}

impl FromWorld for Water {
    fn from_world(ecs: &mut World) -> Self {
        // A screenshot waits for a view that has stopped changing.
        Self { flows: ecs.resource::<Args>().screenshot.is_none(), speed: 3.0 }
    }
}

pub fn follow(keys: Keys, mut water: ResMut<Water>, mut flow: Single<&mut WaterFlow>) {
    water.flows ^= keys.tapped(KeyCode::KeyP);
    flow.speed = if water.flows { water.speed } else { 0.0 };
}
