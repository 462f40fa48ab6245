//! Headerless heightmaps. The first three bytes choose the extension and the settings.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[choice, width, height], bytes)) = input.split_first_chunk() else { return };
    let name = ["a.raw", "a.r8", "a.r16", "a.r32"][usize::from(choice % 4)];
    let size = format!("raw_size = [{width}, {height}]");
    let keys = [
        "",
        "smooth = true",
        "raw_order = 'big'",
        &size,
        "raw_type = 'u24'",
        "raw_type = 'i32'",
        "raw_channels = 3\nchannel = '3'",
        "raw_channels = 4\nas = 'picture'",
        "nodata = 0",
        "raw_channels = 3\nkey = '#ff00ff'",
    ][usize::from(choice / 4 % 10)];
    terrane_fuzz::open_raster(name, keys, bytes);
});
