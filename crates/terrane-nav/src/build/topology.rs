//! What searches need to know of a tile's polygons: portals, regions and dead ends.

use glam::IVec2;
use terrane_base::grid::DisjointSets;
use terrane_world::structure::MarkerId;

use crate::mesh::{
    Across, CELLS, CORNERS, Corner, Detail, Polygon, Portal, SIDE, Tile, around, cross, on_side,
};

pub(crate) fn finish(mut tile: Tile) -> Tile {
    find_portals(&mut tile);
    join_regions(&mut tile);
    mark_dead_ends(&mut tile);
    if !tile.details.is_empty() {
        find_cheapest(&mut tile);
    }
    if tile.floors.is_some() {
        join_vertices(&mut tile);
        // Storeys may differ there.
        tile.open_corners = [false; 4];
    }
    tile
}

/// The same tile without the polygons that are in a shut door.
pub(crate) fn shut_doors(whole: &Tile, is_shut: impl Fn(MarkerId) -> bool) -> Option<Tile> {
    let shut = Vec::from_iter(whole.doors.iter().map(|doors| doors.iter().copied().any(&is_shut)));
    shut.contains(&true).then_some(())?;
    let mut tile =
        Tile { floors: whole.floors.clone(), links: whole.links.clone(), ..Tile::default() };
    let mut keep = |detail: &Detail| {
        tile.details.extend((!shut[detail.doors as usize]).then_some(*detail));
        (!shut[detail.doors as usize]).then(|| tile.details.len() as u32 - 1)
    };
    let numbers = Vec::from_iter(whole.details.iter().map(&mut keep));
    for polygon in (0..whole.polygons.len() as u32).filter(|&own| numbers[own as usize].is_some()) {
        let (ring, first) = (whole.ring(polygon), tile.corners.len() as u32);
        tile.corners.extend(ring.iter().map(|&Corner { point, across }| {
            let other = across.polygon().and_then(|other| numbers[other as usize]);
            Corner { point, across: other.map_or(Across::Wall, Across::Polygon) }
        }));
        tile.polygons.push(Polygon::new(
            [first, tile.corners.len() as u32],
            ring.iter().map(|own| own.point),
        ));
    }
    Some(finish(tile))
}

fn find_cheapest(tile: &mut Tile) {
    const CELL: i32 = SIDE / CELLS;
    let mut cheapest = vec![f32::INFINITY; (CELLS * CELLS) as usize];
    for (polygon, detail) in (0..).zip(&tile.details) {
        let cells =
            tile.ring(polygon).iter().map(|own| (own.point / CELL).min(IVec2::splat(CELLS - 1)));
        let (min, max) =
            cells.fold((IVec2::MAX, IVec2::MIN), |(min, max), own| (min.min(own), max.max(own)));
        for cell in (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| IVec2::new(x, z))) {
            let (least, middle) =
                (&mut cheapest[(cell.y * CELLS + cell.x) as usize], cell * CELL + CELL / 2);
            let is_near = |(from, to): (IVec2, IVec2)| {
                cross(to - from, middle - from)
                    > -i64::from(CELL / 2) * i64::from((to - from).abs().element_sum())
            };
            if detail.cost < *least && tile.edges(polygon).all(is_near) {
                *least = detail.cost;
            }
        }
    }
    tile.cheapest = cheapest;
}

/// Tells apart the corners that are at one point on different storeys.
fn join_vertices(tile: &mut Tile) {
    let mut sets = DisjointSets::new(tile.corners.len());
    for polygon in &tile.polygons {
        for at in polygon.corners[0] as usize..polygon.corners[1] as usize {
            let Corner { point, across } = tile.corners[at];
            if let Some(twin) = across.polygon().and_then(|other| tile.corner_at(other, point)) {
                sets.join(twin, at);
            }
        }
    }
    tile.vertices = (0..tile.corners.len()).map(|at| sets.root(at) as u32).collect();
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
