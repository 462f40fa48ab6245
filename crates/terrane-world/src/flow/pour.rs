//! Heaps poured water on the ground, as a cone that walls hold back.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashSet;
use terrane_base::{Error, Result};

use super::bed::{Bed, Surveyor, padded};
use super::pipes::role;
use crate::ground::Sampler;
use crate::sparse::kinds::water::{MAX_DEPTH, Place, UNITS, Water, WaterTile, unburied};

/// The fall of the cone's side in a metre.
const SLOPE: f64 = 0.5;

/// The tiles that a pour has looked at.
struct Tiles<'a> {
    ground: &'a Sampler,
    surveyor: Surveyor,
    read: BTreeMap<Place, (Box<Bed>, Water)>,
}

/// One sample before the pour.
struct Spot {
    role: i32,
    ground: f32,
    /// In units.
    depth: i32,
}

impl Spot {
    /// In units.
    fn surface(&self) -> i64 {
        (f64::from(self.ground) * f64::from(UNITS)) as i64 + i64::from(self.depth)
    }
}

impl Tiles<'_> {
    fn spot(&mut self, sample: [i64; 2]) -> Result<Spot> {
        let (place, at) = (Place::containing(sample), WaterTile::index(sample));
        let (bed, water) = match self.read.entry(place) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert((
                Box::new(self.surveyor.bed(self.ground, place)?),
                self.ground.water().water(place, None)?,
            )),
        };
        let (role, ground) = (bed.roles[padded(at)], bed.grounds[padded(at)]);
        let own = water.tile().map_or(0, |tile| unburied(tile.depths[at], tile.beds[at], ground));
        Ok(Spot {
            role,
            ground,
            depth: if role == role::SOURCE { bed.sources[padded(at)] } else { own },
        })
    }
}

/// The tiles as they are with `volume` cubic metres more around `centre`, which must have ground.
pub(crate) fn pour(ground: &Sampler, centre: [i64; 2], volume: f64) -> Result<Vec<(Place, Water)>> {
    let (spacing, units) = (ground.spacing(), f64::from(UNITS));
    let total = (volume / (spacing * spacing) * units).round() as i64;
    let mut tiles = Tiles { ground, surveyor: Surveyor::default(), read: BTreeMap::new() };
    let base = tiles.spot(centre)?.surface();

    // Each sample comes with the height that the cone's tip must pass to wet it, lowest first.
    let mut rim = BinaryHeap::from([Reverse((0, centre))]);
    let (mut seen, mut wet, mut sum) = (FxHashSet::from_iter([centre]), Vec::new(), 0);
    while let Some(Reverse((tip, sample @ [x, z]))) = rim.pop() {
        if tip * wet.len() as i64 - sum >= total {
            break;
        }
        wet.push((tip, sample));
        sum += tip;
        for next in [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]] {
            let spot = tiles.spot(next)?;
            if spot.role != role::WALL && seen.insert(next) {
                let [east, south] = [0, 1].map(|axis| (next[axis] - centre[axis]) as f64);
                let side = (east * east + south * south).sqrt() * spacing * SLOPE * units;
                let own = (spot.surface() - base).max(0) + side as i64;
                rim.push(Reverse((own.max(tip), next)));
            }
        }
    }

    let (count, mut poured) = (wet.len() as i64, BTreeMap::new());
    for (order, (tip, sample)) in (0..).zip(wet) {
        let added = (total + sum) / count - tip + i64::from(order < (total + sum) % count);
        let (spot, place) = (tiles.spot(sample)?, Place::containing(sample));
        if spot.role == role::SOURCE || added == 0 {
            continue;
        }
        let depth = i64::from(spot.depth) + added;
        if depth > MAX_DEPTH.into() {
            return Err(Error::limit(format!(
                "the poured water would be deeper than the limit of {} m",
                MAX_DEPTH / UNITS as i32
            )));
        }
        let tile = poured.entry(place).or_insert_with(|| {
            let (bed, water) = &tiles.read[&place];
            water.tile().map_or_else(|| WaterTile::dry(bed.natural), |own| Box::new(own.clone()))
        });
        tile.set(WaterTile::index(sample), depth as i32, spot.ground);
    }
    Ok(poured.into_iter().map(|(place, tile)| (place, Water::new(Some(tile)))).collect())
}
