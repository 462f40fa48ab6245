//! Finding, adding and removing props.

use bytemuck::Zeroable;
use terrane::{Edit, NewProp, Prop, PropId, PropKind, World};

use crate::axes::{Axes, TerraneArea, TerraneQuat, TerraneVec2, TerraneVec3};
use crate::call::{Failure, Result, TerraneBool, TerraneStatus, call};
use crate::pointers::{Found, List, Out};
use crate::world::{TerraneWorld, WorldState, pack_rgb};

/// Names a prop for good, on every machine.
#[derive(Clone, Copy, Default, Zeroable)]
#[repr(C)]
pub struct TerranePropId {
    pub high: u64,
    pub low: u64,
}

impl From<PropId> for TerranePropId {
    fn from(id: PropId) -> Self {
        Self { high: (id.to_bits() >> 64) as u64, low: id.to_bits() as u64 }
    }
}

impl From<TerranePropId> for PropId {
    fn from(TerranePropId { high, low }: TerranePropId) -> Self {
        Self::from_bits(u128::from(high) << 64 | u128::from(low))
    }
}

#[derive(Default)]
#[repr(C)]
pub struct TerraneProp {
    pub id: TerranePropId,
    /// Its foot, on the ground.
    pub position: TerraneVec3,
    pub rotation: TerraneQuat,
    pub scale: f64,
    pub kind: u32,
    /// Which of its kind's shapes it has.
    pub variant: u32,
}

/// Lengths are for a prop of scale 1.
#[repr(C)]
pub struct TerranePropKind {
    pub height: f64,
    /// The radius that blocks bodies and paths; 0 if it does not.
    pub footprint: f64,
    pub draw_distance: f64,
    pub variants: u32,
    /// As 0xRRGGBB.
    pub colour: u32,
}

/// A corner of a model. Three in a row make a triangle.
#[repr(C)]
pub struct TerraneModelVertex {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    /// As 0xRRGGBB.
    pub colour: u32,
}

fn export(axes: Axes, prop: &Prop) -> TerraneProp {
    let (id, position, rotation) =
        (prop.id.into(), axes.export(prop.position), axes.export_rotation(prop.rotation));
    TerraneProp {
        id,
        position,
        rotation,
        scale: prop.scale.into(),
        kind: prop.kind as u32,
        variant: prop.variant,
    }
}

fn kind_numbered(world: &World, kind: u32) -> Result<&PropKind> {
    let count = world.prop_kinds().len();
    world.prop_kinds().get(kind as usize).ok_or_else(|| {
        Failure::argument(format!("there is no kind of prop {kind}; the world has {count}"))
    })
}

/// A negative number means any.
fn kind_name(world: &World, kind: i32) -> Result<Option<&str>> {
    u32::try_from(kind).ok().map(|kind| Ok(&*kind_numbered(world, kind)?.name)).transpose()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_prop_kind(
    world: TerraneWorld,
    kind: u32,
    info: *mut TerranePropKind,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(info, "info") }?, world.get()?);
        let &PropKind { height, footprint, draw_distance, variants, colour, .. } =
            kind_numbered(&state.world, kind)?;
        out.set(TerranePropKind {
            height,
            footprint,
            draw_distance,
            variants,
            colour: pack_rgb(colour.0),
        })
    })
}

/// The untextured model of a variant: the recipe's own mesh, or else the built-in one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_prop_model(
    world: TerraneWorld,
    kind: u32,
    variant: u32,
    buffer: *mut TerraneModelVertex,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { List::new(buffer, capacity, count) }?, world.get()?);
        out.fill(model_vertices(&kind_numbered(&state.world, kind)?.mesh(variant), state.axes))
    })
}

/// Three to a triangle.
pub(crate) fn model_vertices(
    mesh: &terrane::PropMesh,
    axes: Axes,
) -> impl ExactSizeIterator<Item = TerraneModelVertex> {
    let order = if axes.is_clockwise() { [0, 2, 1] } else { [0, 1, 2] };
    (0..3 * mesh.triangles.len()).map(move |at| {
        let [x, y, z] = axes.flip(mesh.triangles[at / 3][order[at % 3]]);
        TerraneModelVertex { x, y, z, colour: pack_rgb(mesh.colours[at / 3]) }
    })
}

/// The props in an area, loaded or not, of one kind or, with -1, of all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_props(
    world: TerraneWorld,
    area: TerraneArea,
    kind: i32,
    buffer: *mut TerraneProp,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { List::new(buffer, capacity, count) }?, &*world.get()?);
        let props = world.props(axes.import_area(area), kind_name(world, kind)?)?;
        out.fill(props.iter().map(|prop| export(*axes, prop)))
    })
}

/// The nearest prop within `reach` metres, of one kind or, with -1, of any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_nearest_prop(
    world: TerraneWorld,
    point: TerraneVec2,
    reach: f64,
    kind: i32,
    is_found: *mut TerraneBool,
    prop: *mut TerraneProp,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { Found::new(is_found, prop, "prop") }?, &*world.get()?);
        let found = world.nearest_prop(axes.import_point(point), reach, kind_name(world, kind)?)?;
        out.set(found.map(|prop| export(*axes, &prop)))
    })
}

/// The prop with an id. One that was removed is not found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_prop(
    world: TerraneWorld,
    id: TerranePropId,
    is_found: *mut TerraneBool,
    prop: *mut TerraneProp,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Found::new(is_found, prop, "prop") }?, world.get()?);
        out.set(state.world.prop(id.into())?.map(|prop| export(state.axes, &prop)))
    })
}

/// Stands a new prop on the ground, as an edit. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_add_prop(
    world: TerraneWorld,
    kind: u32,
    point: TerraneVec2,
    rotation: TerraneQuat,
    scale: f32,
    variant: u32,
    id: *mut TerranePropId,
) -> TerraneStatus {
    call(|| {
        let state @ WorldState { world, axes, .. } = &*world.get()?;
        let mut new = NewProp::new(&kind_numbered(world, kind)?.name, axes.import_point(point));
        (new.rotation, new.scale, new.variant) =
            (axes.flip_rotation([rotation.x, rotation.y, rotation.z, rotation.w]), scale, variant);
        unsafe { Out::optional(id) }.set(state.apply(Edit::AddProp(new))?.prop_added)
    })
}

/// The same, but its id follows from its kind, its place and `number` alone, so a client that predicts
/// the edit has the server's id. `number` is below 2^29, and no prop that stands in the same square of
/// 64 m may have it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_add_numbered_prop(
    world: TerraneWorld,
    number: u32,
    kind: u32,
    point: TerraneVec2,
    rotation: TerraneQuat,
    scale: f32,
    variant: u32,
    id: *mut TerranePropId,
) -> TerraneStatus {
    call(|| {
        let state @ WorldState { world, axes, .. } = &*world.get()?;
        let mut prop =
            NewProp::new(&kind_numbered(world, kind)?.name, axes.import_stored_point(point));
        (prop.rotation, prop.scale, prop.variant) =
            (axes.import_stored_rotation(rotation), scale, variant);
        let added = state.apply(Edit::AddNumberedProp { prop, number })?.prop_added;
        unsafe { Out::optional(id) }.set(added)
    })
}

/// Removes a prop, as an edit.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_remove_prop(
    world: TerraneWorld,
    id: TerranePropId,
) -> TerraneStatus {
    call(|| world.get()?.apply(Edit::RemoveProp(id.into())).map(drop))
}

/// Brings back one of the recipe's props that was removed, as an edit. Any other id is stale.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_restore_prop(
    world: TerraneWorld,
    id: TerranePropId,
) -> TerraneStatus {
    call(|| world.get()?.apply(Edit::RestoreProp(id.into())).map(drop))
}
