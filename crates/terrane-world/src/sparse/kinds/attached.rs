//! The game's bytes on props, structures and ground, in four records to a plot.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrane_base::Result;
use terrane_base::grid::{Area, Rect, check_position};
use terrane_gen::props::{PLOT_SIDE, Plot, PropId};
use xxhash_rust::xxh3::xxh3_64;

use super::props::{is_plot_in, plot_count};
use crate::sparse::{Changed, Diff, Effects, Held, Kind, Planned, Records, Subject, Table, encode};
use crate::structure::{Anchor, StructureId};
use crate::world::MemoryCaps;

/// In bytes. An edit copies and hashes the record that it changes.
pub const MAX_RECORD: usize = 4 << 20;
const PARTS: u8 = 4;
/// The bytes of an entry before its data: its owner, and a length of four.
const HEADER: usize = size_of::<Owner>() + 4;

pub struct Attached;

/// An [`Anchor`] as it is stored: its variant, and then its id or its corner, big-endian.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Owner([u8; 17]);

impl Owner {
    /// A building has one owner, whether it is named as a prop or as a structure.
    pub fn of(anchor: Anchor) -> Self {
        let (tag, bits) = match anchor {
            Anchor::Prop(id) => (0, id.to_bits()),
            Anchor::Structure(id) => (id.prop().is_none().into(), id.to_bits()),
            Anchor::Ground(point) => {
                let [x, z] = point.map(|c| u128::from(c.floor() as i64 as u64));
                (2, z << 64 | x)
            }
        };
        let mut bytes = [tag; 17];
        bytes[1..].copy_from_slice(&bits.to_be_bytes());
        Self(bytes)
    }

    pub fn anchor(self) -> Anchor {
        let [tag, bits @ ..] = self.0;
        match (tag, u128::from_be_bytes(bits)) {
            (0, bits) => Anchor::Prop(PropId::from_bits(bits)),
            (1, bits) => Anchor::Structure(StructureId::from_bits(bits)),
            (_, bits) => Anchor::Ground([bits, bits >> 64].map(|c| c as i64 as f64)),
        }
    }

    /// Its record, if it is on `plot`. Ground goes by quarters, so that neighbours page together.
    pub fn key(self, plot: Plot) -> Key {
        let part = match self.anchor() {
            Anchor::Ground(point) => {
                let [east, south] =
                    point.map(|c| u8::from(c.rem_euclid(PLOT_SIDE) >= PLOT_SIDE / 2.0));
                2 * south + east
            }
            _ => xxh3_64(&self.0) as u8 % PARTS,
        };
        (plot, part)
    }
}

pub type Key = (Plot, u8);

/// Entries one after another, sorted by owner. They stay encoded, so a small one takes little memory.
#[derive(Default, PartialEq)]
pub struct Entries(Vec<u8>);

impl Entries {
    /// It ends early at one that is cut off.
    pub fn iter(&self) -> impl Iterator<Item = (Owner, &[u8])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (owner, after) = rest.split_first_chunk()?;
            let (length, after) = after.split_first_chunk()?;
            let (data, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            rest = after;
            Some((Owner(*owner), data))
        })
    }

    pub fn get(&self, owner: Owner) -> Option<&[u8]> {
        self.iter().find(|own| own.0 == owner).map(|(_, data)| data)
    }

    /// In bytes.
    pub fn size_after(&self, changes: &Changes) -> usize {
        let size = |data: Option<&[u8]>| data.map_or(0, |data| HEADER + data.len());
        let each =
            changes.0.iter().map(|(&owner, new)| [size(self.get(owner)), size(new.as_deref())]);
        each.fold(self.0.len(), |all, [old, new]| all - old + new)
    }

    fn push(&mut self, owner: Owner, data: &[u8]) {
        self.0.extend(owner.0);
        self.0.extend((data.len() as u32).to_le_bytes());
        self.0.extend(data);
    }
}

/// New bytes for some owners; `None` takes them away.
#[derive(Clone, Default)]
pub struct Changes(pub BTreeMap<Owner, Option<Vec<u8>>>);

impl Kind for Attached {
    const SHELF: &str = "attached";
    const FORMAT: i64 = 2;
    const PAGES: bool = true;
    const MAX_BYTES: usize = MAX_RECORD;

    type Key = Key;
    type Value = Entries;
    type Diff = Changes;
    type Bounds = ();
    type Index = ();

    fn cap(caps: &MemoryCaps) -> usize {
        caps.data
    }

    fn area((plot, _): Key, _: f64) -> Area {
        plot.area()
    }

    fn encode(entries: &Entries) -> Vec<u8> {
        entries.0.clone()
    }

    fn decode((plot, part): Key, bytes: &[u8]) -> Option<Entries> {
        let entries = Entries(bytes.into());
        let size: usize = entries.iter().map(|(_, data)| HEADER + data.len()).sum();
        let is_sound = size == bytes.len()
            && size > 0
            && check_position(&plot.area().min).is_ok()
            && entries.iter().is_sorted_by(|a, b| a.0 < b.0)
            && entries.iter().all(|(owner, _)| owner.key(plot).1 == part);
        is_sound.then_some(entries)
    }

    fn bytes(entries: &Entries) -> usize {
        entries.0.capacity()
    }

    fn is_in((plot, _): Key, area: &Area, _: f64) -> bool {
        is_plot_in(plot, area)
    }

    fn keys_in(records: &Records<Self>, area: &Area, spacing: f64) -> Vec<Key> {
        if plot_count(area) * f64::from(PARTS) >= records.keys().len() as f64 {
            return records.keys().filter(|&key| Self::is_in(key, area, spacing)).collect();
        }
        let all = Plot::covering(area).flat_map(|plot| (0..PARTS).map(move |part| (plot, part)));
        all.filter(|&key| records.contains(key)).collect()
    }

    fn plan(
        table: &Table<Self>,
        diffs: &[(Key, Changes)],
        _: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        table.pair_with_records(diffs)
    }
}

impl Diff<Attached> for Changes {
    fn between(old: Held<Attached>, new: Held<Attached>) -> Self {
        let [old, new] = [old, new].map(Option::unwrap_or_default);
        let gone = old.iter().map(|(owner, _)| (owner, None));
        Self(gone.chain(new.iter().map(|(owner, data)| (owner, Some(data.into())))).collect())
    }

    fn apply(
        &self,
        (plot, _): Key,
        record: &mut Held<Attached>,
        effects: Effects<Attached>,
    ) -> Option<Self> {
        let (old, mut undo) = (record.clone().unwrap_or_default(), Self::default());
        let (mut new, mut entries, mut copied) = (Entries::default(), old.iter().peekable(), 0);
        for (&owner, data) in &self.0 {
            let start = copied;
            while let Some((_, before)) = entries.next_if(|own| own.0 < owner) {
                copied += HEADER + before.len();
            }
            new.0.extend(&old.0[start..copied]);
            let was = entries.next_if(|own| own.0 == owner).map(|(_, data)| data);
            copied += was.map_or(0, |was| HEADER + was.len());
            data.iter().for_each(|data| new.push(owner, data));
            undo.0.extend((was != data.as_deref()).then(|| (owner, was.map(Into::into))));
        }
        if undo.0.is_empty() {
            return None;
        }
        new.0.extend(&old.0[copied..]);
        new.0.shrink_to_fit();
        *record = (!new.0.is_empty()).then(|| Arc::new(new));
        effects
            .changes
            .push(Changed::of(Subject::Data, Rect::covering(&plot.area(), effects.spacing)));
        Some(undo)
    }

    fn heap_bytes(&self) -> usize {
        /// A node of the map, which has room for eleven.
        const NODE: usize = 480;
        let data: usize = self.0.values().flatten().map(Vec::len).sum();
        NODE * self.0.len().div_ceil(6) + data
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend(encode(&self.0));
    }

    fn read(_: Key, bytes: &[u8]) -> Option<(Self, &[u8])> {
        postcard::take_from_bytes(bytes).ok().map(|(own, rest)| (Self(own), rest))
    }
}

impl Table<Attached> {
    pub fn data(&self, owner: Owner, plot: Plot) -> Result<Option<Vec<u8>>> {
        Ok(self.get(owner.key(plot), None)?.and_then(|entries| entries.get(owner).map(Into::into)))
    }

    /// The records on the plots of `area`, sorted.
    pub fn keys_on(&self, area: &Area) -> Vec<Key> {
        let mut keys = Attached::keys_in(&self.records(), area, self.spacing);
        keys.sort_unstable();
        keys
    }
}
