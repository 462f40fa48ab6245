//! A body that walks, climbs, jumps and swims under the camera.

use bevy::prelude::*;
use bevy_terrane::GroundHit;
use bevy_terrane::prelude::*;

/// In metres and seconds.
pub const EYE_HEIGHT: f32 = 1.7;
pub const HEADROOM: f32 = 0.1;
const STEP_HEIGHT: f32 = 0.6;
const BODY_RADIUS: f32 = 0.3;
/// The longest move between two looks at the floor, so that a slow frame still climbs stairs.
const STRIDE: f32 = 0.25;
const SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 5.0;
const GRAVITY: f32 = 9.81;

#[derive(Default)]
pub struct Body {
    /// Its upward speed, once it has been set on the ground.
    climb: Option<f32>,
}

impl Body {
    pub fn has_landed(&self) -> bool {
        self.climb.is_some()
    }

    /// `movement` is level, and in seconds of walking.
    pub fn walk(
        &mut self,
        eye: &mut Vec3,
        movement: Vec3,
        jumps: bool,
        seconds: f32,
        ground: &TerrainQuery,
    ) {
        let step = movement * SPEED;
        let strides = (step.length() / STRIDE).ceil().max(1.0);
        for stride in 0..strides as u32 {
            self.stride(eye, step / strides, jumps && stride == 0, seconds / strides, ground);
        }
    }

    fn stride(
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
                && !ground.is_solid((*eye + step).with_y(there.max(eye.y) + HEADROOM))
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
