//! OBJ and glTF files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = terrane::Model::from_bytes("a", bytes) {
        assert!(model.vertices().as_flattened().iter().all(|part| part.is_finite()));
    }
});
