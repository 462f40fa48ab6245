//! A rectangle of pixels in tiles: the map, or a fragment. It records what changes.

mod brush;
mod carve;
mod codec;
mod flood;
mod pieces;
mod quadtree;
mod rings;
mod tile;

use std::sync::Arc;

use terrane_base::grid::bits::{BIT_SIDE, BitTile, SIDES, runs};

use crate::types::{Material, Pixel, Region};

pub(crate) use self::brush::Brush;
pub(crate) use self::carve::{Cuts, speckled_colour};
pub(crate) use self::codec::{read_block, read_u32, write_block};
pub(crate) use self::flood::{CellMap, add_cells};
pub(crate) use self::pieces::{Cells, Node};
pub use self::quadtree::Leaf;
pub(crate) use self::quadtree::{Occupancy, Quadtree, Square};
pub(crate) use self::rings::rings;
pub(crate) use self::tile::{Colours, Tile};

const SIDE: i32 = BIT_SIDE as i32;

/// The revision of a ground as it was built.
const FIRST_REVISION: u64 = 1;

/// The revisions at which a tile's outputs last changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Revisions {
    pub pixels: u64,
    pub mesh: u64,
    pub outline: u64,
}

#[derive(Clone)]
pub(crate) struct Ground {
    pub size: [u32; 2],
    /// Columns and rows of tiles.
    pub tile_counts: [u32; 2],
    pub materials: Arc<[Material]>,
    pub tree: Quadtree,
    pub revisions: Vec<Revisions>,
    pub revision: u64,
    /// Row by row. An empty tile is absent.
    tiles: Vec<Option<Box<Tile>>>,
    /// The tiles that are being changed, and the pixels that were solid in them.
    opened: Vec<(usize, BitTile)>,
}

fn occupancy_of(solid: &BitTile) -> Occupancy {
    match (solid.is_empty(), solid.is_full()) {
        (true, _) => Occupancy::Empty,
        (_, true) => Occupancy::Full,
        _ => Occupancy::Mixed,
    }
}

impl Ground {
    pub fn new(size: [u32; 2], materials: Arc<[Material]>) -> Self {
        let tile_counts = size.map(|side| side.div_ceil(BIT_SIDE as u32));
        let count = (tile_counts[0] * tile_counts[1]) as usize;
        Self {
            size,
            tile_counts,
            materials,
            tree: Quadtree::new(tile_counts),
            revisions: vec![Revisions::default(); count],
            revision: FIRST_REVISION,
            tiles: vec![None; count],
            opened: Vec::new(),
        }
    }

    /// Sets a tile of a ground that is being built.
    pub fn install(&mut self, index: usize, tile: Option<Box<Tile>>) {
        let occupancy = tile.as_ref().map_or(Occupancy::Empty, |tile| occupancy_of(&tile.solid()));
        let revision = self.revision;
        self.tree.update(self.coords(index), Some(occupancy), revision);
        self.revisions[index] = Revisions { pixels: revision, mesh: revision, outline: revision };
        self.tiles[index] = tile;
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    #[inline]
    pub fn tile(&self, index: usize) -> Option<&Tile> {
        self.tiles[index].as_deref()
    }

    /// The tiles that hold anything, with their indices.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, &Tile)> {
        self.tiles.iter().enumerate().filter_map(|(index, tile)| Some((index, tile.as_deref()?)))
    }

    /// A tile's column and row.
    #[inline]
    pub fn coords(&self, index: usize) -> [u32; 2] {
        [index as u32 % self.tile_counts[0], index as u32 / self.tile_counts[0]]
    }

    /// The columns and rows of a tile and the eight around it, on the ground or off it.
    pub fn coords_around(&self, index: usize) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [column, row] = self.coords(index).map(|part| part as i32);
        (0..9).map(move |at| [column + at % 3 - 1, row + at / 3 - 1])
    }

    #[inline]
    pub fn index(&self, [column, row]: [i32; 2]) -> Option<usize> {
        let [columns, rows] = self.tile_counts;
        ((column as u32) < columns && (row as u32) < rows)
            .then(|| row as usize * columns as usize + column as usize)
    }

    #[inline]
    pub fn neighbour(&self, index: usize, side: usize) -> Option<usize> {
        let [column, row] = self.coords(index);
        self.index([column as i32 + SIDES[side][0], row as i32 + SIDES[side][1]])
    }

    /// A tile's top left pixel.
    #[inline]
    pub fn origin(&self, index: usize) -> [i32; 2] {
        self.coords(index).map(|part| part as i32 * SIDE)
    }

    #[inline]
    pub fn pixel_at(&self, index: usize, [x, y]: [usize; 2]) -> [i32; 2] {
        let [left, top] = self.origin(index);
        [left + x as i32, top + y as i32]
    }

    /// The pixels of a tile that lie within the ground.
    pub fn region(&self, index: usize) -> Region {
        let min = self.origin(index).map(|part| part as u32);
        Region { min, size: [0, 1].map(|axis| (self.size[axis] - min[axis]).min(SIDE as u32)) }
    }

    /// Like `region`, as bits.
    pub fn inside(&self, index: usize) -> BitTile {
        BitTile::rectangle([0; 2], self.region(index).size.map(i64::from))
    }

    /// The smallest region that holds some cells of a tile.
    pub fn bounds(&self, index: usize, cells: &BitTile) -> Option<Region> {
        let (lines, origin) = ([cells.columns(), cells.rows()], self.region(index).min);
        (lines[0] != 0).then(|| Region {
            min: [0, 1].map(|axis| origin[axis] + lines[axis].trailing_zeros()),
            size: lines.map(|line| 64 - line.leading_zeros() - line.trailing_zeros()),
        })
    }

    /// The tiles that hold a pixel from `min` to `max`, both included, by rising index.
    pub fn tiles_within(&self, [min, max]: [[f64; 2]; 2]) -> impl Iterator<Item = usize> + use<> {
        let [columns, rows] = [0, 1].map(|axis| {
            let count = f64::from(self.tile_counts[axis]);
            let tile = |pixel: f64| (pixel / f64::from(SIDE)).floor();
            tile(min[axis]).clamp(0.0, count) as usize
                ..(tile(max[axis]) + 1.0).clamp(0.0, count) as usize
        });
        let pitch = self.tile_counts[0] as usize;
        rows.flat_map(move |row| columns.clone().map(move |column| row * pitch + column))
    }

    /// The tile and the cell of a pixel that lies within the ground.
    #[inline]
    pub fn locate(&self, [x, y]: [i32; 2]) -> Option<(usize, [usize; 2])> {
        ((x as u32) < self.size[0] && (y as u32) < self.size[1]).then(|| {
            let [x, y] = [x as usize, y as usize];
            (y / BIT_SIDE * self.tile_counts[0] as usize + x / BIT_SIDE, [x % 64, y % 64])
        })
    }

    #[inline]
    pub fn find(&self, pixel: [i32; 2]) -> Option<(&Tile, [usize; 2])> {
        let (index, cell) = self.locate(pixel)?;
        Some((self.tile(index)?, cell))
    }

    #[inline]
    pub fn is_solid(&self, pixel: [i32; 2]) -> bool {
        self.find(pixel).is_some_and(|(tile, [x, y])| tile.solid_row(y) >> x & 1 == 1)
    }

    /// Whether a pixel is within the ground and holds nothing.
    #[inline]
    pub fn is_vacant(&self, pixel: [i32; 2]) -> bool {
        self.locate(pixel).is_some_and(|(index, [x, y])| {
            self.tile(index).is_none_or(|tile| tile.occupied_row(y) >> x & 1 == 0)
        })
    }

    pub fn pixel(&self, pixel: [i32; 2]) -> Option<Pixel> {
        self.find(pixel).and_then(|(tile, cell)| tile.pixel(cell))
    }

    pub fn solid(&self, index: usize) -> BitTile {
        self.tile(index).map_or(BitTile::EMPTY, Tile::solid)
    }

    pub fn loose(&self, index: usize) -> BitTile {
        self.tile(index).map_or(BitTile::EMPTY, Tile::loose)
    }

    pub fn vacant(&self, index: usize) -> BitTile {
        self.inside(index).without(&self.tile(index).map_or(BitTile::EMPTY, Tile::occupied))
    }

    pub fn material_counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.materials.len()];
        for (material, bits) in self.tiles().flat_map(|(_, tile)| &tile.by_material) {
            counts[usize::from(*material)] += u64::from(bits.get().count());
        }
        counts
    }

    /// The solid pixels just past each side of a tile.
    pub fn solid_beyond(&self, index: usize) -> [u64; 4] {
        [0, 1, 2, 3].map(|side| {
            let neighbour = self.neighbour(index, side).and_then(|index| self.tile(index));
            neighbour.map_or(0, |tile| tile.solid_edge(side ^ 2))
        })
    }

    /// The colours of a region, row by row. Where `shown` gives no pixel they are all zeros.
    pub fn draw(&self, region: Region, shown: fn(&Tile, usize) -> u64, out: &mut Vec<[u8; 4]>) {
        let (width, end) = (region.size[0] as usize, region.end());
        out.clear();
        out.resize(width * region.size[1] as usize, [0; 4]);
        for index in self.tiles_within([region.min, end].map(|corner| corner.map(f64::from))) {
            let Some(tile) = self.tile(index) else { continue };
            let origin = self.origin(index).map(i64::from);
            let [from, to] =
                [region.min, end].map(|at| [0, 1].map(|axis| i64::from(at[axis]) - origin[axis]));
            for (y, &wanted) in BitTile::rectangle(from, to).0.iter().enumerate() {
                for run in runs(wanted & shown(tile, y)) {
                    let start = (y as i64 - from[1]) * width as i64 + run.start as i64 - from[0];
                    let target = &mut out[start as usize..][..run.len()];
                    match &tile.colours {
                        Colours::Same(colour) => target.fill(*colour),
                        Colours::Varied(rows) => target.copy_from_slice(&rows[y][run]),
                    }
                }
            }
        }
    }

    /// A tile to change. [`Ground::commit`] must follow before the tree or the revisions are read.
    #[inline]
    pub fn open(&mut self, index: usize) -> &mut Tile {
        let tile = self.tiles[index].get_or_insert_default();
        if !tile.is_open {
            tile.is_open = true;
            self.opened.push((index, tile.solid()));
        }
        tile.parts.take();
        tile
    }

    /// Like `open`, for calls that need the materials too.
    #[inline]
    pub fn open_with_materials(&mut self, index: usize) -> (&mut Tile, &[Material]) {
        self.open(index);
        (self.tiles[index].get_or_insert_default(), &self.materials)
    }

    /// The pixel must be vacant.
    pub fn put(&mut self, at: [i32; 2], pixel: Pixel) {
        if let Some((index, cell)) = self.locate(at) {
            let (tile, materials) = self.open_with_materials(index);
            tile.put(cell, pixel, materials);
        }
    }

    pub fn take_pixels(&mut self, piece: &Cells) -> Vec<([i32; 2], Pixel)> {
        let cells =
            piece.iter().flat_map(|(index, cells)| cells.cells().map(|cell| (*index, cell)));
        cells
            .filter_map(|(at, cell)| Some((self.pixel_at(at, cell), self.open(at).take(cell)?)))
            .collect()
    }

    pub fn take(&mut self, at: [i32; 2]) -> Option<Pixel> {
        let (index, cell) = self.locate(at).filter(|_| !self.is_vacant(at))?;
        self.open(index).take(cell)
    }

    /// Brings the tree and the revisions up to date, and returns the tiles that were opened.
    pub fn commit(&mut self) -> Vec<usize> {
        let mut opened = std::mem::take(&mut self.opened);
        self.revision += u64::from(!opened.is_empty());
        for (index, before) in &opened {
            self.close(*index, before);
        }
        let indices = opened.iter().map(|&(index, _)| index).collect();
        opened.clear();
        opened.shrink_to(16);
        self.opened = opened;
        indices
    }

    fn close(&mut self, index: usize, before: &BitTile) {
        let (revision, slot) = (self.revision, &mut self.tiles[index]);
        if let Some(tile) = slot {
            tile.compact();
            tile.hash.take();
            tile.is_open = false;
        }
        slot.take_if(|tile| tile.by_material.is_empty());
        let solid = self.solid(index);
        let flipped = BitTile::from_rows(|y| solid.0[y] ^ before.0[y]);
        let columns = flipped.columns();
        self.revisions[index].pixels = revision;
        self.tree.update(
            self.coords(index),
            (columns != 0).then(|| occupancy_of(&solid)),
            revision,
        );
        if columns == 0 {
            return;
        }
        self.revisions[index] = Revisions { pixels: revision, mesh: revision, outline: revision };
        for side in 0..4 {
            let reaches = [flipped.0[0], columns & 1, flipped.0[63], columns >> 63][side] != 0;
            let Some(next) = self.neighbour(index, side).filter(|_| reaches) else { continue };
            if self
                .tile(next)
                .is_some_and(|tile| tile.solid_edge(side ^ 2) & flipped.edge(side) != 0)
            {
                self.revisions[next].outline = revision;
                self.tree.update(self.coords(next), None, revision);
            }
        }
    }
}
