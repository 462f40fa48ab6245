//! One tile of the navmesh. It knows nothing of its neighbours, so each is built alone.

use std::sync::Arc;

use glam::{DVec2, DVec3, I64Vec2, IVec2};
use terrane_world::structure::{Link, MarkerId};

use super::geometry::{around, closest_on_segment, cross, side};
use super::layout::{Layout, SIDE, on_side};
use crate::floors::Floors;

/// Units in one step of a polygon's bounds.
const BOUNDS_STEP: i32 = SIDE / 128;

/// What lies beyond an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Across {
    Wall,
    Polygon(u32),
    /// A polygon from which the only way out is back.
    DeadEnd(u32),
    /// The neighbouring tile on this side.
    Border(u8),
}

impl Across {
    pub fn polygon(self) -> Option<u32> {
        if let Self::Polygon(own) | Self::DeadEnd(own) = self { Some(own) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub point: IVec2,
    /// Of the edge from here to the next corner.
    pub across: Across,
}

/// Convex, with an area. Corners may be collinear.
#[derive(Clone, Copy)]
pub(crate) struct Polygon {
    pub corners: [u32; 2],
    /// Polygons that are joined within the tile share a region.
    pub region: u32,
    /// Least x and z, then greatest, in steps of `BOUNDS_STEP`.
    bounds: [u8; 4],
}

impl Polygon {
    pub fn new(corners: [u32; 2], points: impl Iterator<Item = IVec2>) -> Self {
        let (min, max) = points
            .fold((IVec2::MAX, IVec2::MIN), |(min, max), point| (min.min(point), max.max(point)));
        Self {
            corners,
            region: 0,
            bounds: [min.x, min.y, max.x, max.y].map(|c| (c / BOUNDS_STEP) as u8),
        }
    }

    /// A lower bound on the squared distance to `point`, in units.
    pub fn min_distance_squared(&self, point: DVec2) -> f64 {
        let [west, north, east, south] = self.bounds.map(f64::from);
        let [min, max] = [DVec2::new(west, north), DVec2::new(east + 1.0, south + 1.0)]
            .map(|corner| corner * f64::from(BOUNDS_STEP));
        (min - point).max(point - max).max(DVec2::ZERO).length_squared()
    }
}

/// An edge of a polygon on the tile's border.
#[derive(Clone, Copy)]
pub(crate) struct Portal {
    /// Rising, along the side.
    pub span: [i32; 2],
    pub polygon: u32,
}

/// What sets a polygon apart, on a tile with structures, doors or costs.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    /// A point of it, in metres from the tile's corner, at its true height.
    pub anchor: DVec3,
    /// Of a metre.
    pub cost: f32,
    /// Its place in `Tile::doors`.
    pub doors: u32,
}

#[derive(Default)]
pub(crate) struct Tile {
    pub corners: Vec<Corner>,
    pub polygons: Vec<Polygon>,
    /// On each side, in rising order. Those of different storeys overlap.
    pub portals: [Vec<Portal>; 4],
    /// Whether each of the tile's corners is walkable, with no wall at it.
    pub open_corners: [bool; 4],
    /// For each polygon; empty on a plain tile.
    pub details: Vec<Detail>,
    /// With details, the least cost in each of `CELLS` × `CELLS` squares, row by row.
    pub cheapest: Vec<f32>,
    /// Each set of doors that some polygon is in.
    pub doors: Vec<Vec<MarkerId>>,
    /// `None` if every polygon is on the ground.
    pub floors: Option<Arc<Floors>>,
    /// With floors, a number for each corner, which those at one point of one storey share.
    pub vertices: Vec<u32>,
    /// Those that are open to its walker, and may have an end on it.
    pub links: Vec<Link>,
}

impl Tile {
    #[inline]
    pub fn ring(&self, polygon: u32) -> &[Corner] {
        let [first, end] = self.polygons[polygon as usize].corners;
        &self.corners[first as usize..end as usize]
    }

    pub fn edges(&self, polygon: u32) -> impl Iterator<Item = (IVec2, IVec2)> + Clone {
        around(self.ring(polygon)).map(|(from, to)| (from.point, to.point))
    }

    pub fn region(&self, polygon: u32) -> u32 {
        self.polygons[polygon as usize].region
    }

    /// Edges included.
    pub fn contains(&self, polygon: u32, point: IVec2) -> bool {
        self.edges(polygon).all(|(from, to)| side(from, to, point) >= 0)
    }

    /// The polygon that holds `point`. Where two corners of walls meet, a point belongs to the
    /// ground south-east of it, as a pixel does.
    pub fn locate(&self, point: IVec2) -> Option<u32> {
        const SOUTH_EAST: IVec2 = IVec2::new(2, 1);
        let step = point / BOUNDS_STEP;
        let holders = (0..).zip(&self.polygons).filter(|&(number, polygon)| {
            let [west, north, east, south] = polygon.bounds.map(i32::from);
            (west..=east).contains(&step.x)
                && (north..=south).contains(&step.y)
                && self.contains(number, point)
        });
        let mut any = None;
        for (number, _) in holders {
            if self
                .edges(number)
                .all(|(from, to)| side(from, to, point) > 0 || cross(to - from, SOUTH_EAST) >= 0)
            {
                return Some(number);
            }
            any = any.or(Some(number));
        }
        any
    }

    /// The point of a polygon's outline that is nearest to `point`, and the square of its distance.
    pub fn closest(&self, polygon: u32, point: DVec2) -> (DVec2, f64) {
        let on_edges = self
            .edges(polygon)
            .map(|(from, to)| closest_on_segment(from.as_dvec2(), to.as_dvec2(), point));
        let measured = on_edges.map(|near| (near, near.distance_squared(point)));
        measured
            .fold((point, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
    }

    /// Rounds a point on the outline of a polygon to an integer point inside it.
    pub fn round_into(&self, polygon: u32, point: DVec2) -> IVec2 {
        let (rounded, floor) = (point.round().as_ivec2(), point.floor().as_ivec2());
        let nearby = [rounded, floor, floor + IVec2::X, floor + IVec2::Y, floor + 1];
        nearby.into_iter().find(|&near| self.contains(polygon, near)).unwrap_or_else(|| {
            // Here the polygon is thinner than a unit.
            let corners = self.ring(polygon).iter().map(|corner| corner.point);
            corners
                .min_by_key(|&corner| (corner - rounded).as_i64vec2().length_squared())
                .unwrap_or(rounded)
        })
    }

    /// Of a metre of a polygon.
    #[inline]
    pub fn cost(&self, polygon: u32) -> f64 {
        self.details.get(polygon as usize).map_or(1.0, |own| own.cost.into())
    }

    /// Of a point of a polygon, in units; `None` on a tile that has only the ground.
    #[inline]
    pub fn height(&self, polygon: u32, point: DVec2) -> Option<f64> {
        let floors = self.floors.as_ref()?;
        Some(floors.height_after(
            self.details[polygon as usize].anchor,
            point * floors.side() / f64::from(SIDE),
        ))
    }

    /// The place in `corners` of a polygon's corner at a point.
    pub fn corner_at(&self, polygon: u32, point: IVec2) -> Option<usize> {
        let at = self.ring(polygon).iter().position(|corner| corner.point == point)?;
        Some(self.polygons[polygon as usize].corners[0] as usize + at)
    }

    /// A number that points of a polygon share only with those of their own storey.
    #[inline]
    pub fn storey(&self, polygon: u32, point: IVec2) -> u32 {
        if self.vertices.is_empty() {
            return 0;
        }
        self.corner_at(polygon, point).map_or(!polygon, |at| self.vertices[at] + 1)
    }

    /// The parts of the portals of `beyond` that meet `own`, which is on a side of this tile, in rising
    /// order.
    #[inline]
    pub fn portals_across<'a>(
        &'a self,
        side: usize,
        own: Portal,
        beyond: &'a Self,
    ) -> impl DoubleEndedIterator<Item = Portal> {
        let (span, mut portals) = (own.span, &beyond.portals[(side + 2) % 4][..]);
        if beyond.floors.is_none() {
            portals = &portals[portals.partition_point(|portal| portal.span[1] <= span[0])..];
        }
        let portals = &portals[..portals.partition_point(|portal| portal.span[0] < span[1])];
        let shared = portals.iter().map(move |portal| Portal {
            span: [portal.span[0].max(span[0]), portal.span[1].min(span[1])],
            ..*portal
        });
        shared.filter(move |portal| {
            let height = |tile: &Self, side, polygon| {
                tile.height(
                    polygon,
                    on_side(side, portal.span[0].midpoint(portal.span[1])).as_dvec2(),
                )
            };
            // Where one tile has no floors, no structure is near the border.
            let is_level = |floors: &Arc<Floors>| {
                let heights = height(self, side, own.polygon).zip(height(
                    beyond,
                    (side + 2) % 4,
                    portal.polygon,
                ));
                heights.is_none_or(|(a, b)| (a - b).abs() <= floors.walker.height * 0.6)
            };
            beyond
                .floors
                .as_ref()
                .is_none_or(|floors| portal.span[0] < portal.span[1] && is_level(floors))
        })
    }

    pub fn bytes(&self) -> usize {
        let portals: usize = self.portals.iter().map(|portals| size_of_val(&portals[..])).sum();
        size_of::<Self>()
            + size_of_val(&self.corners[..])
            + size_of_val(&self.polygons[..])
            + portals
            + size_of_val(&self.details[..])
            + size_of_val(&self.cheapest[..])
            + size_of_val(&self.vertices[..])
            + size_of_val(&self.links[..])
            + self.floors.as_ref().map_or(0, |floors| floors.bytes())
    }
}

/// A tile, and one of its regions.
pub(crate) type Region = (I64Vec2, u32);

/// A point on the mesh.
#[derive(Clone)]
pub(crate) struct MeshPoint {
    pub at: I64Vec2,
    pub tile: Arc<Tile>,
    pub polygon: u32,
    pub point: IVec2,
}

impl MeshPoint {
    /// `hint` is the polygon that held the point, perhaps in an earlier build of the tile. On another
    /// build with floors, it may find any storey.
    pub fn find(at: I64Vec2, tile: &Arc<Tile>, point: IVec2, hint: u32) -> Option<Self> {
        let is_right = (hint as usize) < tile.polygons.len() && tile.contains(hint, point);
        let polygon = if is_right { hint } else { tile.locate(point)? };
        Some(Self { at, tile: Arc::clone(tile), polygon, point })
    }

    /// The same point of the same storey, in this or another build of its tile.
    pub fn on(&self, tile: &Arc<Tile>) -> Option<Self> {
        let Some(floors) = tile.floors.as_ref().filter(|_| !Arc::ptr_eq(tile, &self.tile)) else {
            return Self::find(self.at, tile, self.point, self.polygon);
        };
        let place = self.point.as_dvec2();
        let ground = || Some(floors.terrain.at(place * floors.side() / f64::from(SIDE))?.height);
        let height = self.height().or_else(ground)?;
        let is_level = |own: f64| (own - height).abs() <= floors.walker.height / 2.0;
        let polygon = (0..tile.polygons.len() as u32).find(|&own| {
            tile.contains(own, self.point) && tile.height(own, place).is_some_and(is_level)
        })?;
        Some(Self { tile: Arc::clone(tile), polygon, ..*self })
    }

    /// `None` on a tile that has only the ground.
    pub fn height(&self) -> Option<f64> {
        self.tile.height(self.polygon, self.point.as_dvec2())
    }

    pub fn region(&self) -> Region {
        (self.at, self.tile.region(self.polygon))
    }

    pub fn metres(&self, layout: &Layout) -> DVec2 {
        layout.to_metres(self.at, self.point)
    }
}
