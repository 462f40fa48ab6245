//! Which triangles of a window of cells are blocked, and the outlines around them.

use std::ops::Range;

use glam::I64Vec2;
use terrane_base::grid::Rect;

/// The two triangles of a cell.
pub(super) const NORTH_WEST: u8 = 1;
pub(super) const SOUTH_EAST: u8 = 2;
pub(super) const WHOLE: u8 = NORTH_WEST | SOUTH_EAST;

/// The six edges at a corner of the lattice, each to the left of the one before.
const DIRECTIONS: [[i64; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

pub(super) struct Mask {
    window: Rect,
    /// Row by row, with a rim of free cells.
    cells: Vec<u8>,
    pitch: usize,
}

impl Mask {
    pub fn filled(window: Rect, value: u8) -> Self {
        let [columns, rows] = window.cells().map(|cells| cells as usize + 2);
        let mut mask = Self { window, cells: vec![0; columns * rows], pitch: columns };
        (window.min[1]..window.max[1])
            .for_each(|z| mask.row(z, window.min[0]..window.max[0]).fill(value));
        mask
    }

    pub fn row(&mut self, z: i64, columns: Range<i64>) -> &mut [u8] {
        let first = (z - self.window.min[1] + 1) as usize * self.pitch
            + (columns.start - self.window.min[0] + 1) as usize;
        &mut self.cells[first..][..(columns.end - columns.start) as usize]
    }

    pub fn is_full(&self) -> bool {
        let blocked = self.cells.iter().filter(|&&cell| cell == WHOLE).count();
        blocked as i64 == self.window.cells().iter().product::<i64>()
    }

    /// For each corner, a bit for each direction in which an outline leaves it. A corner has the
    /// place of the cell south-east of it.
    fn exits(&self) -> Vec<u8> {
        let (cells, pitch) = (&self.cells, self.pitch);
        let mut exits = vec![0; cells.len()];
        let near =
            cells.iter().zip(&cells[1..]).zip(cells[pitch..].iter().zip(&cells[pitch + 1..]));
        for (exit, ((nw, ne), (sw, se))) in exits[pitch + 1..].iter_mut().zip(near) {
            // Bit n is the triangle to the left of direction n, which is to the right of the next.
            let blocked =
                (se & 1) | (sw & 2) | (sw & 1) << 2 | (nw & 2) << 2 | (ne & 1) << 4 | (ne & 2) << 4;
            *exit = blocked & !(blocked << 1 | blocked >> 5);
        }
        exits
    }

    /// Gives each closed outline's corners, with what is blocked on the left. Where outlines touch,
    /// each keeps to the free ground that it borders.
    pub fn trace(&self, mut each: impl FnMut(&[I64Vec2])) {
        if self.cells.iter().fold(0, |any, cell| any | cell) == 0 {
            return;
        }
        let (exits, pitch) = (self.exits(), self.pitch);
        let (mut unvisited, mut ring) = (exits.clone(), Vec::new());
        let corner = |at: usize| {
            I64Vec2::from(self.window.min) + I64Vec2::new((at % pitch) as i64, (at / pitch) as i64)
                - 1
        };
        for start in 0..exits.len() {
            while unvisited[start] != 0 {
                let (mut at, mut direction) = (start, unvisited[start].trailing_zeros() as usize);
                ring.clear();
                while unvisited[at] >> direction & 1 == 1 {
                    unvisited[at] &= !(1 << direction);
                    let [east, south] = DIRECTIONS[direction];
                    at = at.wrapping_add_signed((south * pitch as i64 + east) as isize);
                    // From the way back, sweep over the free ground to the first edge that bounds
                    // it.
                    let mut onward = (4..9).map(|turn| (direction + turn) % 6);
                    let next = onward.find(|next| exits[at] >> next & 1 == 1).unwrap_or(direction);
                    if next != direction {
                        ring.push(corner(at));
                    }
                    direction = next;
                }
                each(&ring);
            }
        }
    }
}
