//! The graph of connected parts: a node for each part of each tile, linked across tile borders.

use terrane_base::grid::DisjointSets;
use terrane_base::grid::bits::BitTile;

use super::Ground;
use super::tile::Tile;

/// Pixels that are connected within one tile.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// Its pixels along each side of the tile.
    pub edges: [u64; 4],
    pub area: u16,
    /// Its first pixel.
    pub seed: [u8; 2],
    pub indestructible: bool,
    /// Some of its pixels are not marked as unsupported.
    pub supported: bool,
}

impl Part {
    pub fn new(seed: [usize; 2], cells: &BitTile) -> Self {
        let (area, seed) = (cells.count() as u16, seed.map(|part| part as u8));
        Self { edges: cells.edges(), area, seed, indestructible: false, supported: true }
    }

    pub fn cell(&self) -> [usize; 2] {
        self.seed.map(usize::from)
    }
}

/// A tile's index, and an index into its parts.
pub(crate) type Node = (usize, usize);

/// Pixels as cells of tiles, by rising index.
pub(crate) type Cells = Vec<(usize, BitTile)>;

impl Ground {
    /// The parts of a tile's rigid pixels.
    pub fn parts(&self, index: usize) -> &[Part] {
        let find = |tile: &Tile| {
            let hard = tile.indestructible(&self.materials);
            let part = |(seed, cells): ([usize; 2], BitTile)| Part {
                indestructible: cells.meets(&hard),
                supported: !cells.without(tile.unsupported.get()).is_empty(),
                ..Part::new(seed, &cells)
            };
            tile.rigid.get().parts().map(part).collect()
        };
        self.tile(index).map_or(&[], |tile| tile.parts.get_or_init(|| find(tile)))
    }

    /// The parts in neighbouring tiles that touch these `edges` of a tile.
    pub fn links(&self, index: usize, edges: [u64; 4]) -> impl Iterator<Item = Node> + '_ {
        (0..4).filter(move |&side| edges[side] != 0).flat_map(move |side| {
            self.neighbour(index, side).into_iter().flat_map(move |next| {
                let touching =
                    move |(_, part): &(_, &Part)| part.edges[side ^ 2] & edges[side] != 0;
                self.parts(next).iter().enumerate().filter(touching).map(move |(at, _)| (next, at))
            })
        })
    }

    pub fn cells_of(&self, mut nodes: Vec<Node>) -> Cells {
        nodes.sort_unstable();
        let by_tile = nodes.chunk_by(|a, b| a.0 == b.0).filter_map(|nodes| {
            let (index, mut seeds) = (nodes[0].0, BitTile::EMPTY);
            for [x, y] in nodes.iter().map(|&(_, at)| self.parts(index)[at].cell()) {
                seeds.0[y] |= 1 << x;
            }
            Some((index, self.tile(index)?.rigid.get().flood(&seeds)))
        });
        by_tile.collect()
    }

    /// The connected components of the bits that `bits` gives for each tile.
    pub fn components(&self, bits: impl Fn(usize) -> BitTile) -> Components {
        let mut components =
            Components { parts: Vec::new(), starts: vec![0], pieces: DisjointSets::new(0) };
        for index in 0..self.tile_count() {
            for (seed, cells) in bits(index).parts() {
                let (part, own) = (Part::new(seed, &cells), components.pieces.add());
                // Only the tiles above and to the left have been seen.
                for side in (0..2).filter(|&side| part.edges[side] != 0) {
                    let Some(next) = self.neighbour(index, side) else { continue };
                    for other in components.starts[next]..components.starts[next + 1] {
                        if components.parts[other].edges[side ^ 2] & part.edges[side] != 0 {
                            components.pieces.join(other, own);
                        }
                    }
                }
                components.parts.push(part);
            }
            components.starts.push(components.parts.len());
        }
        components
    }
}

/// All the parts of a ground, sorted into pieces.
pub(crate) struct Components {
    parts: Vec<Part>,
    /// Where each tile's parts start.
    starts: Vec<usize>,
    pieces: DisjointSets,
}

impl Components {
    /// The area of each piece at the index of its root, and zero at the other parts.
    pub fn areas(&mut self) -> Vec<u64> {
        let mut areas = vec![0; self.parts.len()];
        for (at, part) in self.parts.iter().enumerate() {
            areas[self.pieces.root(at)] += u64::from(part.area);
        }
        areas
    }

    /// A tile and a cell for each part of the pieces that have under `area` pixels.
    pub fn smaller_than(&mut self, area: u64) -> Vec<(usize, [usize; 2])> {
        let (areas, mut small) = (self.areas(), Vec::new());
        for (index, range) in self.starts.windows(2).enumerate() {
            let parts = (range[0]..range[1]).filter(|&at| areas[self.pieces.root(at)] < area);
            small.extend(parts.map(|at| (index, self.parts[at].cell())));
        }
        small
    }
}
