//! Placing, moving, removing and listing structures, and taking them from a stream.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use terrane::{Edit, NewStructure, Structure, StructureId};

use crate::axes::{Axes, TerraneArea, TerraneQuat, TerraneVec3};
use crate::call::{TerraneBool, TerraneStatus, call};
use crate::handles::stale;
use crate::models::TerraneModel;
use crate::pointers::{Found, List, Out, Settings, optional, text, to_field};
use crate::props::TerranePropId;
use crate::stream::TerraneStream;
use crate::world::{TerraneWorld, WorldState};

/// Names a structure for good, on every machine. For one that an edit added, `low` is its number.
#[derive(Clone, Copy, Default, Zeroable)]
#[repr(C)]
pub struct TerraneStructureId {
    pub high: u64,
    pub low: u64,
}

impl From<StructureId> for TerraneStructureId {
    fn from(id: StructureId) -> Self {
        Self { high: (id.to_bits() >> 64) as u64, low: id.to_bits() as u64 }
    }
}

impl From<TerraneStructureId> for StructureId {
    fn from(TerraneStructureId { high, low }: TerraneStructureId) -> Self {
        Self::from_bits(u128::from(high) << 64 | u128::from(low))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneStructureSettings {
    pub size: u32,
    /// If not, it only blocks walkers. It is by default.
    pub is_walkable: TerraneBool,
    /// For its id: one that no structure has. With 0 it follows from the model's name and where it is put.
    pub number: u64,
    /// It is normalised for you.
    pub rotation: TerraneQuat,
    /// Along the model's own axes, each from 0.001 to 1000. For the model "box" it is the size.
    pub scale: TerraneVec3,
}

impl Default for TerraneStructureSettings {
    fn default() -> Self {
        let rotation = TerraneQuat { w: 1.0, ..Zeroable::zeroed() };
        Self { is_walkable: 1, rotation, scale: [1.0; 3].into(), ..Zeroable::zeroed() }
    }
}

impl Settings for TerraneStructureSettings {}

/// An instance of a model. To draw it, scale the model, then rotate it, then move it.
#[derive(Zeroable)]
#[repr(C)]
pub struct TerraneStructure {
    pub id: TerraneStructureId,
    /// Of its model's origin.
    pub position: TerraneVec3,
    pub rotation: TerraneQuat,
    pub scale: TerraneVec3,
    /// The least and the greatest corner of a box around it.
    pub min: TerraneVec3,
    pub max: TerraneVec3,
    /// The `hash` of its model. Ask for the model only if you have no mesh with this hash yet.
    pub model_hash: u64,
    /// With `is_prop`, it is one of the recipe's buildings, and this prop too.
    pub prop: TerranePropId,
    pub is_prop: TerraneBool,
    pub is_walkable: TerraneBool,
    /// Text, ended by 0. For the recipe's own it is "bridge", or the kind of the prop.
    pub model_name: [c_char; 264],
}

impl Default for TerraneStructure {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl TerraneStructure {
    fn new(own: &Structure, axes: Axes) -> Self {
        let [min, max] = axes.export_box(own.bounds);
        Self {
            id: own.id.into(),
            position: axes.export(own.position),
            rotation: axes.export_rotation(own.rotation),
            scale: axes.flip_size(own.scale).map(f64::from).into(),
            min,
            max,
            model_hash: own.model.hash(),
            prop: own.id.prop().map(Into::into).unwrap_or_default(),
            is_prop: own.id.prop().is_some().into(),
            is_walkable: own.walkable.into(),
            model_name: to_field(&own.model_name),
        }
    }
}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_structure_settings_init(
    settings: *mut TerraneStructureSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// The id of the structure that was, or will be, added with a `number`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_structure_id(
    number: u64,
    id: *mut TerraneStructureId,
) -> TerraneStatus {
    call(|| unsafe { Out::new(id, "id") }?.set(StructureId::new(number).into()))
}

/// Places an instance of the model that has this name, or of "box", as an edit. It stays where it is when
/// the ground is edited. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_add_structure(
    world: TerraneWorld,
    model: *const c_char,
    position: TerraneVec3,
    settings: *const TerraneStructureSettings,
    id: *mut TerraneStructureId,
) -> TerraneStatus {
    call(|| {
        let (model, given): (_, TerraneStructureSettings) =
            unsafe { (text(model, "model")?, Settings::load(settings)?) };
        let (state, TerraneVec3 { x, y, z }) = (world.get()?, given.scale);
        let mut new = NewStructure::new(model, state.axes.import_stored(position));
        new.rotation = state.axes.import_stored_rotation(given.rotation);
        new.scale = state.axes.flip_size([x, y, z]).map(|part| part as f32);
        (new.walkable, new.id) =
            (given.is_walkable != 0, (given.number != 0).then_some(given.number));
        unsafe { Out::optional(id) }.set(state.apply(Edit::AddStructure(new))?.structure_added)
    })
}

/// Moves a structure that an edit added, with its data, as an edit. With a null `rotation` it keeps its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_move_structure(
    world: TerraneWorld,
    id: TerraneStructureId,
    position: TerraneVec3,
    rotation: *const TerraneQuat,
) -> TerraneStatus {
    call(|| {
        let (state, rotation) = (world.get()?, unsafe { optional(rotation) });
        let rotation = rotation.map(|&own| state.axes.import_stored_rotation(own));
        let (id, position) = (id.into(), state.axes.import_stored(position));
        state.apply(Edit::MoveStructure { id, position, rotation }).map(drop)
    })
}

/// Removes a structure and its data, as an edit. It may be one of the recipe's bridges or buildings.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_remove_structure(
    world: TerraneWorld,
    id: TerraneStructureId,
) -> TerraneStatus {
    call(|| world.get()?.apply(Edit::RemoveStructure(id.into())).map(drop))
}

/// The structures that reach into an area, loaded or not, sorted by id: those that edits added, and the
/// recipe's bridges and buildings. In a world that has the latter, the limit is 32 km square.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_structures(
    world: TerraneWorld,
    area: TerraneArea,
    buffer: *mut TerraneStructure,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { List::new(buffer, capacity, count) }?, &*world.get()?);
        let found = world.structures(axes.import_area(area))?;
        out.fill(found.iter().map(|own| TerraneStructure::new(own, *axes)))
    })
}

/// The structure with an id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_structure(
    world: TerraneWorld,
    id: TerraneStructureId,
    is_found: *mut TerraneBool,
    structure: *mut TerraneStructure,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { Found::new(is_found, structure, "structure") }?, &*world.get()?);
        out.set(world.structure(id.into())?.map(|own| TerraneStructure::new(&own, *axes)))
    })
}

/// A new handle to a structure's model, as that was when the structure was added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_structure_model(
    world: TerraneWorld,
    id: TerraneStructureId,
    model: *mut TerraneModel,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(model, "model") }?, world.get()?);
        let found = state.world.structure(id.into())?.ok_or_else(|| stale("structure"))?;
        out.set(TerraneModel::new(found.model))
    })
}

/// A structure that the last update added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_structure(
    stream: TerraneStream,
    id: u64,
    structure: *mut TerraneStructure,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(structure, "structure") }?;
        stream.with(|state| out.set(TerraneStructure::new(state.structure(id)?, state.axes)))
    })
}

/// A new handle to the model of that structure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_structure_model(
    stream: TerraneStream,
    id: u64,
    model: *mut TerraneModel,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(model, "model") }?;
        stream.with(|state| out.set(TerraneModel::new(state.structure(id)?.model.clone())))
    })
}
