//! Studio in a real window, driven by real clicks and keys. What it writes is checked with the
//! library. The tests that open a window are ignored unless asked for: see `.ci/run`.

#![cfg(target_os = "linux")]

mod driver;
mod on_screen;

use std::process::Command;

#[test]
fn with_no_gpu_it_says_so() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_terrane-studio"));
    // No Linux machine has Metal.
    let output = command.env("WGPU_BACKEND", "metal").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.starts_with("error: no usable GPU") && message.lines().count() == 1,
        "{message}"
    );
}
