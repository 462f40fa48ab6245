//! Lists the reaches and the lakes of an area, whole, from the plans, a block at a time.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use terrane_base::grid::Rect;
use terrane_base::jobs::{Runtime, finish, lock};

use super::network::{Node, TILE, WAYS, Window};
use super::plans::Plans;
use super::plans::rivers::{Piece, Water};
use crate::features::{Lake, Reach, ReachEnd};
use crate::pipeline::Pipeline;

type Cell = [i64; 2];

/// Tiles of plans along the side of a block.
const BLOCK: i64 = 4;

/// Works on each block of `rect`, on all workers. A wide area's plans do not all fit in memory, so
/// whatever needs them should be done together.
pub(super) fn in_blocks<T: Send>(
    plans: &Plans,
    runtime: &Runtime,
    rect: &Rect,
    work: impl Fn(&Rect) -> T + Sync,
) -> Vec<T> {
    if rect.cells().iter().all(|&steps| 2 * steps < plans.tile_side()) {
        return vec![work(rect)];
    }
    let side = BLOCK * plans.tile_side();
    let corner = rect.min.map(|c| c - c.rem_euclid(plans.tile_side()));
    let last = [0, 1].map(|i| (rect.max[i] - corner[i]) / side);
    let mut blocks = Vec::from_iter(Rect { min: [0; 2], max: last }.points());
    // In strips, so that the plans along a block's north side are still cached.
    blocks.sort_by_key(|[column, row]| (column / 3, *row));
    let parts = blocks.into_iter().filter_map(|block| {
        let min = [0, 1].map(|i| corner[i] + block[i] * side);
        Rect { min, max: min.map(|c| c + side - 1) }.shared(rect)
    });
    plans.prepare_coarse(rect);
    let results = Mutex::new(Vec::new());
    runtime.for_each(Vec::from_iter(parts).into_iter(), |part| {
        plans.prepare(&part.grown(plans.tile_side() / 2));
        let result = work(&part);
        lock(&results).push(result);
    });
    std::mem::take(&mut *lock(&results))
}

fn id(prefix: char, [column, row]: Cell) -> String {
    format!("{prefix}{column}_{row}")
}

fn tile_of(cell: Cell) -> [i64; 2] {
    cell.map(Plans::tile_of)
}

pub(super) fn reaches(plans: &Plans, rect: &Rect) -> Vec<Reach> {
    let (mut seen, mut all) = (FxHashSet::default(), Vec::new());
    for tile in plans.tiles_over(&rect.grown(2 * plans.units.stray())) {
        let rivers = plans.rivers(tile);
        let is_near =
            |piece: &&Piece| piece.waters[0] == Water::River && piece.rect.shared(rect).is_some();
        for piece in rivers.pieces.iter().filter(is_near) {
            let first = first_cell(plans, piece);
            if seen.insert(first) {
                all.extend(reach(plans, first));
            }
        }
    }
    all
}

/// Of the reach that a piece is part of.
fn first_cell(plans: &Plans, piece: &Piece) -> Cell {
    let (mut first, mut before) = (piece.cells[0], piece.carries_on);
    while let Some(cell) = before.take() {
        let rivers = plans.rivers(tile_of(cell));
        if let Some(piece) = rivers.pieces.iter().find(|piece| piece.cells[1] == first) {
            (first, before) = (piece.cells[0], piece.carries_on);
        }
    }
    first
}

fn reach(plans: &Plans, first: Cell) -> Option<Reach> {
    let (mut cell, mut nodes) = (first, Vec::new());
    let (ends, into) = loop {
        let rivers = plans.rivers(tile_of(cell));
        let piece = rivers.starting_at(cell)?;
        nodes.extend(&rivers.points[piece.points.clone()][usize::from(cell != first)..]);
        cell = piece.cells[1];
        let next = plans.rivers(tile_of(cell));
        match (piece.waters[1], next.starting_at(cell)) {
            (Water::River, Some(next)) if next.carries_on.is_some() => {}
            (Water::River, _) => break (ReachEnd::River, Some(id('r', cell))),
            (Water::Lake, _) => break (ReachEnd::Lake, None),
            (Water::Sea, _) => break (ReachEnd::Sea, None),
            (Water::Edge, _) => break (ReachEnd::Edge, None),
        }
    };
    Some(Reach::new(id('r', first), &nodes, plans.units.spacing, ends, into))
}

/// The finest network, read a tile at a time.
struct Nodes<'a> {
    plans: &'a Plans,
    tiles: FxHashMap<[i64; 2], Window>,
}

impl Nodes<'_> {
    /// A lake that spans more tiles than this reads them again.
    const MOST_TILES: usize = 64;

    fn get(&mut self, cell: Cell) -> Node {
        let tile = tile_of(cell);
        if self.tiles.len() > Self::MOST_TILES {
            self.tiles.clear();
        }
        let window = self
            .tiles
            .entry(tile)
            .or_insert_with(|| finish(self.plans.window(self.plans.frame(tile))));
        let [column, row] = [0, 1].map(|axis| (cell[axis] - window.frame.origin[axis]) as usize);
        window.nodes[row * TILE + column]
    }
}

/// The level of each lake near `rect`, its least cell, and a rectangle around it.
fn find_lakes(plans: &Plans, rect: &Rect) -> Vec<(f32, Cell, Rect)> {
    let (rect, side) = (rect.grown(plans.units.stray()), 2 * plans.units.cell);
    let (mut nodes, mut seen, mut all) =
        (Nodes { plans, tiles: FxHashMap::default() }, FxHashSet::default(), Vec::new());
    for tile in plans.tiles_over(&rect) {
        let window = finish(plans.window(plans.frame(tile)));
        for (at, node) in
            window.nodes.iter().enumerate().filter(|(_, node)| node.is_lake() && node.height > 0.0)
        {
            let first = window.frame.cell_of(at);
            let own = Rect { min: first.map(|c| c * side), max: first.map(|c| (c + 1) * side) };
            if own.shared(&rect).is_none() || !seen.insert(first) {
                continue;
            }
            let (mut cells, mut next) = (vec![first], 0);
            while let Some(&[column, row]) = cells.get(next) {
                for other in WAYS.map(|[east, south]| [column + east as i64, row + south as i64]) {
                    let there = nodes.get(other);
                    cells.extend(
                        (there.is_lake() && there.height == node.height && seen.insert(other))
                            .then_some(other),
                    );
                }
                next += 1;
            }
            let place = |&cell: &Cell| {
                let at = nodes.get(cell).at;
                [0, 1].map(|axis| (cell[axis] as f64 + f64::from(at[axis])) * side as f64)
            };
            let around = Rect::around(&Vec::from_iter(cells.iter().map(place))).grown(2 * side);
            all.push((
                plans.units.water_level(node.height),
                cells.into_iter().fold(first, Cell::min),
                around,
            ));
        }
    }
    all
}

pub(super) fn lakes(plans: &Plans, ground: &Pipeline, rect: &Rect) -> Vec<Lake> {
    let near =
        find_lakes(plans, rect).into_iter().filter(|(.., around)| around.shared(rect).is_some());
    let lake = |(level, cell, around)| {
        Lake::trace(id('l', cell), level, ground, &around, plans.units.spacing)
    };
    near.filter_map(lake).collect()
}
