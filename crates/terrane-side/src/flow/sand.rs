//! Falling pixels: a cellular automaton that moves 64 of them at a time.
//!
//! Rows go from the bottom up, and a pixel only moves to the row below, so it moves once a step.
//! Every move swaps two pixels, so none is made or lost.

use terrane_base::grid::bits::{BIT_SIDE, Bits, ones, span};
use terrane_base::noise::hash::Seed;

use super::Flow;
use crate::ground::{Colours, Ground, Tile};
use crate::types::Phase;

/// One row of one tile.
#[derive(Clone, Copy)]
struct Row {
    column: i32,
    /// In pixels of the map.
    y: i32,
}

impl Row {
    fn below(self) -> Self {
        Self { y: self.y + 1, ..self }
    }
}

/// Moves each bit to x + `slant`.
#[inline]
fn slanted(bits: u64, slant: i32) -> u64 {
    if slant < 0 { bits >> 1 } else { bits << slant }
}

impl Flow {
    /// One step of the tiles in `awake`, which is sorted. Returns the number of moves.
    pub fn fall(&mut self, ground: &mut Ground, awake: &[usize]) -> u64 {
        let (columns, mut moves) = (ground.tile_counts[0] as usize, 0);
        for band in awake.chunk_by(|a, b| a / columns == b / columns).rev() {
            let mut can_move = vec![false; band.len()];
            let (top, first) = (ground.origin(band[0])[1], band[0] / columns * columns);
            for y in (0..BIT_SIDE).rev() {
                for (&index, can_move) in band.iter().zip(&mut can_move) {
                    let row = Row { column: (index - first) as i32, y: top + y as i32 };
                    for phase in [Phase::Powder, Phase::Liquid] {
                        let movers = ground.tile(index).map_or(0, |tile| match phase {
                            Phase::Powder => tile.powder.get().0[y],
                            _ => tile.liquid.get().0[y],
                        });
                        if movers != 0 {
                            moves += self.fall_row(ground, row, phase, movers, can_move);
                        }
                    }
                }
            }
            self.awake.extend(band.iter().zip(can_move).filter(|pair| pair.1).map(|pair| *pair.0));
        }
        moves
    }

    /// Sets `can_move` if any of `movers` could move, even if it was held back.
    fn fall_row(
        &self,
        ground: &mut Ground,
        row: Row,
        phase: Phase,
        mut movers: u64,
        can_move: &mut bool,
    ) -> u64 {
        let room_below = |column| ground.room(Row { column, y: row.y + 1 }, phase);
        let below = room_below(row.column);
        let left = if movers & !below & 1 == 0 { 0 } else { room_below(row.column - 1) >> 63 };
        let right = if (movers & !below) >> 63 == 0 { 0 } else { room_below(row.column + 1) << 63 };
        movers &= below | below << 1 | below >> 1 | left | right;
        if movers == 0 {
            return 0;
        }
        let seed = Seed(self.clock).with(row.y as u64).with(row.column as u64);
        // One grain in eight is held back, which loosens a falling lump.
        let moving_now = match phase {
            Phase::Powder => seed.0 | seed.with(1).0 | seed.with(2).0,
            _ => u64::MAX,
        };
        let blown = match self.wind.unsigned_abs() {
            0 => 0,
            1..128 => seed.with(3).0 & seed.with(4).0,
            128..256 => seed.with(3).0,
            _ => seed.with(3).0 | seed.with(4).0,
        };
        let side = if seed.with(5).0 & 1 == 0 { -1 } else { 1 };
        let mut moves = 0;
        for (slant, trying) in
            [(self.wind.signum(), blown & below), (0, !0), (side, !0), (-side, !0)]
        {
            if movers & trying == 0 {
                continue;
            }
            let movable = ground.movable(row, phase, slant, movers & trying);
            *can_move |= movable != 0;
            if movable & moving_now != 0 {
                ground.swap_down(row, movable & moving_now, slant);
                movers &= !(movable & moving_now);
                moves += u64::from((movable & moving_now).count_ones());
            }
        }
        moves
    }
}

impl Ground {
    /// The pixels of a row that `phase` can move into. Powder sinks through liquid.
    #[inline]
    fn room(&self, Row { column, y }: Row, phase: Phase) -> u64 {
        let left = column * BIT_SIDE as i32;
        let Some((index, [_, y])) = self.locate([left, y]) else { return 0 };
        let taken = self.tile(index).map_or(0, |tile| match phase {
            Phase::Powder => tile.solid_row(y),
            _ => tile.occupied_row(y),
        });
        span(0, i64::from(self.size[0]) - i64::from(left)) & !taken
    }

    /// Those of `movers` that can go down with that slant. A slanted move needs the pixel beside
    /// it too, or it would leak through walls that touch at a corner.
    #[inline]
    fn movable(&self, row: Row, phase: Phase, slant: i32, movers: u64) -> u64 {
        if slant == 0 {
            return movers & self.room(row.below(), phase);
        }
        let open = |column| {
            let row = Row { column, ..row };
            self.room(row, phase) & self.room(row.below(), phase)
        };
        let edge = if slant < 0 { 1 } else { 1 << 63 };
        let beyond = if movers & edge == 0 { 0 } else { open(row.column + slant) };
        movers
            & (slanted(open(row.column), -slant)
                | if slant < 0 { beyond >> 63 } else { beyond << 63 })
    }

    fn swap_down(&mut self, row: Row, movers: u64, slant: i32) {
        let left = row.column * BIT_SIDE as i32;
        let Some((index, [_, y])) = self.locate([left, row.y]) else { return };
        let within = if y == BIT_SIDE - 1 { 0 } else { slanted(slanted(movers, slant), -slant) };
        if within != 0 {
            self.open(index).swap_down(y, within, slant);
        }
        for x in ones(movers & !within).map(|x| left + x as i32) {
            let ends = [[x, row.y], [x + slant, row.y + 1]];
            let [upper, lower] = ends.map(|at| self.take(at));
            for (at, pixel) in ends.into_iter().zip([lower, upper]) {
                let (Some(pixel), Some((index, [x, y]))) = (pixel, self.locate(at)) else {
                    continue;
                };
                let (tile, materials) = self.open_with_materials(index);
                tile.put([x, y], pixel, materials);
                tile.note_falling(y, 1 << x);
            }
        }
    }
}

impl Tile {
    #[inline]
    fn swap_down(&mut self, y: usize, movers: u64, slant: i32) {
        let targets = slanted(movers, slant);
        let swap = |bits: &mut Bits| {
            let rows = &bits.get().0;
            let differing = slanted(rows[y] & movers, slant) ^ rows[y + 1] & targets;
            if differing != 0 {
                let rows = &mut bits.get_mut().0;
                rows[y] ^= slanted(differing, -slant);
                rows[y + 1] ^= differing;
            }
        };
        swap(&mut self.powder);
        swap(&mut self.liquid);
        self.by_material.iter_mut().for_each(|(_, bits)| swap(bits));
        self.note_falling(y + 1, targets);
        if let Colours::Varied(rows) = &mut self.colours {
            let (upper, lower) = rows.split_at_mut(y + 1);
            for x in ones(movers) {
                let target = x.wrapping_add_signed(slant as isize) % BIT_SIDE;
                std::mem::swap(&mut upper[y][x], &mut lower[0][target]);
            }
        }
    }

    #[inline]
    fn note_falling(&mut self, y: usize, cells: u64) {
        let liquid = self.liquid.get().0[y] & cells;
        if liquid != 0 {
            self.falling.get_mut().0[y] |= liquid;
        }
    }
}
