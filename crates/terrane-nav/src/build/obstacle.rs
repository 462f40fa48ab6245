//! What the game puts in walkers' way.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;
use terrane_base::grid::{Area, check_position};
use terrane_base::{Error, ErrorKind, Result};

use crate::mesh::{Layout, SIDE, around, segments_touch};
use crate::settings::within;

const MAX_OBSTACLES: usize = 1 << 20;
const MAX_CORNERS: usize = 256;
/// Of one obstacle, in tiles.
const MAX_WIDTH: f64 = 32.0;

/// A shape on the map that no walker enters, such as a building or a closed gate.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// One for a circle.
    pub(crate) corners: Vec<DVec2>,
    pub(crate) radius: f64,
}

impl Obstacle {
    /// Lengths are in metres.
    pub fn circle(centre: [f64; 2], radius: f64) -> Self {
        Self { corners: vec![centre.into()], radius }
    }

    /// `size` is along x and z, before it is turned by `degrees`, clockwise as seen from above.
    pub fn rectangle(centre: [f64; 2], size: [f64; 2], degrees: f64) -> Self {
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        let corner = |signs: [f64; 2]| {
            DVec2::from(centre)
                + DVec2::new(cosine, sine).rotate(DVec2::from(size) * DVec2::from(signs))
        };
        Self::polygon(
            [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|signs| corner(signs).into()),
        )
    }

    /// Up to 256 corners, in either direction. It may be concave, but must not cross itself.
    pub fn polygon(corners: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let mut corners: Vec<_> = corners.into_iter().map(DVec2::from).collect();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        if twice_area(&corners) < 0.0 {
            corners.reverse();
        }
        Self { corners, radius: 0.0 }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.corners.iter().flat_map(DVec2::to_array).chain([self.radius])
    }

    fn bounds(&self) -> Area {
        let min = self.corners.iter().fold(DVec2::INFINITY, |min, &corner| min.min(corner));
        let max = self.corners.iter().fold(DVec2::NEG_INFINITY, |max, &corner| max.max(corner));
        // The corners of a circle's outline stand outside it.
        Area { min: min.into(), max: max.into() }.grown(1.1 * self.radius)
    }

    fn check(&self, layout: &Layout) -> Result<()> {
        self.corners.iter().try_for_each(|corner| check_position(&corner.to_array()))?;
        within("the obstacle's radius", self.radius, 0.0..=f64::INFINITY, "m")?;
        let (count, widest) = (self.corners.len(), MAX_WIDTH * layout.metres());
        if count > MAX_CORNERS {
            return Err(Error::limit(format!(
                "the obstacle's {count} corners are past the limit of {MAX_CORNERS}; split it"
            )));
        }
        if self.bounds().size().iter().any(|&side| side > widest) {
            return Err(Error::limit(format!(
                "the obstacle is past the limit of {widest} m across; split it"
            )));
        }
        if self.crosses_itself(layout) {
            return Err(Error::argument(
                "the obstacle's outline crosses itself; list its corners in order",
            ));
        }
        if self.radius == 0.0 && twice_area(&self.corners) == 0.0 {
            return Err(Error::argument("the obstacle has no area; give a wall some thickness"));
        }
        Ok(())
    }

    fn crosses_itself(&self, layout: &Layout) -> bool {
        let to_units = |&corner: &DVec2| {
            ((corner - self.corners[0]) / layout.metres() * f64::from(SIDE)).as_ivec2()
        };
        let mut points: Vec<_> = self.corners.iter().map(to_units).collect();
        points.dedup();
        let edges: Vec<_> = around(&points).map(<[_; 2]>::from).collect();
        (2..edges.len()).any(|late| {
            let first = usize::from(late + 1 == edges.len());
            edges[first..late - 1].iter().any(|&early| segments_touch(early, edges[late]))
        })
    }
}

fn twice_area(corners: &[DVec2]) -> f64 {
    around(corners).map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum()
}

/// Names an obstacle of one navmesh. It is never used twice, so a stale one is detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObstacleId(#[doc(hidden)] pub u64);

#[derive(Default)]
pub(crate) struct Obstacles {
    all: FxHashMap<ObstacleId, Arc<Obstacle>>,
    by_tile: FxHashMap<I64Vec2, Vec<ObstacleId>>,
    added: u64,
}

impl Obstacles {
    /// Also gives the area that changes.
    pub fn add(&mut self, obstacle: Obstacle, layout: &Layout) -> Result<(ObstacleId, Area)> {
        obstacle.check(layout)?;
        if self.all.len() == MAX_OBSTACLES {
            return Err(Error::limit(format!("a navmesh takes at most {MAX_OBSTACLES} obstacles")));
        }
        self.added += 1;
        let (id, bounds) = (ObstacleId(self.added), obstacle.bounds());
        layout
            .covering(&bounds)
            .tiles()
            .for_each(|tile| self.by_tile.entry(tile).or_default().push(id));
        self.all.insert(id, Arc::new(obstacle));
        Ok((id, bounds))
    }

    pub fn remove(&mut self, id: ObstacleId, layout: &Layout) -> Result<Area> {
        let gone = || {
            Error::new(
                ErrorKind::StaleId,
                "the obstacle was removed, or belongs to another navmesh",
            )
        };
        let bounds = self.all.remove(&id).ok_or_else(gone)?.bounds();
        for tile in layout.covering(&bounds).tiles() {
            let ids = self.by_tile.entry(tile).or_default();
            ids.retain(|&other| other != id);
            if ids.is_empty() {
                self.by_tile.remove(&tile);
            }
        }
        Ok(bounds)
    }

    /// Those that reach into `area`. Their order decides ties in a tile, so it follows from their shapes alone.
    pub fn within(&self, area: &Area, layout: &Layout) -> Vec<Arc<Obstacle>> {
        let ids =
            layout.covering(area).tiles().filter_map(|tile| self.by_tile.get(&tile)).flatten();
        let all = BTreeSet::from_iter(ids).into_iter().map(|id| &self.all[id]);
        let mut near =
            Vec::from_iter(all.filter(|own| own.bounds().overlap(area).is_some()).cloned());
        near.sort_by(|a, b| a.numbers().partial_cmp(b.numbers()).unwrap_or(Ordering::Equal));
        near
    }
}
