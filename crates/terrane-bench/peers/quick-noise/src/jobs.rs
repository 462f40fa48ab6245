//! Eight octaves of Perlin fBm, with one cell of the first to 512 samples. The last octave has four
//! samples to a cell, so `quick-noise` computes all eight.
//!
//! `terrane-bench` compiles this file too, with default flags.

use std::hint::black_box;

use quick_noise::simd::{SimdSliceIterExt, dispatch_simd};
use quick_noise::{BatchNoise, Fbm, Grid, Perlin};

pub const WAVELENGTH: f32 = 512.0;
pub const OCTAVES: usize = 8;
const SIDE: usize = 65;
/// With an apron of one sample, for seamless normals.
const PADDED: usize = SIDE + 2;

#[dispatch_simd(A)]
fn on_grid(side: usize, corner: [i32; 2], out: &mut [f32]) {
    let grid = Grid::<2, A>::new(side, side).sample_position(corner[0].into(), corner[1].into());
    grid.builder::<Fbm, Perlin>().octaves(OCTAVES).frequency(1.0 / WAVELENGTH).fill(out);
}

#[dispatch_simd(A)]
fn at_points(xs: &[f32], zs: &[f32], out: &mut [f32]) {
    BatchNoise::<2, Fbm, Perlin>::builder(xs.simd_iter::<A>(), zs.simd_iter::<A>())
        .octaves(OCTAVES)
        .frequency(1.0 / WAVELENGTH)
        .fill(out);
}

/// The first sample of a run's square.
pub fn corner(run: usize, side: usize) -> [i32; 2] {
    [run % 32, run / 32 % 32].map(|chunk| (chunk * (side - 1)) as i32)
}

/// Positions and normals, from heights that are `amplitude` times too low.
pub fn mesh(heights: &[f32], amplitude: f32, vertices: &mut Vec<[[f32; 3]; 2]>) {
    vertices.resize(SIDE * SIDE, [[0.0; 3]; 2]);
    for (row, out) in vertices.chunks_exact_mut(SIDE).enumerate() {
        let [north, own, south] = [0, 1, 2].map(|down| &heights[(row + down) * PADDED..][..PADDED]);
        for column in 0..SIDE {
            let x = amplitude * (own[column] - own[column + 2]);
            let z = amplitude * (north[column + 1] - south[column + 1]);
            let scale = 1.0 / (x * x + 4.0 + z * z).sqrt();
            let position = [column as f32, amplitude * own[column + 1], row as f32];
            out[column] = [position, [x * scale, 2.0 * scale, z * scale]];
        }
    }
    black_box(vertices);
}

/// A job, which is told its run's number. `numbers` are the side of a `grid`, or each x and then each z
/// of the `points`.
pub fn named(name: &str, numbers: Vec<f32>) -> Box<dyn FnMut(usize)> {
    let mut out = Vec::new();
    match name {
        "grid" => Box::new(move |run| {
            let side = numbers[0] as usize;
            out.resize(side * side, 0.0);
            on_grid(side, corner(run, side), black_box(&mut out));
        }),
        "points" => Box::new(move |_| {
            let (xs, zs) = numbers.split_at(numbers.len() / 2);
            out.resize(xs.len(), 0.0);
            at_points(xs, zs, black_box(&mut out));
        }),
        "chunk" => {
            let mut vertices = Vec::new();
            Box::new(move |run| {
                out.resize(PADDED * PADDED, 0.0);
                on_grid(PADDED, corner(run, SIDE).map(|c| c - 1), &mut out);
                mesh(&out, 60.0, &mut vertices);
            })
        }
        other => panic!("there is no job `{other}`"),
    }
}
