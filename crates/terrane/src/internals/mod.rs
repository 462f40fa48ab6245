//! What the `terrane` command, Studio and the benchmarks share with the library. None of it is part
//! of the API, so they depend on one exact version.

pub mod flags;
mod schema;
mod stages;

pub use self::schema::{recipe_schema, side_recipe_schema};
pub use self::stages::{ChunkBuilder, NoiseSquare};
use terrane_base::Result;
pub use terrane_base::store::file::is_same_file;
pub use terrane_base::write_whole;
pub use terrane_export::prop_table::{PROP_COLUMNS, csv_text, prop_squares};
pub use terrane_look::{overlay, view};
pub use terrane_recipe::parse::decode_text;
pub use terrane_recipe::suggest;
pub use terrane_world::scene::{PropLayout, dug_tiles, has_volumes, write_glb_with_props};
pub use terrane_world::volume::surface_nets::{Distances, Net};
use terrane_world::world::World;

use crate::{Area, Patch};

/// About how many props of a kind the recipe puts on a square metre, at each sample of `patch`.
pub fn prop_density(world: &World, patch: &Patch, kind: &str) -> Result<Vec<f32>> {
    world.prop_index().prop_density(patch, kind)
}

/// What the mesher is given for each brick in `area` that a volume reaches.
pub fn brick_distances(world: &World, area: &Area) -> Result<Vec<Distances>> {
    world.volume_index().distances_in(area)
}
