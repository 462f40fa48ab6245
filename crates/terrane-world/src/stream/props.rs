//! Keeps the batches of props around the observers, nearest first, under a cap in bytes.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::jobs::{Priority, Queue};
use terrane_gen::props::PLOT_SIDE;

use super::batch::{BatchId, BatchKey, PropBatch};
use super::levels::HYSTERESIS;
use super::observer::Observers;
use super::round_robin::{RoundRobin, Turn};
use super::{Change, StreamSettings};
use crate::sparse::{Changed, Changes, Subject};
use crate::world::World;

/// The most batches to have with the workers. It bounds the memory of results not yet taken.
const IN_FLIGHT: usize = 48;
/// A batch is kept to this much work, in samples of the field, so that it fits in a frame.
const MOST_WORK: f64 = 32_768.0;
/// In metres, whatever the detail.
const MAX_REACH: f64 = 20_000.0;

/// A batch that is within its draw distance.
struct Slot {
    /// From the nearest observer, in metres.
    distance: f64,
    /// The last plan that wanted it.
    plan: u64,
    /// `None` until it has been built once.
    bytes: Option<usize>,
    turn: Turn,
    /// Results begun before this epoch are out of date.
    valid_from: u64,
    /// Whether what is shown is up to date. An empty batch is current without being shown.
    current: bool,
    shown: Option<(BatchId, PropBatch)>,
}

pub(super) struct PropStream {
    world: World,
    /// The ground that can be shown.
    limits: Area,
    /// For each kind: its draw distance, and the plots along the side of its batches.
    kinds: Vec<(f64, u16)>,
    cap: usize,
    pub queue: Queue<BatchKey, (u64, Result<PropBatch>)>,
    /// Rises whenever props change.
    epoch: Arc<AtomicU64>,
    cursor: u64,
    slots: FxHashMap<BatchKey, Slot>,
    /// Slots that are not current and fit under the cap, nearest first.
    backlog: VecDeque<BatchKey>,
    /// How many of the backlog the workers have.
    ordered: usize,
    turns: RoundRobin,
    plan: u64,
    /// The next pair of observer and kind, while a plan is under way.
    planning: Option<usize>,
    planned_for: Option<u64>,
    next_id: u64,
    pub bytes: usize,
}

impl PropStream {
    pub fn new(world: &World, limits: Area, view_range: f64, settings: &StreamSettings) -> Self {
        let kinds = world.prop_kinds().iter().enumerate().map(|(number, kind)| {
            let reach = (kind.draw_distance * settings.prop_detail).min(view_range).min(MAX_REACH);
            // Larger batches mean fewer draw calls, and less to plan.
            let is_too_small = |&plots: &u16| {
                let (across, doubled) =
                    (reach / PLOT_SIDE / f64::from(plots), f64::from(2 * plots));
                across > 32.0
                    || across > 6.0
                        && world.prop_index().prop_cost(number) * doubled * doubled <= MOST_WORK
            };
            (reach, (0..).map(|power| 1 << power).find(|plots| !is_too_small(plots)).unwrap_or(1))
        });
        let epoch = Arc::new(AtomicU64::new(0));
        let (builder, clock) = (world.clone(), Arc::clone(&epoch));
        let build = move |key| {
            let (world, epoch) = (builder.clone(), clock.load(SeqCst));
            async move { (epoch, PropBatch::build(&world, key, &limits).await) }
        };
        Self {
            world: world.clone(),
            limits,
            kinds: kinds.collect(),
            cap: settings.prop_bytes,
            queue: Queue::new(world.runtime(), build),
            epoch,
            cursor: world.edits().revision(),
            slots: FxHashMap::default(),
            backlog: VecDeque::new(),
            ordered: 0,
            turns: RoundRobin::default(),
            plan: 0,
            planning: None,
            planned_for: Some(0),
            next_id: 0,
            bytes: 0,
        }
    }

    /// Has the batches that touch `area` built again. Each stays shown until its successor is ready.
    pub fn invalidate(&mut self, area: &Area) {
        let epoch = self.epoch.fetch_add(1, SeqCst) + 1;
        for (_, slot) in self.slots.iter_mut().filter(|(key, _)| key.area().overlap(area).is_some())
        {
            (slot.valid_from, slot.current) = (epoch, false);
        }
        self.planned_for = None;
    }

    /// Invalidates wherever the world's props have changed.
    pub fn follow_world(&mut self) {
        // Past this many changes, looking for each costs more than building everything again.
        const MOST_CHANGES: usize = 256;
        match self.world.edits().poll(&mut self.cursor) {
            Some(Changes::Known(changes)) if changes.len() <= MOST_CHANGES => {
                let world = self.world.clone();
                let spares_props = |own: &Changed| {
                    matches!(own.subject, Subject::Water(_)) || world.sampler().is_buried(own)
                };
                for changed in changes.iter().filter(|own| !spares_props(own)) {
                    self.invalidate(
                        &changed
                            .rect
                            .grown(changed.top_level.map_or(0, |_| 1))
                            .area(self.world.spacing()),
                    );
                }
            }
            Some(_) => self.invalidate(&self.limits.clone()),
            None => {}
        }
    }

    pub fn is_settled(&self, observers: &Observers) -> bool {
        self.planned_for == Some(observers.revision)
            && self.planning.is_none()
            && self.backlog.is_empty()
    }

    /// Batches that are wanted and not yet handed over.
    pub fn queued(&self) -> usize {
        self.backlog.len()
    }

    /// Hands over one batch and plans a little, and says whether there was anything to do.
    pub fn step(&mut self, observers: &Observers, changes: &mut VecDeque<Change>) -> Result<bool> {
        let built = self.queue.collect();
        let has_delivered =
            built.map(|(key, (epoch, batch))| self.deliver(key, epoch, batch, changes)).is_some();
        if has_delivered {
            // Only props may have met a fault in one of the game's stages.
            self.world.field().check()?;
        }
        if self.planning.is_none() && self.planned_for != Some(observers.revision) {
            (self.planning, self.planned_for) = (Some(0), Some(observers.revision));
            self.plan += 1;
        }
        let Some(at) = self.planning else { return Ok(has_delivered) };
        if let Some(observer) = observers.get(at / self.kinds.len()) {
            self.want_around(observer.on_map(), at % self.kinds.len());
            self.planning = Some(at + 1);
        } else {
            self.planning = None;
            self.settle(changes);
        }
        Ok(true)
    }

    fn want_around(&mut self, point: [f64; 2], kind: usize) {
        let (reach, plots) = self.kinds[kind];
        let near = Area::around(point, reach * HYSTERESIS).overlap(&self.limits);
        let Some(near) =
            near.filter(|_| reach > 0.0 && self.world.prop_index().may_have_props(kind))
        else {
            return;
        };
        let [[west, north], [east, south]] = [near.min, near.max]
            .map(|corner| corner.map(|c| (c / PLOT_SIDE / f64::from(plots)).floor() as i32));
        let (plan, valid_from) = (self.plan, self.epoch.load(SeqCst));
        for (x, z) in (north..=south).flat_map(|z| (west..=east).map(move |x| (x, z))) {
            let key = BatchKey { kind: kind as u16, plots, x, z };
            let distance = key.area().distance_squared(point).sqrt();
            match self.slots.get_mut(&key) {
                Some(slot) if slot.plan == plan => slot.distance = slot.distance.min(distance),
                Some(slot) if distance <= reach * HYSTERESIS => {
                    (slot.plan, slot.distance) = (plan, distance)
                }
                None if distance <= reach => {
                    let slot = Slot {
                        distance,
                        plan,
                        bytes: None,
                        turn: Turn::default(),
                        valid_from,
                        current: false,
                        shown: None,
                    };
                    self.slots.insert(key, slot);
                }
                _ => {}
            }
        }
    }

    /// Ends a plan: drops what is too far or does not fit, and orders what is missing.
    fn settle(&mut self, changes: &mut VecDeque<Change>) {
        // If all fit, those that stay as they are need no place in the order.
        let all_fit = self.slots.values().filter_map(|slot| slot.bytes).sum::<usize>() <= self.cap;
        let unsettled = self
            .slots
            .iter()
            .filter(|(_, slot)| !(all_fit && slot.current && slot.plan == self.plan));
        let mut order =
            Vec::from_iter(unsettled.map(|(&key, slot)| (Priority::render(slot.distance), key)));
        order.sort_unstable();
        self.backlog.clear();
        let mut total = 0;
        for (_, key) in order {
            let Some(slot) = self.slots.get_mut(&key) else { continue };
            let wanted = slot.plan == self.plan;
            total += if wanted { slot.bytes.unwrap_or(0) } else { 0 };
            if !wanted || total > self.cap {
                self.bytes -= slot.hide(changes);
                slot.current = false;
            } else if !slot.current {
                self.backlog.push_back(key);
            }
            if !wanted {
                self.slots.remove(&key);
            }
        }
        self.order();
    }

    fn order(&mut self) {
        // Props wait for the ground that they stand on, unless they replace ones that are shown.
        let delay =
            |slot: &Slot| if slot.shown.is_some() { 0.0 } else { 2.0 * slot.distance + PLOT_SIDE };
        let turns = &self.turns;
        let waiting = |has_had_turn: bool| {
            let slots = self.backlog.iter().map(|key| (*key, &self.slots[key]));
            slots.filter(move |(_, slot)| turns.has_had(slot.turn) == has_had_turn)
        };
        let due =
            Vec::from_iter(waiting(false).take(IN_FLIGHT).map(|(key, slot)| (delay(slot), key)));
        // Those that have had their turn come right after the first that is not shown yet.
        let behind = 1.0 + due.iter().map(|job| job.0).find(|&delay| delay > 0.0).unwrap_or(0.0);
        let later = waiting(true).take(IN_FLIGHT / 2).map(|(key, _)| (behind, key));
        let jobs = due.into_iter().chain(later).map(|(delay, key)| (Priority::render(delay), key));
        let mut jobs = Vec::from_iter(jobs);
        self.ordered = jobs.len();
        self.queue.replace(&mut jobs);
    }

    fn deliver(
        &mut self,
        key: BatchKey,
        epoch: u64,
        batch: Result<PropBatch>,
        changes: &mut VecDeque<Change>,
    ) {
        let place = self.backlog.iter().position(|&waiting| waiting == key);
        let (Some(place), Some(slot)) = (place, self.slots.get_mut(&key)) else { return };
        // Ground that cannot be read shows no props; the error reaches whoever queries it.
        let batch = batch.ok().filter(|batch| !batch.ids().is_empty());
        let bytes = batch.as_ref().map_or(0, PropBatch::bytes);
        self.turns.take(&mut slot.turn, slot.bytes.replace(bytes).is_none());
        self.bytes -= slot.hide(changes);
        let fits = self.bytes + bytes <= self.cap;
        slot.current = fits && epoch >= slot.valid_from;
        if !fits {
            // Now that its size is known, the next plan makes room for it or leaves it out.
            self.planned_for = None;
        } else if let Some(props) = batch {
            // Even if it is already out of date: under edits every frame, none would ever be current.
            let batch = BatchId(self.next_id);
            (self.next_id, self.bytes) = (self.next_id + 1, self.bytes + bytes);
            slot.shown = Some((batch, props.clone()));
            changes.push_back(Change::AddProps { batch, props });
        }
        if fits && !slot.current {
            return self.order();
        }
        self.backlog.remove(place);
        self.ordered = self.ordered.saturating_sub(1);
        if self.ordered < self.backlog.len().min(IN_FLIGHT / 2) {
            self.order();
        }
    }

    /// By kind, then north to south and west to east.
    pub fn shown(&self) -> Vec<PropBatch> {
        let shown =
            self.slots.iter().filter_map(|(key, slot)| Some((key, &slot.shown.as_ref()?.1)));
        let mut shown: Vec<_> = shown.collect();
        shown.sort_unstable_by_key(|&(key, _)| key);
        shown.into_iter().map(|(_, batch)| batch.clone()).collect()
    }
}

impl Slot {
    /// Takes its batch off the screen, and returns the bytes freed.
    fn hide(&mut self, changes: &mut VecDeque<Change>) -> usize {
        self.shown.take().map_or(0, |(batch, props)| {
            changes.push_back(Change::RemoveProps { batch });
            props.bytes()
        })
    }
}
