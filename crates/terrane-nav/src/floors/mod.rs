//! The heights at which a walker can stand over any point of a tile: on the ground, on structures, or
//! in volumes.
//!
//! Every triangle counts as `SPREAD` wider than it is. That closes the cracks between planks and
//! modules, and gives a wall with no thickness some.

mod buckets;
mod face;
mod terrain;
mod volumes;

use glam::{DVec2, DVec3, DVec4, Vec3Swizzles};
use rustc_hash::FxHashMap;
use terrane_base::grid::{Area, DisjointSets};
use terrane_base::jobs::pause;
use terrane_base::{Error, Result};
use terrane_world::structure::Structure;

use crate::settings::Walker;

pub(crate) use self::buckets::{Bounds, Buckets, Found, bounds_of, meet};
pub(crate) use self::face::{Face, Footing};
pub(crate) use self::terrain::Terrain;
pub(crate) use self::volumes::Volumes;

/// In metres, along x and along z. It is no round number, which a model's details might share.
pub(crate) const SPREAD: f64 = 0.0283;
/// In metres: how far from its point `Floors::gather` can look, along x and along z.
const GATHERED: f64 = 3.0 * SPREAD;
/// In metres: how far a structure that is not walkable must rise over a floor to block it.
const KERB: f64 = 0.02;
/// Keeps a point off the edges of triangles, where it would be under two.
const NUDGE: DVec2 = DVec2::new(1.234_567e-7, 2.765_432e-7);
/// In one tile.
const MAX_FACES: usize = 200_000;
const MAX_ENTRIES: usize = 4_000_000;

pub(crate) fn too_complex() -> Error {
    Error::limit(format!(
        "the structures and volumes on one tile of the navmesh have over {MAX_FACES} triangles, or too many over one another; use simpler meshes, or ones that are not walkable"
    ))
}

/// A place to stand in a column.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// Of the highest floor that spreads to the point.
    pub height: f64,
    /// Of the one that is truly under it, if that is within a step.
    pub underfoot: f64,
    pub footing: Footing,
}

/// What is over one point. It is kept for its buffers.
#[derive(Default)]
pub(crate) struct Column {
    /// Highest first.
    pub levels: Vec<Level>,
    /// Each with whether it covers the point itself.
    floors: Vec<(f64, bool, Footing)>,
    /// Faces that only block, and the heights at which solids begin and end.
    blockers: Vec<u32>,
    crossings: Vec<(f64, i8)>,
}

impl Column {
    /// The number of the level that is nearest to a height.
    pub fn nearest(&self, height: f64) -> Option<usize> {
        let gap = |&at: &usize| (self.levels[at].height - height).abs();
        (0..self.levels.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}

/// Places are in metres from the tile's corner.
pub(crate) struct Floors {
    pub terrain: Terrain,
    pub faces: Vec<Face>,
    pub buckets: Buckets,
    pub walker: Walker,
}

impl Floors {
    /// Of the triangles that reach into `area`, for a tile whose corner is `origin`.
    pub async fn new(
        terrain: Terrain,
        (structures, volumes): (&[Structure], &Volumes),
        (area, origin): (&Area, DVec2),
        walker: &Walker,
    ) -> Result<Self> {
        let (mut faces, grade) =
            (volumes.faces(&terrain, structures, origin, walker).await, walker.grade());
        if faces.len() > MAX_FACES {
            return Err(too_complex());
        }
        for structure in structures {
            let footing = if structure.is_bridge() { Footing::Road } else { Footing::Floor };
            let (first, mut steep) = (faces.len(), Vec::new());
            for facet in structure.facets(area, origin.extend(0.0).xzy()) {
                let mut face =
                    Face::new(facet.corners, if structure.walkable { walker.step } else { KERB });
                if let Some(gradient) = face.gradient {
                    face.facing =
                        i8::from(facet.is_closed) * if face.is_facing_up() { 1 } else { -1 };
                    if structure.walkable && face.facing >= 0 {
                        face.footing = (gradient.length() <= grade).then_some(footing);
                        steep.extend(face.footing.is_none().then_some(faces.len() - first));
                    }
                }
                faces.push(face);
            }
            if faces.len() > MAX_FACES {
                return Err(too_complex());
            }
            allow_bevels(&mut faces[first..], &steep, walker.step, footing);
            pause().await;
        }
        let bounds = Vec::from_iter(
            faces
                .iter()
                .map(|own| [own.bounds[0] - SPREAD - GATHERED, own.bounds[1] + SPREAD + GATHERED]),
        );
        let limits = [area.min, area.max].map(|corner| DVec2::from(corner) - origin);
        let touches =
            |at: usize, middle, half| faces[at].touches(middle, half + SPREAD + GATHERED).is_some();
        let buckets =
            Buckets::new(&bounds, limits, MAX_ENTRIES, touches).ok_or_else(too_complex)?;
        Ok(Self { terrain, faces, buckets, walker: *walker })
    }

    /// Of the tile, in metres.
    pub fn side(&self) -> f64 {
        self.terrain.tile_side()
    }

    pub fn bytes(&self) -> usize {
        self.terrain.bytes() + self.faces.capacity() * size_of::<Face>() + self.buckets.bytes()
    }

    /// Lists the faces that touch four points, each `asides` along `across` from `point` and within `GATHERED`
    /// of it, with their bits from `Face::touches_four`.
    pub fn gather(
        &self,
        point: DVec2,
        across: DVec2,
        asides: DVec4,
        near: &mut Vec<(u32, [u32; 2])>,
    ) {
        let (point, reach) = (point + NUDGE, SPREAD + across.abs() * asides.abs().max_element());
        let (listed, around) = (self.buckets.at(point), [point - reach, point + reach]);
        near.clear();
        for &number in listed.iter().filter(|&&own| meet(&self.faces[own as usize].bounds, &around))
        {
            let bits = self.faces[number as usize].touches_four(point, across, asides, SPREAD);
            near.extend((bits[0] != 0).then_some((number, bits)));
        }
    }

    /// Whether the top of some structure is about under feet at `position`, with room to stand or without.
    pub fn is_underfoot(&self, position: DVec3) -> bool {
        let (point, reach) = (position.xz(), self.walker.height / 2.0);
        self.buckets.at(point).iter().map(|&at| &self.faces[at as usize]).any(|face| {
            face.facing >= 0
                && face.touches(point, 0.0) == Some(true)
                && (face.height_at(point) - position.y).abs() <= reach
        })
    }

    /// Finds the levels over a point.
    pub fn probe(&self, point: DVec2, column: &mut Column) {
        let near = self.buckets.at(point);
        if near.is_empty() {
            let level = |height| Level { height, underfoot: height, footing: Footing::Ground };
            let ground = self.terrain.at(point + NUDGE).filter(|own| own.is_walkable);
            column.levels.clear();
            return column.levels.extend(ground.map(|own| level(own.height)));
        }
        let touching =
            |&own: &u32| Some((own, self.faces[own as usize].touches(point + NUDGE, SPREAD)?));
        self.probe_among(near.iter().filter_map(touching), point, column);
    }

    /// The same, given the faces that touch the point, and whether each covers it.
    pub fn probe_among(
        &self,
        near: impl Iterator<Item = (u32, bool)>,
        point: DVec2,
        column: &mut Column,
    ) {
        let (point, Column { levels, floors, blockers, crossings }) = (point + NUDGE, column);
        let ground = self.terrain.at(point);
        levels.clear();
        floors.clear();
        blockers.clear();
        crossings.clear();
        floors.extend(
            ground
                .iter()
                .filter(|own| own.is_walkable)
                .map(|own| (own.height, true, Footing::Ground)),
        );
        for (number, covers) in near {
            let face = &self.faces[number as usize];
            let height = || face.height_at(point).clamp(face.heights[0], face.heights[1]);
            match face.footing {
                Some(footing) => floors.push((height(), covers, footing)),
                None => blockers.push(number),
            }
            if covers && face.facing != 0 {
                crossings.push((height(), face.facing));
            }
        }
        floors.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2)));
        let (Walker { height: tall, step, max_depth, .. }, mut ceiling) =
            (self.walker, f64::INFINITY);
        for (at, &(height, _, footing)) in floors.iter().enumerate() {
            let head = height + tall - 1e-4;
            if std::mem::replace(&mut ceiling, height) < head {
                continue;
            }
            let is_drowned_or_buried = footing != Footing::Ground
                && ground.as_ref().is_some_and(|own| match own.height - height {
                    over if over > step => over < tall,
                    over => own.depth > 0.0 && over + own.depth > max_depth,
                });
            let above = crossings.iter().filter(|own| own.0 > height + tall / 2.0);
            let blocks = |&number: &u32| {
                let face = &self.faces[number as usize];
                let is_across =
                    |[low, high]: [f64; 2]| low < head && high > height + face.climb + 1e-4;
                is_across(face.heights) && is_across(face.heights_near(point, SPREAD))
            };
            if is_drowned_or_buried
                || above.map(|own| i32::from(own.1)).sum::<i32>() > 0
                || blockers.iter().any(blocks)
            {
                continue;
            }
            let underfoot =
                floors[at..].iter().take_while(|own| own.0 >= height - step).find(|own| own.1);
            levels.push(Level {
                height,
                underfoot: underfoot.map_or(height, |own| own.0),
                footing,
            });
        }
    }

    /// Walks in a straight line that crosses no wall, and gives the number of the level of `column` that it
    /// ends on. Levels are a walker's height apart, so the nearest after a short stride is the same one.
    pub fn follow(&self, from: DVec3, to: DVec2, column: &mut Column) -> Option<usize> {
        let strides = (from.xz().distance(to) / (self.walker.height / 4.0)).ceil().max(1.0);
        let (mut height, mut level) = (from.y, None);
        for stride in 1..=strides as u32 {
            self.probe(from.xz().lerp(to, f64::from(stride) / strides), column);
            level = column.nearest(height);
            height = level.map_or(height, |at| column.levels[at].height);
        }
        level
    }

    /// The height of the feet after such a walk.
    pub fn height_after(&self, from: DVec3, to: DVec2) -> f64 {
        let mut column = Column::default();
        self.probe(to, &mut column);
        let level = if column.levels.len() > 1 {
            self.follow(from, to, &mut column)
        } else {
            column.nearest(0.0)
        };
        level.map_or(from.y, |at| column.levels[at].underfoot)
    }
}

/// Makes floors of the `steep` faces that rise by no more than a step together, as a slanted riser does.
fn allow_bevels(faces: &mut [Face], steep: &[usize], step: f64, footing: Footing) {
    let (mut groups, mut by_corner) = (DisjointSets::new(steep.len()), FxHashMap::default());
    for (number, &at) in steep.iter().enumerate() {
        for corner in faces[at].corners {
            groups.join(
                *by_corner.entry(corner.to_array().map(f64::to_bits)).or_insert(number),
                number,
            );
        }
    }
    let mut ranges = vec![[f64::MAX, f64::MIN]; steep.len()];
    for (number, &at) in steep.iter().enumerate() {
        let [low, high] = &mut ranges[groups.root(number)];
        (*low, *high) = (low.min(faces[at].heights[0]), high.max(faces[at].heights[1]));
    }
    for (number, &at) in steep.iter().enumerate() {
        let [low, high] = ranges[groups.root(number)];
        faces[at].footing = (high - low <= step).then_some(footing);
    }
}
