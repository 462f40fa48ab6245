//! Rays against the finest triangles, volumes, the props' footprints and structures.
//!
//! A ray steps through tiles, then blocks, then cells, and enters only
//! those whose heights it passes through. Ground that is not loaded is sampled only if its
//! conservative bounds do not rule it out.

mod structures;
mod volumes;

use terrane_base::grid::{
    Area, MAX_COORDINATE, Rect, TILE_CELLS, TileKey, Track, check_position, triangle,
};
use terrane_base::{Error, Result};
use terrane_gen::props::{PLOT_SIDE, Plot, PropId};

use crate::ground::{BLOCK_CELLS, BLOCKS, Sampler, Surface};
use crate::props::{Footprint, PropIndex};
use crate::structure::{StructureId, StructureIndex};
use crate::volume::VolumeIndex;

/// The most tiles that a ray crosses while it is among the ground's heights.
const MAX_TILES: usize = 8192;
/// In metres. A ray that passes this near to the ground touches it, so none slips between cells.
const TOUCH: f64 = 1e-7;
/// The levels whose bounds are tried before a tile is sampled: all of the world's quadrant first.
const BOUND_LEVELS: [u8; 3] = [36, 3, 0];

/// A ray for [`World::raycast`](crate::world::World::raycast), in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: [f64; 3],
    /// Of any length but zero.
    pub direction: [f64; 3],
    /// How far it goes; may be infinite.
    pub length: f64,
    /// Whether props' footprints stop it.
    pub hits_props: bool,
    /// Whether structures do. The recipe's buildings are props too, and need both.
    pub hits_structures: bool,
}

impl Ray {
    /// A ray that the ground, props and structures all stop.
    pub fn new(origin: [f64; 3], direction: [f64; 3], length: f64) -> Self {
        Self { origin, direction, length, hits_props: true, hits_structures: true }
    }

    pub(crate) fn at(&self, distance: f64) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.origin[axis] + self.direction[axis] * distance)
    }

    /// Whether, between two distances, it is ever between two heights.
    #[inline]
    fn passes(&self, [enter, leave]: [f64; 2], [low, high]: [f64; 2]) -> bool {
        let [a, b] = [enter, leave].map(|distance| self.origin[1] + self.direction[1] * distance);
        (a <= high + TOUCH || b <= high + TOUCH) && (a >= low - TOUCH || b >= low - TOUCH)
    }
}

/// Where a ray ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin, in metres.
    pub distance: f64,
    /// The point.
    pub position: [f64; 3],
    /// A unit vector out of what was hit. The ground's points into the air, also when hit from inside.
    pub normal: [f64; 3],
    /// The prop, if it was one.
    pub prop: Option<PropId>,
    /// The structure, if it was one. The recipe's buildings are both.
    pub structure: Option<StructureId>,
}

/// What rays are cast against.
pub(crate) struct Caster<'a> {
    pub ground: &'a Sampler,
    pub props: &'a PropIndex,
    pub structures: &'a StructureIndex,
    pub volumes: &'a VolumeIndex,
}

impl Caster<'_> {
    /// See `World::raycast`.
    pub fn raycast(&self, ray: &Ray) -> Result<Option<Hit>> {
        check_position(&ray.origin)?;
        let length = ray.direction.iter().map(|part| part * part).sum::<f64>().sqrt();
        if !length.is_normal() {
            return Err(Error::argument(format!(
                "the ray's direction is {:?}; give a finite one that is not zero",
                ray.direction
            )));
        }
        if ray.length.is_nan() || ray.length < 0.0 {
            return Err(Error::argument(format!(
                "the ray's length is {}; use 0 or more",
                ray.length
            )));
        }
        let direction = ray.direction.map(|part| part / length);
        let ray = Ray { direction, length: ray.length.min(4.0 * MAX_COORDINATE), ..*ray };
        self.hit(&ray)
    }

    fn hit(&self, ray: &Ray) -> Result<Option<Hit>> {
        let has_volumes = self.volumes.may_exist();
        let (mut ground, clear) = self.hit_ground(ray, has_volumes)?;
        if has_volumes {
            let length = ground.map_or(ray.length, |hit| hit.distance);
            ground = self.hit_volume(&Ray { length, ..*ray })?.or(ground);
        }
        let prop = if ray.hits_props {
            self.hit_prop(
                &Ray { length: ground.map_or(ray.length, |hit| hit.distance), ..*ray },
                clear,
            )?
        } else {
            None
        };
        let nearest = prop.or(ground);
        let rest = Ray { length: nearest.map_or(ray.length, |hit| hit.distance), ..*ray };
        Ok(if ray.hits_structures {
            self.hit_structure(&rest, clear)?.or(nearest)
        } else {
            nearest
        })
    }

    /// The hit, and the distances between which the ray is near enough to the ground to meet a prop.
    fn hit_ground(&self, ray: &Ray, has_volumes: bool) -> Result<(Option<Hit>, [f64; 2])> {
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
                        if !BOUND_LEVELS[1..].iter().all(may_hit) {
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
    fn world_heights(&self) -> [f64; 2] {
        let quadrants = TileKey::covering(&self.ground.reachable, BOUND_LEVELS[0])
            .map(|key| self.ground.height_bounds(key));
        quadrants.fold([f64::MAX, f64::MIN], |all, one| [all[0].min(one[0]), all[1].max(one[1])])
    }

    /// The distances between which a ray is neither above all ground and props nor below them.
    fn among_heights(&self, ray: &Ray) -> [f64; 2] {
        let [low, high] = self.world_heights();
        let tallest = self.props.largest_footprint().map_or(0.0, |[_, height]| height);
        let high = high + tallest.max(self.tallest_generated().unwrap_or(0.0));
        let upright = Track::new([ray.origin[1], 0.0], [ray.direction[1], 0.0]);
        upright.clip([low, 0.0], [high, 0.0], [0.0, ray.length]).unwrap_or([1.0, 0.0])
    }

    fn hit_prop(&self, ray: &Ray, near: [f64; 2]) -> Result<Option<Hit>> {
        let Some([widest, tallest]) = self.props.largest_footprint() else { return Ok(None) };
        let (spacing, bounds) =
            (self.ground.spacing(), self.ground.reachable.area(self.ground.spacing()));
        let track =
            Track::new([ray.origin[0], ray.origin[2]], [ray.direction[0], ray.direction[2]]);
        let Area { min, max } = bounds.grown(widest);
        let Some(span) = track.clip(min, max, [near[0], near[1].min(ray.length)]) else {
            return Ok(None);
        };
        let level = (0..BOUND_LEVELS[0])
            .find(|&level| TileKey::span_at(level) as f64 * spacing >= PLOT_SIDE)
            .unwrap_or(0);
        let mut nearest: Option<Hit> = None;
        for (_, part) in track.walk(PLOT_SIDE, Rect::ENDLESS, span) {
            if (part[0] - span[0]) * ray.direction[0].abs().max(ray.direction[2].abs())
                > (MAX_TILES * TILE_CELLS) as f64 * spacing
            {
                return Err(too_long(spacing));
            }
            let [from, to] = part.map(|distance| ray.at(distance)).map(|[x, _, z]| [x, z]);
            let Some(swept) = Area::new(from, to).grown(widest).overlap(&bounds) else { continue };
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

fn too_long(spacing: f64) -> Error {
    let limit = (MAX_TILES * TILE_CELLS) as f64 * spacing;
    Error::limit(format!(
        "the ray skims the ground past the limit of {MAX_TILES} chunks, about {limit} m; shorten it"
    ))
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
                    return Ok(Some(Hit {
                        distance,
                        position: ray.at(distance),
                        normal,
                        prop: None,
                        structure: None,
                    }));
                }
            }
        }
    }
    Ok(None)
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
    (0.0..=ray.length).contains(&distance).then(|| Hit {
        distance,
        position: ray.at(distance),
        normal,
        prop: Some(footprint.prop),
        structure: None,
    })
}
