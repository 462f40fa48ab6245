//! Paths between storeys, kept whole with their cost, their links and the way onward.

use terrane::nav::{Path, PathQuery, Walker};

use crate::axes::{Axes, TerraneVec3};
use crate::call::{TerraneBool, TerraneStatus, call};
use crate::handles;
use crate::markers::TerraneLink;
use crate::navigation::{Navigation, TerraneNavmesh, TerranePath, TerraneWalker, walker_at};
use crate::pointers::{GrowingOut, Out};

/// A path that is yours to destroy. It never changes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneKeptPath {
    pub id: u64,
}

/// A leg of a path that is not walked.
#[repr(C)]
pub struct TerranePathLink {
    pub link: TerraneLink,
    /// The number of the corner that it leaves from. It arrives at the next.
    pub corner: u32,
    /// Whether it is taken from its `to` to its `from`.
    pub is_reversed: TerraneBool,
}

#[repr(C)]
pub struct TerranePathDetails {
    /// Set it to `sizeof` the struct.
    pub size: u32,
    pub corner_count: u32,
    pub link_count: u32,
    pub onward_count: u32,
    /// The start, each corner and the end, on the ground or a floor.
    pub corners: *const TerraneVec3,
    /// Those that it takes, in order.
    pub links: *const TerranePathLink,
    /// After a `TERRANE_PATH_PARTIAL` path, the rough way on to the goal. It may cross cliffs and water.
    pub onward: *const TerraneVec3,
    pub path: TerranePath,
    /// Its length, with each metre priced by the walker's costs and each link by its own.
    pub cost: f64,
}

/// In the host's axes.
#[derive(Default)]
struct Kept {
    path: TerranePath,
    cost: f64,
    corners: Vec<TerraneVec3>,
    links: Vec<TerranePathLink>,
    onward: Vec<TerraneVec3>,
}

fn keep(path: Option<&Path>, revision: u64, axes: Axes) -> TerraneKeptPath {
    let mut kept = Kept { path: TerranePath::new(path, revision), ..Kept::default() };
    if let Some(path) = path {
        let export = |points: &[[f64; 3]]| points.iter().map(|&own| axes.export(own)).collect();
        (kept.cost, kept.corners, kept.onward) =
            (path.cost, export(&path.corners), export(&path.onward));
        kept.links.extend(path.links.iter().map(|own| TerranePathLink {
            link: TerraneLink::new(&own.link, axes),
            corner: own.corner as u32,
            is_reversed: own.reversed.into(),
        }));
    }
    TerraneKeptPath { id: handles::add(kept) }
}

impl Navigation {
    fn query_between(
        &self,
        walker: Walker,
        ends: [TerraneVec3; 2],
        snap: f64,
        ahead: f64,
    ) -> PathQuery {
        let ends = ends.map(|end| self.axes.import(end));
        let mut query =
            self.query(walker, ends.map(|[x, _, z]| self.axes.export_point([x, z])), snap);
        query.heights = ends.map(|[_, height, _]| (!height.is_nan()).then_some(height));
        query.ahead = (ahead != 0.0).then_some(ahead);
        query
    }
}

/// Like `terrane_nav_find_path`, but the height of each end chooses its storey; with NaN, that nearest to
/// the ground. With an `ahead` above 0, of a route that is longer than `exact_range` it finds only about
/// so many metres, and the rest roughly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_find_path_between(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    from: TerraneVec3,
    to: TerraneVec3,
    snap: f64,
    ahead: f64,
    path: *mut TerraneKeptPath,
) -> TerraneStatus {
    call(|| {
        let (walker, out) = unsafe { (walker_at(walker)?, Out::new(path, "path")?) };
        navmesh.with(|own| {
            let path = own.nav.find_path(own.query_between(walker, [from, to], snap, ahead))?;
            out.set(keep(Some(&path), 0, own.axes))
        })
    })
}

/// The same as a request, like that of `terrane_nav_request_path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_request_path_between(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    from: TerraneVec3,
    to: TerraneVec3,
    snap: f64,
    ahead: f64,
    request: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (walker, out) = unsafe { (walker_at(walker)?, Out::new(request, "request")?) };
        navmesh
            .with(|own| out.set(own.request(own.query_between(walker, [from, to], snap, ahead))?))
    })
}

/// A copy of the latest answer to a request. Take one when the `revision` of `terrane_nav_path` rises.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_keep_path(
    navmesh: TerraneNavmesh,
    request: u64,
    path: *mut TerraneKeptPath,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(path, "path") }?;
        navmesh.with(|own| {
            let (path, revision) = own.answer(request)?;
            out.set(keep(path, revision, own.axes))
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_kept_path_details(
    path: TerraneKeptPath,
    details: *mut TerranePathDetails,
) -> TerraneStatus {
    call(|| {
        let (out, Kept { path, cost, corners, links, onward }) =
            (unsafe { GrowingOut::new(details, "details") }?, &*handles::get(path.id, "path")?);
        out.set(TerranePathDetails {
            size: size_of::<TerranePathDetails>() as u32,
            path: *path,
            cost: *cost,
            corners: corners.as_ptr(),
            links: links.as_ptr(),
            onward: onward.as_ptr(),
            corner_count: corners.len() as u32,
            link_count: links.len() as u32,
            onward_count: onward.len() as u32,
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_kept_path_destroy(path: TerraneKeptPath) -> TerraneStatus {
    call(|| handles::remove::<Kept>(path.id, "path"))
}
