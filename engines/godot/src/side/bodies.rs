//! A `RigidBody2D` for each fragment. The map takes its poses from them, and the view draws those.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::rigid_body_2d::{CcdMode, CenterOfMassMode, FreezeMode};
use godot::classes::{ConvexPolygonShape2D, PhysicsMaterial, RigidBody2D};
use godot::prelude::*;
use terrane::side::{Change, Cursor, Edit, Fragment, FragmentId, Outline, Pose, Terrain};

use super::space::{Space, offset, pose_of, rect_of, transform_of};

/// A fragment rests when no part of it has moved this many pixels in `REST_SECONDS`. Godot's own test is no use, since
/// any sand that moves in a tile wakes all that lies on it.
const REST_PIXELS: f32 = 1.5;
const REST_SECONDS: f64 = 0.5;
/// A fragment that is this many pixels from the ground, besides the ground's tolerance, lies on it.
const CONTACT_PIXELS: f64 = 2.0;
/// A fragment that has fallen this many pixels clear of the map is discarded.
const LOST_PIXELS: f32 = 1000.0;

#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub layer: u32,
    pub mask: u32,
    pub material: Option<Gd<PhysicsMaterial>>,
    pub tolerance: f64,
    /// Whether the bodies follow the map's poses, in place of setting them.
    pub is_frozen: bool,
}

/// In global units.
pub struct Push {
    pub centre: Vector2,
    pub radius: f32,
    pub speed: f32,
}

pub enum Event {
    /// The body is not in the tree yet.
    Added(FragmentId, Gd<RigidBody2D>),
    Removed(FragmentId),
}

struct Body {
    node: Gd<RigidBody2D>,
    shape_owner: u32,
    /// From the fragment's pixels to the body's space. A rigid body cannot be scaled or mirrored, so its shapes are.
    stretch: Transform2D,
    /// Points of its outline, no more than 2 pixels apart, in pixels from its origin.
    rim: Vec<Vector2>,
    /// The furthest of them.
    reach: f32,
    /// The pose that the map and the body last agreed on.
    agreed: Pose,
    /// Where in the map it has nearly been for `still_seconds`.
    anchor: Transform2D,
    still_seconds: f64,
}

impl Body {
    fn new(fragment: &Fragment) -> Self {
        let (mut node, id) = (RigidBody2D::new_alloc(), fragment.id().0);
        node.set_name(&format!("Fragment{id}"));
        node.set_meta("fragment", &id.cast_signed().to_variant());
        node.set_as_top_level(true);
        node.set_center_of_mass_mode(CenterOfMassMode::CUSTOM);
        node.set_freeze_mode(FreezeMode::KINEMATIC);
        // A fast piece must not skip a thin ledge.
        node.set_continuous_collision_detection_mode(CcdMode::CAST_RAY);
        let shape_owner = node.clone().create_shape_owner(&node);
        Self {
            node,
            shape_owner,
            stretch: Transform2D::IDENTITY,
            rim: Vec::new(),
            reach: 0.0,
            agreed: fragment.pose(),
            anchor: Transform2D::IDENTITY,
            still_seconds: 0.0,
        }
    }

    /// A script may have freed it.
    fn is_alive(&self) -> bool {
        self.node.is_instance_valid()
    }

    fn configure(&mut self, settings: &Settings) {
        self.node.set_collision_layer(settings.layer);
        self.node.set_collision_mask(settings.mask);
        self.node.set_physics_material_override(settings.material.as_ref());
    }

    fn place(&mut self, map: &Terrain, pose: Pose, space: Space) {
        let global = space.to_global * transform_of(map, pose);
        let rigid = Transform2D::from_angle_origin(global.a.angle(), global.origin);
        self.stretch = Transform2D { origin: Vector2::ZERO, ..rigid.affine_inverse() * global };
        self.agreed = pose;
        self.node.set_transform(rigid);
    }

    fn reshape(&mut self, map: &Terrain, fragment: &Fragment, tolerance: f64) {
        let pixels = |point: &[f32; 2]| offset(map, point.map(f64::from));
        self.node.shape_owner_clear_shapes(self.shape_owner);
        for part in fragment.convex_parts(tolerance) {
            let mut shape = ConvexPolygonShape2D::new_gd();
            shape.set_points(&part.iter().map(|point| self.stretch * pixels(point)).collect());
            self.node.shape_owner_add_shape(self.shape_owner, &shape);
        }

        let (mass, unit) = (fragment.mass(), map.settings().pixels_per_unit);
        let inertia = (mass.inertia * unit * unit) as f32 * self.stretch.determinant().abs();
        self.node.set_mass(mass.mass as f32);
        self.node.set_inertia(inertia);
        self.node.set_center_of_mass(self.stretch * offset(map, mass.centre));

        let mut outline = Outline::default();
        fragment.outline(tolerance, &mut outline);
        self.rim.clear();
        for edge in outline.polylines().flat_map(|ring| ring.windows(2)) {
            let (from, to) = (pixels(&edge[0]), pixels(&edge[1]));
            let count = (from.distance_to(to) / 2.0).ceil();
            self.rim.extend((0..count as u32).map(|at| from.lerp(to, at as f32 / count)));
        }
        self.reach = self.rim.iter().map(|point| point.length()).fold(0.0, f32::max);
        self.still_seconds = 0.0;
    }

    /// Its transform in the map's pixels.
    fn local(&self, space: Space) -> Transform2D {
        space.to_local * self.node.get_global_transform() * self.stretch
    }

    fn middle(&self) -> Vector2 {
        self.node.get_transform() * self.node.get_center_of_mass()
    }

    fn take_motion_of(&mut self, parent: &Self) {
        let (spin, arm) = (parent.node.get_angular_velocity(), self.middle() - parent.middle());
        let velocity = parent.node.get_linear_velocity() + Vector2::new(-arm.y, arm.x) * spin;
        self.node.set_linear_velocity(velocity);
        self.node.set_angular_velocity(spin);
    }

    /// It sets velocities, since Godot loses an impulse on a body that has not yet been through a step.
    fn push(&mut self, push: &Push) {
        let (global, middle) = (self.node.get_transform() * self.stretch, self.middle());
        let gap = |point: &Vector2| point.distance_to(push.centre);
        let nearest =
            self.rim.iter().map(|&own| global * own).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let Some(point) = nearest.filter(|point| gap(point) < push.radius) else { return };
        let away = (middle - push.centre).try_normalized().unwrap_or(Vector2::UP);
        let gain = away * push.speed * (1.0 - gap(&point) / push.radius);
        // Halfway to the side that faces the blast, which sets it tumbling.
        let spin =
            ((point - middle) / 2.0).cross(gain) * self.node.get_mass() / self.node.get_inertia();
        let (velocity, turning) =
            (self.node.get_linear_velocity(), self.node.get_angular_velocity());
        self.node.set_linear_velocity(velocity + gain);
        self.node.set_angular_velocity(turning + if spin.is_finite() { spin } else { 0.0 });
        self.still_seconds = 0.0;
    }

    /// It is true once in each `REST_SECONDS` of rest.
    fn has_rested(&mut self, local: Transform2D, seconds: f64) -> bool {
        let turned = local.a.distance_to(self.anchor.a) * self.reach;
        if local.origin.distance_to(self.anchor.origin) + turned > REST_PIXELS {
            (self.anchor, self.still_seconds) = (local, 0.0);
        }
        self.still_seconds += seconds;
        let has_rested = self.still_seconds >= REST_SECONDS;
        self.still_seconds %= REST_SECONDS;
        has_rested
    }

    /// A fragment that lies only on other bodies would be left in the air when they move.
    fn is_grounded(&self, map: &Terrain, local: Transform2D, tolerance: f64) -> bool {
        let radius = (CONTACT_PIXELS + tolerance) / map.settings().pixels_per_unit;
        self.rim.iter().any(|&point| {
            let at = pose_of(map, local.translated_local(point)).position;
            map.overlaps_circle(at, radius).unwrap_or(false)
        })
    }

    /// One that was thrown against gravity comes back.
    fn is_lost(&self, map: &Terrain, local: Transform2D, space: Space) -> bool {
        let bounds = rect_of(map.region()).to_rect2().grow(LOST_PIXELS + self.reach);
        let outwards = space.to_global.basis_xform(local.origin - bounds.center());
        !bounds.contains_point(local.origin) && outwards.dot(self.node.get_gravity()) >= 0.0
    }
}

#[derive(Default)]
pub struct Bodies {
    cursor: Cursor,
    bodies: BTreeMap<FragmentId, Body>,
    pushes: Vec<Push>,
    settings: Settings,
    /// The determinant of the node's transform when the shapes were made.
    area: f32,
    /// Where the node last was. The bodies are top level, so they are carried along from there.
    space: Option<Space>,
}

impl Bodies {
    pub fn node(&self, id: FragmentId) -> Option<Gd<RigidBody2D>> {
        self.bodies.get(&id).filter(|body| body.is_alive()).map(|body| body.node.clone())
    }

    /// It waits for `follow`, so that it reaches the fragments that have no body yet.
    pub fn push(&mut self, push: Push) {
        self.pushes.push(push);
    }

    pub fn clear(&mut self) -> Vec<Event> {
        let bodies = std::mem::take(self).bodies;
        bodies.into_iter().map(|(id, body)| remove(id, body)).collect()
    }

    /// Brings the bodies up to date with the map.
    pub fn follow(&mut self, map: &Terrain, space: Space, settings: Settings) -> Vec<Event> {
        let (mut events, tolerance) = (Vec::new(), settings.tolerance);
        let left = self.space.replace(space).filter(|own| *own != space);
        let known = BTreeSet::from_iter(left.iter().flat_map(|_| self.bodies.keys().copied()));
        for change in map.changes(&mut self.cursor) {
            match change {
                Change::Reset => {
                    let old = std::mem::take(&mut self.bodies);
                    events.extend(old.into_iter().map(|(id, body)| remove(id, body)));
                }
                Change::AddFragment { fragment: id, .. } => {
                    let Ok(fragment) = map.fragment(id) else { continue };
                    let mut body = Body::new(fragment);
                    body.configure(&settings);
                    body.node.set_freeze_enabled(settings.is_frozen);
                    body.place(map, fragment.pose(), space);
                    body.reshape(map, fragment, tolerance);
                    if let Some(parent) = fragment.parent().and_then(|id| self.alive(id)) {
                        body.take_motion_of(parent);
                    }
                    events.push(Event::Added(id, body.node.clone()));
                    self.bodies.insert(id, body);
                }
                Change::ReshapeFragment { fragment: id, .. } => {
                    if let (Some(body), Ok(fragment)) = (self.alive(id), map.fragment(id)) {
                        body.reshape(map, fragment, tolerance);
                    }
                }
                Change::RemoveFragment { fragment: id, .. } => {
                    events.extend(self.bodies.remove(&id).map(|body| remove(id, body)));
                }
                _ => {}
            }
        }

        let area = space.to_global.determinant();
        let is_rescaled = (self.area / area - 1.0).abs() > 1e-3;
        for (&id, body) in self.bodies.iter_mut().filter(|(_, body)| body.is_alive()) {
            let Ok(fragment) = map.fragment(id) else { continue };
            if settings != self.settings {
                body.configure(&settings);
            }
            // The game may have frozen it, so only a change counts.
            if settings.is_frozen != self.settings.is_frozen {
                body.node.set_freeze_enabled(settings.is_frozen);
            }
            if is_rescaled || settings.is_frozen || fragment.pose() != body.agreed {
                body.place(map, fragment.pose(), space);
            } else if let Some(left) = left.filter(|_| known.contains(&id)) {
                body.place(map, pose_of(map, body.local(left)), space);
            }
            if is_rescaled || tolerance != self.settings.tolerance {
                body.reshape(map, fragment, tolerance);
            }
            self.pushes.iter().for_each(|push| body.push(push));
        }
        self.pushes.clear();
        self.area = if is_rescaled { area } else { self.area };
        self.settings = settings;
        events
    }

    /// Gives the map each body's pose. Returns the merges and discards that are due.
    pub fn report(
        &mut self,
        map: &mut Terrain,
        space: Space,
        seconds: f64,
        merges: bool,
        ground_tolerance: f64,
    ) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (&fragment, body) in &mut self.bodies {
            if !body.is_alive() {
                edits.push(Edit::Discard { fragment });
                continue;
            }
            let local = body.local(space);
            body.agreed = pose_of(map, local);
            if map.move_fragment(fragment, body.agreed).is_err() || body.is_lost(map, local, space)
            {
                edits.push(Edit::Discard { fragment });
            } else if merges && body.has_rested(local, seconds) && !body.node.is_freeze_enabled() {
                if body.is_grounded(map, local, ground_tolerance) {
                    edits.push(Edit::Merge { fragment, placement: map.placement(body.agreed) });
                } else {
                    // Godot leaves it asleep in the air when what it lies on is freed.
                    body.node.set_sleeping(false);
                }
            }
        }
        edits
    }

    fn alive(&mut self, id: FragmentId) -> Option<&mut Body> {
        self.bodies.get_mut(&id).filter(|body| body.is_alive())
    }
}

/// It is freed at the end of the frame, and touches nothing until then.
fn remove(id: FragmentId, mut body: Body) -> Event {
    if body.is_alive() {
        body.node.set_collision_layer(0);
        body.node.set_collision_mask(0);
        body.node.queue_free();
    }
    Event::Removed(id)
}
