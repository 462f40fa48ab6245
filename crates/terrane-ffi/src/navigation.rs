//! A navmesh, its paths and its obstacles.

use bytemuck::{Pod, Zeroable};
use terrane::nav::{
    AgentId, CostsId, Crowd, NavSettings, Navmesh, Obstacle, ObstacleId, Path, PathId, PathQuery,
    PathStatus, Walker,
};

use crate::axes::{Axes, TerraneVec2, TerraneVec3};
use crate::call::{Result, TerraneBool, TerraneStatus, budget, call};
use crate::handles::{self, Exclusive, IdMap};
use crate::pointers::{Found, List, Out, Settings, slice};
use crate::world::{TerraneWorld, bytes};

/// It has been requested, and not planned yet.
pub const TERRANE_PATH_PENDING: u32 = 0;
pub const TERRANE_PATH_FOUND: u32 = 1;
/// It ends at the nearest point to the goal that can be reached.
pub const TERRANE_PATH_UNREACHABLE: u32 = 2;
pub const TERRANE_PATH_START_OFF_MESH: u32 = 3;
pub const TERRANE_PATH_GOAL_OFF_MESH: u32 = 4;
/// It goes as far as the search got.
pub const TERRANE_PATH_LIMIT_REACHED: u32 = 5;
/// It is the first part of a long route, as `ahead` asked. Ask again from near its end.
pub const TERRANE_PATH_PARTIAL: u32 = 6;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneNavmesh {
    pub id: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneNavSettings {
    pub size: u32,
    /// A search for a path gives up after this many tiles.
    pub max_tiles: u32,
    /// Caps on memory, in bytes: for built tiles, and for one search.
    pub cache_bytes: u64,
    pub search_bytes: u64,
    /// Longer routes, in metres, are approximate; 0 is 32 tiles, or none in a small world.
    pub exact_range: f64,
}

impl Default for TerraneNavSettings {
    fn default() -> Self {
        let (own, query) = (NavSettings::default(), PathQuery::new([0.0; 2], [0.0; 2]));
        Self {
            max_tiles: query.max_tiles as u32,
            cache_bytes: own.cache_bytes as u64,
            search_bytes: own.search_bytes as u64,
            ..Zeroable::zeroed()
        }
    }
}

impl Settings for TerraneNavSettings {}

/// Who walks. A navmesh takes 64 different ones.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneWalker {
    pub size: u32,
    /// The steepest ground that it stands on, in degrees.
    pub max_slope: f32,
    /// The distance that it keeps from whatever blocks it; 0 touches walls.
    pub radius: f64,
    /// The deepest water that it wades through.
    pub max_depth: f64,
    /// The headroom that it needs under a structure, from 0.2 to 64; 0 is the default, 1.8.
    pub height: f64,
    /// How far it steps up or down at a structure's edge. At most half its height.
    pub step: f64,
    /// What it prefers and avoids, from `terrane_nav_add_costs`. With 0 its paths are the shortest.
    pub costs: u64,
    /// A bit for each group that it belongs to. It passes the doors and links that are open to any of them.
    pub groups: u32,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for TerraneWalker {
    fn default() -> Self {
        let Walker { radius, max_slope, max_depth, height, step, groups, .. } = Walker::default();
        let max_slope = max_slope as f32;
        Self { max_slope, radius, max_depth, height, step, groups, ..Zeroable::zeroed() }
    }
}

impl Settings for TerraneWalker {}

pub(crate) unsafe fn walker_at(pointer: *const TerraneWalker) -> Result<Walker> {
    let given = unsafe { TerraneWalker::load(pointer) }?;
    let mut walker = Walker::with_radius(given.radius);
    (walker.max_slope, walker.max_depth) = (given.max_slope.into(), given.max_depth);
    (walker.step, walker.groups) = (given.step, given.groups);
    walker.height = if given.height == 0.0 { walker.height } else { given.height };
    walker.costs = (given.costs != 0).then(|| CostsId::from_bits(given.costs));
    Ok(walker)
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerranePath {
    /// One of `TERRANE_PATH`.
    pub status: u32,
    /// Whether it may not be the shortest.
    pub is_approximate: TerraneBool,
    /// As seen from above.
    pub length: f64,
    /// Of a requested path: how often it has been planned.
    pub revision: u64,
}

impl TerranePath {
    /// `None` is one that is pending.
    pub(crate) fn new(path: Option<&Path>, revision: u64) -> Self {
        let Some(path) = path else {
            return Self { status: TERRANE_PATH_PENDING, ..Self::default() };
        };
        let status = match path.status {
            PathStatus::Found => TERRANE_PATH_FOUND,
            PathStatus::Unreachable => TERRANE_PATH_UNREACHABLE,
            PathStatus::StartOffMesh => TERRANE_PATH_START_OFF_MESH,
            PathStatus::GoalOffMesh => TERRANE_PATH_GOAL_OFF_MESH,
            PathStatus::Partial => TERRANE_PATH_PARTIAL,
            _ => TERRANE_PATH_LIMIT_REACHED,
        };
        Self { status, is_approximate: path.approximate.into(), length: path.length, revision }
    }
}

pub(crate) struct Navigation {
    pub nav: Navmesh,
    pub axes: Axes,
    pub crowd: Crowd,
    pub agents: IdMap<AgentId>,
    paths: IdMap<PathId>,
    revisions: rustc_hash::FxHashMap<PathId, u64>,
    obstacles: IdMap<ObstacleId>,
    max_tiles: usize,
}

impl TerraneNavmesh {
    pub(crate) fn with<T>(self, work: impl FnOnce(&mut Navigation) -> Result<T>) -> Result<T> {
        handles::with(self.id, "navmesh", work)
    }
}

impl Navigation {
    pub fn query(&self, walker: Walker, [from, to]: [TerraneVec2; 2], snap: f64) -> PathQuery {
        let mut query = PathQuery::new(self.axes.import_point(from), self.axes.import_point(to))
            .walked_by(walker);
        (query.snap, query.max_tiles) = ((snap != 0.0).then_some(snap), self.max_tiles);
        query
    }

    pub fn request(&mut self, query: PathQuery) -> Result<u64> {
        Ok(self.paths.number(self.nav.request_path(query)?))
    }

    /// The latest answer to a request, and how often it has been planned.
    pub fn answer(&self, request: u64) -> Result<(Option<&Path>, u64)> {
        let id = self.paths.id(request)?;
        Ok((self.nav.path(id)?, self.revisions.get(&id).copied().unwrap_or(0)))
    }

    fn block(&mut self, obstacle: Obstacle, out: Out<u64>) -> Result {
        out.set(self.obstacles.number(self.nav.add_obstacle(obstacle)?))
    }
}

fn export(
    axes: Axes,
    path: Option<&Path>,
    revision: u64,
    out: Out<TerranePath>,
    points: List<TerraneVec3>,
) -> Result {
    out.set(TerranePath::new(path, revision))?;
    points.fill(path.map_or(&[][..], |path| &path.corners).iter().map(|&point| axes.export(point)))
}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_settings_init(
    settings: *mut TerraneNavSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_walker_init(
    walker: *mut TerraneWalker,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(walker, size) })
}

/// A navmesh builds its tiles where they are needed, and follows the world's edits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_create(
    world: TerraneWorld,
    settings: *const TerraneNavSettings,
    navmesh: *mut TerraneNavmesh,
) -> TerraneStatus {
    call(|| {
        let (given, out): (TerraneNavSettings, _) =
            unsafe { (Settings::load(settings)?, Out::new(navmesh, "navmesh")?) };
        let (state, mut own) = (world.get()?, NavSettings::default());
        (own.cache_bytes, own.search_bytes) = (bytes(given.cache_bytes), bytes(given.search_bytes));
        own.exact_range = (given.exact_range != 0.0).then_some(given.exact_range);
        let navigation = Navigation {
            nav: Navmesh::new(&state.world, own)?,
            axes: state.axes,
            crowd: Crowd::new(),
            agents: IdMap::new("agent"),
            paths: IdMap::new("path"),
            revisions: Default::default(),
            obstacles: IdMap::new("obstacle"),
            max_tiles: given.max_tiles as usize,
        };
        out.set(TerraneNavmesh { id: handles::add(Exclusive::new(navigation)) })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_destroy(navmesh: TerraneNavmesh) -> TerraneStatus {
    call(|| handles::remove::<Exclusive<Navigation>>(navmesh.id, "navmesh"))
}

/// Moves the agents on by `seconds`, and plans their paths and the requested ones within
/// `budget_seconds`. With an infinite budget nothing waits, and a run is the same on every machine.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_update(
    navmesh: TerraneNavmesh,
    seconds: f64,
    budget_seconds: f64,
) -> TerraneStatus {
    call(|| {
        let (budget, started) = (budget(budget_seconds)?, std::time::Instant::now());
        navmesh.with(|Navigation { nav, crowd, revisions, .. }| {
            let share = if nav.stats().searches > 0 { budget / 2 } else { budget };
            crowd.update(nav, seconds, share)?;
            nav.update(budget.saturating_sub(started.elapsed()))
                .into_iter()
                .for_each(|id| *revisions.entry(id).or_default() += 1);
            Ok(())
        })
    })
}

/// Finds the shortest or cheapest path now, however long that takes, and lists its start, corners and
/// end. An end that is off the mesh is moved onto it by up to `snap` metres; 0 is 1.5 radii.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_find_path(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    from: TerraneVec2,
    to: TerraneVec2,
    snap: f64,
    path: *mut TerranePath,
    buffer: *mut TerraneVec3,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (walker, out, points) = unsafe {
            (walker_at(walker)?, Out::new(path, "path")?, List::new(buffer, capacity, count)?)
        };
        navmesh.with(|own| {
            let path = own.nav.find_path(own.query(walker, [from, to], snap))?;
            export(own.axes, Some(&path), 0, out, points)
        })
    })
}

/// Asks for a path that updates will plan, and plan again whenever its ground changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_request_path(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    from: TerraneVec2,
    to: TerraneVec2,
    snap: f64,
    request: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (walker, out) = unsafe { (walker_at(walker)?, Out::new(request, "request")?) };
        navmesh.with(|own| out.set(own.request(own.query(walker, [from, to], snap))?))
    })
}

/// The latest answer to a request.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_path(
    navmesh: TerraneNavmesh,
    request: u64,
    path: *mut TerranePath,
    buffer: *mut TerraneVec3,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, points) =
            unsafe { (Out::new(path, "path")?, List::new(buffer, capacity, count)?) };
        navmesh.with(|own| {
            let (path, revision) = own.answer(request)?;
            export(own.axes, path, revision, out, points)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_drop_path(navmesh: TerraneNavmesh, request: u64) -> TerraneStatus {
    call(|| {
        navmesh.with(|own| {
            let id = own.paths.take(request)?;
            own.revisions.remove(&id);
            Ok(own.nav.drop_path(id)?)
        })
    })
}

unsafe fn find_point(
    navmesh: TerraneNavmesh,
    is_found: *mut TerraneBool,
    found: *mut TerraneVec3,
    find: impl FnOnce(&mut Navmesh, Axes) -> terrane::Result<Option<[f64; 3]>>,
) -> Result {
    let out = unsafe { Found::new(is_found, found, "found") }?;
    navmesh.with(|own| out.set(find(&mut own.nav, own.axes)?.map(|point| own.axes.export(point))))
}

/// The nearest walkable point within `reach` metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_nearest_point(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    point: TerraneVec2,
    reach: f64,
    is_found: *mut TerraneBool,
    found: *mut TerraneVec3,
) -> TerraneStatus {
    call(|| unsafe {
        let walker = walker_at(walker)?;
        find_point(navmesh, is_found, found, |nav, axes| {
            nav.nearest_point(walker, axes.import_point(point), reach)
        })
    })
}

/// The same, but of several storeys it prefers the one nearest to `position`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_nearest_position(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    position: TerraneVec3,
    reach: f64,
    is_found: *mut TerraneBool,
    found: *mut TerraneVec3,
) -> TerraneStatus {
    call(|| unsafe {
        let walker = walker_at(walker)?;
        find_point(navmesh, is_found, found, |nav, axes| {
            nav.nearest_position(walker, axes.import(position), reach)
        })
    })
}

/// A point within `reach` metres that can be walked to. A seed always gives the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_random_point(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    from: TerraneVec2,
    reach: f64,
    seed: u64,
    is_found: *mut TerraneBool,
    found: *mut TerraneVec3,
) -> TerraneStatus {
    call(|| unsafe {
        let walker = walker_at(walker)?;
        find_point(navmesh, is_found, found, |nav, axes| {
            nav.random_point(walker, axes.import_point(from), reach, seed)
        })
    })
}

/// Whether all of a straight line can be walked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_walk_straight(
    navmesh: TerraneNavmesh,
    walker: *const TerraneWalker,
    from: TerraneVec2,
    to: TerraneVec2,
    is_clear: *mut TerraneBool,
) -> TerraneStatus {
    call(|| {
        let (walker, out) = unsafe { (walker_at(walker)?, Out::new(is_clear, "is_clear")?) };
        let walk = navmesh.with(|own| {
            Ok(own.nav.walk_straight(
                walker,
                own.axes.import_point(from),
                own.axes.import_point(to),
            )?)
        })?;
        out.set(walk.is_some_and(|walk| walk.reached).into())
    })
}

/// Blocks a circle for every walker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_add_circle(
    navmesh: TerraneNavmesh,
    centre: TerraneVec2,
    radius: f64,
    obstacle: *mut u64,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(obstacle, "obstacle") }?;
        navmesh.with(|own| own.block(Obstacle::circle(own.axes.import_point(centre), radius), out))
    })
}

/// Blocks a polygon of up to 256 corners, in either order, that does not cross itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_add_polygon(
    navmesh: TerraneNavmesh,
    corners: *const TerraneVec2,
    count: u32,
    obstacle: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (corners, out) = unsafe {
            (slice(corners, count as usize, "corners")?, Out::new(obstacle, "obstacle")?)
        };
        navmesh.with(|own| {
            own.block(
                Obstacle::polygon(corners.iter().map(|&corner| own.axes.import_point(corner))),
                out,
            )
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_nav_remove_obstacle(
    navmesh: TerraneNavmesh,
    obstacle: u64,
) -> TerraneStatus {
    call(|| navmesh.with(|own| Ok(own.nav.remove_obstacle(own.obstacles.take(obstacle)?)?)))
}
