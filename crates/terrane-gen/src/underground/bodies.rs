//! The shapes of beds and lodes. Each takes a known share of the rock.

use std::f64::consts::FRAC_PI_6;

use terrane_base::noise::hash::Seed;
use terrane_recipe::{Stratum, Vein};

use super::waves::{Fixed, hash, rate, signed, split};

/// Level beds, one in each period of height.
pub(super) struct Beds {
    seed: u64,
    rate: i64,
    share: f32,
}

impl Beds {
    pub fn new(rule: &Stratum, seed: Seed) -> Self {
        Self { seed: seed.0, rate: rate(rule.thickness / rule.share), share: rule.share as f32 }
    }

    #[inline(always)]
    pub fn hold(&self, height: i64) -> bool {
        if self.share >= 1.0 {
            return true;
        }
        let (period, within) = split(height.wrapping_mul(self.rate).wrapping_add(self.seed as i64));
        let dice = hash(self.seed, [period, 0, 0]);
        let thickness = self.share + 0.5 * self.share.min(1.0 - self.share) * signed(dice, 0);
        let start = (1.0 - thickness) * (0.5 + 0.5 * signed(dice, 1));
        (start..start + thickness).contains(&within)
    }
}

/// Space is cut into cubes, and each cube into lanes that run along x or along z. A lane may hold one
/// ellipsoid, so a position is tested against only one.
pub(super) struct Lodes {
    seed: u64,
    /// Of the cubes.
    rate: i64,
    /// Along each side of a cube.
    lanes: f32,
    /// A lane's size over its ellipsoid's, from 1 to 2.
    room: f32,
    /// That a lane holds one, out of 2^32.
    chance: u64,
}

impl Lodes {
    pub fn new(rule: &Vein, seed: Seed) -> Self {
        let lanes = rule.length.map_or(12.0, |length| (length / rule.thickness).round());
        let room = libm::cbrt(FRAC_PI_6 / rule.share).min(2.0);
        let chance = rule.share * room * room * room / FRAC_PI_6;
        Self {
            seed: seed.0,
            rate: rate(lanes * room * rule.thickness),
            lanes: lanes as f32,
            room: room as f32,
            chance: (chance * (1_u64 << 32) as f64) as u64,
        }
    }

    #[inline(always)]
    pub fn hold(&self, position: Fixed) -> bool {
        let [(x, u), (y, v), (z, w)] =
            position.map(|c| split(c.wrapping_mul(self.rate).wrapping_add(self.seed as i64)));
        let cube = hash(self.seed, [x, y, z]);
        let (along, across) = if cube >> 63 == 0 { (u, w) } else { (w, u) };
        let (across, up) = (across * self.lanes, v * self.lanes);
        let lane = [across as i32, up as i32];
        let dice = hash(cube, [lane[0] as u64, lane[1] as u64, 0]);
        if dice >> 32 >= self.chance {
            return false;
        }
        // In the ellipsoid's radii. It slides about in its lane, and slants across it.
        let from_middle = |within: f32| (2.0 * within - 1.0) * self.room;
        let slack = self.room - 1.0;
        let along = from_middle(along) - slack * signed(dice, 0);
        let across = from_middle(across - lane[0] as f32) - slack * along * signed(dice, 1);
        let up = from_middle(up - lane[1] as f32) - slack * signed(dice, 2);
        along * along + across * across + up * up < 1.0
    }
}
