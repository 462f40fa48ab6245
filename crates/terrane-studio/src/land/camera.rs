//! Flying, orbiting and walking.

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::pose::{Mode, Pose};
use super::walking::{Body, HEADROOM};
use crate::input::{Keys, Pointer};

/// Radians for each pixel of a drag.
const TURN_RATE: f32 = 0.004;
const STEEPEST_PITCH: f32 = 1.55;
/// What Shift multiplies speeds by.
const SPRINT: f32 = 4.0;
/// The least that a camera which is not walking stays above the ground.
const CLEARANCE: f32 = 1.0;

/// How far the cursor reaches, in metres.
pub fn reach(world: &terrane::World) -> f32 {
    (20_000.0 * world.spacing()) as f32
}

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
    body: Body,
}

impl Rig {
    pub fn new(pose: &Pose, world: &terrane::World) -> Self {
        let (heading, pitch) = (pose.heading as f32, pose.pitch as f32);
        let speed = 60.0 * world.spacing() as f32;
        Self { mode: pose.mode, speed, heading, pitch, distance: None, body: default() }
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
}

/// Where a camera that is not walking ends up, when it moves from `before` to `eye`. Walls stop it in a cave,
/// and anywhere else the ground lifts it.
fn kept_clear(before: Vec3, eye: Vec3, ground: &TerrainQuery) -> Vec3 {
    let Some(top) = ground.height(eye).filter(|top| eye.y < top + CLEARANCE) else { return eye };
    if !ground.is_solid(eye) {
        let lifted =
            ground.floor(eye).map_or(eye, |floor| eye.with_y(eye.y.max(floor + CLEARANCE)));
        return if ground.is_solid(lifted + Vec3::Y * HEADROOM) { eye } else { lifted };
    }
    let was_in_cave =
        ground.height(before).is_some_and(|own| before.y < own) && !ground.is_solid(before);
    if was_in_cave { before } else { eye.with_y(top + CLEARANCE) }
}

/// Where to walk from with no ground below: the middle of the view, or else the world's start.
fn landing(view: Ray3d, ground: &TerrainQuery) -> Option<Vec3> {
    let world = ground.world()?;
    let seen = ground.raycast_ground(view, reach(world));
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
            if !rig.body.has_landed() && ground.height(eye).is_none() {
                eye = landing(Ray3d::new(eye, ahead), &ground).unwrap_or(eye);
            }
            let movement = rig.level(movement.with_y(0.0));
            rig.body.walk(&mut eye, movement, keys.tapped(KeyCode::Space), seconds, &ground);
        }
    }
    rig.distance = rig.distance.filter(|_| rig.mode == Mode::Orbit);
    if rig.mode != Mode::Walk {
        rig.body = default();
        eye = kept_clear(transform.translation, eye, &ground);
    }
    transform.set_if_neq(Transform::from_translation(eye).with_rotation(rig.rotation()));
}
