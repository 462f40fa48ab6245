//! What is worked out for whole tiles, and cached. The relief and the rivers of a tile read only the
//! network around it, and a level of that only the level above.

mod course;
pub(super) mod relief;
pub(super) mod rivers;

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use fearless_simd::Level;
use terrane_base::Cache;
use terrane_base::grid::Rect;
use terrane_base::jobs::lock;

use self::relief::Relief;
use self::rivers::{RiverSettings, Rivers};
use super::network::survey::Survey;
use super::network::{Frame, Node, Pyramid, TILE, Window};
use super::units::Units;
use crate::pipeline::Pipeline;

/// With less, the plans around a single point would not fit.
const LEAST_BYTES: usize = 16 << 20;

/// Where the network comes from.
pub(super) enum Source {
    Country(Box<Pyramid>),
    /// With its ground.
    Survey(Survey, Pipeline),
}

/// A plan that one thread makes, while any other that needs it waits.
pub(super) struct Plan<T>(Arc<OnceLock<T>>);

impl<T> std::ops::Deref for Plan<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.wait()
    }
}

struct Store<K, T>(Mutex<Cache<K, Arc<OnceLock<T>>>>);

impl<K: Copy + Eq + Hash, T> Store<K, T> {
    fn new(cap: usize) -> Self {
        Self(Mutex::new(Cache::new(cap)))
    }

    /// `make` gives the plan and its bytes.
    fn get(&self, key: K, make: impl FnOnce() -> (T, usize)) -> Plan<T> {
        let slot = {
            let mut cache = lock(&self.0);
            cache.get(&key).unwrap_or_else(|| {
                let slot = Arc::default();
                cache.put(key, Arc::clone(&slot), 0);
                slot
            })
        };
        slot.get_or_init(|| {
            let (plan, bytes) = make();
            lock(&self.0).put(key, Arc::clone(&slot), bytes);
            plan
        });
        Plan(slot)
    }

    fn has(&self, key: K) -> bool {
        lock(&self.0).get(&key).is_some()
    }

    fn bytes(&self) -> usize {
        lock(&self.0).bytes
    }
}

/// A level and a tile of the network.
type Key = (u8, [i64; 2]);

pub(super) struct Plans {
    pub simd: Level,
    pub units: Units,
    pub source: Source,
    pub settings: RiverSettings,
    networks: Store<Key, Vec<Node>>,
    reliefs: Store<[i64; 2], Relief>,
    rivers: Store<[i64; 2], Rivers>,
}

impl Plans {
    pub fn new(
        simd: Level,
        units: Units,
        source: Source,
        settings: RiverSettings,
        cap: usize,
    ) -> Self {
        let share = cap.max(LEAST_BYTES) / 16;
        let (networks, reliefs) = (Store::new(8 * share), Store::new(7 * share));
        Self { simd, units, source, settings, networks, reliefs, rivers: Store::new(share) }
    }

    pub fn bytes(&self) -> usize {
        self.networks.bytes() + self.reliefs.bytes() + self.rivers.bytes()
    }

    /// The cells of a tile of relief or of rivers. These straddle the network's own tiles, so that
    /// each needs only four of those.
    pub fn frame(&self, tile: [i64; 2]) -> Frame {
        let origin = tile.map(|c| (2 * c - 1) * TILE as i64 / 2);
        Frame { level: self.units.finest, origin, side: TILE }
    }

    /// The column or row of tiles that holds one of the finest network's.
    pub fn tile_of(cell: i64) -> i64 {
        (cell + TILE as i64 / 2).div_euclid(TILE as i64)
    }

    /// The tiles that hold a rectangle of steps, row by row.
    pub fn tiles_over(&self, rect: &Rect) -> impl Iterator<Item = [i64; 2]> + use<> {
        let [first, last] = [rect.min, rect.max].map(|end| end.map(|c| self.tile_at(c)));
        (first[1]..=last[1])
            .flat_map(move |row| (first[0]..=last[0]).map(move |column| [column, row]))
    }

    pub fn tile_at(&self, step: i64) -> i64 {
        Self::tile_of(step.div_euclid(2 * self.units.cell))
    }

    pub fn relief(&self, tile: [i64; 2]) -> Plan<Relief> {
        self.reliefs.get(tile, || {
            let relief = Relief::new(self, self.frame(tile));
            let bytes = relief.bytes();
            (relief, bytes)
        })
    }

    pub fn rivers(&self, tile: [i64; 2]) -> Plan<Rivers> {
        self.rivers.get(tile, || {
            let rivers = Rivers::new(self, self.frame(tile));
            let bytes = rivers.bytes();
            (rivers, bytes)
        })
    }

    /// The network's nodes, at any level.
    pub fn window(&self, frame: Frame) -> Window {
        let (mut nodes, side) = (vec![Node::default(); frame.len()], TILE as i64);
        let ends = frame.origin.map(|c| c + frame.side as i64);
        let lines =
            |axis: usize| frame.origin[axis].div_euclid(side)..=(ends[axis] - 1).div_euclid(side);
        let tiles =
            Vec::from_iter(lines(1).flat_map(|row| lines(0).map(move |column| [column, row])));
        let batch = self.batch(frame.level, &tiles);
        for tile in tiles {
            let own = Frame { level: frame.level, origin: tile.map(|c| c * side), side: TILE };
            let plan = self.networks.get((frame.level, tile), || {
                let nodes = match &batch {
                    Some(batch) if batch.frame.holds(own.origin) => batch.part(own),
                    _ => self.make(own).nodes,
                };
                (nodes, own.len() * size_of::<Node>())
            });
            own.copy(&plan, &frame, &mut nodes);
        }
        Window { frame, nodes }
    }

    /// The tiles that are not cached, in one window, if that saves work on their aprons. The finest
    /// level's aprons are narrow, and its tiles are better shared among threads.
    fn batch(&self, level: u8, tiles: &[[i64; 2]]) -> Option<Window> {
        let missing = tiles
            .iter()
            .filter(|&&tile| level < self.units.finest && !self.networks.has((level, tile)));
        let missing = Vec::from_iter(missing.map(|&tile| Rect { min: tile, max: tile }));
        let all = missing.iter().copied().reduce(|a, b| a.joined(&b))?;
        let across = all.cells()[0].max(all.cells()[1]) as usize + 1;
        let frame = Frame { level, origin: all.min.map(|c| c * TILE as i64), side: across * TILE };
        (across > 1 && 4 * missing.len() >= (across + 1) * (across + 1)).then(|| self.make(frame))
    }

    fn make(&self, frame: Frame) -> Window {
        let nodes = match &self.source {
            Source::Country(pyramid) => pyramid.tile(frame, |above| self.window(above)),
            Source::Survey(survey, _) => survey.tile(frame),
        };
        Window { frame, nodes }
    }
}
