//! Recipes of both kinds, and the ground that they make.

#![no_main]

use terrane::{Files, Recipe, World, side};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mut recipe) = side::Recipe::from_bytes(bytes) {
        recipe.size = recipe.size.map(|side| side.min(130));
        side::Terrain::from_recipe(&recipe).into_iter().for_each(terrane_fuzz::play_side);
    }
    let Ok(mut recipe) = Recipe::from_bytes(bytes) else { return };
    let written = recipe.to_toml().expect("a recipe that was read can be written");
    assert_eq!(Recipe::from_toml(&written).as_ref(), Ok(&recipe));
    // A fine grid may rightly take minutes.
    let drains = recipe.water.as_ref().is_some_and(|own| own.rivers.or(own.lakes).is_some());
    if let Some(size) = recipe.size.filter(|_| drains || recipe.simulation.is_some()) {
        let simulation = recipe.simulation.get_or_insert_default();
        (simulation.cell, simulation.steps) = (Some(size[0].max(size[1]) / 24.0), 2);
    }
    let mut settings = terrane_fuzz::alone();
    settings.files = Some(Files::new());
    World::from_recipe_with(recipe, &settings).iter().for_each(terrane_fuzz::play);
});
