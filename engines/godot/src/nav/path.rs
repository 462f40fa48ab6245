//! A path as a script sees it.

use godot::prelude::*;
use terrane::World;
use terrane::nav::{Path, PathStatus};

use crate::api::{link_record, record};
use crate::origin::Origin;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

/// In metres: how far a line through a path's points may be from its ground.
const TOLERANCE: f64 = 0.25;

/// A path that a terrain plans within its budget, and again whenever an edit or an obstacle changes it.
///
/// It comes from [method Terrane3D.request_path], and is kept up to date for as long as you hold it.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct TerranePath {
    base: Base<RefCounted>,
    terrain: InstanceId,
    /// `None` until it has been planned, and `Some(None)` if that failed.
    pub(super) answer: Option<Option<Path>>,
}

#[godot_api]
impl TerranePath {
    /// It has yet to be planned.
    #[constant]
    const STATUS_PENDING: i64 = 0;
    /// It ends at the goal.
    #[constant]
    const STATUS_FOUND: i64 = 1;
    /// No way leads to the goal. It ends at the nearest point that can be reached.
    #[constant]
    const STATUS_UNREACHABLE: i64 = 2;
    /// The start is blocked. It has no points.
    #[constant]
    const STATUS_START_OFF_MESH: i64 = 3;
    /// The goal is blocked. It has no points.
    #[constant]
    const STATUS_GOAL_OFF_MESH: i64 = 4;
    /// The search gave up. It goes as far as that got.
    #[constant]
    const STATUS_LIMIT_REACHED: i64 = 5;
    /// It is the first part of a long route. Ask again from near its end.
    #[constant]
    const STATUS_PARTIAL: i64 = 6;
    /// The request was refused, and the log says why.
    #[constant]
    const STATUS_FAILED: i64 = 7;

    /// It has been planned, for the first time or anew, or has failed.
    #[signal]
    fn changed();

    /// One of the `STATUS_` constants.
    #[func]
    fn get_status(&self) -> i64 {
        match &self.answer {
            None => Self::STATUS_PENDING,
            Some(None) => Self::STATUS_FAILED,
            Some(Some(path)) => status_of(path),
        }
    }

    /// Its corners, and enough points between them to follow the ground. They are global positions as of this call,
    /// so ask again after the origin shifts.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        self.read(path_points)
    }

    /// Its `status`, `points` and `corners`, its `length` as seen from above, its `cost`, and whether it is
    /// `approximate` because it is long. Each of its `links` is as [method Terrane3D.get_marker] gives it, with the
    /// index of the `corner` that it leaves from. After a partial path, `onward` is the rough rest. It is empty while
    /// there is no answer.
    #[func]
    fn get_result(&self) -> VarDictionary {
        self.read(path_record)
    }
}

impl TerranePath {
    pub(super) fn pending(terrain: InstanceId) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { base, terrain, answer: None })
    }

    fn read<T: Default>(&self, read: fn(&World, Origin, &Path) -> Outcome<T>) -> T {
        let Some(Some(path)) = &self.answer else { return T::default() };
        let answer = || {
            let terrain = Gd::<Terrane3D>::try_from_instance_id(self.terrain);
            let terrain = terrain.map_err(|_| "the path's terrain has been freed")?;
            let terrain = terrain.bind();
            read(terrain.world()?, terrain.origin(), path)
        };
        logged(answer()).unwrap_or_default()
    }
}

fn status_of(path: &Path) -> i64 {
    match path.status {
        PathStatus::Found => TerranePath::STATUS_FOUND,
        PathStatus::Unreachable => TerranePath::STATUS_UNREACHABLE,
        PathStatus::StartOffMesh => TerranePath::STATUS_START_OFF_MESH,
        PathStatus::GoalOffMesh => TerranePath::STATUS_GOAL_OFF_MESH,
        PathStatus::LimitReached => TerranePath::STATUS_LIMIT_REACHED,
        PathStatus::Partial => TerranePath::STATUS_PARTIAL,
        _ => TerranePath::STATUS_FAILED,
    }
}

pub(super) fn path_points(
    world: &World,
    origin: Origin,
    path: &Path,
) -> Outcome<PackedVector3Array> {
    Ok(origin.line_of(path.along_ground(world, TOLERANCE)?))
}

pub(super) fn path_record(world: &World, origin: Origin, path: &Path) -> Outcome<VarDictionary> {
    let links = path.links.iter().map(|own| {
        let ends = [own.corner, own.corner + 1].map(|at| path.corners[at]);
        let mut link = link_record(origin, &own.link, ends);
        link.set("corner", own.corner as i64);
        link
    });
    Ok(record! {
        "status" => status_of(path),
        "points" => path_points(world, origin, path)?,
        "corners" => origin.line_of(path.corners.iter().copied()),
        "length" => path.length,
        "cost" => path.cost,
        "approximate" => path.approximate,
        "links" => Array::from_iter(links),
        "onward" => origin.line_of(path.onward.iter().copied()),
    })
}
