//! What searches need to know of a tile's polygons: portals, regions and dead ends.

use glam::IVec2;
use terrane_base::grid::DisjointSets;

use crate::mesh::{Across, CORNERS, Portal, SIDE, Tile, around, cross, on_side};

pub(super) fn finish(mut tile: Tile) -> Tile {
    find_portals(&mut tile);
    join_regions(&mut tile);
    mark_dead_ends(&mut tile);
    tile
}

fn find_portals(tile: &mut Tile) {
    let is_on = |side: usize, point: IVec2| on_side(side, point[side % 2]) == point;
    let (mut reached, mut walled) = ([false; 4], [false; 4]);
    for polygon in 0..tile.polygons.len() as u32 {
        let [first, end] = tile.polygons[polygon as usize].corners.map(|at| at as usize);
        for at in first..end {
            let ends = [
                tile.corners[at].point,
                tile.corners[if at + 1 == end { first } else { at + 1 }].point,
            ];
            let is_inside =
                ends[0].min(ends[1]).min_element() > 0 && ends[0].max(ends[1]).max_element() < SIDE;
            if is_inside || tile.corners[at].across != Across::Wall {
                continue;
            }
            let side = (0..4).find(|&side| ends.iter().all(|&point| is_on(side, point)));
            if let Some(side) = side {
                let [from, to] = ends.map(|point| point[side % 2]);
                tile.corners[at].across = Across::Border(side as u8);
                tile.portals[side].push(Portal { span: [from.min(to), from.max(to)], polygon });
            }
            let marks = if side.is_some() { &mut reached } else { &mut walled };
            (0..4).for_each(|corner| marks[corner] |= ends.contains(&CORNERS[corner]));
        }
    }
    tile.portals.iter_mut().for_each(|portals| portals.sort_unstable_by_key(|portal| portal.span));
    tile.open_corners = std::array::from_fn(|corner| reached[corner] && !walled[corner]);
}

fn join_regions(tile: &mut Tile) {
    let mut sets = DisjointSets::new(tile.polygons.len());
    for polygon in 0..tile.polygons.len() {
        for corner in tile.ring(polygon as u32) {
            if let Across::Polygon(other) = corner.across
                && (other as usize) < polygon
            {
                sets.join(other as usize, polygon);
            }
        }
    }
    for (number, polygon) in tile.polygons.iter_mut().enumerate() {
        polygon.region = sets.root(number) as u32;
    }
    debug_assert!((0..tile.polygons.len() as u32).all(|polygon| {
        around(tile.ring(polygon)).map(|(from, to)| cross(from.point, to.point)).sum::<i64>() > 0
    }));
}

/// Peels off polygons with one way out, until none is left.
fn mark_dead_ends(tile: &mut Tile) {
    let sole_exit = |tile: &Tile, polygon: u32| {
        let mut exits = tile
            .ring(polygon)
            .iter()
            .filter(|corner| matches!(corner.across, Across::Polygon(_) | Across::Border(_)));
        match (exits.next()?.across, exits.next()) {
            (Across::Polygon(outside), None) => Some(outside),
            _ => None,
        }
    };
    for start in 0..tile.polygons.len() as u32 {
        let mut polygon = start;
        while let Some(outside) = sole_exit(tile, polygon) {
            let [first, end] = tile.polygons[outside as usize].corners.map(|at| at as usize);
            let ways_in = &mut tile.corners[first..end];
            let Some(way_in) =
                ways_in.iter_mut().find(|corner| corner.across == Across::Polygon(polygon))
            else {
                break;
            };
            way_in.across = Across::DeadEnd(polygon);
            polygon = outside;
        }
    }
}
