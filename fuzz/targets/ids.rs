//! The ids of props, structures and sites, as text.

#![no_main]

use std::sync::LazyLock;

use terrane::{PropId, Recipe, StructureId, World};

static COUNTRY: LazyLock<World> = LazyLock::new(|| {
    Recipe::from_toml(include_str!("../../crates/terrane/tests/fixtures/format-2.toml"))
        .and_then(|recipe| World::from_recipe_with(recipe, &terrane_fuzz::with_fixtures()))
        .expect("a sound recipe")
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(id) = text.parse::<PropId>() {
        assert_eq!(id.to_string().parse(), Ok(id));
        let _ = COUNTRY.prop(id);
    }
    if let Ok(id) = text.parse::<StructureId>() {
        assert_eq!(id.to_string().parse(), Ok(id));
        let _ = COUNTRY.structure(id);
    }
    let _ = COUNTRY.site(text);
});
