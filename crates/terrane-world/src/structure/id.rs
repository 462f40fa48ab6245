//! The ids of structures and markers, and what data can be attached to.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use terrane_base::{Error, Result};
use terrane_gen::props::{Plot, PropId};

/// The top 32 bits of an id that is not a building's. No plot lies so far north.
const PLACED: u32 = 1 << 31;
const BRIDGE: u32 = PLACED + 1;

/// Names a structure for good, on every machine.
///
/// One that an edit added is written as a number. The recipe's bridges and buildings are written as
/// text that starts with `b` or `p`. Each parses back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StructureId(u128);

/// What put a structure there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Placed(u64),
    /// The plot of its middle, and a hash of its name.
    Bridge(Plot, u32),
    Building(PropId),
}

impl StructureId {
    /// Of the structure that was added with this number.
    pub fn new(number: u64) -> Self {
        Self(u128::from(PLACED) << 96 | u128::from(number))
    }

    pub(crate) fn of_bridge(plot: Plot, hash: u32) -> Self {
        let parts = [BRIDGE, plot.z as u32, plot.x as u32, hash];
        Self(parts.into_iter().fold(0, |bits, part| bits << 32 | u128::from(part)))
    }

    pub(crate) fn origin(self) -> Origin {
        match [96, 64, 32, 0].map(|shift| (self.0 >> shift) as u32) {
            [PLACED, 0, ..] => Origin::Placed(self.0 as u64),
            [BRIDGE, z, x, hash] => Origin::Bridge(Plot { z: z as i32, x: x as i32 }, hash),
            _ => Origin::Building(PropId::from_bits(self.0)),
        }
    }

    /// The prop that it is too, if it is one of the recipe's buildings.
    pub fn prop(self) -> Option<PropId> {
        if let Origin::Building(prop) = self.origin() { Some(prop) } else { None }
    }

    /// As a number, for hosts that cannot hold this type.
    pub fn to_bits(self) -> u128 {
        self.0
    }

    /// Undoes [`StructureId::to_bits`].
    pub fn from_bits(bits: u128) -> Self {
        Self(bits)
    }
}

impl fmt::Display for StructureId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.origin() {
            Origin::Placed(number) => number.fmt(out),
            Origin::Bridge(plot, hash) => write!(out, "b{hash:08x}_{}_{}", plot.x, plot.z),
            Origin::Building(prop) => prop.fmt(out),
        }
    }
}

impl FromStr for StructureId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let bridge = || {
            let [hash, x, z] = Vec::from_iter(text.strip_prefix('b')?.split('_'))[..] else {
                return None;
            };
            let plot = Plot { x: x.parse().ok()?, z: z.parse().ok()? };
            Some(Self::of_bridge(plot, u32::from_str_radix(hash, 16).ok()?))
        };
        let building = || Some(Self(text.parse::<PropId>().ok()?.to_bits()));
        let id = text.parse().ok().map(Self::new).or_else(bridge).or_else(building);
        id.ok_or_else(|| Error::argument(format!("`{text}` is not a structure's id")))
    }
}

impl Serialize for StructureId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return serializer.collect_str(self);
        }
        ((self.0 >> 64) as u64, self.0 as u64).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StructureId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            let (high, low): (u64, u64) = Deserialize::deserialize(deserializer)?;
            return Ok(Self(u128::from(high) << 64 | u128::from(low)));
        }
        Written::deserialize(deserializer)?.parse(Self::new)
    }
}

/// An id as people write it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an id, as a whole number or as text")]
enum Written {
    Number(u64),
    Text(String),
}

impl Written {
    fn parse<T: FromStr<Err: fmt::Display>, E: de::Error>(
        self,
        of_number: fn(u64) -> T,
    ) -> Result<T, E> {
        match self {
            Self::Number(number) => Ok(of_number(number)),
            Self::Text(text) => text.parse().map_err(E::custom),
        }
    }
}

/// Reads the number that is chosen for a structure. Reports give it as text.
pub(super) fn chosen_number<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<u64>, D::Error> {
    if !deserializer.is_human_readable() {
        return Option::deserialize(deserializer);
    }
    Option::<Written>::deserialize(deserializer)?.map(|own| own.parse(|number| number)).transpose()
}

/// Names a link, a door or a zone for good, on every machine.
///
/// In JSON it is written as text, since JavaScript's numbers hold only 53 bits, and is read from a number too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MarkerId(pub u64);

impl fmt::Display for MarkerId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl FromStr for MarkerId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal =
            |_| Error::argument(format!("`{text}` is not the id of a link, a door or a zone"));
        text.trim().parse().map(Self).map_err(refusal)
    }
}

impl Serialize for MarkerId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return serializer.collect_str(self);
        }
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MarkerId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return u64::deserialize(deserializer).map(Self);
        }
        Written::deserialize(deserializer)?.parse(Self)
    }
}

/// What the game's bytes are attached to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Anchor {
    /// They go when it is removed.
    Prop(PropId),
    /// They move with it, and go when it is removed.
    Structure(StructureId),
    /// The square metre that holds `[x, z]`. It is listed by its north-west corner.
    Ground([f64; 2]),
}
