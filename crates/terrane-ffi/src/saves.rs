//! Saving a world, with the game's own data.

use std::ffi::c_char;
use std::sync::{MutexGuard, PoisonError};

use terrane::Saving;

use crate::axes::TerraneArea;
use crate::call::{TerraneBool, TerraneStatus, call};
use crate::pointers::{List, Out, c_names, optional_text, slice, text};
use crate::world::{TerraneWorld, WorldState};

fn saving(state: &WorldState) -> MutexGuard<'_, Option<Saving>> {
    state.saving.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Saves to `path`, or with null to the save that the world has. A save is whole or absent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_save(
    world: TerraneWorld,
    path: *const c_char,
) -> TerraneStatus {
    call(|| {
        let (path, WorldState { world, .. }) =
            (unsafe { optional_text(path, "path") }?, &*world.get()?);
        Ok(path.map_or_else(|| world.save(), |path| world.save_as(path))?)
    })
}

/// The same on another thread. It first waits for an earlier one, and fails if that did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_start_save(
    world: TerraneWorld,
    path: *const c_char,
) -> TerraneStatus {
    call(|| {
        let (path, state) = (unsafe { optional_text(path, "path") }?, world.get()?);
        let mut under_way = saving(&state);
        under_way.take().map_or(Ok(()), Saving::wait)?;
        *under_way = Some(
            path.map_or_else(|| state.world.start_save(), |path| state.world.start_save_as(path))?,
        );
        Ok(())
    })
}

/// Says whether no save is under way any more, and fails once if the last one did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_poll_save(
    world: TerraneWorld,
    is_done: *mut TerraneBool,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(is_done, "is_done") }?, world.get()?);
        let mut under_way = saving(&state);
        under_way.take_if(|saving| saving.is_done()).map_or(Ok(()), Saving::wait)?;
        out.set(under_way.is_none().into())
    })
}

/// Whether there are edits or data that no finished save holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_has_unsaved_changes(
    world: TerraneWorld,
    has_changes: *mut TerraneBool,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(has_changes, "has_changes") }?, world.get()?);
        out.set(state.world.has_unsaved_changes().into())
    })
}

/// Where saving to a new path has had to give up edits of the ground, since the world was opened.
/// That happens only where another program overwrote ground that was paged out to the old save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_lost_areas(
    world: TerraneWorld,
    buffer: *mut TerraneArea,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { List::new(buffer, capacity, count) }?, world.get()?);
        out.fill(state.world.lost_areas().into_iter().map(|area| state.axes.export_area(area)))
    })
}

/// Keeps bytes of the game's own with the world, in the same transaction. A count of 0 removes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_set_data(
    world: TerraneWorld,
    key: *const c_char,
    bytes: *const u8,
    count: u32,
) -> TerraneStatus {
    call(|| {
        let (key, bytes) = unsafe { (text(key, "key")?, slice(bytes, count as usize, "bytes")?) };
        Ok(world.get()?.world.set_data(key, (count > 0).then_some(bytes))?)
    })
}

/// A key that has none gives a count of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_data(
    world: TerraneWorld,
    key: *const c_char,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (key, out) = unsafe { (text(key, "key")?, List::new(buffer, capacity, count)?) };
        out.fill(world.get()?.world.data(key).unwrap_or_default())
    })
}

/// The keys that have data, sorted, and each ended by 0. `count` is in bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_data_keys(
    world: TerraneWorld,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { List::new(buffer, capacity, count) }?;
        out.fill(c_names(&world.get()?.world.data_keys()))
    })
}
