//! The nearest point of the mesh, looked for in rings of tiles.

use std::sync::Arc;

use glam::{DVec2, I64Vec2, Vec3Swizzles};

use super::Aim;
use crate::cache::{TileError, TileReader};
use crate::mesh::{Layout, MeshPoint, Region, SIDE, Tile};

/// In metres. Another storey counts as at most this far off, when a height is given.
const OTHER_STOREY: f64 = 8.0;

pub(crate) struct Nearest {
    aim: Aim,
    home: I64Vec2,
    /// In the units of `home`.
    point: DVec2,
    /// The height of the ground there, once that is needed.
    ground: Option<f64>,
    /// Whether the aim is on a structure.
    is_on_a_floor: bool,
    ring: i64,
    /// Tiles of the ring that are done.
    done: i64,
    pub best: Option<MeshPoint>,
    /// Whether the aim is on a floor that has no room, and `best` is out of reach over or under it.
    pub is_astray: bool,
    /// The squares of the reach, and of the distance to `best` with its storey's share, in units.
    reach: f64,
    least: f64,
    pub tiles_read: usize,
}

impl Nearest {
    /// In metres.
    pub fn new(layout: &Layout, aim: Aim, reach: f64) -> Self {
        // Half a unit keeps a point that rounds onto a border in the tile that starts there.
        let home = layout.tile_at(aim.on_map() + 0.5 / layout.units_per_metre());
        // The mesh's corners are rounded to 16 units.
        let reach = reach * layout.units_per_metre() + 16.0;
        Self {
            aim,
            home,
            point: layout.to_units(home, aim.on_map()),
            ground: None,
            is_on_a_floor: false,
            ring: 0,
            done: 0,
            best: None,
            is_astray: false,
            reach: reach * reach,
            least: f64::INFINITY,
            tiles_read: 0,
        }
    }

    /// The whole search at once.
    pub fn find(
        reader: &mut TileReader,
        aim: Aim,
        reach: f64,
    ) -> Result<Option<MeshPoint>, TileError> {
        let mut search = Self::new(&reader.layout(), aim, reach);
        while !search.step(reader, |_| true)? {}
        Ok(search.best.filter(|_| !search.is_astray))
    }

    /// The square of the farthest that a better point can be.
    fn bound(&self) -> f64 {
        self.reach.min(self.least)
    }

    /// Looks at one tile's regions that are `allowed`, and says whether the search is over.
    pub fn step(
        &mut self,
        reader: &mut TileReader,
        allowed: impl Fn(Region) -> bool,
    ) -> Result<bool, TileError> {
        let (side, ring) = (f64::from(SIDE), self.ring);
        let along = self.done % (2 * ring).max(1) - ring;
        let away = I64Vec2::from(
            [[along, -ring], [ring, along], [-along, ring], [-ring, -along]]
                [(self.done / (2 * ring).max(1)) as usize],
        );
        let (at, point) = (self.home + away, self.point - away.as_dvec2() * side);
        if point.distance_squared(point.clamp(DVec2::ZERO, DVec2::splat(side))) <= self.bound() {
            let (tile, rounded) = (reader.get(at)?, point.round().as_ivec2());
            self.tiles_read += 1;
            if let (0, Some(floors), Some(height)) = (ring, &tile.floors, self.aim.height) {
                let metres = point / reader.layout().units_per_metre();
                self.is_on_a_floor = floors.is_underfoot(metres.extend(height).xzy());
            }
            if ring == 0 && tile.floors.is_none() {
                // There is only one storey to choose.
                self.aim.height = None;
                if let Some(polygon) =
                    tile.locate(rounded).filter(|&own| allowed((at, tile.region(own))))
                {
                    self.best = Some(MeshPoint { at, tile, polygon, point: rounded });
                    return Ok(true);
                }
            }
            self.search(reader, at, &tile, point, allowed)?;
        }
        self.done += 1;
        if self.done < 8 * ring {
            return Ok(false);
        }
        (self.ring, self.done) = (ring + 1, 0);
        let to_next_ring =
            (ring as f64 * side + self.point.min(side - self.point).min_element()).max(0.0);
        Ok(to_next_ring * to_next_ring > self.bound())
    }

    fn search(
        &mut self,
        reader: &TileReader,
        at: I64Vec2,
        tile: &Arc<Tile>,
        point: DVec2,
        allowed: impl Fn(Region) -> bool,
    ) -> Result<(), TileError> {
        let (mut nearer, has_storeys) = (None, tile.floors.is_some() || self.aim.height.is_some());
        for (number, polygon) in (0..).zip(&tile.polygons) {
            if polygon.min_distance_squared(point) < self.bound() && allowed((at, polygon.region)) {
                let holds = has_storeys
                    && self.ring == 0
                    && tile.contains(number, point.round().as_ivec2());
                let (near, mut squared) =
                    if holds { (point, 0.0) } else { tile.closest(number, point) };
                if squared >= self.bound() {
                    continue;
                }
                let mut is_astray = false;
                if has_storeys {
                    let apart;
                    (apart, is_astray) = self.storeys_apart(reader, tile, number, near)?;
                    let apart = apart * reader.layout().units_per_metre();
                    squared += apart * apart;
                }
                if squared < self.least {
                    (nearer, self.least, self.is_astray) =
                        (Some((number, near)), squared, is_astray);
                }
            }
        }
        if let Some((polygon, near)) = nearer {
            let (tile, point) = (Arc::clone(tile), tile.round_into(polygon, near));
            self.best = Some(MeshPoint { at, point, tile, polygon });
        }
        Ok(())
    }

    /// How many metres it counts against a point of a polygon that it is on another storey; and whether it
    /// is astray.
    fn storeys_apart(
        &mut self,
        reader: &TileReader,
        tile: &Tile,
        polygon: u32,
        point: DVec2,
    ) -> Result<(f64, bool), TileError> {
        let sampler = reader.tiles.world().sampler();
        let ground =
            self.ground.map_or_else(|| sampler.height_even_in_holes(self.aim.point), Ok)?;
        let (wanted, walker) = (self.aim.height.unwrap_or(ground), reader.settings());
        self.ground = Some(ground);
        // The ground is one storey, however it rises.
        let floor = tile.height(polygon, point).filter(|&height| {
            let under = tile
                .floors
                .as_ref()
                .and_then(|own| own.terrain.at(point / reader.layout().units_per_metre()));
            under.is_none_or(|under| (under.height - height).abs() > 1e-3)
        });
        let apart = ((floor.unwrap_or(ground) - wanted).abs() - walker.step).max(0.0);
        let most = if self.aim.height.is_some() { OTHER_STOREY } else { 1.5 * walker.margin() };
        let reach = (self.reach.sqrt() / reader.layout().units_per_metre())
            .max(walker.height / 2.0 - walker.step);
        let is_astray = self.is_on_a_floor && apart > reach;
        let counted = if is_astray { most + 2.0 * reach } else { (2.0 * apart).min(most) };
        Ok((counted + 0.01 * apart, is_astray))
    }
}
