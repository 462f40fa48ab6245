//! Settings of natural caves.

use serde::{Deserialize, Serialize};

use crate::Recipe;
use crate::check::{Checked, HEIGHTS, Scope};

/// Natural caves, in generator 2: a mouth in a hillside, winding passages and chambers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Caves {
    /// The side of the squares that each have at most one cave, from 250 to 100,000 m.
    pub spacing: f64,
    /// The metres of passage in a cave, as `[least, greatest]`, from 40 to 600.
    pub lengths: [f64; 2],
    /// How roomy passages and chambers are, from 0.25 to 2. A walker always fits.
    pub scale: f64,
    /// The heights that a mouth may be at, as `[least, greatest]`. By default any above the sea.
    pub heights: Option<[f64; 2]>,
}

impl Default for Caves {
    fn default() -> Self {
        Self { spacing: 800.0, lengths: [120.0, 300.0], scale: 1.0, heights: None }
    }
}

impl Recipe {
    pub(super) fn check_caves(&self, top: &Scope) -> Checked {
        let (Some(caves), scope) = (&self.caves, top.inner("caves")) else { return Ok(()) };
        scope.within("spacing", caves.spacing, 250.0..=100_000.0)?;
        scope.rising("lengths", caves.lengths, 40.0..=600.0)?;
        scope.within("scale", caves.scale, 0.25..=2.0)?;
        scope.rising("heights", caves.heights.unwrap_or_default(), HEIGHTS)
    }
}
