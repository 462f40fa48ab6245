//! Liquid finds its level: each connected body passes its highest pixels to the lowest places
//! that it reaches. Every move goes down, so a body comes to rest, and pipes and siphons work.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use terrane_base::grid::bits::{BitTile, ones};

use crate::ground::{CellMap, Ground, Tile, add_cells};

/// The farthest that liquid goes sideways in one step, in pixels.
const MAX_SIDEWAYS: u32 = 16;

/// A tile's row, with the ends of those to its left and right.
fn widened(rows: [u64; 3]) -> u128 {
    let [left, middle, right] = rows.map(u128::from);
    left >> (64 - MAX_SIDEWAYS) | middle << MAX_SIDEWAYS | right << (64 + MAX_SIDEWAYS)
}

impl Ground {
    /// Levels each body that has a pixel in these tiles. Returns the number of moves.
    pub fn level_liquid(&mut self, awake: &[usize]) -> u64 {
        let (mut seen, mut moves) = (CellMap::new(), 0);
        for &index in awake {
            if self.tile(index).is_none_or(|tile| tile.liquid.is_empty()) {
                continue;
            }
            // A body that touches no open pixel and no other tile has nowhere to go.
            let falling = self.tile(index).map_or(&BitTile::EMPTY, |tile| tile.falling.get());
            let open = &self.vacant(index) | falling;
            let borders =
                (0..4).fold(BitTile::EMPTY, |all, side| &all | &open.beside(side, u64::MAX));
            let mut rest = &self.still_liquid(index) & &borders;
            loop {
                rest = rest.without(seen.get(&index).unwrap_or(&BitTile::EMPTY));
                let Some(seed) = rest.cells().next() else { break };
                let body = self
                    .flood(
                        vec![(index, BitTile::single(seed))],
                        |at| self.still_liquid(at),
                        usize::MAX,
                    )
                    .unwrap_or_default();
                rest.0[seed[1]] &= !(1 << seed[0]);
                moves += self.pour(&body);
                for (index, cells) in body {
                    add_cells(&mut seen, index, cells);
                }
            }
        }
        moves
    }

    fn still_liquid(&self, index: usize) -> BitTile {
        self.tile(index)
            .map_or(BitTile::EMPTY, |tile| tile.liquid.get().without(tile.falling.get()))
    }

    /// The cells of a tile whose neighbour towards `side` is in the body.
    fn next_to(&self, body: &CellMap, index: usize, side: usize) -> BitTile {
        let beyond = self.neighbour(index, side).and_then(|next| body.get(&next));
        let own = body.get(&index).unwrap_or(&BitTile::EMPTY);
        own.beside(side, beyond.map_or(0, |cells| cells.edge(side ^ 2)))
    }

    /// The vacant pixels below row `top` that lie on the body, or that it can reach sideways.
    fn outlets(&self, body: &CellMap, top: i32) -> Vec<[i32; 2]> {
        let around =
            body.keys().flat_map(|&index| [0, 1, 3].map(|side| self.neighbour(index, side)));
        let tiles: BTreeSet<usize> = body.keys().copied().chain(around.flatten()).collect();
        let mut outlets = Vec::new();
        for index in tiles {
            let (vacant, first_row) = (self.vacant(index), self.origin(index)[1]);
            if vacant.is_empty() {
                continue;
            }
            let band = [self.neighbour(index, 1), Some(index), self.neighbour(index, 3)];
            let own = band.map(|at| at.and_then(|at| body.get(&at)));
            let tiles = band.map(|at| at.and_then(|at| self.tile(at)));
            let on_top = self.next_to(body, index, 2);
            for y in ones(vacant.rows()).filter(|&y| first_row + y as i32 > top) {
                let mut wet = widened(own.map(|cells| cells.map_or(0, |cells| cells.0[y])));
                if wet != 0 {
                    // It passes through falling liquid, which would otherwise wall it in.
                    let stops = |tile: &Tile| tile.occupied_row(y) & !tile.falling.get().0[y];
                    let open = !widened(tiles.map(|tile| tile.map_or(0, stops)));
                    // As for a jet from a tank, the reach grows with the square root of the depth.
                    let head = (first_row + y as i32 - top) as u32;
                    for _ in 0..(4 * head).isqrt().min(MAX_SIDEWAYS) {
                        wet |= (wet << 1 | wet >> 1) & open;
                    }
                }
                let reached = ((wet >> MAX_SIDEWAYS) as u64 | on_top.0[y]) & vacant.0[y];
                outlets.extend(ones(reached).map(|x| self.pixel_at(index, [x, y])));
            }
        }
        outlets
    }

    fn pour(&mut self, body: &CellMap) -> u64 {
        let mut surface = Vec::new();
        for (&index, cells) in body {
            let exposed = cells.without(&self.next_to(body, index, 0));
            surface.extend(exposed.cells().map(|cell| self.pixel_at(index, cell)));
        }
        let Some(&peak) = surface.iter().min_by_key(|at| at[1]) else { return 0 };
        let mut outlets = self.outlets(body, peak[1]);
        // Filling from the peak outwards, and emptying from the far end, keeps each layer whole.
        outlets.sort_unstable_by_key(|&[x, y]| (Reverse(y), x.abs_diff(peak[0]), x));
        let Some(&lowest) = outlets.first() else { return 0 };
        surface.sort_unstable_by_key(|&[x, y]| (y, Reverse(x.abs_diff(lowest[0])), x));
        let mut moves = 0;
        for (from, to) in surface.into_iter().zip(outlets).take_while(|(from, to)| from[1] < to[1])
        {
            if let Some(pixel) = self.take(from) {
                self.put(to, pixel);
                moves += 1;
            }
        }
        moves
    }
}
