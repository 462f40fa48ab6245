//! Structures and markers, one to a record, and the models that structures are instances of.
//!
//! A mesh is kept under its hash, and is never deleted. It counts in no hash of its own, and goes into
//! each region that uses it. The names of models belong to the region at the origin.

mod index;
mod key;
mod reading;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrane_base::Result;
use terrane_base::grid::{Area, Rect, check_position};
use xxhash_rust::xxh3::xxh3_64;

use self::index::Index;
use self::key::{ORIGIN, plots_of};
use crate::sparse::{
    Changed, Diff, Effects, Held, Kind, Planned, Records, Replace, Subject, Table, encode,
};
use crate::structure::{MAX_WIDTH, Marker, Model, Placed, check_name};

pub use self::key::Key;

pub struct Built;

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Value {
    Mesh(Model),
    Name(String, u64),
    Structure(Placed),
    Marker(Marker),
    /// With two corners of the rectangle around it.
    RemovedBridge([[f64; 2]; 2]),
}

impl Kind for Built {
    const SHELF: &str = "built";
    const FORMAT: i64 = 2;
    const PAGES: bool = false;
    const MAX_BYTES: usize = 8 << 20;

    type Key = Key;
    type Value = Value;
    type Diff = Put;
    type Bounds = ();
    type Index = Index;

    fn area(key: Key, _: f64) -> Area {
        // A region that holds any of it has all of it.
        key.blocks()[0][0].area()
    }

    fn encode(value: &Value) -> Vec<u8> {
        encode(value)
    }

    fn decode(key: Key, bytes: &[u8]) -> Option<Value> {
        let value = postcard::from_bytes(bytes).ok()?;
        let is_sound = match (key, &value) {
            (Key::Mesh(hash), Value::Mesh(model)) => model.hash() == hash,
            (_, Value::Name(name, _)) => check_name("", name).is_ok() && key == Key::of_name(name),
            (Key::Structure(number, _), Value::Structure(placed)) => {
                placed.check().is_ok() && key == Key::of_structure(number, placed)
            }
            (_, Value::Marker(marker)) => marker.check().is_ok() && key == Key::of_marker(marker),
            (Key::RemovedBridge(plot, _), Value::RemovedBridge(corners)) => {
                let near = plot.area().grown(4.0 * MAX_WIDTH);
                check_position(&plot.area().min).is_ok()
                    && corners.iter().all(|&own| near.contains(own))
            }
            _ => false,
        };
        is_sound.then_some(value)
    }

    fn bytes(value: &Value) -> usize {
        match value {
            Value::Mesh(model) => model.bytes(),
            Value::Marker(Marker::Zone(zone)) => size_of::<Value>() + size_of_val(&zone.points[..]),
            _ => size_of::<Value>(),
        }
    }

    fn hash(key: Key, encoded: &[u8]) -> u64 {
        if matches!(key, Key::Mesh(_)) { 0 } else { xxh3_64(&[&encode(&key), encoded].concat()) }
    }

    fn is_in(key: Key, area: &Area, _: f64) -> bool {
        matches!(key, Key::Mesh(_)) || key.touches(plots_of(area))
    }

    fn keys_in(records: &Records<Self>, area: &Area, _: f64) -> Vec<Key> {
        let mut keys = records.index.near(area);
        let meshes =
            Vec::from_iter(keys.iter().filter_map(|key| match &**records.resident.peek(key)? {
                Value::Name(_, mesh) | Value::Structure(Placed { mesh, .. }) => {
                    Some(Key::Mesh(*mesh))
                }
                _ => None,
            }));
        keys.extend(meshes.into_iter().filter(|&key| records.contains(key)));
        keys.into_iter().collect()
    }

    fn plan(
        table: &Table<Self>,
        diffs: &[(Key, Put)],
        _: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        table.pair_with_records(diffs)
    }
}

/// A whole new record, which the index is told of.
#[derive(Clone)]
pub struct Put(pub Held<Built>);

impl Put {
    pub fn of(value: Value) -> Self {
        Self(Some(Arc::new(value)))
    }
}

/// What a record's coming or going changes.
fn reach(value: &Value) -> (Subject, Vec<Area>) {
    match value {
        Value::Structure(placed) => (Subject::Structure, vec![placed.area()]),
        Value::Marker(marker @ Marker::Link(_)) => (Subject::Marker, marker.areas().into()),
        Value::Marker(marker) => (Subject::Marker, vec![marker.areas()[0]]),
        Value::RemovedBridge([min, max]) => (Subject::Structure, vec![Area::new(*min, *max)]),
        _ => (Subject::Data, vec![Area::around(ORIGIN.area().centre(), 0.0)]),
    }
}

fn is_same_door(old: &Held<Built>, new: &Held<Built>) -> bool {
    match (old.as_deref(), new.as_deref()) {
        (Some(Value::Marker(Marker::Door(old))), Some(Value::Marker(Marker::Door(new)))) => {
            (old.position, old.size, old.angle) == (new.position, new.size, new.angle)
        }
        _ => false,
    }
}

impl Diff<Built> for Put {
    fn between(_: Held<Built>, new: Held<Built>) -> Self {
        Self(new)
    }

    fn apply(&self, key: Key, record: &mut Held<Built>, effects: Effects<Built>) -> Option<Self> {
        if *record == self.0 || matches!(key, Key::Mesh(_)) && record.is_some() {
            return None;
        }
        let old = std::mem::replace(record, self.0.clone());
        old.iter().for_each(|_| effects.index.remove(key));
        record.iter().for_each(|new| effects.index.insert(key, new));
        let (is_door, first) = (is_same_door(&old, record), effects.changes.len());
        for (subject, areas) in old.iter().chain(&*record).map(|value| reach(value)) {
            let subject = if is_door { Subject::Door } else { subject };
            for rect in areas.iter().map(|area| Rect::covering(area, effects.spacing)) {
                let changed = Changed::of(subject, rect);
                effects
                    .changes
                    .extend((!effects.changes[first..].contains(&changed)).then_some(changed));
            }
        }
        Some(Self(old))
    }

    fn heap_bytes(&self) -> usize {
        self.0.as_deref().map_or(0, Built::bytes)
    }

    fn write(&self, out: &mut Vec<u8>) {
        Replace::<Built>(self.0.clone()).write(out);
    }

    fn read(key: Key, bytes: &[u8]) -> Option<(Self, &[u8])> {
        Replace::<Built>::read(key, bytes).map(|(own, rest)| (Self(own.0), rest))
    }
}
