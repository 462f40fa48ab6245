//! OBJ, MTL and glTF files.

#![no_main]

use terrane::Model;

/// An OBJ that has materials in it is also its own MTL file.
fn read(bytes: &[u8]) -> terrane::Result<Model> {
    if !bytes.windows(6).any(|word| word == b"newmtl") {
        return Model::from_bytes("a", bytes);
    }
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.obj", "a.mtl"] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Model::from_file(folder.path().join("a.obj"))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = read(bytes) {
        assert!(model.vertices().as_flattened().iter().all(|part| part.is_finite()));
    }
});
