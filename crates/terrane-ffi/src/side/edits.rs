//! Editing side-view ground, and moving its fragments.

use std::ffi::c_char;

use terrane::side::{Edit, FragmentId, Pose, Scorch, Shape, Terrain};

use super::{Side, TerraneSide};
use crate::axes::TerraneVec2;
use crate::call::{Failure, Result, TerraneStatus, call};
use crate::pointers::{Out, read, text};

/// Removes ground from the map and its fragments. `value` is the width of a burnt rim, up to 32.
pub const TERRANE_SIDE_EDIT_CARVE: u32 = 0;
/// Adds the material numbered `value`: by default 0 ground, 1 bedrock, 2 sand and 3 water.
pub const TERRANE_SIDE_EDIT_FILL: u32 = 1;
/// Turns rock to powder.
pub const TERRANE_SIDE_EDIT_CRUMBLE: u32 = 2;
/// Removes liquid.
pub const TERRANE_SIDE_EDIT_DRAIN: u32 = 3;
/// Throws sand and water away from `from`, at `value` pixels a step, up to 32.
pub const TERRANE_SIDE_EDIT_THROW: u32 = 4;

/// It covers the pixels within `radius` of a line; a circle has both ends alike.
#[repr(C)]
pub struct TerraneSideEdit {
    /// One of `TERRANE_SIDE_EDIT`.
    pub kind: u32,
    pub value: u32,
    pub from: TerraneVec2,
    pub to: TerraneVec2,
    pub radius: f64,
}

#[derive(Default)]
#[repr(C)]
pub struct TerraneSideEditReport {
    /// Pixels.
    pub removed: u64,
    pub added: u64,
    /// That came loose.
    pub fragments: u64,
}

fn apply(terrain: &mut Terrain, edits: &[Edit], out: Out<TerraneSideEditReport>) -> Result {
    let mut total = TerraneSideEditReport::default();
    for edit in edits {
        let report = terrain.apply(edit)?;
        total.removed += report.removed.iter().sum::<u64>();
        total.added += report.added.iter().sum::<u64>();
        total.fragments += report.fragments.len() as u64;
    }
    out.set(total)
}

/// `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_apply(
    side: TerraneSide,
    edit: *const TerraneSideEdit,
    report: *mut TerraneSideEditReport,
) -> TerraneStatus {
    call(|| {
        let (&TerraneSideEdit { kind, value, from, to, radius }, out) =
            unsafe { (read(edit, "edit")?, Out::optional(report)) };
        let value = u8::try_from(value)
            .map_err(|_| Failure::argument(format!("the edit's value is {value}; use 0 to 255")))?;
        let ([from, to], scorch) =
            ([from, to].map(<[f64; 2]>::from), (value > 0).then(|| Scorch::new(value)));
        let shape =
            if from == to { Shape::circle(from, radius) } else { Shape::capsule(from, to, radius) };
        side.with(|Side { terrain, .. }| {
            let edits = match kind {
                TERRANE_SIDE_EDIT_CARVE => [
                    terrain.fragment_cuts(&shape, scorch)?,
                    vec![Edit::Carve { shape, scorch, hold: false }],
                ]
                .concat(),
                TERRANE_SIDE_EDIT_FILL => vec![Edit::fill(shape, value)],
                TERRANE_SIDE_EDIT_CRUMBLE => vec![Edit::Crumble { shape, hold: false }],
                TERRANE_SIDE_EDIT_DRAIN => vec![Edit::Drain { shape }],
                TERRANE_SIDE_EDIT_THROW => {
                    vec![Edit::Throw { centre: from, radius, speed: value.into() }]
                }
                _ => return Err(Failure::unknown(kind, "TERRANE_SIDE_EDIT")),
            };
            apply(terrain, &edits, out)
        })
    })
}

/// Applies any edit, of any shape, written as a line of `terrane carve --edits`. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_apply_json(
    side: TerraneSide,
    json: *const c_char,
    report: *mut TerraneSideEditReport,
) -> TerraneStatus {
    call(|| {
        let (edit, out) =
            unsafe { (serde_json::from_str(text(json, "json")?)?, Out::optional(report)) };
        side.with(|side| apply(&mut side.terrain, &[edit], out))
    })
}

/// Advances sand and water, by about a pixel a step. 2 to 4 steps a frame look right.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_side_step(side: TerraneSide, count: u32) -> TerraneStatus {
    call(|| side.with(|side| Ok(side.terrain.apply(Edit::Step { count }).map(drop)?)))
}

/// Tells where your physics has moved a fragment's origin. `angle` is in radians, anticlockwise.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_side_move_fragment(
    side: TerraneSide,
    fragment: u64,
    position: TerraneVec2,
    angle: f64,
) -> TerraneStatus {
    call(|| {
        side.with(|side| {
            Ok(side
                .terrain
                .move_fragment(FragmentId(fragment), Pose { position: position.into(), angle })?)
        })
    })
}

/// Makes a fragment that has come to rest part of the map again, where it now is.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_side_merge_fragment(side: TerraneSide, fragment: u64) -> TerraneStatus {
    call(|| {
        side.with(|Side { terrain, .. }| {
            let fragment = FragmentId(fragment);
            let placement = terrain.placement(terrain.fragment(fragment)?.pose());
            Ok(terrain.apply(Edit::Merge { fragment, placement }).map(drop)?)
        })
    })
}

/// Removes a fragment, as when it has fallen out of the world.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_side_discard_fragment(side: TerraneSide, fragment: u64) -> TerraneStatus {
    call(|| {
        side.with(|side| {
            Ok(side.terrain.apply(Edit::Discard { fragment: FragmentId(fragment) }).map(drop)?)
        })
    })
}
