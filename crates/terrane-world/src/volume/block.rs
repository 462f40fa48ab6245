//! The signed distances in one brick, with an apron of one sample.

use std::ops::Range;
use std::sync::Arc;

use terrane_base::Result;

use super::surface_nets::{COLUMNS, Distances, PADDED};
use super::{Source, Stack};
use crate::sparse::kinds::bricks::{Brick, BrickKey, FAR, Filling, SIDE, UNITS};

/// A distance in voxels, as it is stored.
#[inline(always)]
pub(crate) fn quantised(voxels: f32) -> i8 {
    // Adding this leaves a small number rounded in the low byte, and unlike `as` vectorises.
    let units = (voxels * UNITS).clamp((-FAR).into(), FAR.into());
    (units + terrane_base::noise::ROUNDER).to_bits() as i8
}

/// The brick that holds a line of the block, from 0 to 2, and the line's place in it.
#[inline]
fn neighbour(line: usize) -> (usize, usize) {
    (line.div_ceil(SIDE), (line + SIDE - 1) % SIDE)
}

pub(crate) struct Block {
    pub key: BrickKey,
    /// Of the heightfield alone.
    pub plain: Distances,
    /// With natural caves.
    pub natural: Distances,
    /// With edits too.
    pub distances: Distances,
    /// The 27 around it, along y first and then x.
    bricks: [Option<Arc<Brick>>; 27],
}

impl Block {
    pub fn read(source: &Source, stack: &Stack, y: i64) -> Result<Box<Self>> {
        Self::read_some(source, stack, y, 0..27)
    }

    /// Its apron lacks the edits, which saves reading 26 bricks.
    pub fn read_inside(source: &Source, stack: &Stack, y: i64) -> Result<Box<Self>> {
        Self::read_some(source, stack, y, 13..14)
    }

    fn read_some(source: &Source, stack: &Stack, y: i64, wanted: Range<i64>) -> Result<Box<Self>> {
        let (key, blank) = (BrickKey::new(stack.place, y), [[-FAR; PADDED]; COLUMNS]);
        let bricks = Default::default();
        let mut block =
            Box::new(Self { key, plain: blank, natural: blank, distances: blank, bricks });
        for (at, brick) in (0..).zip(&mut block.bricks).filter(|own| wanted.contains(&own.0)) {
            let [x, y, z] = [key.x + at / 3 % 3, y + at % 3, key.z + at / 9].map(|c| c - 1);
            *brick = source.brick(BrickKey { z, x, y })?;
        }
        block.lay_ground(stack);
        block.natural = block.plain;
        if let Some(caves) = source.caves(key) {
            let samples = block.natural.as_flattened_mut().iter_mut().zip(caves.as_flattened());
            samples.for_each(|(out, &inside)| *out = inside.max(*out));
        }
        block.distances = block.natural;
        block.apply_bricks();
        let is_outside = |own: &usize| !stack.is_inside(stack.sample(*own));
        let count = if [0, COLUMNS - 1].iter().any(is_outside) { COLUMNS } else { 0 };
        for column in (0..count).filter(is_outside) {
            (block.natural[column], block.distances[column]) =
                (block.plain[column], block.plain[column]);
        }
        Ok(block)
    }

    fn lay_ground(&mut self, stack: &Stack) {
        let bottom = self.key.first()[1] as f64 - 0.5;
        for ((out, height), &up) in self.plain.iter_mut().zip(&stack.heights).zip(&stack.ups) {
            // Bricks that share a sample must agree on it, so the height is split at a whole voxel.
            let whole = terrane_base::grid::round_down(*height) as f64;
            let (first, rest) = ((bottom - whole) as f32, (height - whole) as f32);
            if (first + PADDED as f32 - rest) * up > -2.0 {
                for (layer, out) in (0..PADDED as i32).zip(out) {
                    *out = quantised((first + layer as f32 - rest) * up);
                }
            }
        }
    }

    fn apply_bricks(&mut self) {
        if self.bricks.iter().all(Option::is_none) {
            return;
        }
        for (at, out) in self.distances.iter_mut().enumerate() {
            let ((east, x), (south, z)) = (neighbour(at % PADDED), neighbour(at / PADDED));
            let (bricks, column) = (&self.bricks[9 * south + 3 * east..], z * SIDE + x);
            if let Some(own) = &bricks[1] {
                for layer in 0..SIDE {
                    let (least, most) = (own.least[column][layer], own.most[column][layer]);
                    out[layer + 1] = out[layer + 1].max(least).min(most);
                }
            }
            for (brick, layer, line) in [(&bricks[0], SIDE - 1, 0), (&bricks[2], 0, PADDED - 1)] {
                if let Some(own) = brick {
                    out[line] =
                        out[line].max(own.least[column][layer]).min(own.most[column][layer]);
                }
            }
        }
    }

    /// Its own brick.
    pub fn brick(&self) -> Option<&Arc<Brick>> {
        self.bricks[13].as_ref()
    }

    pub fn has_fillings(&self) -> bool {
        self.bricks.iter().flatten().any(|own| own.has_fillings())
    }

    /// What a solid sample was filled with, if that shows.
    pub fn filling(&self, column: usize, layer: usize) -> Option<Filling> {
        let [(east, x), (up, y), (south, z)] =
            [column % PADDED, layer, column / PADDED].map(neighbour);
        let filling = self.bricks[9 * south + 3 * east + up].as_ref()?.filling([z * SIDE + x, y]);
        filling.showing(self.natural[column][layer] < 0)
    }

    /// The same for the solid sample that is nearest to a point, in voxels from the brick's corner.
    pub fn filling_near(&self, point: [f32; 3]) -> Option<Filling> {
        let first = point.map(|c| ((c + 0.5) as usize).min(SIDE));
        let corners = (0..8).map(|at| [0, 1, 2].map(|axis| first[axis] + (at >> axis & 1)));
        let gap = |own: &[usize; 3]| -> f32 {
            (0..3).map(|i| (own[i] as f32 - 0.5 - point[i]).abs()).sum()
        };
        let solid = corners.filter(|&[x, y, z]| self.distances[z * PADDED + x][y] < 0);
        let [x, y, z] = solid.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        self.filling(z * PADDED + x, y)
    }
}
