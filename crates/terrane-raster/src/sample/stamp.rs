//! A small picture of heights, which travels inside an edit or shapes a site.

use serde::{Deserialize, Serialize};
use terrane_base::{Error, Result};

/// A grey picture for `Edit::Stamp`, of at most 256 × 256 pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stamp {
    size: [u16; 2],
    values: Vec<u16>,
}

impl Stamp {
    pub(crate) const MAX_SIDE: usize = 256;

    /// From columns and rows, and a value for each pixel, row by row from the top left.
    /// 0 is black and 65535 white.
    pub fn new(size: [usize; 2], values: Vec<u16>) -> Result<Self> {
        let stamp = Self { size: size.map(|side| side.min(u16::MAX.into()) as u16), values };
        stamp.check().map(|()| stamp)
    }

    /// A stamp that was deserialised has not been through `new`.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        let ([width, height], most) = (self.size.map(usize::from), Self::MAX_SIDE);
        if !(1..=most).contains(&width) || !(1..=most).contains(&height) {
            return Err(Error::limit(format!(
                "the stamp is {width} × {height} pixels; use 1 to {most} a side"
            )));
        }
        if self.values.len() != width * height {
            let found = self.values.len();
            return Err(Error::argument(format!(
                "a stamp of {width} × {height} needs {} values, not {found}",
                width * height
            )));
        }
        Ok(())
    }

    /// Its sides, as shares of the longer one.
    #[doc(hidden)]
    pub fn proportions(&self) -> [f64; 2] {
        self.size.map(|side| f64::from(side) / f64::from(self.size[0].max(self.size[1])))
    }

    /// From 0 to 1, at a place that is 0 to 1 across and down.
    #[doc(hidden)]
    pub fn at(&self, place: [f64; 2]) -> f64 {
        let [(left, right, east), (top, bottom, south)] = [0, 1].map(|axis| {
            let last = usize::from(self.size[axis]) - 1;
            let along = place[axis] * last as f64;
            let first = (along as usize).min(last);
            (first, (first + 1).min(last), along - first as f64)
        });
        let value = |column: usize, row: usize| {
            f64::from(self.values[row * usize::from(self.size[0]) + column])
        };
        let row = |row: usize| value(left, row) + (value(right, row) - value(left, row)) * east;
        (row(top) + (row(bottom) - row(top)) * south) / 65_535.0
    }
}
