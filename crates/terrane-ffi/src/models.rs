//! The meshes that structures are instances of.

use std::ffi::c_char;

use terrane::{Edit, Model};

use crate::axes::{Axes, TerraneVec3, reverse_winding};
use crate::call::{Failure, Result, TerraneBool, TerraneStatus, call};
use crate::handles;
use crate::pointers::{Found, List, Out, c_names, slice, text};
use crate::props::TerraneModelVertex;
use crate::world::{TerraneWorld, pack_rgb};

/// A mesh of up to 100,000 triangles, which is yours to destroy. It belongs to no world, so a function that
/// takes or gives its coordinates has an `axes`, which is one of `TERRANE_AXES`.
///
/// Both sides of a triangle block, and either can be walked on. A part with no open edge is solid, if its
/// front faces are outside.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneModel {
    pub id: u64,
}

#[repr(C)]
pub struct TerraneModelInfo {
    /// The same on every machine and in any axes. Key your own meshes by it.
    pub hash: u64,
    /// The least and the greatest corner of the box around its triangles.
    pub min: TerraneVec3,
    pub max: TerraneVec3,
    pub vertex_count: u32,
    pub index_count: u32,
    pub has_colours: TerraneBool,
}

impl TerraneModel {
    pub(crate) fn new(model: Model) -> Self {
        Self { id: handles::add(model) }
    }

    fn get(self) -> Result<Model> {
        handles::get::<Model>(self.id, "model").map(|model| Model::clone(&model))
    }
}

unsafe fn make(model: *mut TerraneModel, build: impl FnOnce() -> Result<Model>) -> TerraneStatus {
    call(|| unsafe { Out::new(model, "model") }?.set(TerraneModel::new(build()?)))
}

/// Three to a triangle, wound as the host winds them.
fn indices_of(model: &Model, axes: Axes) -> Vec<u32> {
    let mut indices = model.triangles().as_flattened().to_vec();
    if axes.is_clockwise() {
        reverse_winding(&mut indices);
    }
    indices
}

/// Copies `vertex_count` positions of three floats each, and three indices for each triangle. `colours`
/// is null, or has one for each triangle, as 0xRRGGBB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_create(
    axes: u32,
    positions: *const f32,
    vertex_count: u32,
    indices: *const u32,
    index_count: u32,
    colours: *const u32,
    model: *mut TerraneModel,
) -> TerraneStatus {
    let build = || {
        if !index_count.is_multiple_of(3) {
            return Err(Failure::argument(format!(
                "the mesh has {index_count} indices; give three for each triangle"
            )));
        }
        let (axes, count) = (Axes::new(axes)?, index_count as usize / 3);
        let positions =
            unsafe { slice(positions.cast::<[f32; 3]>(), vertex_count as usize, "positions") }?;
        let mut triangles =
            unsafe { slice(indices.cast::<[u32; 3]>(), count, "indices") }?.to_vec();
        if axes.is_clockwise() {
            reverse_winding(triangles.as_flattened_mut());
        }
        // As in `Axes::import_stored`, adding 0 keeps the hash the same in any axes.
        let vertices = positions.iter().map(|&own| axes.flip(own).map(|part| part + 0.0));
        let model = Model::new(vertices.collect(), triangles)?;
        if colours.is_null() {
            return Ok(model);
        }
        let colours =
            unsafe { slice(colours, count, "colours") }?.iter().map(|own| own.to_be_bytes());
        Ok(model.with_colours(colours.map(|[_, rgb @ ..]| rgb).collect())?)
    };
    unsafe { make(model, build) }
}

/// Reads an OBJ or glTF file. Whatever your axes, the file is in metres and right-handed, with Y up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_from_file(
    path: *const c_char,
    model: *mut TerraneModel,
) -> TerraneStatus {
    unsafe { make(model, || Ok(Model::from_file(text(path, "path")?)?)) }
}

/// The same from a file's bytes. `name` is for messages. No other file is read, so an OBJ has no colours, and
/// a `.gltf` must hold its own data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_from_bytes(
    name: *const c_char,
    bytes: *const u8,
    count: u32,
    model: *mut TerraneModel,
) -> TerraneStatus {
    let build = || {
        let (name, bytes) =
            unsafe { (text(name, "name")?, slice(bytes, count as usize, "bytes")?) };
        Ok(Model::from_bytes(name, bytes)?)
    };
    unsafe { make(model, build) }
}

/// A sample house of 12 by 8 m, with its door and a balcony to the south, and stairs to its upper floor,
/// which is 3.2 m up. Put its origin on the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_house(model: *mut TerraneModel) -> TerraneStatus {
    unsafe { make(model, || Ok(Model::house())) }
}

/// A sample footbridge, 3 m wide and 4 to 200 m long. It runs along x, with its origin halfway between its
/// ends, and arches by a sixteenth of its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_footbridge(
    length: f32,
    model: *mut TerraneModel,
) -> TerraneStatus {
    let build = || match (4.0..=200.0).contains(&length) {
        true => Ok(Model::footbridge(length)),
        false => {
            Err(Failure::argument(format!("the footbridge's length is {length}; use 4 to 200 m")))
        }
    };
    unsafe { make(model, build) }
}

/// A world that it was added to keeps it.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_model_destroy(model: TerraneModel) -> TerraneStatus {
    call(|| handles::remove::<Model>(model.id, "model"))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_info(
    model: TerraneModel,
    axes: u32,
    info: *mut TerraneModelInfo,
) -> TerraneStatus {
    call(|| {
        let (out, model) = (unsafe { Out::new(info, "info") }?, model.get()?);
        let [min, max] = Axes::new(axes)?.export_box(model.bounds().map(|own| own.map(f64::from)));
        out.set(TerraneModelInfo {
            hash: model.hash(),
            min,
            max,
            vertex_count: model.vertices().len() as u32,
            index_count: 3 * model.triangles().len() as u32,
            has_colours: (!model.colours().is_empty()).into(),
        })
    })
}

/// Three floats for each vertex. `capacity` and `count` are in floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_positions(
    model: TerraneModel,
    axes: u32,
    buffer: *mut f32,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, model) = (unsafe { List::new(buffer, capacity, count) }?, model.get()?);
        let (axes, vertices) = (Axes::new(axes)?, model.vertices());
        out.fill((0..3 * vertices.len()).map(|at| axes.flip(vertices[at / 3])[at % 3]))
    })
}

/// Three for each triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_indices(
    model: TerraneModel,
    axes: u32,
    buffer: *mut u32,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, model) = (unsafe { List::new(buffer, capacity, count) }?, model.get()?);
        out.fill(indices_of(&model, Axes::new(axes)?))
    })
}

/// The same mesh to draw as a prop's is drawn: three coloured corners for each triangle. One that has no
/// colours is white.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_model_corners(
    model: TerraneModel,
    axes: u32,
    buffer: *mut TerraneModelVertex,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, model) = (unsafe { List::new(buffer, capacity, count) }?, model.get()?);
        let axes = Axes::new(axes)?;
        out.fill(indices_of(&model, axes).into_iter().enumerate().map(|(at, vertex)| {
            let [x, y, z] = axes.flip(model.vertices()[vertex as usize]);
            let colour = pack_rgb(model.colours().get(at / 3).copied().unwrap_or([255; 3]));
            TerraneModelVertex { x, y, z, colour }
        }))
    })
}

/// Gives a model a name of 1 to 256 bytes, as an edit, so saves and regions hold it. Structures that were
/// added under that name before keep the mesh that they have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_add_model(
    world: TerraneWorld,
    name: *const c_char,
    model: TerraneModel,
) -> TerraneStatus {
    call(|| {
        let (state, name) = (world.get()?, unsafe { text(name, "name") }?.into());
        state.apply(Edit::AddModel { name, model: model.get()? }).map(drop)
    })
}

/// A new handle to the model that was last added under a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_model(
    world: TerraneWorld,
    name: *const c_char,
    is_found: *mut TerraneBool,
    model: *mut TerraneModel,
) -> TerraneStatus {
    call(|| {
        let (name, out) = unsafe { (text(name, "name")?, Found::new(is_found, model, "model")?) };
        out.set(world.get()?.world.model(name).map(TerraneModel::new))
    })
}

/// The names of a world's models, sorted, and each ended by 0. `count` is in bytes. Every world has "box":
/// a cube of 1 m, with the middle of its base at the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_model_names(
    world: TerraneWorld,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { List::new(buffer, capacity, count) }?, world.get()?);
        out.fill(c_names(&state.world.model_names()))
    })
}
