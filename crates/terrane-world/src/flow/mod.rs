//! Moves water over the ground, in steps.
//!
//! A step is a function of the ground and the water's records alone. A tile that it leaves as it was
//! sleeps until something that it reads changes, which saves work and changes no bit.

mod bed;
mod pipes;
mod pour;
mod step;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use terrane_base::jobs::vectorised;
use terrane_base::{Cache, Error, Result};

use self::bed::{Bed, Surveyor};
use self::step::{After, Before, Stepper};
use crate::ground::Sampler;
use crate::sparse::kinds::water::{Place, SAMPLES, TICKS_A_SECOND, Water};
use crate::sparse::{Changes, Delta};

pub(crate) use self::pipes::Rates;
pub(crate) use self::pour::pour;

const MAX_SECONDS: f64 = 3600.0;
/// The tiles that one flow may change: 170 MB.
const MAX_TILES: usize = 8192;
/// The same, summed over its steps. Only tiles that change count, so every replica refuses alike.
const MAX_WORK: u64 = 1 << 22;
/// A flow is refused as soon as it would pass that by going on as it is for this many steps.
const FORESIGHT: u64 = 1200;
/// The tiles that are loaded at a time, and those that a thread takes at a time.
const BATCH: usize = 512;
const SHARE: usize = 32;

/// What is remembered from one flow to the next.
pub(crate) struct Simulation {
    /// Every tile that a step would change is here, or has had an edit in or beside it since `cursor`.
    awake: FxHashSet<Place>,
    /// Into the journal. `None` if any tile may be awake.
    cursor: Option<u64>,
    beds: Cache<Place, Arc<Bed>>,
}

/// A tile to step, and then what became of it.
struct Job {
    place: Place,
    bed: Arc<Bed>,
    own: Water,
    neighbours: [Water; 4],
    after: Option<After>,
}

/// The tiles that a flow has changed so far.
type Moved = FxHashMap<Place, Water>;

impl Simulation {
    /// `cap_bytes` is for the ground under moving water.
    pub fn new(cap_bytes: usize) -> Self {
        Self { awake: FxHashSet::default(), cursor: None, beds: Cache::new(cap_bytes) }
    }

    /// Lets `seconds` pass, and hands what changes to `commit`. No other edit may come meanwhile.
    pub fn flow<T>(
        &mut self,
        ground: &Sampler,
        seconds: f64,
        commit: impl FnOnce(&Delta) -> Result<T>,
    ) -> Result<T> {
        if seconds.is_nan() || seconds < 0.0 {
            return Err(Error::argument(format!(
                "the flow's seconds are {seconds}; use 0 to {MAX_SECONDS}"
            )));
        }
        if seconds > MAX_SECONDS {
            return Err(Error::limit(format!(
                "a flow of {seconds:?} seconds is past the limit of {MAX_SECONDS}; use several shorter ones"
            )));
        }
        self.wake_edited(ground);
        let ticks = (seconds * f64::from(TICKS_A_SECOND)).round() as u64;
        let outcome = self.run(ground, ticks.max((seconds > 0.0).into()));
        while self.beds.evict(0).is_some() {}
        let (delta, awake) = outcome?;
        let committed = commit(&delta)?;
        if awake.is_empty() {
            self.beds.clear();
        }
        ground.water().take_touched();
        (self.awake, self.cursor) = (awake, Some(ground.edits.revision()));
        Ok(committed)
    }

    /// Wakes the tiles in which the ground or the water has been edited, and those beside them.
    fn wake_edited(&mut self, ground: &Sampler) {
        let (mut edited, now) = (ground.water().take_touched(), ground.edits.revision());
        match self.cursor.replace(now).map(|cursor| ground.edits.changes(cursor, now)) {
            Some(Changes::Known(changes)) => {
                for changed in changes.iter().filter(|changed| changed.top_level.is_some()) {
                    for place in Place::covering(&changed.rect.grown(1)) {
                        self.beds.remove(&place);
                        self.awake.insert(place);
                    }
                }
            }
            Some(Changes::Unknown) | None => {
                self.beds.clear();
                edited.extend(ground.water().places());
                if ground.field.has_water() {
                    let records = ground.tiles().records();
                    let finest = records.keys().filter(|key| key.level == 0);
                    edited.extend(finest.map(|key| Place { z: key.z, x: key.x }));
                }
            }
        }
        self.awake.extend(edited.iter().flat_map(Place::neighbours).chain(edited.iter().copied()));
    }

    /// What would change, and the tiles that would then be awake.
    ///
    /// A step is taken as its time begins, and one that changes nothing stops the clock. So still water has
    /// no clock to keep, and it makes no difference how time is cut into flows.
    fn run(&mut self, ground: &Sampler, ticks: u64) -> Result<(Delta, FxHashSet<Place>)> {
        let (table, rates) = (ground.water(), Rates::new(ground.spacing()));
        let (clock, a_step) = (u64::from(table.clock()?), u64::from(rates.ticks_a_step()));
        let steps = ticks.saturating_sub(clock).div_ceil(a_step);
        let mut next_clock = clock + steps * a_step - ticks;
        let (mut moved, mut awake, mut work) = (Moved::default(), self.awake.clone(), 0);
        let mut changed_before = 0;
        for left in (0..steps).rev() {
            let changed = self.step(ground, &rates, &mut awake, &mut moved)? as u64;
            if changed == 0 {
                next_clock = 0;
                break;
            }
            work += changed;
            // Tiles that change only once, as when a flow first finds dug ground, foretell nothing.
            let steady = changed.min(std::mem::replace(&mut changed_before, changed));
            if work + steady * left.min(FORESIGHT) > MAX_WORK {
                return Err(Error::limit(format!(
                    "the flow would move water on more than the limit of {} samples, summed over its steps; use several shorter ones",
                    MAX_WORK * SAMPLES as u64
                )));
            }
        }
        let kept = moved.values().filter(|water| water.tile().is_some()).count();
        if kept == 0 && table.count() == moved.keys().filter(|&&place| table.has(place)).count() {
            // No region would carry the clock.
            next_clock = 0;
        }
        let mut delta = Delta::default();
        delta.set_water(moved, (next_clock != clock).then_some(next_clock as u32));
        Ok((delta, awake))
    }

    /// Steps the tiles that are `awake`, and leaves there those for the next step. Returns how many changed.
    fn step(
        &mut self,
        ground: &Sampler,
        rates: &Rates,
        awake: &mut FxHashSet<Place>,
        moved: &mut Moved,
    ) -> Result<usize> {
        let (mut places, mut changed) = (Vec::from_iter(awake.drain()), Vec::new());
        places.sort_unstable();
        for batch in places.chunks(BATCH) {
            let mut jobs = self.load(ground, batch, moved)?;
            let run = |jobs: &mut [Job]| {
                let mut stepper = Stepper::new();
                for Job { bed, own, neighbours, after, .. } in jobs {
                    let neighbours = neighbours.each_ref().map(Water::tile);
                    let before = Before { bed, own: own.tile(), neighbours };
                    *after = vectorised!(ground.field.simd, stepper.step(rates, before));
                }
            };
            match jobs.len() > SHARE {
                true => ground.runtime.for_each(jobs.chunks_mut(SHARE), run),
                false => run(&mut jobs),
            }
            for Job { place, bed, after, .. } in jobs {
                // Within one flow, the ground under moving water is kept whatever the cap.
                if self.beds.peek(&place).is_none() && (after.is_some() || !self.beds.is_over_cap())
                {
                    self.beds.put_past_cap(place, bed, size_of::<Bed>());
                }
                changed.extend(after.map(|after| (place, after)));
            }
            let is_new = |(place, _): &&(Place, After)| !moved.contains_key(place);
            if moved.len() + changed.iter().filter(is_new).count() > MAX_TILES {
                return Err(Error::limit(format!(
                    "the flow would move water on more than the limit of {} samples; flood less ground at once",
                    MAX_TILES * SAMPLES
                )));
            }
        }
        let count = changed.len();
        for (place, After { tile, wakes }) in changed {
            let woken = place.neighbours().into_iter().zip(wakes).filter(|own| own.1);
            awake.extend(woken.map(|own| own.0).chain([place]));
            moved.insert(place, Water::new(tile));
        }
        Ok(count)
    }

    /// It leaves out the tiles that no water can reach in a step.
    fn load(&mut self, ground: &Sampler, places: &[Place], moved: &Moved) -> Result<Vec<Job>> {
        let water = |place: Place| {
            moved.get(&place).cloned().map_or_else(|| ground.water().water(place, None), Ok)
        };
        let may_be_fed = |place: Place| {
            let offsets = || ground.tiles().offset_bounds(&place.rect().grown(1));
            ground.field.has_water() && offsets().is_some_and(|[lowest, _]| lowest < 0.0)
        };
        let (mut jobs, mut surveyor) = (Vec::with_capacity(places.len()), Surveyor::default());
        for &place in places {
            let [west, east, north, south] = place.neighbours().map(water);
            let (own, neighbours) = (water(place)?, [west?, east?, north?, south?]);
            let has_water = neighbours.iter().chain([&own]).any(|water| water.tile().is_some());
            if has_water || may_be_fed(place) {
                let bed = match self.beds.get(&place) {
                    Some(bed) => bed,
                    None => Arc::new(surveyor.bed(ground, place)?),
                };
                jobs.push(Job { place, bed, own, neighbours, after: None });
            }
        }
        Ok(jobs)
    }
}
