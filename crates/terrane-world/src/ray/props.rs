//! Rays against the footprints of props, plot by plot.

use terrane_base::Result;
use terrane_base::grid::{Area, Rect, TILE_CELLS, TileKey, Track};
use terrane_gen::props::{PLOT_SIDE, Plot};

use super::{Caster, Hit, MAX_TILES, Ray, too_long};
use crate::ground::MAX_LOD;
use crate::props::Footprint;

impl Caster<'_> {
    /// Outside the distances `near`, the ray is too far from the ground to meet one.
    pub(super) fn hit_prop(&self, ray: &Ray, near: [f64; 2]) -> Result<Option<Hit>> {
        let Some([widest, tallest]) = self.props.largest_footprint() else { return Ok(None) };
        let (spacing, bounds) =
            (self.ground.spacing(), self.ground.reachable.area(self.ground.spacing()));
        let track = ray.track();
        let Area { min, max } = bounds.grown(widest);
        let Some(span) = track.clip(min, max, [near[0], near[1].min(ray.length)]) else {
            return Ok(None);
        };
        let level = (0..MAX_LOD)
            .find(|&level| TileKey::span_at(level) as f64 * spacing >= PLOT_SIDE)
            .unwrap_or(0);
        let mut nearest: Option<Hit> = None;
        for (_, part) in track.walk(PLOT_SIDE, Rect::ENDLESS, span) {
            if (part[0] - span[0]) * ray.direction[0].abs().max(ray.direction[2].abs())
                > (MAX_TILES * TILE_CELLS) as f64 * spacing
            {
                return Err(too_long(spacing));
            }
            let Some(swept) = ray.swept(part).grown(widest).overlap(&bounds) else { continue };
            let may_hit = |key: TileKey| {
                let loaded =
                    self.ground.cached_surface(key).map(|surface| surface.range.map(f64::from));
                let [low, high] = loaded.unwrap_or_else(|| self.ground.height_bounds(key));
                ray.passes(part, [low, high + tallest])
            };
            if TileKey::covering(&Rect::covering(&swept, spacing), level).any(may_hit) {
                for plot in Plot::covering(&swept) {
                    let footprints = self.props.footprints_on(plot)?;
                    let nearby = footprints
                        .iter()
                        .filter(|footprint| swept.contains([footprint.foot[0], footprint.foot[2]]));
                    let hits = nearby.filter_map(|footprint| hit_cylinder(ray, footprint));
                    nearest = hits
                        .chain(nearest)
                        .min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.prop.cmp(&b.prop)));
                }
            }
            if nearest.is_some_and(|hit| hit.distance <= part[1]) {
                break;
            }
        }
        Ok(nearest)
    }
}

/// A ray that starts inside a cylinder leaves it unhindered.
fn hit_cylinder(ray: &Ray, footprint: &Footprint) -> Option<Hit> {
    let ([x, y, z], [dx, dy, dz]) =
        ([0, 1, 2].map(|axis| ray.origin[axis] - footprint.foot[axis]), ray.direction);
    let (a, half_b, c) =
        (dx * dx + dz * dz, x * dx + z * dz, x * x + z * z - footprint.radius * footprint.radius);
    let sides = if a > 1e-24 {
        let root = Some(half_b * half_b - a * c).filter(|&square| square >= 0.0)?.sqrt();
        [(-half_b - root) / a, (-half_b + root) / a]
    } else {
        (c <= 0.0).then_some([f64::MIN, f64::MAX])?
    };
    let [distance, _] =
        Track::new([y, 0.0], [dy, 0.0]).clip([0.0; 2], [footprint.height, 0.0], sides)?;
    let normal = if distance > sides[0] {
        [0.0, -dy.signum(), 0.0]
    } else {
        [(x + dx * distance) / footprint.radius, 0.0, (z + dz * distance) / footprint.radius]
    };
    let hit = Hit { prop: Some(footprint.prop), ..ray.hit_at(distance, normal) };
    (0.0..=ray.length).contains(&distance).then_some(hit)
}
