//! SRTM tiles. The first seven bytes are the name, which gives a tile its place.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((name, bytes)) = input.split_first_chunk::<7>() {
        terrane_fuzz::open_raster(&format!("{}.hgt", String::from_utf8_lossy(name)), "", bytes);
    }
});
