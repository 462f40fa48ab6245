//! Settings of one layer of noise.

use serde::{Deserialize, Serialize};
use terrane_base::noise::{Fractal, NoiseKind};

/// One fractal, added to the height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NoiseLayer {
    /// The shape of each octave.
    pub kind: NoiseKind,
    /// How the octaves add up.
    pub fractal: Fractal,
    /// The width of the largest hills.
    pub wavelength: f64,
    /// The height of the largest hills. A tenth of the wavelength is hilly, a third is alpine.
    pub amplitude: f64,
    /// Layers of ever finer detail, 1 to 16.
    pub octaves: u32,
    /// How many times finer each octave is than the one before.
    pub lacunarity: f64,
    /// How high each octave is beside the one before. 0.4 is smooth, 0.55 rugged.
    pub gain: f64,
    /// How far the layer is pushed sideways, which bends its shapes. 0 is off, and fastest.
    pub warp: f64,
    /// The width of those bends. By default the layer's wavelength.
    pub warp_wavelength: Option<f64>,
}

impl Default for NoiseLayer {
    fn default() -> Self {
        Self {
            kind: NoiseKind::Perlin,
            fractal: Fractal::Fbm,
            wavelength: 600.0,
            amplitude: 50.0,
            octaves: 8,
            lacunarity: 2.0,
            gain: 0.45,
            warp: 0.0,
            warp_wavelength: None,
        }
    }
}
