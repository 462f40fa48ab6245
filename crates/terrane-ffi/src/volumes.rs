//! The meshes and the collision triangles of tunnels, arches and caves, from a stream.

use terrane::VolumePart;

use crate::axes::TerraneVec3;
use crate::call::{TerraneStatus, call};
use crate::meshes::TerraneTriangles;
use crate::pointers::Out;
use crate::stream::{Added, StreamState, TerraneStream, not_added};

/// A piece of a tunnel, an arch or a cave, with the ground around its mouth. Arrays of vectors are tightly
/// packed.
#[repr(C)]
pub struct TerraneVolume {
    /// What positions are relative to: its chunk's origin.
    pub origin: TerraneVec3,
    /// The id of the shown chunk that it belongs to, and morphs with.
    pub chunk: u64,
    pub vertex_count: u32,
    pub index_count: u32,
    /// Three floats each.
    pub positions: *const f32,
    pub normals: *const f32,
    /// sRGB and alpha: four bytes each. They are not darkened.
    pub colours: *const u8,
    /// One byte each: a number in `TERRANE_LIST_UNDERGROUND_MATERIALS`.
    pub materials: *const u8,
    /// One byte each: how much of it is the open ground, out of 255. Shade that share as you shade the chunk.
    pub ground_shares: *const u8,
    /// One byte each: how much of the light of the sun and the sky reaches it, out of 255.
    pub daylight: *const u8,
    /// For morphing. Only the vertices that it shares with its chunk move.
    pub parent_heights: *const f32,
    pub parent_normals: *const f32,
    pub parent_colours: *const u8,
    /// Front faces are towards the air.
    pub indices: *const u16,
}

/// The walls, floors and ceilings in a cube of 16 voxels a side.
#[repr(C)]
pub struct TerraneVolumePart {
    /// Parts with the same id have the same triangles. Most outlive an edit, so keep the shapes that you
    /// have made of them.
    pub id: u64,
    pub triangles: TerraneTriangles,
}

// SAFETY: its pointers are into the `LentBuffers` that holds it.
unsafe impl Send for TerraneVolumePart {}

#[repr(C)]
pub struct TerraneVolumeParts {
    pub items: *const TerraneVolumePart,
    pub count: u32,
}

/// A piece of a volume that the last update added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_volume(
    stream: TerraneStream,
    id: u64,
    volume: *mut TerraneVolume,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(volume, "volume") }?;
        stream.with(|StreamState { added, axes, lent, .. }| {
            let Some(Added::Volume { chunk, mesh }) = added.get(&id) else {
                return Err(not_added("volume"));
            };
            let indices = mesh.triangles().as_flattened();
            out.set(TerraneVolume {
                origin: axes.export(mesh.origin()),
                chunk: *chunk,
                vertex_count: mesh.positions().len() as u32,
                index_count: indices.len() as u32,
                positions: lent.vectors(mesh.positions(), *axes),
                normals: lent.vectors(mesh.normals(), *axes),
                colours: mesh.colours().as_ptr().cast(),
                materials: mesh.materials().as_ptr(),
                ground_shares: mesh.ground_shares().as_ptr(),
                daylight: mesh.daylight().as_ptr(),
                parent_heights: mesh.parent_heights().as_ptr(),
                parent_normals: lent.vectors(mesh.parent_normals(), *axes),
                parent_colours: mesh.parent_colours().as_ptr().cast(),
                indices: match axes.is_clockwise() {
                    true => lent.indices(indices, *axes),
                    false => indices.as_ptr(),
                },
            })
        })
    })
}

/// The triangles of the volumes of a collider that the last update added, to make solid with it. Its
/// `holes` include the cells that these replace. There are none unless the stream has `volumes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_collider_volumes(
    stream: TerraneStream,
    id: u64,
    parts: *mut TerraneVolumeParts,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(parts, "parts") }?;
        stream.with(|state| {
            let (shape, axes, lent) = (state.collider(id)?, state.axes, &mut state.lent);
            let lend = |own: &VolumePart| {
                let indices = Vec::from_iter(own.triangles().iter().map(|own| own.map(u32::from)));
                let positions = Vec::from_iter(own.vertices());
                // In C, an id of 0 is none.
                let id = own.id() + 1;
                TerraneVolumePart {
                    id,
                    triangles: lent.triangles(&shape, &positions, &indices, axes),
                }
            };
            let parts = Vec::from_iter(shape.volumes().iter().map(lend));
            out.set(TerraneVolumeParts { count: parts.len() as u32, items: lent.keep(parts) })
        })
    })
}
