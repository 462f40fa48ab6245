//! Changing a world, and sharing the changes.

use std::ffi::c_char;

use terrane::recipe::Colour;
use terrane::{Edit, World};

use crate::axes::{TerraneArea, TerraneVec2};
use crate::call::{Failure, Result, TerraneBool, TerraneStatus, call};
use crate::last_edit::{self, TerraneLastEdit};
use crate::pointers::{List, Out, read, slice, text};
use crate::world::{TerraneWorld, WorldState};

/// `amount` is its depth; with 0 it is 0.4 radii.
pub const TERRANE_EDIT_CRATER: u32 = 0;
/// `amount` is the height at the centre.
pub const TERRANE_EDIT_RAISE: u32 = 1;
/// `amount` is the depth at the centre.
pub const TERRANE_EDIT_LOWER: u32 = 2;
/// `amount` is its strength, from 0 to 1.
pub const TERRANE_EDIT_SMOOTH: u32 = 3;
/// `amount` is the height to level to; with NaN, that of the centre.
pub const TERRANE_EDIT_FLATTEN: u32 = 4;
/// Paints `colour`. `amount` is its strength, from 0 to 1.
pub const TERRANE_EDIT_PAINT: u32 = 5;
/// Wipes off paint and scorch marks. `amount` is its strength, from 0 to 1.
pub const TERRANE_EDIT_WIPE: u32 = 6;
pub const TERRANE_EDIT_CUT_HOLE: u32 = 7;
pub const TERRANE_EDIT_CLOSE_HOLE: u32 = 8;

/// A round brush. Machines that apply the same edits in the same order have the same world.
#[repr(C)]
pub struct TerraneEdit {
    /// One of `TERRANE_EDIT`.
    pub kind: u32,
    /// As 0xRRGGBB.
    pub colour: u32,
    pub at: TerraneVec2,
    pub radius: f64,
    pub amount: f64,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneEditReport {
    pub has_changed: TerraneBool,
    pub props_removed: u32,
    /// Holds all that changed.
    pub area: TerraneArea,
    /// In cubic metres.
    pub volume_added: f64,
    pub volume_removed: f64,
}

impl WorldState {
    /// Every edit of the API goes through here, so each can be a player's and is the thread's last.
    pub fn apply(&self, edit: Edit) -> Result<TerraneLastEdit> {
        let report = match self.player {
            Some(player) => self.world.apply_as(player, edit),
            None => self.world.apply(edit),
        };
        Ok(last_edit::record(report?, self))
    }

    /// Undoes or redoes, and says whether there was anything to.
    fn step(&self, is_redo: bool) -> Result<bool> {
        let Some(player) = self.player else {
            return Ok(if is_redo { self.world.redo() } else { self.world.undo() }?);
        };
        let step = if is_redo { World::redo_as } else { World::undo_as };
        let report = step(&self.world, player)?;
        Ok(report.map(|report| last_edit::record(report, self)).is_some())
    }
}

/// The body of a function that makes one edit, and reports it.
pub(crate) fn apply_to(
    world: TerraneWorld,
    report: Out<TerraneEditReport>,
    edit: impl FnOnce(&WorldState) -> Result<Edit>,
) -> TerraneStatus {
    call(|| {
        let state = world.get()?;
        report.set(state.apply(edit(&state)?)?.report)
    })
}

/// Queries see it at once, and streams and navmeshes at their next updates. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_apply(
    world: TerraneWorld,
    edit: *const TerraneEdit,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    call(|| {
        let (&TerraneEdit { kind, colour, at, radius, amount }, state) =
            (unsafe { read(edit, "edit") }?, world.get()?);
        let (at, [_, red, green, blue]) = (state.axes.import_point(at), colour.to_be_bytes());
        let mut edit = match kind {
            TERRANE_EDIT_CRATER => Edit::crater(at, radius),
            TERRANE_EDIT_RAISE => Edit::Raise { at, radius, height: amount },
            TERRANE_EDIT_LOWER => Edit::Lower { at, radius, depth: amount },
            TERRANE_EDIT_SMOOTH => Edit::Smooth { at, radius, strength: amount },
            TERRANE_EDIT_FLATTEN => Edit::Flatten {
                at,
                radius,
                height: (!amount.is_nan()).then_some(amount),
                strength: 1.0,
            },
            TERRANE_EDIT_PAINT => Edit::Paint {
                at,
                radius,
                colour: Some(Colour([red, green, blue])),
                strength: amount,
            },
            TERRANE_EDIT_WIPE => Edit::Paint { at, radius, colour: None, strength: amount },
            TERRANE_EDIT_CUT_HOLE => Edit::CutHole { at, radius },
            TERRANE_EDIT_CLOSE_HOLE => Edit::CloseHole { at, radius },
            _ => return Err(Failure::unknown(kind, "TERRANE_EDIT")),
        };
        if let Edit::Crater { depth, .. } = &mut edit {
            *depth = (amount != 0.0).then_some(amount);
        }
        unsafe { Out::optional(report) }.set(state.apply(edit)?.report)
    })
}

/// Applies any edit, written as a line of `terrane edit --edits` without the command's shorter forms, such
/// as an `angle` for a `rotation`, a file for a model, `true` for `open_to` or text for `data`. Its points
/// are in Terrane's own axes, whatever the world's setting, so that every machine reads it alike. `report`
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_apply_json(
    world: TerraneWorld,
    json: *const c_char,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |_| {
        Ok(serde_json::from_str(unsafe { text(json, "json") }?)?)
    })
}

/// `has_changed`, which may be null, says whether there was an edit to take back. On a player's handle it
/// takes back that player's last edit, and leaves what others have done since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_undo(
    world: TerraneWorld,
    has_changed: *mut TerraneBool,
) -> TerraneStatus {
    call(|| unsafe { Out::optional(has_changed) }.set(world.get()?.step(false)?.into()))
}

/// `has_changed`, which may be null, says whether there was an edit to apply again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_redo(
    world: TerraneWorld,
    has_changed: *mut TerraneBool,
) -> TerraneStatus {
    call(|| unsafe { Out::optional(has_changed) }.set(world.get()?.step(true)?.into()))
}

/// How many edits can be taken back, and how many applied again, in the history of the whole world.
/// Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_undo_steps(
    world: TerraneWorld,
    undo_steps: *mut u32,
    redo_steps: *mut u32,
) -> TerraneStatus {
    call(|| {
        let stats = world.get()?.world.stats();
        unsafe { Out::optional(undo_steps) }.set(stats.undo_steps as u32)?;
        unsafe { Out::optional(redo_steps) }.set(stats.redo_steps as u32)
    })
}

/// Takes the edits, the undo history and the data of `old`, which may have another recipe.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_take_over_from(
    world: TerraneWorld,
    old: TerraneWorld,
) -> TerraneStatus {
    call(|| Ok(world.get()?.world.take_over_from(&old.get()?.world)?))
}

/// Areas that between them hold every edit. Their regions serve a late joiner in parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_edited_areas(
    world: TerraneWorld,
    buffer: *mut TerraneArea,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { List::new(buffer, capacity, count) }?, world.get()?);
        out.fill(state.world.edited_areas().into_iter().map(|area| state.axes.export_area(area)))
    })
}

/// The edited state of an area as compact bytes, for a player who joins late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_region(
    world: TerraneWorld,
    area: TerraneArea,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { List::new(buffer, capacity, count) }?, world.get()?);
        out.fill(state.world.region(state.axes.import_area(area))?)
    })
}

/// A hash of what that region would hold, without reading it. Where two machines' differ, send the region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_region_hash(
    world: TerraneWorld,
    area: TerraneArea,
    hash: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(hash, "hash") }?, world.get()?);
        out.set(state.world.region_hash(state.axes.import_area(area))?)
    })
}

/// Makes a region exactly as it was in the world that gave the bytes. Those of a world with another
/// recipe, seed or source files are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_apply_region(
    world: TerraneWorld,
    bytes: *const u8,
    count: u32,
) -> TerraneStatus {
    call(|| {
        Ok(world
            .get()?
            .world
            .apply_region(unsafe { slice(bytes, count as usize, "bytes") }?)
            .map(drop)?)
    })
}
