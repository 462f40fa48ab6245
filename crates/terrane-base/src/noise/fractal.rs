//! Octaves summed into fractals, and domain warp.
//!
//! The ridged fractal follows Musgrave's, in "Texturing and Modeling: A Procedural Approach".

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::hash::Seed;
use super::phase::Octave;
use super::{perlin, simplex};
use crate::grid::{Grid, Plane, extremes};
use crate::jobs::vectorised;

/// How strongly a ridge lets the next octave through.
const CREST_GAIN: f32 = 1.8;
/// Bounds on an octave of amplitude 1 of either kind, whatever its gradients: on its value, and on
/// its slope along one axis, per cell.
const GREATEST_VALUE: f64 = 2.0;
const GREATEST_SLOPE: f64 = 5.5;

/// The most that an octave of amplitude 1 differs between points `reach` steps apart on both axes.
fn drift(octave: &Octave, reach: f64) -> f64 {
    (2.0 * GREATEST_SLOPE * octave.frequency * reach).min(2.0 * GREATEST_VALUE)
}

/// The shape of one octave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoiseKind {
    /// Gradients on squares. Several times faster than simplex when it is not warped.
    #[default]
    Perlin,
    /// Gradients on triangles, so that features do not line up with the axes.
    Simplex,
}

/// How octaves add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fractal {
    /// A plain sum: rolling ground, as far below zero as above.
    #[default]
    Fbm,
    /// Sharp crests that rise from smooth valley floors at zero.
    Ridged,
    /// Round mounds with sharp creases between them, as far below zero as above.
    Billow,
}

/// The sizes of a fractal's octaves.
#[derive(Clone, Copy, Debug)]
pub struct Spectrum {
    /// Of the first octave, in lattice steps.
    pub wavelength: f64,
    /// Of the first octave.
    pub amplitude: f64,
    pub octaves: u32,
    pub lacunarity: f64,
    pub gain: f64,
}

impl Spectrum {
    /// Smooth enough that the warped plane seldom folds over.
    pub fn for_warp(wavelength: f64, amplitude: f64) -> Self {
        Self { wavelength, amplitude, octaves: 3, lacunarity: 2.3, gain: 0.36 }
    }

    fn octaves(&self, seed: Seed) -> Vec<Octave> {
        let (mut frequency, mut amplitude) = (1.0 / self.wavelength, self.amplitude);
        (0..self.octaves)
            .map(|index| {
                let octave = Octave::new(seed.with(index.into()), frequency, amplitude as f32);
                frequency *= self.lacunarity;
                amplitude *= self.gain;
                octave
            })
            .collect()
    }
}

#[derive(Default)]
struct Tables {
    perlin: perlin::Tables,
    simplex: simplex::Tables,
}

/// Working memory, reused between calls.
#[derive(Default)]
pub struct NoiseScratch {
    tables: Tables,
    shifts: [Plane; 2],
    octave: Plane,
    crests: Plane,
}

/// A smooth displacement of the plane, in lattice steps.
#[derive(Clone, Debug)]
pub struct Warp([Vec<Octave>; 2]);

impl Warp {
    pub fn new(seed: Seed, spectrum: Spectrum) -> Self {
        Self(["x", "z"].map(|axis| spectrum.octaves(seed.named(axis))))
    }

    /// The most that the displacement differs between points `reach` steps apart on both axes.
    pub fn drift(&self, reach: f64) -> f64 {
        self.0[0]
            .iter()
            .map(|octave| f64::from(octave.amplitude.abs()) * drift(octave, reach))
            .sum()
    }

    /// The displacement of each sample along x and z.
    pub fn shifts<'a>(
        &self,
        simd: Level,
        grid: Grid,
        scratch: &'a mut NoiseScratch,
    ) -> [&'a [f32]; 2] {
        for (octaves, plane) in self.0.iter().zip(&mut scratch.shifts) {
            let out = plane.sized(grid.len());
            sum(simd, NoiseKind::Perlin, octaves, grid, None, &mut scratch.tables, out);
        }
        [&scratch.shifts[0], &scratch.shifts[1]]
    }
}

/// A fractal that is ready to sample.
#[derive(Clone, Debug)]
pub struct Noise {
    kind: NoiseKind,
    fractal: Fractal,
    octaves: Vec<Octave>,
    warp: Option<Warp>,
}

impl Noise {
    pub fn new(seed: Seed, kind: NoiseKind, fractal: Fractal, spectrum: Spectrum) -> Self {
        Self { kind, fractal, octaves: spectrum.octaves(seed), warp: None }
    }

    pub fn warped(self, warp: Warp) -> Self {
        Self { warp: Some(warp), ..self }
    }

    /// Writes the value at each sample of `grid`.
    pub fn fill(&self, simd: Level, grid: Grid, scratch: &mut NoiseScratch, out: &mut [f32]) {
        self.fill_down_to(0.0, simd, grid, scratch, out);
    }

    /// Like `fill`, without the octaves whose wavelength is under `shortest` lattice steps.
    pub fn fill_down_to(
        &self,
        shortest: f64,
        simd: Level,
        grid: Grid,
        scratch: &mut NoiseScratch,
        out: &mut [f32],
    ) {
        let octaves =
            &self.octaves[..self.octaves.partition_point(|o| o.frequency * shortest <= 1.0)];
        if let Some(warp) = &self.warp {
            warp.shifts(simd, grid, scratch);
        }
        let NoiseScratch { tables, shifts: [x, z], octave: single, crests } = scratch;
        let shifts = self.warp.as_ref().map(|_| [&**x, &**z]);
        if self.fractal == Fractal::Fbm {
            return sum(simd, self.kind, octaves, grid, shifts, tables, out);
        }
        out.fill(0.0);
        let (single, crests) = (single.sized(out.len()), crests.filled(out.len(), 1.0));
        for octave in octaves {
            let unit = Octave { amplitude: 1.0, ..*octave };
            sum(simd, self.kind, &[unit], grid, shifts, tables, single);
            if self.fractal == Fractal::Ridged {
                vectorised!(simd, add_ridges(single, octave.amplitude, crests, out));
            } else {
                vectorised!(simd, add_billows(single, octave.amplitude, out));
            }
        }
    }

    /// Bounds on the value anywhere within `reach` steps, on both axes, of a sample of `grid`.
    pub fn bounds(
        &self,
        simd: Level,
        grid: Grid,
        reach: f64,
        scratch: &mut NoiseScratch,
        out: &mut [f32],
    ) -> [f64; 2] {
        self.fill(simd, grid, scratch, out);
        let [low, high] = extremes([&*out].into_iter()).map(f64::from);
        let reach = reach + self.warp.as_ref().map_or(0.0, |warp| warp.drift(reach));
        let (mut slack, mut crest_drift, mut range) = (0.0, 0.0, [0.0; 2]);
        for octave in &self.octaves {
            let (drift, ends) = match self.fractal {
                Fractal::Fbm => (drift(octave, reach), [-GREATEST_VALUE, GREATEST_VALUE]),
                Fractal::Billow => (2.0 * drift(octave, reach), [-1.0, 2.0 * GREATEST_VALUE]),
                Fractal::Ridged => {
                    ((2.0 * drift(octave, reach) + crest_drift).min(1.0), [0.0, 1.0])
                }
            };
            let [a, b] = ends.map(|end| end * f64::from(octave.amplitude));
            slack += drift * f64::from(octave.amplitude.abs());
            (crest_drift, range) =
                (f64::from(CREST_GAIN) * drift, [range[0] + a.min(b), range[1] + a.max(b)]);
        }
        [(low - slack).max(range[0]), (high + slack).min(range[1])]
    }

    /// The plain sum of the octaves at samples that the caller displaces, in lattice steps.
    pub fn fill_shifted(
        &self,
        simd: Level,
        grid: Grid,
        shifts: [&[f32]; 2],
        scratch: &mut NoiseScratch,
        out: &mut [f32],
    ) {
        sum(simd, self.kind, &self.octaves, grid, Some(shifts), &mut scratch.tables, out);
    }
}

fn sum(
    simd: Level,
    kind: NoiseKind,
    octaves: &[Octave],
    grid: Grid,
    shifts: Option<[&[f32]; 2]>,
    Tables { perlin, simplex }: &mut Tables,
    out: &mut [f32],
) {
    match (kind, shifts) {
        (NoiseKind::Perlin, None) => {
            dispatch!(simd, simd => perlin::on_grid(simd, octaves, grid, perlin, out));
        }
        (NoiseKind::Perlin, Some(shifts)) => {
            dispatch!(simd, simd => perlin::at_points(simd, octaves, grid, shifts, perlin, out));
        }
        (NoiseKind::Simplex, _) => {
            dispatch!(simd, simd => simplex::at_points(simd, octaves, grid, shifts, simplex, out));
        }
    }
}

/// Each octave is scaled by the crest of the one before, so valleys stay smooth.
#[inline(always)]
fn add_ridges(octave: &[f32], amplitude: f32, crests: &mut [f32], out: &mut [f32]) {
    for ((out, crest), value) in out.iter_mut().zip(crests).zip(octave) {
        let rise = (1.0 - value.abs()).max(0.0);
        let ridge = rise * rise * *crest;
        *out += ridge * amplitude;
        *crest = (ridge * CREST_GAIN).min(1.0);
    }
}

#[inline(always)]
fn add_billows(octave: &[f32], amplitude: f32, out: &mut [f32]) {
    const MEAN_MAGNITUDE: f32 = 0.33;
    for (out, value) in out.iter_mut().zip(octave) {
        *out += (value.abs() - MEAN_MAGNITUDE) * (2.0 * amplitude);
    }
}
