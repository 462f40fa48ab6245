//! Rays against structures, plot by plot.

use glam::DVec3;
use terrane_base::Result;
use terrane_base::grid::{Area, Rect, TileKey};
use terrane_gen::props::PLOT_SIDE;

use super::{Caster, Hit, MAX_TILES, Ray, too_long};
use crate::structure::Structure;

/// In metres: how far a bridge stands over the highest ground near it.
const BRIDGE_HEIGHT: f64 = 8.0;
/// In metres. The ground is bounded over tiles this wide, so that a ravine's rims count.
const BRIDGE_TILE: f64 = 512.0;

/// Shortens `ray` to each hit that is nearer.
fn hit_any(ray: &mut Ray, structures: &[Structure], nearest: &mut Option<Hit>) {
    for own in structures {
        if let Some((distance, normal)) =
            own.hit(ray.origin.into(), DVec3::from(ray.direction), ray.length)
        {
            let (prop, structure) = (own.id.prop(), Some(own.id));
            *nearest = Some(Hit { prop, structure, ..ray.hit_at(distance, normal.into()) });
            ray.length = distance;
        }
    }
}

impl Caster<'_> {
    /// How far the recipe's structures stand over the ground; `None` if it has none.
    pub(super) fn tallest_generated(&self) -> Option<f64> {
        let bridges = self.structures.has_bridges().then_some(BRIDGE_HEIGHT);
        self.structures.building_reach(self.props).into_iter().chain(bridges).reduce(f64::max)
    }

    /// Outside the distances `near`, the ray is too far from the ground to meet one of the recipe's.
    pub(super) fn hit_structure(&self, ray: &Ray, near: [f64; 2]) -> Result<Option<Hit>> {
        let (mut ray, mut nearest) = (*ray, None);
        self.hit_placed(&mut ray, &mut nearest);
        if let Some(tallest) = self.tallest_generated() {
            self.hit_generated(&mut ray, near, tallest, &mut nearest)?;
        }
        Ok(nearest)
    }

    fn hit_placed(&self, ray: &mut Ray, nearest: &mut Option<Hit>) {
        let table = self.structures.table();
        let Some([min, max]) = table.structure_bounds() else { return };
        let span = ray.clip_to_heights([min[1] - 1.0, max[1] + 1.0], [0.0, ray.length]);
        let span = span.and_then(|span| ray.track().clip([min[0], min[2]], [max[0], max[2]], span));
        let Some([mut from, to]) = span else { return };
        // Each piece is longer than the last, so a ray of any length takes few.
        while from <= to.min(ray.length) {
            let end = from + PLOT_SIDE.max(from / 2.0);
            let near = table.structures(&ray.swept([from, end.min(to).min(ray.length)]));
            hit_any(ray, &near, nearest);
            from = end;
        }
    }

    fn hit_generated(
        &self,
        ray: &mut Ray,
        near: [f64; 2],
        tallest: f64,
        nearest: &mut Option<Hit>,
    ) -> Result<()> {
        let (spacing, track) = (self.ground.spacing(), ray.track());
        let Area { min, max } = self.ground.reachable.area(spacing);
        let Some(span) = track.clip(min, max, [near[0], near[1].min(ray.length)]) else {
            return Ok(());
        };
        let level = (0..30).find(|&level| TileKey::span_at(level) as f64 * spacing >= BRIDGE_TILE);
        let mut found = Vec::new();
        for (crossed, (_, part)) in track.walk(PLOT_SIDE, Rect::ENDLESS, span).enumerate() {
            if part[0] > ray.length {
                break;
            }
            if crossed as f64 > 2.0 * MAX_TILES as f64 * spacing.max(1.0) {
                return Err(too_long(spacing));
            }
            let area = ray.swept(part);
            let may_hit = |key| {
                let [low, high] = self.ground.height_bounds(key);
                ray.passes(part, [low, high + tallest])
            };
            if TileKey::covering(&Rect::covering(&area, spacing), level.unwrap_or(0)).any(may_hit) {
                found.clear();
                self.structures.add_bridges(&area, &mut found)?;
                if ray.hits_props {
                    self.structures.add_buildings(self.props, &area, &mut found)?;
                }
                hit_any(ray, &found, nearest);
            }
        }
        Ok(())
    }
}
