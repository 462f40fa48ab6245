//! Same bits, on this machine. `.ci/check-platforms` runs the same scenes on other processors.

mod scenes;

use terrane::{Runtime, Simd};

#[test]
fn hashes_hold_on_every_simd_level_and_thread_count() {
    for (run, simd) in Simd::available().into_iter().enumerate() {
        let runtime = Runtime::new([0, 3, 1][run % 3], simd).unwrap();
        assert_eq!(scenes::mismatches(&runtime).unwrap(), [""; 0], "on {simd}");
    }
}
