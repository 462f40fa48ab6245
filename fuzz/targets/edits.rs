//! Lists of edits, for both views. An edit that is refused must change nothing.

#![no_main]

use std::sync::LazyLock;

use terrane::{Edit, side};

static TERRAIN: LazyLock<side::Terrain> = LazyLock::new(terrane_fuzz::edited_terrain);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (world, mut terrain) = (terrane_fuzz::small_world(), TERRAIN.clone());
    for line in text.lines() {
        if let Ok(edit) = serde_json::from_str::<Edit>(line) {
            let before = world.hash();
            assert!(world.apply(edit).is_ok() || world.hash() == before);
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
    terrane_fuzz::ask(&world);
    terrane_fuzz::play_side(terrain);
});
