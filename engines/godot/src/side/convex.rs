//! A tile's solid ground as convex polygons.
//!
//! Its outline alone would be cheaper, but Godot's characters catch where two segments meet, and whatever gets past a
//! hollow skin falls through the map.

use godot::prelude::*;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;
use terrane::side::{Outline, Phase, Terrain, TileId};

use super::space::{corner, rect_of};

/// Clumps of powder and holes in it are left out, up to this many pixels across.
const MAX_SPECK: i32 = 8;

/// Corners of pixels, with the ground on their left as drawn. The last leads back to the first.
pub type Ring = Vec<Vector2i>;

/// The tile's outline, closed along its border where the ground goes on into a neighbour.
pub fn rings(map: &Terrain, tile: TileId, tolerance: f64, outline: &mut Outline) -> Vec<Ring> {
    map.outline(tile, tolerance, outline);
    let border = Border(rect_of(map.tile_region(tile)));
    let lines = outline
        .polylines()
        .map(|line| line.iter().map(|&at| corner(map, at).to_vector2i()).collect());
    let (mut rings, mut open): (Vec<Ring>, Vec<Ring>) =
        lines.partition(|line: &Ring| line.first() == line.last());
    rings.retain(|ring| !is_speck(map, ring));
    if tolerance >= 1.0 {
        open.iter_mut().for_each(|line| bevel(line));
    }

    let is_solid = |at| phase(map, at).is_some_and(|own| own != Phase::Liquid);
    let first = border.0.position;
    if open.is_empty() && is_solid(first) && is_solid(first + Vector2i::LEFT) {
        rings.push(border.corners().into());
    }
    let mut is_used = vec![false; open.len()];
    for mut at in 0..open.len() {
        let mut ring = Ring::new();
        while !std::mem::replace(&mut is_used[at], true) {
            let end = open[at][open[at].len() - 1];
            ring.extend(&open[at]);
            at = (0..open.len()).min_by_key(|&next| border.way(end, open[next][0])).unwrap_or(at);
            let mut corners = border.corners();
            corners.sort_by_key(|&own| border.way(end, own));
            let length = border.way(end, open[at][0]);
            ring.extend(corners.into_iter().filter(|&own| border.way(end, own) < length));
        }
        rings.extend((!ring.is_empty()).then_some(ring));
    }
    rings.iter_mut().for_each(Vec::dedup);
    rings
}

/// They fill the rings exactly. Each runs clockwise as drawn, as the physics server needs.
pub fn parts(rings: &[Ring]) -> Vec<PackedVector2Array> {
    let contour = |ring: &Ring| ring.iter().rev().map(|at| IntPoint::new(at.x, at.y)).collect();
    let contours: Vec<Vec<IntPoint<i32>>> = rings.iter().map(contour).collect();
    let parts = contours.triangulate().into_delaunay().to_convex_polygons();
    let point = |at: &IntPoint<i32>| Vector2::new(at.x as f32, at.y as f32);
    parts.iter().map(|part| part.iter().map(point).collect()).collect()
}

/// A line's ends are pinned to the border, so a surface that grazes it keeps a step of one pixel, which stops a box.
/// This leans such a step over.
fn bevel(line: &mut [Vector2i]) {
    let Some(last) = line.len().checked_sub(1).filter(|&last| last >= 2) else { return };
    for [end, top, next] in [[0, 1, 2], [last, last - 1, last - 2]] {
        if (line[top] - line[end]).abs() == Vector2i::DOWN {
            line[top].x += (line[next].x - line[top].x).clamp(-2, 2);
        }
    }
}

fn phase(map: &Terrain, at: Vector2i) -> Option<Phase> {
    map.pixel([at.x, at.y]).map(|pixel| map.materials()[usize::from(pixel.material)].phase)
}

/// Falling sand is full of small clumps and holes, which would each cost many polygons.
fn is_speck(map: &Terrain, ring: &Ring) -> bool {
    let bounds = ring.iter().fold(Rect2i::new(ring[0], Vector2i::ZERO), |all, &at| all.expand(at));
    let (low, high) = (bounds.position - Vector2i::ONE, bounds.end());
    let mut pixels =
        (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Vector2i::new(x, y)));
    bounds.size.x.max(bounds.size.y) <= MAX_SPECK
        && pixels.all(|at| phase(map, at) != Some(Phase::Rigid))
}

/// The edge of a tile, anticlockwise as drawn from its top left corner.
struct Border(Rect2i);

impl Border {
    fn corners(&self) -> [Vector2i; 4] {
        let (low, high) = (self.0.position, self.0.end());
        [low, Vector2i::new(low.x, high.y), high, Vector2i::new(high.x, low.y)]
    }

    /// The pixels along it from one of its points to another.
    fn way(&self, from: Vector2i, to: Vector2i) -> i32 {
        let round = 2 * (self.0.size.x + self.0.size.y);
        let along = |point: Vector2i| {
            let Vector2i { x, y } = point - self.0.position;
            if x == 0 || y == self.0.size.y { x + y } else { round - x - y }
        };
        (along(to) - along(from)).rem_euclid(round)
    }
}
