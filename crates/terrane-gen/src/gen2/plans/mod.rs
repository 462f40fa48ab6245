//! What is worked out for whole tiles, and cached. The relief and the rivers of a tile read only the
//! network around it, and a level of that only the level above.

pub(super) mod cache;
mod course;
mod networks;
pub(super) mod relief;
pub(super) mod rivers;

use fearless_simd::Level;
use terrane_base::grid::Rect;
use terrane_base::jobs::{finish, is_sliced};

use self::cache::{Caps, Plan, PlanCache};
use self::relief::Relief;
use self::rivers::{RiverSettings, Rivers};
use super::network::survey::Survey;
use super::network::{Frame, Node, Pyramid, TILE};
use super::units::Units;
use crate::kernels::near_lines::Crossings;
use crate::pipeline::Pipeline;

/// Where the network comes from.
pub(super) enum Source {
    Country(Box<Pyramid>),
    /// With its ground.
    Survey(Survey, Pipeline),
}

/// A level and a tile of the network.
type Key = (u8, [i64; 2]);

pub(super) struct Plans {
    pub simd: Level,
    pub units: Units,
    pub source: Source,
    pub settings: RiverSettings,
    /// The coarse levels have their own, or a sweep over the finer ones would push them out.
    networks: [PlanCache<Key, Vec<Node>>; 2],
    reliefs: PlanCache<[i64; 2], Relief>,
    rivers: PlanCache<[i64; 2], Rivers>,
}

impl Plans {
    pub fn new(
        simd: Level,
        units: Units,
        source: Source,
        settings: RiverSettings,
        cap: usize,
    ) -> Self {
        let caps = Caps::sharing(cap);
        let (networks, reliefs) = (caps.networks.map(PlanCache::new), PlanCache::new(caps.reliefs));
        Self {
            simd,
            units,
            source,
            settings,
            networks,
            reliefs,
            rivers: PlanCache::new(caps.rivers),
        }
    }

    pub fn bytes(&self) -> usize {
        self.networks.iter().map(PlanCache::bytes).sum::<usize>()
            + self.reliefs.bytes()
            + self.rivers.bytes()
    }

    /// The cells of a tile of relief or of rivers.
    pub fn frame(&self, tile: [i64; 2]) -> Frame {
        Frame { level: self.units.finest, origin: tile.map(|c| c * TILE as i64), side: TILE }
    }

    /// The column or row of tiles that holds one of the finest network's.
    pub fn tile_of(cell: i64) -> i64 {
        cell.div_euclid(TILE as i64)
    }

    /// In steps.
    pub fn tile_side(&self) -> i64 {
        2 * TILE as i64 * self.units.cell
    }

    /// The tiles that hold a rectangle of steps, row by row.
    pub fn tiles_over(&self, rect: &Rect) -> impl Iterator<Item = [i64; 2]> + use<> {
        rect.divided(self.tile_side()).points()
    }

    pub fn relief(&self, tile: [i64; 2]) -> Plan<Relief> {
        self.reliefs.get(tile, || finish(self.make_relief(tile)))
    }

    pub fn rivers(&self, tile: [i64; 2]) -> Plan<Rivers> {
        self.rivers.get(tile, || finish(self.make_rivers(tile)))
    }

    async fn make_relief(&self, tile: [i64; 2]) -> (Relief, usize) {
        let relief = Relief::new(self, self.frame(tile)).await;
        let bytes = relief.bytes();
        (relief, bytes)
    }

    async fn make_rivers(&self, tile: [i64; 2]) -> (Rivers, usize) {
        let rivers = Rivers::new(self, self.frame(tile)).await;
        let bytes = rivers.bytes();
        (rivers, bytes)
    }

    /// In steps: how far from a sample the tiles lie whose rivers may reach it.
    pub fn river_margin(&self) -> i64 {
        let units = self.units;
        units.steps(units.river_reach()) + units.stray() + units.steps(0.5 * RiverSettings::WIDEST)
    }

    /// In work that can pause, makes the relief and the rivers that some samples need.
    pub async fn plan(&self, samples: Crossings<'_>) {
        if !is_sliced() {
            return;
        }
        // The spline over the relief reads two nodes further.
        for tile in Vec::from_iter(samples.tiles(self.tile_side(), 3 * self.units.cell)) {
            self.reliefs.get_in_steps(tile, || self.make_relief(tile)).await;
        }
        for tile in Vec::from_iter(samples.tiles(self.tile_side(), self.river_margin())) {
            self.rivers.get_in_steps(tile, || self.make_rivers(tile)).await;
        }
    }

    /// The same for all of a rectangle.
    pub async fn plan_over(&self, rect: &Rect) {
        if is_sliced() {
            let [xs, zs] = Crossings::lines_over(rect, self.tile_side());
            self.plan(Crossings([&xs, &zs])).await;
        }
    }
}
