//! Marks tiles as stale when the world changes, and numbers those changes for readers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_world::sparse::{Changed, Changes, Subject};
use terrane_world::structure::Marker;
use terrane_world::volume::REACH;

use super::{Key, TileCache};
use crate::build::topology::shut_doors;
use crate::mesh::{Tile, TileRect};

/// A reader that is more than this many changes behind treats every tile as changed.
const KEPT_CHANGES: usize = 1024;
/// Moving water changes its tiles in nearly every frame. Calls that have a budget take it in at most once in this many.
const CALLS_BETWEEN_FLOWS: u32 = 20;

/// Where water has moved since it was last taken in.
#[derive(Default)]
pub(super) struct Flows {
    /// By the tile of each one's first corner.
    areas: BTreeMap<[i64; 2], Area>,
    calls_to_wait: u32,
}

impl TileCache {
    /// Takes in the world's edits since the last call.
    pub(super) fn poll_edits(&mut self) {
        let world = self.world().clone();
        match world.edits().poll(&mut self.edit_cursor) {
            Some(Changes::Known(changes)) => self.follow(&changes),
            Some(Changes::Unknown) => self.invalidate(everywhere()),
            None => {}
        }
        self.flows.calls_to_wait = self.flows.calls_to_wait.saturating_sub(1);
        let is_due = self.flows.calls_to_wait == 0 || !self.budget.is_limited();
        if is_due && !self.flows.areas.is_empty() {
            self.flows.calls_to_wait = CALLS_BETWEEN_FLOWS;
            std::mem::take(&mut self.flows.areas)
                .into_values()
                .for_each(|own| self.invalidate(own));
        }
    }

    /// Whether water has moved that no tile knows of yet.
    pub fn holds_flows(&self) -> bool {
        !self.flows.areas.is_empty()
    }

    fn follow(&mut self, changes: &[Changed]) {
        let (world, spacing) = (self.world().clone(), self.layout.spacing);
        let (props, solid) = (world.prop_index(), world.prop_index().solid_kinds());
        let footprint = props.largest_footprint().map_or(0.0, |[radius, _]| 1.1 * radius);
        let footprint = footprint.max(world.structure_index().building_reach(props).unwrap_or(0.0));
        // Ground that moves may open a volume, which cuts the cells around.
        let moved = if world.volume_index().may_exist() { REACH + 1 } else { 1 };
        for changed in changes {
            match changed.subject {
                // A sample that moves takes its triangles along, and a hole takes its props.
                Subject::Ground if changed.top_level.is_some() || changed.kinds & solid != 0 => {
                    let cells = changed.rect.grown(changed.top_level.map_or(0, |_| moved));
                    self.invalidate(cells.area(spacing).grown(footprint));
                }
                Subject::Structure => self.invalidate(changed.rect.area(spacing)),
                Subject::Marker => self.invalidate(changed.rect.area(spacing).grown(1.0)),
                Subject::Volume(_) => self.invalidate(changed.rect.grown(REACH).area(spacing)),
                Subject::Water(_) => {
                    let area = changed.rect.grown(1).area(spacing);
                    let held = self.flows.areas.entry(self.layout.tile_at(area.min.into()).into());
                    held.and_modify(|own| *own = own.joined(&area)).or_insert(area);
                }
                Subject::Door => self.move_doors(changed.rect.area(spacing)),
                Subject::Ground | Subject::Data => {}
            }
        }
    }

    /// The cached tiles that a change within `area` can alter.
    fn keys_near(&self, area: &Area) -> Vec<Key> {
        let mut keys = Vec::new();
        for (walker, traveller) in (0..).zip(&self.walkers) {
            let block = traveller.touched_by(&self.layout, area);
            match block.count() < self.cache.len() as f64 {
                true => keys.extend(block.tiles().map(|at| Key { at: at.into(), walker })),
                false => keys.extend(
                    self.cache
                        .keys()
                        .filter(|key| key.walker == walker && block.contains(key.at.into())),
                ),
            }
        }
        keys
    }

    /// Marks those as stale.
    pub fn invalidate(&mut self, area: Area) {
        let change = self.record(area);
        for key in self.keys_near(&area) {
            if let Some(built) = self.cache.peek_mut(&key) {
                built.stale_from = built.stale_from.min(change);
            }
        }
    }

    /// Opens and shuts their doors, which builds nothing.
    fn move_doors(&mut self, area: Area) {
        self.record(area);
        for key in self.keys_near(&area) {
            if let Some(whole) = self.cache.peek(&key).map(|built| Arc::clone(&built.whole)) {
                let tile = self.with_doors(key, &whole);
                if let Some(built) = self.cache.peek_mut(&key) {
                    built.tile = tile;
                }
            }
        }
    }

    pub(super) fn with_doors(&self, key: Key, whole: &Arc<Tile>) -> Arc<Tile> {
        let groups = self.traveller(key.walker).walker.groups;
        let is_shut = |id| match self.world().marker(id) {
            Some(Marker::Door(door)) => door.open_to & groups == 0,
            _ => false,
        };
        shut_doors(whole, is_shut).map_or_else(|| Arc::clone(whole), Arc::new)
    }

    /// Tells readers of a change, and gives its number.
    fn record(&mut self, area: Area) -> u64 {
        if self.changes.len() == KEPT_CHANGES {
            self.changes.pop_front();
        }
        self.changes.push_back(area);
        self.revision += 1;
        self.shared.changes.fetch_add(1, SeqCst) + 1
    }

    pub fn change_count(&self) -> u64 {
        self.shared.changes.load(SeqCst)
    }

    /// The tiles of a walker that changed since there were `seen` changes.
    pub fn changed_since(&self, seen: u64, walker: u8) -> impl Iterator<Item = TileRect> + Clone {
        let first =
            (self.changes.len() as u64).checked_sub(self.change_count().saturating_sub(seen));
        let recent =
            self.changes.range(first.map_or(self.changes.len(), |first| first as usize)..).copied();
        let areas = recent.chain(first.is_none().then(everywhere));
        areas.map(move |area| self.traveller(walker).touched_by(&self.layout, &area))
    }

    /// The same, each with the number of the last change that it stands for.
    pub fn numbered_changes(&self, seen: u64, walker: u8) -> impl Iterator<Item = (u64, TileRect)> {
        let first = if self.has_forgotten(seen) { self.change_count() } else { seen + 1 };
        (first..).zip(self.changed_since(seen, walker))
    }

    fn has_forgotten(&self, seen: u64) -> bool {
        self.change_count() - seen > self.changes.len() as u64
    }

    /// `Built::stale_from` for a job that had seen this many changes.
    pub(super) fn stale_from(&self, key: Key, seen: u64) -> u64 {
        let mut blocks = self.changed_since(seen, key.walker);
        let first = blocks.position(|block| block.contains(key.at.into()));
        first.map_or(u64::MAX, |first| seen + 1 + first as u64)
    }
}

fn everywhere() -> Area {
    Area::around([0.0; 2], 2.0 * MAX_COORDINATE)
}
