//! The heightfield over the samples of one stack of bricks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use terrane_base::grid::triangle::interpolate;
use terrane_base::grid::{Rect, TileKey, round_down, voxel_shift, voxel_size};

use super::surface_nets::{COLUMNS, PADDED};
use crate::ground::Surface;
use crate::sparse::kinds::bricks::{BrickKey, SIDE};

/// Its columns have an apron of one, and lie row by row.
pub(crate) struct Stack {
    pub place: [i64; 2],
    pub tile: TileKey,
    pub shift: u32,
    pub voxel: f64,
    pub surface: Arc<Surface>,
    /// In voxels.
    pub heights: [f64; COLUMNS],
    /// The y of the ground's normal, which turns a height over it into a distance.
    pub ups: [f32; COLUMNS],
    /// The cells of the world, in voxels.
    pub extent: Rect,
    /// In voxels: the heights between which the heightfield may pass between samples.
    range: [f64; 2],
}

impl Stack {
    pub fn tile_of(place: [i64; 2], shift: u32) -> TileKey {
        TileKey::containing(place.map(|c| (c * SIDE as i64) >> shift), 0)
    }

    /// `surface` is that of its tile, and `extent` the world's samples.
    pub fn new(place: [i64; 2], surface: Arc<Surface>, spacing: f64, extent: Rect) -> Self {
        let (shift, voxel) = (voxel_shift(spacing), voxel_size(spacing));
        let mut stack = Self {
            place,
            tile: Self::tile_of(place, shift),
            shift,
            voxel,
            surface,
            heights: [0.0; COLUMNS],
            ups: [0.0; COLUMNS],
            extent: Rect {
                min: extent.min.map(|c| c << shift),
                max: extent.max.map(|c| c << shift),
            },
            range: [f64::MAX, f64::MIN],
        };
        for column in 0..COLUMNS {
            let (cell, within) = stack.locate(stack.sample(column), 0.5);
            let corners @ [nw, ne, sw, se] = stack.surface.heights_around(cell);
            let rises =
                [ne - nw + se - sw, sw - nw + se - ne].map(|own| own * 0.5 / spacing as f32);
            let height = interpolate(corners, within) / voxel;
            stack.heights[column] = height;
            stack.ups[column] = 1.0 / (1.0 + rises[0] * rises[0] + rises[1] * rises[1]).sqrt();
            stack.range = [stack.range[0].min(height), stack.range[1].max(height)];
        }
        // Rounding moves the crossing by up to half a unit of distance, which is a long way up a cliff.
        let slack = 2.0 + 0.01 / f64::from(stack.ups.iter().fold(1.0, |least, up| up.min(least)));
        Self { range: [stack.range[0] - slack, stack.range[1] + slack], ..stack }
    }

    /// Of one of its columns, in voxels from the world's origin.
    #[inline]
    pub fn sample(&self, column: usize) -> [i64; 2] {
        let own = [column % PADDED, column / PADDED];
        [0, 1].map(|i| self.place[i] * SIDE as i64 + own[i] as i64 - 1)
    }

    /// The cell of the tile that is `offset` past the corner of a voxel, and the place in it.
    #[inline]
    pub fn locate(&self, voxel: [i64; 2], offset: f64) -> ([i64; 2], [f64; 2]) {
        let (corner, across) = (self.tile.rect().min, 1_i64 << self.shift);
        let within = voxel.map(|c| ((c & (across - 1)) as f64 + offset) / across as f64);
        ([0, 1].map(|i| (voxel[i] >> self.shift) - corner[i]), within)
    }

    /// Whether volumes may change a column. Those at the world's edge stay, and wall off tunnels.
    #[inline]
    pub fn is_inside(&self, sample: [i64; 2]) -> bool {
        (0..2).all(|i| sample[i] > self.extent.min[i] && sample[i] < self.extent.max[i] - 1)
    }

    /// The bricks in which the heightfield may pass between samples.
    pub fn ground_layers(&self) -> RangeInclusive<i64> {
        BrickKey::of(round_down(self.range[0]))..=BrickKey::of(round_down(self.range[1]))
    }

    /// Whether a change to the samples from one height to another, in voxels, may disturb the heightfield.
    pub fn is_shallow(&self, [low, high]: [i64; 2]) -> bool {
        high as f64 >= self.range[0] && low as f64 <= self.range[1]
    }
}
