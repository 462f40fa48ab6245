//! Moving over the mesh without a search: in a straight line, or sliding along walls.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;
use terrane_base::Result;

use super::view::{Edge, PolygonRef, View};
use crate::cache::{TileError, TileReader};
use crate::mesh::{MeshPoint, around, closest_on_segment, segments_touch, side};

/// Scratch buffers for walks.
#[derive(Default)]
pub(crate) struct Walk {
    view: View,
    ring: Vec<Edge>,
    open: Vec<PolygonRef>,
    seen: FxHashSet<PolygonRef>,
}

impl Walk {
    /// Spreads from `start` through the edges that `crosses` accepts, and calls it for walls too.
    /// Gives the polygon that holds `target`, if that is reached.
    fn spread(
        &mut self,
        reader: &mut TileReader,
        start: &MeshPoint,
        target: IVec2,
        mut crosses: impl FnMut(PolygonRef, [IVec2; 2], bool) -> bool,
    ) -> Result<Option<PolygonRef>, TileError> {
        let first = self.view.start_at(start);
        self.open.clear();
        self.seen.clear();
        self.open.push(first);
        self.seen.insert(first);
        while let Some(place) = self.open.pop() {
            let (tile, offset) = self.view.tile(place);
            if tile.contains(place.polygon, target - offset) {
                return Ok(Some(place));
            }
            self.view.ring(reader, place, &mut self.ring)?;
            for (edge, after) in around(&self.ring) {
                if crosses(place, [edge.start, after.start], edge.next.is_none()) {
                    self.open.extend(edge.next.filter(|&next| self.seen.insert(next)));
                }
            }
        }
        Ok(None)
    }

    /// The share of the straight line to `target` that can be walked; `None` if all of it can.
    pub fn first_wall(
        &mut self,
        reader: &mut TileReader,
        start: &MeshPoint,
        target: DVec2,
    ) -> Result<Option<f64>, TileError> {
        let (from, to) =
            (start.point, reader.layout().to_units(start.at, target).round().as_ivec2());
        let mut farthest = 0.0_f64;
        let end = self.spread(reader, start, to, |_, [a, b], is_wall| {
            let touches = segments_touch([a, b], [from, to]);
            if touches && is_wall && side(a, b, to) < 0 {
                let [before, beyond] = [from, to].map(|point| side(a, b, point) as f64);
                farthest = farthest.max(before / (before - beyond));
            }
            touches
        })?;
        Ok(end.is_none().then_some(farthest))
    }

    /// Takes a short step, or as much of it as the walls allow. Says whether all of it was taken.
    pub fn slide(
        &mut self,
        reader: &mut TileReader,
        spot: &mut MeshPoint,
        target: DVec2,
    ) -> Result<bool> {
        let aim = reader.layout().to_units(spot.at, target);
        let to = aim.round().as_ivec2();
        if spot.tile.contains(spot.polygon, to) {
            spot.point = to;
            return Ok(true);
        }
        // Every edge that the step can meet cuts the circle that has the step as its diameter.
        let (middle, radius) =
            (spot.point.as_dvec2().midpoint(aim), spot.point.as_dvec2().distance(aim) / 2.0 + 2.0);
        let mut nearest = (f64::INFINITY, None);
        let end = self.spread(reader, spot, to, |place, ends, is_wall| {
            let [a, b] = ends.map(|end| end.as_dvec2());
            let is_near =
                closest_on_segment(a, b, middle).distance_squared(middle) <= radius * radius;
            let on_wall = closest_on_segment(a, b, aim);
            if is_near && is_wall && on_wall.distance_squared(aim) < nearest.0 {
                nearest = (on_wall.distance_squared(aim), Some((place, on_wall)));
            }
            is_near
        });
        match (TileError::none_if_pending(end)?, nearest.1) {
            (Some(Some(place)), _) => {
                *spot = self.view.spot(place, to);
                return Ok(true);
            }
            (Some(None), Some((place, on_wall))) => {
                let (tile, offset) = self.view.tile(place);
                *spot = self.view.spot(
                    place,
                    tile.round_into(place.polygon, on_wall - offset.as_dvec2()) + offset,
                );
            }
            // Until the tile ahead is built, only the present polygon is known to be walkable.
            _ => {
                spot.point =
                    spot.tile.round_into(spot.polygon, spot.tile.closest(spot.polygon, aim).0)
            }
        }
        Ok(false)
    }
}
