//! Path queries and their results.

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use terrane_base::grid::check_position;
use terrane_base::{Error, Result};
use terrane_world::structure::Link;
use terrane_world::world::World;

use super::Outcome;
use super::compass::Onward;
use crate::cache::TileCache;
use crate::query::{Aim, tread};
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
    /// Of the start and the goal, to choose their storeys. By default those nearest to the ground.
    pub heights: [Option<f64>; 2],
    /// Of a route that is longer than [`NavSettings::exact_range`](crate::NavSettings::exact_range), finds
    /// only about this many metres, and the rest roughly. The answer is then [`PathStatus::Partial`].
    pub ahead: Option<f64>,
}

impl PathQuery {
    /// For the default walker.
    pub fn new(from: [f64; 2], to: [f64; 2]) -> Self {
        Self {
            from,
            to,
            walker: Walker::default(),
            snap: None,
            max_tiles: 20_000,
            heights: [None; 2],
            ahead: None,
        }
    }

    /// The same between two positions, as `[x, y, z]`, whose heights choose the storeys.
    pub fn between(from: [f64; 3], to: [f64; 3]) -> Self {
        Self {
            heights: [Some(from[1]), Some(to[1])],
            ..Self::new([from[0], from[2]], [to[0], to[2]])
        }
    }

    pub(crate) fn ends(&self) -> [Aim; 2] {
        [0, 1].map(|end| Aim { point: [self.from, self.to][end], height: self.heights[end] })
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
        check_position(&self.heights.map(Option::unwrap_or_default))?;
        within("`ahead`", self.ahead.unwrap_or(0.0), 0.0..=f64::INFINITY, "m")?;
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
    /// The path is the first part of a long route, as [`PathQuery::ahead`] asked. Ask again from near its end.
    Partial,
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
            Self::Partial => "partial",
        }
    }
}

/// A leg of a path that is not walked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathLink {
    /// The number of the corner that it leaves from. It arrives at the next.
    pub corner: usize,
    /// With its id and its kind.
    pub link: Link,
    /// Whether it is taken from its `to` to its `from`.
    pub reversed: bool,
}

/// The answer to a [`PathQuery`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Whether it reaches the goal, and if not, why.
    pub status: PathStatus,
    /// The start, each corner and the end, on the ground or a floor. See also [`Path::along_ground`].
    pub corners: Vec<[f64; 3]>,
    /// In metres, as seen from above.
    pub length: f64,
    /// Whether it was found in pieces because it is long, and so may not be the shortest.
    pub approximate: bool,
    /// Its length, with each metre priced by the walker's costs and each link by its own.
    pub cost: f64,
    /// Those that it takes, in order.
    pub links: Vec<PathLink>,
    /// After a [`PathStatus::Partial`] path, the rough way on to the goal. It may cross cliffs and water.
    pub onward: Vec<[f64; 3]>,
    /// The walker's height.
    tall: f64,
}

impl Path {
    pub(crate) fn new(outcome: &Outcome, tiles: &TileCache, walker: &Walker) -> Result<Self> {
        let Outcome { status, corners, heights, approximate, cost, links, onward, .. } = outcome;
        let placed =
            corners.iter().zip(heights).map(|(&corner, &height)| tiles.at_height(corner, height));
        Ok(Self {
            status: *status,
            corners: placed.collect::<Result<_>>()?,
            length: outcome.length(),
            approximate: *approximate,
            cost: *cost,
            links: links.clone(),
            onward: onward.iter().flat_map(Onward::rest).collect(),
            tall: walker.height,
        })
    }

    /// Its corners, with as many points between them as keep each piece within `tolerance` metres
    /// of the ground or its floor, for drawing. The ground is sampled every half spacing, at most 10 million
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
        for (leg, pair) in self.corners.windows(2).enumerate() {
            if self.links.iter().all(|link| link.corner != leg) {
                let steps = tread(world, pair[0].into(), DVec3::from(pair[1]).xz(), self.tall)?;
                points.extend(bends(&steps, tolerance).into_iter().map(|at| steps[at].to_array()));
            }
            points.push(pair[1]);
        }
        Ok(points)
    }
}

/// The inner points that a line needs, of some that are in line from above (Douglas and Peucker, 1973).
fn bends(points: &[DVec3], tolerance: f64) -> Vec<usize> {
    let (mut bends, mut spans) = (Vec::new(), vec![[0, points.len() - 1]]);
    let along = Vec::from_iter(points.iter().map(|point| point.xz().distance(points[0].xz())));
    while let Some([first, last]) = spans.pop() {
        let rate = (points[last].y - points[first].y) / (along[last] - along[first]);
        let error =
            |at: usize| (points[first].y + rate * (along[at] - along[first]) - points[at].y).abs();
        let worst = (first + 1..last).max_by(|&a, &b| error(a).total_cmp(&error(b)));
        if let Some(worst) = worst.filter(|&worst| error(worst) > tolerance) {
            bends.push(worst);
            spans.extend([[first, worst], [worst, last]]);
        }
    }
    bends.sort_unstable();
    bends
}
