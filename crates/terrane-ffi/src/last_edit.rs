//! All that a thread's last edit did. It is kept like the last error, so every edit has it.

use std::cell::RefCell;

use terrane::EditReport;

use crate::attached::TerraneAnchor;
use crate::call::{Failure, TerraneBool, TerraneStatus, call};
use crate::digging::material_number;
use crate::edits::TerraneEditReport;
use crate::pointers::{GrowingOut, List, Out};
use crate::props::TerranePropId;
use crate::structures::TerraneStructureId;
use crate::world::WorldState;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneLastEdit {
    /// Set it to `sizeof` the struct.
    pub size: u32,
    /// Whether it added a prop, a structure and a marker.
    pub has_prop: TerraneBool,
    pub has_structure: TerraneBool,
    pub has_marker: TerraneBool,
    /// How many of the props and structures that it removed had data: see `terrane_last_data_removed`.
    pub data_removed: u32,
    pub report: TerraneEditReport,
    pub prop_added: TerranePropId,
    pub structure_added: TerraneStructureId,
    pub marker_added: u64,
}

/// What an edit took away of one material.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneRemoved {
    /// In `TERRANE_LIST_UNDERGROUND_MATERIALS`.
    pub material: u32,
    /// In cubic metres.
    pub volume: f64,
}

#[derive(Default)]
struct Kept {
    edit: TerraneLastEdit,
    data_removed: Vec<(TerraneAnchor, Vec<u8>)>,
    materials: Vec<TerraneRemoved>,
}

thread_local! {
    static LAST_EDIT: RefCell<Kept> = RefCell::default();
}

pub(crate) fn record(report: EditReport, state: &WorldState) -> TerraneLastEdit {
    let axes = state.axes;
    let edit = TerraneLastEdit {
        size: size_of::<TerraneLastEdit>() as u32,
        report: TerraneEditReport {
            has_changed: report.area.is_some().into(),
            props_removed: report.props_removed.len() as u32,
            area: report.area.map(|area| axes.export_area(area)).unwrap_or_default(),
            volume_added: report.volume_added,
            volume_removed: report.volume_removed,
        },
        has_prop: report.prop_added.is_some().into(),
        has_structure: report.structure_added.is_some().into(),
        has_marker: report.marker_added.is_some().into(),
        data_removed: report.data_removed.len() as u32,
        prop_added: report.prop_added.map(Into::into).unwrap_or_default(),
        structure_added: report.structure_added.map(Into::into).unwrap_or_default(),
        marker_added: report.marker_added.map_or(0, |id| id.0),
    };
    let removed = report.data_removed.into_iter();
    let data_removed =
        removed.map(|(owner, data)| (TerraneAnchor::new(owner, axes), data)).collect();
    let numbered = |(name, volume): &(String, f64)| {
        Some(TerraneRemoved { material: material_number(&state.world, name)?, volume: *volume })
    };
    let materials = report.removed.iter().filter_map(numbered).collect();
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_EDIT.try_with(|last| last.replace(Kept { edit, data_removed, materials }));
    edit
}

/// What the last edit of a world that succeeded on this thread did, whichever function made it. A player's
/// undo or redo counts, and gives its area. The whole world's does not, nor does a region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_last_edit(edit: *mut TerraneLastEdit) -> TerraneStatus {
    call(|| unsafe { GrowingOut::new(edit, "edit") }?.set(LAST_EDIT.with_borrow(|last| last.edit)))
}

/// That edit's `volume_removed`, by material, in the order of their names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_last_materials_removed(
    buffer: *mut TerraneRemoved,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { List::new(buffer, capacity, count) }?;
        LAST_EDIT.with_borrow(|last| out.fill(last.materials.iter().copied()))
    })
}

/// Data that went with something that the edit removed, such as a chest's contents, for a `number` below
/// its `data_removed`. `owner` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_last_data_removed(
    number: u32,
    owner: *mut TerraneAnchor,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (owner, out) = unsafe { (Out::optional(owner), List::new(buffer, capacity, count)?) };
        LAST_EDIT.with_borrow(|last| {
            let (anchor, data) = last.data_removed.get(number as usize).ok_or_else(|| {
                Failure::argument(format!(
                    "this thread's last edit removed no data number {number}"
                ))
            })?;
            owner.set(*anchor).and(out.fill(data.iter().copied()))
        })
    })
}
