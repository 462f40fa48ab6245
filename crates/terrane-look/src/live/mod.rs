//! What an engine needs to draw a world: plain arrays, and the choice of which to make when. Nothing here
//! starts a thread or knows an engine.

mod chunk;
mod cover;
mod drape;
mod forest;
mod grid;
mod land;
mod lighting;
mod limits;
mod meadow;
mod pages;
mod planes;
mod scene;
mod shade;
mod sky;
mod stage;
mod task;
mod walls;
mod woods;

use terrane_base::grid::Area;
use terrane_world::sparse::{Changed, Changes, Subject};
use terrane_world::world::World;

pub use self::chunk::{LiveChunk, textured_cell, water_level};
pub use self::cover::{COVER_LEVELS, cover_mesh};
pub use self::drape::Drape;
pub use self::forest::{FOREST_LEVELS, Forest, ForestTile, Tree};
pub use self::grid::Grid;
pub use self::land::{Land, LandLevel, MAX_LAND_LEVELS};
pub use self::lighting::{LandUpload, Lighting};
pub use self::limits::Limits;
pub use self::meadow::{Lawn, Meadow};
pub use self::pages::{Page, PageSlots, Pages};
pub use self::planes::{CHUNK_TEXELS, ChunkTexels, FinePlanes, Packer, SHADOW_STRIDE};
pub use self::scene::{Air, MAX_EYES, Scene, Weather};
pub use self::sky::Daylight;
pub use self::stage::{Seen, Shown, Stage};
pub use self::task::{Spawner, Task, Work, collect};
pub use self::walls::{WallVertices, Walls};
pub use self::woods::{Stand, Woods};

/// Follows a world's edits.
pub struct Watcher {
    cursor: u64,
    /// Around the water that the last poll found to have moved.
    pub flooded: Option<Area>,
}

/// An area whose ground or props have changed.
#[derive(Clone, Copy, Debug)]
pub struct Edited {
    pub area: Area,
    /// In metres: the widest step between samples that show it. It is 0 if only props changed.
    pub step: f64,
}

impl Watcher {
    pub fn new(world: &World) -> Self {
        Self { cursor: world.edits().revision(), flooded: None }
    }

    /// What has changed since the last call, but for water.
    pub fn poll(&mut self, world: &World) -> Vec<Edited> {
        /// Past this many, looking for each costs more than making everything again.
        const MOST: usize = 256;
        let spacing = world.spacing();
        let everything =
            || vec![Edited { area: world.reachable().area(spacing), step: f64::INFINITY }];
        self.flooded = None;
        let all = match world.edits().poll(&mut self.cursor) {
            None => Vec::new(),
            Some(Changes::Known(all)) => all,
            Some(_) => return everything(),
        };
        let area = |own: &Changed| own.rect.grown(1).area(spacing);
        let (water, rest): (Vec<_>, Vec<_>) =
            (all.iter().filter(|own| own.subject != Subject::Data))
                .partition(|own| matches!(own.subject, Subject::Water(_)));
        self.flooded = water.into_iter().map(area).reduce(|a, b| a.joined(&b));
        let edited = rest.iter().map(|own| Edited {
            area: area(own),
            step: own.top_level.map_or(0.0, |level| f64::from(level).exp2() * spacing),
        });
        if rest.len() <= MOST { edited.collect() } else { everything() }
    }
}

impl Edited {
    /// Whether samples `step` metres apart over `area` may have changed.
    pub fn shows_in(&self, area: &Area, step: f64) -> bool {
        step <= self.step && self.area.grown(2.0 * step).overlap(area).is_some()
    }
}
