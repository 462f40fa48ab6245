//! Path queries and their results.

use glam::DVec2;
use terrane_base::grid::check_position;
use terrane_base::{Error, Result};
use terrane_world::world::World;

use super::Outcome;
use crate::cache::TileCache;
use crate::settings::{Walker, within};

/// In tiles.
pub(crate) const MAX_SNAP: f64 = 32.0;
/// Samples of the ground under one path.
const MAX_SAMPLES: f64 = 1e7;

/// A request for a path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathQuery {
    /// The start, as `[x, z]`.
    pub from: [f64; 2],
    /// The goal, as `[x, z]`.
    pub to: [f64; 2],
    /// Who walks it.
    pub walker: Walker,
    /// An end that is off the mesh is moved onto it by up to this many metres; at most 32 tiles. By
    /// default 1.5 radii, which is enough for a point at the foot of a wall.
    pub snap: Option<f64>,
    /// The search gives up after it has spread over this many tiles. The default is 20,000: 80 km²
    /// at a spacing of 1 m.
    pub max_tiles: usize,
}

impl PathQuery {
    /// For the default walker.
    pub fn new(from: [f64; 2], to: [f64; 2]) -> Self {
        Self { from, to, walker: Walker::default(), snap: None, max_tiles: 20_000 }
    }

    /// The same, for another walker.
    pub fn walked_by(self, walker: Walker) -> Self {
        Self { walker, ..self }
    }

    pub(crate) fn snap_distance(&self) -> f64 {
        self.snap.unwrap_or(self.walker.margin())
    }

    /// Checks it, and returns the number of its walker.
    pub(crate) fn check(&self, tiles: &mut TileCache) -> Result<u8> {
        check_position(&self.from)?;
        check_position(&self.to)?;
        within(
            "the snap distance",
            self.snap.unwrap_or(0.0),
            0.0..=MAX_SNAP * tiles.layout.metres(),
            "m",
        )?;
        tiles.walker_number(&self.walker)
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathStatus {
    /// The path ends at the goal.
    Found,
    /// No way leads to the goal. The path ends at the nearest point to it that can be reached.
    Unreachable,
    /// The start is blocked, or outside the world. The path has no corners.
    StartOffMesh,
    /// The goal is blocked, or outside the world. The path has no corners.
    GoalOffMesh,
    /// The search gave up. The path goes as far towards the goal as it got.
    LimitReached,
}

impl PathStatus {
    /// In lower case with underscores, such as `start_off_mesh`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Unreachable => "unreachable",
            Self::StartOffMesh => "start_off_mesh",
            Self::GoalOffMesh => "goal_off_mesh",
            Self::LimitReached => "limit_reached",
        }
    }
}

/// The answer to a [`PathQuery`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Whether it reaches the goal, and if not, why.
    pub status: PathStatus,
    /// The start, each corner and the end, on the ground. See also [`Path::along_ground`].
    pub corners: Vec<[f64; 3]>,
    /// In metres, as seen from above.
    pub length: f64,
    /// Whether it was found in pieces because it is long, and so may not be the shortest.
    pub approximate: bool,
}

impl Path {
    pub(crate) fn new(outcome: &Outcome, tiles: &TileCache) -> Result<Self> {
        let corners =
            outcome.corners.iter().map(|&corner| tiles.on_ground(corner)).collect::<Result<_>>()?;
        let length =
            outcome.corners.windows(2).fold(0.0, |length, pair| length + pair[0].distance(pair[1]));
        Ok(Self { status: outcome.status, corners, length, approximate: outcome.approximate })
    }

    /// Its corners, with as many points between them as keep each piece within `tolerance` metres
    /// of the ground, for drawing. The ground is sampled every half spacing, at most 10 million
    /// times.
    pub fn along_ground(&self, world: &World, tolerance: f64) -> Result<Vec<[f64; 3]>> {
        within("the tolerance", tolerance, 0.0..=f64::INFINITY, "m")?;
        let step = world.spacing() / 2.0;
        if self.length / step > MAX_SAMPLES {
            return Err(Error::limit(
                "the path is past the limit of 5 million spacings for following the ground",
            ));
        }
        let mut points = Vec::from_iter(self.corners.first().copied());
        for pair in self.corners.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|[x, _, z]| DVec2::new(x, z));
            let count = (from.distance(to) / step).ceil().max(1.0) as usize;
            let place = |number: usize| from + (to - from) * (number as f64 / count as f64);
            let heights = (0..=count)
                .map(|number| world.sampler().height_even_in_holes(place(number).into()))
                .collect::<Result<Vec<_>>>()?;
            points.extend(
                bends(&heights, tolerance)
                    .into_iter()
                    .map(|at| [place(at).x, heights[at], place(at).y]),
            );
            points.push(pair[1]);
        }
        Ok(points)
    }
}

/// The inner samples that a line through evenly spaced `heights` needs (Douglas and Peucker, 1973).
fn bends(heights: &[f64], tolerance: f64) -> Vec<usize> {
    let (mut bends, mut spans) = (Vec::new(), vec![[0, heights.len() - 1]]);
    while let Some([first, last]) = spans.pop() {
        let rate = (heights[last] - heights[first]) / (last - first) as f64;
        let error = |at: usize| (heights[first] + rate * (at - first) as f64 - heights[at]).abs();
        let worst = (first + 1..last).max_by(|&a, &b| error(a).total_cmp(&error(b)));
        if let Some(worst) = worst.filter(|&worst| error(worst) > tolerance) {
            bends.push(worst);
            spans.extend([[first, worst], [worst, last]]);
        }
    }
    bends.sort_unstable();
    bends
}
