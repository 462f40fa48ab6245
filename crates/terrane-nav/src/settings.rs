//! Walkers, and the settings of a navmesh.

use std::ops::RangeInclusive;

use terrane_base::{Error, Result};
use terrane_world::world::World;

/// What decides where an agent can stand. Each different one gets tiles of its own, so share a few
/// sizes among your agents: a navmesh takes at most 64.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// The distance that it keeps from whatever blocks it, in metres. With 0, paths touch walls.
    /// At most 64 m, and 128 spacings.
    pub radius: f64,
    /// The steepest triangle that it stands on, in degrees. 45 suits people.
    pub max_slope: f64,
    /// The deepest water that it wades through, in metres. Infinite walks on the sea bed.
    pub max_depth: f64,
}

impl Default for Walker {
    fn default() -> Self {
        Self::with_radius(0.4)
    }
}

impl Walker {
    /// One that climbs 45° and wades through half a metre.
    pub fn with_radius(radius: f64) -> Self {
        Self { radius, max_slope: 45.0, max_depth: 0.5 }
    }

    /// Fails if a value is out of range for `world`. Every query does this too.
    pub fn check(&self, world: &World) -> Result<()> {
        within("the radius", self.radius, 0.0..=(128.0 * world.spacing()).min(64.0), "m")?;
        within("the slope limit", self.max_slope, 0.0..=90.0, "degrees")?;
        within("the wading depth", self.max_depth, 0.0..=f64::INFINITY, "m")
    }

    /// How far from the mesh a point at the foot of a wall can be, in metres.
    pub(crate) fn margin(&self) -> f64 {
        1.5 * self.radius + 0.001
    }
}

/// Settings of a [`Navmesh`](crate::Navmesh).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavSettings {
    /// The cap on built tiles, for all walkers together. Those unused for longest go first.
    pub cache_bytes: usize,
    /// The cap on one search, with the tiles that it holds. Past it, the path is approximate.
    pub search_bytes: usize,
    /// Routes longer than this, in metres, are approximate. By default that is 32 tiles (2 km at a
    /// spacing of 1 m), and none in a world of up to 4096 tiles.
    pub exact_range: Option<f64>,
}

impl Default for NavSettings {
    fn default() -> Self {
        Self { cache_bytes: 64 << 20, search_bytes: 128 << 20, exact_range: None }
    }
}

/// Refuses a value that is outside `range`, or is not a number.
pub fn within(what: &str, value: f64, range: RangeInclusive<f64>, unit: &str) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    let advice = match most.is_finite() {
        true => format!("{least} to {most} {unit}"),
        false => format!("{least} {unit} or more"),
    };
    Err(Error::argument(format!("{what} is {value}; use {}", advice.trim_end())))
}
