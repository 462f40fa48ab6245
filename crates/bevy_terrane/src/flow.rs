//! Keeps water flowing.

use bevy::prelude::*;
use terrane::Edit;

use crate::edits::EditTerrain;
use crate::terrain::Terrain;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, flow);
}

/// Put it on the [`Terrain`], and each fixed step sends an [`Edit::Flow`]. Those are answered by
/// [`TerrainEdited`](crate::TerrainEdited) like any edit, so in a multiplayer game only the server has it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterFlow {
    /// The water's seconds in each of the game's. With 0 it stands still.
    pub speed: f64,
}

impl WaterFlow {
    /// Water that runs `speed` times as fast as real water.
    pub fn new(speed: f64) -> Self {
        Self { speed }
    }
}

impl Default for WaterFlow {
    fn default() -> Self {
        Self::new(1.0)
    }
}

fn flow(
    terrain: Single<(&Terrain, &WaterFlow)>,
    time: Res<Time>,
    mut edits: MessageWriter<EditTerrain>,
) {
    let (terrain, flow) = *terrain;
    if terrain.world().is_some() && flow.speed > 0.0 {
        edits.write(Edit::Flow { seconds: flow.speed * time.delta_secs_f64() }.into());
    }
}
