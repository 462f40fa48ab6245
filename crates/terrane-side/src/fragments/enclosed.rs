//! Loose material that is sealed inside a piece, and so travels with it.

use terrane_base::grid::bits::BitTile;

use crate::ground::{CellMap, Cells, Ground, add_cells};
use crate::types::Region;

impl Ground {
    /// The smallest region of whole tiles that holds a piece.
    pub fn extent(&self, piece: &Cells) -> Region {
        piece.iter().map(|&(index, _)| self.region(index)).reduce(Region::union).unwrap_or_default()
    }

    /// The piece, with the powder and liquid that it encloses.
    pub fn with_enclosed(&self, piece: &Cells) -> Cells {
        let extent = self.extent(piece);
        let corners = [extent.min, extent.end().map(|end| end.max(1) - 1)];
        let tiles: Vec<_> = self.tiles_within(corners.map(|at| at.map(f64::from))).collect();
        if !tiles.iter().any(|&index| self.tile(index).is_some_and(|tile| tile.has_loose())) {
            return piece.clone();
        }
        let mut whole: CellMap = piece.iter().cloned().collect();
        let is_within = |index: &usize| tiles.binary_search(index).is_ok();
        let open = |index: usize| match whole.get(&index) {
            Some(cells) => !cells,
            None if is_within(&index) => BitTile::FULL,
            None => BitTile::EMPTY,
        };
        let sides = tiles.iter().flat_map(|&index| (0..4).map(move |side| (index, side)));
        let outer =
            sides.filter(|&(index, side)| self.neighbour(index, side).filter(is_within).is_none());
        let seeds = outer.map(|(index, side)| (index, BitTile::from_edge(side, u64::MAX)));
        let outside = self.flood(seeds.collect(), open, usize::MAX).unwrap_or_default();
        for (index, tile) in tiles.iter().filter_map(|&index| Some((index, self.tile(index)?))) {
            let enclosed = tile.loose().without(outside.get(&index).unwrap_or(&BitTile::EMPTY));
            if !enclosed.is_empty() {
                add_cells(&mut whole, index, enclosed);
            }
        }
        whole.into_iter().collect()
    }

    /// The loose pixels of a fragment that its rigid ones no longer enclose.
    pub fn spilt_pixels(&self) -> Cells {
        if !self.tiles().any(|(_, tile)| tile.has_loose()) {
            return Cells::new();
        }
        let shell = self.tiles().map(|(index, tile)| (index, tile.rigid.get().clone())).collect();
        let kept = self.with_enclosed(&shell).into_iter();
        let spilt = kept
            .filter_map(|(index, kept)| Some((index, self.tile(index)?.loose().without(&kept))));
        spilt.filter(|(_, cells)| !cells.is_empty()).collect()
    }
}
