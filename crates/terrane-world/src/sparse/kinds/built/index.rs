//! Finds records by id and by place.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use terrane_base::grid::Area;
use terrane_gen::props::Plot;

use super::Value;
use super::key::Key;
use crate::sparse::kinds::props::{is_plot_in, plot_count};
use crate::structure::{Marker, Placed};

#[derive(Default)]
pub struct Index {
    /// All but meshes. Those of one id are neighbours.
    pub(super) sorted: BTreeSet<Key>,
    by_plot: FxHashMap<Plot, BTreeSet<Key>>,
    pub(super) shortcuts: BTreeSet<Key>,
    /// Around every structure that was ever placed.
    pub(super) bounds: Option<[[f64; 3]; 2]>,
    pub(super) links: usize,
    pub(super) mesh_bytes: usize,
}

impl Index {
    /// The plots of `area` that hold anything, in any order.
    pub(super) fn plots(&self, area: &Area) -> Vec<Plot> {
        if plot_count(area) < self.by_plot.len() as f64 {
            return Plot::covering(area).filter(|plot| self.by_plot.contains_key(plot)).collect();
        }
        self.by_plot.keys().copied().filter(|&plot| is_plot_in(plot, area)).collect()
    }

    pub(super) fn near(&self, area: &Area) -> BTreeSet<Key> {
        self.plots(area).iter().flat_map(|plot| &self.by_plot[plot]).copied().collect()
    }

    pub(super) fn insert(&mut self, key: Key, value: &Value) {
        match value {
            Value::Mesh(model) => return self.mesh_bytes += model.bytes(),
            Value::Structure(Placed { bounds: [min, max], .. }) => {
                let all = self.bounds.get_or_insert([*min, *max]);
                *all = [
                    [0, 1, 2].map(|i| all[0][i].min(min[i])),
                    [0, 1, 2].map(|i| all[1][i].max(max[i])),
                ];
            }
            Value::Marker(Marker::Link(link)) => {
                self.links += 1;
                self.shortcuts.extend(link.is_shortcut().then_some(key));
            }
            _ => {}
        }
        self.sorted.insert(key);
        key.plots()
            .into_iter()
            .for_each(|plot| _ = self.by_plot.entry(plot).or_default().insert(key));
    }

    pub(super) fn remove(&mut self, key: Key) {
        self.sorted.remove(&key);
        self.shortcuts.remove(&key);
        self.links -= usize::from(matches!(key, Key::Link(..)));
        for plot in key.plots() {
            if self.by_plot.get_mut(&plot).is_some_and(|own| own.remove(&key) && own.is_empty()) {
                self.by_plot.remove(&plot);
            }
        }
    }
}
