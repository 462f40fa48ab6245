//! Files that only the full module reads and writes.

use std::path::Path;

use terrane::{Change, Model, Observer, Stream, World, side};
use wasm_bindgen::prelude::*;

use crate::given::position;
use crate::host::Outcome;
use crate::stream;
use crate::value::Js;
use crate::world::RawWorld;

#[wasm_bindgen]
pub fn is_side_view(name: &str, bytes: &[u8]) -> bool {
    side::Terrain::is_side_view_in(Path::new(name), Some(bytes))
}

#[wasm_bindgen]
pub fn to_save(packed: &[u8]) -> Outcome<Vec<u8>> {
    Ok(World::packed_to_save(packed)?)
}

#[wasm_bindgen]
pub fn read_model(name: &str, bytes: &[u8]) -> Outcome {
    Ok(Model::from_bytes(name, bytes)?.js())
}

/// What a camera sees.
#[wasm_bindgen]
pub fn to_glb(world: &RawWorld, eye: &JsValue, options: &JsValue) -> Outcome<Vec<u8>> {
    let mut stream = Stream::new(&world.0, stream::settings(options)?)?;
    stream.add_observer(Observer::camera(position(eye)?))?;
    for change in stream.load() {
        if let Change::Failed { error, .. } = change {
            return Err(error.into());
        }
    }
    Ok(stream.to_glb()?)
}
