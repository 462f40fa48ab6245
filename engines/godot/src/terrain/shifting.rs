//! Keeps Godot's origin near the player, since its positions are in `f32`.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{CollisionObject3D, PhysicsBody3D};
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
    /// their places in the world. Those in the group `terrane_fixed` are not moved.
    #[func]
    fn shift_origin(&mut self, x: f64, z: f64) {
        let Some(offset) = self.move_origin([x, z]) else { return };
        let (own, parent) = (self.to_gd().upcast::<Node>(), self.base().get_parent());
        let siblings =
            parent.iter().flat_map(|all| Vec::from_iter(all.get_children().iter_shared()));
        let nodes = Vec::from_iter(
            siblings.chain(own.get_children().iter_shared()).filter(|node| *node != own),
        );
        {
            // Their scripts may call back.
            let _reentrant = self.base_mut();
            nodes.into_iter().for_each(|node| carry(node, offset, false));
        }
        self.signals().origin_shifted().emit(offset);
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
        let followed = self.origin_follows.as_ref();
        let Some(node) = followed.filter(|own| own.is_instance_valid() && own.is_inside_tree())
        else {
            return;
        };
        let position = node.get_global_position();
        if f64::from(position.x.hypot(position.z)) > self.origin_distance.max(STEP) {
            let [x, z] = self.origin.on_map(position).map(|own| (own / STEP).round() * STEP);
            self.shift_origin(x, z);
        }
    }
}

/// Moves a node and what is under it. `is_carried` says whether its parent has taken it along.
fn carry(node: Gd<Node>, offset: Vector3, is_carried: bool) {
    if node.is_in_group(FIXED) || !node.is_inside_tree() {
        return;
    }
    let spatial = node.clone().try_cast::<Node3D>().ok();
    if let Some(mut own) = spatial.clone() {
        if !is_carried || own.is_set_as_top_level() {
            own.global_translate(offset);
            own.reset_physics_interpolation();
        }
        if let Ok(body) = own.try_cast::<PhysicsBody3D>() {
            teleport(&body.upcast());
        }
    }
    node.get_children().iter_shared().for_each(|own| carry(own, offset, spatial.is_some()));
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
