//! Rays against the finest triangles, volumes, the props' footprints and structures.

mod heightfield;
mod props;
mod structures;
mod volumes;

use terrane_base::grid::{Area, MAX_COORDINATE, TILE_CELLS, Track, check_position};
use terrane_base::{Error, Result};
use terrane_gen::props::PropId;

use crate::ground::Sampler;
use crate::props::PropIndex;
use crate::structure::{StructureId, StructureIndex};
use crate::volume::VolumeIndex;

/// The most tiles that a ray crosses while it is among the ground's heights.
const MAX_TILES: usize = 8192;
/// In metres. A ray that passes this near to the ground touches it, so none slips between cells.
const TOUCH: f64 = 1e-7;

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

    /// Its way over the map, in metres.
    fn track(&self) -> Track {
        Track::new([self.origin[0], self.origin[2]], [self.direction[0], self.direction[2]])
    }

    /// The rectangle that it crosses between two distances.
    fn swept(&self, span: [f64; 2]) -> Area {
        let [from, to] = span.map(|distance| self.at(distance)).map(|[x, _, z]| [x, z]);
        Area::new(from, to)
    }

    /// The part of `span` in which it is between two heights.
    fn clip_to_heights(&self, [low, high]: [f64; 2], span: [f64; 2]) -> Option<[f64; 2]> {
        let upright = Track::new([self.origin[1], 0.0], [self.direction[1], 0.0]);
        upright.clip([low, 0.0], [high, 0.0], span)
    }

    /// A hit of the ground.
    fn hit_at(&self, distance: f64, normal: [f64; 3]) -> Hit {
        Hit { distance, position: self.at(distance), normal, prop: None, structure: None }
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
        let (mut nearest, near) = self.hit_ground(ray, has_volumes)?;
        let up_to =
            |hit: Option<Hit>| Ray { length: hit.map_or(ray.length, |hit| hit.distance), ..*ray };
        if has_volumes {
            nearest = self.hit_volume(&up_to(nearest))?.or(nearest);
        }
        if ray.hits_props {
            nearest = self.hit_prop(&up_to(nearest), near)?.or(nearest);
        }
        if ray.hits_structures {
            nearest = self.hit_structure(&up_to(nearest), near)?.or(nearest);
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
