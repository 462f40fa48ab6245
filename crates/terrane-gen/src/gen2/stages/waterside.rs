//! What the water's stages leave in the scratch, for those that build beside rivers and lakes.

use super::near_rivers::NearRivers;
use super::shores::NearLakes;
use crate::gen2::units::Units;
use crate::kernels::near_lines::NearLines;
use crate::kernels::ramp::{greater, smooth};
use crate::samples::Scratch;

/// In metres: how far behind a bank the ground is free to move.
const EASING: f32 = 2.0;

/// Of the grid that was last filled with a scratch.
pub(in crate::gen2) struct Waterside<'a> {
    rivers: &'a NearLines,
    lakes: &'a NearLakes,
    units: &'a Units,
}

impl Waterside<'_> {
    pub fn with<R>(
        units: &Units,
        scratch: &mut Scratch,
        work: impl FnOnce(&Waterside, &mut Scratch) -> R,
    ) -> R {
        scratch.with(|NearRivers(rivers), scratch| {
            scratch.with(|lakes, scratch| work(&Waterside { rivers, lakes, units }, scratch))
        })
    }

    /// In metres from the water. Nearer than this, the ground may be held as it is.
    pub fn held(units: &Units) -> f32 {
        units.bank_width() + EASING
    }

    /// Metres from a river's bank, and below 0 in it. It is infinite beyond the reach of rivers.
    pub fn to_river(&self, at: usize) -> f32 {
        let edge = self.rivers.edges[at];
        if edge < self.units.river_reach() { edge } else { f32::INFINITY }
    }

    /// The same for the nearest river or lake, and the level of that.
    pub fn to_water(&self, at: usize) -> (f32, f32) {
        let shore = -self.lakes.inward[at];
        match shore < self.units.shore_reach().min(self.to_river(at)) {
            true => (shore, self.lakes.levels[at]),
            false => (self.to_river(at), self.rivers.levels[at]),
        }
    }

    /// As much of a change of height as dams no river, and drains no lake.
    #[inline(always)]
    pub fn allowed(&self, at: usize, change: f32) -> f32 {
        let free = |distance: f32| smooth((distance - self.units.bank_width()) * (1.0 / EASING));
        free(self.rivers.edges[at]) * greater(change, change * free(-self.lakes.inward[at]))
    }
}
