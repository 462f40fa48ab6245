//! Convex polygons from outlines: Delaunay triangles, joined across their longest edges first
//! (Hertel and Mehlhorn, 1983).

use glam::IVec2;
use i_triangle::i_overlay::i_shape::int::shape::IntShapes;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;
use terrane_base::jobs::pause;

use crate::mesh::{Across, Corner, Polygon, Tile, side};

const NONE: u32 = u32::MAX;

/// One side of an edge, which starts at `point`.
#[derive(Clone, Copy)]
struct HalfEdge {
    point: IVec2,
    before: u32,
    /// `NONE` once the edge is dissolved.
    after: u32,
    twin: u32,
}

/// A tile with corners and polygons alone. Every outer edge is a wall.
pub(super) async fn polygons(shapes: &IntShapes<i32>) -> Tile {
    let mut edges = triangles(shapes);
    pause().await;
    let length = |edge: &HalfEdge| {
        (edges[edge.after as usize].point - edge.point).as_i64vec2().length_squared()
    };
    let inner = (0..).zip(&edges).filter(|&(number, edge)| edge.twin < number);
    let mut order: Vec<(i64, u32)> = inner.map(|(number, edge)| (-length(edge), number)).collect();
    order.sort_unstable();
    order.into_iter().for_each(|(_, edge)| dissolve_if_convex(&mut edges, edge as usize));

    let (mut tile, mut owners, mut kept) = (Tile::default(), vec![NONE; edges.len()], Vec::new());
    for start in (0..edges.len()).filter(|&start| edges[start].after != NONE) {
        let (first, mut at) = (kept.len(), start);
        while owners[at] == NONE {
            owners[at] = tile.polygons.len() as u32;
            kept.push(edges[at]);
            at = edges[at].after as usize;
        }
        if kept.len() > first {
            let points = kept[first..].iter().map(|edge| edge.point);
            tile.polygons.push(Polygon::new([first as u32, kept.len() as u32], points));
        }
    }
    let across =
        |twin: u32| owners.get(twin as usize).map_or(Across::Wall, |&owner| Across::Polygon(owner));
    tile.corners =
        kept.iter().map(|edge| Corner { point: edge.point, across: across(edge.twin) }).collect();
    tile.polygons.shrink_to_fit();
    tile
}

fn triangles(shapes: &IntShapes<i32>) -> Vec<HalfEdge> {
    let mut edges = Vec::new();
    for shape in shapes {
        let (triangles, base) =
            (shape.uncheck_triangulate().into_delaunay().triangles, edges.len());
        for (number, triangle) in triangles.iter().enumerate() {
            for corner in 0..3 {
                let (point, end) =
                    (triangle.vertices[corner].point, triangle.vertices[(corner + 1) % 3].point);
                // A neighbour is listed by the corner opposite to it.
                let neighbour = triangle.neighbors[(corner + 2) % 3];
                let twin = triangles
                    .get(neighbour)
                    .and_then(|other| other.vertices.iter().position(|vertex| vertex.point == end));
                let [before, after] =
                    [2, 1].map(|step| (base + 3 * number + (corner + step) % 3) as u32);
                let twin = twin.map_or(NONE, |corner| (base + 3 * neighbour + corner) as u32);
                edges.push(HalfEdge { point: IVec2::new(point.x, point.y), before, after, twin });
            }
        }
    }
    edges
}

fn dissolve_if_convex(edges: &mut [HalfEdge], edge: usize) {
    let pair = [edge, edges[edge].twin as usize];
    // At each end, one polygon's edge before would meet the other's edge after.
    let joints =
        [0, 1].map(|end| [edges[pair[end]].before as usize, edges[pair[1 - end]].after as usize]);
    let stays_convex = |&[before, after]: &[usize; 2]| {
        let [from, corner, to] =
            [before, after, edges[after].after as usize].map(|at| edges[at].point);
        // Edges in line must run on, not back.
        let runs_on = || (corner - from).as_i64vec2().dot((to - corner).as_i64vec2()) > 0;
        side(from, corner, to) > 0 || side(from, corner, to) == 0 && runs_on()
    };
    if joints.iter().all(stays_convex) {
        for [before, after] in joints {
            (edges[before].after, edges[after].before) = (after as u32, before as u32);
        }
        pair.into_iter().for_each(|edge| edges[edge].after = NONE);
    }
}
