//! The triangles of one brick.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use bytemuck::cast_slice;
use glam::{DVec3, Vec3};
use terrane_base::grid::triangle::interpolate;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::openings::Surroundings;
use super::surface_nets::{CUBES, Net, PADDED, Pins, crossed, distance_at, signs};
use super::{Block, Cuts, Stack};
use crate::sparse::kinds::bricks::{BrickKey, Filling, SIDE, UNITS};
use crate::structure::box_tree::{BoxTree, bounds};

thread_local! {
    static NET: RefCell<Net> = RefCell::default();
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Vertex {
    /// The height is in metres. The rest is in voxels from the corner of its tile, which makes it exact.
    pub point: Vec3,
    /// Zero on the heightfield.
    pub normal: Vec3,
    /// From 1 on the heightfield to 0 on a wall that was dug or built.
    pub ground_share: f32,
    pub filling: Option<Filling>,
    /// Whether the heightfield's own triangles have it too.
    pub is_rim: bool,
}

struct Inner {
    id: u64,
    key: BrickKey,
    voxel: f64,
    vertices: Vec<Vertex>,
    triangles: Vec<[u16; 3]>,
    bounds: [Vec3; 2],
    tree: OnceLock<BoxTree>,
}

/// The walls, floors and ceilings in a cube of 16 voxels a side, for a physics engine. This is a cheap handle.
#[derive(Clone)]
pub struct VolumePart(Arc<Inner>);

/// The heightfield's vertex over a corner of a voxel.
fn ground_vertex(stack: &Stack, cuts: &Cuts, corner: [i64; 2]) -> Vertex {
    let around =
        [[0, 0], [-1, 0], [0, -1], [-1, -1]].map(|step| [corner[0] + step[0], corner[1] + step[1]]);
    let is_rim = around.into_iter().any(|own| !cuts.has(stack.locate(own, 0.0).0));
    // The heightfield has vertices only at the corners of its cells.
    let across = 1 << stack.shift;
    let corner = if is_rim { corner.map(|c| (c + (across - 1) / 2) & -across) } else { corner };
    let (cell, within) = stack.locate(corner, 0.0);
    let height = interpolate(stack.surface.heights_around(cell), within) as f32;
    let [x, z] = [0, 1].map(|i| (corner[i] - (stack.tile.rect().min[i] << stack.shift)) as f32);
    Vertex {
        point: Vec3::new(x, height, z),
        normal: Vec3::ZERO,
        ground_share: 1.0,
        filling: None,
        is_rim,
    }
}

/// `None` if the heightfield does not pass through the block.
fn pins(block: &Block, stack: &Stack, openings: &Surroundings, cuts: &Cuts) -> Option<Box<Pins>> {
    stack.ground_layers().contains(&block.key.y).then_some(())?;
    let (solid, [west, bottom, north]) = (block.plain.each_ref().map(signs), block.key.first());
    let mut pins = Box::new(Pins {
        cubes: [0; CUBES * CUBES],
        points: [Vec3::ZERO; CUBES * CUBES],
        left_out: [0; SIDE * SIDE],
    });
    for (column, place @ [x, z]) in (0..CUBES * CUBES).map(|at| (at, [at % CUBES, at / CUBES])) {
        if !openings.is_disturbed(place) {
            pins.cubes[column] = crossed(&solid, place);
            let (cell, within) = stack.locate([west + x as i64, north + z as i64], 0.0);
            let height = interpolate(stack.surface.heights_around(cell), within) / stack.voxel;
            pins.points[column] = Vec3::new(x as f32, (height - bottom as f64) as f32, z as f32);
        }
    }
    for (own, [x, z]) in (0..SIDE * SIDE).map(|at| (at, [at % SIDE, at / SIDE])) {
        let (column, corners) = ((z + 1) * PADDED + x + 1, [0, 1, CUBES, CUBES + 1]);
        let (sample, extent) = (stack.sample(column), stack.extent);
        let cell = stack.locate(sample, 0.5).0;
        let is_outside = (0..2).any(|i| !(extent.min[i]..extent.max[i]).contains(&sample[i]));
        if is_outside || !cuts.has(cell) || stack.surface.is_hole(cell) {
            pins.left_out[own] =
                corners.iter().fold(!0, |all, step| all & pins.cubes[z * CUBES + x + step]);
        }
    }
    Some(pins)
}

impl VolumePart {
    /// `None` if it has no triangles. If they are those of `before`, it is that.
    pub(super) fn build(
        block: &Block,
        stack: &Stack,
        (openings, cuts): (&Surroundings, &Cuts),
        before: Option<&Self>,
    ) -> Option<Self> {
        let (pins, first) = (pins(block, stack, openings, cuts), block.key.first());
        let corner =
            [0, 1].map(|i| (first[2 * i] - (stack.tile.rect().min[i] << stack.shift)) as f32);
        let has_fillings = block.has_fillings();
        let (vertices, triangles) = NET.with_borrow_mut(|net| {
            net.build_pinned(&block.distances, pins.as_deref());
            let vertex = |at: usize| {
                let ([column, y], own) = (net.cubes[at].map(usize::from), net.positions[at]);
                let [x, z] = [column % CUBES, column / CUBES];
                if y == CUBES {
                    return ground_vertex(stack, cuts, [first[0] + x as i64, first[2] + z as i64]);
                }
                let height = ((first[1] as f64 + f64::from(own.y)) * stack.voxel) as f32;
                let gap = if pins.is_some() {
                    distance_at(&block.plain, [x, y, z], own).abs() / UNITS
                } else {
                    1.0
                };
                Vertex {
                    point: Vec3::new(corner[0] + own.x, height, corner[1] + own.z),
                    normal: net.gradients[at].normalize_or(Vec3::Y),
                    ground_share: ((0.3 - gap) / 0.2).clamp(0.0, 1.0),
                    filling: has_fillings.then(|| block.filling_near(own.into())).flatten(),
                    is_rim: false,
                }
            };
            let all = (0..net.positions.len()).map(vertex).collect();
            if pins.is_some() {
                compacted(all, &net.triangles)
            } else {
                (all, net.triangles.clone())
            }
        });
        if let Some(same) =
            before.filter(|own| own.0.triangles == triangles && own.0.vertices == vertices)
        {
            return Some(same.clone());
        }
        (!triangles.is_empty()).then(|| {
            let (key, voxel) = (block.key, stack.voxel);
            let id = id_of((key, voxel), &vertices, &triangles);
            let bounds = bounds(vertices.iter().map(|own| own.point));
            Self(Arc::new(Inner {
                id,
                key,
                voxel,
                vertices,
                triangles,
                bounds,
                tree: OnceLock::new(),
            }))
        })
    }

    /// Parts with the same id have the same triangles. Most of a collider's parts outlive an edit, so keep
    /// the shapes that you have made of them.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// In metres from [`Collider::origin`](crate::mesh::Collider::origin).
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f32; 3]> {
        self.positions().map(|own| own.as_vec3().into())
    }

    /// Counter-clockwise seen from the air; never empty.
    pub fn triangles(&self) -> &[[u16; 3]] {
        &self.0.triangles
    }

    /// In metres from the corner of its tile.
    #[doc(hidden)]
    pub fn positions(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.0.vertices.iter().map(|own| own.point.as_dvec3() * self.scale())
    }

    /// The least and the greatest corner of those.
    #[doc(hidden)]
    pub fn bounds(&self) -> [DVec3; 2] {
        self.0.bounds.map(|corner| corner.as_dvec3() * self.scale())
    }

    fn scale(&self) -> DVec3 {
        DVec3::new(self.0.voxel, 1.0, self.0.voxel)
    }

    pub(crate) fn key(&self) -> BrickKey {
        self.0.key
    }

    pub(crate) fn details(&self) -> &[Vertex] {
        &self.0.vertices
    }

    /// With the tree that rays would make.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Inner>() + size_of_val(self.details()) + 60 * self.triangles().len()
    }

    /// As `BoxTree::hit`, in the units of a vertex's `point`.
    pub(super) fn hit(&self, origin: DVec3, direction: DVec3, length: f64) -> Option<(f64, DVec3)> {
        let corners = |own: &[u16; 3]| own.map(|at| self.0.vertices[usize::from(at)].point);
        let tree = || BoxTree::new(self.triangles().iter().map(corners).collect());
        BoxTree::meets(self.0.bounds, origin, direction, length)
            .then(|| self.0.tree.get_or_init(tree).hit(origin, direction, length))?
    }
}

/// It comes from the content, so a part that is meshed again after its tile has left the cache keeps its id, and
/// no host is sent it again. The top bit is clear.
fn id_of((key, voxel): (BrickKey, f64), vertices: &[Vertex], triangles: &[[u16; 3]]) -> u64 {
    let words = Vec::from_iter(vertices.iter().map(|own| {
        let ([x, y, z], [east, up, south]) = (own.point.into(), own.normal.into());
        let share = if own.is_rim { -1.0 } else { own.ground_share };
        let mut words = [x, y, z, east, up, south, share, 0.0].map(f32::to_bits);
        words[7] = own.filling.unwrap_or_default().bits();
        words
    }));
    let place = [key.x, key.y, key.z, voxel.to_bits().cast_signed()];
    let all: [&[u8]; 3] = [cast_slice(&place), cast_slice(&words), cast_slice(triangles)];
    all.into_iter().fold(0, |seed, bytes| xxh3_64_with_seed(bytes, seed)) >> 1
}

/// Without the triangles that have two corners in one place, and the vertices that only those had.
fn compacted(all: Vec<Vertex>, triangles: &[[u16; 3]]) -> (Vec<Vertex>, Vec<[u16; 3]>) {
    let (mut numbers, mut kept) = (vec![u16::MAX; all.len()], Vec::with_capacity(all.len()));
    let has_area = |corners: &&[u16; 3]| {
        let point = |at: usize| all[usize::from(corners[at])].point;
        let (a, b, c) = (point(0), point(1), point(2));
        a != b && b != c && c != a
    };
    let mut triangles = Vec::from_iter(triangles.iter().filter(has_area).copied());
    for corner in triangles.as_flattened_mut() {
        let number = &mut numbers[usize::from(*corner)];
        if *number == u16::MAX {
            *number = kept.len() as u16;
            kept.push(all[usize::from(*corner)]);
        }
        *corner = *number;
    }
    (kept, triangles)
}

impl fmt::Debug for VolumePart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("VolumePart")
            .field("id", &self.id())
            .field("triangles", &self.triangles().len())
            .finish()
    }
}
