//! The plots that props are kept in, and ids that say where to look for a prop.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use terrane_base::grid::Area;
use terrane_base::{Error, Result};

/// In metres, whatever the world's spacing.
pub const PLOT_SIDE: f64 = 64.0;

/// A square of ground. It holds the props on its north and west edges, and not those on the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Plot {
    pub z: i32,
    pub x: i32,
}

impl Plot {
    #[inline]
    pub fn containing(point: [f64; 2]) -> Self {
        let [x, z] = point.map(|c| (c / PLOT_SIDE).floor() as i32);
        Self { x, z }
    }

    /// Every plot that holds a point of `area`, row by row.
    #[inline]
    pub fn covering(area: &Area) -> impl Iterator<Item = Self> + use<> {
        let (first, last) = (Self::containing(area.min), Self::containing(area.max));
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Self { x, z }))
    }

    #[inline]
    pub fn area(&self) -> Area {
        let min = [self.x, self.z].map(|c| f64::from(c) * PLOT_SIDE);
        Area { min, max: min.map(|c| c + PLOT_SIDE) }
    }
}

/// What put a prop there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Scattered = 0,
    /// A lone painted pixel, or a site's lot.
    Dot = 1,
    Patch = 2,
    Added = 3,
}

/// Names a prop for good: on every machine, and whatever other kinds the recipe gains.
///
/// It is written as text such as `p5c1e90aa_-3_12_2f41c07`, and parses back from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PropId {
    #[doc(hidden)]
    pub plot: Plot,
    /// See `PropKind::tag`.
    #[doc(hidden)]
    pub kind: u32,
    /// Its origin in the top two bits, then its place in the plot or, if added, a serial number.
    pub(crate) local: u32,
}

impl PropId {
    pub(crate) const MAX_SERIAL: u32 = (1 << 30) - 1;
    /// Serial numbers from this one on are the caller's to choose.
    #[doc(hidden)]
    pub const FIRST_CHOSEN: u32 = 1 << 29;

    /// From its place to 2 mm, which no two of a kind and an origin share.
    pub(super) fn at(point: [f64; 2], kind: u32, origin: Origin) -> Self {
        let plot = Plot::containing(point);
        let corner = plot.area().min;
        let [x, z] = [0, 1].map(|i| (((point[i] - corner[i]) * 512.0) as u32).min(0x7FFF));
        Self { plot, kind, local: (origin as u32) << 30 | z << 15 | x }
    }

    #[doc(hidden)]
    #[inline]
    pub fn added(plot: Plot, kind: u32, serial: u32) -> Self {
        Self { plot, kind, local: (Origin::Added as u32) << 30 | serial }
    }

    /// Where one of the recipe's props stands, to 2 mm.
    pub(super) fn near(self) -> [f64; 2] {
        let (corner, steps) =
            (self.plot.area().min, [self.local & 0x7FFF, self.local >> 15 & 0x7FFF]);
        [0, 1].map(|axis| corner[axis] + f64::from(steps[axis]) / 512.0)
    }

    #[doc(hidden)]
    #[inline]
    pub fn is_added(self) -> bool {
        self.local >> 30 == Origin::Added as u32
    }

    #[doc(hidden)]
    pub fn is_chosen(self) -> bool {
        self.is_added() && self.serial() >= Self::FIRST_CHOSEN
    }

    /// Of an added prop whose number was not chosen: how many were added to its plot before it.
    #[doc(hidden)]
    #[inline]
    pub fn serial(self) -> u32 {
        self.local & Self::MAX_SERIAL
    }

    /// As a number, for hosts that cannot hold this type.
    #[inline]
    pub fn to_bits(self) -> u128 {
        let parts = [self.plot.z as u32, self.plot.x as u32, self.kind, self.local];
        parts.into_iter().fold(0, |bits, part| bits << 32 | u128::from(part))
    }

    /// Undoes [`PropId::to_bits`].
    #[inline]
    pub fn from_bits(bits: u128) -> Self {
        let [z, x, kind, local] = [96, 64, 32, 0].map(|shift| (bits >> shift) as u32);
        Self { plot: Plot { x: x as i32, z: z as i32 }, kind, local }
    }
}

impl fmt::Display for PropId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The letter keeps spreadsheets from reading it as a number.
        write!(out, "p{:08x}_{}_{}_{:x}", self.kind, self.plot.x, self.plot.z, self.local)
    }
}

impl FromStr for PropId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let parts: Vec<&str> = text.trim().strip_prefix('p')?.split('_').collect();
            let [kind, x, z, local] = parts[..] else { return None };
            let hex = |digits| u32::from_str_radix(digits, 16).ok();
            let plot = Plot { x: x.parse().ok()?, z: z.parse().ok()? };
            Some(Self { plot, kind: hex(kind)?, local: hex(local)? })
        };
        parse().ok_or_else(|| {
            Error::argument(format!("`{text}` is not a prop's id; copy one from props.csv"))
        })
    }
}

impl Serialize for PropId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return serializer.collect_str(self);
        }
        (self.plot, self.kind, self.local).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PropId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return String::deserialize(deserializer)?.parse().map_err(de::Error::custom);
        }
        let (plot, kind, local) = Deserialize::deserialize(deserializer)?;
        Ok(Self { plot, kind, local })
    }
}
