//! Keeps colliders around bodies. They are their own set of tiles, and never wait on the picture.

use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::{Area, Rect, TILE_CELLS, TileKey};
use terrane_base::jobs::{Budget, Priority, Queue, finish};

use super::levels::HYSTERESIS;
use super::observer::{Observer, Observers};
use super::round_robin::{RoundRobin, Turn};
use super::tree::Outbox;
use super::{Change, ColliderId, StreamSettings};
use crate::ground::APRON;
use crate::mesh::Collider;
use crate::sparse::{Changes, Subject};
use crate::volume::REACH;
use crate::world::World;

/// Bodies per step of a plan.
const STEP_BODIES: usize = 16;
/// Ground that a body can reach within this many seconds is built by the update itself, rather
/// than left to a worker that may be late.
const URGENT_SECONDS: f64 = 0.1;
/// In spacings, around a body, for the same.
const URGENT_REACH: f64 = 4.0;
/// In spacings, however fast a body is.
const MAX_LOOK_AHEAD: f64 = 4096.0;

struct Slot {
    /// From the nearest body, in metres.
    distance: f64,
    /// The last plan that wanted it.
    plan: u64,
    /// The revision of the last edit that touched it.
    edited_at: u64,
    /// With the revision that it was built at.
    shown: Option<(ColliderId, Collider, u64)>,
    turn: Turn,
}

impl Slot {
    fn is_current(&self) -> bool {
        self.shown.as_ref().is_some_and(|(.., built_at)| *built_at >= self.edited_at)
    }
}

pub(super) struct Colliders {
    world: World,
    /// In metres and in seconds.
    reach: f64,
    look_ahead: f64,
    has_volumes: bool,
    pub queue: Queue<TileKey, (u64, Result<Collider>)>,
    slots: FxHashMap<TileKey, Slot>,
    /// Tiles that a body is on or about to reach, by the last plan.
    underfoot: Vec<TileKey>,
    /// Those of them that may be missing or out of date.
    urgent: Vec<TileKey>,
    turns: RoundRobin,
    cursor: u64,
    plan: u64,
    /// The next body, while a plan is under way.
    planning: Option<usize>,
    planned_for: Option<u64>,
    /// Slots that are not current.
    pub queued: usize,
    next_id: u64,
}

async fn build(world: World, key: TileKey, has_volumes: bool) -> (u64, Result<Collider>) {
    (world.edits().revision(), Collider::build(&world, key, has_volumes).await)
}

impl Colliders {
    pub fn new(world: &World, reach: f64, settings: &StreamSettings) -> Self {
        let (builder, &StreamSettings { look_ahead, volumes: has_volumes, .. }) =
            (world.clone(), settings);
        let has_volumes = has_volumes && !settings.uncut_colliders;
        Self {
            world: world.clone(),
            reach,
            look_ahead,
            has_volumes,
            queue: Queue::new(world.runtime(), move |key| build(builder.clone(), key, has_volumes)),
            slots: FxHashMap::default(),
            underfoot: Vec::new(),
            urgent: Vec::new(),
            turns: RoundRobin::default(),
            cursor: world.edits().revision(),
            plan: 0,
            planning: None,
            planned_for: Some(0),
            queued: 0,
            next_id: 0,
        }
    }

    pub fn is_settled(&self, bodies: &Observers) -> bool {
        self.planned_for == Some(bodies.revision) && self.planning.is_none() && self.queued == 0
    }

    /// Orders again the tiles that edits have touched. Each stays until its successor is ready.
    pub fn follow_world(&mut self) {
        let Some(edited) = self.world.edits().poll(&mut self.cursor) else { return };
        match edited {
            Changes::Unknown => {
                self.slots.values_mut().for_each(|slot| slot.edited_at = self.cursor)
            }
            Changes::Known(changes) => {
                // A building moves with the ground at its foot, and goes with its prop.
                let reach = self.world.structure_index().building_reach(self.world.prop_index());
                let reach = (reach.unwrap_or(0.0) / self.world.spacing()).ceil() as i64;
                let cuts = if self.has_volumes && self.world.volume_index().may_exist() {
                    REACH
                } else {
                    0
                };
                let grown = changes.iter().filter_map(|changed| match changed.subject {
                    Subject::Ground => Some(changed.rect.grown(APRON as i64 + 1 + reach.max(cuts))),
                    Subject::Volume(_) if self.world.sampler().is_buried(changed) => {
                        self.has_volumes.then_some(changed.rect)
                    }
                    Subject::Volume(_) => Some(changed.rect.grown(reach.max(cuts))),
                    Subject::Structure => Some(changed.rect.grown(1)),
                    _ => None,
                });
                let keys = grown.flat_map(|rect| TileKey::covering(&rect, 0));
                for key in keys {
                    self.slots.entry(key).and_modify(|slot| slot.edited_at = self.cursor);
                }
            }
        }
        self.urgent.clone_from(&self.underfoot);
        self.order();
    }

    pub fn is_up_to_date(&self) -> bool {
        self.cursor == self.world.edits().revision()
    }

    /// Hands over one collider and plans a little, and says whether there was anything to do.
    pub fn step(&mut self, bodies: &Observers, changes: &mut Outbox) -> Result<bool> {
        let has_delivered = self.collect(changes)?;
        if self.planning.is_none() && self.planned_for != Some(bodies.revision) {
            (self.planning, self.planned_for, self.plan) =
                (Some(0), Some(bodies.revision), self.plan + 1);
            self.underfoot.clear();
            self.urgent.clear();
        }
        let Some(first) = self.planning else { return Ok(has_delivered) };
        (first..first + STEP_BODIES)
            .filter_map(|index| bodies.get(index))
            .for_each(|body| self.want_around(body));
        self.planning = bodies.get(first + STEP_BODIES).map(|_| first + STEP_BODIES);
        if self.planning.is_none() {
            let unwanted = self.slots.extract_if(|_, slot| slot.plan != self.plan);
            changes.extend(
                unwanted.filter_map(|(_, slot)| {
                    Some(Change::RemoveCollider { collider: slot.shown?.0 })
                }),
            );
            self.order();
        }
        Ok(true)
    }

    /// Works on one collider on this thread, and says whether there was one. Ground that a body is about
    /// to need is built whole, and with workers only that is built here.
    pub fn build_here(&mut self, budget: &Budget, changes: &mut Outbox) -> Result<bool> {
        let (slots, is_alone) = (&self.slots, self.world.runtime().workers() == 0);
        self.urgent.retain(|key| slots.get(key).is_some_and(|slot| !slot.is_current()));
        let due = self.urgent.iter().rev().find(|key| !self.turns.has_had(slots[key].turn));
        // Alone, one that has had its turn goes behind the rest of the queue.
        if let Some(&key) = due.or(self.urgent.last().filter(|_| !is_alone)) {
            self.deliver(key, finish(build(self.world.clone(), key, self.has_volumes)), changes)?;
            self.order();
            return Ok(true);
        }
        let has_stepped = is_alone && self.queue.step_here(budget);
        Ok(has_stepped && self.collect(changes).map(|_| true)?)
    }

    /// Hands over one finished collider, and says whether there was one.
    fn collect(&mut self, changes: &mut Outbox) -> Result<bool> {
        let Some((key, built)) = self.queue.collect() else { return Ok(false) };
        self.deliver(key, built, changes).map(|()| true)
    }

    /// Walks the body's path in steps of half a tile, and wants the tiles around each.
    fn want_around(&mut self, body: &Observer) {
        let (spacing, start, [east, _, south]) =
            (self.world.spacing(), body.on_map(), body.velocity);
        let (speed, stride) =
            ((east * east + south * south).sqrt(), TILE_CELLS as f64 * spacing / 2.0);
        let ahead = (speed * self.look_ahead.max(URGENT_SECONDS)).min(MAX_LOOK_AHEAD * spacing);
        let steps = (ahead / stride).ceil();
        let along = |step: f64| if steps > 0.0 { ahead * step.min(steps) / steps } else { 0.0 };
        let point = |along: f64| {
            if along > 0.0 {
                [start[0] + east / speed * along, start[1] + south / speed * along]
            } else {
                start
            }
        };
        let reach = self.reach.max(URGENT_REACH * spacing);
        let keep = reach * HYSTERESIS + spacing;
        for step in 0..(steps as usize).max(1) {
            let leg = Area::new(point(along(step as f64)), point(along(step as f64 + 1.0)));
            let Some(rect) =
                Rect::covering(&leg.grown(keep), spacing).overlap(&self.world.extent())
            else {
                continue;
            };
            for key in TileKey::covering(&rect, 0) {
                let area = key.rect().area(spacing);
                let gap = [0, 1]
                    .map(|i| (area.min[i] - leg.max[i]).max(leg.min[i] - area.max[i]).max(0.0));
                let (gap, distance) = (
                    (gap[0] * gap[0] + gap[1] * gap[1]).sqrt(),
                    area.distance_squared(start).sqrt(),
                );
                if gap > if self.slots.contains_key(&key) { keep } else { reach } {
                    continue;
                }
                let slot = self.slots.entry(key).or_insert(Slot {
                    distance,
                    plan: 0,
                    edited_at: self.cursor,
                    shown: None,
                    turn: Turn::default(),
                });
                let nearest =
                    if slot.plan == self.plan { slot.distance.min(distance) } else { distance };
                (slot.distance, slot.plan) = (nearest, self.plan);
                if distance <= URGENT_REACH * spacing + speed * URGENT_SECONDS {
                    self.underfoot.push(key);
                    self.urgent.extend((!slot.is_current()).then_some(key));
                }
            }
        }
    }

    fn order(&mut self) {
        let missing = self.slots.iter().filter(|(_, slot)| !slot.is_current());
        let rank =
            |slot: &Slot| if self.turns.has_had(slot.turn) { f64::MAX } else { slot.distance };
        let mut jobs: Vec<_> =
            missing.map(|(&key, slot)| (Priority::collision(rank(slot)), key)).collect();
        self.queued = jobs.len();
        self.queue.replace(&mut jobs);
    }

    fn deliver(
        &mut self,
        key: TileKey,
        (built_at, shape): (u64, Result<Collider>),
        changes: &mut Outbox,
    ) -> Result<()> {
        let Some(slot) = self.slots.get_mut(&key).filter(|slot| !slot.is_current()) else {
            return Ok(());
        };
        let shape = shape.inspect_err(|_| self.planned_for = None)?;
        // Even if it is already out of date: under edits every frame, none would ever be current.
        if slot.shown.as_ref().is_none_or(|(.., shown_at)| built_at > *shown_at) {
            self.turns.take(&mut slot.turn, slot.shown.is_none());
            let collider = ColliderId(self.next_id);
            self.next_id += 1;
            let before = slot.shown.replace((collider, shape.clone(), built_at));
            changes.extend(before.map(|(collider, ..)| Change::RemoveCollider { collider }));
            changes.push_back(Change::AddCollider { collider, shape });
        }
        if slot.is_current() {
            self.queued = self.queued.saturating_sub(1);
        } else {
            self.order();
        }
        Ok(())
    }

    /// Whether there is a collider on a cell, up to date or not.
    pub fn covers(&self, cell: [i64; 2]) -> bool {
        self.slots.get(&TileKey::containing(cell, 0)).is_some_and(|slot| slot.shown.is_some())
    }
}
