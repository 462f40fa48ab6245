//! What digging and filling leave in a cube of 16 voxels a side.
//!
//! A sample holds limits on the signed distance, not the distance. So a tunnel stays where it is whatever
//! happens to the ground over it, and any number of edits fold into two bytes.

use serde::{Deserialize, Serialize};
use terrane_base::grid::Rect;

pub const SIDE: usize = 16;
const COLUMNS: usize = SIDE * SIDE;
const SAMPLES: usize = COLUMNS * SIDE;
/// Distances are whole numbers of this many to a voxel, and negative in solid ground.
pub const UNITS: f32 = 64.0;
/// The greatest distance either way: about two voxels.
pub const FAR: i8 = 127;

/// In bricks. Sample `i` along an axis is at `i + 0.5` voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BrickKey {
    pub z: i64,
    pub x: i64,
    pub y: i64,
}

impl BrickKey {
    pub fn new([x, z]: [i64; 2], y: i64) -> Self {
        Self { z, x, y }
    }

    /// The brick of a sample, along one axis.
    #[inline]
    pub fn of(sample: i64) -> i64 {
        sample >> SIDE.ilog2()
    }

    /// The bricks over one square of 16 voxels are a stack.
    pub fn stack(&self) -> [i64; 2] {
        [self.x, self.z]
    }

    /// Its first sample, as `[x, y, z]`.
    pub fn first(&self) -> [i64; 3] {
        [self.x, self.y, self.z].map(|c| c * SIDE as i64)
    }

    /// The corners of its square, in voxels.
    pub fn rect(&self) -> Rect {
        let min = self.stack().map(|c| c * SIDE as i64);
        Rect { min, max: min.map(|c| c + SIDE as i64) }
    }
}

/// The material that a sample was filled with, by a hash of its name; 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Filling(u32);

impl Filling {
    /// Unless the sample `was_dug`, the material shows only where the ground itself is not.
    pub fn new(name: &str, was_dug: bool) -> Self {
        Self(terrane_recipe::kind_tag(name) & !1 | 2 | u32::from(was_dug))
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn with_dug(self, was_dug: bool) -> Self {
        Self(self.0 & !1 | u32::from(was_dug))
    }

    /// What shows in a sample that nature has left solid, or not.
    pub fn showing(self, is_natural: bool) -> Option<Self> {
        (self.0 != 0 && (self.0 & 1 == 1 || !is_natural)).then(|| self.with_dug(false))
    }
}

/// Columns run upwards, and lie row by row from the north-west corner.
#[derive(Clone, PartialEq)]
pub struct Brick {
    pub least: [[i8; SIDE]; COLUMNS],
    pub most: [[i8; SIDE]; COLUMNS],
    /// One for each sample, or none if all are 0.
    fillings: Vec<Filling>,
}

impl Default for Brick {
    fn default() -> Self {
        Self::BLANK
    }
}

impl Brick {
    pub const BLANK: Self =
        Self { least: [[-FAR; SIDE]; COLUMNS], most: [[FAR; SIDE]; COLUMNS], fillings: Vec::new() };
    pub(super) const MAX_BYTES: usize = 6 * SAMPLES;

    pub fn has_fillings(&self) -> bool {
        !self.fillings.is_empty()
    }

    pub fn filling(&self, [column, layer]: [usize; 2]) -> Filling {
        self.fillings.get(column * SIDE + layer).copied().unwrap_or_default()
    }

    fn set_filling(&mut self, [column, layer]: [usize; 2], filling: Filling) {
        if self.filling([column, layer]) != filling {
            self.fillings.resize(SAMPLES, Filling::default());
            self.fillings[column * SIDE + layer] = filling;
        }
    }

    /// Makes a sample's distance at least `distance`.
    #[inline]
    pub fn dig(&mut self, [column, layer]: [usize; 2], distance: i8) {
        for limit in [&mut self.least[column][layer], &mut self.most[column][layer]] {
            *limit = distance.max(*limit);
        }
        if distance >= 0 {
            self.set_filling([column, layer], Filling::default());
        }
    }

    /// Makes it at most `distance`. A sample that this is the first to make solid takes `filling`.
    #[inline]
    pub fn fill(&mut self, [column, layer]: [usize; 2], distance: i8, filling: Filling) {
        if distance < 0 && self.most[column][layer] >= 0 && filling != Filling::default() {
            self.set_filling([column, layer], filling.with_dug(self.least[column][layer] >= 0));
        }
        for limit in [&mut self.least[column][layer], &mut self.most[column][layer]] {
            *limit = distance.min(*limit);
        }
    }

    /// The one form in which it is stored; `None` if it limits nothing.
    pub fn finished(mut self) -> Option<Self> {
        if self.fillings.iter().all(|own| *own == Filling::default()) {
            self.fillings = Vec::new();
        }
        (self != Self::BLANK).then_some(self)
    }

    /// Takes back an edit in each sample that is still as that left it.
    pub(super) fn revert(&mut self, after: &Self, before: &Self) {
        for at @ [column, layer] in (0..SAMPLES).map(|at| [at / SIDE, at % SIDE]) {
            let sample =
                |own: &Self| (own.least[column][layer], own.most[column][layer], own.filling(at));
            if sample(self) == sample(after) {
                let (least, most, filling) = sample(before);
                (self.least[column][layer], self.most[column][layer]) = (least, most);
                self.set_filling(at, filling);
            }
        }
    }

    /// The first and the last sample that differ along x, y and z.
    pub(super) fn difference(&self, other: &Self) -> Option<[[i64; 3]; 2]> {
        let (mut bits, has_fillings) = ([0_u32; 3], self.has_fillings() || other.has_fillings());
        for column in 0..COLUMNS {
            let limits = |own: &Self| (own.least[column], own.most[column]);
            if has_fillings || limits(self) != limits(other) {
                let sample = |own: &Self, layer: usize| {
                    (
                        own.least[column][layer],
                        own.most[column][layer],
                        own.filling([column, layer]),
                    )
                };
                for layer in (0..SIDE).filter(|&own| sample(self, own) != sample(other, own)) {
                    let place = [column % SIDE, layer, column / SIDE];
                    bits = [0, 1, 2].map(|axis| bits[axis] | 1 << place[axis]);
                }
            }
        }
        (bits[0] != 0).then(|| {
            [bits.map(|own| own.trailing_zeros().into()), bits.map(|own| own.ilog2().into())]
        })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.fillings[..])
    }

    /// The least distances, the greatest, and then any fillings as little-endian words.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = [&self.least, &self.most].map(bytemuck::bytes_of).concat();
        bytes.extend(self.fillings.iter().flat_map(|own| own.0.to_le_bytes()));
        bytes
    }

    /// `None` if `encode` could not have written the bytes.
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        [2 * SAMPLES, Self::MAX_BYTES].contains(&bytes.len()).then_some(())?;
        let plane = |at: usize| bytemuck::pod_read_unaligned(&bytes[at * SAMPLES..][..SAMPLES]);
        let words = bytes[2 * SAMPLES..].as_chunks().0;
        let fillings = words.iter().map(|own| Filling(u32::from_le_bytes(*own))).collect();
        let brick = Self { least: plane(0), most: plane(1), fillings };
        let mut limits = brick.least.as_flattened().iter().zip(brick.most.as_flattened());
        limits.all(|(least, most)| (-FAR..=*most).contains(least)).then_some(())?;
        brick.finished().filter(|own| own.fillings.len() == words.len())
    }
}
