//! Rays against the finest triangles of the heightfield.
//!
//! A ray steps through tiles, then blocks, then cells, and enters only those whose heights it passes
//! through. Ground that is not loaded is sampled only if its conservative bounds do not rule it out.

use terrane_base::Result;
use terrane_base::grid::{Rect, TILE_CELLS, TileKey, Track, triangle};

use super::{Caster, Hit, MAX_TILES, Ray, TOUCH, too_long};
use crate::ground::{BLOCK_CELLS, BLOCKS, MAX_LOD, Surface};

/// The levels whose bounds are tried before a tile is sampled.
const BOUND_LEVELS: [u8; 2] = [3, 0];

impl Caster<'_> {
    /// The hit, and the distances between which the ray is near enough to the ground to meet a prop.
    pub(super) fn hit_ground(
        &self,
        ray: &Ray,
        has_volumes: bool,
    ) -> Result<(Option<Hit>, [f64; 2])> {
        let (spacing, extent) = (self.ground.spacing(), self.ground.reachable);
        let [x, _, z] = ray.origin.map(|c| c / spacing);
        let track = Track::new([x, z], [ray.direction[0] / spacing, ray.direction[2] / spacing]);
        let [min, max] = [extent.min, extent.max].map(|corner| corner.map(|c| c as f64));
        let mut near = [0.0, ray.length];
        let Some(mut span) = track.clip(min, max, near) else { return Ok((None, near)) };
        let cells = Rect { min: extent.min, max: extent.max.map(|c| c - 1) };
        let (mut crossed, mut narrowed) = (0, false);
        'restart: loop {
            for ([x, z], part) in
                track.walk(TILE_CELLS as f64, cells.coarser(TILE_CELLS.ilog2() as u8), span)
            {
                let key = TileKey { level: 0, x, z };
                let surface = match self.ground.cached_surface(key) {
                    Some(surface) => surface,
                    // Only a ray that leaves loaded ground pays for finding the world's heights.
                    None if !narrowed => {
                        (near, narrowed) = (self.among_heights(ray), true);
                        span = [part[0].max(near[0]), span[1].min(near[1])];
                        if span[0] > span[1] {
                            return Ok((None, near));
                        }
                        continue 'restart;
                    }
                    None if crossed == MAX_TILES => return Err(too_long(spacing)),
                    None => {
                        crossed += 1;
                        let may_hit = |&level: &u8| {
                            ray.passes(
                                part,
                                self.ground
                                    .height_bounds(TileKey::containing(key.rect().min, level)),
                            )
                        };
                        if !BOUND_LEVELS.iter().all(may_hit) {
                            continue;
                        }
                        self.ground.surface(key)?
                    }
                };
                let is_cut = |cell| {
                    Ok(has_volumes && self.volumes.tile(key)?.is_some_and(|own| own.is_cut(cell)))
                };
                if let Some(hit) =
                    hit_surface(ray, track, (&surface, is_cut), key, &cells, part, spacing)?
                {
                    return Ok((Some(hit), near));
                }
            }
            return Ok((None, near));
        }
    }

    /// Bounds on all of the heightfield.
    pub(super) fn world_heights(&self) -> [f64; 2] {
        let quadrants = TileKey::covering(&self.ground.reachable, MAX_LOD)
            .map(|key| self.ground.height_bounds(key));
        quadrants.fold([f64::MAX, f64::MIN], |all, one| [all[0].min(one[0]), all[1].max(one[1])])
    }

    /// The distances between which a ray is neither above all ground and props nor below them.
    fn among_heights(&self, ray: &Ray) -> [f64; 2] {
        let [low, high] = self.world_heights();
        let tallest = self.props.largest_footprint().map_or(0.0, |[_, height]| height);
        let high = high + tallest.max(self.tallest_generated().unwrap_or(0.0));
        ray.clip_to_heights([low, high], [0.0, ray.length]).unwrap_or([1.0, 0.0])
    }
}

/// `cells` are those of the whole world.
fn hit_surface(
    ray: &Ray,
    track: Track,
    (surface, is_cut): (&Surface, impl Fn([i64; 2]) -> Result<bool>),
    key: TileKey,
    cells: &Rect,
    span: [f64; 2],
    spacing: f64,
) -> Result<Option<Hit>> {
    if !ray.passes(span, surface.range.map(f64::from)) {
        return Ok(None);
    }
    let corner = key.rect().min;
    let track = track.from(corner);
    let cells = Rect {
        min: [0, 1].map(|axis| (cells.min[axis] - corner[axis]).max(0)),
        max: [0, 1].map(|axis| (cells.max[axis] - corner[axis]).min(TILE_CELLS as i64 - 1)),
    };
    for (block, span) in
        track.walk(BLOCK_CELLS as f64, cells.coarser(BLOCK_CELLS.ilog2() as u8), span)
    {
        if !ray.passes(
            span,
            surface.blocks[block[1] as usize * BLOCKS + block[0] as usize].map(f64::from),
        ) {
            continue;
        }
        for (cell, span) in track.walk(1.0, cells, span) {
            let Some(corners) = surface.corners(cell) else { continue };
            let within = |distance: f64| {
                [0, 1]
                    .map(|axis| track.start[axis] + track.rate[axis] * distance - cell[axis] as f64)
            };
            let gap = |distance: f64| {
                ray.origin[1] + ray.direction[1] * distance
                    - triangle::interpolate(corners, within(distance))
            };
            // The gap is linear on either side of the diagonal.
            let [before, after] = span.map(|distance| within(distance).iter().sum::<f64>() - 1.0);
            let bend = if before * after < 0.0 {
                span[0] + (span[1] - span[0]) * before / (before - after)
            } else {
                span[1]
            };
            let gaps = [gap(span[0]), gap(bend), gap(span[1])];
            for ([from, to], [a, b]) in
                [([span[0], bend], [gaps[0], gaps[1]]), ([bend, span[1]], [gaps[1], gaps[2]])]
            {
                if (a <= TOUCH || b <= TOUCH) && (a >= -TOUCH || b >= -TOUCH) && !is_cut(cell)? {
                    let share = if a.abs() <= TOUCH { 0.0 } else { (a / (a - b)).clamp(0.0, 1.0) };
                    let (distance, normal) = (
                        from + (to - from) * share,
                        triangle::normal(corners, within((from + to) / 2.0), spacing),
                    );
                    return Ok(Some(ray.hit_at(distance, normal)));
                }
            }
        }
    }
    Ok(None)
}
