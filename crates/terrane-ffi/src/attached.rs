//! The game's own bytes, kept with a prop, a structure or a patch of ground.

use terrane::{Anchor, Edit};

use crate::axes::{Axes, TerraneArea, TerraneVec2};
use crate::call::{Failure, Result, TerraneStatus, call};
use crate::pointers::{List, read, slice};
use crate::props::TerranePropId;
use crate::structures::TerraneStructureId;
use crate::world::{TerraneWorld, WorldState};

/// The data goes when `prop` is removed.
pub const TERRANE_ANCHOR_PROP: u32 = 1;
/// The data moves with `structure`, and goes when that is removed.
pub const TERRANE_ANCHOR_STRUCTURE: u32 = 2;
/// The square metre that holds `point`. It includes its north-west corner, and is listed by that.
pub const TERRANE_ANCHOR_GROUND: u32 = 3;

/// What bytes are attached to. Only the field that `kind` names counts.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneAnchor {
    /// One of `TERRANE_ANCHOR`.
    pub kind: u32,
    pub prop: TerranePropId,
    pub structure: TerraneStructureId,
    pub point: TerraneVec2,
}

impl TerraneAnchor {
    pub(crate) fn new(anchor: Anchor, axes: Axes) -> Self {
        let none = Self::default();
        match anchor {
            Anchor::Prop(id) => Self { kind: TERRANE_ANCHOR_PROP, prop: id.into(), ..none },
            Anchor::Structure(id) => {
                Self { kind: TERRANE_ANCHOR_STRUCTURE, structure: id.into(), ..none }
            }
            Anchor::Ground(point) => {
                Self { kind: TERRANE_ANCHOR_GROUND, point: axes.export_point(point), ..none }
            }
            _ => none,
        }
    }

    fn import(&self, axes: Axes) -> Result<Anchor> {
        match self.kind {
            TERRANE_ANCHOR_PROP => Ok(Anchor::Prop(self.prop.into())),
            TERRANE_ANCHOR_STRUCTURE => Ok(Anchor::Structure(self.structure.into())),
            TERRANE_ANCHOR_GROUND => Ok(Anchor::Ground(axes.import_stored_point(self.point))),
            other => Err(Failure::unknown(other, "TERRANE_ANCHOR")),
        }
    }
}

/// Keeps up to 64 KiB with something, in place of any that it has, as an edit. So they are in undo, regions,
/// hashes and saves. A count of 0 removes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_attach(
    world: TerraneWorld,
    anchor: *const TerraneAnchor,
    bytes: *const u8,
    count: u32,
) -> TerraneStatus {
    call(|| {
        let (anchor, bytes) =
            unsafe { (read(anchor, "anchor")?, slice(bytes, count as usize, "bytes")?) };
        let (state, data) = (world.get()?, (count > 0).then(|| bytes.to_vec()));
        state.apply(Edit::Attach { to: anchor.import(state.axes)?, data }).map(drop)
    })
}

/// Something that has none, or is gone, gives a count of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_attached(
    world: TerraneWorld,
    anchor: *const TerraneAnchor,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (anchor, out) =
            unsafe { (read(anchor, "anchor")?, List::new(buffer, capacity, count)?) };
        let WorldState { world, axes, .. } = &*world.get()?;
        out.fill(world.attached(anchor.import(*axes)?)?.unwrap_or_default())
    })
}

/// Whatever in an area has bytes attached, always in the same order. A prop counts where its foot is, a
/// structure where its origin is, and one of the recipe's buildings is listed as a prop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_anchors(
    world: TerraneWorld,
    area: TerraneArea,
    buffer: *mut TerraneAnchor,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { List::new(buffer, capacity, count) }?, &*world.get()?);
        let found = world.anchors(axes.import_area(area))?;
        out.fill(found.into_iter().map(|anchor| TerraneAnchor::new(anchor, *axes)))
    })
}
