//! Questions about the mesh that need no search.

use glam::{DVec2, I64Vec2};
use terrane_base::grid::{Area, check_position};
use terrane_base::jobs::Budget;
use terrane_base::noise::hash::Seed;
use terrane_base::{Error, Result};

use super::Navmesh;
use crate::cache::TileReader;
use crate::mesh::{MeshPoint, Tile, TileRect};
use crate::query::{Aim, Nearest, Surroundings, Walk, drape, tread};
use crate::search::path::MAX_SNAP;
use crate::settings::{Walker, within};

/// In tiles.
const LONGEST_LINE: f64 = 256.0;
/// In one list of polygons.
const MAX_TILES: f64 = 65.0 * 65.0;
/// Tiles that are prefetched ahead of the one being read.
const AHEAD: usize = 32;

/// How far a straight line can be walked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StraightWalk {
    /// Whether all of it can.
    pub reached: bool,
    /// Its end, or the first wall on it, on the ground or a floor.
    pub end: [f64; 3],
}

impl Navmesh {
    /// The walkable point that is nearest to `[x, z]` as seen from above, within `reach` metres (at
    /// most 32 tiles). Of several storeys, it prefers the one nearest to the ground.
    pub fn nearest_point(
        &mut self,
        walker: Walker,
        point: [f64; 2],
        reach: f64,
    ) -> Result<Option<[f64; 3]>> {
        self.nearest(walker, point.into(), reach)
    }

    /// The same, but it prefers the storey nearest to `[x, y, z]`.
    pub fn nearest_position(
        &mut self,
        walker: Walker,
        position: [f64; 3],
        reach: f64,
    ) -> Result<Option<[f64; 3]>> {
        check_position(&position)?;
        self.nearest(walker, position.into(), reach)
    }

    /// For the walker with this number. The arguments must be valid.
    pub(crate) fn nearest_spot(
        &mut self,
        walker: u8,
        aim: Aim,
        reach: f64,
    ) -> Result<Option<MeshPoint>> {
        self.blocking(|nav| Nearest::find(&mut TileReader::new(&mut nav.tiles, walker), aim, reach))
    }

    fn nearest(&mut self, walker: Walker, aim: Aim, reach: f64) -> Result<Option<[f64; 3]>> {
        check_position(&aim.point)?;
        within("the reach", reach, 0.0..=MAX_SNAP * self.tile_size(), "m")?;
        let number = self.tiles.walker_number(&walker)?;
        let spot = self.nearest_spot(number, aim, reach)?;
        let (layout, given) = (self.tiles.layout, aim.on_map());
        let unless_given = |near: DVec2| {
            if near.distance(given) * layout.units_per_metre() < 1.0 { given } else { near }
        };
        spot.map(|spot| self.tiles.at_height(unless_given(spot.metres(&layout)), spot.height()))
            .transpose()
    }

    /// A point within `reach` metres (at most 16 tiles) that can be walked to from `from` without
    /// going much farther. Each is as likely as any other, and a seed always gives the same. `None`
    /// if `from` is off the mesh.
    pub fn random_point(
        &mut self,
        walker: Walker,
        from: [f64; 2],
        reach: f64,
        seed: u64,
    ) -> Result<Option<[f64; 3]>> {
        let point = self.blocking(|nav| {
            let surroundings = Surroundings::new(&mut nav.tiles, walker, from.into(), from, reach)?;
            surroundings.map(|mut near| near.random_point(&mut nav.tiles, Seed(seed))).transpose()
        })?;
        point.map(|spot| self.tiles.position(&spot)).transpose()
    }

    /// Walks a straight line of at most 256 tiles until a wall stops it. `None` if `from` is off
    /// the mesh.
    pub fn walk_straight(
        &mut self,
        walker: Walker,
        from: [f64; 2],
        to: [f64; 2],
    ) -> Result<Option<StraightWalk>> {
        check_position(&from)?;
        check_position(&to)?;
        let (number, layout, to) =
            (self.tiles.walker_number(&walker)?, self.tiles.layout, DVec2::from(to));
        let longest = LONGEST_LINE * layout.metres();
        if to.distance(from.into()) > longest {
            return Err(Error::limit(format!(
                "the line is past the limit of {longest} m; walk it in parts"
            )));
        }
        self.blocking(|nav| {
            let mut reader = TileReader::new(&mut nav.tiles, number);
            let Some(start) = Nearest::find(&mut reader, from.into(), walker.margin())? else {
                return Ok(None);
            };
            let (wall, from) =
                (Walk::default().first_wall(&mut reader, &start, to)?, start.metres(&layout));
            let (end, start) =
                (wall.map_or(to, |share| from + (to - from) * share), nav.tiles.position(&start)?);
            let index = nav.world().structure_index();
            let end = match index.may_reach(&Area::new(from.into(), end.into())) {
                true => tread(nav.world(), start.into(), end, walker.height)?
                    .pop()
                    .unwrap_or_default()
                    .into(),
                false => nav.tiles.on_ground(end)?,
            };
            Ok(Some(StraightWalk { reached: wall.is_none(), end }))
        })
    }

    /// The convex polygons of every tile that reaches into `area` (at most 4225 tiles). Corners are
    /// on the ground or a floor, and run counter-clockwise as seen from above.
    pub fn polygons(&mut self, walker: Walker, area: Area) -> Result<Vec<Vec<[f64; 3]>>> {
        self.gather(walker, area, Self::list)
    }

    fn gather(
        &mut self,
        walker: Walker,
        area: Area,
        list: impl Fn(&Self, I64Vec2, &Tile, &mut Vec<Vec<[f64; 3]>>) -> Result<()>,
    ) -> Result<Vec<Vec<[f64; 3]>>> {
        let (number, tiles) =
            (self.tiles.walker_number(&walker)?, Vec::from_iter(self.tiles_in(area)?.tiles()));
        self.blocking(|nav| {
            let mut polygons = Vec::new();
            for (done, &at) in tiles.iter().enumerate() {
                let mut reader = TileReader::new(&mut nav.tiles, number);
                reader.prefetch(tiles[done..].iter().take(AHEAD).copied());
                let tile = reader.get(at)?;
                list(nav, at, &tile, &mut polygons)?;
            }
            Ok(polygons)
        })
    }

    /// Like [`Navmesh::polygons`], but cut to `area`, and on hills cut up until each piece is
    /// within about `tolerance` metres of its ground or floor, or one cell wide.
    pub fn polygons_on_ground(
        &mut self,
        walker: Walker,
        area: Area,
        tolerance: f64,
    ) -> Result<Vec<Vec<[f64; 3]>>> {
        within("the tolerance", tolerance, 0.0..=f64::INFINITY, "m")?;
        self.gather(walker, area, |nav, at, tile, laid| {
            let (layout, mut polygons) = (nav.tiles.layout, Vec::new());
            nav.list(at, tile, &mut polygons)?;
            (0..).zip(polygons).try_for_each(|(polygon, corners)| {
                let heights = |point| {
                    Ok(nav
                        .tiles
                        .at_height(point, tile.height(polygon, layout.to_units(at, point)))?[1])
                };
                drape(corners, &heights, area, [tolerance, layout.spacing], laid)
            })
        })
    }

    /// Like [`Navmesh::polygons`], but it leaves out tiles that are not built, and asks for them:
    /// call it again when [`Navmesh::update`] has raised [`Navmesh::revision`]. A tile that has
    /// changed is listed as it was, until it is built again.
    pub fn built_polygons(&mut self, walker: Walker, area: Area) -> Result<Vec<Vec<[f64; 3]>>> {
        let (number, block) = (self.tiles.walker_number(&walker)?, self.tiles_in(area)?);
        self.with_budget(Budget::UNLIMITED, |nav| {
            let (mut polygons, middle) = (Vec::new(), (block.min + block.max) / 2);
            for at in block.tiles() {
                nav.tiles.prefetch(number, at, (at - middle).as_dvec2().length() * nav.tile_size());
                if let Some(tile) = nav.tiles.cached(number, at) {
                    nav.list(at, &tile, &mut polygons)?;
                }
            }
            Ok(polygons)
        })
    }

    fn tiles_in(&self, area: Area) -> Result<TileRect> {
        area.check()?;
        let layout = self.tiles.layout;
        let Some(area) = self.world().bounds().map_or(Some(area), |bounds| bounds.overlap(&area))
        else {
            return Ok(TileRect { min: I64Vec2::ONE, max: I64Vec2::ZERO });
        };
        // A tile that only touches the far edge has nothing in the area.
        let block = layout.covering(&Area {
            max: [0, 1].map(|axis| area.max[axis].next_down().max(area.min[axis])),
            ..area
        });
        if block.count() > MAX_TILES {
            let side = 64.0 * layout.metres();
            return Err(Error::limit(format!(
                "the area is past the limit of {side} m square for listing polygons; ask for a part at a time"
            )));
        }
        Ok(block)
    }

    fn list(&self, at: I64Vec2, tile: &Tile, out: &mut Vec<Vec<[f64; 3]>>) -> Result<()> {
        let points =
            tile.corners.iter().map(|corner| self.tiles.layout.to_metres(at, corner.point));
        let mut corners = self.world().sampler().on_ground(points.map(Into::into))?;
        for (number, polygon) in (0..).zip(&tile.polygons).filter(|_| tile.floors.is_some()) {
            for at in polygon.corners[0] as usize..polygon.corners[1] as usize {
                corners[at][1] = tile
                    .height(number, tile.corners[at].point.as_dvec2())
                    .unwrap_or(corners[at][1]);
            }
        }
        // Z points south, so the mesh's own order is clockwise from above.
        out.extend(tile.polygons.iter().map(|polygon| {
            let [first, end] = polygon.corners.map(|at| at as usize);
            Vec::from_iter(corners[first..end].iter().rev().copied())
        }));
        Ok(())
    }
}
