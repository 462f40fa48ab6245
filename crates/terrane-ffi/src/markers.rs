//! Links, doors and zones: what only walkers notice.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use terrane::{Door, Edit, Link, Marker, MarkerId, Zone};

use crate::axes::{Axes, TerraneArea, TerraneVec2, TerraneVec3};
use crate::call::{Result, TerraneBool, TerraneStatus, call};
use crate::pointers::{
    Found, List, Out, Settings, from_field, optional_text, read, slice, to_field,
};
use crate::world::{TerraneWorld, WorldState};

pub const TERRANE_MARKER_LINK: u32 = 1;
pub const TERRANE_MARKER_DOOR: u32 = 2;
pub const TERRANE_MARKER_ZONE: u32 = 3;

/// As `open_to`: every group of walkers.
pub const TERRANE_ALL_GROUPS: u32 = 0xFFFF_FFFF;

#[repr(C)]
pub struct TerraneMarker {
    pub id: u64,
    /// One of `TERRANE_MARKER`.
    pub kind: u32,
}

/// A way between two walkable places that is not walked: a jump, a ladder or a teleport.
#[derive(Zeroable)]
#[repr(C)]
pub struct TerraneLink {
    pub id: u64,
    pub from: TerraneVec3,
    pub to: TerraneVec3,
    /// In metres of plain walking. Without `has_cost`, it costs its length.
    pub cost: f64,
    pub has_cost: TerraneBool,
    pub both_ways: TerraneBool,
    /// A bit for each group of walkers that can take it.
    pub open_to: u32,
    /// Your word for how to play it out, ended by 0.
    pub kind: [c_char; 260],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneLinkSettings {
    pub size: u32,
    pub both_ways: TerraneBool,
    /// A bit for each group of walkers that can take it. By default `TERRANE_ALL_GROUPS`.
    pub open_to: u32,
    pub has_cost: TerraneBool,
    /// In metres of plain walking. Without `has_cost`, it costs its length.
    pub cost: f64,
    /// A number that no marker has. With 0 it follows from the rest of the link.
    pub id: u64,
}

impl Default for TerraneLinkSettings {
    fn default() -> Self {
        Self { open_to: TERRANE_ALL_GROUPS, ..Zeroable::zeroed() }
    }
}

impl Settings for TerraneLinkSettings {}

/// A box that walkers pass only while it is open to them. Rays and bodies pass it always.
#[derive(Default)]
#[repr(C)]
pub struct TerraneDoor {
    /// To add one, a number that no marker has; with 0 it follows from the other fields.
    pub id: u64,
    /// The middle of its threshold.
    pub position: TerraneVec3,
    /// Each from 0.01 to 1024.
    pub width: f64,
    pub height: f64,
    pub thickness: f64,
    /// In degrees, clockwise as seen from above. At 0 its width runs from west to east.
    pub angle: f64,
    /// A bit for each group of walkers that can pass. With 0 it is shut.
    pub open_to: u32,
}

/// A marked area, which each kind of walker can price by its name.
#[derive(Zeroable)]
#[repr(C)]
pub struct TerraneZone {
    /// To add one, a number that no marker has; with 0 it follows from the other fields.
    pub id: u64,
    /// With `has_heights`, it marks only the floors between these.
    pub lowest: f64,
    pub highest: f64,
    pub has_heights: TerraneBool,
    /// Text of 1 to 256 bytes, ended by 0. Any number of zones can share one.
    pub name: [c_char; 260],
}

impl Default for TerraneLink {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Default for TerraneZone {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl TerraneLink {
    pub(crate) fn new(link: &Link, axes: Axes) -> Self {
        Self {
            id: link.id.map_or(0, |id| id.0),
            from: axes.export(link.from),
            to: axes.export(link.to),
            cost: link.cost.unwrap_or_default(),
            has_cost: link.cost.is_some().into(),
            both_ways: link.both_ways.into(),
            open_to: link.open_to,
            kind: to_field(&link.kind),
        }
    }
}

fn chosen(id: u64) -> Option<MarkerId> {
    (id != 0).then_some(MarkerId(id))
}

unsafe fn add(
    world: TerraneWorld,
    id: *mut u64,
    edit: impl FnOnce(Axes) -> Result<Edit>,
) -> Result {
    let state = world.get()?;
    unsafe { Out::optional(id) }.set(state.apply(edit(state.axes)?)?.marker_added)
}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_link_settings_init(
    settings: *mut TerraneLinkSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// Adds a link, as an edit. Each end must be within about a metre of where the walker can stand. `kind` is
/// your word for how to play it out, of up to 256 bytes. It and `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_add_link(
    world: TerraneWorld,
    from: TerraneVec3,
    to: TerraneVec3,
    kind: *const c_char,
    settings: *const TerraneLinkSettings,
    id: *mut u64,
) -> TerraneStatus {
    let edit = |axes: Axes| {
        let (kind, given): (_, TerraneLinkSettings) =
            unsafe { (optional_text(kind, "kind")?, Settings::load(settings)?) };
        let mut link = Link::new(axes.import_stored(from), axes.import_stored(to));
        (link.id, link.kind) = (chosen(given.id), kind.unwrap_or_default().into());
        (link.both_ways, link.open_to) = (given.both_ways != 0, given.open_to);
        link.cost = (given.has_cost != 0).then_some(given.cost);
        Ok(Edit::AddLink(link))
    };
    call(|| unsafe { add(world, id, edit) })
}

/// Adds a door, as an edit. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_add_door(
    world: TerraneWorld,
    door: *const TerraneDoor,
    id: *mut u64,
) -> TerraneStatus {
    let edit = |axes: Axes| {
        let &TerraneDoor { id, position, width, height, thickness, angle, open_to } =
            unsafe { read(door, "door") }?;
        let mut door = Door::new(axes.import_stored(position), width, height, angle);
        (door.id, door.size[2], door.open_to) = (chosen(id), thickness, open_to);
        Ok(Edit::AddDoor(door))
    };
    call(|| unsafe { add(world, id, edit) })
}

/// Adds a zone of 3 to 256 points, in either order, as an edit. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_add_zone(
    world: TerraneWorld,
    zone: *const TerraneZone,
    points: *const TerraneVec2,
    count: u32,
    id: *mut u64,
) -> TerraneStatus {
    let edit = |axes: Axes| {
        let (given, points) =
            unsafe { (read(zone, "zone")?, slice(points, count as usize, "points")?) };
        let points = points.iter().map(|&point| axes.import_stored_point(point));
        let mut zone = Zone::new(from_field(&given.name, "name")?, points);
        zone.heights = (given.has_heights != 0).then_some([given.lowest, given.highest]);
        zone.id = chosen(given.id);
        Ok(Edit::AddZone(zone))
    };
    call(|| unsafe { add(world, id, edit) })
}

/// Opens a door or a link to the groups whose bits are set, and shuts it to the others, as an edit.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_set_open(
    world: TerraneWorld,
    marker: u64,
    open_to: u32,
) -> TerraneStatus {
    call(|| world.get()?.apply(Edit::SetOpen { marker: MarkerId(marker), open_to }).map(drop))
}

/// Removes a link, a door or a zone, as an edit.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_remove_marker(world: TerraneWorld, marker: u64) -> TerraneStatus {
    call(|| world.get()?.apply(Edit::RemoveMarker(MarkerId(marker))).map(drop))
}

/// The doors and zones that reach into an area, and the links that have an end there, sorted by id. Skip a
/// kind that you do not know.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_markers(
    world: TerraneWorld,
    area: TerraneArea,
    buffer: *mut TerraneMarker,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { List::new(buffer, capacity, count) }?, &*world.get()?);
        out.fill(world.markers(axes.import_area(area))?.iter().map(|marker| TerraneMarker {
            id: marker.id().0,
            kind: match marker {
                Marker::Link(_) => TERRANE_MARKER_LINK,
                Marker::Door(_) => TERRANE_MARKER_DOOR,
                Marker::Zone(_) => TERRANE_MARKER_ZONE,
                _ => 0,
            },
        }))
    })
}

/// The link with an id. A marker of another kind is not found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_link(
    world: TerraneWorld,
    id: u64,
    is_found: *mut TerraneBool,
    link: *mut TerraneLink,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Found::new(is_found, link, "link") }?, world.get()?);
        let Some(Marker::Link(link)) = state.world.marker(MarkerId(id)) else {
            return out.set(None);
        };
        out.set(Some(TerraneLink::new(&link, state.axes)))
    })
}

/// The door with an id. A marker of another kind is not found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_door(
    world: TerraneWorld,
    id: u64,
    is_found: *mut TerraneBool,
    door: *mut TerraneDoor,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Found::new(is_found, door, "door") }?, world.get()?);
        let Some(Marker::Door(door)) = state.world.marker(MarkerId(id)) else {
            return out.set(None);
        };
        let Door { size: [width, height, thickness], angle, open_to, .. } = door;
        let position = state.axes.export(door.position);
        out.set(Some(TerraneDoor { id, position, width, height, thickness, angle, open_to }))
    })
}

/// The zone with an id, and its points. A marker of another kind is not found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_zone(
    world: TerraneWorld,
    id: u64,
    is_found: *mut TerraneBool,
    zone: *mut TerraneZone,
    buffer: *mut TerraneVec2,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, points) =
            unsafe { (Found::new(is_found, zone, "zone")?, List::new(buffer, capacity, count)?) };
        let state = world.get()?;
        let Some(Marker::Zone(zone)) = state.world.marker(MarkerId(id)) else {
            return out.set(None).and(points.fill([]));
        };
        let ([lowest, highest], has_heights) =
            (zone.heights.unwrap_or_default(), zone.heights.is_some().into());
        out.set(Some(TerraneZone {
            id,
            lowest,
            highest,
            has_heights,
            name: to_field(&zone.name),
        }))?;
        points.fill(zone.points.iter().map(|&point| state.axes.export_point(point)))
    })
}
