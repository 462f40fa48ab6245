//! `cargo run --manifest-path crates/terrane-ffi/generate/Cargo.toml`
//!
//! It fails if it had to change a file, so that a check notices one that is out of date.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    // Read at run time, since checkouts that share a target folder share this binary too.
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").ok_or("start this with `cargo run`")?;
    std::env::set_current_dir(Path::new(&folder).join(".."))?;
    let files = ["include/terrane.h", "csharp/Terrane/Api.g.cs"];
    let before = files.map(|file| std::fs::read(file).ok());

    let config = cbindgen::Config::from_file("generate/cbindgen.toml")?;
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()?
        .write_to_file(files[0]);

    let listed = std::fs::read_dir("src")?.chain(std::fs::read_dir("src/side")?);
    let mut sources = listed.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    sources.retain(|path| path.is_file());
    sources.sort();
    sources
        .iter()
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Terrane.Native")
        .csharp_class_name("Api")
        .csharp_dll_name("terrane_ffi")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        // Mono 6.8 overflows its stack as it loads a struct that has a function pointer.
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("TERRANE_"))
        .generate_csharp_file(files[1])?;

    if files.map(|file| std::fs::read(file).ok()) != before {
        return Err(format!("{files:?} were out of date, and have been written again").into());
    }
    Ok(())
}
