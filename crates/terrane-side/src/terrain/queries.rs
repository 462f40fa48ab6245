//! Queries of the map's solid pixels, in world units. The host's physics queries fragments.

use terrane_base::{Error, Result};

use super::Terrain;
use crate::output::Hit;
use crate::types::{check_length, check_point, check_range, normalised};

const MAX_NORMAL_RADIUS: f64 = 256.0;

impl Terrain {
    /// Whether a point is in a solid pixel.
    pub fn is_solid(&self, point: [f64; 2]) -> bool {
        !point[0].is_nan()
            && !point[1].is_nan()
            && self.ground.is_blocked(self.frame().to_corners(point), 0.0)
    }

    /// Whether a circle reaches into the ground. One that only touches does not.
    pub fn overlaps_circle(&self, centre: [f64; 2], radius: f64) -> Result<bool> {
        let (centre, radius) = self.circle_in_pixels(centre, radius)?;
        Ok(self.ground.is_blocked(centre, radius))
    }

    /// The first solid pixel along a ray, within `length`, which may be infinite.
    pub fn raycast(
        &self,
        start: [f64; 2],
        direction: [f64; 2],
        length: f64,
    ) -> Result<Option<Hit>> {
        self.sweep_circle(start, 0.0, direction, length)
    }

    /// Where a circle that moves from `start` first touches the ground, within `length`.
    /// Moved that far, it does not overlap, and can slide along the surface or away from it.
    pub fn sweep_circle(
        &self,
        start: [f64; 2],
        radius: f64,
        direction: [f64; 2],
        length: f64,
    ) -> Result<Option<Hit>> {
        let (start, radius) = self.circle_in_pixels(start, radius)?;
        check_range("length", length, 0.0, f64::INFINITY)?;
        let direction = normalised([direction[0], -direction[1]]).ok_or_else(|| {
            Error::argument(format!(
                "{direction:?} is no direction; give finite numbers, not both 0"
            ))
        })?;
        Ok(self.ground.sweep(self.frame(), start, radius, direction, length))
    }

    /// The direction out of the ground, averaged within `radius` of a point: 4 pixels' worth suits
    /// a character, and 256 is the limit. `None` if no surface is that near.
    pub fn normal(&self, point: [f64; 2], radius: f64) -> Result<Option<[f64; 2]>> {
        let (centre, radius) = self.circle_in_pixels(point, radius)?;
        check_range("normal's radius in pixels", radius, 0.0, MAX_NORMAL_RADIUS)?;
        Ok(self.ground.normal(centre, radius))
    }

    /// The nearest place within `reach` where a circle is clear of the ground: `point` itself, or
    /// else the centre of a pixel of the map.
    pub fn nearest_free(
        &self,
        point: [f64; 2],
        radius: f64,
        reach: f64,
    ) -> Result<Option<[f64; 2]>> {
        let (start, radius) = self.circle_in_pixels(point, radius)?;
        check_range("reach", reach, 0.0, f64::INFINITY)?;
        let (ground, reach) = (&self.ground, reach * self.settings.pixels_per_unit);
        if !ground.is_blocked(start, radius) {
            return Ok(Some(point));
        }
        Ok(ground.nearest_free(start, radius, reach).map(|free| self.frame().to_world(free)))
    }

    fn circle_in_pixels(&self, centre: [f64; 2], radius: f64) -> Result<([f64; 2], f64)> {
        check_point("position", centre)?;
        check_length("radius", radius)?;
        Ok((self.frame().to_corners(centre), radius * self.settings.pixels_per_unit))
    }
}
