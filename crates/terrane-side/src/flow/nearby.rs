//! What lies within a grain's reach, and beside its body of loose material.

use terrane_base::grid::bits::{BIT_SIDE, BitTile, runs, span};

use crate::ground::{CellMap, Ground};

/// The farthest that a grain goes through rigid ground, in pixels along each axis. It is under a
/// tile's side, so only the tiles around a change can gain room by it.
const REACH: i32 = 40;
const SIDE: i32 = BIT_SIDE as i32;

/// Along the axis on which they differ most.
pub(crate) fn chebyshev_distance(one: [i32; 2], other: [i32; 2]) -> u32 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1]))
}

impl Ground {
    /// The vacant pixels in row `y` of the map, within one column of tiles.
    #[inline]
    pub fn vacant_row(&self, column: i32, y: i32) -> u64 {
        let Some((index, [_, y])) = self.locate([column * SIDE, y]) else { return 0 };
        let inside = span(0, i64::from(self.size[0]) - i64::from(column * SIDE));
        inside & !self.tile(index).map_or(0, |tile| tile.occupied_row(y))
    }

    /// Likewise for powder and liquid.
    #[inline]
    pub fn loose_row(&self, column: i32, y: i32) -> u64 {
        let found = self.find([column * SIDE, y]);
        found.map_or(0, |(tile, [_, y])| tile.powder.get().0[y] | tile.liquid.get().0[y])
    }

    #[inline]
    pub fn is_loose(&self, at: [i32; 2]) -> bool {
        self.find(at).is_some_and(|(tile, [x, y])| {
            (tile.powder.get().0[y] | tile.liquid.get().0[y]) >> x & 1 == 1
        })
    }

    /// The powder and liquid that connect to a cell of a tile.
    pub fn loose_body(&self, index: usize, cell: [usize; 2]) -> CellMap {
        let seeds = vec![(index, BitTile::single(cell))];
        self.flood(seeds, |index| self.loose(index), usize::MAX).unwrap_or_default()
    }

    /// The vacant pixels beside a body, once for each side on which they touch it.
    pub fn vacancies_beside(&self, body: &CellMap) -> Vec<[i32; 2]> {
        let mut border = Vec::new();
        for (&index, cells) in body {
            for side in 0..4 {
                let within = &cells.beside(side, 0) & &self.vacant(index);
                border.extend(within.cells().map(|cell| self.pixel_at(index, cell)));
                if let Some(next) = self.neighbour(index, side) {
                    let over = &BitTile::from_edge(side ^ 2, cells.edge(side)) & &self.vacant(next);
                    border.extend(over.cells().map(|cell| self.pixel_at(next, cell)));
                }
            }
        }
        border
    }

    /// The nearest pixel within reach, of those that `row` gives.
    pub fn nearest(&self, at: [i32; 2], row: impl Fn(&Self, i32, i32) -> u64) -> Option<[i32; 2]> {
        let mut best = None;
        for column in (at[0] - REACH).div_euclid(SIDE)..=(at[0] + REACH).div_euclid(SIDE) {
            let x = (at[0] - column * SIDE).clamp(0, SIDE - 1);
            for y in at[1] - REACH..=at[1] + REACH {
                let cells = row(self, column, y);
                if cells == 0 {
                    continue;
                }
                let left = x - (cells << (SIDE - 1 - x)).leading_zeros() as i32;
                let right = x + (cells >> x).trailing_zeros() as i32;
                for x in [left, right].into_iter().filter(|x| (0..SIDE).contains(x)) {
                    let other = [column * SIDE + x, y];
                    let found = (chebyshev_distance(at, other), other);
                    best = Some(best.map_or(found, |best| found.min(best)));
                }
            }
        }
        best.filter(|&(distance, _)| distance <= REACH as u32).map(|(_, other)| other)
    }

    /// Whether all within reach of a pixel is rigid.
    pub fn is_deep_in_rock(&self, at: [i32; 2]) -> bool {
        let open =
            |ground: &Self, column, y| ground.vacant_row(column, y) | ground.loose_row(column, y);
        self.nearest(at, open).is_none()
    }

    /// The cells of a tile that have a vacant pixel within reach, and how many such pixels there
    /// are.
    pub fn near_vacancies(&self, [column, row]: [i32; 2]) -> (BitTile, usize) {
        let (mut cells, mut count) = (BitTile::EMPTY, 0);
        for (y, east) in (-REACH..SIDE + REACH).flat_map(|y| [-1, 0, 1].map(|east| (y, east))) {
            let (reach, left) = (i64::from(REACH), i64::from(east * SIDE));
            let window = span(-reach - left, i64::from(SIDE) + reach - left);
            let vacant = self.vacant_row(column + east, row * SIDE + y) & window;
            count += vacant.count_ones() as usize;
            for run in runs(vacant) {
                let near = span(left + run.start as i64 - reach, left + run.end as i64 + reach);
                let rows = (y - REACH).max(0) as usize..(y + REACH + 1).min(SIDE) as usize;
                cells.0[rows].iter_mut().for_each(|row| *row |= near);
            }
        }
        (cells, count)
    }
}
