//! The props that a game has removed and added, as one small value for each plot.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Plot, PropId};
use crate::error::{Error, Result};
use crate::grid::Area;

/// A reader that falls further behind than this many changes starts afresh.
const JOURNAL_LENGTH: usize = 1024;

/// A prop that the game placed. Its foot follows the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Added {
    pub id: PropId,
    pub point: [f64; 2],
    pub scale: f32,
    pub rotation: [f32; 4],
    pub variant: u32,
}

/// How one plot differs from what the recipe puts there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlotChanges {
    /// The recipe's props that are gone, sorted.
    pub removed: Vec<PropId>,
    /// In the order that they came.
    pub added: Vec<Added>,
    /// Never falls, so that no id is used twice.
    pub next_serial: u32,
}

impl PlotChanges {
    pub fn is_removed(&self, id: PropId) -> bool {
        self.removed.binary_search(&id).is_ok()
    }

    /// Says whether the prop was still there.
    pub fn remove(&mut self, id: PropId) -> bool {
        if id.is_added() {
            let at = self.added.iter().position(|added| added.id == id);
            return at.map(|at| self.added.remove(at)).is_some();
        }
        self.removed.binary_search(&id).map_err(|at| self.removed.insert(at, id)).is_err()
    }

    /// Says whether the recipe's prop had been removed.
    pub fn restore(&mut self, id: PropId) -> bool {
        self.removed.binary_search(&id).map(|at| self.removed.remove(at)).is_ok()
    }

    /// An id for a new prop of the kind with this tag.
    pub fn take_id(&mut self, plot: Plot, kind: u32) -> Result<PropId> {
        if self.next_serial > PropId::MAX_SERIAL {
            return Err(Error::limit("2^30 props have been added within 64 m; that is the limit"));
        }
        self.next_serial += 1;
        Ok(PropId::added(plot, kind, self.next_serial - 1))
    }
}

/// The changes of every plot, and which plots changed last.
#[derive(Default)]
pub(crate) struct Changes {
    plots: FxHashMap<Plot, Arc<PlotChanges>>,
    journal: VecDeque<Plot>,
    revision: u64,
    /// The tags of the kinds that have ever been added.
    added_kinds: FxHashSet<u32>,
}

impl Changes {
    pub fn get(&self, plot: Plot) -> Option<Arc<PlotChanges>> {
        self.plots.get(&plot).cloned()
    }

    pub fn change<T>(&mut self, plot: Plot, change: impl FnOnce(&mut PlotChanges) -> T) -> T {
        if self.journal.len() == JOURNAL_LENGTH {
            self.journal.pop_front();
        }
        self.journal.push_back(plot);
        self.revision += 1;
        let changes = Arc::make_mut(self.plots.entry(plot).or_default());
        let outcome = change(changes);
        self.added_kinds.extend(changes.added.last().map(|added| added.id.kind));
        outcome
    }

    pub fn has_added(&self, kind: u32) -> bool {
        self.added_kinds.contains(&kind)
    }

    /// Where props have changed since `cursor`, which is moved on to now.
    pub fn since(&self, cursor: &mut u64) -> Vec<Area> {
        let missed = self.revision - std::mem::replace(cursor, self.revision);
        match (self.journal.len() as u64).checked_sub(missed) {
            Some(seen) => {
                let plots = self.journal.iter().skip(seen as usize);
                plots.map(|plot| plot.area().grown(-1.0)).collect()
            }
            None => vec![Area::around([0.0; 2], crate::MAX_COORDINATE)],
        }
    }
}
