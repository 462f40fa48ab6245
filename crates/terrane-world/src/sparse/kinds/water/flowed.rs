//! What would take back all that has flowed since the last step of undo or redo.

use rustc_hash::FxHashSet;

use super::{FlowingWater, Key};
use crate::sparse::{Delta, Diff, Replace};

#[derive(Clone, Default)]
pub(in crate::sparse) struct Flowed {
    /// The records that have changed. Only the first version of each is kept.
    known: FxHashSet<Key>,
    /// Those versions that have not yet been taken.
    held: Vec<(Key, Replace<FlowingWater>)>,
    /// The size of `held`.
    pub bytes: usize,
}

impl Flowed {
    /// `inverse` would undo one flow.
    pub fn add(&mut self, inverse: &Delta) {
        for (key, diff) in inverse.get::<FlowingWater>() {
            if self.known.insert(*key) {
                self.bytes += size_of::<(Key, Replace<FlowingWater>)>() + diff.heap_bytes();
                self.held.push((*key, diff.clone()));
            }
        }
    }

    /// It shares no record with what was taken before.
    pub fn take(&mut self) -> Option<Delta> {
        self.bytes = 0;
        (!self.held.is_empty()).then(|| Delta::of::<FlowingWater>(std::mem::take(&mut self.held)))
    }
}
