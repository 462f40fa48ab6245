//! Pouring water, and letting it flow.

use terrane::Edit;

use crate::axes::TerraneVec2;
use crate::call::TerraneStatus;
use crate::edits::{TerraneEditReport, apply_to};
use crate::pointers::Out;
use crate::world::TerraneWorld;

/// Heaps `volume` cubic metres of water on the ground, for `terrane_world_flow_water` to move. `report`
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_pour(
    world: TerraneWorld,
    at: TerraneVec2,
    volume: f64,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        Ok(Edit::Pour { at: state.axes.import_stored_point(at), volume })
    })
}

/// The edit `flow`: lets poured water run, and rivers, lakes and the sea fill what was dug beside them, for
/// up to 3600 `seconds`. It is no step of undo, so call it in every frame. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_flow_water(
    world: TerraneWorld,
    seconds: f64,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |_| Ok(Edit::Flow { seconds }))
}
