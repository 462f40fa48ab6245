//! The nearest point of the mesh, looked for in rings of tiles.

use glam::{DVec2, I64Vec2};

use crate::cache::{TileError, TileReader};
use crate::mesh::{Layout, MeshPoint, Region, SIDE};

pub(crate) struct Nearest {
    home: I64Vec2,
    /// In the units of `home`.
    point: DVec2,
    ring: i64,
    /// Tiles of the ring that are done.
    done: i64,
    pub best: Option<MeshPoint>,
    /// The square of the distance to `best`, or of the reach, in units.
    least: f64,
    pub tiles_read: usize,
}

impl Nearest {
    /// In metres.
    pub fn new(layout: &Layout, point: DVec2, reach: f64) -> Self {
        // Half a unit keeps a point that rounds onto a border in the tile that starts there.
        let home = layout.tile_at(point + 0.5 / layout.units_per_metre());
        // The mesh's corners are rounded to 16 units.
        let reach = reach * layout.units_per_metre() + 16.0;
        Self {
            home,
            point: layout.to_units(home, point),
            ring: 0,
            done: 0,
            best: None,
            least: reach * reach,
            tiles_read: 0,
        }
    }

    /// The whole search at once.
    pub fn find(
        reader: &mut TileReader,
        point: DVec2,
        reach: f64,
    ) -> Result<Option<MeshPoint>, TileError> {
        let mut search = Self::new(&reader.layout(), point, reach);
        while !search.step(reader, |_| true)? {}
        Ok(search.best)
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
        if point.distance_squared(point.clamp(DVec2::ZERO, DVec2::splat(side))) <= self.least {
            let tile = reader.get(at)?;
            self.tiles_read += 1;
            let rounded = point.round().as_ivec2();
            let holder = (ring == 0).then(|| tile.locate(rounded)).flatten();
            if let Some(polygon) = holder.filter(|&polygon| allowed((at, tile.region(polygon)))) {
                self.best = Some(MeshPoint { at, tile, polygon, point: rounded });
                return Ok(true);
            }
            let mut nearer = None;
            for (number, polygon) in (0..).zip(&tile.polygons) {
                if polygon.min_distance_squared(point) < self.least && allowed((at, polygon.region))
                {
                    let (near, squared) = tile.closest(number, point);
                    if squared < self.least {
                        (nearer, self.least) = (Some((number, near)), squared);
                    }
                }
            }
            if let Some((polygon, near)) = nearer {
                self.best =
                    Some(MeshPoint { at, point: tile.round_into(polygon, near), tile, polygon });
            }
        }
        self.done += 1;
        if self.done < 8 * ring {
            return Ok(false);
        }
        (self.ring, self.done) = (ring + 1, 0);
        let to_next_ring =
            (ring as f64 * side + self.point.min(side - self.point).min_element()).max(0.0);
        Ok(to_next_ring * to_next_ring > self.least)
    }
}
