//! The flat grids that chunks are drawn with.

use terrane_base::grid::{TILE_CELLS, TILE_SIDE};
use terrane_world::mesh::{ChunkMesh, Indices, Stitch};

use super::SHADOW_STRIDE;

/// A vertex has its place in cells as its x and z, and as its y the number of its height.
pub struct Grid {
    pub places: Vec<[f32; 3]>,
    pub indices: Vec<u16>,
}

fn places() -> impl Iterator<Item = [f32; 3]> {
    (0..TILE_SIDE * TILE_SIDE).map(|at| [at % TILE_SIDE, at, at / TILE_SIDE].map(|own| own as f32))
}

impl Grid {
    pub fn whole(stitch: Stitch) -> Self {
        Self { places: places().collect(), indices: stitch.indices().to_vec() }
    }

    /// It casts the shadows of all but the finest chunks. Its heights are numbered after the chunk's own.
    pub fn coarse() -> Self {
        let side = TILE_CELLS / SHADOW_STRIDE + 1;
        let places = (0..side * side).map(|at| {
            [at % side * SHADOW_STRIDE, TILE_SIDE * TILE_SIDE + at, at / side * SHADOW_STRIDE]
                .map(|own| own as f32)
        });
        let cells = (0..side * (side - 1)).filter(|at| at % side != side - 1);
        let indices =
            cells.flat_map(|at| [at, at + side, at + 1, at + 1, at + side, at + side + 1]);
        Self { places: places.collect(), indices: indices.map(|at| at as u16).collect() }
    }

    /// The stitch of the whole grid that suits a chunk. One with holes, or at the world's edge, gets a grid of
    /// its own.
    pub fn of(mesh: &ChunkMesh, indices: &Indices) -> Result<Stitch, Self> {
        let (area, origin, cell) = (mesh.area(), mesh.origin(), mesh.side() / TILE_CELLS as f64);
        let [min, max] = [area.min, area.max]
            .map(|[x, z]| [x - origin[0], z - origin[2]].map(|own| (own / cell) as f32));
        let is_whole = (0..2).all(|axis| max[axis] - min[axis] > TILE_CELLS as f32 - 1e-3);
        indices.shared().filter(|_| is_whole).ok_or_else(|| {
            let within =
                |[x, at, z]: [f32; 3]| [x.clamp(min[0], max[0]), at, z.clamp(min[1], max[1])];
            Self { places: places().map(within).collect(), indices: indices.to_vec() }
        })
    }
}
