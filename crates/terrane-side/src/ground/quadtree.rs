//! The region quadtree. Nodes of a tile or more are stored; smaller ones are read off the bits.

use terrane_base::grid::bits::{BIT_SIDE, span};

use super::Ground;

/// How much of a node is solid. Beyond the map, nothing is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Occupancy {
    #[default]
    Empty,
    Full,
    Mixed,
}

/// A largest square of the quadtree that is all solid or all clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leaf {
    /// Its top left pixel.
    pub min: [u32; 2],
    /// In pixels, a power of two. A clear leaf may reach past the map's right or bottom border.
    pub side: u32,
    /// Whether it is ground.
    pub solid: bool,
}

/// A node, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square {
    pub min: [u32; 2],
    pub side: u32,
}

impl Square {
    /// In reading order.
    pub fn children(self) -> [Self; 4] {
        let (side, [x, y]) = (self.side / 2, self.min);
        [[x, y], [x + side, y], [x, y + side], [x + side, y + side]].map(|min| Self { min, side })
    }

    /// Its least and greatest corners.
    pub fn corners(self) -> [[f64; 2]; 2] {
        [0, self.side].map(|reach| self.min.map(|part| f64::from(part + reach)))
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    occupancy: Occupancy,
    /// Of the latest change below it, so that finding changes skips the rest of the map.
    revision: u64,
}

#[derive(Clone)]
struct Level {
    size: [u32; 2],
    nodes: Vec<Node>,
}

impl Level {
    fn index(&self, [x, y]: [u32; 2]) -> Option<usize> {
        (x < self.size[0] && y < self.size[1]).then(|| (y * self.size[0] + x) as usize)
    }

    fn get(&self, at: [u32; 2]) -> Node {
        self.index(at).map_or_else(Node::default, |index| self.nodes[index])
    }
}

/// Levels from one node per tile up to the root.
#[derive(Clone)]
pub(crate) struct Quadtree(Vec<Level>);

impl Quadtree {
    pub fn new(tiles: [u32; 2]) -> Self {
        let halve = |size: &[u32; 2]| (*size != [1; 2]).then(|| size.map(|side| side.div_ceil(2)));
        let level = |size: [u32; 2]| Level {
            size,
            nodes: vec![Node::default(); (size[0] * size[1]) as usize],
        };
        Self(std::iter::successors(Some(tiles), halve).map(level).collect())
    }

    pub fn root(&self) -> Square {
        Square { min: [0; 2], side: (BIT_SIDE as u32) << (self.0.len() - 1) }
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|level| size_of_val(&level.nodes[..])).sum()
    }

    /// Notes a change to a tile, with its new cover if that may differ.
    pub fn update(&mut self, mut at: [u32; 2], mut occupancy: Option<Occupancy>, revision: u64) {
        for level in &mut self.0 {
            let Some(index) = level.index(at) else { return };
            let node = &mut level.nodes[index];
            occupancy = occupancy.filter(|&occupancy| occupancy != node.occupancy);
            if occupancy.is_none() && node.revision == revision {
                return;
            }
            *node = Node { occupancy: occupancy.unwrap_or(node.occupancy), revision };
            at = at.map(|part| part / 2);
            occupancy = occupancy.map(|own| {
                let family = Square { min: at.map(|part| part * 2), side: 2 }.children();
                let alike = family.iter().all(|child| level.get(child.min).occupancy == own);
                if alike { own } else { Occupancy::Mixed }
            });
        }
    }

    /// For a square of a tile or more.
    fn node(&self, square: Square) -> Node {
        let shift = square.side.trailing_zeros();
        self.0[shift as usize - 6].get(square.min.map(|part| part >> shift))
    }

    /// The indices of the tiles that changed after `revision`.
    pub fn changed_since(&self, revision: u64) -> Vec<usize> {
        let (mut tiles, mut pending) = (Vec::new(), Vec::with_capacity(32));
        pending.push(self.root());
        while let Some(square) = pending.pop() {
            if self.node(square).revision <= revision {
                continue;
            }
            if square.side > BIT_SIDE as u32 {
                pending.extend(square.children().into_iter().rev());
            } else {
                tiles.extend(self.0[0].index(square.min.map(|part| part / BIT_SIDE as u32)));
            }
        }
        tiles
    }
}

impl Ground {
    pub fn occupancy(&self, square: Square) -> Occupancy {
        if square.side >= BIT_SIDE as u32 {
            return self.tree.node(square).occupancy;
        }
        let Some((tile, [x, y])) = self.find(square.min.map(|part| part as i32)) else {
            return Occupancy::Empty;
        };
        let side = square.side as usize;
        let columns = span(x as i64, (x + side) as i64);
        let first = tile.solid_row(y) & columns;
        if (first != 0 && first != columns)
            || (y + 1..y + side).any(|y| tile.solid_row(y) & columns != first)
        {
            return Occupancy::Mixed;
        }
        if first == 0 { Occupancy::Empty } else { Occupancy::Full }
    }

    pub fn leaves(&self) -> impl Iterator<Item = Leaf> + '_ {
        let mut pending = vec![self.tree.root()];
        std::iter::from_fn(move || {
            loop {
                let square @ Square { min, side } = pending.pop()?;
                match self.occupancy(square) {
                    _ if min[0] >= self.size[0] || min[1] >= self.size[1] => {}
                    Occupancy::Mixed => pending.extend(square.children().into_iter().rev()),
                    occupancy => {
                        return Some(Leaf { min, side, solid: occupancy == Occupancy::Full });
                    }
                }
            }
        })
    }
}
