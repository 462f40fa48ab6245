//! Covers solid pixels with rectangles, greedily: each run of a row grows down while it can.

use terrane_base::grid::bits::{BIT_SIDE, BitTile, runs, span};

use crate::types::{Frame, Region};

/// Flat triangles that cover solid pixels exactly, once each. Reuse one to keep its buffers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// In world units, with y up.
    pub positions: Vec<[f32; 2]>,
    /// From `[0, 0]` at the top left of the texture to `[1, 1]`.
    pub uvs: Vec<[f32; 2]>,
    /// Three for each triangle, anticlockwise.
    pub indices: Vec<u32>,
}

impl Mesh {
    pub(crate) fn clear(&mut self) {
        self.positions.clear();
        self.uvs.clear();
        self.indices.clear();
    }

    /// Adds the cells of the tile at `origin`, with UVs that span `texture`.
    pub(crate) fn cover(
        &mut self,
        mut cells: BitTile,
        origin: [i32; 2],
        frame: Frame,
        texture: Region,
    ) {
        let vertex = |corner: [usize; 2]| {
            let corner = [0, 1].map(|axis| origin[axis] + corner[axis] as i32);
            let uv = |axis: usize| {
                (corner[axis] - texture.min[axis] as i32) as f32 / texture.size[axis] as f32
            };
            (frame.vertex(corner), [uv(0), uv(1)])
        };
        for y in 0..BIT_SIDE {
            for run in runs(cells.0[y]) {
                let (columns, mut end) = (span(run.start as i64, run.end as i64), y + 1);
                while end < BIT_SIDE && cells.0[end] & columns == columns {
                    cells.0[end] &= !columns;
                    end += 1;
                }
                let ([left, top], [u0, v0]) = vertex([run.start, y]);
                let ([right, bottom], [u1, v1]) = vertex([run.end, end]);
                let first = self.positions.len() as u32;
                self.positions.extend([[left, top], [left, bottom], [right, bottom], [right, top]]);
                self.uvs.extend([[u0, v0], [u0, v1], [u1, v1], [u1, v0]]);
                self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            }
        }
    }
}
