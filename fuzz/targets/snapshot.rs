//! The bytes of `Terrain::snapshot`, as they may come from another machine.

#![no_main]

use std::sync::LazyLock;

use terrane::side::Terrain;

/// A signature and a checksum come first.
const HEADER: usize = 12;

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| terrane_fuzz::edited_terrain().snapshot());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut body = lz4_flex::decompress_size_prepended(&SOUND[HEADER..]).expect("a sound block");
    terrane_fuzz::patch::apply(&mut [&mut body], input);
    let packed = lz4_flex::compress_prepend_size(&body);
    let bytes = [&SOUND[..4], &xxhash_rust::xxh3::xxh3_64(&packed).to_le_bytes(), &packed].concat();
    Terrain::from_snapshot(&bytes).into_iter().for_each(terrane_fuzz::play_side);
});
