//! How far a chunk's triangles may be from the true ground, for choosing levels by screen error.

use terrane_base::grid::{Area, TILE_CELLS};

use super::chunk::ChunkMesh;
use crate::ground::{APRON, PADDED_SIDE};

/// Cells along the side of a block.
const BLOCK: usize = 16;
const ACROSS: usize = TILE_CELLS / BLOCK;

/// A part of a chunk. Lengths are in metres.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub area: Area,
    pub heights: [f32; 2],
    pub error: f32,
}

impl ChunkMesh {
    /// The finer samples are not known, so the error is judged by how sharply its own bend.
    pub(crate) fn blocks(&self) -> Box<[Block]> {
        /// Of the root mean square of the second differences. On eroded ground, 99% of a view's triangles
        /// are then within the screen error.
        const SHARE: f32 = 0.22;
        let (heights, spacing) = (self.planes().heights, self.source().spacing);
        let block = |number: usize| {
            let first = [number % ACROSS * BLOCK, number / ACROSS * BLOCK];
            let (mut low, mut high, mut squares) = (f32::MAX, f32::MIN, 0.0_f32);
            for row in first[1]..=first[1] + BLOCK {
                let start = (row + APRON) * PADDED_SIDE + first[0] + APRON;
                for at in start..=start + BLOCK {
                    let bend = |step: usize| {
                        (heights[at - step] + heights[at + step] - 2.0 * heights[at]).abs()
                    };
                    let most = bend(1).max(bend(PADDED_SIDE)).max(bend(PADDED_SIDE - 1));
                    squares += most * most;
                    (low, high) = (low.min(heights[at]), high.max(heights[at]));
                }
            }
            let [min, max] =
                [0, BLOCK].map(|end| [0, 1].map(|i| self.line(i, first[i] + end) as f64 * spacing));
            Block {
                area: Area { min, max },
                heights: [low, high],
                error: SHARE * squares.sqrt() / (BLOCK + 1) as f32,
            }
        };
        (0..ACROSS * ACROSS).map(block).collect()
    }
}
