//! Water that was poured, or that has flowed from a river, a lake or the sea. `crate::flow` moves it.

mod changes;
mod flowed;
mod revert;
mod tile;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use terrane_base::Result;
use terrane_base::grid::{Area, Rect};

use crate::sparse::{Changed, Delta, Kind, Planned, Records, Replace, Snapshots, Table};

pub(in crate::sparse) use self::flowed::Flowed;
pub(in crate::sparse) use self::revert::revert;
pub use self::tile::{
    MAX_DEPTH, MAX_REMOTENESS, MAX_SPEED, Place, SAMPLES, SIDE, UNITS, WaterTile, unburied,
};

/// Of the clock. The usual frame rates divide it.
pub const TICKS_A_SECOND: u32 = 7_200_000;
/// A square of `2^TOP_LEVEL` tiles is wider than any world.
const TOP_LEVEL: u8 = 40;

pub struct FlowingWater;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    Clock,
    Tile(Place),
}

#[derive(PartialEq)]
pub enum Record {
    /// The ticks until the next step. There is none while all water is still.
    Clock(u32),
    Tile(Box<WaterTile>),
}

/// A tile's record, if it has one.
#[derive(Clone, Default)]
pub struct Water(Option<Arc<Record>>);

impl Water {
    pub fn new(tile: Option<Box<WaterTile>>) -> Self {
        Self(tile.map(|tile| Arc::new(Record::Tile(tile))))
    }

    #[inline]
    pub fn tile(&self) -> Option<&WaterTile> {
        tile_of(&self.0)
    }
}

#[inline]
fn tile_of(record: &Option<Arc<Record>>) -> Option<&WaterTile> {
    match record.as_deref()? {
        Record::Tile(tile) => Some(tile),
        Record::Clock(_) => None,
    }
}

#[derive(Default)]
pub struct Index {
    /// Each square of `2^level` tiles that has ever had a record.
    squares: FxHashSet<(u8, Place)>,
    /// The tiles that have been set since `take_touched`. The journal has only changes that show.
    touched: FxHashSet<Place>,
}

impl Kind for FlowingWater {
    const SHELF: &str = "water";
    const FORMAT: i64 = 2;
    const PAGES: bool = true;
    const MAX_BYTES: usize = WaterTile::ENCODED_BYTES;

    type Key = Key;
    type Value = Record;
    type Diff = Replace<Self>;
    type Bounds = ();
    type Index = Index;

    fn area(key: Key, spacing: f64) -> Area {
        let Key::Tile(place) = key else { return Rect { min: [0; 2], max: [1; 2] }.area(spacing) };
        let Rect { min, max } = place.rect();
        Rect { min, max: max.map(|c| c + 1) }.area(spacing)
    }

    fn encode(record: &Record) -> Vec<u8> {
        match record {
            Record::Clock(ticks) => ticks.to_le_bytes().to_vec(),
            Record::Tile(tile) => tile.encode(),
        }
    }

    fn decode(key: Key, bytes: &[u8]) -> Option<Record> {
        if key != Key::Clock {
            return WaterTile::decode(bytes).map(Record::Tile);
        }
        let ticks = u32::from_le_bytes(bytes.try_into().ok()?);
        (1..TICKS_A_SECOND).contains(&ticks).then_some(Record::Clock(ticks))
    }

    fn decode_key(bytes: &[u8]) -> Option<Key> {
        postcard::from_bytes(bytes).ok().filter(|key| match key {
            Key::Clock => true,
            Key::Tile(Place { z, x }) => [z, x].iter().all(|part| part.unsigned_abs() < 1 << 45),
        })
    }

    fn bytes(record: &Record) -> usize {
        size_of::<Record>()
            + usize::from(matches!(record, Record::Tile(_))) * size_of::<WaterTile>()
    }

    fn note(index: &mut Index, key: Key, (): ()) {
        let Key::Tile(Place { z, x }) = key else { return };
        for level in 0..=TOP_LEVEL {
            if !index.squares.insert((level, Place { z: z >> level, x: x >> level })) {
                return;
            }
        }
    }

    fn is_in(key: Key, area: &Area, spacing: f64) -> bool {
        let Key::Tile(Place { z, x }) = key else { return true };
        let Rect { min, max } = Rect::covering(area, spacing);
        let [first, last] = [min, max].map(Place::containing);
        (first.x..=last.x).contains(&x) && (first.z..=last.z).contains(&z)
    }

    /// The clock, which there is only while water moves, goes with every region.
    fn keys_in(records: &Records<Self>, area: &Area, spacing: f64) -> Vec<Key> {
        if !records.index.may_have(&Rect::covering(area, spacing)) {
            return Vec::from_iter(records.contains(Key::Clock).then_some(Key::Clock));
        }
        records.keys().filter(|&key| Self::is_in(key, area, spacing)).collect()
    }

    fn plan(
        table: &Table<Self>,
        diffs: &[(Key, Replace<Self>)],
        changes: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        let plan = table.pair_with_records(diffs)?;
        changes.extend(changes::of(&plan));
        table.records().index.touched.extend(diffs.iter().filter_map(|(key, _)| key.place()));
        Ok(plan)
    }
}

impl Key {
    fn place(self) -> Option<Place> {
        match self {
            Self::Clock => None,
            Self::Tile(place) => Some(place),
        }
    }
}

impl Index {
    fn may_have(&self, rect: &Rect) -> bool {
        let longest = rect.cells()[0].max(rect.cells()[1]);
        let level = (0..TOP_LEVEL).find(|level| (4 * SIDE as i64) << level >= longest);
        let level = level.unwrap_or(TOP_LEVEL);
        !self.squares.is_empty()
            && Place::covering(&rect.coarser(level)).any(|own| self.squares.contains(&(level, own)))
    }
}

impl Table<FlowingWater> {
    /// False only if no tile in `rect` has a record, now or in any snapshot.
    pub(crate) fn may_have(&self, rect: &Rect) -> bool {
        self.records().index.may_have(rect)
    }

    /// How many tiles have a record.
    pub(crate) fn count(&self) -> usize {
        let records = self.records();
        records.keys().len() - usize::from(records.contains(Key::Clock))
    }

    /// Those tiles, in any order.
    pub(crate) fn places(&self) -> Vec<Place> {
        self.records().keys().filter_map(Key::place).collect()
    }

    pub(crate) fn has(&self, place: Place) -> bool {
        self.records().contains(Key::Tile(place))
    }

    pub(crate) fn water(&self, place: Place, snapshot: Option<&Snapshots>) -> Result<Water> {
        self.get(Key::Tile(place), snapshot.map(|own| &*own.water)).map(Water)
    }

    /// The ticks until the next step.
    pub(crate) fn clock(&self) -> Result<u32> {
        Ok(match self.get(Key::Clock, None)?.as_deref() {
            Some(&Record::Clock(ticks)) => ticks,
            _ => 0,
        })
    }

    /// The tiles that have been set since the last call, in any order.
    pub(crate) fn take_touched(&self) -> FxHashSet<Place> {
        std::mem::take(&mut self.records().index.touched)
    }
}

impl Delta {
    /// Replaces its diffs of water with some tiles, and perhaps the clock.
    pub(crate) fn set_water(
        &mut self,
        tiles: impl IntoIterator<Item = (Place, Water)>,
        clock: Option<u32>,
    ) {
        let record = |ticks| (ticks > 0).then(|| Arc::new(Record::Clock(ticks)));
        let clock = clock.map(|ticks| (Key::Clock, Replace(record(ticks))));
        let tiles = tiles.into_iter().map(|(place, water)| (Key::Tile(place), Replace(water.0)));
        let mut diffs = Vec::from_iter(clock.into_iter().chain(tiles));
        diffs.sort_unstable_by_key(|own| own.0);
        self.set::<FlowingWater>(diffs);
    }
}
