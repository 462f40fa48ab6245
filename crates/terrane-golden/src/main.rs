//! Checks the pinned hashes on every SIMD level of whatever it runs on. The exit status is the
//! verdict, since WebAssembly prints nothing.

#[path = "../../terrane/tests/engine/golden/scenes.rs"]
mod scenes;

use std::process::ExitCode;

use terrane::{Runtime, Simd};

fn main() -> terrane::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    // WebAssembly's vectors have no name of their own, and it has no threads.
    let levels = Simd::available().into_iter().chain([Simd::Auto]);
    for (simd, workers) in levels.zip([0, Runtime::default().workers()].into_iter().cycle()) {
        let mismatches = scenes::mismatches(&Runtime::new(workers, simd)?)?;
        println!("{simd}: {} hashes differ {mismatches:?}", mismatches.len());
        if !mismatches.is_empty() {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
