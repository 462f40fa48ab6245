//! A save's records as one run of bytes, as the web's workers are sent them.

#![no_main]

use std::sync::LazyLock;

use terrane::World;

static SOUND: LazyLock<Vec<u8>> =
    LazyLock::new(|| terrane_fuzz::world_to_save().pack().expect("a small world"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let bytes = terrane_fuzz::patch::apply_anywhere(&SOUND, input);
    let opened = World::unpack(&bytes, &terrane_fuzz::alone()).map(|world| {
        terrane_fuzz::play(&world);
        terrane_fuzz::read_everything(&world);
    });
    assert!(opened.is_ok() || input.len() >= 6, "the unchanged copy is refused");
    let _ = terrane_fuzz::small_world().take_over_from_packed(&bytes);
    let _ = World::packed_to_save(&bytes);
});
