//! Takes the camera to the mouths of natural caves.

use std::f64::consts::TAU;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_terrane::prelude::*;
use terrane::{Area, Ray};

use super::camera::Rig;
use super::pose::{Mode, Pose};
use super::walking::EYE_HEIGHT;
use crate::input::Action;
use crate::notices::Notices;

/// In metres: how far from the camera each search reaches, until one finds a cave.
const REACHES: [f64; 3] = [700.0, 2000.0, 5000.0];

#[derive(Resource, Default)]
pub struct CaveSearch {
    task: Option<Task<terrane::Result<Option<(String, Pose)>>>>,
    /// The ids of the caves that the camera has been taken to.
    visited: Vec<String>,
}

impl CaveSearch {
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}

/// The nearest cave that is not among `visited`, and where to stand at it.
fn find(
    world: &terrane::World,
    here: [f64; 2],
    visited: &[String],
) -> terrane::Result<Option<(String, Pose)>> {
    for reach in REACHES {
        let caves = world.features(Area::around(here, reach))?.caves;
        let away = |own: &terrane::Cave| (own.mouth[0] - here[0]).hypot(own.mouth[2] - here[1]);
        let new = caves.into_iter().filter(|own| !visited.contains(&own.id));
        if let Some(cave) = new.min_by(|a, b| away(a).total_cmp(&away(b))) {
            return Ok(Some((cave.id, looking_in(world, cave.mouth)?)));
        }
    }
    Ok(None)
}

/// Facing the way that sees deepest under the ground.
fn looking_in(world: &terrane::World, mouth: [f64; 3]) -> terrane::Result<Pose> {
    const HEADINGS: u8 = 48;
    const SIGHT: f64 = 30.0;
    let eye = DVec3::from(mouth) + DVec3::Y * f64::from(EYE_HEIGHT);
    let mut sum = DVec3::ZERO;
    for heading in (0..HEADINGS).map(|at| f64::from(at) * TAU / f64::from(HEADINGS)) {
        let way = DVec3::new(heading.sin(), -0.1, -heading.cos()).normalize();
        let mut ray = Ray::new(eye.into(), way.into(), SIGHT);
        ray.hits_props = false;
        let end = eye + way * world.raycast(&ray)?.map_or(SIGHT, |hit| hit.distance);
        let depth = world.height([end.x, end.z])?.map_or(0.0, |top| top - end.y);
        sum += way * depth.max(0.0).powi(2);
    }
    Ok(Pose { position: eye.into(), heading: sum.x.atan2(-sum.z), pitch: -0.1, mode: Mode::Walk })
}

pub fn visit(
    mut actions: MessageReader<Action>,
    (mut search, mut notices): (ResMut<CaveSearch>, ResMut<Notices>),
    camera: Single<(&mut Rig, &mut Transform)>,
    ground: TerrainQuery,
) {
    let is_asked = actions.read().filter(|own| matches!(own, Action::GoToCave)).count() > 0;
    let (Some(world), (mut rig, mut transform)) = (ground.world(), camera.into_inner()) else {
        return;
    };
    if is_asked && !search.is_busy() {
        let (world, visited) = (world.clone(), search.visited.clone());
        let here = ground.origin().on_map(transform.translation);
        search.task =
            Some(AsyncComputeTaskPool::get().spawn(async move { find(&world, here, &visited) }));
    }
    let Some(outcome) = search.task.as_mut().and_then(check_ready) else { return };
    search.task = None;
    match outcome {
        Ok(Some((id, pose))) => {
            search.visited.push(id);
            *rig = Rig::new(&pose, world);
            transform.translation = ground.origin().to_local(pose.position);
        }
        Ok(None) => {
            let other = if std::mem::take(&mut search.visited).is_empty() { "" } else { " other" };
            notices.info(format!("There is no{other} cave within 5 km"));
        }
        Err(error) => notices.problem(error.into()),
    }
}
