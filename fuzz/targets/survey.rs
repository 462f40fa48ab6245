//! XYZ text, archives, and the files beside a raster. The first byte chooses which.

#![no_main]

const TIFF: &[u8] = include_bytes!("../../crates/terrane/tests/fixtures/surveys/world-file.tif");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let files: &[(&str, &[u8])] = match choice % 6 {
        0 => &[("a.xyz", bytes)],
        1 => &[("a.zip", bytes)],
        2 => &[("a.bil", &TIFF[8..]), ("a.hdr", bytes)],
        3 => &[("a.tif", TIFF), ("a.tfw", bytes)],
        4 => &[("a.tif", TIFF), ("a.tif.aux.xml", bytes)],
        _ => &[("a.tif", TIFF), ("a.tfw", b"10 0 0 -10 5 60"), ("a.prj", bytes)],
    };
    terrane_fuzz::open_among(files, "");
});
