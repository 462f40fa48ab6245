//! What an engine needs to draw a world: plain arrays, and the choice of which to make when. Nothing here
//! starts a thread or knows an engine.

mod bounds;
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
mod props;
mod scene;
mod shade;
mod sky;
mod stage;
mod task;
mod textures;
mod walls;
mod watcher;
mod woods;

pub use self::bounds::{enclosing, volume_bounds};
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
pub use self::props::{MIN_RESORT, instance_rows, resort_distance};
pub use self::scene::{Air, MAX_EYES, Scene, Weather};
pub use self::sky::Daylight;
pub use self::stage::{Seen, Shown, Stage};
pub use self::task::{Spawner, Task, Work, collect};
pub use self::textures::{TextureUpload, Textures};
pub use self::walls::{WallVertices, Walls};
pub use self::watcher::{Edited, Watcher};
pub use self::woods::{Stand, Woods};
