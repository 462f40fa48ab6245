//! Keeps the host told of the sites and the bridges around the observers.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use terrane_base::grid::{Area, MAX_COORDINATE, Rect};
use terrane_base::jobs::{Priority, Queue};
use terrane_base::{Error, Result};
use terrane_gen::field::{Bridge, Site};

use super::Change;
use super::levels::HYSTERESIS;
use super::observer::Observers;
use crate::sparse::{Changes, Subject};
use crate::structure::StructureId;
use crate::world::World;

/// In metres: the side of the squares that are listed at a time, and the longest range.
const SIDE: f64 = 1024.0;
const MAX_RANGE: f64 = 16_000.0;

type Key = [i32; 2];

pub(super) enum Thing {
    Site(Site),
    Bridge(Bridge),
}

struct Entry {
    thing: Thing,
    /// The last plans in which an observer was in range, and was near enough to keep it.
    wanted: u64,
    kept: u64,
    is_shown: bool,
}

struct Square {
    /// `None` until it has been listed.
    entries: Option<Vec<Entry>>,
    /// The last plan that wanted it, and its distance from the nearest observer then.
    plan: u64,
    distance: f64,
}

pub(super) struct SiteStream {
    world: World,
    cursor: u64,
    /// In metres; 0 if the host has not asked for them, or the world has none.
    range: f64,
    limits: Area,
    pub queue: Queue<Key, Result<Vec<Thing>>>,
    squares: FxHashMap<Key, Square>,
    /// Squares that have not been listed yet.
    missing: usize,
    plan: u64,
    /// The next observer, while a plan is under way.
    planning: Option<usize>,
    /// The revisions of the cameras and the bodies.
    planned_for: Option<[u64; 2]>,
    /// Made by the last plan. They go out one to a step, since a host may build a village for each.
    due: VecDeque<Change>,
}

impl Thing {
    fn on_map(&self) -> [f64; 2] {
        match self {
            Self::Site(site) => site.on_map(),
            Self::Bridge(bridge) => bridge.on_map(),
        }
    }

    fn change(&self, is_added: bool) -> Change {
        match (self, is_added) {
            (Self::Site(site), true) => Change::AddSite { site: site.clone() },
            (Self::Site(site), false) => Change::RemoveSite { site: site.clone() },
            (Self::Bridge(bridge), true) => Change::AddBridge { bridge: bridge.clone() },
            (Self::Bridge(bridge), false) => Change::RemoveBridge { bridge: bridge.clone() },
        }
    }
}

fn key_of(point: [f64; 2]) -> Key {
    point.map(|c| (c / SIDE).floor() as i32)
}

fn area_of(key: Key) -> Area {
    let min = key.map(|c| f64::from(c) * SIDE);
    Area { min, max: min.map(|c| c + SIDE) }
}

/// Those whose middles are in a square, and within `limits`.
async fn list(world: World, key: Key, limits: Area) -> Result<Vec<Thing>> {
    let Some(area) = area_of(key).overlap(&limits) else { return Ok(Vec::new()) };
    world.field().plan(&Rect::covering(&area, world.spacing())).await;
    let sites = world.sites(area, None)?.into_iter().map(Thing::Site);
    let all = sites.chain(world.bridges(area)?.into_iter().map(Thing::Bridge));
    Ok(all.filter(|own| key_of(own.on_map()) == key && limits.contains(own.on_map())).collect())
}

impl SiteStream {
    pub fn new(world: &World, limits: Area, range: f64) -> Result<Self> {
        if !(0.0..=MAX_RANGE).contains(&range) {
            return Err(Error::argument(format!(
                "`site_range` is {range}; use 0 to {MAX_RANGE} m"
            )));
        }
        let limits = limits.overlap(&Area::around([0.0; 2], MAX_COORDINATE)).unwrap_or(limits);
        let lister = world.clone();
        Ok(Self {
            world: world.clone(),
            cursor: world.edits().revision(),
            range: if world.recipe().sites.is_empty() { 0.0 } else { range },
            limits,
            queue: Queue::new(world.runtime(), move |key| list(lister.clone(), key, limits)),
            squares: FxHashMap::default(),
            missing: 0,
            plan: 0,
            planning: None,
            planned_for: Some([0; 2]),
            due: VecDeque::new(),
        })
    }

    pub fn is_settled(&self, observers: [&Observers; 2]) -> bool {
        let is_planned = self.planned_for == Some(observers.map(|own| own.revision));
        self.range == 0.0
            || is_planned && self.planning.is_none() && self.missing == 0 && self.due.is_empty()
    }

    /// Plans again if a bridge may have been removed, or brought back.
    pub fn follow_world(&mut self) {
        let is_due = match self.world.edits().poll(&mut self.cursor) {
            Some(Changes::Known(changes)) => {
                changes.iter().any(|own| own.subject == Subject::Structure)
            }
            other => other.is_some(),
        };
        self.planned_for = self.planned_for.filter(|_| !is_due);
    }

    /// Hands over one change, or plans a little, and says whether there was anything to do.
    pub fn step(
        &mut self,
        observers: [&Observers; 2],
        changes: &mut VecDeque<Change>,
    ) -> Result<bool> {
        if let Some(change) = self.due.pop_front() {
            changes.push_back(change);
            return Ok(true);
        }
        let Some(at) = self.planning else { return self.begin(observers.map(|own| own.revision)) };
        let [cameras, bodies] = observers;
        match cameras.get(at).or_else(|| bodies.get(at - cameras.len())) {
            Some(observer) => {
                self.want_around(observer.on_map());
                self.planning = Some(at + 1);
            }
            None => self.settle(),
        }
        Ok(true)
    }

    /// Takes in what has been listed, and starts a plan if one is needed.
    fn begin(&mut self, revisions: [u64; 2]) -> Result<bool> {
        while let Some((key, things)) = self.queue.collect() {
            self.planned_for = None;
            let entry = |thing| Entry { thing, wanted: 0, kept: 0, is_shown: false };
            let entries = things?.into_iter().map(entry).collect();
            if let Some(square) = self.squares.get_mut(&key) {
                square.entries.get_or_insert(entries);
            }
        }
        let is_due = self.range > 0.0 && self.planned_for != Some(revisions);
        if is_due {
            (self.planning, self.planned_for, self.plan) =
                (Some(0), Some(revisions), self.plan + 1);
        }
        Ok(is_due)
    }

    fn want_around(&mut self, point: [f64; 2]) {
        let (plan, range, kept) = (self.plan, self.range, self.range * HYSTERESIS);
        let Some(near) = Area::around(point, kept).overlap(&self.limits) else { return };
        let [[west, north], [east, south]] = [near.min, near.max].map(key_of);
        for key in (north..=south).flat_map(|z| (west..=east).map(move |x| [x, z])) {
            let distance = area_of(key).distance_squared(point).sqrt();
            if distance > if self.squares.contains_key(&key) { kept } else { range } {
                continue;
            }
            let square =
                self.squares.entry(key).or_insert(Square { entries: None, plan, distance });
            let nearest =
                if square.plan == plan { square.distance.min(distance) } else { distance };
            (square.plan, square.distance) = (plan, nearest);
            for entry in square.entries.iter_mut().flatten() {
                let squared = Area::around(point, 0.0).distance_squared(entry.thing.on_map());
                entry.wanted = if squared <= range * range { plan } else { entry.wanted };
                entry.kept = if squared <= kept * kept { plan } else { entry.kept };
            }
        }
    }

    /// Ends a plan: adds and removes, nearest first, and orders the squares that are missing.
    fn settle(&mut self) {
        let (plan, mut jobs, mut due) = (self.plan, Vec::new(), Vec::new());
        let built = self.world.structure_index().table();
        self.squares.retain(|&key, square| {
            let priority = Priority::render(square.distance);
            for (index, entry) in square.entries.iter_mut().flatten().enumerate() {
                let is_removed = matches!(&entry.thing, Thing::Bridge(own) if built.is_removed(StructureId::of(own)));
                let is_shown = !is_removed && if entry.is_shown { entry.kept } else { entry.wanted } == plan;
                if std::mem::replace(&mut entry.is_shown, is_shown) != is_shown {
                    due.push(((is_shown, priority, key, index), entry.thing.change(is_shown)));
                }
            }
            jobs.extend(
                (square.plan == plan && square.entries.is_none()).then_some((priority, key)),
            );
            square.plan == plan
        });
        due.sort_unstable_by_key(|own| own.0);
        self.due.extend(due.into_iter().map(|(_, change)| change));
        (self.missing, self.planning) = (jobs.len(), None);
        self.queue.replace(&mut jobs);
    }
}
