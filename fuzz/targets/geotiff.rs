//! TIFF and its geographic tags. JPEG and OpenEXR files are known by their contents, and so come here too.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| terrane_fuzz::open_raster("a.tif", "", bytes));
