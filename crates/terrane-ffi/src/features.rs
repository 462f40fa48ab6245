//! The rivers, lakes, sites, roads and caves of an area, and the current at a point.

use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::Arc;

use terrane::{Cave, Features, Lake, Reach, ReachEnd, SiteRoad, World};

use crate::axes::{Axes, TerraneArea, TerraneVec2, TerraneVec3};
use crate::call::{Failure, Result, TerraneStatus, call};
use crate::handles;
use crate::pointers::{Out, c_text};
use crate::sites::{TerraneBridge, TerraneSite};
use crate::world::TerraneWorld;

/// The kinds of feature. Those of each kind are numbered from 0, in the order of their ids.
pub const TERRANE_FEATURE_REACH: u32 = 0;
pub const TERRANE_FEATURE_LAKE: u32 = 1;
pub const TERRANE_FEATURE_SITE: u32 = 2;
pub const TERRANE_FEATURE_ROAD: u32 = 3;
pub const TERRANE_FEATURE_CAVE: u32 = 4;

/// What a reach flows into.
pub const TERRANE_REACH_END_RIVER: u32 = 0;
pub const TERRANE_REACH_END_LAKE: u32 = 1;
pub const TERRANE_REACH_END_SEA: u32 = 2;
/// It leaves a heightmap, or a bounded world of generator 1.
pub const TERRANE_REACH_END_EDGE: u32 = 3;

/// A list of what touches an area. What it lends stays valid until it is destroyed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneFeatures {
    pub id: u64,
}

#[repr(C)]
pub struct TerraneRiverPoint {
    /// On the water, in the middle of the river.
    pub position: TerraneVec3,
    pub width: f64,
}

/// A stretch of river, from a source, a lake or a junction down to the next junction, lake or sea.
#[repr(C)]
pub struct TerraneReach {
    /// The same from any area.
    pub id: *const c_char,
    /// The id of the next reach, or null if it does not end in a river.
    pub into: *const c_char,
    /// Downstream, and at most 50 m apart.
    pub points: *const TerraneRiverPoint,
    pub point_count: u32,
    /// One of `TERRANE_REACH_END`.
    pub ends: u32,
}

#[repr(C)]
pub struct TerraneLake {
    /// The same from any area.
    pub id: *const c_char,
    /// The corners of its outer shore. The last joins the first.
    pub outline: *const TerraneVec2,
    pub corner_count: u32,
    /// The height of its surface.
    pub level: f64,
}

/// A road from one site to a neighbour.
#[repr(C)]
pub struct TerraneRoad {
    /// The same from any area.
    pub id: *const c_char,
    /// The ids of its sites.
    pub from: *const c_char,
    pub to: *const c_char,
    /// The middle of its surface, at most 50 m apart. On a bridge they are on the deck.
    pub points: *const TerraneVec3,
    pub bridges: *const TerraneBridge,
    pub point_count: u32,
    pub bridge_count: u32,
    pub width: f64,
}

/// A natural cave.
#[repr(C)]
pub struct TerraneCave {
    /// The same from any area.
    pub id: *const c_char,
    /// On the floor, in the middle of each. There is at least one.
    pub chambers: *const TerraneVec3,
    pub chamber_count: u32,
    /// On walkable ground, just outside.
    pub mouth: TerraneVec3,
}

struct ListedCave {
    id: CString,
    mouth: TerraneVec3,
    chambers: Vec<TerraneVec3>,
}

struct ListedRoad {
    /// Its own, and its sites'.
    ids: [CString; 3],
    points: Vec<TerraneVec3>,
    bridges: Vec<TerraneBridge>,
    width: f64,
}

struct ListedReach {
    id: CString,
    into: Option<CString>,
    points: Vec<TerraneRiverPoint>,
    ends: u32,
}

struct ListedLake {
    id: CString,
    outline: Vec<TerraneVec2>,
    level: f64,
}

/// In the host's axes.
struct Listed {
    reaches: Vec<ListedReach>,
    lakes: Vec<ListedLake>,
    sites: Vec<TerraneSite>,
    roads: Vec<ListedRoad>,
    caves: Vec<ListedCave>,
}

impl TerraneFeatures {
    fn get(self) -> Result<Arc<Listed>> {
        handles::get(self.id, "list of features")
    }
}

fn list_reach(Reach { id, points, ends, into, .. }: Reach, axes: Axes) -> ListedReach {
    let points = points
        .iter()
        .map(|own| TerraneRiverPoint { position: axes.export(own.position), width: own.width });
    let ends = match ends {
        ReachEnd::River => TERRANE_REACH_END_RIVER,
        ReachEnd::Lake => TERRANE_REACH_END_LAKE,
        ReachEnd::Sea => TERRANE_REACH_END_SEA,
        _ => TERRANE_REACH_END_EDGE,
    };
    ListedReach {
        id: c_text(&id),
        into: into.as_deref().map(c_text),
        points: points.collect(),
        ends,
    }
}

fn list_lake(Lake { id, level, outline, .. }: Lake, axes: Axes) -> ListedLake {
    let outline = outline.into_iter().map(|corner| axes.export_point(corner));
    ListedLake { id: c_text(&id), outline: outline.collect(), level }
}

fn list_road(
    SiteRoad { id, from, to, points, width, bridges, .. }: SiteRoad,
    axes: Axes,
) -> ListedRoad {
    ListedRoad {
        ids: [id, from, to].map(|id| c_text(&id)),
        points: points.into_iter().map(|point| axes.export(point)).collect(),
        bridges: bridges.iter().map(|bridge| TerraneBridge::new(bridge, axes)).collect(),
        width,
    }
}

fn list_cave(Cave { id, mouth, chambers, .. }: Cave, axes: Axes) -> ListedCave {
    let chambers = chambers.into_iter().map(|own| axes.export(own)).collect();
    ListedCave { id: c_text(&id), mouth: axes.export(mouth), chambers }
}

unsafe fn list(
    world: TerraneWorld,
    area: TerraneArea,
    features: *mut TerraneFeatures,
    find: impl FnOnce(&World, terrane::Area) -> terrane::Result<Features>,
) -> Result {
    let (out, state) = (unsafe { Out::new(features, "features") }?, world.get()?);
    let (found, axes) = (find(&state.world, state.axes.import_area(area))?, state.axes);
    let listed = Listed {
        reaches: found.rivers.into_iter().map(|own| list_reach(own, axes)).collect(),
        lakes: found.lakes.into_iter().map(|own| list_lake(own, axes)).collect(),
        sites: found.sites.iter().map(|own| TerraneSite::new(own, &state.world, axes)).collect(),
        roads: found.roads.into_iter().map(|own| list_road(own, axes)).collect(),
        caves: found.caves.into_iter().map(|own| list_cave(own, axes)).collect(),
    };
    out.set(TerraneFeatures { id: handles::add(listed) })
}

fn member<T>(list: &[T], number: u32) -> Result<&T> {
    let missing = || Failure::argument(format!("the list has no number {number}"));
    list.get(number as usize).ok_or_else(missing)
}

/// The current on the map, in metres a second; 0 in still water and on dry land.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_flow(
    world: TerraneWorld,
    point: TerraneVec2,
    flow: *mut TerraneVec2,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(flow, "flow") }?, world.get()?);
        out.set(state.axes.export_point(state.world.flow(state.axes.import_point(point))?))
    })
}

/// Lists the rivers, lakes, sites, roads and caves that touch `area`, whole, and as they were before any edit.
/// Far from what is loaded it takes longer than a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_features(
    world: TerraneWorld,
    area: TerraneArea,
    features: *mut TerraneFeatures,
) -> TerraneStatus {
    call(|| unsafe { list(world, area, features, World::features) })
}

/// The same, with only the roads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_site_roads(
    world: TerraneWorld,
    area: TerraneArea,
    features: *mut TerraneFeatures,
) -> TerraneStatus {
    let find = |world: &World, area| {
        let (mut found, roads) = (Features::default(), world.site_roads(area)?);
        found.roads = roads;
        Ok(found)
    };
    call(|| unsafe { list(world, area, features, find) })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_features_destroy(features: TerraneFeatures) -> TerraneStatus {
    call(|| handles::remove::<Listed>(features.id, "list of features"))
}

/// `kind` is one of `TERRANE_FEATURE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_features_count(
    features: TerraneFeatures,
    kind: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, listed) = (unsafe { Out::new(count, "count") }?, features.get()?);
        out.set(match kind {
            TERRANE_FEATURE_REACH => listed.reaches.len() as u32,
            TERRANE_FEATURE_LAKE => listed.lakes.len() as u32,
            TERRANE_FEATURE_SITE => listed.sites.len() as u32,
            TERRANE_FEATURE_ROAD => listed.roads.len() as u32,
            TERRANE_FEATURE_CAVE => listed.caves.len() as u32,
            _ => return Err(Failure::unknown(kind, "TERRANE_FEATURE")),
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_features_reach(
    features: TerraneFeatures,
    number: u32,
    reach: *mut TerraneReach,
) -> TerraneStatus {
    call(|| {
        let (out, listed) = (unsafe { Out::new(reach, "reach") }?, features.get()?);
        let ListedReach { id, into, points, ends } = member(&listed.reaches, number)?;
        out.set(TerraneReach {
            id: id.as_ptr(),
            into: into.as_ref().map_or(null(), |into| into.as_ptr()),
            points: points.as_ptr(),
            point_count: points.len() as u32,
            ends: *ends,
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_features_lake(
    features: TerraneFeatures,
    number: u32,
    lake: *mut TerraneLake,
) -> TerraneStatus {
    call(|| {
        let (out, listed) = (unsafe { Out::new(lake, "lake") }?, features.get()?);
        let ListedLake { id, outline, level } = member(&listed.lakes, number)?;
        out.set(TerraneLake {
            id: id.as_ptr(),
            outline: outline.as_ptr(),
            corner_count: outline.len() as u32,
            level: *level,
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_features_site(
    features: TerraneFeatures,
    number: u32,
    site: *mut TerraneSite,
) -> TerraneStatus {
    call(|| unsafe { Out::new(site, "site") }?.set(*member(&features.get()?.sites, number)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_features_road(
    features: TerraneFeatures,
    number: u32,
    road: *mut TerraneRoad,
) -> TerraneStatus {
    call(|| {
        let (out, listed) = (unsafe { Out::new(road, "road") }?, features.get()?);
        let ListedRoad { ids, points, bridges, width } = member(&listed.roads, number)?;
        let [id, from, to] = ids.each_ref().map(|id| id.as_ptr());
        out.set(TerraneRoad {
            id,
            from,
            to,
            points: points.as_ptr(),
            bridges: bridges.as_ptr(),
            point_count: points.len() as u32,
            bridge_count: bridges.len() as u32,
            width: *width,
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_features_cave(
    features: TerraneFeatures,
    number: u32,
    cave: *mut TerraneCave,
) -> TerraneStatus {
    call(|| {
        let (out, listed) = (unsafe { Out::new(cave, "cave") }?, features.get()?);
        let ListedCave { id, mouth, chambers } = member(&listed.caves, number)?;
        out.set(TerraneCave {
            id: id.as_ptr(),
            chambers: chambers.as_ptr(),
            chamber_count: chambers.len() as u32,
            mouth: *mouth,
        })
    })
}
