//! Chunks as they are stored, for a host that draws from textures. Nothing is copied or converted.

use crate::axes::{TerraneArea, TerraneVec3};
use crate::call::{Failure, TerraneBool, TerraneStatus, call};
use crate::pointers::Out;
use crate::stream::TerraneStream;

/// In any axes, columns run east and rows south from the north-west corner, with no padding. A vertex is
/// `side / 64` from the next, and clamped to `area`.
#[repr(C)]
pub struct TerranePlanes {
    /// The north-west corner of its square. Its height is 0.
    pub origin: TerraneVec3,
    pub area: TerraneArea,
    pub side: f64,
    pub lowest: f32,
    pub highest: f32,
    /// 0 is the finest.
    pub level: u32,
    /// How many `terrane_stream_chunk_material_planes` has.
    pub material_count: u32,
    pub has_water: TerraneBool,
    /// 69 x 69: the vertices, and two more samples beyond each edge. The parent's heights are those of the
    /// even columns and rows.
    pub heights: *const f32,
    /// 65 x 65, of two bytes each: the east and the south parts over 127. The up part is what their sizes
    /// leave of 1. Normalise the three.
    pub normals: *const i8,
    /// 65 x 65, of sRGB and alpha.
    pub colours: *const u8,
    /// 33 x 33: the morph targets at the even columns and rows.
    pub parent_normals: *const i8,
    pub parent_colours: *const u8,
}

#[repr(C)]
pub struct TerraneMaterialPlanes {
    /// 65 x 65, out of 255.
    pub weights: *const u8,
    /// 65 x 65: the morph target.
    pub parent_weights: *const u8,
    pub material: u32,
}

/// The planes of a chunk that the last update added. They take a third of the memory of
/// `terrane_stream_chunk`'s arrays, which are not made unless you call that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_chunk_planes(
    stream: TerraneStream,
    id: u64,
    planes: *mut TerranePlanes,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(planes, "planes") }?;
        stream.with(|state| {
            let mesh = state.chunk(id)?;
            let planes = mesh.planes();
            out.set(TerranePlanes {
                origin: state.axes.export(mesh.origin()),
                area: state.axes.export_area(mesh.area()),
                side: mesh.side(),
                lowest: mesh.height_range()[0],
                highest: mesh.height_range()[1],
                level: mesh.level().into(),
                material_count: mesh.material_planes().len() as u32,
                has_water: mesh.has_water().into(),
                heights: planes.heights.as_ptr(),
                normals: planes.normals.as_ptr().cast(),
                colours: planes.colours.as_ptr().cast(),
                parent_normals: planes.parent_normals.as_ptr().cast(),
                parent_colours: planes.parent_colours.as_ptr().cast(),
            })
        })
    })
}

/// One of the materials that reach that chunk, for a `number` below its `material_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_chunk_material_planes(
    stream: TerraneStream,
    id: u64,
    number: u32,
    planes: *mut TerraneMaterialPlanes,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(planes, "planes") }?;
        stream.with(|state| {
            let mesh = state.chunk(id)?;
            let found = mesh.material_planes().nth(number as usize).ok_or_else(|| {
                Failure::argument(format!("the chunk has no material number {number}"))
            })?;
            out.set(TerraneMaterialPlanes {
                weights: found.weights.as_ptr(),
                parent_weights: found.parent_weights.as_ptr(),
                material: found.material as u32,
            })
        })
    })
}
