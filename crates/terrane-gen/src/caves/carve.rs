//! From hollows to the values of voxels, one column at a time.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use terrane_base::grid::round_down;
use terrane_base::jobs::vectorised;

use super::shape::{Pillar, ROUGHNESS, Shape, UNDERCUT};
use super::{Hollow, Voxels};
use crate::kernels::ramp::{greater, lesser};

/// In voxels: how far into the rock values are raised.
pub(super) const BAND: f32 = 2.0;
/// The samples of a column that are worked on together.
const LANES: usize = 8;

/// Raises each value to how far its sample is inside the hollows, in voxels; that is negative in rock. It
/// leaves a value alone where that is -2 or less. A sample's bits do not depend on the box that it is in.
pub fn carve(hollows: &[Hollow], voxels: Voxels, values: &mut [f32]) {
    for cave in hollows.chunk_by(|a, b| Arc::ptr_eq(&a.shape, &b.shape)) {
        let near = cave.iter().map(|own| (own, [0, 1, 2].map(|axis| voxels.within(own, axis))));
        let near = Vec::from_iter(near.filter(|own| !own.1.iter().any(Range::is_empty)));
        if !near.is_empty() {
            let shape = &*cave[0].shape;
            vectorised!(shape.simd, carve_cave(shape, &near, voxels, values));
        }
    }
}

impl Voxels {
    /// The samples along an axis that are inside a hollow's bounds.
    fn within(&self, hollow: &Hollow, axis: usize) -> Range<usize> {
        let [from, to] = hollow.bounds.map(|corner| self.after(corner[axis], axis));
        from..to
    }

    /// The first sample along an axis that is past a coordinate.
    #[inline(always)]
    fn after(&self, coordinate: f64, axis: usize) -> usize {
        let index = round_down(coordinate * (1.0 / self.voxel) + 0.5) - self.first[axis];
        index.clamp(0, self.size[axis] as i64) as usize
    }

    /// How far a sample is from a coordinate along an axis.
    #[inline(always)]
    fn offset(&self, index: usize, axis: usize, from: f64) -> f32 {
        (((self.first[axis] + index as i64) as f64 + 0.5) * self.voxel - from) as f32
    }
}

/// A hollow as one column sees it: all that is within `radius` of an upright core.
struct Arch {
    radius: f32,
    /// The square of the level distance to the core.
    aside: f32,
    /// The top of the core, over the floor.
    top: f32,
}

#[inline(always)]
fn carve_cave(
    shape: &Shape,
    hollows: &[(&Hollow, [Range<usize>; 3])],
    voxels: Voxels,
    values: &mut [f32],
) {
    let band = BAND * voxels.voxel as f32;
    let ys = Vec::from_iter((0..voxels.size[1] + LANES).map(|j| voxels.offset(j, 1, 0.0)));
    let (mut row, mut arches, mut pillars) = (Vec::new(), Vec::new(), Vec::new());
    for k in 0..voxels.size[2] {
        row.clear();
        row.extend(hollows.iter().filter(|own| own.1[2].contains(&k)));
        let from = row.iter().map(|own| own.1[0].start).min().unwrap_or(0);
        let to = row.iter().map(|own| own.1[0].end).max().unwrap_or(0);
        let z = voxels.offset(k, 2, shape.anchor[1]);
        for i in from..to {
            let (at, mut highest) = (Vec2::new(voxels.offset(i, 0, shape.anchor[0]), z), 0.0);
            arches.clear();
            for (hollow, _) in row.iter().filter(|own| own.1[0].contains(&i)) {
                let node = hollow.piece.nearest(at);
                let distance = node.at.distance(at);
                if distance < node.half_width + ROUGHNESS + band {
                    let radius = lesser(node.half_width, node.height - UNDERCUT);
                    let aside = greater(distance - (node.half_width - radius), 0.0);
                    arches.push(Arch { radius, aside: aside * aside, top: node.height - radius });
                    highest = greater(highest, node.height);
                }
            }
            if arches.is_empty() {
                continue;
            }
            let floor = shape.floor.height(at);
            let first = voxels.after((floor - band).into(), 1);
            let last = voxels.after((floor + highest + ROUGHNESS + band).into(), 1);
            pillars.clear();
            for pillar in &shape.pillars {
                let squared = pillar.at.distance_squared(at);
                let reach = pillar.foot + Pillar::SPREAD + PILLAR_REACH;
                if squared < reach * reach {
                    pillars.push((pillar, squared.sqrt()));
                }
            }
            let column = Column { shape, at, floor, arches: &arches, pillars: &pillars };
            let values = &mut values[(k * voxels.size[0] + i) * voxels.size[1]..][..last];
            column.raise(&ys[first..], (1.0 / voxels.voxel) as f32, &mut values[first..]);
        }
    }
}

/// In metres. Further than this from a pillar, a value is the distance to the other rock.
const PILLAR_REACH: f32 = 2.5;

struct Column<'a> {
    shape: &'a Shape,
    at: Vec2,
    floor: f32,
    arches: &'a [Arch],
    /// Each with the distance to its axis.
    pillars: &'a [(&'a Pillar, f32)],
}

impl Column<'_> {
    /// `ys` has the height of each value, and `LANES` more. `scale` is the voxels to a metre.
    #[inline(always)]
    fn raise(&self, ys: &[f32], scale: f32, values: &mut [f32]) {
        let (rock, phases) = (&self.shape.rock, self.shape.rock.phases(self.at));
        for (values, ys) in values.chunks_mut(LANES).zip(ys.as_chunks::<LANES>().0) {
            let (mut heights, mut worn) = ([0.0; LANES], [0.0; LANES]);
            let mut inside = [f32::MIN; LANES];
            for lane in 0..LANES {
                heights[lane] = ys[lane] - self.floor;
                worn[lane] = rock.depth(&phases, ys[lane] - self.shape.floor.level);
            }
            for arch in self.arches {
                for (inside, height) in inside.iter_mut().zip(heights) {
                    let over = greater(greater(UNDERCUT - height, height - arch.top), 0.0);
                    *inside = greater(*inside, arch.radius - (arch.aside + over * over).sqrt());
                }
            }
            for lane in 0..LANES {
                inside[lane] = lesser(inside[lane] + worn[lane], heights[lane]);
            }
            for &(pillar, distance) in self.pillars {
                for lane in 0..LANES {
                    let outside = distance - pillar.radius(heights[lane]) + 0.35 * worn[lane];
                    inside[lane] = lesser(inside[lane], outside);
                }
            }
            for inside in &mut inside {
                let voxels = *inside * scale;
                *inside = if voxels > -BAND { voxels } else { f32::NEG_INFINITY };
            }
            for (value, inside) in values.iter_mut().zip(inside) {
                *value = greater(inside, *value);
            }
        }
    }
}
