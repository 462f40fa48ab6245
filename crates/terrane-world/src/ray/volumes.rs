//! Rays against tunnels, arches and caves, tile by tile.

use terrane_base::Result;
use terrane_base::grid::{Area, Rect, TILE_CELLS, TileKey, voxel_size};

use super::{Caster, Hit, MAX_TILES, Ray, too_long};

/// In metres under the lowest ground of the world. No natural cave is deeper.
const DEEPEST_CAVE: f64 = 300.0;
/// In tiles. A longer ray is first cut down to the heights that there are.
const SHORT: f64 = 4.0;

impl Caster<'_> {
    pub(super) fn hit_volume(&self, ray: &Ray) -> Result<Option<Hit>> {
        let (spacing, has_caves) = (self.ground.spacing(), self.ground.field.has_caves());
        let (side, Area { min, max }) =
            (TILE_CELLS as f64 * spacing, self.ground.reachable.area(spacing));
        let (mut ray, mut nearest, mut tried) = (*ray, None, Vec::new());
        let span = ray.track().clip(min, max, [0.0, ray.length]);
        let span = span.and_then(|own| {
            if own[1] - own[0] > SHORT * side { self.among_volumes(&ray, own) } else { span }
        });
        let Some([start, end]) = span else { return Ok(None) };

        let (speed, mut from) = (ray.direction[0].abs().max(ray.direction[2].abs()), start);
        for piece in 0.. {
            if piece == 2 * MAX_TILES {
                return Err(too_long(spacing));
            }
            // Where only edits can be, each piece is longer than the last, so a ray of any length takes few.
            let to = (from + (side / speed).max(if has_caves { 0.0 } else { from - start }))
                .min(end)
                .min(ray.length);
            // Triangles reach half a voxel past their tile.
            let rect = Rect::covering(&ray.swept([from, to]).grown(voxel_size(spacing)), spacing);
            let mut tiles = self.volumes.edited_tiles(&rect);
            let is_under = |key: &TileKey| {
                let loaded = self.ground.cached_surface(*key).map(|own| own.range[1].into());
                let high = loaded.unwrap_or_else(|| self.ground.height_bounds(*key)[1]);
                ray.passes([from, to], [f64::MIN, high + spacing])
            };
            let caves = rect.overlap(&self.ground.reachable).filter(|_| has_caves);
            tiles.extend(caves.iter().flat_map(|own| TileKey::covering(own, 0)).filter(is_under));
            for &key in tiles.iter().filter(|own| !tried.contains(*own)) {
                let hit = self.volumes.tile(key)?.and_then(|own| {
                    own.hit(ray.origin.into(), ray.direction.into(), ray.length, spacing)
                });
                if let Some((distance, normal)) = hit {
                    (nearest, ray.length) = (Some(ray.hit_at(distance, normal.into())), distance);
                }
            }
            if to >= end.min(ray.length) {
                break;
            }
            (from, tried) = (to, tiles.into_iter().collect());
        }
        Ok(nearest)
    }

    /// The part of `span` in which a ray is at heights that volumes may have.
    fn among_volumes(&self, ray: &Ray, span: [f64; 2]) -> Option<[f64; 2]> {
        let [low, high] = self.world_heights();
        let low = low - if self.ground.field.has_caves() { DEEPEST_CAVE } else { 0.0 };
        let [dug, filled] = self.volumes.edited_heights().unwrap_or([low, high]);
        let margin = self.ground.spacing();
        ray.clip_to_heights([low.min(dug) - margin, high.max(filled) + margin], span)
    }
}
