//! Settings of erosion: gullies anywhere, and a simulation in bounded worlds.

use serde::{Deserialize, Serialize};

use crate::check::{Checked, LENGTHS, Scope};

/// Branching gullies and sharp ridges that follow the slope. They need no edge and no preparation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Erosion {
    /// From one of the largest gullies to the next. A fifth of the mountains' wavelength suits.
    pub size: f64,
    /// At 1, the largest gullies are a seventh as deep as they are wide. 0 turns them off.
    pub strength: f64,
    /// Layers of gullies, each half as wide as the one that it branches from, 1 to 12.
    pub octaves: u32,
    /// How deep each layer is beside the one before.
    pub gain: f64,
    /// The slope at which they reach full depth. Gentler ground stays smooth.
    pub slope: f64,
    /// From 0 (round crests and floors) to 1 (sharp ones).
    pub sharpness: f64,
    /// How far scree and silt bury the foot of each slope, 0 to 1.
    pub sediment: f64,
    /// The height of the crags on ground that is cut and not buried.
    pub crags: f64,
}

impl Default for Erosion {
    fn default() -> Self {
        Self {
            size: 600.0,
            strength: 1.0,
            octaves: 6,
            gain: 0.5,
            slope: 24.0,
            sharpness: 0.8,
            sediment: 0.5,
            crags: 0.0,
        }
    }
}

impl Erosion {
    pub(super) fn check(&self, scope: &Scope) -> Checked {
        scope.within("size", self.size, 1.0..=100_000.0)?;
        scope.within("strength", self.strength, 0.0..=4.0)?;
        scope.within("octaves", self.octaves.into(), 1.0..=12.0)?;
        scope.within("gain", self.gain, 0.0..=0.8)?;
        scope.within("slope", self.slope, 1.0..=60.0)?;
        scope.within("sharpness", self.sharpness, 0.0..=1.0)?;
        scope.within("sediment", self.sediment, 0.0..=1.0)?;
        scope.within("crags", self.crags, 0.0..=1000.0)
    }
}

/// Stream-power and thermal erosion of a bounded world, run once on a coarse grid. What it cuts
/// and fills is added to the ground, which keeps its finer detail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Simulation {
    /// The side of a cell, here and for rivers. By default a 512th of the world's longer side.
    pub cell: Option<f64>,
    /// Rounds of erosion at each resolution. More make the valleys branch further.
    pub steps: u32,
    /// How fast streams cut. 0 leaves only thermal erosion.
    pub strength: f64,
    /// The slope at which a stream that drains a square kilometre stops cutting. Larger streams
    /// cut to gentler slopes.
    pub stream_slope: f64,
    /// Steeper ground sheds rock onto what lies below.
    pub talus_slope: f64,
}

impl Default for Simulation {
    fn default() -> Self {
        Self { cell: None, steps: 16, strength: 1.0, stream_slope: 1.5, talus_slope: 33.0 }
    }
}

impl Simulation {
    pub(super) fn check(&self, scope: &Scope) -> Checked {
        scope.optional("cell", self.cell, LENGTHS)?;
        scope.within("steps", self.steps.into(), 1.0..=1000.0)?;
        scope.within("strength", self.strength, 0.0..=100.0)?;
        scope.within("stream_slope", self.stream_slope, 0.0..=45.0)?;
        scope.within("talus_slope", self.talus_slope, 5.0..=89.0)
    }
}
