//! ESRI ASCII grids.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| terrane_fuzz::open_raster("a.asc", "", bytes));
