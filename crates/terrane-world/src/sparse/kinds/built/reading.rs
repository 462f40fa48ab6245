//! Looks up models, structures and markers.

use std::collections::BTreeSet;

use terrane_base::grid::Area;
use terrane_gen::props::Plot;

use super::key::{Key, plots_of};
use super::{Built, Value};
use crate::sparse::{Records, Table};
use crate::structure::{Link, Marker, MarkerId, Model, Origin, Structure, StructureId};

const FIRST: [Plot; 2] = [Plot { x: i32::MIN, z: i32::MIN }; 2];

/// These records never page, so reading one cannot fail.
impl Records<Built> {
    fn value(&self, key: Key) -> Option<&Value> {
        self.resident.peek(&key).map(|value| &**value)
    }

    fn mesh(&self, hash: u64) -> Option<Model> {
        match self.value(Key::Mesh(hash)) {
            Some(Value::Mesh(model)) => Some(model.clone()),
            _ => Some(Model::cube()).filter(|cube| cube.hash() == hash),
        }
    }

    fn structure(&self, key: Key) -> Option<Structure> {
        let (Key::Structure(number, _), Value::Structure(placed)) = (key, self.value(key)?) else {
            return None;
        };
        Some(Structure::placed(number, placed, self.mesh(placed.mesh)?))
    }

    fn marker(&self, key: Key) -> Option<&Marker> {
        if let Value::Marker(marker) = self.value(key)? { Some(marker) } else { None }
    }

    /// The keys that `make` gives an id. There are two only while a move has come in one region and not
    /// yet in another.
    fn keys_of(&self, make: fn(u64, [Plot; 2]) -> Key, id: u64) -> impl Iterator<Item = Key> {
        let last = [Plot { x: i32::MAX, z: i32::MAX }; 2];
        self.index.sorted.range(make(id, FIRST)..=make(id, last)).copied()
    }
}

impl Table<Built> {
    /// How many structures, markers and names it has, and the memory of its meshes.
    pub fn load(&self) -> [usize; 2] {
        let records = self.records();
        [records.index.sorted.len(), records.index.mesh_bytes]
    }

    pub fn plots_in_use(&self, area: &Area) -> Vec<Plot> {
        self.records().index.plots(area)
    }

    pub fn structure_bounds(&self) -> Option<[[f64; 3]; 2]> {
        self.records().index.bounds
    }

    pub fn model(&self, name: &str) -> Option<Model> {
        let records = self.records();
        match records.value(Key::of_name(name)) {
            Some(Value::Name(_, mesh)) => records.mesh(*mesh),
            _ => (name == Model::BOX).then(Model::cube),
        }
    }

    /// Sorted.
    pub fn model_names(&self) -> Vec<String> {
        let records = self.records();
        let keys = records.index.sorted.range(Key::Name(0)..=Key::Name(u64::MAX));
        let names = keys.filter_map(|&key| match records.value(key)? {
            Value::Name(name, _) => Some(name.clone()),
            _ => None,
        });
        BTreeSet::from_iter(names.chain([Model::BOX.into()])).into_iter().collect()
    }

    pub fn structure_keys(&self, number: u64) -> Vec<Key> {
        self.records().keys_of(Key::Structure, number).collect()
    }

    pub fn marker_keys(&self, MarkerId(id): MarkerId) -> Vec<Key> {
        let records = self.records();
        records.keys_of(Key::Marker, id).chain(records.keys_of(Key::Link, id)).collect()
    }

    pub fn structure(&self, number: u64) -> Option<Structure> {
        let key = *self.structure_keys(number).first()?;
        self.records().structure(key)
    }

    pub fn marker(&self, id: MarkerId) -> Option<Marker> {
        let key = *self.marker_keys(id).first()?;
        self.records().marker(key).cloned()
    }

    /// Those that reach into `area`, or have their origin there, sorted by id.
    pub fn structures(&self, area: &Area) -> Vec<Structure> {
        let records = self.records();
        let is_here = |key: &Key| matches!(records.value(*key), Some(Value::Structure(own)) if own.area().overlap(area).is_some());
        records
            .index
            .near(area)
            .into_iter()
            .filter(is_here)
            .filter_map(|key| records.structure(key))
            .collect()
    }

    pub fn markers(&self, area: &Area) -> Vec<Marker> {
        let records = self.records();
        let near = records.index.near(area).into_iter().filter_map(|key| records.marker(key));
        let touches = |own: &&Marker| own.areas().iter().any(|own| own.overlap(area).is_some());
        let mut all = Vec::from_iter(near.filter(touches).cloned());
        all.sort_by_key(Marker::id);
        all
    }

    pub fn shortcuts(&self) -> Vec<Link> {
        let records = self.records();
        let link = |&key: &Key| match records.marker(key)? {
            Marker::Link(link) => Some(link.clone()),
            _ => None,
        };
        records.index.shortcuts.iter().filter_map(link).collect()
    }

    /// It may be anywhere on the plots of `area`.
    pub fn has_link_in(&self, area: &Area) -> bool {
        let (records, block) = (self.records(), plots_of(area));
        let links = Key::Link(0, FIRST)..Key::RemovedBridge(FIRST[0], 0);
        match records.index.links {
            0..=64 => records.index.sorted.range(links).any(|key| key.touches(block)),
            _ => records.index.near(area).range(links).next().is_some(),
        }
    }

    /// Whether an edit has removed one of the recipe's bridges.
    pub fn is_removed(&self, id: StructureId) -> bool {
        matches!(id.origin(), Origin::Bridge(plot, hash) if self.records().contains(Key::RemovedBridge(plot, hash)))
    }
}
