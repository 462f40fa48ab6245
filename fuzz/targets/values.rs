//! Sound recipes and edits, with numbers from the ends of their ranges. The first byte picks one.

#![no_main]

use terrane_fuzz::patch::with_extremes;
use terrane_fuzz::texts::{try_edits, try_recipe};

const RECIPES: [&str; 4] = [
    include_str!("../seeds/everything.toml"),
    include_str!("../seeds/rasters.toml"),
    include_str!("../../crates/terrane-recipe/presets/side1/caves.toml"),
    include_str!("../../crates/terrane/tests/fixtures/format-2.toml"),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    match RECIPES.get(usize::from(choice % 5)) {
        Some(recipe) => try_recipe(with_extremes(recipe, input).as_bytes()),
        None => try_edits(&with_extremes(include_str!("../seeds/edits.jsonl"), input)),
    }
});
