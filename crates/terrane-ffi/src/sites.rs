//! Sites and bridges, by area, by nearness and from a stream.

use std::ffi::c_char;

use terrane::{Bridge, Site, StructureId, World};

use crate::axes::{Axes, TerraneArea, TerraneQuat, TerraneVec2, TerraneVec3};
use crate::call::{Failure, Result, TerraneBool, TerraneStatus, call};
use crate::pointers::{Found, List, Out, text, to_field};
use crate::props::{TerraneModelVertex, model_vertices};
use crate::stream::{Added, TerraneStream, not_added};
use crate::structures::TerraneStructureId;
use crate::world::{TerraneWorld, WorldState};

// No site's or bridge's is longer than 29 bytes.
pub(crate) type Id = [c_char; 32];

/// A place of one of the recipe's kinds, such as a village.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneSite {
    /// Text, ended by 0. It is the same on every machine.
    pub id: [c_char; 32],
    /// Its number in `TERRANE_LIST_SITE_KINDS`.
    pub kind: u32,
    /// For you to vary what you build there.
    pub seed: u32,
    /// Its middle, on the unedited ground.
    pub position: TerraneVec3,
    /// Turns north to its heading.
    pub rotation: TerraneQuat,
    /// In degrees clockwise from north.
    pub heading: f64,
    /// Within this, its ground is levelled or terraced, and cleared.
    pub radius: f64,
}

/// A straight deck. The ground beneath is left as it is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneBridge {
    /// Text, ended by 0. It is the same for every road that crosses it.
    pub id: [c_char; 32],
    /// What rays and bodies hit, and what to remove to tear it down.
    pub structure: TerraneStructureId,
    /// The middle of each end of its deck.
    pub from: TerraneVec3,
    pub to: TerraneVec3,
    pub width: f64,
    /// The most that its deck is above the ground.
    pub height: f64,
}

impl TerraneSite {
    pub(crate) fn new(site: &Site, world: &World, axes: Axes) -> Self {
        let kind = world.recipe().sites.iter().position(|kind| kind.name == site.kind);
        Self {
            id: to_field(&site.id),
            kind: kind.unwrap_or_default() as u32,
            seed: site.seed,
            position: axes.export(site.position),
            rotation: axes.export_rotation(site.rotation()),
            heading: site.heading,
            radius: site.radius,
        }
    }
}

impl TerraneBridge {
    pub(crate) fn new(bridge: &Bridge, axes: Axes) -> Self {
        let &Bridge { ref id, ends, width, height, .. } = bridge;
        Self {
            id: to_field(id),
            structure: StructureId::of(bridge).into(),
            from: axes.export(ends[0]),
            to: axes.export(ends[1]),
            width,
            height,
        }
    }
}

/// `None` for -1, which means all.
fn kind_named(world: &World, kind: i32) -> Result<Option<&str>> {
    let found = usize::try_from(kind).ok().and_then(|kind| world.recipe().sites.get(kind));
    match found {
        None if kind != -1 => Err(Failure::argument(format!("there is no kind of site {kind}"))),
        found => Ok(found.map(|own| &*own.name)),
    }
}

unsafe fn find(
    world: TerraneWorld,
    is_found: *mut TerraneBool,
    site: *mut TerraneSite,
    search: impl FnOnce(&WorldState) -> Result<Option<Site>>,
) -> Result {
    let out = unsafe { Found::new(is_found, site, "site") }?;
    let state = world.get()?;
    out.set(search(&state)?.map(|own| TerraneSite::new(&own, &state.world, state.axes)))
}

/// The length of `TERRANE_LIST_SITE_KINDS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_site_kind_count(
    world: TerraneWorld,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        unsafe { Out::new(count, "count") }?.set(world.get()?.world.recipe().sites.len() as u32)
    })
}

/// The sites that touch an area, loaded or not, of one kind or, with -1, of all. Far from what is
/// loaded it takes longer than a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_sites(
    world: TerraneWorld,
    area: TerraneArea,
    kind: i32,
    buffer: *mut TerraneSite,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { List::new(buffer, capacity, count) }?, &*world.get()?);
        let found = world.sites(axes.import_area(area), kind_named(world, kind)?)?;
        out.fill(found.iter().map(|site| TerraneSite::new(site, world, *axes)))
    })
}

/// The nearest within `reach`, of one kind or, with -1, of any. The reach is at most 65 km, unless the
/// kind is unique.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_nearest_site(
    world: TerraneWorld,
    point: TerraneVec2,
    reach: f64,
    kind: i32,
    is_found: *mut TerraneBool,
    site: *mut TerraneSite,
) -> TerraneStatus {
    let search = |WorldState { world, axes, .. }: &WorldState| {
        Ok(world.nearest_site(axes.import_point(point), reach, kind_named(world, kind)?)?)
    };
    call(|| unsafe { find(world, is_found, site, search) })
}

/// The site with an id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_site(
    world: TerraneWorld,
    id: *const c_char,
    is_found: *mut TerraneBool,
    site: *mut TerraneSite,
) -> TerraneStatus {
    call(|| unsafe { find(world, is_found, site, |state| Ok(state.world.site(text(id, "id")?)?)) })
}

/// A site that the last update added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_site(
    stream: TerraneStream,
    id: u64,
    site: *mut TerraneSite,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(site, "site") }?;
        stream.with(|state| match state.added.get(&id) {
            Some(Added::Site(site)) => out.set(*site),
            _ => Err(not_added("site")),
        })
    })
}

/// A bridge that the last update added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_bridge(
    stream: TerraneStream,
    id: u64,
    bridge: *mut TerraneBridge,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(bridge, "bridge") }?;
        stream.with(|state| out.set(TerraneBridge::new(state.bridge(id)?, state.axes)))
    })
}

/// A built-in model of that bridge, from its `from` end, with three vertices to a triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_bridge_model(
    stream: TerraneStream,
    id: u64,
    buffer: *mut TerraneModelVertex,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { List::new(buffer, capacity, count) }?;
        stream.with(|state| out.fill(model_vertices(&state.bridge(id)?.mesh(), state.axes)))
    })
}
