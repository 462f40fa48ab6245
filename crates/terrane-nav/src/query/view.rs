//! Tiles side by side in one frame of coordinates, with polygons joined across their borders.

use std::sync::Arc;

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use crate::cache::{TileError, TileReader};
use crate::mesh::{
    Across, CORNERS, MeshPoint, NEIGHBOURS, Portal, SIDE, Tile, around, is_on_segment, on_side,
};

/// In tiles from the first. Within it, products of coordinates fit in 64 bits. Beyond it is a wall.
pub(crate) const VIEW_REACH: i64 = 400;
const UNKNOWN: u32 = u32::MAX;

/// A polygon of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PolygonRef {
    pub slot: u32,
    pub polygon: u32,
}

/// An edge that has one polygon beyond it, or none.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub start: IVec2,
    pub next: Option<PolygonRef>,
    pub is_dead_end: bool,
}

struct Slot {
    at: I64Vec2,
    tile: Arc<Tile>,
    offset: IVec2,
    neighbours: [u32; 4],
}

/// It holds its tiles, so they outlive their eviction from the cache.
#[derive(Default)]
pub(crate) struct View {
    /// The tile whose corner is 0, 0.
    pub origin: I64Vec2,
    slots: Vec<Slot>,
    numbers: FxHashMap<I64Vec2, u32>,
    pub bytes: usize,
}

impl View {
    /// Forgets all tiles but that of `spot`, which becomes the origin.
    pub fn start_at(&mut self, spot: &MeshPoint) -> PolygonRef {
        self.slots.clear();
        self.numbers.clear();
        (self.origin, self.bytes) = (spot.at, 0);
        PolygonRef { slot: self.hold(spot.at, Arc::clone(&spot.tile)), polygon: spot.polygon }
    }

    /// The polygon and the view's coordinates of another point; `None` if it is too far off, or its
    /// ground has changed.
    pub fn enter(&mut self, spot: &MeshPoint) -> Option<(PolygonRef, IVec2)> {
        ((spot.at - self.origin).abs().max_element() < VIEW_REACH).then_some(())?;
        let slot = self
            .numbers
            .get(&spot.at)
            .copied()
            .unwrap_or_else(|| self.hold(spot.at, Arc::clone(&spot.tile)));
        let Slot { tile, offset, .. } = &self.slots[slot as usize];
        let polygon = spot.on(tile)?.polygon;
        Some((PolygonRef { slot, polygon }, spot.point + *offset))
    }

    pub fn spot(&self, place: PolygonRef, point: IVec2) -> MeshPoint {
        let Slot { at, tile, offset, .. } = &self.slots[place.slot as usize];
        MeshPoint {
            at: *at,
            tile: Arc::clone(tile),
            polygon: place.polygon,
            point: point - *offset,
        }
    }

    /// The tile of a polygon, and where its corner is.
    pub fn tile(&self, place: PolygonRef) -> (&Tile, IVec2) {
        let Slot { tile, offset, .. } = &self.slots[place.slot as usize];
        (tile, *offset)
    }

    fn hold(&mut self, at: I64Vec2, tile: Arc<Tile>) -> u32 {
        let number = self.slots.len() as u32;
        self.bytes += tile.bytes() + 2 * size_of::<Slot>();
        self.slots.push(Slot {
            at,
            tile,
            offset: (at - self.origin).as_ivec2() * SIDE,
            neighbours: [UNKNOWN; 4],
        });
        self.numbers.insert(at, number);
        number
    }

    fn slot_at(&mut self, reader: &mut TileReader, at: I64Vec2) -> Result<u32, TileError> {
        if let Some(&number) = self.numbers.get(&at) {
            return Ok(number);
        }
        let is_in_reach = (at - self.origin).abs().max_element() <= VIEW_REACH;
        let tile = if is_in_reach { reader.get(at)? } else { Arc::default() };
        Ok(self.hold(at, tile))
    }

    /// The edges of a polygon, in order. One on a border is cut wherever what lies beyond it
    /// changes.
    #[inline]
    pub fn ring(
        &mut self,
        reader: &mut TileReader,
        place: PolygonRef,
        ring: &mut Vec<Edge>,
    ) -> Result<(), TileError> {
        while let Err(side) = self.ring_if_held(place, ring) {
            let at = self.slots[place.slot as usize].at + NEIGHBOURS[side];
            self.slots[place.slot as usize].neighbours[side] = self.slot_at(reader, at)?;
        }
        Ok(())
    }

    /// Fails with a side whose neighbour is not known yet.
    #[inline]
    fn ring_if_held(&self, place: PolygonRef, ring: &mut Vec<Edge>) -> Result<(), usize> {
        let Slot { tile, offset, neighbours, .. } = &self.slots[place.slot as usize];
        let corners = tile.ring(place.polygon);
        ring.clear();
        for (number, corner) in corners.iter().enumerate() {
            let (next, is_dead_end) = match corner.across {
                Across::Wall => (None, false),
                Across::Polygon(polygon) => (Some(PolygonRef { polygon, ..place }), false),
                Across::DeadEnd(polygon) => (Some(PolygonRef { polygon, ..place }), true),
                Across::Border(side) => {
                    let (side, end) =
                        (usize::from(side), corners.get(number + 1).unwrap_or(&corners[0]).point);
                    let slot = neighbours[side];
                    let beyond = &self.slots.get(slot as usize).ok_or(side)?.tile;
                    cut_border(
                        [tile, beyond],
                        place.polygon,
                        side,
                        [corner.point, end],
                        |along, polygon| {
                            let next = polygon.map(|polygon| PolygonRef { slot, polygon });
                            ring.push(Edge {
                                start: on_side(side, along) + *offset,
                                next,
                                is_dead_end: false,
                            });
                        },
                    );
                    continue;
                }
            };
            ring.push(Edge { start: corner.point + *offset, next, is_dead_end });
        }
        Ok(())
    }

    /// Whether a corner of a polygon has a wall at it. Only where four tiles meet may it have none.
    #[inline]
    pub fn has_wall_at(
        &mut self,
        reader: &mut TileReader,
        corner: IVec2,
    ) -> Result<bool, TileError> {
        if (corner.x | corner.y) & (SIDE - 1) != 0 {
            return Ok(true);
        }
        for (number, own) in CORNERS.into_iter().enumerate() {
            let slot = self.slot_at(reader, self.origin + ((corner - own) / SIDE).as_i64vec2())?;
            if !self.slots[slot as usize].tile.open_corners[number] {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The polygons that hold a point of `place`, as far as they can be reached without leaving it.
    pub fn fan(
        &mut self,
        reader: &mut TileReader,
        place: PolygonRef,
        point: IVec2,
    ) -> Result<Vec<PolygonRef>, TileError> {
        let (mut fan, mut ring, mut done) = (vec![place], Vec::new(), 0);
        while let Some(&place) = fan.get(done) {
            self.ring(reader, place, &mut ring)?;
            for (edge, _) in
                around(&ring).filter(|(edge, after)| is_on_segment(edge.start, after.start, point))
            {
                fan.extend(edge.next.filter(|next| !fan.contains(next)));
            }
            done += 1;
        }
        Ok(fan)
    }
}

/// Gives the start of each piece of a polygon's edge on a tile's side, and the polygon of `beyond` behind
/// it.
pub(crate) fn cut_border(
    [tile, beyond]: [&Tile; 2],
    polygon: u32,
    side: usize,
    ends: [IVec2; 2],
    mut piece: impl FnMut(i32, Option<u32>),
) {
    let [mut reached, end] = ends.map(|point| point[side % 2]);
    let (mut portals, rises) = (
        tile.portals_across(
            side,
            Portal { span: [reached.min(end), reached.max(end)], polygon },
            beyond,
        ),
        reached < end,
    );
    while let Some(portal) = if rises { portals.next() } else { portals.next_back() } {
        let [from, to] = if rises { portal.span } else { [portal.span[1], portal.span[0]] };
        if from != reached {
            piece(reached, None);
        }
        piece(from, Some(portal.polygon));
        reached = to;
    }
    if reached != end {
        piece(reached, None);
    }
}
