//! Flying, orbiting and walking.

use bevy::prelude::*;
use bevy_terrane::GroundHit;
use bevy_terrane::prelude::*;

use super::pose::{Mode, Pose};
use crate::input::{Keys, Pointer};

/// How far the cursor reaches, in spacings.
pub const REACH: f64 = 20_000.0;
/// Radians for each pixel of a drag.
const TURN_RATE: f32 = 0.004;
const STEEPEST_PITCH: f32 = 1.55;
/// What Shift multiplies speeds by.
const SPRINT: f32 = 4.0;
/// For walking, in metres and seconds.
pub const EYE_HEIGHT: f32 = 1.7;
const HEADROOM: f32 = 0.1;
const STEP_HEIGHT: f32 = 0.6;
const BODY_RADIUS: f32 = 0.3;
/// The longest move between two looks at the floor, so that a slow frame still climbs stairs.
const STRIDE: f32 = 0.25;
const WALKING_SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 5.0;
const GRAVITY: f32 = 9.81;
/// The least that a camera which is not walking stays above the ground.
const CLEARANCE: f32 = 1.0;

impl Mode {
    pub const ALL: [(Self, &str, KeyCode); 3] = [
        (Self::Fly, "Fly", KeyCode::KeyF),
        (Self::Orbit, "Orbit", KeyCode::KeyO),
        (Self::Walk, "Walk", KeyCode::KeyG),
    ];
}

#[derive(Component)]
pub struct Rig {
    pub mode: Mode,
    /// When flying, in metres a second.
    pub speed: f32,
    heading: f32,
    pitch: f32,
    /// The distance to the point that it orbits, once that is chosen.
    distance: Option<f32>,
    /// A walker's upward speed, once it has been set on the ground.
    climb: Option<f32>,
}

impl Rig {
    pub fn new(pose: &Pose, world: &terrane::World) -> Self {
        let (heading, pitch) = (pose.heading as f32, pose.pitch as f32);
        let speed = 60.0 * world.spacing() as f32;
        Self { mode: pose.mode, speed, heading, pitch, distance: None, climb: None }
    }

    pub fn pose(&self, transform: &Transform, origin: TerrainOrigin) -> Pose {
        let (position, mode) = (origin.to_world(transform.translation), self.mode);
        Pose { position, heading: self.heading.into(), pitch: self.pitch.into(), mode }
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, -self.heading, self.pitch, 0.0)
    }

    /// A movement of the keys, turned to the heading and kept level.
    fn level(&self, movement: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.heading) * movement
    }

    fn walk(
        &mut self,
        eye: &mut Vec3,
        step: Vec3,
        jumps: bool,
        seconds: f32,
        ground: &TerrainQuery,
    ) {
        // It stops at a hole or at the world's edge, and where it has no room to stand.
        let (step, here) = (slide(*eye, step, ground), standing(*eye, ground));
        let has_room = |there: f32| {
            there - eye.y < 2.0 * STEP_HEIGHT
                && !ground.is_in_ground((*eye + step).with_y(there.max(eye.y) + HEADROOM))
        };
        let is_stuck = here.is_none_or(|own| own > eye.y + STEP_HEIGHT);
        let there = standing(*eye + step, ground);
        let moves = is_stuck || there.is_some_and(has_room);
        *eye += if moves { step } else { Vec3::ZERO };
        let Some(floor) = (if moves { there } else { here }) else { return };
        // Its feet keep to any slope of up to 60°.
        let is_airborne = |climb: &f32| {
            *climb > 0.0 || eye.y - floor > 0.01 + 1.7 * step.length() * f32::from(*climb == 0.0)
        };
        if let Some(climb) = self.climb.filter(is_airborne) {
            let head = Ray3d::new(*eye, Dir3::Y);
            let ceiling = ground.raycast_floor(head, climb.max(0.0) * seconds + 0.2);
            let climb = if ceiling.is_some() { climb.min(-0.01) } else { climb };
            eye.y = floor.max(eye.y + (climb - GRAVITY * seconds / 2.0) * seconds);
            self.climb = Some(if eye.y > floor { climb - GRAVITY * seconds } else { 0.0 });
        } else {
            (eye.y, self.climb) = (floor, Some(if jumps { JUMP_SPEED } else { 0.0 }));
        }
    }
}

/// The height of an eye that stands on the floor under `eye`, or swims over it. One whose knees are in the
/// ground stands on the surface over them.
fn standing(eye: Vec3, ground: &TerrainQuery) -> Option<f32> {
    let knee = eye - Vec3::Y * (EYE_HEIGHT - STEP_HEIGHT);
    let facing_up = |hit: &GroundHit| hit.normal.y > 0.0;
    let over = ground.raycast_ground(Ray3d::new(knee, Dir3::Y), f32::INFINITY).filter(facing_up);
    let floor = over.map(|hit| hit.position.y).or_else(|| ground.floor(knee));
    // A tunnel under a lake is dry.
    let top = ground.height(eye).filter(|&top| floor.is_some_and(|own| own > top - STEP_HEIGHT));
    let swimming = top.map(|top| top + ground.water_depth(eye) + 0.3);
    let built = ground.raycast_floor(Ray3d::new(knee, Dir3::NEG_Y), f32::INFINITY);
    let built = built.filter(|hit| hit.structure.is_some()).map(|hit| hit.position.y);
    floor.into_iter().chain(built).map(|own| own + EYE_HEIGHT).chain(swimming).reduce(f32::max)
}

/// Where a camera that is not walking ends up, when it moves from `before` to `eye`. Walls stop it in a cave,
/// and anywhere else the ground lifts it.
fn kept_clear(before: Vec3, eye: Vec3, ground: &TerrainQuery) -> Vec3 {
    let Some(top) = ground.height(eye).filter(|top| eye.y < top + CLEARANCE) else { return eye };
    if !ground.is_in_ground(eye) {
        let lifted =
            ground.floor(eye).map_or(eye, |floor| eye.with_y(eye.y.max(floor + CLEARANCE)));
        return if ground.is_in_ground(lifted + Vec3::Y * HEADROOM) { eye } else { lifted };
    }
    let was_in_cave =
        ground.height(before).is_some_and(|own| before.y < own) && !ground.is_in_ground(before);
    if was_in_cave { before } else { eye.with_y(top + CLEARANCE) }
}

/// What is left of a level step once walls have turned it aside.
fn slide(eye: Vec3, step: Vec3, ground: &TerrainQuery) -> Vec3 {
    let wall = |step: Vec3| {
        let (way, length) = Dir3::new_and_length(step).ok()?;
        [EYE_HEIGHT - STEP_HEIGHT, 0.75, 0.0].into_iter().find_map(|below| {
            let hit =
                ground.raycast(Ray3d::new(eye - Vec3::Y * below, way), length + BODY_RADIUS)?;
            // It climbs structures of up to 45°, and ground of up to 63°.
            let is_wall = match hit.structure {
                Some(_) => hit.normal.y < 0.7,
                None => hit.prop.is_none() && hit.normal.y < 0.45,
            };
            hit.normal.with_y(0.0).try_normalize().filter(|_| is_wall)
        })
    };
    let Some(normal) = wall(step) else { return step };
    let along = step.reject_from_normalized(normal);
    if wall(along).is_none() { along } else { Vec3::ZERO }
}

/// Where to walk from with no ground below: the middle of the view, or else the world's start.
fn landing(view: Ray3d, ground: &TerrainQuery) -> Option<Vec3> {
    let world = ground.world()?;
    let seen = ground.raycast_ground(view, (REACH * world.spacing()) as f32);
    let [x, z] = seen.map(|hit| hit.on_map).or_else(|| world.start().ok())?;
    Some(ground.origin().to_local([x, 0.0, z]))
}

pub fn steer(
    camera: Single<(&mut Rig, &mut Transform)>,
    (keys, pointer, time): (Keys, Res<Pointer>, Res<Time>),
    ground: TerrainQuery,
) {
    let (mut rig, mut transform) = camera.into_inner();
    if let Some(&(mode, ..)) = Mode::ALL.iter().find(|(.., key)| keys.tapped(*key)) {
        rig.mode = mode;
    }
    let (mut eye, ahead) = (transform.translation, rig.rotation() * Dir3::NEG_Z);
    rig.heading += pointer.turn.x * TURN_RATE;
    rig.pitch = (rig.pitch - pointer.turn.y * TURN_RATE).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    let seconds = time.delta_secs();
    let movement = keys.movement() * seconds * if keys.has_shift() { SPRINT } else { 1.0 };
    let drag = rig.rotation() * vec3(-pointer.pan.x, pointer.pan.y, 0.0);
    match rig.mode {
        Mode::Fly => {
            rig.speed = (rig.speed * 1.25_f32.powf(pointer.zoom)).clamp(0.5, 1e6);
            eye += (rig.rotation() * movement.with_y(0.0) + Vec3::Y * movement.y) * rig.speed;
            eye += drag * rig.speed * 0.004;
        }
        Mode::Orbit if ground.world().is_some() => {
            let (reach, otherwise) = (rig.speed * 500.0, rig.speed * 10.0);
            let seen =
                || ground.raycast_ground(Ray3d::new(eye, ahead), reach).map(|hit| hit.distance);
            let before = rig.distance.or_else(seen).unwrap_or(otherwise);
            let centre =
                eye + ahead * before + (rig.level(movement) * 0.7 + drag * 0.0012) * before;
            let distance = (before * 0.85_f32.powf(pointer.zoom)).clamp(2.0, 1e7);
            (eye, rig.distance) = (centre + rig.rotation() * Vec3::Z * distance, Some(distance));
        }
        Mode::Orbit => {}
        Mode::Walk => {
            if rig.climb.is_none() && ground.height(eye).is_none() {
                eye = landing(Ray3d::new(eye, ahead), &ground).unwrap_or(eye);
            }
            let step = rig.level(movement.with_y(0.0)) * WALKING_SPEED;
            let strides = (step.length() / STRIDE).ceil().max(1.0);
            for stride in 0..strides as u32 {
                let jumps = stride == 0 && keys.tapped(KeyCode::Space);
                rig.walk(&mut eye, step / strides, jumps, seconds / strides, &ground);
            }
        }
    }
    rig.distance = rig.distance.filter(|_| rig.mode == Mode::Orbit);
    rig.climb = rig.climb.filter(|_| rig.mode == Mode::Walk);
    if rig.mode != Mode::Walk {
        eye = kept_clear(transform.translation, eye, &ground);
    }
    transform.set_if_neq(Transform::from_translation(eye).with_rotation(rig.rotation()));
}
