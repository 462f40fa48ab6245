//! How the network is cut into tiles, and which of those are made together.

use terrane_base::grid::Rect;
use terrane_base::jobs::{Steps, finish, is_sliced, pause};

use super::cache::PlanCache;
use super::{Key, Plans, Source};
use crate::gen2::network::{Frame, Node, TILE, Window};

/// In cells: about twice the apron that a window of the network is made with.
const APRONS: usize = 48;
/// In tiles. A wider window would take too much memory at once.
const WIDEST_BATCH: usize = 9;
/// In cells: the same for work that can pause.
const WIDEST_IN_STEPS: usize = 80;
/// In cells: the side of a tile of a coarse level.
const COARSE_TILE: usize = 16;

impl Plans {
    /// The side of the network's tiles at a level, and how far before the origin the first starts.
    ///
    /// The finest straddle those of the relief, each of which then needs only four. Coarse ones are
    /// small, since a level needs little more than an apron of the one above.
    fn tiling(&self, level: u8) -> (usize, i64) {
        match self.units.finest - level {
            0 => (TILE, TILE as i64 / 2),
            1 => (TILE, 0),
            _ => (COARSE_TILE, 0),
        }
    }

    /// Of a square of the network's tiles.
    fn network_frame(&self, level: u8, first: [i64; 2], across: usize) -> Frame {
        let (side, shift) = self.tiling(level);
        Frame { level, origin: first.map(|c| c * side as i64 - shift), side: across * side }
    }

    /// The network's nodes, at any level.
    pub async fn window(&self, frame: Frame) -> Window {
        let (level, (side, shift)) = (frame.level, self.tiling(frame.level));
        let [min, max] = [0, frame.side as i64 - 1]
            .map(|end| frame.origin.map(|c| (c + end + shift).div_euclid(side as i64)));
        let (tiles, mut nodes) = (Rect { min, max }, vec![Node::default(); frame.len()]);
        match self.units.finest - level {
            // These are better shared among threads.
            0 => {}
            // With one more ring here, a view around the first point needs nothing new above.
            3 if !tiles.points().all(|tile| self.has(level, tile)) => {
                self.make_together(level, &tiles.grown(1)).await;
            }
            _ => self.make_together(level, &tiles).await,
        }
        for tile in Vec::from_iter(tiles.points()) {
            let own = self.network_frame(level, tile, 1);
            let make = || async { sized(self.make(own).await.nodes) };
            own.copy(
                &self.cache(level).get_in_steps((level, tile), make).await,
                &frame,
                &mut nodes,
            );
        }
        Window { frame, nodes }
    }

    fn cache(&self, level: u8) -> &PlanCache<Key, Vec<Node>> {
        &self.networks[usize::from(self.units.finest - level > 2)]
    }

    fn has(&self, level: u8, tile: [i64; 2]) -> bool {
        self.cache(level).has((level, tile))
    }

    /// Makes the network under `rect` now, if that is less work than making it bit by bit.
    pub fn prepare(&self, rect: &Rect) {
        let Rect { min, max } = rect.divided(self.tile_side());
        let tiles = Rect { min, max: max.map(|c| c + 1) };
        if tiles.cells().iter().all(|&across| across < WIDEST_BATCH as i64) {
            finish(self.make_together(self.units.finest, &tiles));
        }
    }

    /// The same for the coarse levels under a rectangle that is too wide for `prepare`.
    pub fn prepare_coarse(&self, rect: &Rect) {
        let Some(level) = self.units.finest.checked_sub(3) else { return };
        let side = self.tile_side() * 8 * COARSE_TILE as i64 / TILE as i64;
        let tiles = rect.divided(side);
        if tiles.cells().iter().all(|across| (4..2 * WIDEST_BATCH as i64).contains(across)) {
            finish(self.make_together(level, &tiles.grown(3)));
        }
    }

    /// Whether the last level but one finds no land near `rect`. That needs few plans, but may miss an
    /// islet.
    pub async fn is_open_sea(&self, rect: &Rect) -> bool {
        let (Source::Country(_), cell) = (&self.source, 4 * self.units.cell) else { return false };
        let rect = rect.grown((self.units.drift as i64 + 2) * cell / 2);
        let side = (rect.cells()[0].max(rect.cells()[1]) / cell) as usize + 2;
        let frame = Frame {
            level: self.units.finest - 1,
            origin: rect.min.map(|c| c.div_euclid(cell)),
            side,
        };
        self.window(frame).await.nodes.iter().all(Node::is_sink)
    }

    /// Whether the finest network is cached at a point that is given in steps.
    pub fn is_warm(&self, point: [i64; 2]) -> bool {
        let tile = point.map(|c| (c + self.tile_side() / 2).div_euclid(self.tile_side()));
        self.has(self.units.finest, tile)
    }

    /// Makes those of the network's tiles that are not cached several at a time, where that saves
    /// work on their aprons.
    async fn make_together(&self, level: u8, tiles: &Rect) {
        let missing = Vec::from_iter(tiles.points().filter(|&tile| !self.has(level, tile)));
        let places = missing.iter().map(|&tile| Rect::at(tile));
        let Some(all) = places.reduce(|a, b| a.joined(&b)) else { return };
        let [long, short] =
            [i64::max, i64::min].map(|pick| pick(all.cells()[0], all.cells()[1]) as usize + 1);
        let work = |across: usize| (across * self.tiling(level).0 + APRONS).pow(2);
        // A window is square, so a strip takes several.
        let across = if work(long) <= long.div_ceil(short) * work(short) { long } else { short };
        // No pass over a window may take much of a frame.
        let widest = if is_sliced() { WIDEST_IN_STEPS / self.tiling(level).0 } else { usize::MAX };
        let across = across.min(widest);
        let last = all.cells().map(|cells| cells / across as i64);
        for square in Vec::from_iter(Rect { min: [0; 2], max: last }.points()) {
            let min = [0, 1].map(|i| all.min[i] + square[i] * across as i64);
            let mut own = missing.clone();
            own.retain(|tile| (0..2).all(|i| (0..across as i64).contains(&(tile[i] - min[i]))));
            if work(across) < own.len() * work(1) {
                let window = self.make(self.network_frame(level, min, across)).await;
                for tile in own {
                    let part = self.network_frame(level, tile, 1);
                    self.cache(level).get((level, tile), || sized(window.part(part)));
                    pause().await;
                }
            }
        }
    }

    fn make(&self, frame: Frame) -> Steps<'_, Window> {
        Box::pin(async move {
            let nodes = match &self.source {
                Source::Country(pyramid) => {
                    let around = match pyramid.above(frame) {
                        Some(above) => Some(self.window(above).await),
                        None => None,
                    };
                    pyramid.tile(frame, around).await
                }
                Source::Survey(survey, _) => survey.tile(frame),
            };
            Window { frame, nodes }
        })
    }
}

fn sized(nodes: Vec<Node>) -> (Vec<Node>, usize) {
    let bytes = size_of_val(&*nodes);
    (nodes, bytes)
}
