//! The bytes of `World::region`, as they may come from another machine.

#![no_main]

use std::sync::LazyLock;

use terrane::Area;

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    terrane_fuzz::edited_world().region(Area::around([0.0; 2], 200.0)).expect("a small region")
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = SOUND[..SOUND.len() - 8].to_vec();
    terrane_fuzz::patch::apply(&mut [&mut bytes], input);
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    let world = terrane_fuzz::small_world();
    if world.apply_region(&bytes).is_ok() {
        terrane_fuzz::play(&world);
    }
});
