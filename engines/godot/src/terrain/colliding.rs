//! A physics frame: the ground around each body.

use std::time::Duration;

use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::Terrane3D;
use super::places::Source;
use crate::physics::{Disturbed, Solid, Style, surface_of};

impl Terrane3D {
    pub(super) fn collide(&mut self, seconds: f64, budget: Option<Duration>) {
        let Some(nodes) = &self.nodes else { return };
        let Some(style) = self.style() else { return };
        let follows_all = self.collision_follows == Self::COLLISION_FOLLOWS_ALL_BODIES;
        let bodies = self.locate(&nodes.bodies(follows_all));
        let settings = self.stream_settings();
        let is_fresh =
            self.solid.take_if(|own| own.0 != settings).is_some() || self.solid.is_none();
        if is_fresh && self.world.is_some() {
            let former = std::mem::take(&mut self.former);
            let made = self.spawner().and_then(|spawner| {
                Solid::new(self.world()?, settings.clone(), style, (spawner, former))
                    .map_err(|error| error.to_string())
            });
            self.solid = crate::report::logged(made).map(|own| (settings, own));
        }
        let Some((_, solid)) = &mut self.solid else { return };
        solid.set_style(style);
        let disturbed = solid.update((&bodies, seconds), budget);
        let events = std::mem::take(&mut solid.feed.events);
        {
            // Their scripts may call back.
            let _reentrant = self.base_mut();
            disturbed.iter().for_each(|own| rouse(own, &disturbed));
        }
        self.announce(Source::Bodies, events, is_fresh);
    }

    /// Keeps what the next colliders need to wake and lift the bodies.
    pub(super) fn drop_colliders(&mut self) {
        if let Some((_, solid)) = self.solid.take() {
            self.former = solid.into_former();
        }
    }

    fn style(&self) -> Option<Style> {
        let [friction, bounce] = surface_of(self.collision_material.as_ref());
        Some(Style {
            space: self.base().get_world_3d()?.get_space(),
            owner: self.base().instance_id(),
            layer: self.collision_layer,
            friction,
            bounce,
            origin: self.origin,
        })
    }
}

/// Wakes a body whose ground has changed, and lifts one that it has buried.
fn rouse(&Disturbed { body, rise }: &Disturbed, all: &[Disturbed]) {
    let Ok(mut node) = Gd::<Node3D>::try_from_instance_id(body.node) else { return };
    let rises = |own: &Gd<Node3D>| {
        own.is_class("PhysicsBody3D")
            && all.iter().any(|each| each.body.node == own.instance_id() && each.rise > 0.0)
    };
    // What a body carries rises with it.
    let mut carriers =
        std::iter::successors(node.get_parent_node_3d(), |own| own.get_parent_node_3d());
    if rise > 0.0 && node.is_class("PhysicsBody3D") && !carriers.any(|own| rises(&own)) {
        node.global_translate(Vector3::UP * rise as f32);
        node.force_update_transform();
    }
    if let Ok(mut rigid) = node.try_cast::<RigidBody3D>() {
        rigid.set_sleeping(false);
    }
}
