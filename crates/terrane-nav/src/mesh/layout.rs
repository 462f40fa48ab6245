//! How the world is cut into tiles, and the integer coordinates inside one.

use glam::{DVec2, I64Vec2, IVec2};
use terrane_base::grid::{Area, Rect};
use terrane_world::world::World;

/// Units along the side of a tile: 61 µm each, in a tile of 64 m.
pub(crate) const SIDE: i32 = 1 << 20;
/// Along the side of a tile, for `Tile::cheapest`.
pub(crate) const CELLS: i32 = 8;
/// The offset to the neighbour on each side of a tile: north, east, south and west.
pub(crate) const NEIGHBOURS: [I64Vec2; 4] =
    [I64Vec2::NEG_Y, I64Vec2::X, I64Vec2::Y, I64Vec2::NEG_X];
/// The corner at which each side starts.
pub(crate) const CORNERS: [IVec2; 4] =
    [IVec2::ZERO, IVec2::new(SIDE, 0), IVec2::new(SIDE, SIDE), IVec2::new(0, SIDE)];

/// The point of a tile's side whose other coordinate is `along`.
pub(crate) fn on_side(side: usize, along: i32) -> IVec2 {
    let mut point = CORNERS[side];
    point[side % 2] = along;
    point
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// Along the side of a tile: a power of two, up to 256.
    pub cells: i64,
    pub spacing: f64,
}

impl Layout {
    /// Tiles are about 64 m wide, so that one holds few trees. Where none grow they are 64 cells.
    pub fn of(world: &World) -> Self {
        let widest = if world.prop_index().places_solid_props() {
            64.0
        } else {
            (64.0 * world.spacing()).clamp(64.0, 2048.0)
        };
        let cells = ((widest / world.spacing()) as i64).clamp(1, 256);
        Self { cells: 1 << cells.ilog2(), spacing: world.spacing() }
    }

    /// The side of a tile.
    pub fn metres(&self) -> f64 {
        self.cells as f64 * self.spacing
    }

    pub fn units_per_metre(&self) -> f64 {
        f64::from(SIDE) / self.metres()
    }

    pub fn tile_at(&self, point: DVec2) -> I64Vec2 {
        (point / self.spacing / self.cells as f64).floor().as_i64vec2()
    }

    /// From metres to the units of a tile, in or out of it.
    pub fn to_units(self, tile: I64Vec2, point: DVec2) -> DVec2 {
        self.steps_to_units(tile, point / self.spacing)
    }

    pub fn steps_to_units(self, tile: I64Vec2, steps: DVec2) -> DVec2 {
        (steps - (tile * self.cells).as_dvec2()) * (f64::from(SIDE) / self.cells as f64)
    }

    pub fn to_metres(self, tile: I64Vec2, point: IVec2) -> DVec2 {
        (tile.as_dvec2() + point.as_dvec2() / f64::from(SIDE)) * self.metres()
    }

    /// The samples of a tile.
    pub fn rect(&self, tile: I64Vec2) -> Rect {
        Rect { min: (tile * self.cells).into(), max: ((tile + 1) * self.cells).into() }
    }

    /// The tiles that hold a point of `area`.
    pub fn covering(&self, area: &Area) -> TileRect {
        TileRect { min: self.tile_at(area.min.into()), max: self.tile_at(area.max.into()) }
    }

    pub fn area(&self, block: &TileRect) -> Area {
        let [min, max] =
            [block.min, block.max + 1].map(|tile| self.to_metres(tile, IVec2::ZERO).into());
        Area { min, max }
    }
}

/// The tiles from `min` to `max`, both included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileRect {
    pub min: I64Vec2,
    pub max: I64Vec2,
}

impl TileRect {
    pub const EMPTY: Self = Self { min: I64Vec2::MAX, max: I64Vec2::MIN };

    pub fn around(tile: I64Vec2, reach: i64) -> Self {
        Self { min: tile - reach, max: tile + reach }
    }

    pub fn include(&mut self, tile: I64Vec2) {
        *self = Self { min: self.min.min(tile), max: self.max.max(tile) };
    }

    pub fn contains(&self, tile: I64Vec2) -> bool {
        tile.cmpge(self.min).all() && tile.cmple(self.max).all()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.max(other.min).cmple(self.max.min(other.max)).all()
    }

    pub fn count(&self) -> f64 {
        (self.max - self.min + 1).as_dvec2().element_product()
    }

    /// Row by row.
    pub fn tiles(self) -> impl Iterator<Item = I64Vec2> {
        (self.min.y..=self.max.y)
            .flat_map(move |z| (self.min.x..=self.max.x).map(move |x| I64Vec2::new(x, z)))
    }
}
