//! Walkers, and the settings of a navmesh.

use std::ops::RangeInclusive;

use terrane_base::{Error, Result};
use terrane_world::world::World;

use crate::costs::CostsId;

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
    /// The headroom that it needs under a structure, from 0.2 to 64 m.
    pub height: f64,
    /// How far it steps up or down at a structure's edge, in metres. At most half its height.
    pub step: f64,
    /// A bit for each group that it belongs to. It passes the doors and links that are open to any of them.
    pub groups: u32,
    /// What it prefers and avoids, from [`Navmesh::add_costs`](crate::Navmesh::add_costs). Without any, its
    /// paths are the shortest.
    pub costs: Option<CostsId>,
}

impl Default for Walker {
    fn default() -> Self {
        Self::with_radius(0.4)
    }
}

impl Walker {
    /// One of group 1 that is 1.8 m tall, climbs 45°, and steps and wades half a metre.
    pub fn with_radius(radius: f64) -> Self {
        Self {
            radius,
            max_slope: 45.0,
            max_depth: 0.5,
            height: 1.8,
            step: 0.5,
            groups: 1,
            costs: None,
        }
    }

    /// Fails if a value is out of range for `world`. Every query does this too.
    pub fn check(&self, world: &World) -> Result<()> {
        within("the radius", self.radius, 0.0..=(128.0 * world.spacing()).min(64.0), "m")?;
        within("the slope limit", self.max_slope, 0.0..=90.0, "degrees")?;
        within("the walker's height", self.height, 0.2..=64.0, "m")?;
        within(
            "the step, which is at most half the height,",
            self.step,
            0.0..=self.height / 2.0,
            "m",
        )?;
        within("the wading depth", self.max_depth, 0.0..=f64::INFINITY, "m")
    }

    /// How far from the mesh a point at the foot of a wall can be, in metres.
    pub(crate) fn margin(&self) -> f64 {
        1.5 * self.radius + 0.001
    }

    /// The distance that it keeps from a structure, in metres.
    pub(crate) fn clearance(&self) -> f64 {
        self.radius.max(0.05)
    }

    /// How far from a tile a structure or a marker can change it, in metres.
    pub(crate) fn outreach(&self) -> f64 {
        1.1 * self.clearance() + 0.2
    }

    /// How far from the mesh a link's end can be, in metres.
    pub(crate) fn link_reach(&self) -> f64 {
        self.margin() + 1.0
    }

    /// Of its steepest slope. The allowance keeps a plane of exactly the limit walkable, however its
    /// heights round.
    pub(crate) fn grade(&self) -> f64 {
        libm::tan(self.max_slope.to_radians()) * 1.000_1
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
    /// spacing of 1 m), or 8 for a walker with costs, and none in a world of up to 4096 tiles.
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
