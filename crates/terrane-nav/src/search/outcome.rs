//! A search's result, and what it depends on.

use glam::DVec2;
use terrane_base::grid::{Area, Track};

use super::compass::Onward;
use super::path::{PathLink, PathStatus};
use crate::cache::TileCache;
use crate::mesh::{Layout, TileRect};

/// What a search found.
#[derive(Clone)]
pub(crate) struct Outcome {
    pub status: PathStatus,
    pub corners: Vec<DVec2>,
    /// Of each corner; `None` on a tile that has only the ground.
    pub heights: Vec<Option<f64>>,
    pub links: Vec<PathLink>,
    pub cost: f64,
    pub approximate: bool,
    /// The rough route that a partial path is the start of.
    pub onward: Option<Onward>,
    /// The tiles that it depends on, if it did not reach the goal.
    pub watched: TileRect,
}

impl Outcome {
    pub fn empty(status: PathStatus) -> Self {
        let (corners, heights, links) = Default::default();
        Self {
            status,
            corners,
            heights,
            links,
            cost: 0.0,
            approximate: false,
            onward: None,
            watched: TileRect::EMPTY,
        }
    }

    pub fn push(&mut self, corner: DVec2, height: Option<f64>) {
        self.corners.push(corner);
        self.heights.push(height);
    }

    /// As seen from above.
    pub fn length(&self) -> f64 {
        self.corners.windows(2).fold(0.0, |length, pair| length + pair[0].distance(pair[1]))
    }

    /// Whether the changes since there were `seen` may alter it, for a walker that has yet to pass
    /// `corners`.
    pub fn is_invalidated(
        &self,
        tiles: &TileCache,
        walker: u8,
        seen: u64,
        corners: impl Iterator<Item = DVec2> + Clone,
    ) -> bool {
        let mut blocks = tiles.changed_since(seen, walker);
        blocks.any(|block| self.depends_on(&tiles.layout, &block, corners.clone()))
    }

    /// Whether a change to `block` may alter it, for a walker that has yet to pass `corners`.
    pub fn depends_on(
        &self,
        layout: &Layout,
        block: &TileRect,
        corners: impl Iterator<Item = DVec2> + Clone,
    ) -> bool {
        let Area { min, max } = layout.area(block);
        let crosses = |(from, to): (DVec2, DVec2)| {
            Track::new(from.into(), (to - from).into()).clip(min, max, [0.0, 1.0]).is_some()
        };
        block.meets(&self.watched) || corners.clone().zip(corners.skip(1)).any(crosses)
    }

    /// Holds every tile that it depends on.
    pub fn bounds(&self, layout: &Layout) -> TileRect {
        let mut bounds = self.watched;
        for &corner in &self.corners {
            // A corner on a border depends on the tiles on both sides.
            let near = layout.covering(&Area::around(corner.into(), layout.metres() / 1024.0));
            bounds.include(near.min);
            bounds.include(near.max);
        }
        bounds
    }
}
