//! Convex polygons from triangles, which are joined across their longest edges first (Hertel and
//! Mehlhorn, 1983).

use glam::IVec2;

use super::triangulation::Triangulation;
use crate::mesh::{Across, Corner, Polygon, Tile, side};

const NONE: u32 = u32::MAX;

/// One side of an edge, which starts at `point`. It has the number that it had in the triangulation.
#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    pub point: IVec2,
    pub before: u32,
    /// `NONE` if the edge is dissolved, or its triangle is blocked.
    pub after: u32,
}

impl HalfEdge {
    pub const BLOCKED: Self = Self { point: IVec2::ZERO, before: NONE, after: NONE };
}

/// A tile with corners and polygons alone, from the edges whose triangles are free. Every outer edge is
/// a wall.
pub(super) fn polygons(mesh: &Triangulation, is_free: &[bool]) -> Tile {
    let mut edges = vec![HalfEdge::BLOCKED; is_free.len()];
    for edge in chosen(is_free.iter().copied()) {
        let after = mesh.next(edge);
        edges[edge as usize] =
            HalfEdge { point: mesh.point(edge), before: mesh.next(after), after };
    }
    merge(edges, is_free, |_| true, |_| {})
}

/// The same from any triangles. Only the pairs of half-edges that `may_join` are dissolved, and `keep` is
/// given a half-edge of each polygon in turn.
pub(super) fn merge(
    mut edges: Vec<HalfEdge>,
    is_free: &[bool],
    may_join: impl Fn(usize) -> bool,
    mut keep: impl FnMut(usize),
) -> Tile {
    let (free, pairs) = (chosen(is_free.iter().copied()), is_free.as_chunks().0.iter().enumerate());
    let inner = chosen(pairs.map(|(pair, &[left, right])| left & right & may_join(pair)));
    let mut order = Vec::from_iter(inner.into_iter().map(|pair| {
        let [start, end] = [0, 1].map(|side| edges[2 * pair as usize + side].point);
        let length = (end - start).as_vec2().length_squared();
        u64::from(!length.to_bits()) << 32 | u64::from(2 * pair)
    }));
    order.sort_unstable();
    order.into_iter().for_each(|key| dissolve_if_convex(&mut edges, key as u32 as usize));

    let (mut tile, mut owners) = (Tile::default(), vec![NONE; edges.len()]);
    let mut kept = Vec::with_capacity(free.len());
    for start in free.into_iter().filter(|&start| edges[start as usize].after != NONE) {
        let (first, mut at) = (kept.len(), start as usize);
        while owners[at] == NONE {
            owners[at] = tile.polygons.len() as u32;
            kept.push(at);
            at = edges[at].after as usize;
        }
        if kept.len() > first {
            keep(start as usize);
            let points = kept[first..].iter().map(|&edge| edges[edge].point);
            tile.polygons.push(Polygon::new([first as u32, kept.len() as u32], points));
        }
    }
    let corner = |&edge: &usize| Corner {
        point: edges[edge].point,
        across: if owners[edge ^ 1] == NONE {
            Across::Wall
        } else {
            Across::Polygon(owners[edge ^ 1])
        },
    };
    tile.corners = kept.iter().map(corner).collect();
    tile.polygons.shrink_to_fit();
    tile
}

/// The numbers of those that are true. It has no branch, since they follow no pattern.
fn chosen(flags: impl ExactSizeIterator<Item = bool>) -> Vec<u32> {
    let (mut numbers, mut count) = (vec![0; flags.len()], 0);
    for (number, is_chosen) in (0..).zip(flags) {
        numbers[count] = number;
        count += usize::from(is_chosen);
    }
    numbers.truncate(count);
    numbers
}

fn dissolve_if_convex(edges: &mut [HalfEdge], edge: usize) {
    let pair = [edge, edge ^ 1];
    // At each end, one polygon's edge before would meet the other's edge after.
    let joints =
        [0, 1].map(|end| [edges[pair[end]].before as usize, edges[pair[1 - end]].after as usize]);
    let stays_convex = |[before, after]: [usize; 2]| {
        let [from, corner, to] =
            [before, after, edges[after].after as usize].map(|at| edges[at].point);
        // Edges in line must run on, not back.
        let runs_on = || (corner - from).as_i64vec2().dot((to - corner).as_i64vec2()) > 0;
        if side(from, corner, to) == 0 { runs_on() } else { side(from, corner, to) > 0 }
    };
    if stays_convex(joints[0]) & stays_convex(joints[1]) {
        for [before, after] in joints {
            (edges[before].after, edges[after].before) = (after as u32, before as u32);
        }
        pair.into_iter().for_each(|edge| edges[edge].after = NONE);
    }
}
