//! A team's own mesh for a kind of prop, or its picture for a material.

#![no_main]

use terrane::{Files, Recipe, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let art = match bytes.first() {
        Some(b'g') => "prop = [{ name = 'oak', model = 'tree', mesh = 'a' }]",
        _ => "material = [{ name = 'lawn', texture = { colour = 'a', height = 'a' } }]",
    };
    let mut settings = terrane_fuzz::alone();
    settings.files = Some(Files::from([("a".into(), bytes.into())]));
    let recipe = Recipe::from_toml(&format!("noise = []\n{art}")).expect("a sound recipe");
    World::from_recipe_with(recipe, &settings).iter().for_each(terrane_fuzz::ask);
});
