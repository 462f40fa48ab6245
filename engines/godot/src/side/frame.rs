//! The order of the node's frames, and of its signals.

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Duration;

use godot::classes::node::InternalMode;
use godot::prelude::*;
use terrane::side::Edit;

use super::bodies::{self, Event};
use super::view::View;
use super::{Terrane2D, colliders};
use crate::engine::{is_editor, is_headless};
use crate::physics::surface_of;
use crate::report::{Outcome, log, logged};

/// A script that edits whenever it hears of an edit gets this many more signals, and the rest in a later frame.
const MAX_CHAIN: usize = 256;

/// Signals wait until the node is consistent. A listener may edit, and all listeners still hear the edits in order.
#[derive(Default)]
pub(super) struct Outbox {
    queued: VecDeque<(&'static str, Vec<Variant>)>,
    pub is_emitting: bool,
}

impl Outbox {
    pub fn queue(&mut self, name: &'static str, arguments: impl Into<Vec<Variant>>) {
        self.queued.push_back((name, arguments.into()));
    }
}

#[godot_api(secondary)]
impl Terrane2D {
    /// Brings the colliders, the fragments' bodies and the picture up to date now, whatever the [member budget]. Do not
    /// call it from a physics signal such as `body_entered`.
    #[func]
    fn flush(&mut self) {
        self.follow_source();
        self.colliders.hurry();
        self.follow_map();
        self.redraw(Duration::MAX);
        self.emit_queued();
    }

    /// How many tiles wait to be drawn, as of the last frame.
    #[func]
    fn get_waiting_tile_count(&self) -> i64 {
        self.view.as_ref().map_or(0, |view| view.waiting() as i64)
    }

    // A pause menu loads and saves too.
    #[func]
    fn _on_tree_frame(&mut self) {
        if !self.base().can_process() {
            self.process_frame();
        }
    }
}

impl Terrane2D {
    /// The ground is solid before any `_ready`.
    pub(super) fn enter(&mut self) {
        self.base_mut().set_process_internal(true);
        self.base_mut().set_physics_process_internal(!is_editor());
        self.base_mut().set_notify_local_transform(is_editor());
        self.base().get_tree().connect("process_frame", &self.base().callable("_on_tree_frame"));
        self.follow_source();
        self.follow_ground();
    }

    pub(super) fn leave(&mut self) {
        self.base().get_tree().disconnect("process_frame", &self.base().callable("_on_tree_frame"));
        self.colliders = Default::default();
    }

    pub(super) fn process_frame(&mut self) {
        self.follow_source();
        self.collect_saves(false);
        self.redraw(Duration::try_from_secs_f64(self.budget.min(1e6) / 1e3).unwrap_or_default());
        self.emit_queued();
    }

    pub(super) fn physics_frame(&mut self) {
        self.follow_source();
        self.follow_bodies();
        let tolerance = self.tolerance();
        let seconds = self.base().get_physics_process_delta_time();
        if let (true, Ok(space), Some(map)) = (self.simulate, self.space(), &mut self.map) {
            let mut edits =
                self.bodies.report(map, space, seconds, self.fragment_merging, tolerance);
            let count = self.steps.clamp(0, 100_000) as u32;
            edits.extend((count > 0 && !map.is_at_rest()).then_some(Edit::Step { count }));
            edits.iter().for_each(|edit| _ = logged(self.apply(edit)));
        }
        self.follow_map();
        self.emit_queued();
    }

    fn follow_map(&mut self) {
        self.follow_ground();
        self.follow_bodies();
    }

    fn is_solid_now(&self) -> bool {
        self.collision_enabled && self.base().is_inside_tree() && !is_editor()
    }

    fn tolerance(&self) -> f64 {
        self.collision_tolerance.max(0.0)
    }

    fn follow_ground(&mut self) {
        let world = self.is_solid_now().then(|| self.base().get_world_2d()).flatten();
        let (Some(map), Some(world), Ok(space)) = (&self.map, world, self.space()) else {
            self.colliders = Default::default();
            return;
        };
        let base = self.base();
        let settings = colliders::Settings {
            owner: base.instance_id(),
            canvas: base.get_canvas_layer_node().map(|layer| layer.instance_id()),
            space: world.get_space(),
            transform: space.to_global,
            layer: self.collision_layer,
            surface: surface_of(self.collision_material.as_ref()),
        };
        drop(base);
        self.colliders.follow(map, settings, self.tolerance());
    }

    fn follow_bodies(&mut self) {
        let settings = bodies::Settings {
            layer: self.fragment_layer,
            mask: self.fragment_mask | self.collision_layer,
            material: self.collision_material.clone(),
            // A merge closes only a small gap.
            tolerance: self.tolerance().min(1.0),
            is_frozen: !self.simulate,
        };
        let events = match (&self.map, self.space()) {
            _ if !self.base().is_inside_tree() => return,
            (Some(map), Ok(space)) if self.is_solid_now() => {
                self.bodies.follow(map, space, settings)
            }
            _ => self.bodies.clear(),
        };
        for event in &events {
            match event {
                Event::Added(id, body) => {
                    let id = id.0.cast_signed().to_variant();
                    self.outbox.queue("fragment_added", [id, body.to_variant()]);
                }
                Event::Removed(id) => {
                    self.outbox.queue("fragment_removed", [id.0.cast_signed().to_variant()]);
                }
            }
        }
        for event in events {
            if let Event::Added(_, body) = event {
                self.base_mut().add_child_ex(&body).internal(InternalMode::BACK).done();
            }
        }
    }

    fn redraw(&mut self, budget: Duration) {
        let node = self.to_gd().upcast::<Node2D>();
        let Some(map) = &self.map else { return self.view = None };
        if node.is_inside_tree() && !is_headless() {
            let view = self.view.get_or_insert_with(|| View::new(node.get_canvas_item()));
            view.follow(map, &node, budget);
        }
    }

    /// Logs an error, and tells scripts. Call `emit_queued` afterwards.
    pub(super) fn fail(&mut self, error: impl Display) {
        log(&error);
        self.outbox.queue("failed", [error.to_string().to_variant()]);
    }

    /// Ends a call that opens or saves, and gives whether it succeeded.
    pub(super) fn finish(&mut self, outcome: Outcome<()>) -> bool {
        let succeeded = outcome.map_err(|error| self.fail(error)).is_ok();
        self.emit_queued();
        succeeded
    }

    pub(super) fn emit_queued(&mut self) {
        if std::mem::replace(&mut self.outbox.is_emitting, true) {
            return;
        }
        for _ in 0..self.outbox.queued.len() + MAX_CHAIN {
            let Some((name, arguments)) = self.outbox.queued.pop_front() else { break };
            self.base_mut().emit_signal(name, &arguments);
        }
        self.outbox.is_emitting = false;
    }
}
