//! Keeps the host told of the structures that edits have placed around the observers.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use terrane_base::grid::Area;
use terrane_base::{Error, Result};

use super::Change;
use super::observer::Observers;
use crate::sparse::{Changes, Subject};
use crate::structure::{Structure, StructureId};
use crate::world::World;

/// In metres: the side of the squares that are listed at a time, and the longest range.
const SIDE: f64 = 128.0;
const MAX_RANGE: f64 = 4000.0;

type Key = [i32; 2];

fn key_of(point: [f64; 2]) -> Key {
    point.map(|c| (c / SIDE).floor() as i32)
}

fn home(structure: &Structure) -> Key {
    key_of([structure.position[0], structure.position[2]])
}

pub(super) struct StructureStream {
    world: World,
    /// In squares; `None` if the host has not asked for structures.
    reach: Option<i32>,
    /// The squares that hold an observer, and the revisions of the cameras and the bodies then.
    centres: BTreeSet<Key>,
    planned_for: [u64; 2],
    /// Observers' squares whose surroundings have yet to be searched.
    unsearched: Vec<Key>,
    /// Squares to list again.
    stale: BTreeSet<Key>,
    shown: BTreeMap<Key, BTreeMap<StructureId, Structure>>,
    homes: BTreeMap<StructureId, Key>,
    cursor: u64,
    /// They go out one to a step, since a host may build a mesh for each.
    due: VecDeque<Change>,
}

impl StructureStream {
    pub fn new(world: &World, range: f64) -> Result<Self> {
        if !(0.0..=MAX_RANGE).contains(&range) {
            return Err(Error::argument(format!(
                "`structure_range` is {range}; use 0 to {MAX_RANGE} m"
            )));
        }
        Ok(Self {
            world: world.clone(),
            reach: (range > 0.0).then(|| (range / SIDE).ceil() as i32),
            centres: BTreeSet::new(),
            planned_for: [0; 2],
            unsearched: Vec::new(),
            stale: BTreeSet::new(),
            shown: BTreeMap::new(),
            homes: BTreeMap::new(),
            cursor: world.edits().revision(),
            due: VecDeque::new(),
        })
    }

    pub fn is_settled(&self, observers: [&Observers; 2]) -> bool {
        let is_planned = self.planned_for == observers.map(|own| own.revision);
        let is_idle = self.unsearched.is_empty() && self.stale.is_empty() && self.due.is_empty();
        self.reach.is_none() || is_planned && is_idle
    }

    pub fn is_up_to_date(&self) -> bool {
        self.reach.is_none() || self.cursor == self.world.edits().revision()
    }

    pub fn follow_world(&mut self) {
        match self.reach.and_then(|_| self.world.edits().poll(&mut self.cursor)) {
            Some(Changes::Known(changes)) => {
                for changed in changes.iter().filter(|own| own.subject == Subject::Structure) {
                    let Area { min, max } = changed.rect.area(self.world.spacing());
                    let [[west, north], [east, south]] = [min, max].map(key_of);
                    self.stale
                        .extend((north..=south).flat_map(|z| (west..=east).map(move |x| [x, z])));
                }
            }
            Some(Changes::Unknown) => {
                self.stale.extend(self.shown.keys());
                self.unsearched = self.centres.iter().copied().collect();
            }
            None => {}
        }
    }

    /// A square that is shown stays so for one square more.
    fn is_wanted(&self, key: Key, reach: i32) -> bool {
        let reach = reach + i32::from(self.shown.contains_key(&key));
        let mut columns =
            self.centres.range([key[0] - reach, i32::MIN]..=[key[0] + reach, i32::MAX]);
        columns.any(|centre| (centre[1] - key[1]).abs() <= reach)
    }

    /// Hands over one change, or lists one square, and says whether there was anything to do.
    pub fn step(&mut self, observers: [&Observers; 2], changes: &mut VecDeque<Change>) -> bool {
        let Some(reach) = self.reach else { return false };
        if let Some(change) = self.due.pop_front() {
            changes.push_back(change);
        } else if let Some(key) = self.stale.pop_first() {
            self.list(key, reach);
        } else if let Some(centre) = self.unsearched.pop() {
            let area = Area::around(
                centre.map(|c| (f64::from(c) + 0.5) * SIDE),
                (f64::from(reach) + 0.5) * SIDE,
            );
            let plots = self.world.structure_index().table().plots_in_use(&area);
            let squares = plots.into_iter().map(|plot| key_of(plot.area().centre()));
            self.stale.extend(squares.filter(|key| !self.shown.contains_key(key)));
        } else if self.planned_for != observers.map(|own| own.revision) {
            self.planned_for = observers.map(|own| own.revision);
            let all = observers.into_iter().flat_map(|own| (0..).map_while(|at| own.get(at)));
            let before =
                std::mem::replace(&mut self.centres, all.map(|own| key_of(own.on_map())).collect());
            if before != self.centres {
                self.unsearched.extend(self.centres.difference(&before));
                self.stale =
                    self.shown.keys().copied().filter(|&key| !self.is_wanted(key, reach)).collect();
            }
        } else {
            return false;
        }
        true
    }

    fn list(&mut self, key: Key, reach: i32) {
        let area = Area::around(key.map(|c| (f64::from(c) + 0.5) * SIDE), SIDE / 2.0);
        let near = self
            .is_wanted(key, reach)
            .then(|| self.world.structure_index().table().structures(&area));
        let now = near.into_iter().flatten().filter(|own| home(own) == key);
        let now = BTreeMap::from_iter(now.map(|own| (own.id, own)));
        let before = self.shown.remove(&key).unwrap_or_default();
        for (&structure, _) in before.iter().filter(|(id, old)| now.get(id) != Some(old)) {
            self.homes.remove(&structure);
            self.due.push_back(Change::RemoveStructure { structure });
        }
        for (&id, new) in now.iter().filter(|(id, new)| before.get(id) != Some(new)) {
            // It has come from a square that is yet to be listed again.
            if let Some(old) = self.homes.insert(id, key) {
                self.shown.entry(old).and_modify(|own| drop(own.remove(&id)));
                self.due.push_back(Change::RemoveStructure { structure: id });
            }
            self.due.push_back(Change::AddStructure { structure: new.clone() });
        }
        self.shown.extend((!now.is_empty()).then_some((key, now)));
    }
}
