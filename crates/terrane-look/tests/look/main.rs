//! Tests of the generated art and of what a live view draws. One binary, so that it is linked once.

mod art;
mod live;

use terrane_recipe::Recipe;
use terrane_world::world::World;

fn world(recipe: &str) -> World {
    World::from_recipe(Recipe::from_toml(recipe).unwrap()).unwrap()
}
