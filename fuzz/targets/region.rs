//! The bytes of `World::region`, as they may come from another machine.

#![no_main]

use std::sync::LazyLock;

use terrane::Area;

/// What format 1 has, and then each later section, which starts with its name. The checksum is left out.
static SOUND: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let region = terrane_fuzz::edited_world().region(Area::around([0.0; 2], 200.0));
    let (mut bytes, mut parts) = (region.expect("a small region"), Vec::new());
    bytes.truncate(bytes.len() - 8);
    for name in ["water", "cover", "brick", "attached", "built"] {
        let start = bytes.windows(name.len()).rposition(|own| own == name.as_bytes());
        parts.insert(0, bytes.split_off(start.expect(name) - 1));
    }
    parts.insert(0, bytes);
    parts
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = SOUND.clone();
    terrane_fuzz::patch::apply(&mut Vec::from_iter(&mut parts), input);
    let mut bytes = parts.concat();
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    let world = terrane_fuzz::small_world();
    if world.apply_region(&bytes).is_ok() {
        terrane_fuzz::play(&world);
        terrane_fuzz::read_everything(&world);
    }
});
