//! Keeps a node where its agent is, and notices when a script has put it elsewhere.

use std::fmt::Display;

use godot::prelude::*;
use terrane::nav::Navmesh;

use super::Frame;
use crate::origin::Origin;
use crate::report::log;

/// In metres a second. A slower agent keeps the way that it faces.
const MIN_TURNING_SPEED: f32 = 0.2;
/// In seconds: how long one that could not be placed waits before it is tried again.
const RETRY: f64 = 1.0;

/// Where a node was last put.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    local: Vector3,
    world: [f64; 3],
}

impl Pose {
    pub fn new(origin: Origin, world: [f64; 3]) -> Self {
        Self { local: origin.to_local(world), world }
    }

    /// A shift of the origin takes some nodes along and leaves others, and neither has been moved.
    pub fn was_left(&self, now: Vector3, origin: Origin) -> bool {
        let shifted = origin.to_local(self.world);
        let rounding = 0.001 + 1e-6 * self.local.length().max(shifted.length());
        !(now.distance_to(self.local) <= rounding || now.distance_to(shifted) <= rounding)
    }
}

/// A move of a node, which is made once nothing is borrowed.
pub(super) struct Step {
    pub node: Gd<Node3D>,
    pub pose: Pose,
    pub velocity: Vector3,
    /// The share of the turn to face its way.
    pub turn: f64,
    /// Whether it has just been set down.
    pub is_jump: bool,
}

impl Step {
    pub fn take(self) {
        let Self { mut node, pose, velocity, turn, is_jump } = self;
        if !node.is_instance_valid() || !node.is_inside_tree() {
            return;
        }
        let old = node.get_global_transform();
        let mut new = Transform3D::new(old.basis, pose.local);
        if turn > 0.0 && velocity.length() > MIN_TURNING_SPEED {
            let back = old.basis.col_c();
            let angle =
                Vector2::new(-back.z, -back.x).angle_to(Vector2::new(velocity.z, velocity.x));
            new.basis = old.basis.rotated(Vector3::UP, angle * turn.min(1.0) as f32);
        }
        if new != old {
            node.set_global_transform(new);
        }
        if is_jump && node.is_instance_valid() {
            node.reset_physics_interpolation();
        }
    }
}

pub(super) fn velocity_of(agent: &terrane::nav::Agent) -> Vector3 {
    let [x, z] = agent.velocity();
    Vector3::new(x as f32, 0.0, z as f32)
}

/// Paces the setting down of newcomers, each of which may have to build a tile.
#[derive(Default)]
pub(super) struct Arrivals {
    /// The seconds until each that was refused is tried again.
    refused: rustc_hash::FxHashMap<InstanceId, f64>,
    has_tried: bool,
}

impl Arrivals {
    pub fn begin_frame(&mut self, seconds: f64) {
        self.has_tried = false;
        self.refused.retain(|id, _| id.lookup_validity());
        self.refused.values_mut().for_each(|wait| *wait -= seconds);
    }

    pub fn is_refused(&self, id: InstanceId) -> bool {
        self.refused.contains_key(&id)
    }

    /// Runs `place`, unless the node has to wait. A refusal is logged once.
    pub fn admit<T, E: Display>(
        &mut self,
        frame: &mut Frame,
        node: &Gd<Node3D>,
        place: impl FnOnce(&mut Navmesh, [f64; 3]) -> Result<T, E>,
    ) -> Option<T> {
        let id = node.instance_id();
        if self.refused.get(&id).is_some_and(|&wait| wait > 0.0)
            || (std::mem::replace(&mut self.has_tried, true) && frame.is_spent())
        {
            return None;
        }
        let position = frame.origin.to_world(node.get_global_position());
        let placed = frame.spend(1, |navmesh, _| place(navmesh, position));
        match &placed {
            Ok(_) => _ = self.refused.remove(&id),
            Err(error) if self.refused.insert(id, RETRY).is_none() => {
                log(format!("{} cannot be set down: {error}", node.get_path()));
            }
            Err(_) => {}
        }
        placed.ok()
    }
}
