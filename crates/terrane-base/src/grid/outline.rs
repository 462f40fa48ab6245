//! Traces the borders of set cells, a tile at a time, and joins them across tiles.

use rustc_hash::FxHashMap;

use super::bits::{BIT_SIDE, BitTile, SIDES};

/// Where the edge on each side of a cell ends, going round it anticlockwise as drawn with y down.
const EDGE_ENDS: [[i32; 2]; 4] = [[0, 0], [0, 1], [1, 1], [1, 0]];
/// Quarter turns from an edge's outward side to the way along it.
const FORWARD: usize = 1;
const BACKWARD: usize = 3;

/// Polylines through cell corners, with set cells on their left as drawn with y down.
///
/// A closed one ends on its first point. An open one starts and ends on the tile's border, where
/// a neighbour's carries on.
#[derive(Clone, Debug, Default)]
pub struct Chains {
    pub points: Vec<[i32; 2]>,
    /// One past each chain's last point.
    pub ends: Vec<usize>,
}

/// One side of a set cell, with a clear cell beyond it.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    cell: [i32; 2],
    side: usize,
}

impl Edge {
    /// Its last corner when walked in that direction.
    fn end(self, direction: usize) -> [i32; 2] {
        let corner = if direction == FORWARD { self.side } else { (self.side + 3) % 4 };
        offset(self.cell, EDGE_ENDS[corner])
    }
}

fn offset(point: [i32; 2], by: [i32; 2]) -> [i32; 2] {
    [point[0] + by[0], point[1] + by[1]]
}

/// For each side, the cells with an edge there that has not been walked.
struct Unwalked([BitTile; 4]);

impl Unwalked {
    /// Claims the edge, if it is in this tile and still there.
    #[inline]
    fn take(&mut self, Edge { cell: [x, y], side }: Edge) -> bool {
        let Some(row) = self.0[side].0.get_mut(y as usize).filter(|_| (0..64).contains(&x)) else {
            return false;
        };
        let present = *row >> x & 1 == 1;
        *row &= !(1 << x);
        present
    }

    /// Pushes each corner up to the chain's end, and returns its last edge.
    ///
    /// Turning round the same cell comes first, which keeps cells that touch diagonally apart.
    fn walk(
        &mut self,
        mut edge: Edge,
        direction: usize,
        exposed: &[BitTile; 4],
        points: &mut Vec<[i32; 2]>,
    ) -> Edge {
        loop {
            let along = (edge.side + direction) % 4;
            let is_edge = |[x, y]: [i32; 2], side: usize| {
                (x | y) as usize >> 6 == 0 && exposed[side].get([x as usize, y as usize])
            };
            let ahead = offset(edge.cell, SIDES[along]);
            let next = if is_edge(edge.cell, along) {
                Edge { cell: edge.cell, side: along }
            } else if is_edge(ahead, edge.side) {
                Edge { cell: ahead, side: edge.side }
            } else {
                Edge { cell: offset(ahead, SIDES[edge.side]), side: along ^ 2 }
            };
            let goes_on = self.take(next);
            if !goes_on || next.side != edge.side {
                points.push(edge.end(direction));
            }
            if !goes_on {
                return edge;
            }
            edge = next;
        }
    }
}

impl Chains {
    #[inline]
    pub fn clear(&mut self) {
        self.points.clear();
        self.ends.clear();
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &[[i32; 2]]> {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.points[start..end])
    }

    /// Replaces the chains with the borders of the cells of `bits`. `beyond` has the row or
    /// column just past each side.
    pub fn trace(&mut self, bits: &BitTile, beyond: [u64; 4]) {
        self.clear();
        // Written out, so that each side is compiled as its own loop.
        let exposed = [
            bits.without(&bits.beside(0, beyond[0])),
            bits.without(&bits.beside(1, beyond[1])),
            bits.without(&bits.beside(2, beyond[2])),
            bits.without(&bits.beside(3, beyond[3])),
        ];
        let mut unwalked = Unwalked(exposed.clone());
        for side in 0..4 {
            for y in 0..BIT_SIDE {
                while unwalked.0[side].0[y] != 0 {
                    let x = unwalked.0[side].0[y].trailing_zeros();
                    let edge = Edge { cell: [x as i32, y as i32], side };
                    let start = self.points.len();
                    unwalked.take(edge);
                    unwalked.walk(edge, BACKWARD, &exposed, &mut self.points);
                    self.points[start..].reverse();
                    unwalked.walk(edge, FORWARD, &exposed, &mut self.points);
                    straighten_seam(&mut self.points, start);
                    self.ends.push(self.points.len());
                }
            }
        }
    }

    /// Adds another tile's chains, moved by `by`.
    #[inline]
    pub fn append(&mut self, other: &Self, by: [i32; 2]) {
        let base = self.points.len();
        self.points.extend(other.points.iter().map(|&point| offset(point, by)));
        self.ends.extend(other.ends.iter().map(|end| base + end));
    }

    /// Links the chains of many tiles into closed loops, with no points in mid-line.
    pub fn joined(&self) -> Self {
        let chains: Vec<_> = self.iter().collect();
        // Where two cells touch diagonally each tile's chain turns round its own, so at most one
        // open chain starts at any point.
        let mut starting_at = FxHashMap::default();
        for &chain in chains.iter().filter(|chain| chain.first() != chain.last()) {
            starting_at.insert(chain[0], chain);
        }
        let mut loops = Self::default();
        for chain in chains {
            let mut ring = Vec::new();
            if chain.first() == chain.last() {
                ring.extend_from_slice(&chain[1..]);
            } else {
                let mut at = chain[0];
                while let Some(link) = starting_at.remove(&at) {
                    ring.extend_from_slice(&link[1..]);
                    at = link[link.len() - 1];
                }
            }
            let (start, count) = (loops.points.len(), ring.len());
            let corners = (0..count).filter(|&i| {
                turn(ring[(i + count - 1) % count], ring[i], ring[(i + 1) % count]) != 0
            });
            loops.points.extend(corners.map(|i| ring[i]));
            if let Some(&first) = loops.points.get(start) {
                loops.points.push(first);
                loops.ends.push(loops.points.len());
            }
        }
        loops
    }
}

/// Makes a closed chain that starts in mid-line start at a corner instead.
fn straighten_seam(points: &mut Vec<[i32; 2]>, start: usize) {
    let last = points.len() - 1;
    if points[start] == points[last]
        && turn(points[last - 1], points[start], points[start + 1]) == 0
    {
        points[start] = points[last - 1];
        points.pop();
    }
}

/// Twice the signed area of the triangle.
#[inline]
pub(super) fn turn(a: [i32; 2], b: [i32; 2], c: [i32; 2]) -> i64 {
    let from_a = |point: [i32; 2], axis: usize| i64::from(point[axis] - a[axis]);
    from_a(b, 0) * from_a(c, 1) - from_a(b, 1) * from_a(c, 0)
}
