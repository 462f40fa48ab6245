//! One finished chunk, on one thread.
//!
//! Ours also has colours, weights and morph targets. The peer has positions and normals.

use anyhow::Result;
use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use terrane::Recipe;
use terrane::internals::ChunkBuilder;

use super::{Outcome, Setup};
use crate::peers::{against_quick_noise, quick_noise};
use crate::timing::compare;

const SIDE: usize = 65;
/// With an apron of one sample, for seamless normals.
const PADDED: usize = SIDE + 2;

const ONE_BIOME: &str = "
[[biome]]
noise = [{ wavelength = 512, amplitude = 60, octaves = 8, lacunarity = 2, gain = 0.5 }]
";

/// What a game would write in an afternoon. It reuses its buffers and shares its indices.
pub struct PlainMesher {
    noise: FastNoiseLite,
    heights: Vec<f32>,
    vertices: Vec<[[f32; 3]; 2]>,
}

impl PlainMesher {
    pub fn new() -> Self {
        let mut noise = FastNoiseLite::with_seed(1);
        noise.set_noise_type(Some(NoiseType::Perlin));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(8));
        noise.set_frequency(Some(1.0 / 512.0));
        Self { noise, heights: Vec::new(), vertices: Vec::new() }
    }

    pub fn build(&mut self, chunk: [i64; 2]) {
        let [left, top] = chunk.map(|c| (c * 64 - 1) as f32);
        self.heights.clear();
        for row in 0..PADDED {
            let height =
                |column: usize| self.noise.get_noise_2d(left + column as f32, top + row as f32);
            self.heights.extend((0..PADDED).map(height));
        }
        quick_noise::mesh(&self.heights, 60.0, &mut self.vertices);
    }
}

/// Chunks far enough apart to fall in every kind of biome and border.
fn scattered(run: usize) -> [i64; 2] {
    [(run * 37 % 509) as i64, (run * 101 % 499) as i64]
}

/// With the arrays of vertices, as the peer has.
fn against_plain(setup: &Setup, recipe: Recipe, level: u8) -> Result<Outcome> {
    let (ours, mut peer) = (ChunkBuilder::new(&setup.world(recipe, 1)?), PlainMesher::new());
    let build = |[x, z]: [i64; 2]| ours.build(level, x, z).map(|mesh| mesh.positions()[0]);
    Ok(compare(|run| build(scattered(run)), |run| peer.build(scattered(run))).into())
}

pub fn one_biome(setup: &Setup) -> Result<Outcome> {
    against_plain(setup, Recipe::from_toml(ONE_BIOME)?, 0)
}

/// As planes.
pub fn simd(setup: &Setup) -> Result<Outcome> {
    let ours = ChunkBuilder::new(&setup.world(Recipe::from_toml(ONE_BIOME)?, 1)?);
    let build = |[x, z]: [i64; 2]| ours.build(0, x, z);
    Ok(against_quick_noise(|run| build(scattered(run)), "chunk", &[])?.into())
}

pub fn highlands<const LEVEL: u8>(setup: &Setup) -> Result<Outcome> {
    against_plain(setup, Recipe::preset("highlands")?, LEVEL)
}

pub fn alpine<const LEVEL: u8>(setup: &Setup) -> Result<Outcome> {
    against_plain(setup, Recipe::preset("alpine")?, LEVEL)
}
