//! What a kind of sparse state must say of itself. Everything else is written once, over this.

use std::hash::Hash;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::store::{pack, unpack};
use xxhash_rust::xxh3::xxh3_64;

use super::{Changed, Records, Table};
use crate::world::MemoryCaps;

/// A record's value; `None` where nothing is edited.
pub type Held<K> = Option<Arc<<K as Kind>::Value>>;
/// Reads a record.
pub type Fetch<'a, K> = &'a dyn Fn(<K as Kind>::Key) -> Result<Held<K>>;

/// Records of one type, each of which covers a small part of the world.
pub trait Kind: Sized + 'static {
    /// Its shelf in a save.
    const SHELF: &'static str;
    /// The first format of saves and regions that has it.
    const FORMAT: i64;
    /// Whether its records leave memory past their cap.
    const PAGES: bool;
    /// The most that `encode` gives.
    const MAX_BYTES: usize;

    /// Derived records sort after those that they are made from.
    type Key: Copy + Ord + Hash + Serialize + DeserializeOwned + Send + Sync;
    type Value: PartialEq + Send + Sync;
    /// [`Replace`], unless records are too large to copy for each edit.
    type Diff: Diff<Self>;
    /// What is known of a record while it is paged out, besides its hash.
    type Bounds: Copy + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync;
    /// What it keeps over all its records, to answer queries without reading them.
    type Index: Default + Send;

    /// The cap on its records in memory, if they page.
    fn cap(caps: &MemoryCaps) -> usize {
        caps.edits
    }

    /// The part of the world that a record covers.
    fn area(key: Self::Key, spacing: f64) -> Area;

    fn encode(value: &Self::Value) -> Vec<u8>;

    /// `None` unless edits could have led to it, since the bytes may come from anywhere.
    fn decode(key: Self::Key, bytes: &[u8]) -> Option<Self::Value>;

    /// The memory that it takes.
    fn bytes(value: &Self::Value) -> usize;

    fn encode_key(key: Self::Key) -> Vec<u8> {
        encode(&key)
    }

    fn decode_key(bytes: &[u8]) -> Option<Self::Key> {
        postcard::from_bytes(bytes).ok()
    }

    fn hash(key: Self::Key, encoded: &[u8]) -> u64 {
        xxh3_64(&[&Self::encode_key(key), encoded].concat())
    }

    fn bounds(_value: &Self::Value) -> Self::Bounds {
        Self::Bounds::default()
    }

    /// Called with each record as it is set or opened. Only a kind that pages gets true bounds.
    fn note(_index: &mut Self::Index, _key: Self::Key, _bounds: Self::Bounds) {}

    /// Appends a record to the bytes of a region.
    fn write_to_region(value: &Self::Value, out: &mut Vec<u8>) {
        out.extend(encode(&pack(&Self::encode(value))));
    }

    /// The record at the start of `bytes`, and the rest of them.
    fn read_from_region(key: Self::Key, bytes: &[u8]) -> Option<(Self::Value, &[u8])> {
        let (packed, rest): (&[u8], _) = postcard::take_from_bytes(bytes).ok()?;
        let length = u32::from_le_bytes(*packed.first_chunk()?) as usize;
        let encoded = (length <= Self::MAX_BYTES).then(|| unpack(packed))??;
        Some((Self::decode(key, &encoded)?, rest))
    }

    /// Whether a record belongs to the region of `area`.
    fn is_in(key: Self::Key, area: &Area, spacing: f64) -> bool {
        !Self::is_derived(key) && Self::area(key, spacing).overlap(area).is_some()
    }

    /// The records in the region of `area`, in any order.
    fn keys_in(records: &Records<Self>, area: &Area, spacing: f64) -> Vec<Self::Key> {
        records.keys().filter(|&key| Self::is_in(key, area, spacing)).collect()
    }

    /// Does all of an edit that can fail, and changes nothing. It adds the diffs of derived
    /// records, and the `changes` that the diffs do not report by themselves.
    fn plan(
        table: &Table<Self>,
        diffs: &[(Self::Key, Self::Diff)],
        changes: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        let areas = diffs.iter().map(|(key, _)| Self::area(*key, table.spacing));
        changes.extend(areas.map(|area| Changed::anything_in(&area, table.spacing)));
        table.pair_with_records(diffs)
    }

    /// Whether a record is made from others, and so is no part of hashes, regions and undo.
    fn is_derived(_key: Self::Key) -> bool {
        false
    }

    /// The derived records that are made from this one.
    fn dependants(_key: Self::Key) -> Vec<Self::Key> {
        Vec::new()
    }

    /// Makes a derived record.
    fn derive(_key: Self::Key, _fetch: Fetch<Self>) -> Result<Held<Self>> {
        Ok(None)
    }
}

/// What an edit does to one record.
pub trait Diff<K: Kind>: Clone + Send + Sync {
    fn between(old: Held<K>, new: Held<K>) -> Self;

    /// Returns what would undo it; `None` if it changed nothing.
    fn apply(&self, key: K::Key, record: &mut Held<K>, effects: Effects<K>) -> Option<Self>;

    /// The record that it leaves, if it holds all of that. It is then hashed outside the lock.
    fn outcome(&self) -> Option<&K::Value> {
        None
    }

    /// The memory that it holds on the heap.
    fn heap_bytes(&self) -> usize;

    /// For the temporary file of the undo history. The layout may change in any release.
    fn write(&self, out: &mut Vec<u8>);

    /// The diff at the start of `bytes`, and the rest of them.
    fn read(key: K::Key, bytes: &[u8]) -> Option<(Self, &[u8])>;
}

/// What a diff may change besides its record.
pub struct Effects<'a, K: Kind> {
    pub index: &'a mut K::Index,
    pub changes: &'a mut Vec<Changed>,
    pub spacing: f64,
}

/// A diff, with its record as that is now.
pub struct Planned<K: Kind> {
    pub key: K::Key,
    pub record: Held<K>,
    pub diff: K::Diff,
}

/// A diff that is a whole new record.
pub struct Replace<K: Kind>(pub Held<K>);

impl<K: Kind> Clone for Replace<K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Kind> Diff<K> for Replace<K> {
    fn between(_: Held<K>, new: Held<K>) -> Self {
        Self(new)
    }

    fn apply(&self, _: K::Key, record: &mut Held<K>, _: Effects<K>) -> Option<Self> {
        (*record != self.0).then(|| Self(std::mem::replace(record, self.0.clone())))
    }

    fn outcome(&self) -> Option<&K::Value> {
        self.0.as_deref()
    }

    fn heap_bytes(&self) -> usize {
        self.0.as_deref().map_or(0, K::bytes)
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push(self.0.is_some().into());
        self.0.iter().for_each(|value| K::write_to_region(value, out));
    }

    fn read(key: K::Key, bytes: &[u8]) -> Option<(Self, &[u8])> {
        match bytes.split_first()? {
            (0, rest) => Some((Self(None), rest)),
            (_, rest) => {
                K::read_from_region(key, rest).map(|(value, rest)| (Self(Some(value.into())), rest))
            }
        }
    }
}

/// Writing plain values to a vector cannot fail.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}
