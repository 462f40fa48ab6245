//! Digging and filling in three dimensions, and asking what is at a position.

use terrane::{Edit, Material, World};

use crate::axes::{Axes, TerraneQuat, TerraneVec3};
use crate::call::{Failure, Result, TerraneBool, TerraneStatus, call};
use crate::edits::{TerraneEditReport, apply_to};
use crate::pointers::{Out, optional};
use crate::world::TerraneWorld;

/// `None` for -1.
pub(crate) fn material_name(materials: &[Material], number: i32) -> Result<Option<String>> {
    match usize::try_from(number).ok().and_then(|at| materials.get(at)) {
        None if number != -1 => Err(Failure::argument(format!(
            "there is no material {number}; the list has {}",
            materials.len()
        ))),
        found => Ok(found.map(|own| own.name.clone())),
    }
}

/// In `TERRANE_LIST_UNDERGROUND_MATERIALS`.
pub(crate) fn material_number(world: &World, name: &str) -> Option<u32> {
    world.underground_materials().iter().position(|own| own.name == name).map(|at| at as u32)
}

/// The centre, the size and the rotation of a box.
fn import_box(
    axes: Axes,
    centre: TerraneVec3,
    TerraneVec3 { x, y, z }: TerraneVec3,
    rotation: Option<&TerraneQuat>,
) -> ([f64; 3], [f64; 3], Option<[f32; 4]>) {
    let rotation = rotation.map(|&own| axes.import_stored_rotation(own));
    (axes.import_stored(centre), axes.flip_size([x, y, z]), rotation)
}

/// Takes away a capsule of ground, or a ball if its ends are the same. Here and in the edits that follow,
/// `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_dig(
    world: TerraneWorld,
    from: TerraneVec3,
    to: TerraneVec3,
    radius: f64,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        let [from, to] = [from, to].map(|end| state.axes.import_stored(end));
        Ok(Edit::Dig { from, to: Some(to), radius })
    })
}

/// Makes a capsule or a ball solid. `material` is in `TERRANE_LIST_UNDERGROUND_MATERIALS`, or -1 for rock.
/// What is solid already keeps its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_fill(
    world: TerraneWorld,
    from: TerraneVec3,
    to: TerraneVec3,
    radius: f64,
    material: i32,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        let [from, to] = [from, to].map(|end| state.axes.import_stored(end));
        let material = material_name(state.world.underground_materials(), material)?;
        Ok(Edit::Fill { from, to: Some(to), radius, material })
    })
}

/// Takes away a box of ground. `size` is along its own axes. With a null `rotation` it is not turned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_dig_box(
    world: TerraneWorld,
    centre: TerraneVec3,
    size: TerraneVec3,
    rotation: *const TerraneQuat,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        let (at, size, rotation) =
            import_box(state.axes, centre, size, unsafe { optional(rotation) });
        Ok(Edit::DigBox { at, size, rotation })
    })
}

/// Makes such a box solid. `material` is as for `terrane_world_fill`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_fill_box(
    world: TerraneWorld,
    centre: TerraneVec3,
    size: TerraneVec3,
    rotation: *const TerraneQuat,
    material: i32,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        let (at, size, rotation) =
            import_box(state.axes, centre, size, unsafe { optional(rotation) });
        let material = material_name(state.world.underground_materials(), material)?;
        Ok(Edit::FillBox { at, size, rotation, material })
    })
}

/// Rounds off what was dug or filled within a ball, and the walls of caves. `strength` is from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_smooth_volume(
    world: TerraneWorld,
    centre: TerraneVec3,
    radius: f64,
    strength: f64,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        Ok(Edit::SmoothVolume { at: state.axes.import_stored(centre), radius, strength })
    })
}

/// The length of `TERRANE_LIST_UNDERGROUND_MATERIALS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_underground_material_count(
    world: TerraneWorld,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(count, "count") }?;
        out.set(world.get()?.world.underground_materials().len() as u32)
    })
}

/// Whether a position is inside the ground, with its tunnels, arches and caves. Props and structures do
/// not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_is_solid(
    world: TerraneWorld,
    position: TerraneVec3,
    is_solid: *mut TerraneBool,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(is_solid, "is_solid") }?, world.get()?);
        out.set(state.world.is_solid(state.axes.import(position))?.into())
    })
}

/// The height of the first ground at or under a position that faces up: the floor of a tunnel, the top of
/// an arch, or the open ground. NaN if there is none, as deep in solid rock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_floor(
    world: TerraneWorld,
    position: TerraneVec3,
    height: *mut f64,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(height, "height") }?, world.get()?);
        out.set(state.world.floor(state.axes.import(position))?.unwrap_or(f64::NAN))
    })
}

/// What the ground at a position is made of, in `TERRANE_LIST_UNDERGROUND_MATERIALS`; -1 in the air.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_material_at(
    world: TerraneWorld,
    position: TerraneVec3,
    material: *mut i32,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(material, "material") }?, world.get()?);
        let found = state.world.material_at(state.axes.import(position))?;
        let number = found.and_then(|own| material_number(&state.world, &own.name));
        out.set(number.map_or(-1, |own| own as i32))
    })
}
