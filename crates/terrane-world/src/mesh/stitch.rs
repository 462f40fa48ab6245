//! The sixteen index tables that join a chunk to coarser neighbours.

use std::sync::{Arc, OnceLock};

use terrane_base::grid::triangle::CELL_TRIANGLES;
use terrane_base::grid::{TILE_CELLS, TILE_SIDE};

/// A bit for each missing cell of a chunk: a word for each row, with the west in its lowest bit.
pub(super) type Holes = [u64; TILE_CELLS];

/// What to draw a chunk with: three vertex numbers per triangle, counter-clockwise seen from above.
/// It dereferences to a slice, which is empty if the chunk is all hole.
#[derive(Clone, PartialEq)]
pub struct Indices {
    stitch: Stitch,
    own: Option<Arc<[u16]>>,
}

impl Indices {
    pub(super) fn new(stitch: Stitch, holes: Option<&Holes>) -> Self {
        Self { stitch, own: holes.map(|holes| stitch.build(holes).into()) }
    }

    /// Which of the sixteen shared tables these are, so that you need upload each only once.
    /// `None` if the chunk has holes, and so has indices of its own.
    pub fn shared(&self) -> Option<Stitch> {
        self.own.is_none().then_some(self.stitch)
    }

    /// The stitch that they were made for, holes or none. Give it to
    /// [`ChunkMesh::water`](super::ChunkMesh::water).
    pub fn stitch(&self) -> Stitch {
        self.stitch
    }
}

impl std::ops::Deref for Indices {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        self.own.as_deref().unwrap_or_else(|| self.stitch.indices())
    }
}

impl std::fmt::Debug for Indices {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Indices")
            .field("shared", &self.shared())
            .field("len", &self.len())
            .finish()
    }
}

/// Which edges of a chunk meet a coarser one, and so skip every second vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stitch(u8);

impl Stitch {
    /// The step east and south to the neighbour of each bit: north, east, south, west.
    pub(crate) const EDGES: [[i64; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

    /// All sixteen, in the order of [`Stitch::number`].
    pub fn all() -> impl Iterator<Item = Self> {
        (0..16).map(Self)
    }

    pub(crate) fn from_edges(stitched: [bool; 4]) -> Self {
        Self(stitched.iter().enumerate().map(|(bit, &edge)| u8::from(edge) << bit).sum())
    }

    /// From 0 to 15. The bits, from the lowest, are north, east, south and west.
    pub fn number(self) -> usize {
        self.0.into()
    }

    /// Three vertex numbers per triangle, counter-clockwise seen from above. Every chunk that has no
    /// holes uses these same tables.
    pub fn indices(self) -> &'static [u16] {
        static TABLES: [OnceLock<Vec<u16>>; 16] = [const { OnceLock::new() }; 16];
        TABLES[self.number()].get_or_init(|| self.build(&[0; TILE_CELLS]))
    }

    /// Odd vertices on a stitched edge slide onto an even neighbour. They slide towards the two
    /// corners that no diagonal touches, which leaves no sliver where two stitched edges meet.
    pub(super) fn vertex(self, mut column: usize, mut row: usize) -> u16 {
        let [north, east, south, west] = [0, 1, 2, 3].map(|bit| self.0 >> bit & 1 == 1);
        match (column, row) {
            (_, 0) if north && column % 2 == 1 => column -= 1,
            (_, TILE_CELLS) if south && column % 2 == 1 => column += 1,
            (0, _) if west && row % 2 == 1 => row -= 1,
            (TILE_CELLS, _) if east && row % 2 == 1 => row += 1,
            _ => {}
        }
        (row * TILE_SIDE + column) as u16
    }

    fn build(self, holes: &Holes) -> Vec<u16> {
        let mut indices = Vec::with_capacity(TILE_CELLS * TILE_CELLS * 6);
        for (row, holes) in holes.iter().enumerate() {
            for column in (0..TILE_CELLS).filter(|column| holes >> column & 1 == 0) {
                let corners = [0, 1, 2, 3].map(|at| self.vertex(column + at % 2, row + at / 2));
                for triangle in CELL_TRIANGLES {
                    let [a, b, c] = triangle.map(|corner| corners[corner]);
                    if a != b && b != c && c != a {
                        indices.extend([a, b, c]);
                    }
                }
            }
        }
        indices
    }
}
