//! The changed props of every plot.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use terrane_gen::props::{Added, Plot, PlotChanges, PlotEdit};

#[derive(Default)]
pub(super) struct Plots {
    /// Every plot that is not as the recipe has it.
    pub changes: FxHashMap<Plot, Arc<PlotChanges>>,
    /// The clock at the last change of each plot that differs from the save's.
    pub unsaved: FxHashMap<Plot, u64>,
    /// The largest scale of a prop that was added, by the tag of its kind.
    pub largest: FxHashMap<u32, f32>,
    /// Hashing a plot reads all of it, so that waits until a hash is asked for.
    unhashed: FxHashSet<Plot>,
    hashes: FxHashMap<Plot, u64>,
    /// The XOR of `hashes`.
    hash: u64,
}

impl Plots {
    /// Takes in a plot of a save.
    pub fn restore(&mut self, plot: Plot, changes: PlotChanges) {
        self.note(plot, &changes.added);
        self.changes.insert(plot, Arc::new(changes));
    }

    /// Returns what would undo it, and the place and kind of each prop that came or went. The plot
    /// is copied only if a save or a reader still holds it.
    pub fn apply(&mut self, plot: Plot, edit: &PlotEdit) -> (PlotEdit, Vec<([f64; 2], u32)>) {
        self.note(plot, &edit.add);
        let changes = Arc::make_mut(self.changes.entry(plot).or_default());
        let outcome = changes.apply(edit);
        if *changes == PlotChanges::default() {
            self.changes.remove(&plot);
        }
        outcome
    }

    fn note(&mut self, plot: Plot, added: &[Added]) {
        for added in added {
            let largest = self.largest.entry(added.id.kind).or_default();
            *largest = largest.max(added.scale);
        }
        self.hash ^= self.hashes.remove(&plot).unwrap_or(0);
        self.unhashed.insert(plot);
    }

    /// Of all the plots, in any order.
    pub fn hash(&mut self) -> u64 {
        for plot in std::mem::take(&mut self.unhashed) {
            self.hash_of(plot);
        }
        self.hash
    }

    /// 0 for a plot that is as the recipe has it.
    pub fn hash_of(&mut self, plot: Plot) -> u64 {
        let Some(changes) = self.changes.get(&plot) else { return 0 };
        *self.hashes.entry(plot).or_insert_with(|| {
            let hash = changes.hash(plot);
            self.hash ^= hash;
            hash
        })
    }
}
