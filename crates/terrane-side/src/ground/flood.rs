//! Flood fill across tiles.

use std::collections::BTreeMap;

use terrane_base::grid::bits::BitTile;

use super::Ground;
use super::pieces::Cells;

/// Pixels as cells of tiles, by index.
pub(crate) type CellMap = BTreeMap<usize, BitTile>;

/// Adds cells to those that a tile has in `map`.
pub(crate) fn add_cells(map: &mut CellMap, index: usize, cells: BitTile) {
    map.entry(index).and_modify(|own| *own = &*own | &cells).or_insert(cells);
}

impl Ground {
    /// The cells that `within` gives and that connect to a `pending` one. `None` if they spread
    /// over more than `most_tiles`.
    pub fn flood(
        &self,
        mut pending: Cells,
        within: impl Fn(usize) -> BitTile,
        most_tiles: usize,
    ) -> Option<CellMap> {
        let mut body = CellMap::new();
        while let Some((index, seeds)) = pending.pop() {
            let open =
                body.get(&index).map_or_else(|| within(index), |own| within(index).without(own));
            if !open.meets(&seeds) {
                continue;
            }
            let gained = if open.is_full() { open } else { open.flood(&seeds) };
            for (side, edge) in gained.edges().into_iter().enumerate().filter(|pair| pair.1 != 0) {
                let next = self.neighbour(index, side);
                let is_new = |next: &usize| body.get(next).is_none_or(|own| !own.is_full());
                pending.extend(
                    next.filter(is_new).map(|next| (next, BitTile::from_edge(side ^ 2, edge))),
                );
            }
            add_cells(&mut body, index, gained);
            if body.len() > most_tiles {
                return None;
            }
        }
        Some(body)
    }
}
