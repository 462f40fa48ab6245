//! What edits leave on the ground, in tiles of 32 × 32 samples.

use serde::{Deserialize, Serialize};
use terrane_base::grid::Rect;

/// Small, so that an edit copies and saves little more than it touches.
pub(crate) const SIDE: i64 = 32;
pub(crate) const SAMPLES: usize = (SIDE * SIDE) as usize;
/// Offsets are whole numbers of this many metres.
const UNIT: f64 = 1.0 / 1024.0;
/// In units: 100 km.
pub(super) const MAX_OFFSET: i32 = 102_400_000;

/// The edits at one sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SampleEdit {
    /// Added to the field's height, in 1/1024 m.
    pub offset: i32,
    /// sRGB times alpha, and alpha.
    pub paint: [u8; 4],
    /// Whether the cell south-east of the sample is missing.
    pub hole: bool,
}

impl SampleEdit {
    pub fn metres(offset: i32) -> f64 {
        f64::from(offset) * UNIT
    }

    /// The one way that an offset is added, so that everything on the ground agrees.
    pub fn height(&self, base: f32) -> f32 {
        base + self.offset as f32 * UNIT as f32
    }

    pub fn raise(&mut self, metres: f64) {
        let offset = f64::from(self.offset) + (metres / UNIT).round();
        self.offset = offset.clamp((-MAX_OFFSET).into(), MAX_OFFSET.into()) as i32;
    }

    /// Takes away what an edit did to the height. Paint and holes go back only if they are as it left them.
    pub(crate) fn revert(&mut self, after: &Self, before: &Self) {
        self.offset = (self.offset - after.offset + before.offset).clamp(-MAX_OFFSET, MAX_OFFSET);
        self.paint = if self.paint == after.paint { before.paint } else { self.paint };
        self.hole = if self.hole == after.hole { before.hole } else { self.hole };
    }

    /// The paint over a colour that is packed as little-endian bytes.
    pub fn colour(&self, under: u32) -> u32 {
        let (mut bytes, showing) = (under.to_le_bytes(), 255 - u32::from(self.paint[3]));
        for (byte, paint) in bytes.iter_mut().zip(&self.paint[..3]) {
            *byte = paint.saturating_add(((u32::from(*byte) * showing + 127) / 255) as u8);
        }
        u32::from_le_bytes(bytes)
    }
}

/// A tile whose samples are `2^level` lattice steps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EditKey {
    pub level: u8,
    pub z: i64,
    pub x: i64,
}

impl EditKey {
    /// `sample` counts the samples of `level`.
    pub(crate) fn containing(sample: [i64; 2], level: u8) -> Self {
        let [x, z] = sample.map(|c| c.div_euclid(SIDE));
        Self { level, x, z }
    }

    /// Every tile that holds a sample of `rect`, which counts the samples of `level`.
    pub(crate) fn covering(rect: &Rect, level: u8) -> impl Iterator<Item = Self> + use<> {
        let [first, last] = [rect.min, rect.max].map(|corner| Self::containing(corner, level));
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Self { level, x, z }))
    }

    /// Its samples, counted at its own level.
    pub(crate) fn rect(&self) -> Rect {
        let min = [self.x * SIDE, self.z * SIDE];
        Rect { min, max: min.map(|c| c + SIDE - 1) }
    }

    pub(crate) fn parent(&self) -> Self {
        Self { level: self.level + 1, x: self.x >> 1, z: self.z >> 1 }
    }
}

/// Row by row from the north-west corner.
#[derive(Clone, PartialEq)]
pub struct EditTile(pub [SampleEdit; SAMPLES]);

impl Default for EditTile {
    fn default() -> Self {
        Self([SampleEdit::default(); SAMPLES])
    }
}

impl EditTile {
    pub(super) const ENCODED_BYTES: usize = 9 * SAMPLES;

    /// Where a sample of its level is in whichever tile holds it.
    pub(crate) fn index(sample: [i64; 2]) -> usize {
        (sample[1].rem_euclid(SIDE) * SIDE + sample[0].rem_euclid(SIDE)) as usize
    }

    pub(super) fn is_blank(&self) -> bool {
        self.0.iter().all(|edit| *edit == SampleEdit::default())
    }

    /// Nine planes of one byte a sample, which compress well: the four bytes of each offset's
    /// zigzagged step from the one before, the four of the paint, and the hole.
    pub fn encode(&self) -> Vec<u8> {
        let (mut bytes, mut before) = (vec![0; Self::ENCODED_BYTES], 0);
        let planes: &mut [[u8; SAMPLES]] = &mut bytes.as_chunks_mut().0[..9];
        for (at, edit) in self.0.iter().enumerate() {
            let step = edit.offset - std::mem::replace(&mut before, edit.offset);
            let step = ((step << 1) ^ (step >> 31)).to_le_bytes();
            for byte in 0..4 {
                (planes[byte][at], planes[4 + byte][at]) = (step[byte], edit.paint[byte]);
            }
            planes[8][at] = edit.hole.into();
        }
        bytes
    }

    /// `None` if `encode` could not have written the bytes.
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let planes: &[[u8; SAMPLES]] =
            (bytes.len() == Self::ENCODED_BYTES).then_some(bytes.as_chunks().0)?;
        let (mut tile, mut offset) = (Self::default(), 0_i32);
        for (at, edit) in tile.0.iter_mut().enumerate() {
            let step = u32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane][at]));
            offset = offset.wrapping_add((step >> 1) as i32 ^ -((step & 1) as i32));
            if !(-MAX_OFFSET..=MAX_OFFSET).contains(&offset) || planes[8][at] > 1 {
                return None;
            }
            *edit = SampleEdit {
                offset,
                paint: [4, 5, 6, 7].map(|plane| planes[plane][at]),
                hole: planes[8][at] == 1,
            };
        }
        Some(tile)
    }
}
