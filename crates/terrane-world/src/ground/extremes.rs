//! The lowest and highest ground of an area, by branch and bound.

use std::collections::BinaryHeap;

use terrane_base::Result;
use terrane_base::grid::{Rect, TILE_CELLS, TileKey, extremes};

use super::Sampler;

/// Tiles that are opened for each bound. After that, the best bound so far is given.
const MOST_TILES: usize = 600;

impl Sampler {
    /// Bounds on the heights in `rect`, which is within the world.
    pub(crate) fn height_extremes(&self, rect: &Rect) -> Result<[f64; 2]> {
        Ok([-self.farthest(rect, 0)?, self.farthest(rect, 1)?])
    }

    /// How far the ground goes down (`way` 0) or up.
    fn farthest(&self, rect: &Rect, way: usize) -> Result<f64> {
        // In millimetres, so that they can be ordered.
        let reach = |bounds: [f64; 2]| (bounds[way] * [-1e3, 1e3][way]).ceil() as i64;
        let top =
            (rect.cells()[0].max(rect.cells()[1]) as u64).div_ceil(TILE_CELLS as u64).ilog2() as u8;
        let bounded = |key: TileKey| (reach(self.height_bounds(key)), false, key);
        let mut open: BinaryHeap<_> = TileKey::covering(rect, top).map(bounded).collect();
        for _ in 0..MOST_TILES {
            let Some(&(bound, false, key)) = open.peek() else { break };
            open.pop();
            if key.level > 0 {
                let children =
                    key.children().into_iter().filter(|child| child.rect().overlap(rect).is_some());
                open.extend(
                    children
                        .map(bounded)
                        .map(|(own, is_exact, child)| (own.min(bound), is_exact, child)),
                );
            } else if let Some(part) = key.rect().overlap(rect) {
                let (surface, corner) = (self.surface(key)?, key.rect().min);
                let row = |z: i64| {
                    &surface.heights_from([part.min[0] - corner[0], z - corner[1]])
                        [..=part.cells()[0] as usize]
                };
                open.push((
                    reach(extremes((part.min[1]..=part.max[1]).map(row)).map(f64::from)),
                    true,
                    key,
                ));
            }
        }
        Ok(open.peek().map_or(0.0, |&(bound, ..)| bound as f64 / 1e3))
    }
}
