//! The buffers of what an update added. In Terrane's own axes they are the library's, uncopied; in
//! other axes, those with a direction are converted when they are asked for.

use std::any::Any;

use bytemuck::Pod;
use terrane::{Collider, PropInstance, Stitch};

use crate::axes::{Axes, TerraneArea, TerraneVec3, reverse_winding};
use crate::call::{Failure, TerraneBool, TerraneStatus, call};
use crate::pointers::Out;
use crate::props::TerranePropId;
use crate::stream::{Added, StreamState, TerraneStream, not_added};
use crate::structures::TerraneStructureId;

/// Converted buffers that are kept for use again.
const MAX_SPARE: usize = 64;

/// Vertices come row by row, from the chunk's north-west corner. Arrays of vectors are tightly packed.
#[repr(C)]
pub struct TerraneChunk {
    /// What positions are relative to. Its height is 0.
    pub origin: TerraneVec3,
    /// The ground that it covers.
    pub area: TerraneArea,
    /// Of its square, whether or not all of that has ground.
    pub side: f64,
    pub lowest: f32,
    pub highest: f32,
    /// 0 is the finest.
    pub level: u32,
    pub vertex_count: u32,
    /// How many `terrane_stream_chunk_material` has.
    pub material_count: u32,
    pub has_water: TerraneBool,
    /// Three floats each.
    pub positions: *const f32,
    pub normals: *const f32,
    /// Two floats each.
    pub uvs: *const f32,
    /// sRGB and alpha: four bytes each.
    pub colours: *const u8,
    /// For morphing: the next coarser level's values under each vertex.
    pub parent_heights: *const f32,
    pub parent_normals: *const f32,
    pub parent_colours: *const u8,
}

#[repr(C)]
pub struct TerraneWeights {
    /// One byte a vertex. At each, all materials sum to about 255.
    pub weights: *const u8,
    pub parent_weights: *const u8,
    pub material: u32,
    pub vertex_count: u32,
}

#[repr(C)]
pub struct TerraneWater {
    /// Three floats each, from the chunk's origin.
    pub positions: *const f32,
    /// In metres; negative on the bank.
    pub depths: *const f32,
    /// On the map, in metres a second: two floats each.
    pub flows: *const f32,
    pub indices: *const u16,
    pub vertex_count: u32,
    pub index_count: u32,
}

/// The upright cylinder with which a prop blocks bodies.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneFootprint {
    pub prop: TerranePropId,
    pub foot: TerraneVec3,
    pub radius: f64,
    pub height: f64,
}

/// A heightfield. Columns run along x and rows along the other level axis, both rising from `origin`.
/// Each cell is cut from its north-east corner to its south-west one.
#[repr(C)]
pub struct TerraneCollider {
    /// Its height is 0.
    pub origin: TerraneVec3,
    pub spacing: f64,
    pub columns: u32,
    pub rows: u32,
    pub hole_count: u32,
    pub footprint_count: u32,
    /// Row by row.
    pub heights: *const f32,
    /// The column and row of each cell that has no ground, or whose ground is in its volumes.
    pub holes: *const u16,
    pub footprints: *const TerraneFootprint,
}

#[repr(C)]
pub struct TerraneTriangles {
    /// Three floats each, from the collider's origin.
    pub positions: *const f32,
    pub indices: *const u32,
    pub vertex_count: u32,
    pub index_count: u32,
}

/// The triangles of one structure that reach over a collider. One that crosses its edge is in the
/// neighbour too.
#[repr(C)]
pub struct TerraneStructurePart {
    pub structure: TerraneStructureId,
    pub triangles: TerraneTriangles,
}

// SAFETY: its pointers are into the `LentBuffers` that holds it.
unsafe impl Send for TerraneStructurePart {}

#[repr(C)]
pub struct TerraneStructureParts {
    pub items: *const TerraneStructurePart,
    pub count: u32,
}

/// Laid out for an instance buffer.
#[repr(C)]
pub struct TerraneInstance {
    /// From the batch's origin.
    pub position: [f32; 3],
    pub scale: f32,
    /// x, y, z and w.
    pub rotation: [f32; 4],
    pub variant: u32,
}

const _: () = assert!(size_of::<TerraneInstance>() == size_of::<PropInstance>());

#[repr(C)]
pub struct TerraneProps {
    pub origin: TerraneVec3,
    pub kind: u32,
    pub count: u32,
    /// Sorted by variant.
    pub instances: *const TerraneInstance,
    pub ids: *const TerranePropId,
}

/// Memory that the host may read until the next update.
#[derive(Default)]
pub(crate) struct LentBuffers {
    kept: Vec<Box<dyn Any + Send>>,
    converted: Vec<Vec<u32>>,
    spare: Vec<Vec<u32>>,
}

impl LentBuffers {
    pub fn reclaim(&mut self) {
        self.kept.clear();
        self.spare.append(&mut self.converted);
        self.spare.truncate(MAX_SPARE);
    }

    pub fn keep<T: Send + 'static>(&mut self, items: Vec<T>) -> *const T {
        let pointer = items.as_ptr();
        self.kept.push(Box::new(items));
        pointer
    }

    /// A converted copy of `items`, or in Terrane's own axes the originals. `T` is made of 32-bit parts.
    fn convert<T: Pod>(&mut self, items: &[T], axes: Axes, change: impl Fn(T) -> T) -> *const T {
        if axes == Axes::Own {
            return items.as_ptr();
        }
        let mut words = self.spare.pop().unwrap_or_default();
        words.resize(size_of_val(items) / 4, 0);
        bytemuck::cast_slice_mut(&mut words)
            .iter_mut()
            .zip(items)
            .for_each(|(to, &from)| *to = change(from));
        let pointer = words.as_ptr().cast();
        self.converted.push(words);
        pointer
    }

    pub fn vectors(&mut self, vectors: &[[f32; 3]], axes: Axes) -> *const f32 {
        self.convert(vectors, axes, |vector| axes.flip(vector)).cast()
    }

    pub fn indices<T: Copy + Send + 'static>(&mut self, indices: &[T], axes: Axes) -> *const T {
        let mut indices = indices.to_vec();
        if axes.is_clockwise() {
            reverse_winding(&mut indices);
        }
        self.keep(indices)
    }

    /// A mesh that starts from the library's origin of `shape`, moved to start from the host's.
    pub fn triangles(
        &mut self,
        shape: &Collider,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
        axes: Axes,
    ) -> TerraneTriangles {
        let south = (first_corner(shape, axes)[2] - shape.area().min[1]) as f32;
        let moved = positions.iter().map(|&[x, y, z]| axes.flip([x, y, z - south]));
        TerraneTriangles {
            vertex_count: positions.len() as u32,
            index_count: 3 * triangles.len() as u32,
            positions: self.keep(moved.collect()).cast(),
            indices: self.indices(triangles.as_flattened(), axes),
        }
    }
}

/// The vertices of a chunk that the last update added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_chunk(
    stream: TerraneStream,
    id: u64,
    chunk: *mut TerraneChunk,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(chunk, "chunk") }?;
        stream.with(|state| {
            let (mesh, axes, lent) = (state.chunk(id)?, state.axes, &mut state.lent);
            out.set(TerraneChunk {
                origin: axes.export(mesh.origin()),
                area: axes.export_area(mesh.area()),
                side: mesh.side(),
                lowest: mesh.height_range()[0],
                highest: mesh.height_range()[1],
                level: mesh.level().into(),
                vertex_count: mesh.positions().len() as u32,
                material_count: mesh.material_weights().len() as u32,
                has_water: mesh.has_water().into(),
                positions: lent.vectors(mesh.positions(), axes),
                normals: lent.vectors(mesh.normals(), axes),
                uvs: mesh.uvs().as_ptr().cast(),
                colours: mesh.colours().as_ptr().cast(),
                parent_heights: mesh.parent_heights().as_ptr(),
                parent_normals: lent.vectors(mesh.parent_normals(), axes),
                parent_colours: mesh.parent_colours().as_ptr().cast(),
            })
        })
    })
}

/// One of the materials that reach that chunk, for a `number` below its `material_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_chunk_material(
    stream: TerraneStream,
    id: u64,
    number: u32,
    weights: *mut TerraneWeights,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(weights, "weights") }?;
        stream.with(|state| {
            let mesh = state.chunk(id)?;
            let found =
                mesh.material_weights().zip(mesh.parent_material_weights()).nth(number as usize);
            let ((material, own), (_, parent)) = found.ok_or_else(|| {
                Failure::argument(format!("the chunk has no material number {number}"))
            })?;
            out.set(TerraneWeights {
                weights: own.as_ptr(),
                parent_weights: parent.as_ptr(),
                material: material as u32,
                vertex_count: own.len() as u32,
            })
        })
    })
}

/// The water over that chunk, or over one whose water the last update moved, to show and hide with it.
/// With none, the counts are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_chunk_water(
    stream: TerraneStream,
    id: u64,
    water: *mut TerraneWater,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(water, "water") }?;
        stream.with(|state| {
            let (found, axes, lent) =
                (state.chunk(id)?.water(Stitch::default()), state.axes, &mut state.lent);
            let (positions, depths, flows, indices) = found
                .map(|mesh| (mesh.positions, mesh.depths, mesh.flows, mesh.indices))
                .unwrap_or_default();
            out.set(TerraneWater {
                vertex_count: positions.len() as u32,
                index_count: indices.len() as u32,
                positions: lent
                    .keep(positions.into_iter().map(|position| axes.flip(position)).collect())
                    .cast(),
                depths: lent.keep(depths),
                flows: lent
                    .keep(flows.into_iter().map(|flow| axes.flip_on_map(flow)).collect())
                    .cast(),
                indices: lent.indices(&indices, axes),
            })
        })
    })
}

/// In Terrane's axes, the corner that is first in the host's.
fn first_corner(shape: &Collider, axes: Axes) -> [f64; 3] {
    let area = shape.area();
    [area.min[0], 0.0, if axes == Axes::ZNorth { area.max[1] } else { area.min[1] }]
}

/// A collider that the last update added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_collider(
    stream: TerraneStream,
    id: u64,
    collider: *mut TerraneCollider,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(collider, "collider") }?;
        stream.with(|state| {
            let (shape, axes, lent) = (state.collider(id)?, state.axes, &mut state.lent);
            let ([columns, rows], mut heights, mut holes) =
                (shape.size(), shape.heights().as_ptr(), shape.holes().as_ptr());
            if axes == Axes::ZNorth {
                heights =
                    lent.keep(Vec::from_iter(shape.heights().chunks_exact(columns).rev()).concat());
                holes = lent.keep(
                    shape
                        .holes()
                        .iter()
                        .map(|&[column, row]| [column, rows as u16 - 2 - row])
                        .collect(),
                );
            }
            let footprints = shape.footprints().iter().map(|own| TerraneFootprint {
                prop: own.prop.into(),
                foot: axes.export(own.foot),
                radius: own.radius,
                height: own.height,
            });
            out.set(TerraneCollider {
                origin: axes.export(first_corner(&shape, axes)),
                spacing: shape.spacing(),
                columns: columns as u32,
                rows: rows as u32,
                hole_count: shape.holes().len() as u32,
                footprint_count: shape.footprints().len() as u32,
                heights,
                holes: holes.cast(),
                footprints: lent.keep(footprints.collect()),
            })
        })
    })
}

/// The same ground as triangles, for a physics engine whose heightfields have the other diagonal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_collider_triangles(
    stream: TerraneStream,
    id: u64,
    triangles: *mut TerraneTriangles,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(triangles, "triangles") }?;
        stream.with(|state| {
            let (shape, axes, lent) = (state.collider(id)?, state.axes, &mut state.lent);
            let (positions, indices) = shape.triangle_mesh();
            out.set(lent.triangles(&shape, &positions, &indices, axes))
        })
    })
}

/// The triangles of the structures that reach over that collider, to make solid with it. They include the
/// recipe's bridges and buildings, which have no footprints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_collider_structures(
    stream: TerraneStream,
    id: u64,
    parts: *mut TerraneStructureParts,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(parts, "parts") }?;
        stream.with(|state| {
            let (shape, axes, lent) = (state.collider(id)?, state.axes, &mut state.lent);
            let parts = Vec::from_iter(shape.structures().iter().map(|own| TerraneStructurePart {
                structure: own.structure.into(),
                triangles: lent.triangles(&shape, &own.vertices, &own.triangles, axes),
            }));
            out.set(TerraneStructureParts { count: parts.len() as u32, items: lent.keep(parts) })
        })
    })
}

/// A batch of props that the last update added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_props(
    stream: TerraneStream,
    id: u64,
    props: *mut TerraneProps,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(props, "props") }?;
        stream.with(|StreamState { added, axes, lent, .. }| {
            let Some(Added::Props(batch)) = added.get(&id) else { return Err(not_added("batch")) };
            let flip = |own: PropInstance| PropInstance {
                position: axes.flip(own.position),
                rotation: axes.flip_rotation(own.rotation),
                ..own
            };
            out.set(TerraneProps {
                origin: axes.export(batch.origin()),
                kind: batch.kind() as u32,
                count: batch.ids().len() as u32,
                instances: lent.convert(batch.instances(), *axes, flip).cast(),
                ids: lent.keep(batch.ids().iter().map(|&id| id.into()).collect()),
            })
        })
    })
}
