//! The flowing water on 32 × 32 samples.

use serde::{Deserialize, Serialize};
use terrane_base::grid::Rect;

/// The same as an edit tile's, so that a region has the water of just the ground that it has.
pub const SIDE: usize = 32;
pub const SAMPLES: usize = SIDE * SIDE;
/// Units of depth in a metre.
pub const UNITS: f32 = 65_536.0;
/// In units: 8192 m.
pub const MAX_DEPTH: i32 = 1 << 29;
pub const MAX_SPEED: i32 = 1 << 21;
/// In tiles. Water from a river, a lake or the sea gets no farther from the ground that was dug.
pub const MAX_REMOTENESS: u8 = 8;

/// Counts tiles from the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub z: i64,
    pub x: i64,
}

impl Place {
    pub fn containing(sample: [i64; 2]) -> Self {
        let [x, z] = sample.map(|c| c.div_euclid(SIDE as i64));
        Self { z, x }
    }

    /// Every tile that holds a sample of `rect`.
    pub fn covering(rect: &Rect) -> impl Iterator<Item = Self> + use<> {
        let [first, last] = [rect.min, rect.max].map(Self::containing);
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Self { z, x }))
    }

    pub fn rect(&self) -> Rect {
        let min = [self.x, self.z].map(|c| c * SIDE as i64);
        Rect { min, max: min.map(|c| c + SIDE as i64 - 1) }
    }

    /// West, east, north and south.
    pub fn neighbours(&self) -> [Self; 4] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|[x, z]| Self { z: self.z + z, x: self.x + x })
    }
}

/// Planes are row by row from the north-west corner.
#[derive(Clone, PartialEq)]
pub struct WaterTile {
    /// In units. It is 0 in rivers, lakes and the sea.
    pub depths: [i32; SAMPLES],
    /// The depths that queries and meshes see. They lag a little while the water moves, so that a steady
    /// stream rebuilds nothing.
    pub shown: [i32; SAMPLES],
    /// Towards the sample to the east, and that to the south. A fall of one unit adds 1 in a step.
    pub speeds: [[i32; SAMPLES]; 2],
    /// The height that the ground had when the water last moved; 0 where it is dry.
    pub beds: [f32; SAMPLES],
    /// For each row, a bit for each sample whose unedited ground is under the recipe's water.
    pub natural: [u32; SIDE],
    /// How many tiles its water has run since it left dug ground; `None` if all of it was poured.
    pub remoteness: Option<u8>,
}

/// What is left of `depth` on ground that has gone from `bed` to `ground`. Ground that rises buries water.
#[inline(always)]
pub fn unburied(depth: i32, bed: f32, ground: f32) -> i32 {
    if ground > bed && depth > 0 { (depth - ((ground - bed) * UNITS) as i32).max(0) } else { depth }
}

impl WaterTile {
    pub(super) const ENCODED_BYTES: usize = 4 * (5 * SAMPLES + SIDE) + 1;

    pub fn dry(natural: [u32; SIDE]) -> Box<Self> {
        Box::new(Self {
            depths: [0; SAMPLES],
            shown: [0; SAMPLES],
            speeds: [[0; SAMPLES]; 2],
            beds: [0.0; SAMPLES],
            natural,
            remoteness: None,
        })
    }

    /// Where a sample is in whichever tile holds it.
    #[inline]
    pub fn index(sample: [i64; 2]) -> usize {
        let [column, row] = sample.map(|c| c.rem_euclid(SIDE as i64) as usize);
        row * SIDE + column
    }

    #[inline]
    pub fn is_natural(&self, at: usize) -> bool {
        self.natural[at / SIDE] >> (at % SIDE) & 1 == 1
    }

    /// The level that shows over a sample whose ground is now at `ground`, if it is wet.
    #[inline]
    pub fn level(&self, at: usize, ground: f32) -> Option<f32> {
        let level = self.beds[at].min(ground) + self.shown[at] as f32 / UNITS;
        (level > ground).then_some(level)
    }

    /// Sets a sample's depth, and shows it.
    pub fn set(&mut self, at: usize, depth: i32, ground: f32) {
        (self.depths[at], self.shown[at]) = (depth, depth);
        self.beds[at] = if depth > 0 { ground } else { 0.0 };
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = vec![0; Self::ENCODED_BYTES];
        let (words, _) = bytes.as_chunks_mut::<4>();
        for (words, plane) in words.chunks_mut(SAMPLES).zip(self.planes()) {
            words.iter_mut().zip(plane).for_each(|(word, value)| *word = value.to_le_bytes());
        }
        bytes[Self::ENCODED_BYTES - 1] = self.remoteness.unwrap_or(u8::MAX);
        bytes
    }

    fn planes(&self) -> [&[u32]; 6] {
        use bytemuck::cast_slice as words;
        let Self { depths, shown, speeds: [east, south], beds, natural, .. } = self;
        [words(depths), words(shown), words(east), words(south), words(beds), natural]
    }

    /// `None` if a value is out of range.
    pub(super) fn decode(bytes: &[u8]) -> Option<Box<Self>> {
        use bytemuck::cast_slice_mut as words;
        let (given, &[remoteness]) = bytes.as_chunks::<4>() else { return None };
        let mut tile = (bytes.len() == Self::ENCODED_BYTES).then(|| Self::dry([0; SIDE]))?;
        let Self { depths, shown, speeds: [east, south], beds, natural, .. } = &mut *tile;
        let planes: [&mut [u32]; 6] =
            [words(depths), words(shown), words(east), words(south), words(beds), natural];
        for (plane, given) in planes.into_iter().zip(given.chunks(SAMPLES)) {
            plane
                .iter_mut()
                .zip(given)
                .for_each(|(value, word)| *value = u32::from_le_bytes(*word));
        }
        tile.remoteness = (remoteness != u8::MAX).then_some(remoteness);
        let is_sound = tile
            .depths
            .iter()
            .chain(&tile.shown)
            .all(|own| (0..=MAX_DEPTH).contains(own))
            && tile.speeds.as_flattened().iter().all(|own| (-MAX_SPEED..=MAX_SPEED).contains(own))
            && tile.beds.iter().all(|bed| bed.is_finite())
            && tile.remoteness.is_none_or(|own| own <= MAX_REMOTENESS);
        is_sound.then_some(tile)
    }
}
