//! The ground that can be reached from a point without going far.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashSet;
use terrane_base::grid::{Area, check_position};
use terrane_base::noise::hash::Seed;

use super::aim::Aim;
use super::nearest::Nearest;
use super::regions::crossings;
use crate::cache::{TileCache, TileError, TileReader};
use crate::mesh::{MeshPoint, Region, Tile, TileRect, side};
use crate::settings::{Walker, within};

/// In tiles.
const MAX_REACH: f64 = 16.0;
/// Draws of a random point, before another way of drawing is tried.
const TRIES: u64 = 64;

/// The ground that a walker can get to from one point, by ways that stay near another.
pub(crate) struct Surroundings {
    walker: Walker,
    number: u8,
    start: MeshPoint,
    centre: DVec2,
    reach: f64,
    /// In the order that they were found; empty until something is asked that needs them.
    regions: Vec<(Region, Arc<Tile>)>,
    known: FxHashSet<Region>,
}

impl Surroundings {
    /// Within `reach` metres of `centre`. `None` if `start` is off the mesh.
    pub fn new(
        tiles: &mut TileCache,
        walker: Walker,
        start: Aim,
        centre: [f64; 2],
        reach: f64,
    ) -> Result<Option<Self>, TileError> {
        check_position(&start.point)?;
        check_position(&centre)?;
        within("the reach", reach, 0.0..=Self::widest(tiles), "m")?;
        let number = tiles.walker_number(&walker)?;
        let start = Nearest::find(&mut TileReader::new(tiles, number), start, walker.margin())?;
        Ok(start.map(|start| Self {
            walker,
            number,
            start,
            centre: centre.into(),
            reach,
            regions: Vec::new(),
            known: Default::default(),
        }))
    }

    /// The greatest reach, in metres.
    pub fn widest(tiles: &TileCache) -> f64 {
        MAX_REACH * tiles.layout.metres()
    }

    fn flood(&mut self, tiles: &mut TileCache) -> Result<(), TileError> {
        if !self.regions.is_empty() {
            return Ok(());
        }
        let (layout, mut reader) = (tiles.layout, TileReader::new(tiles, self.number));
        let mut block: TileRect =
            layout.covering(&Area::around(self.centre.into(), self.reach + layout.metres() / 2.0));
        block.include(self.start.at);
        let (mut regions, mut ways) =
            (vec![(self.start.region(), Arc::clone(&self.start.tile))], Vec::new());
        let (mut known, mut done) = (FxHashSet::from_iter([self.start.region()]), 0);
        while let Some(&(region, _)) = regions.get(done) {
            crossings(&mut reader, region, |at| block.contains(at), &mut ways)?;
            for way in ways.iter().filter(|way| known.insert(way.region)) {
                regions.push((way.region, reader.get(way.region.0)?));
            }
            done += 1;
        }
        (self.regions, self.known) = (regions, known);
        Ok(())
    }

    fn holds(&mut self, tiles: &mut TileCache, spot: &MeshPoint) -> Result<bool, TileError> {
        if spot.region() != self.start.region() {
            self.flood(tiles)?;
        }
        Ok(spot.region() == self.start.region() || self.known.contains(&spot.region()))
    }

    /// Where to stand to touch something of `radius` metres at `point`, if that can be reached.
    pub fn approach_point(
        &mut self,
        tiles: &mut TileCache,
        point: [f64; 2],
        radius: f64,
    ) -> Result<Option<[f64; 2]>, TileError> {
        let reach = 1.1 * radius + self.walker.margin();
        let Some(spot) =
            Nearest::find(&mut TileReader::new(tiles, self.number), point.into(), reach)?
        else {
            return Ok(None);
        };
        Ok(self.holds(tiles, &spot)?.then(|| spot.metres(&tiles.layout).into()))
    }

    /// The triangles that may reach into the circle, each with the area of all up to it.
    fn triangles(&mut self, tiles: &mut TileCache) -> Result<Vec<(f64, [DVec2; 3])>, TileError> {
        self.flood(tiles)?;
        let (layout, mut total, mut triangles) = (tiles.layout, 0.0, Vec::new());
        let (reach, unit) =
            (self.reach * layout.units_per_metre(), layout.units_per_metre().recip());
        for &((at, region), ref tile) in &self.regions {
            let centre = layout.to_units(at, self.centre);
            for (number, polygon) in (0..).zip(&tile.polygons) {
                if polygon.region == region && polygon.min_distance_squared(centre) <= reach * reach
                {
                    let apex = tile.ring(number)[0].point;
                    for (from, to) in
                        tile.edges(number).filter(|&(from, to)| side(apex, from, to) > 0)
                    {
                        total += side(apex, from, to) as f64 * unit * unit / 2.0;
                        triangles.push((
                            total,
                            [apex, from, to].map(|corner| layout.to_metres(at, corner)),
                        ));
                    }
                }
            }
        }
        Ok(triangles)
    }

    /// About how many square metres they hold.
    pub fn area(&mut self, tiles: &mut TileCache) -> Result<f64, TileError> {
        Ok(self.triangles(tiles)?.last().map_or(0.0, |&(total, _)| total))
    }

    /// A point within the reach, each as likely as any other. Where there is hardly any, the start.
    pub fn random_point(
        &mut self,
        tiles: &mut TileCache,
        seed: Seed,
    ) -> Result<MeshPoint, TileError> {
        let (layout, centre, reach) = (tiles.layout, self.centre, self.reach);
        for attempt in 0..TRIES {
            let away = DVec2::from(seed.with(attempt).unit_pair()) * 2.0 - 1.0;
            if away.length_squared() <= 1.0
                && let Some(spot) = Nearest::find(
                    &mut TileReader::new(tiles, self.number),
                    (centre + away * reach).into(),
                    0.0,
                )?
                && self.holds(tiles, &spot)?
            {
                return Ok(spot);
            }
        }
        let triangles = self.triangles(tiles)?;
        let mut draws = (TRIES..2 * TRIES).filter_map(|attempt| {
            let share = seed.with(attempt).with(0).unit_pair()[0] * triangles.last()?.0;
            let (_, [apex, from, to]) =
                *triangles.get(triangles.partition_point(|&(total, _)| total < share))?;
            let parts = DVec2::from(seed.with(attempt).unit_pair());
            let parts = if parts.element_sum() > 1.0 { 1.0 - parts } else { parts };
            Some(apex + (from - apex) * parts.x + (to - apex) * parts.y)
        });
        let Some(point) = draws.find(|point| point.distance(centre) <= reach) else {
            return Ok(self.start.clone());
        };
        let mut nearest = Nearest::new(&layout, point.into(), 0.0);
        while !nearest
            .step(&mut TileReader::new(tiles, self.number), |region| self.known.contains(&region))?
        {
        }
        Ok(nearest.best.unwrap_or_else(|| self.start.clone()))
    }
}
