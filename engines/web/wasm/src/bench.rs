//! Inner stages that `terrane-bench` times.

use terrane::Runtime;
use terrane::internals::{ChunkBuilder, NoiseSquare};
use wasm_bindgen::prelude::*;

use crate::host::Outcome;
use crate::world::RawWorld;

/// Builds the finest chunk at each column and row, and gives the sum of their greatest heights.
#[wasm_bindgen]
pub fn bench_chunks(world: &RawWorld, places: &[i32]) -> Outcome<f32> {
    let builder = ChunkBuilder::new(&world.0);
    let build = |&[x, z]: &[i32; 2]| Ok(builder.build(0, x.into(), z.into())?.height_range()[1]);
    places.as_chunks().0.iter().map(build).sum()
}

/// Fills `count` squares side by side, and gives the sum of a sample of each.
#[wasm_bindgen]
pub fn bench_noise(side: usize, wavelength: f64, octaves: u32, count: u32) -> f32 {
    let mut square = NoiseSquare::new(&Runtime::default(), side, wavelength, octaves);
    (0..i64::from(count)).map(|at| square.fill([at * side as i64, 0], None)[side / 2]).sum()
}
