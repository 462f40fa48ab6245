//! Keeps Godot's origin near the player, since its positions are in `f32`.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{AnimatableBody3D, CollisionObject3D, PhysicsBody3D};
use godot::prelude::*;

use super::Terrane3D;
use crate::origin::Origin;
use crate::report::log;

/// In metres. The origin shifts by whole numbers of this, so that ground keeps its exact positions.
const STEP: f64 = 64.0;
/// Nodes in this group stay where they are.
const FIXED: &str = "terrane_fixed";

#[godot_api(secondary)]
impl Terrane3D {
    /// The world's x and z that are at Godot's origin. Add them to a position to keep it across shifts and saves.
    #[func]
    fn get_origin(&self) -> PackedFloat64Array {
        self.origin.0.into()
    }

    /// Puts the origin at the world's `x` and `z`, and moves the terrain's siblings and children so that they keep
    /// their places in the world. If [member origin_follows] is elsewhere, it moves all under the ancestor that they
    /// share. Those in the group `terrane_fixed` are not moved.
    #[func]
    fn shift_origin(&mut self, x: f64, z: f64) {
        let Some(offset) = self.move_origin([x, z]) else { return };
        let (terrain, followed) = (self.to_gd().upcast::<Node3D>(), self.get_origin_follows());
        if terrain.is_inside_tree() {
            let mut ancestors = std::iter::successors(terrain.get_parent(), |own| own.get_parent());
            let shared = followed.and_then(|node| ancestors.find(|own| own.is_ancestor_of(&node)));
            let top = shared.or_else(|| terrain.get_parent());
            // Their scripts may call back.
            let _reentrant = self.base_mut();
            top.into_iter().for_each(|own| carry(own, &terrain, offset, false));
        }
        self.emit(|own| own.signals().origin_shifted().emit(offset));
    }

    /// Puts the origin at the world's `x` and `z` and moves no node, which takes them all there.
    #[func]
    fn set_origin(&mut self, x: f64, z: f64) {
        self.move_origin([x, z]);
    }
}

impl Terrane3D {
    /// Gives what to add to a position.
    fn move_origin(&mut self, to: [f64; 2]) -> Option<Vector3> {
        if !to.iter().all(|own| own.abs() <= terrane::MAX_COORDINATE) {
            log(format!("the origin {to:?} is past the limit of {:e} m", terrane::MAX_COORDINATE));
            return None;
        }
        let [x, z] = std::mem::replace(&mut self.origin, Origin(to)).0;
        self.solid.iter_mut().for_each(|own| own.1.set_origin(self.origin));
        self.drawing.views.iter_mut().flatten().for_each(|own| own.set_origin(self.origin));
        Some(self.origin.to_local([x, 0.0, z]))
    }

    pub(super) fn follow_origin(&mut self) {
        let Some(node) = self.get_origin_follows().filter(|own| own.is_inside_tree()) else {
            return;
        };
        let position = node.get_global_position();
        if f64::from(position.x.hypot(position.z)) > self.origin_distance.max(STEP) {
            let [x, z] = self.origin.on_map(position).map(|own| (own / STEP).round() * STEP);
            self.shift_origin(x, z);
            // Or the origin would shift again in every frame.
            if node.is_instance_valid()
                && node.is_inside_tree()
                && node.get_global_position() == position
            {
                self.followed = None;
                self.fail("`origin_follows` is cleared, since a shift does not move that node");
            }
        }
    }
}

/// Moves a node and what is under it, but for the terrain and its ancestors. `is_carried` says whether its parent has
/// taken it along.
fn carry(node: Gd<Node>, terrain: &Gd<Node3D>, offset: Vector3, is_carried: bool) {
    let is_over = node.instance_id() == terrain.instance_id() || node.is_ancestor_of(terrain);
    let spatial = node.clone().try_cast::<Node3D>().ok().filter(|_| !is_over);
    let is_elsewhere = |own: &Gd<Node3D>| own.get_world_3d() != terrain.get_world_3d();
    if !node.is_inside_tree() || spatial.as_ref().is_some_and(is_elsewhere) {
        return;
    }
    let is_carried = is_carried && spatial.as_ref().is_some_and(|own| !own.is_set_as_top_level());
    if node.is_in_group(FIXED) && !is_over {
        return spatial.filter(|_| is_carried).into_iter().for_each(|own| translate(own, -offset));
    }
    if let Some(own) = spatial.clone() {
        if !is_carried {
            translate(own.clone(), offset);
        }
        if let Ok(body) = own.try_cast::<PhysicsBody3D>() {
            teleport(&body.upcast());
        }
    }
    node.get_children()
        .iter_shared()
        .for_each(|own| carry(own, terrain, offset, spatial.is_some()));
}

fn translate(mut node: Gd<Node3D>, offset: Vector3) {
    // Such a body takes a move back until physics has made it.
    let lift = node.clone().try_cast::<AnimatableBody3D>().ok();
    let mut lift = lift.filter(|own| own.is_sync_to_physics_enabled());
    lift.iter_mut().for_each(|own| own.set_sync_to_physics(false));
    node.global_translate(offset);
    node.reset_physics_interpolation();
    lift.iter_mut().for_each(|own| own.set_sync_to_physics(true));
}

/// Physics would take a kinematic body's jump as a speed, and sweep away all that it touches.
fn teleport(body: &Gd<CollisionObject3D>) {
    use godot::classes::physics_server_3d::BodyMode;

    let (mut server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    let is_kinematic = server.body_get_mode(rid) == BodyMode::KINEMATIC;
    if is_kinematic {
        server.body_set_mode(rid, BodyMode::STATIC);
    }
    server.body_set_state(rid, BodyState::TRANSFORM, &body.get_global_transform().to_variant());
    if is_kinematic {
        server.body_set_mode(rid, BodyMode::KINEMATIC);
    }
}
