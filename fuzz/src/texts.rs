//! Recipes and lists of edits, and the ground that they make.

use std::sync::LazyLock;

use terrane::{Edit, Recipe, World, side};

static TERRAIN: LazyLock<side::Terrain> = LazyLock::new(crate::edited_terrain);

/// Of either kind. It may name the files `a.asc` and `a.ppm`, and what [`crate::with_fixtures`] has.
pub fn try_recipe(bytes: &[u8]) {
    if let Ok(mut recipe) = side::Recipe::from_bytes(bytes) {
        recipe.size = recipe.size.map(|side| side.min(130));
        side::Terrain::from_recipe(&recipe).into_iter().for_each(crate::play_side);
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
    let mut settings = crate::with_fixtures();
    let picture =
        [&b"P6 8 8 255 "[..], &Vec::from_iter((0..192_u8).map(|at| at.wrapping_mul(85)))].concat();
    let grid = include_bytes!("../seeds/grid.asc").to_vec();
    let files = [("a.asc".into(), grid.into()), ("a.ppm".into(), picture.into())];
    settings.files.get_or_insert_default().extend(files);
    World::from_recipe_with(recipe, &settings).iter().for_each(crate::play);
}

/// For both views. An edit that is refused must change nothing.
pub fn try_edits(text: &str) {
    let (world, mut terrain) = (crate::small_world(), TERRAIN.clone());
    for line in text.lines() {
        match serde_json::from_str::<Edit>(line) {
            // These may rightly take seconds.
            Ok(Edit::Flow { seconds: 30.0..=3600.0 }) | Err(_) => {}
            Ok(edit) => {
                let before = world.hash();
                assert!(world.apply(edit).is_ok() || world.hash() == before);
            }
        }
        match serde_json::from_str::<side::Edit>(line) {
            // These may rightly take seconds.
            Ok(side::Edit::Step { count: 200.. }) | Err(_) => {}
            Ok(edit) => {
                let before = terrain.hash();
                assert!(terrain.apply(edit).is_ok() || terrain.hash() == before);
            }
        }
    }
    crate::ask(&world);
    crate::read_everything(&world);
    crate::play_side(terrain);
}
