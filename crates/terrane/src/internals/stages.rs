//! Inner stages that `terrane-bench` times.

use fearless_simd::Level;
use terrane_base::grid::{Axes, Plane, Rect, TileKey};
use terrane_base::jobs::{Runtime, lanes};
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, NoiseScratch, Spectrum};
use terrane_world::mesh::{ChunkMesh, Mesher};
use terrane_world::world::World;

/// Perlin fBm over a square of samples.
pub struct NoiseSquare {
    noise: Noise,
    level: Level,
    side: usize,
    axes: Axes,
    scratch: NoiseScratch,
    out: Plane,
}

impl NoiseSquare {
    /// `wavelength` is in samples.
    pub fn new(runtime: &Runtime, side: usize, wavelength: f64, octaves: u32) -> Self {
        let spectrum = Spectrum { wavelength, amplitude: 1.0, octaves, lacunarity: 2.0, gain: 0.5 };
        Self {
            noise: Noise::new(Seed(1), NoiseKind::Perlin, Fractal::Fbm, spectrum),
            level: runtime.simd_level(),
            side,
            axes: Axes::default(),
            scratch: NoiseScratch::default(),
            out: Plane::default(),
        }
    }

    /// Floats from one row to the next, in results and in shifts.
    pub fn pitch(&self) -> usize {
        self.side.next_multiple_of(lanes(self.level))
    }

    /// The square from sample `corner`, each sample moved by its `shifts` if given.
    pub fn fill(&mut self, corner: [i64; 2], shifts: Option<[&[f32]; 2]>) -> &[f32] {
        self.axes.lay_out(corner, 1, [self.side; 2], &Rect::ENDLESS, lanes(self.level));
        let grid = self.axes.grid();
        let out = self.out.sized(grid.len());
        match shifts {
            Some(shifts) => {
                self.noise.fill_shifted(self.level, grid, shifts, &mut self.scratch, out)
            }
            None => self.noise.fill(self.level, grid, &mut self.scratch, out),
        }
        out
    }
}

/// Builds chunks as a stream's workers do.
pub struct ChunkBuilder(Mesher);

impl ChunkBuilder {
    /// For all of `world`.
    pub fn new(world: &World) -> Self {
        Self(Mesher::new(world, world.extent()))
    }

    /// The chunk at column `x` and row `z` of `level`.
    pub fn build(&self, level: u8, x: i64, z: i64) -> terrane_base::Result<ChunkMesh> {
        terrane_base::jobs::finish(self.0.build(TileKey { level, x, z }, None))
    }
}
